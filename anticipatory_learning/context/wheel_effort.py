"""From a base's frames to what each wheel did and what that cost, and how its speed loop gives under load."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from anticipatory_learning.devices.base_state import BaseState
from anticipatory_learning.devices.open_interface import effective_speed

_HALF, _LONGEST = 4, 0.25  # frames on each side of the middle; s
_ROLLING, _DRIVEN = 0.02, 0.02  # m/s; A, since the sign of a current is not reported
_WEIGHTS = np.minimum(np.arange(2 * _HALF) + 0.5, 2 * _HALF - 0.5 - np.arange(2 * _HALF)) / _HALF**2
_FADING, _ENOUGH, _SPAN, _EXPLAINED = 0.9995, 200, 1.2, 0.7  # for each sample; samples; s; of the variance


class Effort(NamedTuple):
    """Means over about a tenth of a second. `lag` is the commanded speed less the real one, and `behind` its integral.

    `starts` counts the wheel's stops, at each of which its speed loop may begin anew.
    """

    wheel: int
    time: float
    speed: float
    acceleration: float
    heading: float
    current: float
    lag: float
    behind: float
    starts: int


class Efforts:
    """A second difference of the travel matches a triangular mean of the current, so nothing else is filtered."""

    def __init__(self) -> None:
        self._frames: deque[BaseState] = deque(maxlen=2 * _HALF + 1)
        self._count, self._asked, self._starts = 0, [0.0, 0.0], [0, 0]

    def read(self, state: BaseState) -> list[Effort]:
        state = state._replace(
            left_command=effective_speed(state.left_command), right_command=effective_speed(state.right_command)
        )
        frames, self._count = self._frames, self._count + 1
        for wheel, command in enumerate((state.left_command, state.right_command)):
            elapsed = state.running_time - frames[-1].running_time if frames else math.inf
            unbroken = command and 0 <= elapsed < _LONGEST
            self._asked[wheel] += command * elapsed if unbroken else 0
            self._starts[wheel] += not unbroken
        frames.append(state)
        if state.bumpers or state.lifted or state.docked or state.seeking or state.cliffs or state.slipping:
            frames.clear()
        if (
            self._count % _HALF
            or len(frames) != frames.maxlen
            or not 0 < state.running_time - frames[0].running_time < _LONGEST
        ):
            return []
        wheels = [
            [(f.left_travel, f.left_current, f.left_command), (f.right_travel, f.right_current, f.right_command)]
            for f in frames
        ]
        first, middle, last = (frames[index] for index in (0, _HALF, -1))
        times, found = np.array([first.running_time, middle.running_time, last.running_time]), []
        for wheel, (travel, current, command) in enumerate(np.array(wheels).transpose(1, 2, 0)):
            early, late = np.diff(travel[::_HALF]) / np.maximum(np.diff(times), 1e-3)
            steady = (np.sign(command) == np.sign(early)).all() and early * late > 0
            if steady and min(abs(early), abs(late)) > _ROLLING and current[1:].min() > _DRIVEN:
                speed, acceleration = (early + late) / 2, 2 * (late - early) / (times[-1] - times[0])
                lag = command[1:].mean() - speed
                behind = self._asked[wheel] - travel[-1] - lag * (times[-1] - times[1])
                motion = times[1], speed, acceleration, middle.heading
                found.append(Effort(wheel, *motion, _WEIGHTS @ current[1:], lag, behind, self._starts[wheel]))
        return found


class SpeedLoop:
    """The base's own controller draws `stiffness` amperes for each metre that it lags, and `damping` for each m/s.

    Most of the evidence comes when a wheel reverses, and its current swings from one sign to the other.
    """

    def __init__(self) -> None:
        self.sums = np.zeros((5, 5))
        self._recent: dict[int, list[Effort]] = {}

    def note(self, effort: Effort) -> None:
        recent = [one for one in self._recent.get(effort.wheel, []) if 0 < effort.time - one.time < _SPAN]
        self._recent[effort.wheel] = [*recent, effort]
        if recent and recent[0].starts == effort.starts:
            now, then = ([math.copysign(e.current, e.speed), e.lag, e.speed, e.behind] for e in (effort, recent[0]))
            row = np.append(np.subtract(now, then), 1)
            self.sums = _FADING * self.sums + np.outer(row, row)

    @property
    def constants(self) -> tuple[float, float]:
        """Zeros until they are known. A weak wheel, or another kind of loop, does not fit, and leaves them so."""
        sums = self.sums
        fit = np.linalg.lstsq(sums[:3, :3], sums[:3, 3], rcond=None)[0]
        give, response = float(fit[0]), -float(fit[1])
        known = sums[-1, -1] > _ENOUGH and fit @ sums[:3, 3] > _EXPLAINED * sums[3, 3]
        return (1 / give, response / give) if known and give > 0 and 0.05 < response < 1 else (0.0, 0.0)
