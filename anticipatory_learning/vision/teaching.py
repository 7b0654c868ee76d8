"""How things and the table look, from a point on each."""

import math
from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from anticipatory_learning.errors import InputError
from anticipatory_learning.vision.frames import Frame, Picture, Pixel
from anticipatory_learning.vision.light import Light, Tone, bgr_of, contrast, tone_of, tones_of
from anticipatory_learning.vision.palette import Look, Looks, TaughtPalette, could_be, is_grey
from anticipatory_learning.vision.rectify import Canvas

_LEAST_CONTRAST = 0.45  # e-folds of brightness, for a thing with the table's own colour
_MOST_GROWTH = 5
_SAME_HUE = math.radians(20)
_SHADE_BIN, _LEAST_SHARE, _MOST_SHADES = 20, 0.04, 4


def checked_points(points: Mapping[str, Sequence[Sequence[float]]], size: tuple[int, int]) -> dict[str, list[Pixel]]:
    checked = {}
    for name, given in points.items():
        try:
            spots = np.array(given, dtype=float).reshape(-1, 2)
        except (TypeError, ValueError):
            spots = np.zeros((0, 2))
        if not len(spots) or not ((spots >= 0) & (spots < size)).all():
            raise InputError(f"{name!r} needs one or more (x, y) points inside the {size[0]} x {size[1]} picture.")
        checked[name] = [(x, y) for x, y in spots.tolist()]
    return checked


def learn_looks(frame: Frame, canvas: Canvas, points: Mapping[str, Sequence[Pixel]]) -> Looks:
    """Points named "table" are needed only where something else covers most of it."""
    picture, light = frame.bgr(), Light(canvas)
    tones = tones_of(frame.sample(canvas.spots))
    pointed = [_tone_at(picture, spot, 9) for spot in points.get("table", ())]
    table = light.table(tones, pointed[0] if pointed else None)
    levelled = light.levelled(tones, table, table)
    things, found, rest = {}, dict[str, list[NDArray[np.bool_]]](), canvas.on_grid.copy()
    for name, spots in points.items():
        if name != "table":
            found[name] = regions = []
            for spot, place in zip(spots, canvas.places_in_picture(spots)):
                row, column = np.clip(canvas.index_of(place), 0, np.subtract(rest.shape, 1)).tolist()
                pointed_at = _tone_at(picture, spot, 5) + levelled[row, column] - tones[row, column]
                regions.append(
                    _region(name, contrast(levelled, table), contrast(pointed_at, table), canvas, row, column)
                )
            area = float(np.median([region.sum() for region in regions])) / canvas.scale**2
            things[name] = Look(rgb_of(levelled[np.any(regions, axis=0)].mean(axis=0)), round(area, 3))
            rest &= ~np.any(regions, axis=0)
    looks = Looks(things, [rgb_of(table), *map(rgb_of, pointed[1:]), *common_colours(levelled[rest], table)])
    # A face that glares has another hue, so a thing's size is taken from all that will be recognised as it.
    labels = TaughtPalette(looks).classify(levelled)
    for colour, (name, look) in enumerate(things.items(), 1):
        parts = cv2.connectedComponents((labels == colour).view(np.uint8))[1]
        whole = np.median([np.isin(parts, parts[region & (parts > 0)]).sum() for region in found[name]])
        if look.area < (area := round(float(whole) / canvas.scale**2, 3)) < _MOST_GROWTH * look.area:
            things[name] = look._replace(area=area)
    return looks


def rgb_of(tone: ArrayLike) -> tuple[float, ...]:
    return tuple(bgr_of(tone)[::-1].round(1).tolist())


def common_colours(tones: Picture, known: Tone) -> list[tuple[float, ...]]:
    """The few, clearly unlike the known one, that many of these pixels have."""
    found, total = list[tuple[float, ...]](), len(tones)
    tones = tones[np.abs(tones - known).max(axis=1) > _SHADE_BIN]
    while len(tones) and len(found) < _MOST_SHADES:
        bins, counts = np.unique(tones // _SHADE_BIN, axis=0, return_counts=True)
        near = np.abs(tones - (bins[counts.argmax()] + 0.5) * _SHADE_BIN).max(axis=1) <= _SHADE_BIN
        if near.sum() < _LEAST_SHARE * total:
            break
        found.append(rgb_of(tones[near].mean(axis=0)))
        tones = tones[~near]
    return found


def _tone_at(picture: Picture, spot: Pixel, side: int) -> Tone:
    return tone_of(np.median(cv2.getRectSubPix(picture, (side, side), spot), axis=(0, 1)))


def _region(
    name: str, off: NDArray[np.float64], thing: NDArray[np.float64], canvas: Canvas, row: int, column: int
) -> NDArray[np.bool_]:
    """The whole thing under a point, since one face of it may be lit and another dark."""
    near = slice(max(row - 1, 0), row + 2), slice(max(column - 1, 0), column + 2)
    smooth = cv2.blur(off, (3, 3))
    for _ in range(2):
        grey = is_grey(thing)
        alike = (
            could_be(off, thing, grey) if not grey or abs(thing[0]) > _LEAST_CONTRAST else np.zeros(off.shape[:2], bool)
        )
        if not grey:  # another thing may touch it
            alike &= np.cos(np.arctan2(smooth[..., 2], smooth[..., 1]) - math.atan2(thing[2], thing[1])) > math.cos(
                _SAME_HUE
            )
        if canvas.outside is not None:
            alike &= ~canvas.outside
        parts = cv2.connectedComponents(alike.view(np.uint8))[1]
        if not parts[near].any():
            raise InputError(f"The point for {name!r} looks like the table: put it on the thing, away from its edge.")
        region: NDArray[np.bool_] = parts == np.bincount(parts[near][parts[near] > 0]).argmax()
        thing = off[region].mean(axis=0)
    return region
