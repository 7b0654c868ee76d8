"""Joint positions against time."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from anticipatory_learning.devices.so101 import Vector


class Trajectory(NamedTuple):
    """Straight lines in joint space, from wherever the arm is through each point in turn."""

    times: Vector
    points: Vector

    @classmethod
    def through(cls, start: Vector, points: Sequence[Vector], speed: float) -> Self:
        """As fast as the speed limit allows."""
        return cls(np.zeros(len(points)), np.array(points)).slowed(start, speed)

    def slowed(self, start: Vector, speed: float) -> Self:
        """With more time for each stretch that would be too fast."""
        needed = np.abs(np.diff(self.points, axis=0, prepend=[start])).max(axis=1) / speed
        return type(self)(np.maximum(np.diff(self.times, prepend=0), needed).cumsum(), self.points)

    def at(self, time: float, start: Vector) -> Vector:
        index = int(self.times.searchsorted(time, side="right"))
        if index == len(self.times):
            return np.array(self.points[-1])
        left, left_time = (self.points[index - 1], self.times[index - 1]) if index else (start, 0.0)
        return np.asarray(left + (self.points[index] - left) * (time - left_time) / (self.times[index] - left_time))
