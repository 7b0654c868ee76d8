"""Which subjects behave the same way every time, which are noisy, and which ignore the robot altogether."""

import math
from collections import Counter
from collections.abc import Callable, Iterable

from anticipatory_learning.rules.state import State, Subject, Variable

_SURPRISES_PER_REPEAT = 6
_ENOUGH_REPEATS = 8
_SURPRISES_BEFORE_RETRY = 5
_MOST_KINDS = 9
_ONE_MISREADING = 4  # contradictions: it spoils two steps, and each differs from the one before and the one after
_NEGLIGIBLE_EVIDENCE = 0.2  # for each change
_FICKLE_SHARE, _UNFORESEEN_SHARE = 0.18, 0.3


def _is_milestone(count: int) -> bool:
    """True for every small count, and ever more rarely as it grows."""
    return count < 32 or count % (1 << count.bit_length() - 4) == 0


class Trust:
    """Until a subject is caught being noisy, one counter-example is enough to change its rules."""

    def __init__(self, actions: int, is_steered: Callable[[Subject], bool]) -> None:
        self._is_steered = is_steered
        self._allowance = 8 + 4 * actions
        self.contradictions: Counter[tuple[int, Subject]] = Counter()
        """By action and subject: the same state has led to different outcomes."""
        self.surprises: Counter[Subject] = Counter()
        self.repeats: Counter[Subject] = Counter()
        """The same state has led to the same change."""
        self.tallies: Counter[tuple[Subject, int, int]] = Counter()
        """By subject, action and kind of change."""
        self.tries: Counter[int] = Counter()
        self.noisy: frozenset[Subject] = frozenset()
        self.erratic: frozenset[Subject] = frozenset()
        """Noisy, and changing in the same way whatever the action."""
        self._noisy_picture = False

    def exact(self, subject: Subject) -> bool:
        """Noise in the picture can spoil any rule's condition, so it makes every subject inexact."""
        return not self._noisy_picture and subject not in self.noisy

    def unproven(self, subject: Subject) -> bool:
        """Whether a surprise about it is worth repeating, to see if it happens again."""
        surprises, repeats = self.surprises[subject], self.repeats[subject]
        # A speck in the picture is caught by one repeat. A noisy feature gives itself away without.
        due = surprises >= _SURPRISES_BEFORE_RETRY and repeats < 2 if subject > 0 else self._suspicious(subject, 4)
        return due and subject not in self.noisy

    def fickle(self) -> frozenset[Subject]:
        """The subjects that surprise so often that one more surprise is no sign of a changed world."""
        usual = max(_FICKLE_SHARE * self.tries.total(), _SURPRISES_BEFORE_RETRY)
        return self.erratic.union(subject for subject, count in self.surprises.items() if count > usual)

    def count(self, action: int, before: State, after: State, changed: dict[Subject, list[Variable]]) -> None:
        self.tries[action] += 1
        for subject, variables in changed.items():
            if subject < 0:
                kind = after[1][~subject] - before[1][~subject]
            else:
                kind = sum(cell if after[0][cell] else -cell for cell in variables)
                kind = kind if len(variables) == 2 else 1 << 20
            if abs(kind) < 1 << 10 or kind == 1 << 20 or (subject, action, kind) in self.tallies:
                self.tallies[subject, action, kind] += 1

    def forget(self, action: int) -> None:
        self.contradictions = Counter({key: n for key, n in self.contradictions.items() if key[0] != action})

    def review(self, surprising: Iterable[Subject] | None = None) -> None:
        """Brings `noisy` and `erratic` up to date: for these subjects, or for all."""
        contradicted = {subject for (_, subject), count in self.contradictions.items() if count > 0}
        noisy = frozenset(contradicted.union(filter(self._suspicious, self.surprises)))
        due = (
            noisy
            if surprising is None
            else (noisy - self.noisy).union(s for s in surprising if _is_milestone(self.surprises[s]))
        )
        self.erratic = noisy & (
            (self.erratic - due) | {subject for subject in due & noisy if self._ignores_actions(subject)}
        )
        self.noisy = noisy
        self._noisy_picture = any(subject > 0 for subject in noisy)

    def _suspicious(self, subject: Subject, margin: int = 0) -> bool:
        """Whether it has surprised far more often than it has been seen to repeat itself."""
        repeats = self.repeats[subject]
        return (
            repeats < _ENOUGH_REPEATS
            and self.surprises[subject] + margin > self._allowance + _SURPRISES_PER_REPEAT * repeats
        )

    def is_review_due(self) -> bool:
        """A subject wrongly taken for erratic may never surprise again, so all are looked at now and then."""
        return bool(self.erratic) and _is_milestone(self.tries.total())

    def _ignores_actions(self, subject: Subject) -> bool:
        """Whether it is often unforeseen and, by a likelihood-ratio test, changes alike under every action."""
        kinds: dict[int, Counter[int]] = {}
        for (about, action, kind), count in self.tallies.items():
            if about == subject:
                kinds.setdefault(kind, Counter())[action] = count
        changes = sum(counts.total() for counts in kinds.values())
        if self.surprises[subject] < _UNFORESEEN_SHARE * changes or self._is_steered(subject):
            return False
        contradictions = sum(count for (_, about), count in self.contradictions.items() if about == subject)
        if contradictions <= _ONE_MISREADING and not self._suspicious(subject):
            return False
        steps, evidence, freedom = self.tries.total(), 0.0, 0
        for counts in sorted(kinds.values(), key=lambda counts: -counts.total())[:_MOST_KINDS]:
            rate = counts.total() / steps
            evidence += 2 * sum(n * math.log(n / (rate * self.tries[action])) for action, n in counts.items())
            freedom += len(self.tries) - 1
        # In a long life even a negligible dependence becomes significant.
        return evidence <= max(freedom * max(2.0, 0.6 * math.log(steps + 1)), _NEGLIGIBLE_EVIDENCE * changes)
