"""Trying actions and behaviours on the models, in place of the robot."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from anticipatory_learning.brain.controller import Controller
from anticipatory_learning.brain.model import EvolvingModel
from anticipatory_learning.compiled import Array

Realiser = Callable[[Array, Array], Array]
"""From predicted senses, which are means, and numbers from 0 to 1, to senses such as the robot could have."""
_DISCOUNT, _OPTIMISM = 0.9, 1.0


class Imagination(NamedTuple):
    """A perception is the external senses, the internal ones, and pain. `low` and `high` are those that were met."""

    world: EvolvingModel
    internal: EvolvingModel
    satisfaction: EvolvingModel
    low: Array
    high: Array
    realise: Realiser | None

    def worth(self, controller: Controller, starts: Array, horizon: int, seed: int = 0) -> Array:
        """Each network's mean satisfaction, when it is run from each of the starts."""
        count, outer = len(controller.genomes), self.world.outputs
        now, total = np.tile(starts, (count, 1)), np.zeros(count)
        weights = _DISCOUNT ** np.arange(horizon)
        luck = np.random.default_rng(seed)
        for weight in weights / weights.sum():
            actions = controller.act_all(now[:, :outer].reshape(count, len(starts), outer))
            now = self.next(now, controller.actions.effect(now, actions.reshape(len(now), -1)))
            total += weight * self.satisfaction.predict(now).reshape(count, -1).mean(axis=1)
            if self.realise:  # with the same luck for every network
                now[:, :outer] = self.realise(now[:, :outer], np.tile(luck.random((len(starts), outer)), (count, 1)))
        return total

    def next(self, now: Array, actions: Array) -> Array:
        outer, inner = inputs_of(now, actions, self.world, self.internal)
        after = np.hstack([now[:, : self.world.outputs] + self.world.predict(outer), self.internal.predict(inner)])
        return np.asarray(after.clip(self.low, self.high))

    def promise(self, now: Array, actions: Array) -> tuple[Array, Array]:
        """The perception expected of each action, and the satisfaction that it may well bring."""
        now = np.tile(now, (len(actions), 1))
        after, (outer, inner) = self.next(now, actions), inputs_of(now, actions, self.world, self.internal)
        spreads = _OPTIMISM * np.hstack([self.world.spread(outer), self.internal.spread(inner)])
        expected = self.satisfaction.predict(after)[:, 0]
        # Each sense is moved by its spread in turn, to see how much of the doubt bears on satisfaction.
        shifts = spreads[:, np.newaxis] * np.eye(after.shape[1])
        up, down = (
            self.satisfaction.predict((after[:, np.newaxis] + sign * shifts).reshape(-1, after.shape[1]))
            for sign in (0.25, -0.25)
        )
        return after, expected + 2 * np.linalg.norm((up - down).reshape(after.shape), axis=1)


def inputs_of(now: Array, actions: Array, world: EvolvingModel, internal: EvolvingModel) -> tuple[Array, Array]:
    """Those of the world model, and of the internal model, which has those internal senses that last."""
    lasting = internal.inputs - actions.shape[1]
    return np.hstack([now[:, : world.outputs], actions]), np.hstack([now[:, :lasting], actions])
