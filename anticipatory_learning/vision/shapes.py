"""Seeing with no colours taught: things are whatever evolved drawings keep explaining."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, Self

import cv2
import numpy as np

from anticipatory_learning.percept import UNFORMED, Percept
from anticipatory_learning.table import Cell, Table
from anticipatory_learning.vision.blobs import Blob, Patch, patches
from anticipatory_learning.vision.discovery import LOOSELY, MOST_THINGS, Discovery, Fragment, Shape
from anticipatory_learning.vision.frames import Frame, Picture
from anticipatory_learning.vision.grid import GridVision
from anticipatory_learning.vision.hand import Hand
from anticipatory_learning.vision.palette import COVER, Palette
from anticipatory_learning.vision.parallax import Parallax
from anticipatory_learning.vision.programs import SIDE, Figure, Stroke
from anticipatory_learning.vision.rectify import Canvas
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.vision.tracking import nearest_cell

NAMES = ("table", "hand", *(f"shape{number}" for number in range(1, MOST_THINGS)))
_HUES = np.radians(np.arange(0, 360, 30))
_SMALLEST, _CHANGED, _INSIDE = 16, 0.3, 0.88  # pixels; shares of a figure
_SPECK = np.ones((2, 2), dtype=np.uint8)


class ShapeVision(GridVision):
    """Until it has found the hand and one other thing, its percepts are `unformed`, and the robot should just move."""

    _pixels = 200_000

    def __init__(self, rows: int = 5, columns: int = 5, corners: Any = None, **geometry: Any) -> None:
        super().__init__(rows, columns, corners, hues={str(hue): math.degrees(hue) for hue in _HUES}, **geometry)
        self._names, self._marker, self.discovery = NAMES, 1, Discovery()
        self._last = self._learnt = np.zeros((0, 0), dtype=np.uint8)
        self._footprints: dict[int, Picture] = {}
        self._felt: Hand | None = None
        self._holding = False
        self._learnt_in: Cell | None = None

    @classmethod
    def of_rig(cls, settings: VisionSettings, table: Table) -> Self:
        corners = list(zip(settings.corners[::2], settings.corners[1::2])) or None
        parallax = Parallax.of_rig(settings, table)
        return cls(table.rows, table.columns, corners, parallax=parallax, picture_size=settings.picture_size)

    def perceive(
        self, picture: Picture | Frame, holding: bool = False, time: float = 0.0, felt: Hand | None = None
    ) -> Percept:
        self._felt, self._holding = felt, holding
        percept = super().perceive(picture, holding, time, felt)
        if len(self.discovery.things) > 1:
            return percept
        return Percept(percept.rows, percept.columns, bytes(len(percept.cells)), UNFORMED, (), percept.seen, time)

    def stored(self) -> dict[str, Any]:
        return {"things": [{"hue": thing.hue, "program": thing.program} for thing in self.discovery.things]}

    def restore(self, stored: Mapping[str, Any]) -> None:
        self.discovery.things = [
            Shape(tuple(Stroke(kind, tuple(numbers)) for kind, numbers in thing["program"]), float(thing["hue"]))
            for thing in stored["things"]
        ]

    def _finder(self, palette: Palette, canvas: Canvas) -> Any:
        self._canvas, self._footprints = canvas, {}
        self._last = self._learnt = np.zeros(canvas.on_grid.shape, dtype=np.uint8)
        return self._explain

    def _explain(self, labels: Picture, _: Picture) -> list[Blob]:
        """Also labels the pixels by their thing, and those of no thing as cover."""
        vivid = np.asarray(cv2.morphologyEx(cv2.inRange(labels, 1, COVER - 1), cv2.MORPH_OPEN, _SPECK, anchor=(0, 0)))
        found = [
            (patch, _hue(labels, patch)) for patch in patches(vivid, _SMALLEST) if max(patch.mask.shape) < 2 * SIDE
        ]
        self._learn(vivid, found)
        labels[labels > 0] = COVER
        blobs = []
        for thing, patch in (part for each in found for part in self._parts(*each)):
            labels[patch.box][patch.mask > 0] = thing
            blobs.append(Blob(thing, self._canvas.place_of(*patch.middle), patch.pixels / self._canvas.scale**2))
        return blobs

    def _learn(self, vivid: Picture, found: list[tuple[Patch, float]]) -> None:
        """From the first settled picture after each change."""
        last, self._last, felt = self._last, vivid, self._felt
        if felt:
            due = felt.hovering and not felt.moving and nearest_cell(felt.place) != self._learnt_in
        else:
            due = not _differ(vivid, last) and _differ(vivid, self._learnt)
        if due and not self._holding:  # what is carried moves just as a hand does
            self._learnt_in = nearest_cell(felt.place) if felt else None
            before, self._learnt = self._learnt if self._learnt.any() else vivid, vivid
            fragments = []
            for patch, hue in found:
                if max(patch.mask.shape) < SIDE:
                    changed = cv2.countNonZero(patch.mask & ~before[patch.box]) > _CHANGED * patch.pixels
                    fragments.append(
                        Fragment(Figure.of_patch(patch.mask), hue, self._canvas.place_of(*patch.middle), changed)
                    )
            self.discovery.observe(fragments)

    def _parts(self, patch: Patch, hue: float) -> Iterator[tuple[int, Patch]]:
        """The things in one patch: one that it looks like, a known one that is half hidden, or two that touch."""
        things, figure = dict(enumerate(self.discovery.things, 1)), Figure.of_patch(patch.mask)
        misfits = {number: thing.misfit(figure, hue) for number, thing in things.items()}
        best = min(misfits, key=misfits.__getitem__, default=0)
        inside = (
            n
            for n, print_ in self._footprints.items()
            if cv2.countNonZero(print_[patch.box] & patch.mask) > _INSIDE * patch.pixels
        )
        known = next((number for number in inside if things[number].like_in_hue(hue)), 0)
        if best > 1 and misfits[best] < 1:
            self._footprints[best] = footprint = np.zeros_like(self._last)
            footprint[patch.box] = patch.mask
            cv2.dilate(footprint, _SPECK, footprint, iterations=2)
        if known and not (best > 1 and misfits[best] < 1):
            yield known, patch
        elif best and misfits[best] < 1:
            yield best, patch
        elif pair := self._two_things(patch, hue, things):
            yield from pair
        elif best and misfits[best] < LOOSELY:
            yield best, patch

    def _two_things(self, patch: Patch, hue: float, things: dict[int, Shape]) -> list[tuple[int, Patch]]:
        """A thing drawn where it fits wholly within the patch, if what is left over looks like the hand."""
        padded = cv2.copyMakeBorder(patch.mask, *[SIDE // 2] * 4, cv2.BORDER_CONSTANT)
        top, left = patch.top - SIDE // 2, patch.left - SIDE // 2
        for number, thing in things.items():
            if number == 1 or thing.figure.area >= patch.pixels:
                continue
            _, fit, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(padded, thing.figure.mask, cv2.TM_CCORR))
            if fit > _INSIDE * thing.figure.area * 255**2:
                drawn = np.zeros_like(padded)
                drawn[y : y + SIDE, x : x + SIDE] = thing.figure.mask
                rest = np.asarray(cv2.morphologyEx(padded & ~drawn, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)))
                hands = [
                    p
                    for p in patches(rest, _SMALLEST, top, left)
                    if things[1].misfit(Figure.of_patch(p.mask), things[1].hue) < LOOSELY
                ]
                whole = max(patches(padded & drawn, 1, top, left), key=lambda part: part.pixels)
                if hands or thing.like_in_hue(hue):
                    return [(number, whole), *((1, hand) for hand in hands[:1])]
        return []


def _hue(labels: Picture, patch: Patch) -> float:
    own = labels[patch.box][patch.mask > 0]
    angles = _HUES[own[(own > 0) & (own < COVER)] - 1]
    return math.atan2(np.sin(angles).sum(), np.cos(angles).sum())


def _differ(first: Picture, second: Picture) -> bool:
    """By more than the flicker along their edges."""
    return bool(cv2.countNonZero(cv2.erode(first ^ second, _SPECK)) > _SMALLEST)
