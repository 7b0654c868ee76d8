"""Essential variables: each aches on its way to a limit, and calls for a reflex beyond it."""

import math
from typing import NamedTuple

from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import SafetySettings

BRIEFLY = 0.03  # s: three readings, since sensors do report the odd wild value


class Range(NamedTuple):
    """Pain begins at `ache` and is 1 at `limit`. The reflex then lasts until `relief`. The limit may be the lower."""

    ache: float
    limit: float
    relief: float


class Variable:
    """Crossing the limit, or coming back, counts once it has lasted for `window` and for two readings."""

    def __init__(
        self, cause: str, source: str, unit: str, bounds: Range, reflex: Reflex, text: str, window: float = BRIEFLY
    ) -> None:
        self.cause, self.source, self.unit, self.bounds, self.reflex = cause, source, unit, bounds, reflex
        self._text, self._window = text, window - 1e-6
        self._ache, self._scale = bounds.ache, 1 / (bounds.limit - bounds.ache)
        self._relief = (bounds.relief - bounds.ache) * self._scale
        self.value, self.level, self.breached = math.nan, 0.0, False
        self._strain = 0.0
        self._aching_since = self._crossing_since = math.inf

    @property
    def name(self) -> str:
        return f"{self.source} {self.cause}"

    @property
    def pain(self) -> Pain:
        if self.breached:
            return Pain(self.level, self.cause, self.source, f"{self.source} {self._text}.", self.reflex)
        return Pain(self.level, self.cause, self.source)

    def read(self, time: float, value: float) -> None:
        """NaN, a lost reading, is no sign of relief."""
        if math.isnan(value):
            return
        self.value, earlier = value, self._strain
        self._strain = strain = (value - self._ache) * self._scale
        if strain <= 0 and earlier <= 0 and not self.breached:
            return
        self._aching_since = min(self._aching_since, time) if strain > 0 else math.inf
        self.level = max(min(strain, earlier, 1), 0) * max(min((time - self._aching_since) / self._window, 1), 0)
        crossing = strain <= self._relief + 1e-9 if self.breached else strain >= 1 - 1e-9
        self._crossing_since = min(self._crossing_since, time) if crossing else math.inf
        if time - self._crossing_since >= self._window:
            self.breached, self._crossing_since = not self.breached, math.inf


class Winding:
    """A motor's short-term current, and its I squared t as a share of what its rated current would build up."""

    def __init__(self, name: str, rated: float, most: float, settings: SafetySettings) -> None:
        self._rated, self._heat_time = rated, settings.heat_time
        self.name, self.share, self._time = name, 0.0, math.inf
        self.current = Variable("current", name, "A", Range(rated, most, most), Reflex.NONE, "", settings.current_time)
        text = "has worked too hard: it carries on when it has cooled"
        self.heat = Variable("heat", name, "of its limit", Range(0.6, 1, 0.4), Reflex.REST, text)
        self.scorch = Variable("heat", name, "of its limit", Range(1, 1.5, 0.4), Reflex.RELAX, text)
        self.variables = [self.current, self.heat, self.scorch]

    def read(self, time: float, current: float) -> None:
        if math.isnan(current):
            return
        elapsed, self._time = min(max(time - self._time, 0), 0.1), time
        self.share += (min(abs(current) / self._rated, 10) ** 2 - self.share) * elapsed / self._heat_time
        self.current.read(time, current)
        self.heat.read(time, self.share)
        self.scorch.read(time, self.share)
