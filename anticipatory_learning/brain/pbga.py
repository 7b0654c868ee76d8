"""The Promoter Based Genetic Algorithm. Silent genes are inherited and do not mutate, so they keep what they knew."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.brain.networks import EXTRAS, Sizes, gene_ends
from anticipatory_learning.compiled import Array, Singles, compiled

_TOURNAMENT, _ELITE_SHARE = 4, 1 / 16
_CROSSED, _FLIPPED, _EXPRESSED = 0.25, 0.005, 0.8  # chances for each gene
_LEAST_STEP, _MOST_STEP = 0.01, 0.6
_SPARSE, _NOISE = 0.2, 1 << 15  # the share of weights that a mutation moves; numbers drawn ahead


class Population:
    """`genomes` holds one network in each row. After `breed`, the first is the best of the generation before."""

    def __init__(self, sizes: Sequence[int], count: int, random: np.random.Generator, promoters: bool = True) -> None:
        self.sizes, self._random, self._ends = np.array(sizes, np.int64), random, gene_ends(sizes)
        widths = np.diff(self._ends, prepend=0)
        spread = np.repeat(1 / np.sqrt(widths - EXTRAS + 1), widths)
        self.genomes: Singles = (random.standard_normal((count, len(spread))) * spread).astype(np.float32)
        self._switchable = (len(widths) - sizes[-1]) * promoters
        self.genomes[:, self._ends - 1] = 1
        self.genomes[:, self._ends[: self._switchable] - 1] = random.random((count, self._switchable)) < _EXPRESSED
        # Drawing a number for every weight would cost more than running the networks.
        ahead, length = np.random.default_rng(0), _NOISE + len(spread)
        self._noise = (ahead.standard_normal(length) * (ahead.random(length) < _SPARSE)).astype(np.float32)

    def breed(self, errors: Singles | Array) -> None:
        """Replaces the population by its best and their children. The lower the error, the better."""
        count, random = len(self.genomes), self._random
        ranked = np.argsort(errors)
        parents = ranked[random.integers(count, size=(_TOURNAMENT, count, 2)).min(axis=0)]
        steps = _LEAST_STEP * (_MOST_STEP / _LEAST_STEP) ** random.random(count, np.float32)
        chances = random.random((count, len(self._ends)), np.float32)
        elite = max(round(_ELITE_SHARE * count), 1)
        parents[:elite], steps[:elite], chances[:elite] = ranked[:elite, np.newaxis], 0, 0.5
        mutations = self._noise, random.integers(_NOISE, size=count), steps
        self.genomes = _children(self.genomes, self._ends, self._switchable, parents, chances, *mutations)


@compiled
def _children(
    genomes: Singles,
    ends: Sizes,
    switchable: int,
    parents: NDArray[np.int64],
    chances: Singles,
    noise: Singles,
    offsets: NDArray[np.int64],
    steps: Singles,
) -> Singles:
    """Whole neurons cross over, with their promoters. A low chance takes the other parent's, a high one flips."""
    children = np.empty_like(genomes)
    for child in range(len(genomes)):
        start = 0
        for gene, end in enumerate(ends):
            chance, shifts = chances[child, gene], np.uint64(offsets[child])
            parent = parents[child, int(chance < _CROSSED)]
            promoter = genomes[parent, end - 1]
            for at in range(np.uint64(start), np.uint64(end)):  # unsigned, to spare the check for a negative index
                children[child, at] = genomes[parent, at] + steps[child] * promoter * noise[shifts + at]
            children[child, end - 1] = 1 - promoter if gene < switchable and chance > 1 - _FLIPPED else promoter
            start = end
    return children
