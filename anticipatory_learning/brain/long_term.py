"""The long-term memory: stable models, each with the samples of its context."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from anticipatory_learning.brain.fitted import Fitted
from anticipatory_learning.brain.short_term import Samples
from anticipatory_learning.compiled import Array

_MOST_FROM_ONE, _CONVINCING = 5.0, 12.0  # log likelihood, so that a recall rests on three samples or more
_STRAYS, _ALIKE = 0.2, 0.08  # shares of samples that surprise
_VAGUER = 3.0  # times the spread


class Context(NamedTuple):
    """`genes` is the state of the evolution that made the model."""

    number: int
    model: Fitted
    samples: Samples
    genes: dict[str, Any]

    def strangeness(self, other: "Context") -> float:
        """How badly each predicts the other's samples."""
        pairs = (self, other), (other, self)
        return max(float(one.model.judge(*two.samples[:2]).surprises.mean()) for one, two in pairs)

    def vaguer_than(self, other: "Context") -> bool:
        own, theirs = (np.median(one.model.spread(other.samples.inputs), axis=0) for one in (self, other))
        return bool((own > _VAGUER * theirs).any())


class LongTermMemory:
    """`contexts` are in the order of their last use."""

    def __init__(self, size: int, patience: int) -> None:
        self._size, self._patience, self.contexts = size, patience, list[Context]()

    def store(self, context: Context) -> None:
        """It replaces its own earlier state and its twins. If there is no room, the older of the closest pair goes."""
        kept = [old for old in self.contexts if old.number != context.number]
        if len(kept) == len(self.contexts):
            kept = [old for old in kept if old.strangeness(context) > _ALIKE]
        kept.append(context)
        while len(kept) > max(self._size, 1):
            pairs = combinations(range(len(kept)), 2)
            del kept[min(pairs, key=lambda pair: kept[pair[0]].strangeness(kept[pair[1]]))[0]]
        self.contexts = kept

    def recall(self, present: int, recent: Samples, likelihoods: Array, whole: bool) -> tuple[Context, int] | None:
        """Another context that explains the last samples far better than `likelihoods`, and how many of them.

        If `whole`, it must explain them all.
        """
        best, most = None, _CONVINCING * self._patience
        for context in self.contexts:
            if context.number == present:
                continue
            verdicts = context.model.judge(recent.inputs, recent.outputs)
            gains = np.clip(verdicts.likelihoods - likelihoods, -_MOST_FROM_ONE, _MOST_FROM_ONE)[::-1].cumsum()
            count = recent.size if whole else int(gains.argmax()) + 1
            if gains[count - 1] > most and verdicts.surprises[-count:].mean() <= _STRAYS:
                best, most = (context, count), gains[count - 1]
        return best
