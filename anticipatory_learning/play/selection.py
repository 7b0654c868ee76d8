"""The selection layer: learns what each stored behaviour does to the situation, and which situations are good."""

from typing import Any

import numpy as np

from anticipatory_learning.checks import checked
from anticipatory_learning.compiled import Array, one_thread

_WAVES, _RIDGE, _OWN_RIDGE, _DISCOUNT = 256, 0.03, 3.0, 0.9
_FIRST_FIT, _GROWTH, _SWEEPS, _KEPT, _IMAGINED = 40, 0.1, 30, 8000, 2000  # choices, but for the share and the sweeps
_LEAST_EXPLORATION, _HALF_EXPLORING = 0.1, 15  # the latter in choices for each behaviour
_ARRAYS = ("_waves", "_scale", "_effects", "_values", "_bonuses")


class Selector:
    """A situation is a few numbers that tell how things stand with the goal. They need no scaling."""

    def __init__(self, situation: int, behaviours: int, seed: int) -> None:
        self.width, self.behaviours = situation, behaviours
        self._random = random = np.random.default_rng(seed)
        # Most waves run along few of the numbers, since most that matters depends on few.
        along = random.random((situation, _WAVES)) < min(2 / situation, 0.6)
        waves = random.standard_normal(along.shape) * along * np.exp(random.uniform(-0.7, 1.2, _WAVES))
        self._waves = np.vstack([waves, random.uniform(0, 2 * np.pi, _WAVES)])
        self._scale, features = np.ones(situation), _WAVES + situation + 1
        self._effects, self._values = np.zeros((features, behaviours, situation)), np.zeros(features)
        self._bonuses = np.zeros(behaviours)
        self._tried: list[list[float]] = []  # a situation, the next, the behaviour, the reward
        self.choices, self._due = 0, _FIRST_FIT

    def choose(self, situation: Array, explore: bool) -> int:
        chance = max(1 / (1 + self.choices / self.behaviours / _HALF_EXPLORING), _LEAST_EXPLORATION)
        if explore and (self.choices < _FIRST_FIT or self._random.random() < chance):
            return int(self._random.integers(self.behaviours))
        return int((self._outcomes(situation[np.newaxis]) @ self._values + self._bonuses).argmax())

    def learn(self, before: Array, behaviour: int, reward: float, after: Array) -> None:
        self._tried.append([*before.tolist(), *after.tolist(), behaviour, reward])
        self.choices += 1
        if self.choices >= self._due:
            del self._tried[:-_KEPT]
            self._due = self.choices + max(_FIRST_FIT, int(_GROWTH * len(self._tried)))
            with one_thread():
                self._fit(np.array(self._tried))

    def state(self) -> dict[str, Any]:
        counts = {"counts": [self.choices, self._due], "random": self._random.bit_generator.state}
        return {name: getattr(self, name) for name in _ARRAYS} | counts | {"tried": list(self._tried)}

    def restore(self, state: dict[str, Any]) -> None:
        for name in _ARRAYS:
            own = getattr(self, name)
            setattr(self, name, checked(name, np.ravel(state[name]), own.size).reshape(own.shape))
        self._tried = [checked("tried", row, 2 * self.width + 2).tolist() for row in state["tried"]]
        self.choices, self._due = map(int, state["counts"])
        self._random.bit_generator.state = state["random"]

    def _features(self, situations: Array) -> Array:
        """Squashed, so that a far situation is much like the farthest known, and a near one is seen finely."""
        squashed = situations / (np.abs(situations) + self._scale) * 2
        waves = np.cos((squashed @ self._waves[:-1] + self._waves[-1]).astype(np.float32))
        parts = waves * np.sqrt(2 / _WAVES), squashed, np.ones((len(waves), 1))
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def _outcomes(self, situations: Array) -> Array:
        """The features of where each behaviour would lead: situations x behaviours x features."""
        after = situations[:, np.newaxis] + np.tensordot(self._features(situations), self._effects, 1)
        return self._features(after.reshape(-1, self.width)).reshape(len(situations), self.behaviours, -1)

    def _fit(self, tried: Array) -> None:
        before, after, behaviours = tried[:, : self.width], tried[:, self.width : -2], tried[:, -2].astype(int)
        self._scale = np.maximum(np.median(np.abs(before), axis=0), 1e-3 * np.abs(before).max(axis=0) + 1e-9)
        # Only the order of rewards is trusted, so that a few terrible ones do not drown what is near the goal.
        rewards = np.searchsorted(np.sort(tried[:, -1]), tried[:, -1]) / len(tried) - 0.5
        now, then = self._features(before), self._features(after)
        common, felt = _solver(now, _RIDGE) @ (after - before), _solver(then, _RIDGE) @ rewards
        for number in range(self.behaviours):
            own = behaviours == number
            self._effects[:, number] = common + _solver(now[own], _OWN_RIDGE) @ (after - before - now @ common)[own]
            self._bonuses[number] = (rewards - then @ felt)[own].sum() / (own.sum() + _OWN_RIDGE)
        some = self._random.permutation(len(tried))[:_IMAGINED]
        outcomes, solver, most = self._outcomes(after[some]), _solver(then[some], _RIDGE), 0.5 / (1 - _DISCOUNT)
        for _ in range(_SWEEPS):
            ahead = (outcomes @ self._values.astype(np.float32) + self._bonuses).max(axis=1).clip(-most, most)
            self._values = felt + _DISCOUNT * solver @ ahead


def _solver(features: Array, ridge: float) -> Array:
    """What turns targets into the weights of a ridge regression."""
    rows = features.astype(float)
    return np.asarray(np.linalg.inv(rows.T @ rows + ridge * np.eye(rows.shape[1])) @ rows.T)
