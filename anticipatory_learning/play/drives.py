"""The three drives: how much each kind of situation is worth trying."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from anticipatory_learning.errors import unknown

DRIVES = ("progress", "least_error", "most_error")
DRIVE = "What is tried next: progress, least_error or most_error."
WHIM = 0.1
"""The share of choices that no drive has a say in."""
_FADING = 0.98


class Record(NamedTuple):
    """Fading sums over the recent samples of one region."""

    tries: float = 0.0
    error: float = 0.0
    progress: float = 0.0
    progress_squared: float = 0.0

    def after(self, error: float, earlier_error: float) -> "Record":
        """Both errors are on one sample, so what no predictor can know cancels out. The earlier is an older one's."""
        gain = earlier_error - error
        return Record(*[_FADING * old + new for old, new in zip(self, (1, error, gain, gain * gain))])


def checked_drive(drive: Any) -> str:
    if drive not in DRIVES:
        raise unknown("drive", str(drive), DRIVES)
    return str(drive)


def worth(drive: str, record: Record, guess: float = 0.0, weight: float = 0.0, hope: float = 0.0) -> float:
    """The record, with `weight` imagined samples whose error and progress are the `guess`.

    Progress is taken to be `hope` standard errors more than it seems, since what is hard looks like noise at first.
    """
    tries = record.tries + weight or 1.0
    if drive != "progress":
        error = (record.error + weight * guess) / tries
        return error if drive == "most_error" else 1 / (1 + error)
    scatter = math.sqrt(max(record.progress_squared - record.progress**2 / tries, 0))
    return (record.progress + weight * guess + hope * scatter) / tries


def chances(drive: str, worths: Sequence[float]) -> list[float]:
    """Progress shares its time out in proportion. The other two are greedy."""
    best = max(worths)
    shares = [max(one, 0) + 1e-12 if drive == "progress" else float(one == best) for one in worths]
    total = sum(shares)
    return [(1 - WHIM) * share / total + WHIM / len(shares) for share in shares]
