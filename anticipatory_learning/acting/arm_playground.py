"""The SO-101 as play meets it."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np

from anticipatory_learning.acting.playground import ASK_AGAIN_AFTER, PLAY_PERIOD, Playground
from anticipatory_learning.acting.settings import PlaygroundSettings
from anticipatory_learning.devices import paths, so101
from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Table

_CLEARANCE, _OFF_THE_BASE = 0.08, 0.12  # m, for the open jaw and for sag; m
_SLACK = 0.1  # rad


class ArmPlayground(Playground):
    """A box in joint space, so that the way between two safe poses is safe too."""

    motors = len(so101.NAMES)

    def __init__(
        self, send: Callable[[Trajectory], object], settings: PlaygroundSettings, table: Table, motion: MotionSettings
    ) -> None:
        self._send, self._table, self._speed = send, table, motion.joint_speed
        low, high = np.reshape(settings.play_limits, (-1, 2)).T
        _check_box(low, high, table)
        self._middle, self._reach = (low + high) / 2, (high - low) / 2
        self._position = self._goal = self._target = self._middle
        self._busy, self._asked_at = False, -math.inf

    def read(self, motors: MotorState) -> None:
        if np.isfinite(motors.position).all():
            self.time, self._position, self._goal, self._busy = motors.time, motors.position, motors.goal, motors.busy

    def enter(self) -> str:
        if not self._busy and (np.abs(self._goal - self._middle) <= self._reach + _SLACK).all():
            self._target, self._asked_at = self._goal, -math.inf
            return ""
        if not self._busy and not 0 <= self.time - self._asked_at < ASK_AGAIN_AFTER:
            self._asked_at = self.time
            self._send(
                Trajectory.through(self._goal, [*paths.rise(self._goal, self._table), self._middle], self._speed)
            )
        return "the arm to reach its place"

    def sense(self) -> tuple[Vector, Vector]:
        sensors, applied = ((pose - self._middle) / self._reach for pose in (self._position, self._target))
        return sensors.clip(-2, 2), applied.clip(-2, 2)

    def command(self, commands: Vector) -> None:
        stride = self._speed * PLAY_PERIOD
        self._target = self._target + (self._middle + self._reach * commands - self._target).clip(-stride, stride)
        self._send(Trajectory(np.array([PLAY_PERIOD]), self._target[np.newaxis]))


def _check_box(low: Vector, high: Vector, table: Table) -> None:
    for joint, least, most in zip(so101.JOINTS, low, high):
        if not joint.low <= least < most <= joint.high:
            raise InputError(
                f"play_limits must give {joint.name} a low and a higher end, within {joint.low} to {joint.high}."
            )
    for bends in product(*np.linspace(low, high, 7).T[so101.LIFT : so101.ROLL]):
        *_, wrist, hand, tip = so101.skeleton(np.array([0, *bends, 0, 0]))
        if min(wrist[2], hand[2], tip[2]) < table.table_height + _CLEARANCE:
            raise InputError(f"play_limits let the hand come within {_CLEARANCE} m of the table: narrow them.")
        if np.linalg.norm(tip - so101.JOINTS[0].offset) < _OFF_THE_BASE:
            raise InputError("play_limits let the hand come close to the arm's own base: narrow them.")
