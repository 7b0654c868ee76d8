"""Layered networks whose neurons have promoters.

A genome is one gene for each neuron, layer after layer: its inbound weights, its bias, and its promoter. A hidden
neuron whose promoter is not positive is silent. Samples are columns.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.compiled import Singles, compiled

Sizes = NDArray[np.int64]
EXTRAS = 2  # the bias and the promoter
_AT_ONCE, _BLOCK = 8, 256  # inputs in one pass over the samples; samples that stay in the fastest cache


def gene_ends(sizes: Sequence[int]) -> Sizes:
    """Where each neuron's gene ends in the genome."""
    return np.cumsum(np.repeat(np.add(sizes[:-1], EXTRAS), sizes[1:]))


@compiled
def outputs_of(genomes: Singles, sizes: Sizes, inputs: Singles) -> Singles:
    """Each network on inputs of its own: networks x inputs x samples, to networks x outputs x samples."""
    signals, outputs = (
        _signals(sizes, inputs.shape[2]),
        np.empty((len(genomes), sizes[-1], inputs.shape[2]), np.float32),
    )
    for index in range(len(genomes)):
        _copy(inputs[index], signals[0])
        _respond(genomes[index], sizes, signals)
        _copy(signals[-1, : sizes[-1]], outputs[index])
    return outputs


@compiled
def squared_errors(genomes: Singles, sizes: Sizes, inputs: Singles, targets: Singles) -> Singles:
    """The mean for each network, all on the same samples."""
    errors = np.zeros(len(genomes), np.float32)
    for first in range(0, inputs.shape[1], _BLOCK):
        wanted = targets[:, first : first + _BLOCK].flatten()
        signals = _signals(sizes, len(wanted) // len(targets))
        _copy(inputs[:, first : first + _BLOCK], signals[0])
        got = signals[-1].ravel()
        for index in range(len(genomes)):
            _respond(genomes[index], sizes, signals)
            total = np.float32(0)
            for at in range(len(wanted)):
                total += (got[at] - wanted[at]) * (got[at] - wanted[at])
            errors[index] += total / targets.size
    return errors


@compiled
def _copy(rows: Singles, into: Singles) -> None:
    for row in range(rows.shape[0]):
        for column in range(rows.shape[1]):
            into[row, column] = rows[row, column]


@compiled
def _signals(sizes: Sizes, samples: int) -> Singles:
    """Layers x neurons x samples. Spare rows stay zero."""
    return np.zeros((len(sizes), -(-sizes.max() // _AT_ONCE) * _AT_ONCE, samples), np.float32)


@compiled
def _respond(genome: Singles, sizes: Sizes, signals: Singles) -> None:
    start = 0
    for depth in range(1, len(sizes)):
        end, hidden = start + sizes[depth] * (sizes[depth - 1] + EXTRAS), depth < len(sizes) - 1
        _weigh(genome[start:end].reshape(sizes[depth], -1), hidden, signals[depth - 1], signals[depth])
        if hidden:
            _squash(signals[depth].ravel())
        start = end


@compiled
def _weigh(genes: Singles, hidden: bool, below: Singles, sums: Singles) -> None:
    """On layers this small, eight weights held in registers beat a BLAS call."""
    width, zero = genes.shape[1] - EXTRAS, np.float32(0)
    for unit in range(len(genes)):
        silent = hidden and not genes[unit, -1] > 0
        bias = zero if silent else genes[unit, width]
        for at in range(sums.shape[1]):
            sums[unit, at] = bias
        for i in range(0, 0 if silent else width, _AT_ONCE):
            # A weight past the neuron's last meets a spare row, so any finite number will do for it.
            w0, w1, w2, w3 = genes[unit, i], genes[unit, i + 1], genes[unit, i + 2], genes[unit, min(i + 3, width)]
            w4, w5 = genes[unit, min(i + 4, width)], genes[unit, min(i + 5, width)]
            w6, w7 = genes[unit, min(i + 6, width)], genes[unit, min(i + 7, width)]
            for at in range(sums.shape[1]):
                x = w0 * below[i, at] + w1 * below[i + 1, at] + w2 * below[i + 2, at] + w3 * below[i + 3, at]
                x += w4 * below[i + 4, at] + w5 * below[i + 5, at] + w6 * below[i + 6, at] + w7 * below[i + 7, at]
                sums[unit, at] += x


@compiled
def _squash(sums: Singles) -> None:
    """A cubic that is shaped like tanh, and needs no division."""
    one, reach, bend = np.float32(1), np.float32(1.5), np.float32(4 / 27)
    for at in range(len(sums)):
        x = min(max(sums[at], -reach), reach)
        sums[at] = x * (one - bend * x * x)
