"""The short-term memory: the samples that a model evolves on."""

from typing import NamedTuple, Self

import numpy as np
from scipy.spatial.distance import cdist

from anticipatory_learning.compiled import Array, Indices

# A sample's label weighs its distance to the nearest other, its error now, its error on arrival, and its youth.
_DISTANCE, _ERROR, _ARRIVAL, _YOUTH = 1.0, 0.05, 0.05, 0.5
_TWINS, _MOST_MERGED = 1.5, 30  # spreads apart; samples, so that a mean can still move
_GENERATIONS = 5  # memories' worth of samples, after which youth has faded


class Samples(NamedTuple):
    """`errors` are those on arrival, as shares of the outputs' spread, and `numbers` count through the model's life.

    `counts` say how many samples each is the mean of.
    """

    inputs: Array
    outputs: Array
    errors: Array
    numbers: Array
    counts: Array

    @classmethod
    def none(cls, inputs: int, outputs: int) -> Self:
        return cls(np.empty((0, inputs)), np.empty((0, outputs)), np.empty(0), np.empty(0), np.empty(0))

    @property
    def size(self) -> int:
        return len(self.numbers)

    def then(self, later: "Samples") -> "Samples":
        return Samples(*map(np.concatenate, zip(self, later)))

    def part(self, which: slice | Indices) -> "Samples":
        return Samples(*(column[which] for column in self))


def most_telling(samples: Samples, count: int, scale: Array, errors: Array, noisy: bool) -> Samples:
    """Drops the lowest label until `count` are left. Of two near twins, the one that stays is then far from any.

    If they are `noisy`, the one that stays becomes the mean of both. Otherwise the rare outcomes that salience keeps
    would pass for the usual ones.
    """
    samples = Samples(*(column.copy() for column in samples))
    distances = cdist(*[samples.inputs / scale] * 2)
    np.fill_diagonal(distances, np.inf)
    neighbours, rows = distances.argmin(axis=1), np.arange(samples.size)
    youth = np.exp((samples.numbers - samples.numbers.max()) / (_GENERATIONS * count))
    salience = _ERROR * np.minimum(errors, 2) + _ARRIVAL * np.minimum(samples.errors, 2) + _YOUTH * youth
    nearest = distances[rows, neighbours]
    weight = _DISTANCE / max(nearest.mean(), 1e-9)
    for _ in range(samples.size - count):
        dropped = (salience + weight * nearest).argmin()
        if noisy and nearest[dropped] < _TWINS:
            _merge(samples, int(dropped), neighbours[dropped])
        salience[dropped] = distances[:, dropped] = np.inf
        for bereft in np.flatnonzero(neighbours == dropped).tolist():
            neighbours[bereft] = distances[bereft].argmin()
            nearest[bereft] = distances[bereft, neighbours[bereft]]
    return samples.part(np.flatnonzero(salience < np.inf))


def _merge(samples: Samples, one: int, into: int) -> None:
    total = samples.counts[one] + samples.counts[into]
    for column in (samples.inputs, samples.outputs, samples.errors):
        column[into] += (column[one] - column[into]) * samples.counts[one] / total
    samples.counts[into], samples.numbers[into] = min(total, _MOST_MERGED), samples.numbers[[one, into]].max()
