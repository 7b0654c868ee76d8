"""What the watchdog tells everyone else."""

from dataclasses import dataclass
from enum import IntEnum


class Reflex(IntEnum):
    """Numbered as in Pain.msg, which says what each asks of a driver."""

    NONE = 0
    HOLD = 1
    REST = 2
    RELAX = 3
    BACK_OFF = 4
    GO_CHARGE = 5
    LEAVE_CHARGER = 6


@dataclass(frozen=True)
class Pain:
    level: float = 0.0
    cause: str = ""
    source: str = ""
    explanation: str = ""
    reflex: Reflex = Reflex.NONE
    latched: bool = False
