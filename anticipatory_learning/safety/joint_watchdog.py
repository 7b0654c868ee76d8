"""The watchdog of any arm that takes trajectories and reports its joints' positions."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.safety.commands import check_limits, well_formed
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import BodySettings, SafetySettings
from anticipatory_learning.safety.stall import Lag
from anticipatory_learning.safety.watchdog import Watchdog, silence

_BEHIND = 0.05  # rad
_BRAKING = 0.05  # s


class JointWatchdog(Watchdog):
    """Such an arm does not heed pain, so a reflex must be sent to it as the trajectory from `halt`."""

    def __init__(
        self,
        settings: SafetySettings,
        body: BodySettings,
        joint_speed: float,
        steady_clock: Callable[[], float],
        latch: Pain | None = None,
    ) -> None:
        super().__init__(settings, steady_clock, latch)
        self._body, self._speed = body, joint_speed
        self.positions: dict[str, float] = {}
        self._heard: dict[str, float] = {}
        self._names: Sequence[str] = ()
        self._commanded: set[tuple[str, ...]] = set()
        self._route: Trajectory | None = None
        self._start, self._started_at = np.zeros(0), 0.0
        self._lag = Lag(0, 0, _BEHIND)

    @property
    def missing(self) -> list[str]:
        return [
            "motor current, heat, temperature and voltage",
            "the table and other obstacles, until a joint is blocked",
            "a stop if the watchdog itself dies (the arm finishes its trajectory)",
            *["joint limits (set joint_names and joint_limits)"] * (not self._body.joint_limits),
        ]

    def sense(self, time: float, positions: Mapping[str, float]) -> None:
        self._advance(time)
        for name, position in positions.items():
            if math.isfinite(position):
                self.positions[name], self._heard[name] = position, self._steady_clock()
        if self._route is None:
            return
        elapsed = time - self._started_at
        lagging = self._lag.lagging(time, self._pose(self._names), self._route.at(elapsed, self._start))
        for name, stalled in zip(self._names, lagging):
            if stalled and name not in self._body.gripper_joints:
                self._trip_on("stall", name, "is blocked")
        if (
            not self._trip
            and elapsed > self._route.times[-1] + 2 * self._body.response_time + self._settings.stall_time
        ):
            self._route = None

    def admit(
        self, names: Sequence[str], times: Sequence[float], points: Sequence[Sequence[float]], by_executor: bool = False
    ) -> Trajectory:
        """The command as the arm may have it, or the reason why not."""
        if self.pain.reflex is not Reflex.NONE:
            raise InputError(self.pain.explanation)
        for name in names:
            if name not in (known := self._body.joint_names or self.positions):
                raise unknown("joint", name, known)
        start = self._pose(names)
        trajectory = well_formed(names, times, points, start, names)
        bounds = np.array([self._body.limits.get(name, (-math.inf, math.inf)) for name in names])
        check_limits(names, trajectory, start, bounds[:, 0], bounds[:, 1])
        # A stream of commands must not keep a blocked joint from being noticed.
        if self._route is None or names != self._names:
            self._start, self._lag = (
                start,
                Lag(len(names), self._body.response_time + self._settings.stall_time, _BEHIND),
            )
        else:
            self._start = self._route.at(self.time - self._started_at, self._start)
        self._names, self._started_at, self._route = names, self.time, trajectory.slowed(self._start, self._speed)
        self._commanded.add(tuple(names))
        self._note_commander(by_executor)
        return trajectory.slowed(start, self._speed)

    def halt(self) -> list[tuple[Sequence[str], Trajectory]]:
        """For each set of joints commanded since the last halt, a trajectory that keeps them where they are."""
        commanded, self._commanded, self._route = self._commanded, set(), None
        return [(names, Trajectory(np.array([_BRAKING]), self._pose(names)[np.newaxis])) for names in commanded]

    def _pose(self, names: Sequence[str]) -> Vector:
        return np.array([self.positions[name] for name in names])

    def _verdict(self) -> Pain | None:
        return self.latch or self._trip or self._silence() or self._abandoned(self._route is not None)

    def _silence(self) -> Pain | None:
        if self._silent(max(self._heard.values(), default=-math.inf)):
            return silence("", "the arm")
        silent = (
            name for name in self._body.joint_names or self._names if self._silent(self._heard.get(name, -math.inf))
        )
        return next((silence(name, "") for name in silent), None)
