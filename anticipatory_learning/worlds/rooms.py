"""Worlds in which a walker moves among other things on a grid."""

from typing import Any

from gymnasium import spaces

from anticipatory_learning.acting.settings import MOVES
from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Cell
from anticipatory_learning.worlds.finite import FiniteWorld, Floor, beyond

WALKER, WALL = 1, 2
_DIRECTIONS = tuple(MOVES)


class Crates(FiniteWorld[tuple[Cell, Cell]]):
    """The walker pushes a crate that it walks into, unless a wall is behind it. A pull drags it along behind."""

    _floor = Floor("....... .#..... ...C... .....#. .W..... .......", {"#": WALL})

    def __init__(self) -> None:
        actions = [*_DIRECTIONS, *(f"pull {direction}" for direction in _DIRECTIONS)]
        super().__init__(self._floor.space(4), actions, colours=["floor", "walker", "wall", "crate"])

    def start(self) -> tuple[Cell, Cell]:
        return self._floor.cells("W")[0], self._floor.cells("C")[0]

    def successor(self, state: tuple[Cell, Cell], action: int) -> tuple[Cell, Cell]:
        (walker, crate), direction = state, _DIRECTIONS[action % 4]
        there = beyond(walker, direction)
        if self._floor.at(there) == "#":
            return state
        if action >= 4:
            return (there, walker) if beyond(crate, direction) == walker else state
        if there != crate:
            return there, crate
        return state if self._floor.at(beyond(crate, direction)) == "#" else (there, beyond(crate, direction))

    def clean_view(self, state: tuple[Cell, Cell]) -> Any:
        return self._floor.picture({state[0]: WALKER, state[1]: 3})


class KeyDoor(FiniteWorld[tuple[Cell, bool, bool]]):
    """Walking onto the key takes it. With it, "use" opens the door from the west. Walking into fire hurts.

    The episode ends in the far corner.
    """

    _floor = Floor("W..F#... ....#.F. .F..D... ...K#... ....#F..", {"#": WALL, "F": 5})

    def __init__(self) -> None:
        space = spaces.Dict({"grid": self._floor.space(6), "has_key": spaces.Discrete(2)})
        super().__init__(space, [*_DIRECTIONS, "use"], colours=["floor", "walker", "wall", "key", "door", "fire"])

    def start(self) -> tuple[Cell, bool, bool]:
        return self._floor.cells("W")[0], False, False

    def successor(self, state: tuple[Cell, bool, bool], action: int) -> tuple[Cell, bool, bool]:
        walker, has_key, opened = state
        if action == 4:
            return walker, has_key, opened or (has_key and self._floor.at(beyond(walker, "east")) == "D")
        there = beyond(walker, _DIRECTIONS[action])
        mark = self._floor.at(there)
        return state if mark in "#F" or (mark == "D" and not opened) else (there, has_key or mark == "K", opened)

    def ends(self, state: tuple[Cell, bool, bool]) -> bool:
        return state[0] == (7, 4)

    def hurts(self, state: tuple[Cell, bool, bool], action: int) -> bool:
        return action < 4 and self._floor.at(beyond(state[0], _DIRECTIONS[action])) == "F"

    def clean_view(self, state: tuple[Cell, bool, bool]) -> Any:
        walker, has_key, opened = state
        things = {self._floor.cells("K")[0]: 0 if has_key else 3, self._floor.cells("D")[0]: 0 if opened else 4}
        return {"grid": self._floor.picture(things | {walker: WALKER}), "has_key": int(has_key)}


class Ice(FiniteWorld[Cell]):
    """A move out of an icy cell fails by chance. The way round is longer, and sure. The ice cannot be seen."""

    _floor = Floor("WIII. .###. .....", {"#": WALL})

    def __init__(self, slip: float = 0.6) -> None:
        super().__init__(self._floor.space(3), _DIRECTIONS, colours=["floor", "walker", "wall"])
        if not 0 <= slip <= 1:
            raise InputError("slip is a share, from 0 to 1.")
        self._slip = slip

    def start(self) -> Cell:
        return self._floor.cells("W")[0]

    def successor(self, state: Cell, action: int) -> Cell:
        there = beyond(state, _DIRECTIONS[action])
        return state if self._floor.at(there) == "#" else there

    def chance(self, before: Cell, after: Cell, action: int) -> Cell:
        return before if self._floor.at(before) == "I" and self.np_random.random() < self._slip else after

    def clean_view(self, state: Cell) -> Any:
        return self._floor.picture({state: WALKER})


class Patrol(FiniteWorld[tuple[Cell, int]]):
    """A guard goes round its own yard, one cell a step, whatever the walker does. A pad sends the walker home."""

    _floor = Floor("W....#GG .....#GG ..P..#GG .....#GG", {"#": WALL, "P": 4})
    _round = ((6, 0), (7, 0), (7, 1), (7, 2), (7, 3), (6, 3), (6, 2), (6, 1))

    def __init__(self) -> None:
        super().__init__(
            self._floor.space(5), [*_DIRECTIONS, "wait"], colours=["floor", "walker", "wall", "guard", "pad"]
        )

    def start(self) -> tuple[Cell, int]:
        return self._floor.cells("W")[0], 0

    def successor(self, state: tuple[Cell, int], action: int) -> tuple[Cell, int]:
        there = beyond(state[0], _DIRECTIONS[action]) if action < 4 else state[0]
        walker = {"#": state[0], "P": self.start()[0]}.get(self._floor.at(there), there)
        return walker, (state[1] + 1) % len(self._round)

    def clean_view(self, state: tuple[Cell, int]) -> Any:
        return self._floor.picture({state[0]: WALKER, self._round[state[1]]: 3})


class Painter(FiniteWorld[tuple[Cell, int, int]]):
    """The walker wraps round at the edges. "dip" changes its brush, and "paint" colours an easel to its north."""

    _floor = Floor("..... ..E.. ..... W.... .....", {})

    def __init__(self) -> None:
        space = spaces.Dict({"grid": self._floor.space(5), "brush": spaces.Discrete(3)})
        super().__init__(space, [*_DIRECTIONS, "dip", "paint"], colours=["floor", "walker", "white", "red", "blue"])

    def start(self) -> tuple[Cell, int, int]:
        return self._floor.cells("W")[0], 0, 0

    def successor(self, state: tuple[Cell, int, int], action: int) -> tuple[Cell, int, int]:
        walker, brush, easel = state
        if action == 4:
            return walker, (brush + 1) % 3, easel
        if action == 5:
            return walker, brush, brush if self._floor.at(beyond(walker, "north")) == "E" else easel
        x, y = beyond(walker, _DIRECTIONS[action])
        return state if self._floor.at((x % 5, y % 5)) == "E" else ((x % 5, y % 5), brush, easel)

    def clean_view(self, state: tuple[Cell, int, int]) -> Any:
        things = {state[0]: WALKER, self._floor.cells("E")[0]: 2 + state[2]}
        return {"grid": self._floor.picture(things), "brush": state[1]}
