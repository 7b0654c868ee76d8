"""How one Create 2, its cable and its charger differ from the specification, as users have reported."""

import math
from dataclasses import dataclass


@dataclass
class Quirks:
    mode_one_too_high: bool = False
    dock_ends_safe_mode: bool = False
    silence_after_mode_change: float = 0.0
    """Seconds, on a charger."""
    sleep_on_dock_after: float = 60.0
    wake_pin_works: bool = True
    gauge_underflows: bool = False
    old_firmware: bool = False
    older_dock: bool = False
    charger_never_ends: bool = False
    charger_faulty: bool = False
    acceleration: float = math.inf
    first_count: int = 0
    current_noise: float = 0.0
    """The standard deviation of a wheel current's reading (A)."""
    wheel_mismatch: float = 0.0
    """The share by which the left encoder counts more for a metre than the right."""
