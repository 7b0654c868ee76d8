"""Pictures to a grid of colours."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.percept import BENEATH, CARRIED, Feature, Percept
from anticipatory_learning.table import Cell, Table
from anticipatory_learning.vision.palette import Palette
from anticipatory_learning.vision.parallax import Parallax, Place
from anticipatory_learning.vision.rectify import CELL, Picture, Rectifier, check_picture, patch_at, place_of
from anticipatory_learning.vision.settings import DEFAULT_HUES, VisionSettings

_SMALLEST_THING = 0.015 * CELL**2
_LARGEST_THING = 1.3 * CELL**2
_IN_THE_JAWS = 0.4  # cells between a carried thing and the marker
_BARE_ENOUGH = 0.6


class Blob(NamedTuple):
    colour: int
    place: Place
    area: int


class GridVision:
    """Finds coloured things on a table, and remembers those that something has covered.

    `corners` are the grid's top left, top right, bottom right and bottom left, in pixels; by default the
    whole picture. `marker` names the colour of the hand, which passes above everything else.
    """

    def __init__(
        self,
        rows: int = 5,
        columns: int = 5,
        corners: Sequence[Sequence[float]] | None = None,
        *,
        hues: Mapping[str, float] = DEFAULT_HUES,
        marker: str | None = None,
        parallax: Parallax | None = None,
    ) -> None:
        self._table = Table(rows=rows, columns=columns)
        self._rectify = Rectifier(rows, columns, corners)
        self._marker_name, self._parallax = marker, parallax or Parallax()
        self._resting: dict[Cell, Blob] = {}
        self._carried = 0
        self._use(Palette(hues))

    @classmethod
    def of_rig(cls, settings: VisionSettings, table: Table) -> "GridVision":
        return cls(
            table.rows,
            table.columns,
            list(zip(settings.corners[::2], settings.corners[1::2])) or None,
            hues=dict(zip(settings.colours, settings.hues)),
            marker=settings.marker_colour,
            parallax=Parallax.of_rig(settings, table),
        )

    @property
    def colours(self) -> list[str]:
        return list(self._palette.names)

    def teach(self, picture: Picture, points: Mapping[str, Sequence[Sequence[float]]]) -> None:
        """Replaces the known colours by those at these (x, y) pixels."""
        check_picture(picture)
        samples = {}
        for name, spots in points.items():
            if not len(spots) or not all(0 <= x < picture.shape[1] and 0 <= y < picture.shape[0] for x, y in spots):
                raise InputError(f"{name!r} needs one or more (x, y) points inside the picture.")
            samples[name] = np.array([cv2.getRectSubPix(picture, (5, 5), (float(x), float(y))) for x, y in spots])
        self._use(Palette.of_samples(samples))

    def see(self, picture: Picture) -> NDArray[np.uint8]:
        """Rows x columns indices into `colours`."""
        cells = bytearray(self.perceive(picture).cells)
        return np.frombuffer(cells, dtype=np.uint8).reshape(self._table.rows, self._table.columns)

    def perceive(self, picture: Picture, holding: bool = False, time: float = 0.0) -> Percept:
        """The grid, with what lies `beneath` the marker and what is `carried` while the jaws are `holding`."""
        table, layers = self._table, self._parallax
        colours, bare = self._palette.classify(self._rectify(picture))
        blobs = sorted(self._blobs(colours), key=lambda blob: blob.area)
        hands = [layers.marker.true_place(blob.place) for blob in blobs if blob.colour == self._marker]
        things = [blob for blob in blobs if blob.colour != self._marker]
        if holding and hands:
            held = [b for b in things if math.dist(layers.carried.true_place(b.place), hands[-1]) < _IN_THE_JAWS]
            things = [blob for blob in things if blob not in held]
            self._carried = held[-1].colour if held else self._carried
        if not holding:
            self._carried = 0
        things = [blob._replace(place=layers.resting.true_place(blob.place)) for blob in things]
        visible = {cell: blob for blob in things if table.contains(cell := _nearest_cell(blob.place))}
        hand_cells = [cell for cell in map(_nearest_cell, hands) if table.contains(cell)]
        covered = {cell for cell in table.cells() if cell not in visible and not self._is_bare(bare, cell)}
        self._remember(visible, covered, hand_cells[-1] if hand_cells and self._carried else None)
        shown = {cell: blob.colour for cell, blob in self._resting.items()} | dict.fromkeys(hand_cells, self._marker)
        hand = hand_cells[-1] if hand_cells else (-1, -1)
        beneath = self._resting.get(hand, Blob(0, hand, 0))
        size = len(self._palette.names)
        return Percept(
            table.rows,
            table.columns,
            bytes(shown.get(cell, 0) for cell in table.cells()),
            self._palette.names,
            (Feature(BENEATH, size, beneath.colour), Feature(CARRIED, size, self._carried)),
            bytes(cell not in covered or cell in hand_cells for cell in table.cells()),
            time,
            (beneath.place[0] - hand[0], beneath.place[1] - hand[1]),
        )

    def _use(self, palette: Palette) -> None:
        if self._marker_name is not None and self._marker_name not in palette.names:
            raise unknown("marker colour", self._marker_name, palette.names[1:])
        self._palette = palette
        self._marker = -1 if self._marker_name is None else palette.names.index(self._marker_name)
        self._resting, self._carried = {}, 0

    def _blobs(self, colours: Picture) -> Iterator[Blob]:
        for colour in np.flatnonzero(np.bincount(colours.ravel())[1:] >= _SMALLEST_THING) + 1:
            _, labels, stats, centres = cv2.connectedComponentsWithStats((colours == colour).view(np.uint8))
            for label, area in enumerate(stats[:, cv2.CC_STAT_AREA].tolist()):
                if label and area > _LARGEST_THING:  # too large for one cell, so it is in each that it fills
                    mask = (labels == label).view(np.uint8)
                    filled = (cell for cell in self._table.cells() if patch_at(mask, cell, 0.5).mean() > 0.5)
                    yield from (Blob(int(colour), cell, area) for cell in filled)
                elif label and area >= _SMALLEST_THING:
                    yield Blob(int(colour), place_of(*centres[label]), area)

    def _is_bare(self, bare: Picture, cell: Cell) -> bool:
        """Whether the table shows where a thing in this cell would appear."""
        patch = patch_at(bare, self._parallax.resting.apparent_place(cell), 0.2)
        return bool(np.count_nonzero(patch) > _BARE_ENOUGH * patch.size)

    def _remember(self, visible: dict[Cell, Blob], covered: set[Cell], lifted_from: Cell | None) -> None:
        before = {(cell, blob.colour) for cell, blob in self._resting.items()}
        hidden = {cell: blob for cell, blob in self._resting.items() if cell in covered}
        if lifted_from in hidden and hidden[lifted_from].colour == self._carried:
            del hidden[lifted_from]
        # A thing that turns up next to where its like was hidden has been pushed, not copied.
        arrivals = [blob for cell, blob in visible.items() if (cell, blob.colour) not in before]
        self._resting = visible | {
            cell: blob
            for cell, blob in hidden.items()
            if not any(blob.colour == new.colour and math.dist(cell, new.place) < 1.5 for new in arrivals)
        }


def _nearest_cell(place: Place) -> Cell:
    return math.floor(place[0] + 0.5), math.floor(place[1] + 0.5)
