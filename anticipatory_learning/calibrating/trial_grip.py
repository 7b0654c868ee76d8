"""Gripping a block and setting it down, which proves the rig and shows where the camera is a little out."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from anticipatory_learning.acting.arm_moves import ArmMoves, Room
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.calibrating.camera_fit import Camera
from anticipatory_learning.calibrating.guarded_arm import Blocked, GuardedArm
from anticipatory_learning.calibrating.survey import geometry
from anticipatory_learning.devices import paths, so101
from anticipatory_learning.devices.so101 import GRIPPER, ROLL, Vector
from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Cell, Table
from anticipatory_learning.vision.frames import Picture
from anticipatory_learning.vision.grid import GridVision
from anticipatory_learning.vision.settings import VisionSettings

Point = tuple[float, float]
_BESIDE = 0.03  # m
_SIDESTEPS = (0, -0.006, 0.006, 0, -0.011, 0.011)  # m
_QUARTER_TURN, _ROOM, _BACK_OFF = -math.pi / 2, 0.07, 0.004  # rad, m, m
_MOST_CORRECTION, _OFF_CENTRE = 0.02, 0.25  # m; cells


class TrialGrip:
    def __init__(
        self,
        arm: GuardedArm,
        table: Table,
        acting: ExecutorSettings,
        looks: Mapping[str, Any],
        look: Callable[[], Picture],
    ) -> None:
        self._arm, self._table, self._acting, self._looks, self._look = arm, table, acting, looks, look

    def corrected(self, camera: Camera, empty: Picture) -> Camera:
        """Also puts any block that stands far off the middle of its cell there."""
        table, blocks = self._table, self._blocks(camera, empty)
        for sidestep in _SIDESTEPS:
            block = max(blocks, key=lambda one: min((math.dist(one, b) for b in blocks if b != one), default=0))
            if (picked := self._pick((block[0], block[1] + sidestep), blocks)) is not None:
                placed = self._place(self._roomy_cell(block, blocks), _QUARTER_TURN)
            blocks = self._blocks(camera, self._look())
            if picked is not None:
                errors = [_error(block, picked, seen, placed, table.block_size) for seen in blocks]
                if np.linalg.norm(error := min(errors, key=lambda error: math.hypot(*error))) < _MOST_CORRECTION:
                    break
        else:
            raise InputError(
                "The arm could not pick the block up: stand it square to the arm, and check block_size, "
                "and that the gripper's calibration has it closed at 0."
            )
        for forward, left in np.subtract(blocks, error).tolist():
            askew = max(abs(along - round(along)) for along in table.place(forward, left)) > _OFF_CENTRE
            if askew and self._pick((forward, left), blocks) is not None:
                self._place(table.cell_at(forward, left), 0)
        return camera.shifted(np.array([*-error, 0]))

    def _blocks(self, camera: Camera, picture: Picture) -> list[Point]:
        vision = GridVision.of_rig(VisionSettings.pick({**self._looks, **geometry(camera, self._table)}), self._table)
        vision.perceive(picture)
        if not (blocks := [self._table.point(*blob.place) for blob in vision.resting.values()]):
            raise InputError("The block has gone from the grid: put it back, square to the arm, and start again.")
        return blocks

    def _roomy_cell(self, block: Point, blocks: list[Point]) -> Cell:
        """Near the middle, where the fingers stand upright, and with space for them to turn."""
        return self._table.roomy_cell([other for other in blocks if other != block], _ROOM)

    def _pick(self, block: Point, blocks: list[Point]) -> Vector | None:
        """The joint angles at which the jaws closed on it."""
        arm, there = self._arm, self._moves_at(block)
        beside = [(block[0], block[1] + side * self._table.cell_size) for side in (-1, 1)]
        room = Room(*(all(math.dist(place, other) > _BESIDE for other in blocks) for place in beside))
        arm.move(there.home(arm.arm.goal, (0, 0), holding=False))
        try:
            arm.move(there.grasp((0, 0), (0, 0), room))
            arm.move(there.close(arm.arm.goal, room))
        except Blocked:
            arm.recover()
        picked = arm.motors.position
        arm.move(there.lift(arm.arm.goal, (0, 0), arm.arm.holding))
        return picked if arm.arm.holding else None

    def _moves_at(self, block: Point) -> ArmMoves:
        """The outer rows may be at the end of the arm's reach, so a block beyond one is gripped from that row."""
        table, arm = self._table, self._arm
        try:
            return ArmMoves(replace(table, rows=1, columns=1, centre=block), arm.motion, self._acting)
        except InputError:
            in_row = table.point(*table.cell_at(*block))[0], block[1]
            return ArmMoves(replace(table, rows=1, columns=1, centre=in_row), arm.motion, self._acting)

    def _place(self, cell: Cell, turn: float) -> Vector:
        """The joint angles at which the jaws let go."""
        arm, table = self._arm, self._table
        moves = ArmMoves(table, arm.motion, self._acting)
        arm.move(moves.home(arm.arm.goal, cell, holding=True))
        turned = paths.with_joint(arm.arm.goal, ROLL, arm.arm.goal[ROLL] + turn)
        middle = np.array([*table.point(*cell), table.table_height + table.hover_height])
        arm.move(
            [
                turned,
                *paths.line(
                    turned, middle + so101.tip(turned) - _held(turned, table.block_size), so101.tilt(turned), False
                ),
            ]
        )
        arm.move(paths.vertical(arm.arm.goal, table.table_height + table.grasp_height))
        placed = arm.motors.position
        opened = paths.with_joint(arm.arm.goal, GRIPPER, arm.motion.jaw_opening)
        clear = paths.line(opened, so101.on_the_finger(opened, np.array([-_BACK_OFF, 0, 0])), so101.tilt(opened), False)
        arm.move([*clear, *paths.vertical(clear[-1], table.table_height + table.hover_height)])
        return placed


def _held(angles: Vector, block_size: float) -> Vector:
    return so101.on_the_finger(angles, np.array([block_size / 2, 0, 0]))


def _error(first_seen: Point, picked: Vector, then_seen: Point, placed: Vector, block_size: float) -> Vector:
    """By how much the camera misplaces things, forwards and to the left.

    The jaws fix a block in one direction only. After a quarter turn that is the other direction on the table,
    and where it lies between the jaws is still as it was picked up.
    """
    before, after = (
        so101.on_the_finger(pose, np.array([0, 1, 0]))[:2] - so101.tip(pose)[:2] for pose in (picked, placed)
    )
    carry = np.outer(after, before)
    expected = _held(placed, block_size)[:2] + carry @ (first_seen - _held(picked, block_size)[:2])
    return np.asarray(np.linalg.solve(np.eye(2) - carry, then_seen - expected))
