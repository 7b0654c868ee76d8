"""Noticing that a model has begun to fail."""

import math
from dataclasses import dataclass
from typing import Self

STABLE_AFTER = 30  # samples
_STABLE_BELOW, _RARE, _AFTER_A_CHANGE = 0.25, 0.02, 0.75  # shares of samples that surprise
_CHANGED, _MOST_WITHHELD = 14.0, 20  # log likelihood; samples; both times the patience


@dataclass
class Vigilance:
    """A cumulative sum of the evidence that surprises have become the rule. `age` counts this context's samples."""

    age: int = 0
    withheld: int = 0
    """How many of the last samples may be from another context, and so are kept out of the short-term memory."""
    suspicion: float = 0.0
    surprise_rate: float = _STABLE_BELOW / 2

    @classmethod
    def of_a_known_context(cls) -> Self:
        return cls(STABLE_AFTER, surprise_rate=_RARE)

    @property
    def stable(self) -> bool:
        return self.age >= STABLE_AFTER and self.surprise_rate < _STABLE_BELOW

    def changed(self, surprised: bool, repeated: bool, patience: int) -> bool:
        """Weighs one sample. The same surprise over again says nothing new. With no patience, it never suspects."""
        usual = min(max(self.surprise_rate, _RARE), _STABLE_BELOW)
        evidence = math.log(_AFTER_A_CHANGE / usual if surprised else (1 - _AFTER_A_CHANGE) / (1 - usual))
        watching = self.stable and self.withheld < _MOST_WITHHELD * patience
        self.suspicion = max(self.suspicion + evidence * (not (surprised and repeated)), 0) * watching
        self.withheld = self.withheld + 1 if self.suspicion else 0
        self.age += 1
        if self.suspicion < _CHANGED / 3:
            self.surprise_rate += (surprised - self.surprise_rate) / min(self.age + 5, 100)
        return self.suspicion > _CHANGED * patience
