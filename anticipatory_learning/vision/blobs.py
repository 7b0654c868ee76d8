"""From labelled pixels to whole things."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from anticipatory_learning.vision.frames import Picture
from anticipatory_learning.vision.palette import COVER, Palette
from anticipatory_learning.vision.parallax import Place
from anticipatory_learning.vision.rectify import Canvas

_FEWEST_PIXELS = 3
_ONE_THING, _TOO_LARGE = 1.5, 4.0  # times the taught area
_FILLED, _LARGE = 0.8, 1.6  # of a cell; cells
_FRINGE = 0.15  # of a thing, whose edge mixes with the table into other colours
_GLARE = 0.3  # of a taught thing; less than that, on another thing, is a face whose colour has burnt out
_CHIP = 0.04  # cells; an untaught speck up to this size, beside a much larger thing, is its reflection
_COMPACT = 0.3  # a disc has 1


class Blob(NamedTuple):
    colour: int
    place: Place
    area: float
    """In cells."""


class Patch(NamedTuple):
    """Pixels that touch, and where their box begins."""

    mask: Picture
    top: int
    left: int
    pixels: int

    @property
    def middle(self) -> tuple[float, float]:
        moments = cv2.moments(self.mask, binaryImage=True)
        return self.left + moments["m10"] / self.pixels, self.top + moments["m01"] / self.pixels

    @property
    def box(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.mask.shape[0]), slice(self.left, self.left + self.mask.shape[1])


def patches(mask: Picture, fewest: float, top: int = 0, left: int = 0) -> Iterator[Patch]:
    """Outlines are far quicker to find than labelled components, since most of a mask is empty."""
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for index, outline in enumerate(outlines):
        x, y, width, height = cv2.boundingRect(outline)
        if width * height >= fewest and family[0, index, 3] < 0:
            own = mask[y : y + height, x : x + width].copy()
            pixels = cv2.floodFill(own, None, (int(outline[0, 0, 0]) - x, int(outline[0, 0, 1]) - y), 1, flags=8)[0]
            if pixels >= fewest:
                yield Patch(cv2.inRange(own, 1, 1), top + y, left + x, pixels)


class BlobFinder:
    def __init__(self, palette: Palette, canvas: Canvas) -> None:
        self._palette, self._canvas, self._cell = palette, canvas, canvas.scale**2
        self._chip = _CHIP if palette.expected_table is None else 0
        self._fewest = [
            math.inf,
            *(max(palette.least_area(c) * self._cell, _FEWEST_PIXELS) for c in range(1, len(palette.names))),
        ]

    def __call__(self, labels: Picture, tones: Picture) -> list[Blob]:
        blobs: list[Blob] = []
        for patch in patches(cv2.inRange(labels, 1, COVER - 1), min(self._fewest)):
            own = labels[patch.box] & patch.mask
            counts = np.bincount(own.ravel()).tolist()
            if patch.pixels in counts[1:]:
                blobs += self._blobs(patch, [counts.index(patch.pixels, 1)], tones)
                continue
            for kin in self._families(counts):
                mask = np.isin(own, kin).view(np.uint8) * np.uint8(255)
                for part in patches(mask, min(self._fewest[colour] for colour in kin), patch.top, patch.left):
                    blobs += self._blobs(part, kin, tones)
        return [blob for blob in blobs if blob.area > self._chip or not any(_chip_of(blob, other) for other in blobs)]

    def _families(self, counts: list[int]) -> list[list[int]]:
        """The colours that belong to one thing, its commonest first."""
        families: list[list[int]] = []
        for colour in sorted(
            (c for c in range(1, len(counts)) if counts[c]),
            key=lambda c: -counts[c] / (3 if self._palette.grey[c] else 1),
        ):
            if kin := next((kin for kin in families if self._belongs(colour, kin, counts)), None):
                kin.append(colour)
            else:
                families.append([colour])
        return families

    def _belongs(self, colour: int, kin: list[int], counts: list[int]) -> bool:
        """Mixed light gives a thing a second hue, and shade a grey side, unless there is enough for two things."""
        palette, own, theirs = self._palette, counts[colour] / self._cell, sum(counts[c] for c in kin) / self._cell
        if own < _FRINGE * theirs and not own > palette.areas[colour] / 2:
            return True
        if own < _GLARE * palette.areas[colour] and theirs > palette.areas[kin[0]] / 2:
            return True
        if palette.grey[colour] and not palette.grey[kin[0]]:
            return own + theirs < _ONE_THING * palette.areas[kin[0]] and own < palette.areas[colour] / 2
        two = own + theirs > _ONE_THING * max(palette.areas[kin[0]], palette.areas[colour])
        return palette.confusable(kin[0], colour) and not two

    def _blobs(self, patch: Patch, kin: list[int], tones: Picture) -> list[Blob]:
        palette, area = self._palette, patch.pixels / self._cell
        colour = palette.choose(tones[patch.box], patch.mask, kin[0])
        if patch.pixels < self._fewest[colour]:
            return []
        if palette.grey[colour] and (area > _TOO_LARGE * palette.areas[colour] or not _compact(patch)):
            return []
        if area > _LARGE and len(filled := self._filled_cells(patch)) > 1:
            return [Blob(colour, cell, 1) for cell in filled]
        if area > max(_TOO_LARGE * palette.areas[colour], _LARGE) or (area > _TOO_LARGE and not _compact(patch)):
            return []
        return [Blob(colour, self._canvas.place_of(*patch.middle), area)]

    def _filled_cells(self, patch: Patch) -> list[Place]:
        canvas, (rows, columns) = self._canvas, patch.box
        whole = np.zeros(canvas.on_grid.shape, dtype=np.uint8)
        whole[patch.box] = patch.mask
        (left, top), (right, bottom) = (
            canvas.place_of(columns.start, rows.start),
            canvas.place_of(columns.stop, rows.stop),
        )
        cells = [(x, y) for y in range(round(top), round(bottom) + 1) for x in range(round(left), round(right) + 1)]
        return [cell for cell in cells if np.count_nonzero(whole[canvas.patch(cell, 0.5)]) > _FILLED * self._cell]


def _chip_of(blob: Blob, whole: Blob) -> bool:
    return blob.area < _FRINGE * whole.area and math.dist(blob.place, whole.place) < math.sqrt(whole.area) * 1.2


def _compact(patch: Patch) -> bool:
    outline = cv2.findContours(patch.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][0]
    return bool(4 * math.pi * patch.pixels > _COMPACT * cv2.arcLength(outline, closed=True) ** 2)
