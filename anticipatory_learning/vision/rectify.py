"""The table as seen from straight above, at a small fixed size."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Table
from anticipatory_learning.vision.frames import Pixel
from anticipatory_learning.vision.parallax import Place

PIXELS, _COARSEST, _AMPLE, _FINEST = 14_000, 12, 16, 32  # in all, and along a cell's side
_LARGEST_CANVAS = 4_000_000  # pixels
_LARGEST_PICTURE = 32_767


def checked_corners(corners: Sequence[Sequence[float]] | None) -> NDArray[np.float32] | None:
    if corners is None:
        return None
    try:
        points = np.array(corners, dtype=np.float32)
    except (TypeError, ValueError):
        points = np.zeros(0, dtype=np.float32)
    if points.shape != (4, 2) or not np.isfinite(points).all() or not cv2.isContourConvex(points):
        raise InputError(
            "corners must be four points that go round the grid: top left, top right, bottom right, bottom left."
        )
    return points


class Canvas:
    """It covers the grid and the places `around` it, for pictures of one size."""

    def __init__(
        self,
        table: Table,
        corners: NDArray[np.float32] | None,
        size: tuple[int, int],
        around: Iterable[Place] = (),
        pixels: int = PIXELS,
    ) -> None:
        self.size, (width, height) = size, size
        if corners is None:
            corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], dtype=np.float32) - np.float32(0.5)
        middle = corners.mean(axis=0)
        if not (0 <= middle[0] < width and 0 <= middle[1] < height):
            raise InputError(
                f"The corners lie outside the {width} x {height} picture: measure them at this resolution."
            )
        if max(size) > _LARGEST_PICTURE:
            raise InputError(f"A picture may be at most {_LARGEST_PICTURE} pixels wide and high.")
        outline = table.outline()
        self._to_picture = cv2.getPerspectiveTransform(np.array(outline, dtype=np.float32), corners)
        places = np.array([*outline, *around])
        (self._left, self._top), span = places.min(axis=0).tolist(), np.ptp(places, axis=0)
        ample = max(math.sqrt(pixels / 2 / span.prod()), min(math.sqrt(pixels / span.prod()), _AMPLE))
        self.scale = min(max(int(ample), _COARSEST), _FINEST)
        """Pixels along a cell's side."""
        if span.prod() * self.scale**2 > _LARGEST_CANVAS:
            raise InputError("The camera sees the grid from too far aside: check camera_position and cell_size.")
        x, y = self.place_of(*np.meshgrid(*(np.arange(math.ceil(cells * self.scale)) for cells in span)))
        spots = np.rint(cv2.perspectiveTransform(np.dstack([x, y]), self._to_picture))
        self.spots: NDArray[np.int16] = spots.clip(0, (width - 1, height - 1)).astype(np.int16)
        """Where in the picture each pixel comes from."""
        inside = (np.abs(spots - self.spots) <= 1).all(axis=2)
        self.outside = None if inside.all() else ~inside
        self.on_grid = inside & (np.abs(x - (table.columns - 1) / 2) < table.columns / 2)
        self.on_grid &= np.abs(y - (table.rows - 1) / 2) < table.rows / 2
        if not self.on_grid.any():
            raise InputError("The corners put the grid outside the picture: measure them at this resolution.")

    def place_of(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Of its own pixels, one or many."""
        return (x + 0.5) / self.scale + self._left, (y + 0.5) / self.scale + self._top

    def index_of(self, place: Place) -> tuple[int, int]:
        """The row and column."""
        return math.floor((place[1] - self._top) * self.scale), math.floor((place[0] - self._left) * self.scale)

    def patch(self, place: Place, half_width: float) -> tuple[slice, slice]:
        (top, left), side = (
            self.index_of((place[0] - half_width, place[1] - half_width)),
            round(2 * half_width * self.scale),
        )
        return slice(max(top, 0), max(top + side, 0)), slice(max(left, 0), max(left + side, 0))

    def pixels_of(self, places: Sequence[Place]) -> NDArray[np.float64]:
        """In the camera's picture."""
        return np.asarray(cv2.perspectiveTransform(np.array([places], dtype=float), self._to_picture)[0], dtype=float)

    def places_in_picture(self, pixels: Sequence[Pixel]) -> list[Place]:
        found = cv2.perspectiveTransform(np.array([pixels], dtype=float), np.linalg.inv(self._to_picture))[0]
        return [(x, y) for x, y in found.tolist()]
