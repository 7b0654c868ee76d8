"""One generation for the rules about one subject under one action."""

import heapq
import math
from collections.abc import Iterable
from itertools import islice

from anticipatory_learning.rules.evidence import bits_of
from anticipatory_learning.rules.fitness import Candidate, Fitness, by_reliability
from anticipatory_learning.rules.rule import Genes
from anticipatory_learning.rules.variation import offspring, polished, split, with_exceptions

_NOISY_SEEDS = 3
_MOST_SEEDS = 128  # or one garbled picture of a large grid would take minutes to explain
_MOST_PARENTS = 3


def evolve(fitness: Fitness, population: list[Genes], mates: list[Genes], latest: int) -> list[Candidate]:
    """The fittest set from the population and its offspring.

    Only rules that have failed, and changes that no rule accounts for, give rise to offspring. `mates` are
    the standpoint's neighbours, whose conditions may be crossed with a new result. `latest` marks the rows
    of the newest sample.
    """
    incumbents = [candidate for candidate in map(fitness.judge, population) if candidate.hits]
    pool = {candidate.genes: candidate for candidate in incumbents}

    def admit(children: Iterable[Candidate]) -> None:
        pool.update((child.genes, child) for child in children if child.hits)

    for parent in incumbents:
        if (parent.genes.anchor and parent.genes.tests) or (
            fitness.guard and fitness.guard not in parent.genes.exceptions
        ):
            admit([polished(fitness, parent, fitness.changes)])
        if parent.misses & (-1 if fitness.exact else latest):
            admit([with_exceptions(fitness, parent, fitness.changes)])
            if not fitness.exact:
                admit(split(fitness, parent))
            seed = parent.hits.bit_length() - 1
            admit(offspring(fitness, parent.genes, seed, fitness.changes))
            change = parent.rows.explained(parent.record, 1 << seed).bit_length() - 1
            admit(_explanations(fitness, change, fitness.changes, [], []))
    tried = 0
    while True:
        survivors = _select(fitness, list(pool.values()))
        unexplained = _unexplained(fitness, survivors)
        if not unexplained & ~tried or (tried and not fitness.exact) or tried.bit_count() >= _MOST_SEEDS:
            break
        for change in islice(_newest_first(fitness, unexplained & ~tried), 1 if fitness.exact else _NOISY_SEEDS):
            tried |= 1 << change
            admit(_explanations(fitness, change, unexplained, incumbents, mates))
    # A broad rule may be left doing a small job that a simpler one would do.
    known = len(pool)
    once = shared = 0
    for survivor in survivors:
        once, shared = once | survivor.explains, shared | once & survivor.explains
    for survivor in survivors:
        own = survivor.explains & ~shared
        if own and 2 * own.bit_count() < survivor.explains.bit_count():
            admit(_explanations(fitness, own.bit_length() - 1, own, [], []))
    if len(pool) > known:
        survivors = min(survivors, _select(fitness, list(pool.values())), key=fitness.total)
    incumbents = _trimmed(fitness, incumbents)
    return by_reliability(incumbents if fitness.total(incumbents) <= fitness.total(survivors) else survivors)


def _newest_first(fitness: Fitness, changes: int) -> list[int]:
    return sorted(bits_of(changes), key=lambda change: -(change % fitness.evidence.capacity))


def _unexplained(fitness: Fitness, population: Iterable[Candidate]) -> int:
    unexplained = fitness.changes
    for candidate in population:
        unexplained &= ~candidate.explains
    return unexplained


def _explanations(
    fitness: Fitness, change: int, unexplained: int, incumbents: list[Candidate], mates: list[Genes]
) -> list[Candidate]:
    """New rules for a change: from nothing, by generalising a rule with that result, and by crossing."""
    children = []
    for anchor, result in dict.fromkeys(fitness.evidence.descriptions(fitness.subject, change)):
        rows = fitness.evidence.rows(anchor)
        record = rows.record(result)
        if not (seeds := rows.explaining(record, 1 << change)):
            continue
        seed = seeds.bit_length() - 1
        facts = frozenset(rows.usable(seed, result))
        newborn = Genes(anchor, frozenset(), frozenset(), result)
        relatives = [c.genes for c in incumbents if c.genes.anchor == anchor and c.genes.result == result]
        relatives.sort(key=lambda genes: len(genes.tests - facts))
        crosses = [newborn._replace(tests=mate.tests & facts) for mate in mates if mate.anchor == anchor]
        for parent in dict.fromkeys([newborn, *[*relatives[:2], *crosses][:_MOST_PARENTS]]):
            children += offspring(fitness, parent, seed, fitness.changes)
        if rows.explained(record, record.held) & ~unexplained:
            children += offspring(fitness, newborn, seed, unexplained)
    return children


def _select(fitness: Fitness, pool: list[Candidate]) -> list[Candidate]:
    """Cheapest first, each judged on the changes that those before it have left."""
    unexplained, chosen = fitness.changes, []
    queue = [(fitness.price(candidate, unexplained), index) for index, candidate in enumerate(pool)]
    heapq.heapify(queue)
    while queue and unexplained:
        _, index = heapq.heappop(queue)
        price = fitness.price(pool[index], unexplained)
        if price >= (math.inf if fitness.exact else fitness.change_bits):
            continue
        if queue and price > queue[0][0]:
            heapq.heappush(queue, (price, index))
        else:
            chosen.append(pool[index])
            unexplained &= ~pool[index].explains
    return _trimmed(fitness, chosen)


def _trimmed(fitness: Fitness, population: list[Candidate]) -> list[Candidate]:
    """Without the rules that it is better off without: the narrow give way to the general."""
    population = sorted(population, key=lambda candidate: candidate.hits.bit_count())
    if fitness.exact:  # the same choice, without a total for each rule
        population = [candidate for candidate in population if not candidate.misses]
        wider = [0] * (len(population) + 1)
        for index in reversed(range(len(population))):
            wider[index] = wider[index + 1] | population[index].explains
        kept, covered = [], 0
        for index, candidate in enumerate(population):
            if candidate.explains & ~(covered | wider[index + 1]):
                kept.append(candidate)
                covered |= candidate.explains
        return kept
    total = fitness.total(population)
    for candidate in list(population):
        rest = [other for other in population if other is not candidate]
        if (without := fitness.total(rest)) <= total:
            population, total = rest, without
    return population
