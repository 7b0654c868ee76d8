"""The arm's discrete actions, as poses to pass through."""

import math
from typing import NamedTuple

import numpy as np

from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.devices import paths, so101
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Cell, Table

_LEANS = np.radians(np.arange(0, 31, 3))
_MOST_AIM = 0.3  # cells; any further and the jaws could land on a neighbour
_REACH_MARGIN = 0.008  # m to spare, since an arm at full stretch cannot be steered
_SPARE, _JAW_LENGTH = 0.005, 0.075  # m


class Room(NamedTuple):
    """Whether the cells beside each finger are free, so that the jaws may leave more play round a block."""

    finger: bool
    jaw: bool


CROWDED = Room(False, False)


class ArmMoves:
    """The fixed finger travels beside the middle of each cell, so that the open jaws straddle a block."""

    def __init__(self, table: Table, motion: MotionSettings, settings: ExecutorSettings) -> None:
        self.table, self._motion, self._clearance = table, motion, settings.finger_clearance
        self._hover = {cell: self._hover_pose(cell) for cell in table.cells()}

    def nearest_cell(self, pose: Vector) -> Cell:
        tip = so101.tip(pose)
        return min(self._hover, key=lambda cell: math.dist(tip[:2], self._tip(cell, 0)[:2]))

    def home(self, pose: Vector, cell: Cell, holding: bool) -> list[Vector]:
        """From anywhere to above the cell."""
        hover = self._with_jaws(self._hover[cell], holding)
        if math.dist(so101.tip(pose)[:2], so101.tip(hover)[:2]) < self.table.cell_size and (
            np.abs(pose - hover)[: so101.GRIPPER].max() < 0.7
        ):
            pose = self._with_jaws(pose, holding)
            return [*paths.vertical(pose, so101.tip(hover)[2]), hover]
        return [*paths.rise(pose, self.table), *reversed(paths.rise(hover, self.table))]

    def step(self, here: Cell, there: Cell, holding: bool) -> list[Vector]:
        return self._line(self._with_jaws(self._hover[here], holding), there, self.table.hover_height)

    def grasp(self, cell: Cell, off_centre: tuple[float, float], room: Room = CROWDED) -> list[Vector]:
        """Down around the block where it was seen: blind grips would let small errors add up."""
        x, y = (min(max(along, -_MOST_AIM), _MOST_AIM) * self.table.cell_size for along in off_centre)
        x -= _SPARE * room.finger
        opening = self._motion.jaw_opening + _SPARE * sum(room) / _JAW_LENGTH
        poses = [paths.with_joint(self._hover[cell], so101.GRIPPER, opening)]
        poses += self._line(poses[-1], cell, self.table.hover_height, (y, x))
        return poses + self._line(poses[-1], cell, self.table.grasp_height, (y, x))

    def close(self, pose: Vector, room: Room = CROWDED) -> list[Vector]:
        """The fixed finger meets the block first, so that the jaw does not shove it."""
        poses = self._sideways(pose, self._clearance + _SPARE * room.finger)
        return [*poses, self._with_jaws(poses[-1], closed=True)]

    def set_down(self, cell: Cell) -> list[Vector]:
        """A held block lies against the fixed finger, which therefore comes down closer to the middle."""
        hover = self._with_jaws(self._hover[cell], closed=True)
        return self._line(hover, cell, self.table.grasp_height, (0, self._clearance))

    def lift(self, pose: Vector, cell: Cell, holding: bool) -> list[Vector]:
        poses = [self._with_jaws(pose, holding)]
        if not holding:
            poses += self._sideways(poses[0], -self._clearance)
        poses += paths.vertical(poses[-1], self.table.table_height + self.table.block_size)
        return poses + self._line(poses[-1], cell, self.table.hover_height)

    @staticmethod
    def _sideways(pose: Vector, left: float) -> list[Vector]:
        return paths.line(pose, so101.tip(pose) + np.array([0, left, 0]), so101.tilt(pose))

    def _with_jaws(self, pose: Vector, closed: bool) -> Vector:
        return paths.with_joint(pose, so101.GRIPPER, so101.JAWS_CLOSED if closed else self._motion.jaw_opening)

    def _line(self, pose: Vector, cell: Cell, height: float, shift: tuple[float, float] = (0, 0)) -> list[Vector]:
        return paths.line(pose, self._tip(cell, height) + np.array([*shift, 0]), so101.tilt(self._hover[cell]))

    def _tip(self, cell: Cell, height: float) -> Vector:
        forward, left = self.table.point(*cell)
        beside = self.table.block_size / 2 + self._clearance
        return np.array([forward, left - beside, self.table.table_height + height])

    def _hover_pose(self, cell: Cell) -> Vector:
        """With the fingers as upright as the arm can have them, at both heights."""
        above, below = self._tip(cell, self.table.hover_height), self._tip(cell, self.table.grasp_height)
        farther = above + _REACH_MARGIN * np.array([*above[:2], 0]) / np.linalg.norm(above[:2])
        for lean in _LEANS:
            pose = so101.reach(above, lean, paths.HAND_DOWN)
            if pose is not None and all(so101.reach(tip, lean, pose) is not None for tip in (below, farther)):
                return pose
        raise InputError(f"The arm cannot reach cell {cell}: change rows, columns, cell_size or centre.")
