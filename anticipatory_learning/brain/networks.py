"""Layered networks whose neurons have promoters.

A genome is one gene for each neuron, layer after layer: its inbound weights, its bias, and its promoter. A hidden
neuron whose promoter is not positive is silent. Samples are columns.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.brain.compiled import Singles, compiled

Sizes = NDArray[np.int64]
EXTRAS = 2  # the bias and the promoter


def gene_ends(sizes: Sequence[int]) -> Sizes:
    """Where each neuron's gene ends in the genome."""
    return np.cumsum(np.repeat(np.add(sizes[:-1], EXTRAS), sizes[1:]))


@compiled
def outputs_of(genomes: Singles, sizes: Sizes, inputs: Singles) -> Singles:
    """Each network on inputs of its own: networks x inputs x samples, to networks x outputs x samples."""
    layers = _layers(sizes, inputs.shape[2])
    outputs = np.empty((len(genomes), sizes[-1], inputs.shape[2]), np.float32)
    for index in range(len(genomes)):
        _copy(inputs[index], layers[0])
        _respond(genomes[index], sizes, layers)
        _copy(layers[-1][: sizes[-1]], outputs[index])
    return outputs


@compiled
def squared_errors(genomes: Singles, sizes: Sizes, inputs: Singles, targets: Singles) -> Singles:
    """The mean for each network, all on the same samples."""
    layers, errors, wanted = _layers(sizes, inputs.shape[1]), np.empty(len(genomes), np.float32), targets.ravel()
    _copy(inputs, layers[0])
    got = layers[-1].ravel()
    for index in range(len(genomes)):
        _respond(genomes[index], sizes, layers)
        total = np.float32(0)
        for at in range(len(wanted)):
            total += (got[at] - wanted[at]) * (got[at] - wanted[at])
        errors[index] = total / len(wanted)
    return errors


@compiled
def _copy(rows: Singles, into: Singles) -> None:
    for row in range(rows.shape[0]):
        for column in range(rows.shape[1]):
            into[row, column] = rows[row, column]


@compiled
def _layers(sizes: Sizes, samples: int) -> list[Singles]:
    """With a row of ones for the biases and one of zeros for the promoters, a layer is one matrix product."""
    layers = [np.zeros((size + EXTRAS, samples), np.float32) for size in sizes]
    for depth in range(len(sizes)):
        layers[depth][sizes[depth], :] = 1
    return layers


@compiled
def _respond(genome: Singles, sizes: Sizes, layers: list[Singles]) -> None:
    start, three, nine = 0, np.float32(3), np.float32(9)
    for depth in range(1, len(sizes)):
        units, width = sizes[depth], sizes[depth - 1] + EXTRAS
        genes = genome[start : start + units * width].reshape(units, width)
        start += units * width
        np.dot(genes, layers[depth - 1], layers[depth][:units])
        for unit in range(units if depth < len(sizes) - 1 else 0):
            row, gain = layers[depth][unit], np.float32(genes[unit, -1] > 0)
            for at in range(len(row)):  # a rational tanh, which vectorises
                x = min(max(row[at], -three), three)
                row[at] = gain * x * (three * nine + x * x) / (three * nine + nine * x * x)
