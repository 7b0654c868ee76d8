"""A model as it stood at one moment, in the user's units."""

from typing import NamedTuple, Protocol, Self

import numpy as np

from anticipatory_learning.brain.short_term import Samples
from anticipatory_learning.compiled import Array

_LEAST_SPREAD, _SURPRISING, _TAILS = 0.02, 4.0, 4.0  # of an output's range; spreads; degrees of freedom


class Predictor(Protocol):
    def predict(self, inputs: Array) -> Array: ...
    def spread(self, inputs: Array) -> Array: ...


class Scaling(NamedTuple):
    middle: Array
    unit: Array

    @classmethod
    def of(cls, rows: Array) -> Self:
        """What has never varied has a unit of its own size, so that rounding errors do not pass for signal."""
        middle, unit = rows.mean(axis=0), rows.std(axis=0)
        size = np.abs(middle)
        return cls(middle, np.where(unit > 1e-12 * size, unit, np.where(size > 0, size, 1)))

    def inwards(self, rows: Array) -> Array:
        return (rows - self.middle) / self.unit


class Verdicts(NamedTuple):
    """For each sample: the log likelihood, whether it is far from what was expected, and the error.

    `errors` are the worst output's, and `squares` the mean over the outputs, as shares of their ranges.
    """

    likelihoods: Array
    surprises: Array
    errors: Array
    squares: Array


class Fitted(NamedTuple):
    predictor: Predictor
    inputs: Scaling
    outputs: Scaling

    def predict(self, inputs: Array) -> Array:
        return self.predictor.predict(self.inputs.inwards(inputs)) * self.outputs.unit + self.outputs.middle

    def spread(self, inputs: Array) -> Array:
        return self.predictor.spread(self.inputs.inwards(inputs)) * self.outputs.unit

    def errors(self, samples: Samples) -> Array:
        """The worst output's, as a share of its range."""
        return np.asarray((np.abs(self.predict(samples.inputs) - samples.outputs) / self.outputs.unit).max(axis=1))

    def judge(self, inputs: Array, outputs: Array) -> Verdicts:
        """With heavy tails, since one collision must not outweigh everything else."""
        misses = np.abs(self.predict(inputs) - outputs)
        spreads = np.hypot(self.spread(inputs), _LEAST_SPREAD * self.outputs.unit)
        likelihoods = -np.log(spreads) - (_TAILS + 1) / 2 * np.log1p((misses / spreads) ** 2 / _TAILS)
        surprises = (misses > _SURPRISING * spreads).any(axis=1).astype(float)
        shares = misses / self.outputs.unit
        return Verdicts(likelihoods.sum(axis=1), surprises, shares.max(axis=1), np.minimum(shares**2, 9).mean(axis=1))
