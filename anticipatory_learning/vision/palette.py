"""Which pixels show a known thing, which the bare table, and which something that covers it."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.errors import InputError
from anticipatory_learning.vision.frames import Picture
from anticipatory_learning.vision.light import Tone, bgr_of, contrast, tone_of

MOST_COLOURS = 32
BARE, COVER = 0, 255
_SHADE, _TINT = 0.87, 0.3  # e-folds by which light may change the table's brightness, and its colour
_HUE_TOLERANCE, _LEAST_SATURATION, _LEAST_VALUE = 32.0, 105, 0.22  # degrees, of 255, of the table's
_PALE = 0.33  # the saturation up to which a table is taken to be white under a coloured lamp
_TURN, _CONFUSABLE = math.radians(38), math.radians(45)
_SPECK = 20  # pixels
_NO_CHANGE = 12  # steps of tone
_LEAST_AREA = 0.012  # cells


class Look(NamedTuple):
    """A thing's usual colour (R, G, B) beside the table's, and the cells that it covers."""

    rgb: tuple[float, ...]
    area: float


class Looks(NamedTuple):
    """What teaching has found. The table's first colour is its usual one."""

    things: Mapping[str, Look]
    table: Sequence[tuple[float, ...]]
    arm: Sequence[tuple[float, ...]] = ()


@cache
def _every_tone() -> NDArray[np.float32]:
    """The middle of each of the 65,536 bins that five, six and five bits make."""
    codes = np.arange(1 << 16)
    return np.array([(codes & 31) * 8 + 3.5, (codes >> 5 & 63) * 4 + 1.5, (codes >> 11) * 8 + 3.5], dtype=np.float32).T


