"""What EvolvingModel is set against. Both peers are fitted in batch, with as much time as they like."""

from itertools import product

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize

from benchmarks.dynamics import relative_error


def _scaled(fit):
    def fitted(inputs, outputs, queries, *arguments):
        middle, unit, mean, spread = inputs.mean(0), inputs.std(0) + 1e-12, outputs.mean(0), outputs.std(0)
        return (
            fit((inputs - middle) / unit, (outputs - mean) / spread, (queries - middle) / unit, *arguments) * spread
            + mean
        )

    return fitted


@_scaled
def gaussian_process(inputs, outputs, queries):
    """A squared exponential with a length for each input, and noise. Each output has its own, from three starts."""
    gaps, count = (inputs[:, np.newaxis] - inputs) ** 2, len(inputs)

    def covariance(logs, squares):
        return np.exp(logs[-2] - squares @ np.exp(-2 * logs[:-2]) / 2)

    def solved(logs):
        signal = covariance(logs, gaps)
        return signal, cho_factor(signal + (np.exp(logs[-1]) + 1e-12 * np.exp(logs[-2])) * np.eye(count), lower=True)

    def cost(logs, target):
        signal, factor = solved(logs)
        weights = cho_solve(factor, target)
        slack = cho_solve(factor, np.eye(count)) - np.outer(weights, weights)
        lengths = np.tensordot(slack * signal, gaps) * np.exp(-2 * logs[:-2])
        gradient = np.append(lengths, [(slack * signal).sum(), np.exp(logs[-1]) * slack.trace()]) / 2
        return target @ weights / 2 + np.log(factor[0].diagonal()).sum(), gradient

    predictions, bounds = [], [(-3, 8)] * inputs.shape[1] + [(-5, 10), (-20, 1)]
    for target in outputs.T:
        starts = [np.array([length] * inputs.shape[1] + [0, noise]) for length, noise in ((0, -2), (1, -5), (2, -8))]
        best = min((minimize(cost, x, (target,), "L-BFGS-B", True, bounds=bounds) for x in starts), key=lambda r: r.fun)
        reach = covariance(best.x, (queries[:, np.newaxis] - inputs) ** 2)
        predictions.append(reach @ cho_solve(solved(best.x)[1], target))
    return np.column_stack(predictions)


@_scaled
def network(inputs, outputs, queries, width, decay):
    """One layer of tanh units, by L-BFGS, which on so few samples beats Adam."""
    random, shapes = np.random.default_rng(0), [(inputs.shape[1] + 1, width), (width + 1, outputs.shape[1])]

    def forward(weights, rows):
        first, second = (w.reshape(shape) for w, shape in zip(np.split(weights, [np.prod(shapes[0])]), shapes))
        hidden = np.tanh(rows @ first[:-1] + first[-1])
        return hidden, second, hidden @ second[:-1] + second[-1]

    def cost(weights):
        hidden, second, got = forward(weights, inputs)
        miss = got - outputs
        back = miss @ second[:-1].T * (1 - hidden**2)
        parts = inputs.T @ back, back.sum(0), hidden.T @ miss, miss.sum(0)
        gradient = np.concatenate([part.ravel() for part in parts]) + decay * weights
        return ((miss**2).sum() + decay * weights @ weights) / 2, gradient

    start = np.concatenate([random.normal(0, 0.5 / np.sqrt(shape[0]), shape).ravel() for shape in shapes])
    return forward(minimize(cost, start, method="L-BFGS-B", jac=True, options={"maxiter": 1500}).x, queries)[2]


def tuned_network(inputs, outputs, queries, answers):
    """The error of the width and weight decay that do best on the held-out samples themselves."""
    return min(
        relative_error(network(inputs, outputs, queries, *choice), answers)
        for choice in product((16, 64), (1e-4, 1e-3, 1e-2, 0.1, 1))
    )
