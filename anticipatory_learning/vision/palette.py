"""Which pixels show a known colour, and which the bare table."""

from collections.abc import Mapping

import cv2
import numpy as np

from anticipatory_learning.errors import InputError
from anticipatory_learning.vision.rectify import CELL, MARGIN, Picture

MOST_COLOURS = 32
_HUE_TOLERANCE = 32.0  # degrees
_LEAST_SATURATION, _LEAST_VALUE = 110, 55  # of 255
_DEEPEST_SHADOW = 0.42  # of the table's usual brightness


class Palette:
    def __init__(self, hues: Mapping[str, float], least_saturation: int = _LEAST_SATURATION) -> None:
        if not 0 < len(hues) <= MOST_COLOURS or "table" in hues:
            raise InputError(f"Name from 1 to {MOST_COLOURS} colours, and none of them 'table'.")
        self.names = ("table", *hues)
        self._least = (0, least_saturation, _LEAST_VALUE)
        gaps = np.abs((np.arange(256)[:, None] * 360 / 256 - list(hues.values()) + 180) % 360 - 180)
        self._by_hue = np.where(gaps.min(axis=1) <= _HUE_TOLERANCE, gaps.argmin(axis=1) + 1, 0).astype(np.uint8)

    @classmethod
    def of_samples(cls, samples: Mapping[str, Picture]) -> "Palette":
        """From some BGR pixels of each thing."""
        hues, saturations = {}, []
        for name, pixels in samples.items():
            typical = np.median(pixels.reshape(-1, 3), axis=0).astype(np.uint8).reshape(1, 1, 3)
            hue, saturation, value = cv2.cvtColor(typical, cv2.COLOR_BGR2HSV_FULL)[0, 0].tolist()
            if saturation < _LEAST_SATURATION / 2 or value < _LEAST_VALUE:
                raise InputError(f"The points for {name!r} are too grey or dark: choose a well-lit, coloured spot.")
            hues[name] = hue * 360 / 256
            saturations.append(saturation)
        return cls(hues, round(0.65 * min(saturations, default=0)))

    def classify(self, rectified: Picture) -> tuple[Picture, Picture]:
        """Each pixel's colour number, and a mask of those that look like the table, lit or shaded."""
        hsv = cv2.cvtColor(rectified, cv2.COLOR_BGR2HSV_FULL)
        colours = cv2.LUT(hsv[..., 0], self._by_hue) & cv2.inRange(hsv, self._least, (255, 255, 255))
        grid = np.s_[MARGIN * CELL : -MARGIN * CELL : 4, MARGIN * CELL : -MARGIN * CELL : 4]
        plain = hsv[..., 2][grid][colours[grid] == 0]
        usual = float(np.median(plain)) if plain.size else 0.0
        bare = (colours == 0) & (hsv[..., 2] >= usual * _DEEPEST_SHADOW) & (hsv[..., 2] <= usual / _DEEPEST_SHADOW)
        return colours, bare.view(np.uint8)
