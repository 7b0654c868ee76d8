"""Taking the light out of a picture, by the table that it falls on.

Colours here are logarithms of B, G and R. A change of light then adds the same to a thing as to the table beside it.
"""

import math

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from anticipatory_learning.vision.frames import Picture
from anticipatory_learning.vision.rectify import Canvas

Tone = NDArray[np.float32]
_STEPS, _FLOOR = 64, 6  # for each e-fold; the floor keeps the noise in dark pixels from passing for colour
_OPPONENTS = np.array([[1 / 3] * 3, [0, -(0.5**0.5), 0.5**0.5], [(2 / 3) ** 0.5, -(6**-0.5), -(6**-0.5)]]) / _STEPS
_SAMPLES_IN_A_CELL, _SMOOTHING = 3, 1.0  # along its side; cells
_LIKE_THE_TABLE = np.array([0.7, 0.16, 0.16])
_LIKE_THE_TAUGHT_TABLE, _ENOUGH = np.array([9, 0.25, 0.25]), 0.2


def tone_of(bgr: ArrayLike) -> Tone:
    return np.asarray(_STEPS * np.log1p(np.asarray(bgr) / _FLOOR), dtype=np.float32)


def bgr_of(tone: ArrayLike) -> NDArray[np.float64]:
    return np.asarray((np.expm1(np.asarray(tone) / _STEPS) * _FLOOR).clip(0, 255), dtype=float)


def contrast(tones: ArrayLike, background: ArrayLike) -> NDArray[np.float64]:
    """How much brighter, redder and bluer, in e-folds."""
    return np.asarray((np.subtract(tones, background, dtype=np.float32)) @ _OPPONENTS.T)


_TONES = np.rint(tone_of(np.arange(256))).astype(np.uint8)


def tones_of(picture: Picture) -> Picture:
    return np.asarray(cv2.LUT(picture, _TONES))


class Light:
    """Finds how the table would look, were it bare and plain, at every pixel of a canvas."""

    def __init__(self, canvas: Canvas) -> None:
        self._size = canvas.on_grid.shape[::-1]
        width, height = (math.ceil(side * _SAMPLES_IN_A_CELL / canvas.scale) for side in self._size)
        self._coarse_size = width, height
        self._on_grid = (
            np.flatnonzero(self._coarse(canvas.on_grid.view(np.uint8))) if width * height > 9 else slice(None)
        )
        sigma = _SMOOTHING * _SAMPLES_IN_A_CELL
        self._down, self._across = (
            np.exp(-0.5 * (np.subtract.outer(np.arange(n), np.arange(n)) / sigma) ** 2).astype(np.float32)
            for n in (height, width)
        )
        self._weighted = np.ones((4, height, width), dtype=np.float32)

    def table(self, tones: Picture, expected: Tone | None) -> Tone:
        """Its usual tone. What is `expected` tells it from something that covers most of it."""
        samples = self._coarse(tones).reshape(-1, 3)[self._on_grid]
        usual = _median(samples)
        if expected is not None and (np.abs(contrast(usual, expected)) > _LIKE_THE_TAUGHT_TABLE).any():
            alike = (np.abs(contrast(samples, expected)) < _LIKE_THE_TAUGHT_TABLE).all(axis=1)
            usual = _median(samples[alike]) if alike.mean() > _ENOUGH else usual
        return usual

    def levelled(self, tones: Picture, table: Tone, wanted: Tone) -> Picture:
        """As they would be under an even light, in which the table has the `wanted` tone."""
        off = self._coarse(tones) - table
        weights = cv2.inRange(cv2.transform(off, _OPPONENTS), -_LIKE_THE_TABLE, _LIKE_THE_TABLE)
        self._weighted[:3] = off.transpose(2, 0, 1)
        sums = self._down @ (self._weighted * weights) @ self._across
        excess = (sums[:3] / (sums[3] + 10)).transpose(1, 2, 0) + (table - wanted + 128)
        field = cv2.resize(cv2.convertScaleAbs(np.maximum(excess, 0)), self._size, interpolation=cv2.INTER_NEAREST)
        return np.asarray(cv2.addWeighted(tones, 1, field, -1, 128))

    def _coarse(self, fine: Picture) -> Picture:
        return np.asarray(cv2.resize(fine, self._coarse_size, interpolation=cv2.INTER_NEAREST_EXACT))


def _median(samples: Picture) -> Tone:
    """Of brightness and of colour apart: on a table half in shade, each channel's own could come from either half."""
    blue, green, red = samples.T.astype(np.int16)
    bluer, middle, redder = np.sort([blue - green, green, red - green], kind="stable")[:, len(samples) // 2].tolist()
    return np.array([middle + bluer, middle, middle + redder], dtype=np.float32)
