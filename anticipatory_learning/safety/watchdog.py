"""What the watchdog does for every kind of robot: trips, the latch, and graded pain."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.safety.variables import Variable, Winding

RESUME = "run `anticipate resume` to carry on"
NO_PAIN = Pain()
_TRIP_MEMORY = 60.0  # s
_STOPPED = Pain(0, "stop", "", f"Stopped on request: {RESUME}.", Reflex.HOLD, latched=True)
_ABANDONED = Pain(0, "stale", "executor", "The executor fell silent in mid-motion: start it again.", Reflex.HOLD)


class Watchdog:
    """Stalls and heat run on the telemetry's robot time; silence on the steady clock. This one has heard no robot."""

    def __init__(self, settings: SafetySettings, steady_clock: Callable[[], float], latch: Pain | None = None) -> None:
        self._settings, self._steady_clock = settings, steady_clock
        self.latch, self.time = latch, 0.0
        self.variables: list[Variable] = []
        self.windings: list[Winding] = []
        self._trip: Pain | None = None
        self._trip_times: deque[float] = deque(maxlen=settings.trips_to_latch)
        self._tripped_at = self._executor_heard = -math.inf
        self._executor_in_charge = False

    @property
    def missing(self) -> list[str]:
        """The protections that this robot's telemetry cannot give."""
        return []

    @property
    def pain(self) -> Pain:
        """The gravest of what is wrong now, or else the worst ache."""
        if verdict := self._verdict():
            return replace(verdict, latched=True) if self.latch and not verdict.latched else verdict
        aching = [variable for variable in self.variables if variable.level]
        return (
            replace(max(aching, key=lambda v: v.level).pain, explanation="", reflex=Reflex.NONE) if aching else NO_PAIN
        )

    @property
    def levels(self) -> dict[str, float]:
        """Of the variables that ache."""
        aching = sorted((variable.level, variable.name) for variable in self.variables if variable.level)
        return {name: level for level, name in aching}

    def stop(self) -> None:
        self.latch = _STOPPED

    def resume(self) -> None:
        self.latch = None
        self._trip_times.clear()

    def hear_executor(self) -> None:
        self._executor_heard = self._steady_clock()

    def _verdict(self) -> Pain | None:
        return self.latch or silence("", "a robot")

    def _advance(self, time: float) -> None:
        self.time = time
        if self._trip and not 0 <= time - self._tripped_at < self._settings.trip_pause:
            self._trip = None

    def _trip_on(self, cause: str, source: str, trouble: str, remedy: str = "clear what is in its way") -> None:
        if self._trip:
            return
        times, self._tripped_at = self._trip_times, self.time
        times.append(self.time)
        self._trip = Pain(1, cause, source, f"{source} {trouble}: {remedy}.", Reflex.HOLD)
        if len(times) == times.maxlen and self.time - times[0] < _TRIP_MEMORY and not self.latch:
            text = f"{source} {trouble} again: {remedy}, then {RESUME}."
            self.latch = replace(self._trip, explanation=text, latched=True)

    def _feel_current(self, winding: Winding, current: float) -> None:
        winding.read(self.time, current)
        if winding.current.breached:
            self._trip_on("current", winding.name, "draws too much current", "free it, or lighten its load")

    def _breached(self, reflex: Reflex) -> Pain | None:
        for variable in self.variables:
            if variable.breached and variable.reflex is reflex:
                return variable.pain
        return None

    def _silent(self, heard: float) -> bool:
        return self._steady_clock() - heard > self._settings.telemetry_timeout

    def _note_commander(self, by_executor: bool) -> None:
        self._executor_in_charge = by_executor
        if by_executor:
            self.hear_executor()

    def _abandoned(self, moving: bool) -> Pain | None:
        silent = self._steady_clock() - self._executor_heard > self._settings.command_timeout
        return _ABANDONED if moving and self._executor_in_charge and silent else None


def silence(source: str, whole: str) -> Pain:
    text = f"No telemetry from {source or whole}: check the driver, the power supply and the cables."
    return Pain(0, "stale", source, text, Reflex.HOLD)
