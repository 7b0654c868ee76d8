"""A stand-in for the Create 2's own search for its dock, whose method iRobot does not publish."""

import math
from collections import deque
from random import Random

from anticipatory_learning.devices.open_interface import FRAME_PERIOD
from anticipatory_learning.worlds.create_body import CreateBody

_CRUISE, _APPROACH, _SPIN = 0.2, 0.09, 0.12  # m/s
_LANE, _LOOK_AHEAD, _STAGING = 0.12, 0.12, 0.6  # m


class DockSearch:
    """Makes for the dock, and sidesteps at random whatever it meets."""

    def __init__(self, body: CreateBody, random: Random) -> None:
        self._body, self._random = body, random
        self._escape: deque[tuple[float, float]] = deque()
        self._stuck_for = 0

    def wheels(self) -> tuple[float, float]:
        body, escape = self._body, self._escape
        speeds = escape[0] if escape else self._homing()
        forwards = speeds[0] + speeds[1] > 0
        self._stuck_for = self._stuck_for + 1 if forwards and body.progress <= 0 else 0
        if forwards and (any(body.cliffs) or any(body.bumpers) or self._stuck_for > 6):
            self._plan_escape()
        return escape.popleft() if escape else speeds

    def _plan_escape(self) -> None:
        spin = self._random.choice((-_SPIN, _SPIN))
        self._escape.clear()
        for speeds, seconds in (
            ((-_APPROACH, -_APPROACH), 0.6),
            ((-spin, spin), self._random.uniform(1, 2)),
            ((_CRUISE, _CRUISE), self._random.uniform(1, 3)),
        ):
            self._escape.extend([speeds] * round(seconds / FRAME_PERIOD))

    def _homing(self) -> tuple[float, float]:
        pose, dock = self._body.pose, self._body.floor.dock
        distance, bearing = math.hypot(pose.x - dock.x, pose.y - dock.y), dock.bearing(pose.x, pose.y)
        before, aside = -distance * math.cos(bearing), distance * math.sin(bearing)
        in_lane = before < 2 * _STAGING and abs(aside) < max(min(_LANE, before / 3), 0.02)
        error = pose.bearing(*dock.ahead(_LOOK_AHEAD - before if in_lane else -_STAGING))
        if abs(error) > 0.3:
            return -math.copysign(_SPIN, error), math.copysign(_SPIN, error)
        speed = _APPROACH if in_lane and before < _STAGING / 2 else _CRUISE
        return speed - 0.3 * error, speed + 0.3 * error
