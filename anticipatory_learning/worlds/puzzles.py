"""Worlds of plain features, with no picture."""

from itertools import permutations
from typing import Any

import numpy as np
from gymnasium import spaces

from anticipatory_learning.checks import checked_count
from anticipatory_learning.worlds.finite import FiniteWorld

Values = tuple[int, ...]


class _Puzzle(FiniteWorld[Values]):
    def __init__(self, sizes: dict[str, int], actions: list[str]) -> None:
        super().__init__(spaces.MultiDiscrete(list(sizes.values())), actions, features=list(sizes))
        self._count = len(sizes)

    def start(self) -> Values:
        return (0,) * self._count

    def clean_view(self, state: Values) -> Any:
        return np.array(state, dtype=np.int64)


class Safe(_Puzzle):
    """Two dials turn only while the power is on. The handle opens the door at one setting; "shut" closes it."""

    def __init__(self) -> None:
        actions = ["switch", "left up", "left down", "right up", "right down", "handle", "shut"]
        super().__init__({"power": 2, "left": 6, "right": 6, "open": 2}, actions)

    def successor(self, state: Values, action: int) -> Values:
        power, left, right, opened = state
        if action == 0:
            return 1 - power, left, right, opened
        if action >= 5:
            return power, left, right, int(action == 5 and (opened or (left, right) == (4, 1)))
        turn = power * (1 if action % 2 else -1)
        left, right = (left + turn, right) if action <= 2 else (left, right + turn)
        return power, min(max(left, 0), 5), min(max(right, 0), 5), opened


class Hanoi(_Puzzle):
    """The towers of Hanoi. Each feature is the peg of a disc, from the smallest."""

    _moves = tuple(permutations(range(3), 2))

    def __init__(self, discs: int = 4) -> None:
        discs = checked_count("discs", discs)
        super().__init__(
            {f"disc {disc}": 3 for disc in range(discs)}, [f"{one} to {other}" for one, other in self._moves]
        )

    def successor(self, state: Values, action: int) -> Values:
        source, target = self._moves[action]
        if source not in state or target in state[: (disc := state.index(source))]:
            return state
        return (*state[:disc], target, *state[disc + 1 :])
