"""Contextual reinforcement learning: moving over a manifold of policies, by reward alone."""

from typing import Any

import numpy as np

from anticipatory_learning.context.discerner import Discerner, Discernment
from anticipatory_learning.context.manifold import middle_and_reach
from anticipatory_learning.context.networks import Array
from anticipatory_learning.errors import InputError

_CANDIDATES, _NARROWINGS, _NARROWER = 128, 4, 0.3


class PolicySeeker:
    """The discerner's x is a policy's coordinates, and its y the reward that the policy earned."""

    def __init__(self, discerner: Discerner, seed: int = 0) -> None:
        if discerner.manifold.outputs != 1 or discerner.manifold.dynamic:
            raise InputError("The manifold must give one number, the reward, for a policy's coordinates.")
        self.discerner, self._random = discerner, np.random.default_rng(seed)

    def propose(self, explore: bool = True) -> Array:
        """The best policy for a context that may well be the true one, or without `explore` for the likeliest."""
        manifold, context = self.discerner.manifold, self.discerner.discernment.estimate
        if explore:
            context = self._random.multivariate_normal(context, self.discerner.covariance, check_valid="ignore")
        best, reach = middle_and_reach(manifold.probes)
        for narrowing in range(_NARROWINGS):
            shifts = self._random.uniform(-1, 1, (_CANDIDATES, len(best))) * reach * _NARROWER**narrowing
            policies = (best + shifts).clip(*manifold.probes.T)
            best = policies[manifold.predict(context.clip(*manifold.context.T), policies).argmax()]
        return best

    def observe(self, policy: Any, reward: float) -> Discernment:
        return self.discerner.observe(policy, reward)
