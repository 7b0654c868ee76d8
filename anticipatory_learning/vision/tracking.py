"""Keeping each thing in one cell from picture to picture, seen or hidden."""

import math
from collections.abc import Container, Iterable

from anticipatory_learning.table import Cell, Table
from anticipatory_learning.vision.blobs import Blob
from anticipatory_learning.vision.parallax import Place

_STICKY, _CROWDED = 0.12, 0.3  # cells past a border for which a thing keeps its cell, or makes room for another
_PART_OF_IT, _MOSTLY = 0.6, 0.85  # cells; of its area
_SPECK = 0.2  # of the largest thing of its colour


def nearest_cell(place: Place) -> Cell:
    return math.floor(place[0] + 0.5), math.floor(place[1] + 0.5)


def beyond(place: Place, cell: Cell) -> float:
    """How far outside the cell the place is."""
    return max(abs(place[0] - cell[0]), abs(place[1] - cell[1])) - 0.5


class Tracker:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.resting: dict[Cell, Blob] = {}
        self.visible: set[Cell] = set()
        self._unseen: Container[Cell] = ()
        self._largest: dict[int, float] = {}
        self._glimpsed: set[Cell] = set()

    def update(self, blobs: Iterable[Blob], covered: Container[Cell], shadowed: Container[Cell]) -> None:
        """`covered` cells visibly have something over them. `shadowed` ones may have, by where the arm is."""
        before, found = self.resting, dict[Cell, Blob]()
        glimpsed = set()
        for blob in sorted(blobs, key=lambda blob: -blob.area):
            cell, blob = self._settle(blob, covered, shadowed)
            self._largest[blob.colour] = largest = max(self._largest.get(blob.colour, 0), blob.area)
            # Noise tints specks of a dark arm, and what is remembered in a covered cell is never disproved.
            if (cell in covered or cell in shadowed) and cell not in before and cell not in found:
                if blob.area < _SPECK * largest:
                    continue
                glimpsed.add(cell)
            if cell in found and found[cell].colour != blob.colour:
                cell = self._beside(blob.place, cell, found)
            if self._table.contains(cell):
                found.setdefault(cell, blob)
        missing = [cell for cell in before if cell not in found and cell not in self._glimpsed]
        hidden = {cell: before[cell] for cell in missing if cell in covered or cell in shadowed}
        # A thing that turns up where it was not, or next to where its like was hidden, has been moved and not copied.
        for cell, blob in found.items():
            likes = [at for at, other in hidden.items() if other.colour == blob.colour]
            if likes and (cell not in before or before[cell].colour != blob.colour):
                nearest = min(likes, key=lambda at: math.dist(at, blob.place))
                if cell not in self._unseen or nearest not in covered or math.dist(nearest, blob.place) < 1.5:
                    del hidden[nearest]
        self.resting, self.visible, self._unseen = hidden | found, set(found), covered
        self._glimpsed = glimpsed

    def _settle(self, blob: Blob, covered: Container[Cell], shadowed: Container[Cell]) -> tuple[Cell, Blob]:
        for cell, known in self.resting.items():
            if known.colour == blob.colour and math.dist(known.place, blob.place) < _PART_OF_IT:
                if blob.area < _MOSTLY * known.area and (cell in covered or cell in shadowed):
                    return cell, known  # the middle of what shows is not the middle of the thing
                if beyond(blob.place, cell) < _STICKY:
                    return cell, blob
        return nearest_cell(blob.place), blob

    def _beside(self, place: Place, taken: Cell, found: Container[Cell]) -> Cell:
        x, y = taken
        free = [
            c for c in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)) if c not in found and self._table.contains(c)
        ]
        return min((c for c in free if beyond(place, c) < _CROWDED), key=lambda c: beyond(place, c), default=taken)
