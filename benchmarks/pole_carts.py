"""Balanced pole-carts to record, and the peers: LQR and an extended Kalman filter. All work on many plants at once."""

import numpy as np
import torch
from scipy.linalg import solve_discrete_are

from anticipatory_learning.worlds.context_plants import pole_cart

STATE_COSTS, FORCE_COST, DITHER, MOST_FORCE = np.array([1.0, 1, 10, 1]), 0.1, 2.0, 5.0
USUAL = 1 / np.array([4, 1.75])


def cost(states, forces):
    return (states**2 * torch.from_numpy(STATE_COSTS)).sum(dim=1) + FORCE_COST * forces[:, 0] ** 2


def plants(count, random):
    return 1 / random.uniform((3, 0.5), (5, 3), (count, 2))


def starts(count, random):
    return np.outer(random.uniform(-1, 1, count), (0, 0, np.radians(3), 0))


def advance(contexts, states, forces, friction=0.0):
    """`friction` is the cart's on its rail (N), which the equations lack."""
    forces = forces - friction * (np.tanh(states[:, 1] / 0.05) + states[:, 1])
    return pole_cart(torch.from_numpy(contexts), torch.from_numpy(np.column_stack([states, forces]))).numpy()


def lqr(context):
    slopes = advance(np.tile(context, (5, 1)), 1e-6 * np.eye(5, 4), 1e-6 * np.eye(5)[4]).T / 1e-6
    A, B = slopes[:, :4], slopes[:, 4:]
    P = solve_discrete_are(A, B, np.diag(STATE_COSTS), FORCE_COST)
    return -np.linalg.solve(FORCE_COST + B.T @ P @ B, B.T @ P @ A)[0]


def balanced(contexts, noise, random, friction=0.0):
    """Steps x plants of contexts, to true states, readings and forces. The fixed LQR balances, with dither."""
    gains, states, rows = lqr(USUAL), starts(contexts.shape[1], random), []
    for now in contexts:
        read = states + random.normal(0, noise, states.shape)
        forces = (read @ gains + random.uniform(-DITHER, DITHER, len(states))).clip(-MOST_FORCE, MOST_FORCE)
        rows.append((states, read, forces))
        states = advance(now, states, forces, friction)
    return [np.array(part) for part in zip(*rows)]


def recordings(readings, forces):
    """(xs, ys) for each plant."""
    xs = np.concatenate([readings, forces[..., np.newaxis]], axis=2)
    return list(zip(xs[:-1].swapaxes(0, 1), readings[1:].swapaxes(0, 1)))


def kalman(readings, forces, noise, drift=1.0, stray=1e-10):
    """The estimates after each step. `drift` multiplies the parameters' process noise, and `stray` is the state's."""
    count, R = readings.shape[1], max(noise**2, 1e-12) * np.eye(4)
    z = np.column_stack([readings[0], np.tile(USUAL, (count, 1))])
    P, estimates = np.tile(np.diag([*R.diagonal(), 0.05**2, 0.6**2]), (count, 1, 1)), []
    for t, (force, y) in enumerate(zip(forces, readings[1:])):
        points = (z[:, np.newaxis] + 1e-6 * np.eye(7, 6, -1)).reshape(-1, 6)
        points[:, :4] = advance(points[:, 4:].copy(), points[:, :4], force.repeat(7))
        points = points.reshape(count, 7, 6)
        z, A = points[:, 0], (points[:, 1:] - points[:, :1]).swapaxes(1, 2) / 1e-6
        settling = (t < 10) * (np.array([0.02, 0.1]) / 2.0 ** min(t, 10)) ** 2
        P = A @ P @ A.swapaxes(1, 2) + np.diag(
            [1e-10, stray, 1e-10, stray, *(drift * np.array([1e-10, 1e-9]) + settling)]
        )
        W = P[:, :, :4] @ np.linalg.inv(P[:, :4, :4] + R)
        z, left = z + (W @ (y - z[:, :4])[..., np.newaxis])[..., 0], np.eye(6) - W @ np.eye(4, 6)
        P = left @ P @ left.swapaxes(1, 2) + W @ R @ W.swapaxes(1, 2)
        z[:, 4:] = z[:, 4:].clip((1 / 6, 1 / 4), (1 / 2.5, 1 / 0.4))
        estimates.append(z[:, 4:].copy())
    return np.array(estimates)


def discerned(discerner, readings, forces, noise):
    """The estimates after each step, the network's own guesses, and whether the plant was known."""
    rows = []
    for xs, ys in recordings(readings, forces):
        discerner.reset(noise)
        rows.append(
            [
                (*(found := discerner.observe(x, y)).estimate, *discerner.guess, found.context is not None)
                for x, y in zip(xs, ys)
            ]
        )
    table, size = np.array(rows).swapaxes(0, 1), discerner.manifold.size
    return table[..., :size], table[..., size:-1], table[..., -1]


def errors(estimates, contexts):
    """The worse of the mass's and the length's, as shares."""
    return np.abs(contexts[: len(estimates)] / estimates - 1).max(axis=2)


def steps_to_stay_within(errors, bound=0.02):
    """For each plant. One that is outside at the end gets the run's length."""
    return (len(errors) - np.logical_and.accumulate(errors[::-1] <= bound).sum(axis=0) + 1).clip(max=len(errors))
