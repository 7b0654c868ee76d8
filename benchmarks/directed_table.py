"""The peer without generalisation: a table that walks to the nearest untried pair."""

import random
from collections import deque

import numpy as np


def _key(observation):
    if isinstance(observation, dict):
        return tuple(map(_key, observation.values()))
    return np.asarray(observation).tobytes()


class DirectedTable:
    def __init__(self, actions, seed):
        self._actions, self._random, self._known = range(actions), random.Random(seed), {}

    def act(self, observation):
        start = _key(observation)
        first_step, queue = {start: None}, deque([start])
        while queue:
            state = queue.popleft()
            tried = self._known.get(state, {})
            if untried := [action for action in self._actions if action not in tried]:
                return self._random.choice(untried) if state == start else first_step[state]
            for action, (_, after, ended) in tried.items():
                if not ended and after not in first_step:
                    first_step[after] = action if state == start else first_step[state]
                    queue.append(after)
        return self._towards_an_end(first_step)

    def _towards_an_end(self, first_step):
        """A new episode may begin somewhere new."""
        for state, first in first_step.items():
            for action, (_, _, ended) in self._known[state].items():
                if ended:
                    return action if first is None else first
        return self._random.choice(self._actions)

    def observe(self, observation, action, after, terminated=False, truncated=False, pain=0.0):
        self._known.setdefault(_key(observation), {})[action] = after, _key(after), terminated

    def predict(self, observation, action):
        """An untried action is expected to change nothing."""
        return self._known.get(_key(observation), {}).get(action, [observation])[0]
