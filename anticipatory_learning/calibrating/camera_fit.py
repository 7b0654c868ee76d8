"""A pinhole camera, fitted to where the marker was and where it was seen."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from scipy.optimize import least_squares

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.vision.frames import Pixel

TAPE = np.array([-0.008, 0.0, 0.0135])
"""From the tip to the middle of the tape that shows, in the hand's frame (m). The hand hides its upper part."""
FEWEST_SIGHTINGS = 8
_FOCAL_LENGTHS = (0.6, 1.2, 2.2)  # picture widths
_NOISE, _AGREES, _TAPE_SPREAD = 0.002, 0.005, 0.006  # m
_ROUNDS, _STEPS = 6, 5


class Sighting(NamedTuple):
    angles: Vector
    pixel: Pixel
    area: int


class Camera(NamedTuple):
    """Rotation vector, translation, the focal length's logarithm, and how much higher up the finger the tape is."""

    values: Vector
    size: tuple[int, int]

    @property
    def rotation(self) -> Vector:
        return np.asarray(cv2.Rodrigues(self.values[:3])[0], dtype=float)

    @property
    def position(self) -> Vector:
        return np.asarray(-self.rotation.T @ self.values[3:6])

    @property
    def tape(self) -> Vector:
        return np.asarray(TAPE + np.array([0, 0, self.values[7]]))

    def project(self, points: Vector) -> Vector:
        seen = points @ self.rotation.T + self.values[3:6]
        return np.asarray(seen[:, :2] / seen[:, 2:] * math.exp(self.values[6]) + (np.array(self.size) - 1) / 2)

    def on_plane(self, pixel: Pixel, height: float) -> Vector:
        ray = self.rotation.T @ np.array([*(pixel - (np.array(self.size) - 1) / 2) / math.exp(self.values[6]), 1])
        return np.asarray(self.position + ray * (height - self.position[2]) / ray[2])

    def shifted(self, by: Vector) -> "Camera":
        """As though it, and all that it sees, stood that much further on."""
        return self._replace(
            values=np.concatenate([self.values[:3], self.values[3:6] - self.rotation @ by, self.values[6:]])
        )

    def tilt(self, point: Vector) -> float:
        """Its angle from vertical, as seen from there (degrees)."""
        away = self.position - point
        return math.degrees(math.acos(away[2] / np.linalg.norm(away)))


class Fit(NamedTuple):
    camera: Camera
    errors: Vector
    """Of each sighting (m)."""

    @property
    def agreeing(self) -> int:
        return int((self.errors < _AGREES).sum())

    @property
    def merit(self) -> float:
        return float(np.maximum(1 - (self.errors / _AGREES) ** 2, 0).sum())


def fit_camera(sightings: Sequence[Sighting], size: tuple[int, int]) -> Fit | None:
    if len(sightings) < FEWEST_SIGHTINGS:
        return None
    tape = np.array([so101.on_the_finger(seen.angles, TAPE) for seen in sightings])
    up_the_finger = (
        np.array([so101.on_the_finger(seen.angles, TAPE + np.array([0, 0, 1])) for seen in sightings]) - tape
    )
    # The middle of a half-hidden marker is not the middle of the tape.
    areas = np.array([seen.area for seen in sightings])
    trust = np.minimum(areas / np.percentile(areas, 75), 1) ** 2
    pixels, fits = np.array([seen.pixel for seen in sightings]), []
    for focal in np.multiply(_FOCAL_LENGTHS, max(size)):
        matrix = np.array([[focal, 0, (size[0] - 1) / 2], [0, focal, (size[1] - 1) / 2], [0, 0, 1]])
        found, turn, shift, _ = cv2.solvePnPRansac(tape, pixels, matrix, None, reprojectionError=0.03 * max(size))
        if found:
            first = Camera(np.array([*turn.ravel(), *shift.ravel(), math.log(focal), 0]), size)
            fits.append(_refined(first, tape, up_the_finger, pixels, trust))
    # A mirror image of the truth fits too, from behind the points or from under the table.
    sound = [
        f
        for f in fits
        if f.camera.position[2] > tape[:, 2].max() and (tape @ f.camera.rotation[2] + f.camera.values[5] > 0).all()
    ]
    return max(sound, key=lambda fit: fit.merit, default=None)


def _refined(camera: Camera, tape: Vector, up_the_finger: Vector, pixels: Vector, trust: Vector) -> Fit:
    """Each round gives less weight to the sightings that the last one left far out."""
    values, first_focal = camera.values, camera.values[6]

    def misses(trial: Vector) -> Vector:
        """In metres at the tape."""
        tried = Camera(trial, camera.size)
        return np.asarray((tried.project(tape + trial[7] * up_the_finger) - pixels) * metres)

    def residuals(trial: Vector, weights: Vector) -> Vector:
        return np.append(misses(trial) * weights[:, None], [trial[6] - first_focal, trial[7] / _TAPE_SPREAD])

    for _ in range(_ROUNDS):
        metres = np.linalg.norm(Camera(values, camera.size).position - tape.mean(axis=0)) / math.exp(values[6])
        errors = np.linalg.norm(misses(values), axis=1)
        weights = trust / _NOISE / np.hypot(1, errors / max(_NOISE, float(np.median(errors))))
        values = least_squares(residuals, values, args=(weights,), max_nfev=_STEPS).x
    return Fit(Camera(values, camera.size), np.linalg.norm(misses(values), axis=1))
