"""Fitness as description length: the bits that a rule costs, against the bits that it saves.

A reliable rule needs few bits to say when its result held, and an applicable one spreads its own cost
over many changes. So the one measure weighs reliability against applicability.
"""

import math
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from anticipatory_learning.rules import rule as kinds
from anticipatory_learning.rules.evidence import Evidence, Record, Rows
from anticipatory_learning.rules.rule import Genes, Test
from anticipatory_learning.rules.state import BACKGROUND, OUTSIDE, Subject

_RULE_BITS = 3.0
_EXCEPTION_BITS = 1.5
_NATURAL_BITS = -0.1
_INTOLERABLE = 1e4  # a miss or an unexplained change, while the subject has always behaved the same way
_BYSTANDER_BITS, _MOST_BYSTANDER_BITS = 1.5, 30.0
_ENOUGH_MOVES = 2
_PAIN_BITS = 40.0
_HIGHEST_BASE_RATE = 0.04
ENOUGH_WARNINGS = 3
"""Pain, or an episode's end, is tied to a place or a neighbour until it has been met this often."""


class Lore(NamedTuple):
    """What the other actions have shown about a colour."""

    place_tests: int = 0
    """In its rules. The more it depends on where it is, the less is blamed on whatever else happened to be there."""
    entered: Collection[int] = ()
    """The colours that it has taken the place of."""


class Candidate(NamedTuple):
    genes: Genes
    rows: Rows
    record: Record
    hits: int  # rows
    misses: int  # rows
    explains: int  # changes
    bits: float


def _luck_bits(hits: int, misses: int) -> float:
    """To say which executions held, with a prior that favours all or nothing."""
    beta = math.lgamma(hits + 0.5) + math.lgamma(misses + 0.5) - math.lgamma(hits + misses + 1) - math.log(math.pi)
    return -math.log2(0.5 + 0.5 * math.exp(beta)) if not misses else 1 - beta / math.log(2)


