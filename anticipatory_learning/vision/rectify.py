"""The table as seen from straight above, at a small fixed size."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.errors import InputError
from anticipatory_learning.vision.parallax import Place

Picture = NDArray[np.uint8]
CELL = 24
"""Pixels along a cell's side."""
MARGIN = 2
"""Cells kept around the grid, where raised things at its edge appear."""


def check_picture(picture: Picture) -> None:
    if (
        not isinstance(picture, np.ndarray)
        or picture.dtype != np.uint8
        or picture.shape[2:] != (3,)
        or not picture.size
    ):
        raise InputError("A picture must be a height x width x 3 array of uint8 in BGR order, as cv2.imread gives.")


class Rectifier:
    def __init__(self, rows: int, columns: int, corners: Sequence[Sequence[float]] | None) -> None:
        self._size = (CELL * (columns + 2 * MARGIN), CELL * (rows + 2 * MARGIN))
        self._grid = _outline(columns * CELL, rows * CELL) + MARGIN * CELL
        self._corners = None if corners is None else np.array(corners, dtype=np.float32)
        if self._corners is not None and (self._corners.shape != (4, 2) or not cv2.isContourConvex(self._corners)):
            raise InputError(
                "corners must be four points that go round the grid: top left, top right, bottom right, bottom left."
            )

    def __call__(self, picture: Picture) -> Picture:
        check_picture(picture)
        corners = _outline(*picture.shape[1::-1]) if self._corners is None else self._corners
        middle = corners.mean(axis=0)
        if not (0 <= middle[0] < picture.shape[1] and 0 <= middle[1] < picture.shape[0]):
            size = f"{picture.shape[1]} x {picture.shape[0]}"
            raise InputError(f"The corners lie outside the {size} picture: measure them at this resolution.")
        return np.asarray(cv2.warpPerspective(picture, cv2.getPerspectiveTransform(corners, self._grid), self._size))


def _outline(width: int, height: int) -> NDArray[np.float32]:
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], dtype=np.float32) - np.float32(0.5)


def place_of(x: float, y: float) -> Place:
    """The place of a pixel in the rectified picture."""
    return (x + 0.5) / CELL - MARGIN - 0.5, (y + 0.5) / CELL - MARGIN - 0.5


def patch_at(rectified: NDArray[np.uint8], place: Place, half_width: float) -> NDArray[np.uint8]:
    """The square of pixels around a place; the half width is in cells."""
    left, top = (max(round((along + MARGIN + 0.5 - half_width) * CELL), 0) for along in place)
    side = round(2 * half_width * CELL)
    return rectified[top : top + side, left : left + side]
