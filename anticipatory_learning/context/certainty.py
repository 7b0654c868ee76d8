"""Beliefs of several ages, each with its covariance: the old ones average noise away, the young ones catch a change."""

from typing import Any

import numpy as np

from anticipatory_learning.context.networks import Array

_RENEWED_EVERY = np.array([2, 5, 11, 23, 47, 97])  # samples, for each belief but the leading one
_BREADTH, _FARTHEST, _DRIFT, _NUDGE = 0.6, 1.5, 1e-5, 1e-6  # all in coordinates
_CHANGE, _MOST_FROM_ONE = -9.0, 7.0  # log odds, so that no single sample can unseat a belief
_OUTLIER, _TAILS = 30.0, 20.0  # a squared distance in spreads; degrees of freedom


class Beliefs:
    """Each is an extended Kalman filter over the hidden state, if there is one, and then the context. The first leads.

    `noise` is the sensors' and `error` the model's, both as standard deviations.
    """

    def __init__(self, state: int, size: int, noise: Array, error: Array) -> None:
        count, self._state = len(_RENEWED_EVERY) + 1, state
        self._noise, self._error = np.diag(noise**2), np.diag(error**2)
        self._newborn = np.diag(np.concatenate([noise[:state] ** 2, np.full(size, _BREADTH**2)]))
        self.means, self.covariances = np.zeros((count, state + size)), np.tile(self._newborn, (count, 1, 1))
        self.scores, self.ages, self.samples = np.zeros(count), np.zeros(count), 0
        self._nudges = _NUDGE * np.eye(state + size + 1, state + size, -1)
        self._context = np.arange(state, state + size)

    def place(self, state: Array) -> None:
        """The state has jumped to this reading."""
        n = self._state
        self.means[:, :n] = state
        self.covariances[:, :n], self.covariances[:, :, :n] = self._newborn[:n], self._newborn[:, :n]

    def renew(self, state: Array, guess: Array) -> None:
        """Those whose turn it is start again from the guess, unless they have begun to look promising."""
        promising = (
            (self.scores[1:] > _CHANGE) & (self.ages[1:] < _RENEWED_EVERY.max()) & (self.ages[1:] < self.ages[0])
        )
        due = 1 + np.flatnonzero((self.samples % _RENEWED_EVERY == 0) & ~promising)
        self.means[due], self.covariances[due] = np.concatenate([state, guess]), self._newborn
        self.scores[due], self.ages[due] = _CHANGE, 0

    def points(self) -> Array:
        """Where the model must be asked: at each mean, and a little way along each axis."""
        return np.asarray((self.means[:, np.newaxis] + self._nudges).reshape(-1, self.means.shape[1]))

    def update(self, answers: Array, y: Array) -> float:
        """Returns how badly the leader foresaw y: about 1, if only noise was at work."""
        n, covariances = self._state, self.covariances
        answers = answers.reshape(len(self.means), -1, len(y))
        answers = np.where(np.isfinite(answers).all(axis=(1, 2), keepdims=True), answers, y + 1e6)
        foreseen, slopes = answers[:, 0], (answers[:, 1:] - answers[:, :1]) / _NUDGE
        crossed = covariances @ slopes
        own = slopes.swapaxes(1, 2) @ crossed + self._error
        means = self.means.copy()
        if n:  # the belief moves on to the next state, which is what y is a reading of
            means[:, :n], crossed[:, :n] = foreseen, own
            covariances[:, :, :n], covariances[:, :n] = crossed, crossed.swapaxes(1, 2)
        inverses, misses = np.linalg.inv(own + self._noise), (y - foreseen)[..., np.newaxis]
        distances = np.abs(misses.swapaxes(1, 2) @ inverses @ misses)[:, 0, 0]
        gains = crossed @ inverses * np.minimum(_OUTLIER / (distances + 1e-300), 1)[:, np.newaxis, np.newaxis]
        steps = (gains @ misses)[..., 0]
        covariances -= gains @ crossed.swapaxes(1, 2)
        # A long step was taken along a tangent, so it is not as sure as the filter thinks.
        squares = steps[:, n:] ** 2
        covariances[:, self._context, self._context] += (
            0.02 * squares + (0.1 * squares.sum(1, keepdims=True)) ** 2 + _DRIFT**2
        )
        self.means, self.covariances = means + steps, (covariances + covariances.swapaxes(1, 2)) / 2
        self.means[:, n:] = self.means[:, n:].clip(-_FARTHEST, _FARTHEST)
        self._judge((np.linalg.slogdet(inverses)[1] - (_TAILS + len(y)) * np.log1p(distances / _TAILS)) / 2)
        return float(distances[0] / len(y))

    def state(self) -> dict[str, Any]:
        return {"arrays": [self.means, self.covariances, self.scores, self.ages], "samples": self.samples}

    def restore(self, state: dict[str, Any]) -> None:
        for own, values in zip((self.means, self.covariances, self.scores, self.ages), state["arrays"], strict=True):
            own[:] = np.asarray_chkfinite(values, float).reshape(own.shape)
        self.samples = int(state["samples"])

    def _judge(self, likelihoods: Array) -> None:
        self.scores += np.minimum(likelihoods - likelihoods[0], _MOST_FROM_ONE)
        self.ages, self.samples = self.ages + 1, self.samples + 1
        if best := int(self.scores.argmax()):
            for array in (self.means, self.covariances, self.scores, self.ages):
                array[[0, best]] = array[[best, 0]]
            self.scores -= self.scores[0]