class Fitness:
    """For the rules about one subject under one action."""

    def __init__(
        self, evidence: Evidence, subject: Subject, exact: bool, erratic: frozenset[Subject], lore: Lore
    ) -> None:
        layout = evidence.layout
        self.evidence, self.subject, self.exact, self._erratic = evidence, subject, exact, erratic
        self.changes = evidence.changes_of.get(subject, 0)
        self.is_flag = ~subject >= layout.feature_count
        self._distances, self._lore = layout.distances, lore
        self._bystander_bits = min(_BYSTANDER_BITS * lore.place_tests, _MOST_BYSTANDER_BITS)
        guard = evidence.guard()
        self.guard = guard and frozenset([guard])
        self._judged: dict[Genes, Candidate] = {}
        self.test_bits = cache(self._test_bits)
        self._cell_bits = math.log2(max(layout.cell_count, 2))
        self._feature_bits = 1 + math.log2(max(layout.feature_count, 1))
        ways = layout.cell_count if subject > 0 else layout.feature_sizes[~subject] - 1
        rate = min((self.changes.bit_count() + 0.5) / (ways * (len(evidence.samples) + 4)), _HIGHEST_BASE_RATE)
        hurts = subject == layout.pain
        self.change_bits = _INTOLERABLE if exact else _PAIN_BITS if hurts else -math.log2(rate)
        """What a change costs when no rule accounts for it."""

    def natural(self, rows: Rows, test: Test, hits: int) -> bool:
        """What a step changes is likely to matter to it, so such tests are kept until they are disproved."""
        kind, which, value = test
        if self.is_flag:
            beside = kind == kinds.ENTERS or (kind == kinds.NEAR and self._distances[which] == 1)
            return (beside and value not in (BACKGROUND, OUTSIDE)) if rows.anchor else kind == kinds.FEATURE
        if kind == kinds.FEATURE and ~which in self._erratic:
            return False
        if rows.anchor == self.subject and (moved := rows.changed.get((kinds.ENTERS, 0), 0)) & hits:
            # Whatever one movement of a thing has shown not to matter is not presumed of its others.
            if kind == kinds.NEAR and self._distances[which] == 1 and len(self._lore.entered) > 1:
                return False
            if kind == kinds.FEATURE:
                hits |= moved
                # And what has held for all of them, but not always, is presumed to be needed.
                holds = rows.where.get(test, 0)
                if moved.bit_count() >= _ENOUGH_MOVES and not moved & ~holds and rows.everything & ~holds:
                    return True
        return not hits & ~rows.changed.get((kind, which), 0)

    def _test_bits(self, test: Test) -> float:
        kind, which, value = test
        if kind == kinds.FEATURE:
            size = self.evidence.layout.feature_sizes[which]
            return self._feature_bits + math.log2(size) + 4 * (~which in self._erratic)
        if kind == kinds.NEAR:
            distance = self._distances[which]
            return (
                2.0 + 2.5 * distance + (value == BACKGROUND) * distance**2 + (value != OUTSIDE) * self._bystander_bits
            )
        if kind in (kinds.COUNT, kinds.ENTERS):
            return 5.0
        if kind == kinds.CELL:
            return 3 + 1.2 * self._cell_bits + self._bystander_bits
        return 3 + self._cell_bits * (1 if kind == kinds.PLACE else 0.75)

    def judge(self, genes: Genes) -> Candidate:
        rows = self.evidence.rows(genes.anchor)
        return self.judge_on(genes, rows, rows.record(genes.result))

    def judge_on(self, genes: Genes, rows: Rows, record: Record) -> Candidate:
        if genes not in self._judged:
            self._judged[genes] = self._judge(genes, rows, record)
        return self._judged[genes]

    def _judge(self, genes: Genes, rows: Rows, record: Record) -> Candidate:
        matching = rows.matching(genes, record)
        hits = matching & record.held
        bits = _RULE_BITS + self._result_bits(genes)
        for test in genes.tests:
            bits += _NATURAL_BITS if self.natural(rows, test, hits) else self.test_bits(test)
        for exception in genes.exceptions:
            bits += _NATURAL_BITS if exception == self.guard else _EXCEPTION_BITS + sum(map(self.test_bits, exception))
        return Candidate(genes, rows, record, hits, matching & ~hits, rows.explained(record, hits), bits)

    def cost(self, candidate: Candidate, unexplained: int) -> tuple[float, int]:
        """Its bits, and the number of these changes that it accounts for."""
        fresh = candidate.explains & unexplained
        misses = candidate.misses.bit_count()
        if self.exact:
            return candidate.bits + 4 * _INTOLERABLE * misses, fresh.bit_count()
        hits = candidate.hits if fresh == candidate.explains else candidate.rows.explaining(candidate.record, fresh)
        luck = _luck_bits(hits.bit_count(), misses)
        # With noise about, no test is free: chance alone would supply rules made of natural ones.
        # And one miss is no ground for an exception.
        surcharge = 1.5 * len(candidate.genes.tests) + 5 * len(candidate.genes.exceptions)
        return candidate.bits + surcharge + luck, fresh.bit_count()

    def price(self, candidate: Candidate, unexplained: int) -> float:
        """Bits for each change that it accounts for. Lower is fitter."""
        bits, count = self.cost(candidate, unexplained)
        return bits / count if count and not (self.exact and candidate.misses) else math.inf

    def total(self, population: Iterable[Candidate]) -> float:
        bits, unexplained = 0.0, self.changes
        for candidate in by_reliability(population):
            bits += self.cost(candidate, unexplained)[0]
            unexplained &= ~candidate.explains
        return bits + unexplained.bit_count() * self.change_bits

    def _result_bits(self, genes: Genes) -> float:
        kind, where = genes.result[:2]
        if kind >= kinds.SET:
            size = self.evidence.layout.feature_sizes[where]
            # Counting up or down by one is likelier than any other sum, and than any one value of many.
            own = math.log2(size) if kind == kinds.SET else 1.7 + 2 * math.log2(abs(genes.result.value))
            return own + bool(genes.anchor)
        if genes.result.relative:
            return 1.0 + self._distances[where] + (kind == kinds.PAINT_NEAR)
        return 2 + self._cell_bits


def by_reliability(population: Iterable[Candidate]) -> list[Candidate]:
    def unreliability(candidate: Candidate) -> float:
        misses = candidate.misses.bit_count()
        return (misses + 0.5) / (misses + candidate.hits.bit_count() + 1)

    return sorted(population, key=unreliability)
