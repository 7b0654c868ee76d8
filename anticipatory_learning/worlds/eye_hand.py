"""The eye-hand task on a grid, as the paper and the classifier-system literature have it."""

from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from anticipatory_learning.acting.settings import ACTIONS, MOVES
from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Cell
from anticipatory_learning.worlds.finite import FiniteWorld, beyond

TABLE, HAND = 0, 1
_BLOCK_COLOURS = ("blue", "green", "yellow", "purple", "orange", "cyan")
_ON_SCREEN = ("pink", "brown", "teal")


class Arrangement(NamedTuple):
    hand: Cell
    blocks: tuple[Cell, ...]
    held: int | None = None
    lamp: bool = True


class EyeHand(FiniteWorld[Arrangement]):
    """A hand over `size` x `size` cells. It hides a block that it is above; a held block hides it.

    - `blocks`: each has a colour of its own, which touch tells too. A held block cannot pass over another.
    - `glints`: the share of pictures in which one cell shows white.
    - `shadows`: the share of pictures in which the empty cell below the hand shows grey.
    - `distractors`: features that take a random value in every step.
    - `magic_lamp`: a lamp beside the table that goes on and off by chance. East works only while it is on.
    - `screen`: a square of this many cells a side shows random colours in every picture. It is the table's top
      right corner, under the hand and the blocks; with `screen_beside` it stands beside the table, and shows
      their colours too.
    - `twisted`: in this share of the cells, the four motors are exchanged among themselves.
    """

    def __init__(
        self,
        size: int = 5,
        blocks: int = 1,
        glints: float = 0.0,
        shadows: float = 0.0,
        distractors: int = 0,
        magic_lamp: bool = False,
        twisted: float = 0.0,
        screen: int = 0,
        screen_beside: bool = False,
    ) -> None:
        if not (2 <= size <= 100 and 0 <= blocks <= min(len(_BLOCK_COLOURS), size) and 0 <= distractors <= 64):
            raise InputError(
                "EyeHand needs a size from 2 to 100, up to 6 blocks that fit a row, and up to 64 distractors."
            )
        if not all(0 <= share <= 1 for share in (glints, shadows, twisted)):
            raise InputError("glints, shadows and twisted are shares, from 0 to 1.")
        if screen not in range(size + 1):
            raise InputError("screen must be a whole number of cells, from 0 to the size.")
        self._screen, self._screen_beside, self._columns = screen, screen_beside, size + screen * screen_beside
        self.size, self._blocks, self._distractors, self._magic_lamp = size, blocks, distractors, magic_lamp
        self._glints, self._shadows, self._twisted = glints, shadows, twisted
        extras = (
            ["white"] * bool(glints) + ["grey"] * bool(shadows) + ["lamp"] * magic_lamp + [*_ON_SCREEN] * bool(screen)
        )
        self.colours = ["table", "red", *_BLOCK_COLOURS[:blocks], *extras]
        states = ("below", "held")
        touches = [
            "nothing",
            *(f"{colour} {state}" if blocks > 1 else state for colour in _BLOCK_COLOURS[:blocks] for state in states),
        ]
        parts: dict[str, spaces.Space[Any]] = {
            "grid": spaces.MultiDiscrete(np.full((size, self._columns + magic_lamp), len(self.colours))),
            "touch": spaces.Discrete(len(touches)),
        }
        if distractors:
            parts["distractors"] = spaces.MultiDiscrete([2] * distractors)
        super().__init__(spaces.Dict(parts), ACTIONS, colours=self.colours, values={"touch": touches})
        self.motors = list(ACTIONS)
        """What each action does. Exchange two to rewire the arm in mid-life."""
        self._twists: dict[Cell, dict[str, str]] = {}

    def start(self) -> Arrangement:
        random, cells = self.np_random, [(x, y) for y in range(self.size) for x in range(self.size)]
        twisted = [cell for cell in cells if self._twisted and random.random() < self._twisted]
        self._twists = {cell: dict(zip(MOVES, map(str, random.permutation(list(MOVES))))) for cell in twisted}
        hand, *blocks = (cells[index] for index in random.choice(len(cells), 1 + self._blocks, replace=False))
        return Arrangement(hand, tuple(blocks))

    def chance(self, before: Arrangement, after: Arrangement, action: int) -> Arrangement:
        return after._replace(lamp=not after.lamp) if self._magic_lamp and self.np_random.random() < 0.2 else after

    def successor(self, now: Arrangement, action: int) -> Arrangement:
        motor = self.motors[action]
        motor = self._twists.get(now.hand, {}).get(motor, motor)
        if motor == "grip":
            return now._replace(held=now.blocks.index(now.hand)) if now.hand in now.blocks else now
        if motor == "release":
            return now._replace(held=None)
        there = beyond(now.hand, motor)
        if not 0 <= min(there) <= max(there) < self.size or (motor == "east" and not now.lamp):
            return now
        if now.held is None:
            return now._replace(hand=there)
        blocks = tuple(there if index == now.held else cell for index, cell in enumerate(now.blocks))
        return now if there in now.blocks else now._replace(hand=there, blocks=blocks)

    def clean_view(self, now: Arrangement) -> dict[str, Any]:
        grid = np.full((self.size, self._columns + self._magic_lamp), TABLE, dtype=np.int64)
        for index, (x, y) in enumerate(now.blocks):
            grid[y, x] = HAND + 1 + index
        if now.held is None:
            grid[now.hand[::-1]] = HAND
        if self._magic_lamp and now.lamp:
            grid[0, -1] = self.colours.index("lamp")
        touch = 1 + 2 * now.blocks.index(now.hand) + (now.held is not None) if now.hand in now.blocks else 0
        view: dict[str, Any] = {"grid": grid, "touch": touch}
        if self._distractors:
            view["distractors"] = np.zeros(self._distractors, dtype=np.int64)
        return view

    def view(self) -> dict[str, Any]:
        view, random = self.clean_view(self.state), self.np_random
        x, y = self.state.hand
        if self._shadows and random.random() < self._shadows and y + 1 < self.size and view["grid"][y + 1, x] == TABLE:
            view["grid"][y + 1, x] = self.colours.index("grey")
        if self._glints and random.random() < self._glints:
            view["grid"][tuple(random.integers(self.size, size=2))] = self.colours.index("white")
        if self._screen:
            patch, count = view["grid"][: self._screen, self._columns - self._screen : self._columns], len(self.colours)
            shown = random.integers(0 if self._screen_beside else count - len(_ON_SCREEN), count, patch.shape)
            patch[:] = np.where(patch == TABLE, shown, patch)
        if self._distractors:
            view["distractors"] = random.integers(2, size=self._distractors)
        return view
