"""Finding the marker among all that moves: it is the colour whose track a camera can explain."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from anticipatory_learning.calibrating.camera_fit import FEWEST_SIGHTINGS, Fit, Sighting, fit_camera
from anticipatory_learning.devices.so101 import PAN, ROLL, Vector
from anticipatory_learning.vision.frames import Frame, Picture, Pixel
from anticipatory_learning.vision.light import contrast, tones_of

_HUES, _HUE_WIDTH = range(0, 360, 20), 20  # degrees
_LEAST_SATURATION, _LEAST_VALUE, _LEAST_CHANGE = 100, 35, 0.25
_FEWEST_PIXELS, _LARGEST_SHARE = 5, 0.006  # of the picture


class Snapshot(NamedTuple):
    angles: Vector
    picture: Picture


class Marker(NamedTuple):
    hue: float
    flips: Vector
    """1 or -1 for each joint."""
    fit: Fit
    sightings: list[Sighting]


class Spotter:
    """What is in the same place in most of these pictures is background."""

    def __init__(self, snapshots: Sequence[Snapshot]) -> None:
        self._background = np.median([tones_of(snapshot.picture) for snapshot in snapshots], axis=0).astype(np.float32)

    def spots(self, picture: Picture, hues: Sequence[float]) -> dict[float, tuple[Pixel, int]]:
        """The middle and the area of the largest small patch of each hue that is not background."""
        change = contrast(tones_of(picture), self._background)
        change -= np.median(change[::8, ::8], axis=(0, 1))  # the camera may have adjusted itself
        hue, saturation, value = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2HSV_FULL))
        vivid = (saturation > _LEAST_SATURATION) & (value > _LEAST_VALUE)
        vivid &= np.hypot(change[..., 1], change[..., 2]) > _LEAST_CHANGE
        found = {}
        for wanted in hues:
            near = np.abs((np.arange(256) * 360 / 256 - wanted + 180) % 360 - 180) <= _HUE_WIDTH
            if (mask := vivid & near[hue]).any():
                _, _, stats, centres = cv2.connectedComponentsWithStats(mask.view(np.uint8))
                largest = 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
                if _FEWEST_PIXELS <= stats[largest, cv2.CC_STAT_AREA] <= _LARGEST_SHARE * mask.size:
                    found[wanted] = tuple(centres[largest].tolist()), int(stats[largest, cv2.CC_STAT_AREA])
        return found


def find_marker(snapshots: Sequence[Snapshot], spotter: Spotter) -> Marker | None:
    """The pan and the roll may each turn the other way than was assumed."""
    spots, size = [spotter.spots(snapshot.picture, _HUES) for snapshot in snapshots], Frame(snapshots[0].picture).size
    markers = []
    for hue, signs in product(_HUES, product((1, -1), repeat=2)):
        flips = np.ones(len(snapshots[0].angles))
        flips[[PAN, ROLL]] = signs
        sightings = [Sighting(shot.angles * flips, *seen[hue]) for shot, seen in zip(snapshots, spots) if hue in seen]
        if (fit := fit_camera(sightings, size)) and fit.agreeing >= FEWEST_SIGHTINGS:
            markers.append(Marker(hue, flips, fit, sightings))
    return max(markers, key=lambda marker: marker.fit.merit, default=None)
