"""Finding the blocks on the table, and learning how they, the marker and the arm look."""

import colorsys
import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import cv2
import numpy as np

from anticipatory_learning.calibrating.camera_fit import Camera
from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Table
from anticipatory_learning.vision.frames import Frame, Picture, Pixel
from anticipatory_learning.vision.light import Light, contrast, tone_of, tones_of
from anticipatory_learning.vision.palette import Looks
from anticipatory_learning.vision.rectify import Canvas
from anticipatory_learning.vision.stored_looks import with_known
from anticipatory_learning.vision.teaching import common_colours, learn_looks

_NAMES = {"red": 0, "orange": 27, "yellow": 55, "green": 125, "turquoise": 175, "blue": 222, "purple": 275, "pink": 325}
_TINT, _DARK, _ALIKE = 0.28, -1.25, 0.15  # e-folds
_SMALLEST, _LARGEST, _SOLID = 0.45, 1.8, 0.45  # of a block's outline; of its own box
_AROUND = 0.6  # cells


def colour_name(rgb: Sequence[float]) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(part / 255 for part in rgb))
    if saturation < 0.25:
        return "black" if value < 0.4 else "white"
    return min(_NAMES, key=lambda name: abs((_NAMES[name] - 360 * hue + 180) % 360 - 180))


def geometry(camera: Camera, table: Table) -> dict[str, Any]:
    """The parameters that give the mapping for every height."""
    corners = camera.project(np.array([(*corner, table.table_height) for corner in table.corners()]))
    return {
        "corners": corners.round(2).ravel().tolist(),
        "picture_size": list(camera.size),
        "camera_position": camera.position.round(4).tolist(),
    }


class Survey:
    """`empty` is a picture with the arm out of the way."""

    def __init__(self, camera: Camera, table: Table, empty: Picture) -> None:
        self._camera, self._table, self._empty = camera, table, empty
        self._corners = np.reshape(geometry(camera, table)["corners"], (4, 2)).astype(np.float32)
        around = [(x + reach, y + reach) for x, y in table.outline() for reach in (-_AROUND, _AROUND)]
        self._canvas = Canvas(table, self._corners, camera.size, around)
        self._light = Light(self._canvas)

    def blocks(self, pointed: Mapping[str, Sequence[Pixel]]) -> dict[str, list[Pixel]]:
        """Those that are pointed at, and those that are found. A colour takes the name that the user gave it."""
        blocks, middle = {name: list(pixels) for name, pixels in pointed.items()}, self._table.block_size / 2

        def same(one: Pixel, other: Pixel) -> bool:
            places = (self._camera.on_plane(pixel, self._table.table_height + middle) for pixel in (one, other))
            return math.dist(*places) < 2 * middle

        for colour, pixels in self._found().items():
            named = (name for name in pointed if any(same(*pair) for pair in product(pixels, pointed[name])))
            known = blocks.setdefault(next(named, colour), [])
            known += [pixel for pixel in pixels if not any(same(pixel, other) for other in known)]
        return blocks

    def _found(self) -> dict[str, list[Pixel]]:
        """Whatever stands out from the table and has a block's size, by the name of its colour."""
        canvas, table, found = self._canvas, self._table, dict[str, list[Pixel]]()
        tones, usual = self._levelled(self._empty)
        off = cv2.blur(contrast(tones, usual), (2, 2))
        tinted = np.hypot(off[..., 1], off[..., 2]) > _TINT
        hues = np.arctan2(off[..., 2], off[..., 1])
        # Hue by hue, so that two blocks that seem to touch are two.
        masks = [tinted & (np.cos(hues - hue) > 0.85) for hue in np.arange(0, 6.2, 0.35)] + [
            ~tinted & (off[..., 0] < _DARK)
        ]
        patches = [patch for mask in masks for patch in zip(*cv2.connectedComponentsWithStats(mask.view(np.uint8))[2:])]
        taken: list[Any] = []
        for (_, _, width, height, area), centre in sorted(patches, key=lambda patch: -patch[0][4]):
            x, y = canvas.pixels_of([canvas.place_of(*np.nan_to_num(centre))])[0].tolist()
            place = self._camera.on_plane((x, y), table.table_height + table.block_size / 2)
            apart = all(np.linalg.norm(place - other) > table.block_size for other in taken)
            solid = apart and table.contains(table.cell_at(*place[:2])) and area > _SOLID * width * height
            if solid and _SMALLEST < area / canvas.scale**2 / self._outline_area(place) < _LARGEST:
                taken.append(place)
                look = learn_looks(Frame(self._empty), canvas, {"block": [(x, y)]}).things["block"]
                found.setdefault(colour_name(look.rgb), []).append((x, y))
        return found

    def looks(
        self, blocks: Mapping[str, Sequence[Pixel]], marked: Sequence[tuple[Picture, Pixel]]
    ) -> tuple[Looks, str]:
        """With the marker's name. `marked` are pictures of the hand, each with its marker's pixel."""
        looks, markers = learn_looks(Frame(self._empty), self._canvas, blocks), []
        for picture, pixel in marked:
            x, y = self._canvas.places_in_picture([pixel])[0]
            canvas = Canvas(self._table, self._corners, self._camera.size, [(x - 1, y - 1), (x + 1, y + 1)])
            try:
                markers.append(with_known(learn_looks(Frame(picture), canvas, {"": [pixel]}), looks).things[""])
            except InputError:
                continue
        if not markers:
            raise InputError("The marker looks like the table: use tape of another colour.")
        rgb = tuple(np.median([look.rgb for look in markers], axis=0).round(1).tolist())
        marker, name = (
            markers[0]._replace(rgb=rgb, area=float(np.median([look.area for look in markers]))),
            colour_name(rgb),
        )
        if name in looks.things:
            raise InputError(f"The marker and a block are both {name}: use tape, or a block, of another colour.")
        return looks._replace(things={name: marker, **looks.things}, arm=self._arm_colours(marked, looks, rgb)), name

    def _levelled(self, picture: Picture, wanted: Any = None) -> tuple[Picture, Any]:
        tones = tones_of(Frame(picture).sample(self._canvas.spots))
        usual = self._light.table(tones, wanted)
        return self._light.levelled(tones, usual, usual if wanted is None else wanted), usual

    def _arm_colours(
        self, marked: Sequence[tuple[Picture, Pixel]], looks: Looks, marker: Sequence[float]
    ) -> list[tuple[float, ...]]:
        usual, pixels = tone_of(looks.table[0][::-1]), []
        empty = self._levelled(self._empty, usual)[0].astype(np.float32)
        for picture, _ in marked:
            tones = self._levelled(picture, usual)[0]
            change, unlike = contrast(tones, empty), contrast(tones, tone_of(marker[::-1]))
            moved = (np.hypot(change[..., 1], change[..., 2]) > _ALIKE) | (
                np.abs(change[..., 0] + 0.3) > 0.6
            )  # no shadow
            pixels.append(tones[moved & (np.hypot(unlike[..., 1], unlike[..., 2]) > 2 * _ALIKE)])
        return common_colours(np.concatenate(pixels), usual)

    def _outline_area(self, centre: Any) -> float:
        """Of a block that stands there (cells)."""
        corners = centre + np.array(list(product((-0.5, 0.5), repeat=3))) * self._table.block_size
        places = self._canvas.places_in_picture(self._camera.project(corners).tolist())
        return float(cv2.contourArea(cv2.convexHull(np.array(places, dtype=np.float32))))
