"""What our small worlds share. A learner sees only `reset` and `step`; the rest is for scoring it."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from anticipatory_learning.acting.settings import MOVES
from anticipatory_learning.table import Cell


class FiniteWorld[W: Hashable](gymnasium.Env[Any, Any]):
    """It gives no reward. `info["pain"]` is 1 for a step that hurt."""

    state: W

    def __init__(self, observation_space: spaces.Space[Any], actions: Sequence[str], **names: Any) -> None:
        self.observation_space, self.action_space = observation_space, spaces.Discrete(len(actions))
        self.names = {"actions": tuple(actions), **names}
        """For RuleLearner's `names`."""

    def start(self) -> W:
        raise NotImplementedError

    def successor(self, state: W, action: int) -> W:
        """What the action itself does."""
        raise NotImplementedError

    def clean_view(self, state: W) -> Any:
        """The observation, without noise."""
        raise NotImplementedError

    def hurts(self, state: W, action: int) -> bool:
        return False

    def ends(self, state: W) -> bool:
        return False

    def chance(self, before: W, after: W, action: int) -> W:
        """What really follows, where that is not always the successor."""
        return after

    def view(self) -> Any:
        return self.clean_view(self.state)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = self.start()
        return self.view(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        pain = float(self.hurts(self.state, int(action)))
        self.state = self.chance(self.state, self.successor(self.state, int(action)), int(action))
        return self.view(), 0.0, self.ends(self.state), False, {"pain": pain}


class Floor:
    """A map drawn in text, one character a cell."""

    def __init__(self, drawing: str, colours: Mapping[str, int]) -> None:
        self._rows = drawing.split()
        self._scenery = np.array([[colours.get(mark, 0) for mark in row] for row in self._rows], dtype=np.int64)

    def space(self, colours: int) -> spaces.MultiDiscrete:
        return spaces.MultiDiscrete(np.full(self._scenery.shape, colours))

    def cells(self, mark: str) -> list[Cell]:
        return [(x, y) for y, row in enumerate(self._rows) for x, found in enumerate(row) if found == mark]

    def at(self, cell: Cell) -> str:
        """Beyond the map there is wall."""
        x, y = cell
        return self._rows[y][x] if 0 <= y < len(self._rows) and 0 <= x < len(self._rows[y]) else "#"

    def picture(self, things: Mapping[Cell, int]) -> NDArray[np.int64]:
        picture = self._scenery.copy()
        for (x, y), colour in things.items():
            picture[y, x] = colour
        return picture


def beyond(cell: Cell, direction: str) -> Cell:
    return cell[0] + MOVES[direction][0], cell[1] + MOVES[direction][1]
