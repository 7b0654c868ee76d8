"""Where the arm's own joints say that the hand is, and which cells the arm may hide from the camera."""

import math
from typing import NamedTuple

import numpy as np

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.table import Cell, Table
from anticipatory_learning.vision.parallax import Place
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.vision.tracking import nearest_cell

_THICKNESS = 0.06  # m from the arm's middle line, with half a block
_POINTS_ALONG_A_LINK = 5
_SAME_POSE, _LEVEL, _CENTRED = 0.004, 0.008, 0.25  # rad, m, cells
_FINGER_CLEARANCE = 0.004  # m; the fingertip travels beside the middle of a cell


class Hand(NamedTuple):
    place: Place
    shadowed: frozenset[Cell] = frozenset()
    hovering: bool = False
    """Whether it is over the middle of a cell, at the height at which it travels."""
    moving: bool = False


class HandSense:
    def __init__(self, settings: VisionSettings, table: Table) -> None:
        self._table, self._cells, self._lens = table, table.cells(), np.array(settings.camera_position)
        self._blocks = np.array(
            [(*table.point(*cell), table.table_height + table.block_size / 2) for cell in self._cells]
        )
        self._last: tuple[Vector, Hand] | None = None

    def __call__(self, motors: MotorState) -> Hand | None:
        angles, table = motors.position, self._table
        if np.isfinite(angles).all() and (self._last is None or np.abs(angles - self._last[0]).max() > _SAME_POSE):
            joints = so101.skeleton(angles)
            forward, left, height = joints[-1].tolist()
            place = table.place(forward, left + table.block_size / 2 + _FINGER_CLEARANCE)
            level = abs(height - table.table_height - table.hover_height) < _LEVEL
            hovering = level and table.contains(cell := nearest_cell(place)) and math.dist(place, cell) < _CENTRED
            self._last = angles, Hand(place, self._shadowed(joints), hovering)
        return self._last and self._last[1]._replace(moving=motors.busy)

    def _shadowed(self, joints: Vector) -> frozenset[Cell]:
        shares = np.linspace(0, 1, _POINTS_ALONG_A_LINK).reshape(-1, 1, 1)
        points = (joints[:-1] + shares * np.diff(joints, axis=0)).reshape(-1, 3)
        rays = self._lens - self._blocks if self._lens.size else np.tile([0.0, 0.0, 1.0], (len(self._blocks), 1))
        rays /= np.linalg.norm(rays, axis=1, keepdims=True)
        offsets = points - self._blocks[:, np.newaxis]
        along = np.maximum(np.einsum("cpk,ck->cp", offsets, rays), 0)
        near = ((offsets**2).sum(axis=2) - along**2).min(axis=1) < _THICKNESS**2
        return frozenset(cell for cell, hidden in zip(self._cells, near.tolist()) if hidden)
