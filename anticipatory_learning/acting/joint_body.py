"""Any arm that takes trajectories, stepping one joint at a time between a few stops within its limits."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.acting.body import Body, Interrupted, Waiting
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.percept import Feature, Percept
from anticipatory_learning.safety.settings import BodySettings

_ARRIVED = 0.25  # of the way between two stops
_LATEST = 2.0  # s after a trajectory's end


class JointBody(Body):
    noun = "arm"
    stuck = "a clear way. The arm cannot reach its pose: check for obstacles, and that it follows joint_command_safe."

    def __init__(
        self, command: Callable[[Trajectory], object], body: BodySettings, speed: float, settings: ExecutorSettings
    ) -> None:
        self._command, self._speed, self._count = command, speed, settings.joint_stops
        self._names = list(body.limits)
        self.actions = tuple(f"{name} {way}" for name in self._names for way in ("down", "up"))
        low, high = np.reshape(body.joint_limits, (-1, 2)).T
        self._spacing = (high - low) / self._count
        self._first = low + self._spacing / 2
        self._grips = np.isin(self._names, body.gripper_joints)
        self._pose = np.full(len(self._names), np.nan)
        self._stops: NDArray[np.int_] | None = None

    @property
    def lack(self) -> str:
        if not self._names:
            return "joint_names and joint_limits, which must mark out a space that the arm may safely move in."
        return f"{self._names[int(np.isnan(self._pose).argmax())]} in joint_states" * bool(np.isnan(self._pose).any())

    def sense(self, time: float, positions: Mapping[str, float]) -> None:
        pose = np.array([positions.get(name, np.nan) for name in self._names])
        self.busy = bool((np.abs(pose - self._pose) > 0.1 * self._speed * abs(time - self.time)).any())
        self._pose, self.time = np.where(np.isfinite(pose), pose, self._pose), time

    def home(self) -> Waiting[None]:
        self._stops = self._nearest() if self._stops is None else self._stops
        yield from self._go(self._stops)

    def forget_place(self) -> None:
        self._stops = None

    def perform(self, action: str, seen: Percept | None) -> Waiting[None]:
        joint, upwards = divmod(self.actions.index(action), 2)
        stops = np.array(self._stops)
        stops[joint] = self._nearest()[joint] + (1 if upwards else -1)
        if 0 <= stops[joint] < self._count:
            yield from self._go(stops)
            self._stops = stops

    def percept(self, seen: Percept | None) -> Percept:
        seen = seen or Percept(1, 1, b"\0", ("nothing",), (), b"\1", self.time)
        felt = (Feature(name, self._count, int(stop)) for name, stop in zip(self._names, self._nearest()))
        return replace(seen, features=(*seen.features, *felt))

    def _nearest(self) -> NDArray[np.int_]:
        return np.asarray(np.rint((self._pose - self._first) / self._spacing).clip(0, self._count - 1), dtype=int)

    def _go(self, stops: NDArray[np.int_]) -> Waiting[None]:
        goal = self._first + stops * self._spacing
        trajectory = Trajectory.through(self._pose, [goal], self._speed)
        self._command(trajectory)
        due = self.time + trajectory.times[-1]
        while self.time <= due or (off := np.abs(self._pose - goal) > _ARRIVED * self._spacing).any():
            if self.time > due + _LATEST:
                if (off & ~self._grips).any():
                    raise Interrupted(by_the_world=True)
                return
            yield
