"""Telling a blocked wheel from one that is starting."""

import math
from collections import deque
from typing import NamedTuple

from anticipatory_learning.safety.settings import BaseLimits

_LEAST_SHARE = 0.25
_CLEARLY_DRIVEN = 0.06  # m/s; slower than this, only the current tells a stall from a stutter
_BREAKAWAY = 0.5  # s
_STANDING = 0.0002  # m, which is less than a count
_EASING = 0.85  # of its earlier current, to which an inrush soon falls


class _Reading(NamedTuple):
    time: float
    travel: float
    current: float
    owed: float
    """The least that a free wheel would have travelled."""


class WheelStall:
    """`delay` is how long a free wheel may take to respond, and `window` how long it must lag."""

    def __init__(self, limits: BaseLimits, delay: float, window: float) -> None:
        self._limits, self._delay, self._window = limits, delay, window - 1e-6
        self._readings: deque[_Reading] = deque()
        self._command = self._speed = self._commanded_at = self._spurred_at = self._owed = 0.0
        self._driven_since = self._straining_since = math.inf

    def stalled(self, time: float, travel: float, command: float, current: float) -> bool:
        readings = self._readings
        if readings and not 0 <= time - readings[-1].time < 1:
            readings.clear()
            self._command = 0
        elapsed = time - readings[-1].time if readings else 0.0
        if command * self._command <= 0 or abs(command) > 2 * abs(self._command):
            self._spurred_at = time
        elif readings and (travel - readings[0].travel) / command > (time - readings[0].time) / 2 > self._window / 4:
            self._spurred_at = -math.inf
        if command and command * self._command <= 0:  # or rolling one way and then back would pass for standing
            while len(readings) > 1:
                readings.popleft()
        if command * self._command <= 0:
            self._speed, self._commanded_at = 0.0, time
        elif time - self._commanded_at >= self._delay:
            self._speed = min(self._speed + self._limits.least_acceleration * elapsed, abs(command))
        self._command = command
        self._owed += self._speed * elapsed
        # On a carpet a slow wheel is long in breaking away, but then its current shows that nothing holds it.
        driven = self._speed >= _CLEARLY_DRIVEN and (time - self._spurred_at > _BREAKAWAY or math.isnan(current))
        self._driven_since = min(self._driven_since, time) if driven else math.inf
        straining = current >= self._limits.wheel_stall_current
        self._straining_since = min(self._straining_since, time - elapsed) if straining else math.inf
        readings.append(_Reading(time, travel, current, self._owed))
        while len(readings) > 1 and time - readings[1].time >= self._window:
            readings.popleft()
        first = readings[0]
        since = min(self._driven_since, self._straining_since if current >= _EASING * first.current else math.inf)
        if time - first.time < self._window or since > first.time + 1e-6:
            return False
        return abs(travel - first.travel) <= max(_LEAST_SHARE * (self._owed - first.owed), _STANDING)
