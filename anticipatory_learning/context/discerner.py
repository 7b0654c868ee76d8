"""The discerner's public face."""

from os import PathLike
from typing import Any, NamedTuple, Self

import numpy as np
import torch

from anticipatory_learning.checks import checked
from anticipatory_learning.context.certainty import Beliefs
from anticipatory_learning.context.guessing import Guesser
from anticipatory_learning.context.manifold import Manifold, middle_and_reach
from anticipatory_learning.context.networks import Array, restore, weights_of
from anticipatory_learning.context.stored import manifold_state, stored_manifold
from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import user_path
from anticipatory_learning.storage.documents import read_document, write_document

_KIND = "discerner"
_LEAST_NOISE = 1e-3  # of an output's scale
_MISFITS, _MOST_MISFIT, _MISFIT_MEMORY = 4.0, 16.0, 20  # squared spreads; samples
_MARGIN, _BEYOND = 0.02, 3.0  # in coordinates; spreads


class Discernment(NamedTuple):
    """`context` is None while the plant is unknown: outside the range, or like no model of the manifold.

    `estimate` is the best that it can say even then. `age` is how many samples that rests on.
    """

    context: Array | None
    estimate: Array
    spread: Array
    age: int


class Discerner:
    """Finds where on a manifold a plant is, and follows it when it changes. See docs/context.md.

    Making one trains its network, for `steps`. `noise` is the sensors' standard deviation, for all of y or for each.
    """

    def __init__(self, manifold: Manifold, noise: Any = 0.0, seed: int = 0, steps: int = 4000) -> None:
        self.manifold, self._guesser = manifold, Guesser(manifold, seed)
        self._middle, self._reach = middle_and_reach(manifold.context)
        self._hidden = manifold.outputs * manifold.dynamic
        self.reset(noise)
        self._guesser.train(steps)

    def reset(self, noise: Any = None) -> None:
        """For another plant, maybe with other sensors."""
        manifold = self.manifold
        if noise is not None:
            given = checked("noise", noise, 1 if np.ndim(noise) == 0 else manifold.outputs)
            if (given < 0).any():
                raise InputError(f"noise is {noise}, but must be from 0 up.")
            self._noise = given * np.ones(manifold.outputs)
        noise = np.maximum(self._noise, _LEAST_NOISE * manifold.scale)
        # A learned manifold's error was measured through the same sensors.
        error = np.sqrt(np.maximum(manifold.error**2 - (1 + manifold.dynamic) * noise**2, manifold.error**2 / 10))
        self._beliefs = Beliefs(self._hidden, manifold.size, noise, error)
        self._guess, self._last, self._misfit = np.zeros(manifold.size), np.full(self._hidden, np.nan), 1.0

    @property
    def discernment(self) -> Discernment:
        beliefs, n = self._beliefs, self._hidden
        mean, spread = beliefs.means[0, n:], np.sqrt(np.abs(beliefs.covariances[0].diagonal()[n:]))
        known = beliefs.samples and self._misfit < _MISFITS and (np.abs(mean) - _BEYOND * spread < 1 + _MARGIN).all()
        context = self._middle + self._reach * mean.clip(-1, 1) if known else None
        return Discernment(context, self._middle + self._reach * mean, self._reach * spread, int(beliefs.ages[0]))

    @property
    def guess(self) -> Array:
        """The network's own, which has no memory but itself."""
        return np.asarray(self._middle + self._reach * self._guess)

    @property
    def covariance(self) -> Array:
        return np.asarray(
            self._beliefs.covariances[0, self._hidden :, self._hidden :] * np.outer(self._reach, self._reach)
        )

    def observe(self, x: Any, y: Any) -> Discernment:
        """A dynamic plant's x carries on from the last y. If it does not, the state is taken to have jumped."""
        x, y = checked("x", x, self.manifold.inputs), checked("y", y, self.manifold.outputs)
        beliefs, n = self._beliefs, self._hidden
        if (x[:n] != self._last).any():
            beliefs.place(x[:n])
        beliefs.renew(x[:n], self._guess)
        points = np.vstack([beliefs.points(), np.concatenate([x[:n], self._guess])])
        probes = np.tile(x, (len(points), 1))
        probes[:, :n] = points[:, :n]
        with torch.inference_mode():
            coordinates, rows = torch.from_numpy(points[:, n:]), torch.from_numpy(probes)
            answers = self.manifold(coordinates, rows)
            guess = self._guesser.improved(coordinates[-1:], rows[-1:], torch.from_numpy(y) - answers[-1:])
        self._guess, self._last = np.nan_to_num(guess.numpy()[0]), y[:n]
        misfit = beliefs.update(answers.numpy()[:-1], y)
        self._misfit += (min(misfit, _MOST_MISFIT) - self._misfit) / _MISFIT_MEMORY
        return self.discernment

    def state(self) -> dict[str, Any]:
        networks = {"manifold": manifold_state(self.manifold), "weights": weights_of(self._guesser.actor)}
        return networks | {
            "noise": self._noise,
            "beliefs": self._beliefs.state(),
            "now": [self._guess, self._last, self._misfit],
        }

    @classmethod
    def restored(cls, state: dict[str, Any], manifold: Manifold) -> Self:
        discerner = cls(manifold, state["noise"], steps=0)
        restore(discerner._guesser.actor, state["weights"])
        discerner._beliefs.restore(state["beliefs"])
        discerner._guess[:], discerner._last[:], discerner._misfit = state["now"]
        return discerner

    def save(self, path: str | PathLike[str]) -> None:
        """Replaces the file atomically. A learned manifold is saved with it."""
        write_document(user_path(path), _KIND, self.state(), compressed=True)

    @classmethod
    def load(cls, path: str | PathLike[str], manifold: Manifold | None = None) -> Self:
        """A manifold of equations is code, so it must be given again."""
        with read_document(user_path(path), _KIND, compressed=True) as content:
            return cls.restored(content, stored_manifold(content["manifold"], manifold, path))
