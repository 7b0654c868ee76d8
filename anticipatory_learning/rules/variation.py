"""The evolutionary operators: specialise, generalise and make exceptions, each steered by the evidence."""

import math
from collections.abc import Iterator
from itertools import islice

from anticipatory_learning.rules import rule as kinds
from anticipatory_learning.rules.evidence import bits_of
from anticipatory_learning.rules.fitness import ENOUGH_WARNINGS, Candidate, Fitness
from anticipatory_learning.rules.rule import Genes, Test, Tests

_WORTH_OF_A_BIT = 0.15  # of information gained, for each bit that a test costs
_NOISY_DEPTH = 4
_FUTILE_EXCEPTIONS = 3


def offspring(fitness: Fitness, parent: Genes, seed: int, wanted: int) -> list[Candidate]:
    """Variations of the parent that all hold in the seed row, aimed at the wanted changes."""
    start = fitness.judge(parent)
    facts = frozenset(start.rows.usable(seed, parent.result))
    kept = frozenset(exception for exception in parent.exceptions if not exception <= facts)
    start = _varied(fitness, start, tests=parent.tests & facts, exceptions=kept)
    lineage = [start, *_specialisations(fitness, start, seed, wanted)]
    found: list[Candidate] = []
    best = math.inf
    for candidate in reversed(lineage):
        child = polished(fitness, with_exceptions(fitness, candidate, wanted, best), wanted)
        found.append(child)
        best = min(best, fitness.price(child, wanted))
    return found


def split(fitness: Fitness, parent: Candidate) -> list[Candidate]:
    """Offspring of an unreliable rule: without the parts where it fails most, and for the part where it holds best."""
    rows, result = parent.rows, parent.genes.result
    options = [
        (fitness.test_bits(test), test, False, where)
        for test, where in rows.where.items()
        if test[0] != kinds.ENTERS or result.subject != rows.anchor
    ]
    fenced = parent
    while worst := _best_split(fitness, options, fenced.misses, fenced.hits):
        option = _varied(fitness, fenced, exceptions=fenced.genes.exceptions | {frozenset([worst[0]])})
        if fitness.total([option]) >= fitness.total([fenced]):
            break
        fenced = option
    if not (best := _best_split(fitness, options, parent.hits, parent.misses)):
        return [fenced]
    seed = (parent.hits & rows.where[best[0]]).bit_length() - 1
    part = _varied(fitness, parent, tests=parent.genes.tests | {best[0]})
    return [fenced, part, *_specialisations(fitness, part, seed, fitness.changes)]


def with_exceptions(fitness: Fitness, candidate: Candidate, wanted: int, to_beat: float = math.inf) -> Candidate:
    """Fences off the misses, as far as that pays. It stops once the price can no longer be beaten."""
    passed_over, futile = 0, 0
    while (misses := candidate.misses & ~passed_over) and futile < _FUTILE_EXCEPTIONS:
        if candidate.bits > 2 * to_beat * (candidate.explains & wanted).bit_count():
            break
        miss = misses.bit_length() - 1
        options = [
            _varied(fitness, candidate, exceptions=candidate.genes.exceptions | {tests})
            for tests in _fences(fitness, candidate, miss)
        ]
        better = min(options, key=lambda option: fitness.total([option]), default=candidate)
        if fitness.total([better]) < fitness.total([candidate]) and (
            better.hits == candidate.hits or not fitness.exact
        ):
            candidate = better
        elif fitness.exact:
            break
        else:
            passed_over, futile = passed_over | 1 << miss, futile + 1
    return candidate


def _varied(
    fitness: Fitness, candidate: Candidate, tests: Tests | None = None, exceptions: frozenset[Tests] | None = None
) -> Candidate:
    anchor, own_tests, own_exceptions, result = candidate.genes
    genes = Genes(
        anchor, own_tests if tests is None else tests, own_exceptions if exceptions is None else exceptions, result
    )
    return fitness.judge_on(genes, candidate.rows, candidate.record)


def _best_split(
    fitness: Fitness, options: list[tuple[float, Test, bool, int]], good: int, bad: int
) -> tuple[Test, bool] | None:
    """The option (bits, test, negated, rows) that best keeps the good rows and sheds the bad."""
    goods, bads = good.bit_count(), bad.bit_count()
    if not goods:
        return None
    purity = math.log2(goods / (goods + bads))
    best, best_gain = None, -math.inf
    for bits, test, negated, rows in options:
        left = (bad & rows).bit_count()
        if left < bads and (kept := (good & rows).bit_count()):
            gain = kept * (math.log2(kept / (kept + left)) - purity) - _WORTH_OF_A_BIT * bits
            if gain > best_gain:
                best, best_gain = (test, negated), gain
    return best


