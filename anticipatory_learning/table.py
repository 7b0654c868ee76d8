"""The grid of cells in front of the arm."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from anticipatory_learning.settings import Settings, setting

Cell = tuple[int, int]
"""(x, y): column and row, from the top left as seen by a camera that faces the arm."""


@dataclass(frozen=True)
class Table(Settings):
    """Rows run away from the arm, along its +x; columns run along its +y."""

    rows: int = setting(5, "Rows of cells.", 1, 64)
    columns: int = setting(5, "Columns of cells.", 1, 64)
    cell_size: float = setting(0.05, "Side of a cell (m).", 0.005, 0.5)
    centre: tuple[float, ...] = setting(
        (0.225, 0.0), "The grid's centre, x and y in the arm's base frame (m).", -1, 1, 2
    )
    table_height: float = setting(0.0, "Height of the table above the arm's base (m).", -0.05, 0.1)
    block_size: float = setting(0.025, "Side of a block (m).", 0.01, 0.04)
    grasp_height: float = setting(0.012, "Height of the fingertip above the table when gripping (m).", 0.002, 0.05)
    hover_height: float = setting(0.045, "Height of the fingertip above the table when travelling (m).", 0.02, 0.15)

    def point(self, x: float, y: float) -> tuple[float, float]:
        """The base-frame position of a cell's centre. Fractions of cells are allowed."""
        return (
            self.centre[0] + (y - (self.rows - 1) / 2) * self.cell_size,
            self.centre[1] + (x - (self.columns - 1) / 2) * self.cell_size,
        )

    def place(self, forward: float, left: float) -> tuple[float, float]:
        """The inverse of `point`."""
        return (
            (left - self.centre[1]) / self.cell_size + (self.columns - 1) / 2,
            (forward - self.centre[0]) / self.cell_size + (self.rows - 1) / 2,
        )

    def cell_at(self, forward: float, left: float) -> Cell:
        x, y = self.place(forward, left)
        return math.floor(x + 0.5), math.floor(y + 0.5)

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows

    def cells(self) -> list[Cell]:
        return [(x, y) for y in range(self.rows) for x in range(self.columns)]

    def outline(self) -> list[tuple[float, float]]:
        """Top left, top right, bottom right and bottom left, in cells."""
        right, bottom = self.columns - 0.5, self.rows - 0.5
        return [(-0.5, -0.5), (right, -0.5), (right, bottom), (-0.5, bottom)]

    def corners(self) -> list[tuple[float, float]]:
        """The same in the base frame."""
        return [self.point(*place) for place in self.outline()]

    def roomy_cell(self, taken: Sequence[Any], room: float) -> Cell:
        """Near the middle, and if possible this far from each of those points."""

        def unsuitability(cell: Cell) -> float:
            point = self.point(*cell)
            return math.dist(point, self.centre) - 10 * min([room, *(math.dist(point, other) for other in taken)])

        return min(self.cells(), key=unsuitability)
