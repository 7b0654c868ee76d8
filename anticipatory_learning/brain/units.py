"""Radial units, one on each remembered sample, with a least-squares output layer.

A structure is one output's genome: the logarithm of each input's weight into the units, each input's promoter, and
then the genes named below. Least squares with a ridge is Bayesian regression, which gives the evidence for a structure
and a spread for each prediction.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtrs

from anticipatory_learning.compiled import Array, Indices, careful, compiled

RIDGE, DIRECT, SHAPE = -3, -2, -1
"""The logarithms of the ridge and of the weight of the connections that bypass the units, and the units' shape."""
SMOOTH, BROAD, ROUGH = SHAPES = range(3)
_PRIOR_SAMPLES = 2


class Layer(NamedTuple):
    """One structure on a memory. `centres` has a row for each expressed input, and a column for each sample."""

    expressed: Indices
    weights: Array
    centres: Array
    direct: float
    shape: int
    ridge: float
    factor: Array

    @classmethod
    def grown(cls, structure: Array, inputs: Array, noises: Array) -> "Layer | None":
        """None if the least squares are too ill-conditioned to solve."""
        expressed, weights, centres = _expressed(structure, inputs)
        ridge, direct, shape = math.exp(structure[RIDGE]), math.exp(structure[DIRECT]), int(structure[SHAPE])
        factor, failed = dpotrf(_gram(centres, shape, direct, ridge * noises).T, lower=1, clean=0, overwrite_a=1)
        return None if failed else cls(expressed, weights, centres, direct, shape, ridge, factor)

    def judge(self, targets: Array, usual: Array) -> tuple[Array, Array]:
        """For each output, the log evidence and the variance that explains it best, given the `usual` one."""
        return _evidence(np.asfortranarray(self._whitened(targets)).T, self.factor.T, usual)

    def output_weights(self, target: Array) -> Array:
        return np.asarray(dtrtrs(self.factor, self._whitened(target), lower=1, trans=1)[0])

    def predict(self, inputs: Array, output_weights: Array) -> Array:
        places = self._places(inputs)
        return _sums(places, self.centres, self.shape, output_weights) + places @ (
            self.direct * self.centres @ output_weights
        )

    def doubt(self, inputs: Array) -> Array:
        """The variance of a new sample there, as a multiple of the output's."""
        places = self._places(inputs)
        known = self._whitened(
            (_all_responses(places, self.centres, self.shape) + self.direct * places @ self.centres).T
        )
        unexplained = 1 + self.direct * (places**2).sum(axis=1) - (known**2).sum(axis=0)
        return np.asarray(np.maximum(unexplained, 0) + self.ridge)

    def _places(self, inputs: Array) -> Array:
        return np.ascontiguousarray(inputs[:, self.expressed] * self.weights)

    def _whitened(self, columns: Array) -> Array:
        return np.asarray(dtrtrs(self.factor, columns, lower=1)[0])


@compiled
def _expressed(structure: Array, inputs: Array) -> tuple[Indices, Array, Array]:
    samples, count = inputs.shape
    expressed, weights, centres, found = np.empty(count, np.int64), np.empty(count), np.empty((count, samples)), 0
    for axis in range(count):
        if structure[count + axis]:
            expressed[found], weights[found] = axis, math.exp(structure[axis])
            for at in range(samples):
                centres[found, at] = inputs[at, axis] * weights[found]
            found += 1
    return expressed[:found], weights[:found], centres[:found]


@careful
def _evidence(whitened: Array, factor: Array, usual: Array) -> tuple[Array, Array]:
    """`whitened` has a row for each output."""
    count, volume = len(factor) + _PRIOR_SAMPLES, 0.0
    for at in range(len(factor)):
        volume += math.log(factor[at, at])
    evidence, variances = np.empty(len(usual)), np.empty(len(usual))
    for output in range(len(usual)):
        squares = _PRIOR_SAMPLES * usual[output]
        for part in whitened[output]:
            squares += part * part
        variances[output] = squares / count
        evidence[output] = -count / 2 * math.log(variances[output]) - volume
    return evidence, variances


@compiled
def _respond(place: Array, centres: Array, shape: int, into: Array) -> None:
    """Rational shapes, which vectorise where an exponential would not. The smooth one is all but a Gaussian."""
    count = len(into)
    into[:] = 0
    for axis in range(len(place)):
        along, row = place[axis], centres[axis]
        for at in range(count):
            into[at] += (row[at] - along) * (row[at] - along)
    if shape == SMOOTH:
        for at in range(count):
            into[at] = (1 / (1 + into[at] / 128)) ** 64
    elif shape == BROAD:
        for at in range(count):
            into[at] = 1 / (1 + into[at] / 2)
    else:
        for at in range(count):
            into[at] = (1 / (1 + np.sqrt(into[at]) / 8)) ** 8


@compiled
def _gram(centres: Array, shape: int, direct: float, ridges: Array) -> Array:
    count = centres.shape[1]
    gram, row = np.dot(centres.T * direct, centres) if len(centres) else np.zeros((count, count)), np.empty(count)
    for one in range(count):
        _respond(centres[:, one].copy(), centres, shape, row)
        for other in range(count):
            gram[one, other] += row[other]
        gram[one, one] += ridges[one]
    return gram


@compiled
def _all_responses(places: Array, centres: Array, shape: int) -> Array:
    responses = np.empty((len(places), centres.shape[1]))
    for index in range(len(places)):
        _respond(places[index], centres, shape, responses[index])
    return responses


@compiled
def _sums(places: Array, centres: Array, shape: int, weights: Array) -> Array:
    sums, row = np.empty(len(places)), np.empty(len(weights))
    for index in range(len(places)):
        _respond(places[index], centres, shape, row)
        total = 0.0
        for at in range(len(row)):
            total += row[at] * weights[at]
        sums[index] = total
    return sums