def _specialisations(fitness: Fitness, candidate: Candidate, seed: int, wanted: int) -> Iterator[Candidate]:
    """Ever narrower conditions: each adds a test that the seed passes, or bars one that it fails."""
    rows = candidate.rows
    facts = rows.usable(seed, candidate.genes.result)
    aimed_at = rows.explaining(candidate.record, wanted) | 1 << seed
    depth = 0
    while candidate.misses and (fitness.exact or depth < _NOISY_DEPTH):
        depth += 1
        hits = candidate.hits & aimed_at
        options = [
            (
                0 if fitness.natural(rows, test, hits & rows.where[test]) else fitness.test_bits(test),
                test,
                False,
                rows.where[test],
            )
            for test in facts
        ]
        missed = (rows.usable(miss, candidate.genes.result) for miss in islice(bits_of(candidate.misses), 2))
        barred = set[Test]().union(*missed).difference(facts)
        options += [(fitness.test_bits(test) + 1.5, test, True, ~rows.where[test]) for test in sorted(barred)]
        split = _best_split(fitness, options, hits, candidate.misses)
        if split is None:
            return
        test, negated = split
        if negated:
            candidate = _varied(fitness, candidate, exceptions=candidate.genes.exceptions | {frozenset([test])})
        else:
            candidate = _varied(fitness, candidate, tests=candidate.genes.tests | {test})
        yield candidate


def _fences(fitness: Fitness, candidate: Candidate, miss: int) -> Iterator[Tests]:
    """Ever narrower exceptions that all contain the missed row."""
    rows, misses, hits = candidate.rows, candidate.misses, candidate.hits
    options = [
        (fitness.test_bits(test), test, False, rows.where[test]) for test in rows.usable(miss, candidate.genes.result)
    ]
    tests: Tests = frozenset()
    while hits and (split := _best_split(fitness, options, misses, hits)):
        tests |= {split[0]}
        misses, hits = misses & rows.where[split[0]], hits & rows.where[split[0]]
        if not hits:
            for test in sorted(tests):
                if not rows.passing(tests - {test}, candidate.hits):
                    tests -= {test}
        if not hits or not fitness.exact:
            yield tests


def polished(fitness: Fitness, candidate: Candidate, wanted: int) -> Candidate:
    """With the natural tests that all its hits pass, and without whatever does not earn its bits."""
    if not candidate.hits or (fitness.exact and candidate.misses):
        return candidate
    rows = candidate.rows
    if fitness.guard:
        candidate = _varied(fitness, candidate, exceptions=candidate.genes.exceptions | {fitness.guard})
    for _ in range(2):
        facts = rows.usable(candidate.hits.bit_length() - 1, candidate.genes.result)
        shared = [test for test in facts if not candidate.hits & ~rows.where[test]]
        natural = [test for test in shared if fitness.natural(rows, test, candidate.hits)]
        before = candidate = _varied(fitness, candidate, tests=candidate.genes.tests.union(natural))
        candidate = _generalised(fitness, candidate, wanted)
        if candidate.hits == before.hits:
            break
    located = any(kind in (kinds.NEAR, kinds.PLACE, kinds.ENTERS) and value for kind, _, value in candidate.genes.tests)
    if fitness.is_flag and not located and candidate.hits.bit_count() < ENOUGH_WARNINGS:
        place = [test for test in rows.facts[candidate.hits.bit_length() - 1] if test[0] == kinds.PLACE]
        candidate = _varied(fitness, candidate, tests=candidate.genes.tests.union(place))
    return candidate


def _generalised(fitness: Fitness, candidate: Candidate, wanted: int) -> Candidate:
    def worth(option: Candidate) -> tuple[float, float]:
        price = fitness.price(option, wanted) if fitness.exact else fitness.total([option])
        return price, -option.hits.bit_count()

    def consider(option: Candidate) -> None:
        nonlocal candidate
        # Natural tests are not dropped just to save their bits.
        if worth(option) < worth(candidate) and (option.hits != candidate.hits or option.bits < candidate.bits):
            candidate = option

    for exception in sorted(candidate.genes.exceptions, key=lambda tests: (-len(tests), sorted(tests))):
        consider(_varied(fitness, candidate, exceptions=candidate.genes.exceptions - {exception}))
    for test in sorted(candidate.genes.tests, key=lambda test: (-fitness.test_bits(test), test)):
        consider(_varied(fitness, candidate, tests=candidate.genes.tests - {test}))
    return candidate
