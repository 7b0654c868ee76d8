"""Pictures to a grid of colours."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.percept import BENEATH, CARRIED, Feature, Percept
from anticipatory_learning.table import Cell, Table
from anticipatory_learning.vision.blobs import Blob, BlobFinder
from anticipatory_learning.vision.frames import Frame, Picture, frame_of
from anticipatory_learning.vision.hand import Hand
from anticipatory_learning.vision.light import Light, tones_of
from anticipatory_learning.vision.palette import BARE, COVER, Looks, Palette, TaughtPalette
from anticipatory_learning.vision.parallax import Parallax, Place
from anticipatory_learning.vision.rectify import PIXELS, Canvas, checked_corners
from anticipatory_learning.vision.settings import DEFAULT_HUES, VisionSettings
from anticipatory_learning.vision.stored_looks import looks_of
from anticipatory_learning.vision.teaching import checked_points, learn_looks
from anticipatory_learning.vision.tracking import Tracker, beyond, nearest_cell

_IN_THE_JAWS, _NEAR_THE_JAWS = 0.45, 1.2  # cells between a carried thing and the marker
_TRUSTED = 0.3  # cells between the marker and the felt hand
_COVERED = 0.4  # of the middle of a cell
_TEACHING_REACH, _FARTHEST = 1.5, 20  # cells
_SAME_SHAPE = 0.02


class Sight(NamedTuple):
    """What one picture held."""

    canvas: Canvas
    labels: Picture
    blobs: list[Blob]
    marker: Place | None = None


class GridVision:
    """Finds things on a table, and remembers those that something has covered.

    `corners` are the grid's top left, top right, bottom right and bottom left, in pixels; by default the
    whole picture. If `picture_size` says at which width and height they hold, they are scaled to any other.
    `marker` names the colour of the hand, which passes above everything else.
    """

    _pixels = PIXELS

    def __init__(
        self,
        rows: int = 5,
        columns: int = 5,
        corners: Sequence[Sequence[float]] | None = None,
        *,
        hues: Mapping[str, float] = DEFAULT_HUES,
        looks: Looks | None = None,
        marker: str | None = None,
        parallax: Parallax | None = None,
        picture_size: Sequence[int] = (),
    ) -> None:
        self.sight: Sight | None = None
        self._table = Table(rows=rows, columns=columns)
        self._cells, self._corners, self._picture_size = self._table.cells(), checked_corners(corners), picture_size
        self._marker_name, self._parallax = marker, parallax or Parallax()
        self._use(TaughtPalette(looks) if looks else Palette(hues))

    @classmethod
    def of_rig(cls, settings: VisionSettings, table: Table) -> Self:
        return cls(
            table.rows,
            table.columns,
            list(zip(settings.corners[::2], settings.corners[1::2])) or None,
            hues=dict(zip(settings.colours, settings.hues)),
            looks=looks_of(settings),
            marker=settings.marker_colour or None,
            parallax=Parallax.of_rig(settings, table),
            picture_size=settings.picture_size,
        )

    @property
    def colours(self) -> list[str]:
        return list(self._names)

    @property
    def shape(self) -> tuple[int, int]:
        return self._table.rows, self._table.columns

    @property
    def resting(self) -> Mapping[Cell, Blob]:
        """The things on the table, seen or remembered."""
        return self._tracker.resting

    @property
    def in_view(self) -> list[Place]:
        """Where the last picture showed things resting."""
        return [blob.place for cell, blob in self.resting.items() if cell in self._tracker.visible]

    def teach(self, picture: Picture, points: Mapping[str, Sequence[Sequence[float]]]) -> Looks:
        """Replaces the known things by those at these (x, y) pixels, and learns the table from the rest."""
        frame = frame_of(picture)
        spots, grid = checked_points(points, frame.size), self._canvas_for(frame.size)
        places = [place for pixels in spots.values() for place in grid.places_in_picture(pixels)]
        if any(min(beyond(place, cell) for cell in self._cells) > _FARTHEST for place in places):
            raise InputError("A point lies far off the table: put each thing on the grid, or near it.")
        around = [(x + reach, y + reach) for x, y in places for reach in (-_TEACHING_REACH, _TEACHING_REACH)]
        looks = learn_looks(frame, self._canvas_for(frame.size, around), spots)
        self._use(TaughtPalette(looks))
        return looks

    def recall(self, percept: Percept) -> None:
        """Takes up an earlier percept's things, which the arm may be hiding by now."""
        if percept.colours != self._names or (percept.rows, percept.columns) != self.shape:
            return
        felt = {feature.name: feature.value for feature in percept.features}
        for cell, colour in zip(self._cells, percept.cells):
            if colour := felt.get(BENEATH, 0) if colour == self._marker else colour:
                self._tracker.resting[cell] = Blob(colour, cell, 0)
        self._carried = felt.get(CARRIED, 0)

    def see(self, picture: Picture) -> NDArray[np.uint8]:
        """Rows x columns indices into `colours`."""
        cells = bytearray(self.perceive(picture).cells)
        return np.frombuffer(cells, dtype=np.uint8).reshape(self._table.rows, self._table.columns)

    def perceive(
        self, picture: Picture | Frame, holding: bool = False, time: float = 0.0, felt: Hand | None = None
    ) -> Percept:
        """The grid, with what lies `beneath` the marker and what is `carried` while the jaws are `holding`.

        `felt` is where the arm's joints put the hand, which stands in for a marker that is hidden.
        """
        table, layers, tracker = self._table, self._parallax, self._tracker
        sight = self._look(frame_of(picture))
        markers = [
            blob._replace(place=layers.marker.true_place(blob.place))
            for blob in sight.blobs
            if blob.colour == self._marker
        ]
        marker = min(markers, key=lambda blob: math.dist(blob.place, felt.place) if felt else -blob.area, default=None)
        self.sight = sight._replace(marker=marker and marker.place)
        place = marker and marker.place
        if felt and not (place and felt.hovering and math.dist(place, felt.place) < _TRUSTED):
            place = felt.place
        hand, covered = nearest_cell(place) if place else (-1, -1), self._covered(sight.labels)
        if not (felt and felt.moving):  # pictures and joints are not read at quite the same moment
            things = self._without_load([blob for blob in sight.blobs if blob.colour != self._marker], holding, place)
            resting = [blob._replace(place=layers.resting.true_place(blob.place)) for blob in things]
            tracker.update(resting, covered, felt.shadowed if felt else (hand,))
        cells, seen = bytearray(len(self._cells)), bytearray(b"\1" * len(self._cells))
        for (x, y), blob in tracker.resting.items():
            cells[y * table.columns + x] = blob.colour
        for x, y in (covered | tracker.resting.keys()) - tracker.visible - {hand}:
            seen[y * table.columns + x] = 0
        if self._marker > 0 and table.contains(hand):
            cells[hand[1] * table.columns + hand[0]] = self._marker
        beneath, size = tracker.resting.get(hand, Blob(0, hand, 0)), len(self._names)
        features = Feature(BENEATH, size, beneath.colour), Feature(CARRIED, size, self._carried)
        off_centre = beneath.place[0] - hand[0], beneath.place[1] - hand[1]
        return Percept(table.rows, table.columns, bytes(cells), self._names, features, bytes(seen), time, off_centre)

    def _use(self, palette: Palette) -> None:
        if self._marker_name is not None and self._marker_name not in palette.names:
            raise unknown("marker colour", self._marker_name, palette.names[1:])
        self._palette, self._names, self._tracker, self._carried = palette, palette.names, Tracker(self._table), 0
        self._marker: int = -1 if self._marker_name is None else palette.names.index(self._marker_name)
        self.sight = None

    def _canvas_for(self, size: tuple[int, int], around: Sequence[Place] = ()) -> Canvas:
        corners = self._corners
        if corners is not None and self._picture_size:
            across, down = (now / then for now, then in zip(size, self._picture_size))
            if abs(across / down - 1) > _SAME_SHAPE:
                then = " x ".join(map(str, self._picture_size))
                raise InputError(
                    f"The camera gives {size[0]} x {size[1]}, but was calibrated at {then}: set it to that."
                )
            corners = ((corners + 0.5) * (across, down) - 0.5).astype(np.float32)
        return Canvas(
            self._table, corners, size, [*around, *self._parallax.extent(self._table.outline())], self._pixels
        )

    def _finder(self, palette: Palette, canvas: Canvas) -> Callable[[Picture, Picture], list[Blob]]:
        return BlobFinder(palette, canvas)

    def _look(self, frame: Frame) -> Sight:
        canvas, palette = self.sight and self.sight.canvas, self._palette
        if not canvas or canvas.size != frame.size:
            canvas = self._canvas_for(frame.size)
            self._light, self._find_blobs = Light(canvas), self._finder(palette, canvas)
            middles = [canvas.index_of(self._parallax.resting.apparent_place(cell)) for cell in self._cells]
            steps = np.rint(np.linspace(-0.17, 0.17, 4) * canvas.scale).astype(int)
            rows, columns = np.array(middles).T[..., np.newaxis] + np.reshape(np.meshgrid(steps, steps), (2, 1, -1))
            self._probes = np.ravel_multi_index((rows, columns), canvas.on_grid.shape, mode="clip")
        tones = tones_of(frame.sample(canvas.spots))
        table = self._light.table(tones, palette.expected_table)
        levelled = self._light.levelled(tones, table, palette.reference(table))
        labels = palette.classify(levelled)
        if canvas.outside is not None:
            labels[canvas.outside] = BARE
        return Sight(canvas, labels, self._find_blobs(labels, levelled))

    def _covered(self, labels: Picture) -> set[Cell]:
        # The marker and a carried thing pass over cells, but a resting thing is in its own.
        hiding = _hiding(self._marker, self._carried).take(labels.take(self._probes)).sum(axis=1).tolist()
        return {cell for cell, count in zip(self._cells, hiding) if count >= _COVERED * self._probes.shape[1]}

    def _without_load(self, things: list[Blob], holding: bool, hand: Place | None) -> list[Blob]:
        """Notes what is carried. The jaws may hide it, so it is first of all what lay beneath them."""
        if not (holding and hand):
            if self._carried and hand and not holding:  # it has been let go, maybe out of sight
                self._tracker.resting.setdefault(nearest_cell(hand), Blob(self._carried, hand, 0))
            self._carried *= holding
            return things
        held = [b for b in things if math.dist(self._parallax.carried.true_place(b.place), hand) < _IN_THE_JAWS]
        if not self._carried:
            lifted = self._tracker.resting.pop(nearest_cell(hand), None) or max(
                held, key=lambda b: b.area, default=None
            )
            self._carried = lifted.colour if lifted else 0
        known = [blob.place for blob in self._tracker.resting.values() if blob.colour == self._carried]

        def in_the_jaws(blob: Blob) -> bool:
            """It may be seen in pieces, and at any height on its way up or down."""
            place = self._parallax.resting.true_place(blob.place)
            near = math.dist(self._parallax.carried.true_place(blob.place), hand) < _NEAR_THE_JAWS
            return blob in held or (near and all(math.dist(place, other) > _IN_THE_JAWS for other in known))

        return [blob for blob in things if blob.colour != self._carried or not in_the_jaws(blob)]


@cache
def _hiding(marker: int, carried: int) -> NDArray[np.int_]:
    return np.isin(np.arange(COVER + 1), (COVER, marker, carried or COVER)).astype(int)
