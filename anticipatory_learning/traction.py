"""What a base knows of the floor beneath it, as plain data. FloorContext.msg gives each field's unit."""

import math
from typing import NamedTuple

UNKNOWN = -1


class Traction(NamedTuple):
    """A wheel draws drag, with the sign of its speed, plus inertia times acceleration, plus the slope's pull."""

    floor: int = UNKNOWN
    drag: float = 0.0
    inertia: float = 0.0
    slope_x: float = 0.0
    slope_y: float = 0.0
    stiffness: float = 0.0
    damping: float = 0.0

    def current(self, speed: float, acceleration: float, heading: float) -> float:
        pull = self.slope_x * math.cos(heading) + self.slope_y * math.sin(heading)
        return math.copysign(self.drag, speed) + self.inertia * acceleration + pull
