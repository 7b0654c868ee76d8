"""The limits that the watchdog enforces."""

from dataclasses import dataclass

from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import Settings, setting


@dataclass(frozen=True)
class SafetySettings(Settings):
    stall_time: float = setting(0.16, "A joint that strains this long without progress has stalled (s).", 0.06, 1)
    stall_current: float = setting(0.65, "Above this, a joint far from its goal is straining (A).", 0.1, 3)
    stall_pause: float = setting(1.0, "How long the arm holds after a stall (s).", 0.1, 60)
    stalls_to_latch: int = setting(3, "This many stalls within a minute stop the arm until it is resumed.", 1, 20)
    resume_temperature: float = setting(45.0, "A hot arm carries on below this (C).", 20, 60)
    rest_temperature: float = setting(55.0, "The arm parks to cool at this (C).", 25, 65)
    stop_temperature: float = setting(65.0, "The torque goes off at once at this (C).", 30, 70)
    telemetry_timeout: float = setting(0.2, "The arm stops when a servo is unheard this long (s).", 0.1, 10)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.resume_temperature < self.rest_temperature < self.stop_temperature:
            raise InputError("resume_temperature, rest_temperature and stop_temperature must rise in that order.")
