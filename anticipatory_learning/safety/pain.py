"""What the watchdog tells everyone else."""

from dataclasses import dataclass
from enum import IntEnum


class Reflex(IntEnum):
    """Numbered as in Pain.msg. A higher one overrides a lower."""

    NONE = 0
    HOLD = 1
    REST = 2
    RELAX = 3


@dataclass(frozen=True)
class Pain:
    level: float = 0.0
    cause: str = ""
    source: str = ""
    explanation: str = ""
    reflex: Reflex = Reflex.NONE
    latched: bool = False
