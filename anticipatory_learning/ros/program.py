"""One process of a stack, and what becomes of the stack when it ends."""

import signal
from enum import Enum, auto
from typing import NamedTuple

RESPAWN_DELAY = 1.0  # s
_SOUND_AFTER = 30.0  # s


class Need(Enum):
    ESSENTIAL = auto()
    SPARE = auto()
    """The robot looks after itself without it, so its failure is no reason to stop."""
    VIEWER = auto()
    """The user may close it."""


class Program(NamedTuple):
    package: str
    executable: str
    arguments: list[str]
    need: Need = Need.ESSENTIAL

    def ends_the_stack(self, status: int, lifetime: float) -> bool:
        """A node is started again, unless it has failed by itself so soon that it would only fail again."""
        killed = status in (0, -signal.SIGKILL, -signal.SIGTERM, -signal.SIGINT)
        return self.need is Need.ESSENTIAL and not killed and lifetime < _SOUND_AFTER
