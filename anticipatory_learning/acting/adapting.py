"""Asking each wheel for a little more, so that on this floor it does what is wanted."""

from anticipatory_learning.devices.base_state import STILL, Velocity
from anticipatory_learning.devices.open_interface import TRACK, effective_speed
from anticipatory_learning.traction import UNKNOWN, Traction

_MOST_EXTRA = 0.085  # m/s, before it is rounded to the robot's steps


class Adapter:
    """The base's speed loop must lag before it draws current. This gives it that lag in the command instead."""

    def __init__(self, period: float, top_speed: float) -> None:
        self.traction, self._period, self._top_speed = Traction(), period, top_speed
        self._wanted, self._held = (0.0, 0.0), [0.0, 0.0]  # m/s; A

    def adapted(self, velocity: Velocity, heading: float) -> Velocity:
        """Call it once in each period. A wheel that is to stand, stands, and no turn becomes a reversal."""
        known, earlier, self._wanted = self.traction, self._wanted, velocity.wheels
        if (
            velocity == STILL
            or max(map(abs, velocity.wheels)) > self._top_speed
            or known.floor == UNKNOWN
            or not known.damping > 0
        ):
            self._held = [known.current(speed, 0, heading) * bool(speed) for speed in velocity.wheels]
            return velocity
        wheels = []
        for wheel, (speed, before) in enumerate(zip(velocity.wheels, earlier)):
            extra = (known.current(speed, (speed - before) / self._period, heading) - self._held[wheel]) / known.damping
            extra *= bool(effective_speed(speed))  # or a wheel that would stand would creep
            extra = min(max(extra, -_MOST_EXTRA, -self._top_speed - speed), _MOST_EXTRA, self._top_speed - speed)
            wheels.append(asked := effective_speed(speed + extra))
            self._held[wheel] = (self._held[wheel] + known.stiffness * (asked - speed) * self._period) * bool(asked)
        forwards = sum(wheels) / 2
        return Velocity(forwards if forwards * velocity.speed > 0 else 0.0, (wheels[1] - wheels[0]) / TRACK)
