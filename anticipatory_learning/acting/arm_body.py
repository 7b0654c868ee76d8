"""An SO-101 that moves blocks about a grid."""

from collections.abc import Callable

import numpy as np

from anticipatory_learning.acting.arm_moves import ArmMoves, Room
from anticipatory_learning.acting.body import Body, Interrupted, Waiting
from anticipatory_learning.acting.settings import ACTIONS, MOVES, ExecutorSettings
from anticipatory_learning.devices import paths, so101
from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.percept import BENEATH, Feature, Percept
from anticipatory_learning.table import Cell, Table

_OFF_TARGET, _LANDED, _ON_TOP = 0.008, 0.015, 0.003  # m; the finger ends 6 mm below the tip
_WEDGED = 0.025  # m by which a block may push the fingers aside
_SIDESTEPS = (0, -0.003, 0.003, -0.006, 0.006)  # m
_COMMAND_LOST_AFTER = 3.0  # s of robot time


class ArmBody(Body):
    """`command` sends a trajectory to the watchdog, and returns what the driver will report as its last command."""

    noun, actions = "arm", ACTIONS
    stuck = "a clear way. The arm cannot get above its cell: check for obstacles, table_height and calibration."

    def __init__(
        self, command: Callable[[Trajectory], int], table: Table, motion: MotionSettings, settings: ExecutorSettings
    ) -> None:
        self._command, self._speed = command, motion.joint_speed
        self._moves = ArmMoves(table, motion, settings)
        self._motors: MotorState | None = None
        self._cell: Cell | None = None

    @property
    def lack(self) -> str:
        return "" if self._motors else "the arm's driver"

    def sense(self, motors: MotorState) -> None:
        if not np.isnan(motors.position).any():
            self._motors, self.time, self.busy = motors, motors.time, motors.busy

    def home(self) -> Waiting[None]:
        self._cell = self._cell or self._moves.nearest_cell(self._arm.position)
        yield from self._move(self._moves.home(self._arm.goal, self._cell, self._arm.holding))

    def forget_place(self) -> None:
        self._cell = None

    def perform(self, action: str, seen: Percept | None) -> Waiting[None]:
        moves, holding, cell = self._moves, self._arm.holding, self._cell
        assert cell is not None  # it has been home
        if action in MOVES:
            there = cell[0] + MOVES[action][0], cell[1] + MOVES[action][1]
            if moves.table.contains(there):
                yield from self._move(moves.step(cell, there, holding))
                self._cell = there
        elif action == "grip" and not holding:
            yield from self._grip(cell, seen)
        elif action == "release" and holding and not _beneath(seen):
            yield from self._move(moves.set_down(cell), _LANDED)  # a block that has slipped down lands early
            yield from self._move(moves.lift(self._arm.goal, cell, holding=False))

    def percept(self, seen: Percept | None) -> Percept:
        assert seen is not None  # this body always has a camera
        return seen.with_feature(Feature("grip", 2, int(self._arm.holding)))

    @property
    def _arm(self) -> MotorState:
        assert self._motors is not None  # nothing asks while it is lacking
        return self._motors

    def _grip(self, cell: Cell, seen: Percept | None) -> Waiting[None]:
        """A block that is seen is felt for, a little to each side, since a miss would teach a false rule."""
        moves, (x, y) = self._moves, seen.off_centre if seen else (0, 0)
        room = Room(*(_free(seen, cell[0] + side, cell[1]) for side in (-1, 1)))
        wary = _beneath(seen) or bool(seen and seen.unformed)
        for sidestep in _SIDESTEPS if _beneath(seen) else (0,):
            poses = moves.grasp(cell, (x + sidestep / moves.table.cell_size, y), room)
            if not wary:
                yield from self._move(poses)
            elif not (yield from self._feel_down(poses)):
                hover = moves.table.table_height + moves.table.hover_height
                yield from self._move(paths.vertical(self._arm.goal, hover))
                continue
            yield from self._move(moves.close(self._arm.goal, room))
            yield from self._move(moves.lift(self._arm.goal, cell, self._arm.holding))
            if self._arm.holding:
                return
        if wary:
            yield from self._move(moves.step(cell, cell, holding=False))

    def _feel_down(self, poses: list[Vector]) -> Waiting[bool]:
        """Whether the fingers got down, without landing on the block or wedging against it."""
        table = self._moves.table
        top = table.table_height + table.block_size
        touching = paths.vertical(poses[-1], top)[-1]
        yield from self._move([*(pose for pose in poses if so101.tip(pose)[2] > top + 0.002), touching], _LANDED)
        if so101.tip(self._arm.position)[2] > top + _ON_TOP:
            return False
        yield from self._move(poses[-1:], _WEDGED)
        return bool(np.linalg.norm(so101.tip(self._arm.position) - so101.tip(poses[-1])) <= _OFF_TARGET)

    def _move(self, poses: list[Vector], tolerance: float = _OFF_TARGET) -> Waiting[None]:
        sent = self.time
        command = self._command(Trajectory.through(self._arm.goal, poses, self._speed))
        while self._arm.last_command != command:
            if self.time - sent > _COMMAND_LOST_AFTER:
                raise Interrupted(by_the_world=False)
            yield
        while self.busy:
            yield
        if np.linalg.norm(so101.tip(self._arm.position) - so101.tip(poses[-1])) > tolerance:
            # An arm that its driver stopped has had its goal moved; one that met something has not.
            aimed_there = np.linalg.norm(so101.tip(self._arm.goal) - so101.tip(poses[-1])) <= _OFF_TARGET
            raise Interrupted(by_the_world=bool(aimed_there))


def _beneath(seen: Percept | None) -> bool:
    return seen is not None and any(feature.name == BENEATH and feature.value for feature in seen.features)


def _free(seen: Percept | None, x: int, y: int) -> bool:
    return seen is not None and not (0 <= x < seen.columns and y < seen.rows and seen.cells[y * seen.columns + x])