def _plain(off: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.asarray((np.abs(off[:, 0]) < _SHADE) & (np.hypot(off[:, 1], off[:, 2]) < _TINT))


class Palette:
    """Colours that are known by their hue alone, on whatever table is there."""

    expected_table: Tone | None = None

    def __init__(self, hues: Mapping[str, float]) -> None:
        if not 0 < len(hues) <= MOST_COLOURS or "table" in hues:
            raise InputError(f"Name from 1 to {MOST_COLOURS} colours, and none of them 'table'.")
        self.names, self._hues = ("table", *hues), list(hues.values())
        self.areas = [math.nan] * len(self.names)
        self.grey = [False] * len(self.names)
        self._labels = np.zeros(0, dtype=np.uint8)
        self._judged = [0.0] * 3
        self._reference: Tone | None = None

    def least_area(self, colour: int) -> float:
        return _LEAST_AREA

    def reference(self, table: Tone) -> Tone:
        """The tone to which the table must be levelled for `classify`."""
        if self._reference is not None and math.dist(table.tolist(), self._judged) < _NO_CHANGE:
            return self._reference
        bgr, self._judged = bgr_of(table).tolist(), table.tolist()
        wanted = np.full(3, table.mean(), dtype=np.float32) if min(bgr) >= (1 - _PALE) * max(bgr) else table
        if self._reference is None or (np.abs(contrast(wanted, self._reference)) > (0.4, 0.1, 0.1)).any():
            self._reference, self._labels = wanted, self._tabulate(wanted)
        return self._reference

    def classify(self, levelled: Picture) -> Picture:
        return np.asarray(self._labels.take(cv2.cvtColor(levelled, cv2.COLOR_BGR2BGR565).view(np.uint16)[..., 0]))

    def confusable(self, first: int, second: int) -> bool:
        return abs(math.remainder(math.radians(self._hues[first - 1] - self._hues[second - 1]), math.tau)) < _CONFUSABLE

    def choose(self, tones: Picture, mask: Picture, commonest: int) -> int:
        """The colour of a whole thing, given that of most of its pixels. A speck must be vivid, or it is grain."""
        if mask.size > _SPECK or self._reference is None:
            return commonest
        _, u, v = contrast(cv2.mean(tones, mask)[:3], self._reference).tolist()
        return commonest if math.hypot(u, v) > 2 * _TINT else BARE

    def _tabulate(self, table: Tone) -> Picture:
        bgr, off = bgr_of(_every_tone()).astype(np.uint8), contrast(_every_tone(), table)
        hue, saturation, value = cv2.cvtColor(bgr[np.newaxis], cv2.COLOR_BGR2HSV_FULL)[0].T
        gaps = np.abs((np.arange(256)[:, None] * 360 / 256 - self._hues + 180) % 360 - 180)
        by_hue = np.where(gaps.min(axis=1) <= _HUE_TOLERANCE, gaps.argmin(axis=1) + 1, COVER)
        tint = np.hypot(off[:, 1], off[:, 2]) / _TINT
        vivid = (tint >= 1) & (saturation >= np.where(tint > 2, 0.66 * _LEAST_SATURATION, _LEAST_SATURATION))
        vivid &= value >= max(_LEAST_VALUE * bgr_of(table).max(), 25)
        return np.where(vivid, by_hue[hue], np.where(_plain(off), BARE, COVER)).astype(np.uint8)


class TaughtPalette(Palette):
    """Shade changes a thing's brightness much, and the strength of its colour somewhat, but hardly its hue."""

    def __init__(self, looks: Looks) -> None:
        self.looks = looks
        self.expected_table = self._table = tone_of(looks.table[0][::-1])
        self._things = [self._contrast(look.rgb) for look in looks.things.values()]
        # Beside red wood nearly everything is greener, so things are told from each other by their own colours.
        self._cast = contrast(self._table, self._table.mean())
        self._own = [thing + self._cast for thing in self._things]
        super().__init__({name: math.degrees(math.atan2(v, u)) for name, (_, u, v) in zip(looks.things, self._own)})
        self.areas = [math.nan, *(look.area for look in looks.things.values())]
        self.grey = [False, *map(is_grey, self._things)]
        self._labels = self._tabulate(self._table)

    def least_area(self, colour: int) -> float:
        """A shadow or a cable is more easily taken for something grey."""
        return min(self.areas[colour], 1) * (0.35 if self.grey[colour] else 0.15)

    def reference(self, table: Tone) -> Tone:
        return self._table

    def confusable(self, first: int, second: int) -> bool:
        return self.grey[first] == self.grey[second] and (self.grey[first] or super().confusable(first, second))

    def choose(self, tones: Picture, mask: Picture, commonest: int) -> int:
        rivals = [colour for colour in range(1, len(self.names)) if self.confusable(colour, commonest)]
        if len(rivals) == 1:
            return commonest
        off = contrast([cv2.mean(tones, mask)[:3]], self._table) + self._cast
        return min(rivals, key=lambda colour: _distance(off, self._own[colour - 1])[0])

    def _contrast(self, rgb: Sequence[float]) -> NDArray[np.float64]:
        return contrast(tone_of(rgb[::-1]), self._table)

    def _tabulate(self, table: Tone) -> Picture:
        off = contrast(_every_tone(), table)
        shades, arm = ([self._contrast(rgb) for rgb in colours] for colours in (self.looks.table, self.looks.arm))
        nearest = np.min(
            [_distance(off + self._cast, other + self._cast) for other in (*shades[1:], *arm)]
            or [np.full(len(off), np.inf)],
            axis=0,
        )
        labels = np.where(np.any([_plain(off - shade) for shade in shades], axis=0), BARE, COVER)
        for colour, thing in enumerate(self._things, 1):
            own = self._own[colour - 1]
            distance = _distance(off + self._cast, own)
            better = (distance < nearest) & could_be(off, thing, self.grey[colour])
            if not self.grey[colour] and not is_grey(own):
                colours = (off + self._cast)[:, 1:]
                better &= colours @ own[1:] > math.cos(_TURN) * np.hypot(*colours.T) * math.hypot(*own[1:])
            labels[better], nearest[better] = colour, distance[better]
        return labels.astype(np.uint8)


def is_grey(thing: NDArray[np.float64]) -> bool:
    """Whether it is so near the table's own colour that it is known by its brightness alone."""
    return bool(math.hypot(thing[1], thing[2]) < max(0.2, 0.25 * abs(thing[0])))


def could_be(off: NDArray[np.float64], thing: NDArray[np.float64], grey: bool) -> NDArray[np.bool_]:
    """Which of these contrasts with the table some light could give the thing."""
    light, u, v = off[..., 0], off[..., 1], off[..., 2]
    if grey:
        return np.asarray(
            (light / thing[0] > 0.66) & (np.hypot(u - thing[1], v - thing[2]) < 0.25 + 0.12 * np.abs(light))
        )
    strength = math.hypot(thing[1], thing[2])
    along, across = (u * thing[1] + v * thing[2]) / strength, np.abs(u * thing[2] - v * thing[1]) / strength
    vivid = along > max(min(0.42 * strength, 0.45), 0.15)
    return np.asarray(
        vivid & (across < along * math.tan(_TURN)) & (np.abs(light - thing[0]) < 0.6 + 0.8 * min(strength, 1))
    )


def _distance(off: NDArray[np.float64], thing: NDArray[np.float64]) -> NDArray[np.float64]:
    """A difference of hue counts most, then one in the colour's strength, and least one of brightness."""
    strength, strengths = math.hypot(thing[1], thing[2]), np.hypot(off[:, 1], off[:, 2])
    apart = (off[:, 1] - thing[1]) ** 2 + (off[:, 2] - thing[2]) ** 2
    return np.asarray(apart - 0.85 * (strengths - strength) ** 2 + 0.03 * (off[:, 0] - thing[0]) ** 2)
