"""A slow internal model: the charging current, by how long ago each beacon was touched."""

from typing import Any

import numpy as np

from anticipatory_learning.brain.model import EvolvingModel
from anticipatory_learning.compiled import Array
from anticipatory_learning.sample import NOTHING

_FADES_IN, _WAY_HOME, _JUST_NOW = 200.0, 45.0, 90.0  # s
_POOR, _GAIN = 0.4, 0.1  # of the full charging rate
_RETRY = 1800.0  # s, after which a beacon that seemed useless is tried again
_EVERY, _ENOUGH = 8, 6  # samples on the dock for one here; samples here
_AGES = np.array([30.0, 45, 60, 90, 120, 180, 300, 600, 1800])


class Yields:
    def __init__(self, most_things: int, seed: int) -> None:
        # A beacon that has not been tried looks like a change of context, so there is no long-term memory.
        self._model = EvolvingModel(most_things, 1, seed, contexts=0, memory_size=80, least_noise=0.1)
        self._things: list[int] = []
        self._skipped = 0
        self.due_after: dict[int, float] = {}

    def note(self, ages: dict[int, float], feeding: float) -> None:
        """While the robot is on its dock, and not full."""
        self._skipped += 1
        if self._skipped < _EVERY:
            return
        self._skipped, count = 0, self._model.inputs
        self._things = list(dict.fromkeys([*self._things, *ages]))[:count]
        own = [ages.get(thing, np.inf) for thing in self._things]
        self._model.observe(_traces(np.array(own + [np.inf] * (count - len(own)))), feeding)
        self._reconsider()

    def state(self) -> dict[str, Any]:
        return {"model": self._model.state(), "things": self._things}

    def restore(self, state: dict[str, Any]) -> None:
        self._model.restore(state["model"])
        self._things = [int(thing) for thing in state["things"]]
        self._reconsider()

    def _reconsider(self) -> None:
        model, memory = self._model, self._model.memory
        self.due_after = {}
        if not memory.size or model.predict(np.zeros((1, model.inputs)))[0, 0] > _POOR:
            return
        self.due_after[NOTHING] = _JUST_NOW
        fresh = memory.inputs > _traces(_JUST_NOW)
        for index, thing in enumerate(self._things):
            # Things that were always touched together share the credit, so they are aged together.
            fellows = np.abs(memory.inputs - memory.inputs[:, [index]]).mean(axis=0) < 0.15
            feeding = model.predict(np.outer(_traces(np.append(0, _AGES) + _WAY_HOME), fellows))[:, 0]
            if fresh[:, index].sum() < _ENOUGH:
                self.due_after[thing] = _JUST_NOW
            elif (worthwhile := feeding[0] - feeding[1:] > _GAIN).any():
                self.due_after[thing] = max(float(_AGES[worthwhile.argmax()]), _JUST_NOW)
            else:
                self.due_after[thing] = _RETRY


def _traces(ages: Array | float) -> Array:
    return np.asarray(np.exp(-np.asarray(ages) / _FADES_IN))
