"""A robot as play meets it: sensors and commands from -1 to 1, none of which leads out of a safe space."""

import cmath
import math
from collections.abc import Callable
from itertools import product

import numpy as np

from anticipatory_learning.acting.settings import PlaygroundSettings
from anticipatory_learning.devices import paths, so101
from anticipatory_learning.devices.base_state import STILL, BaseState, Supply, Velocity
from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.open_interface import TRACK
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Table

PLAY_PERIOD = 0.1  # s
_CLEARANCE, _OFF_THE_BASE = 0.08, 0.12  # m, for the open jaw and for sag; m
_ASK_AGAIN_AFTER, _SLACK = 3.0, 0.1  # s; rad
_WHEEL_SPEED, _FED = 0.17, 0.9  # m/s; of the charge


class Playground:
    """`time` is that of the latest telemetry."""

    motors, time, held_up = 0, math.nan, False

    def enter(self) -> str:
        """Does what is needed before play, and says what is still awaited."""
        raise NotImplementedError

    def sense(self) -> tuple[Vector, Vector]:
        """The sensors, and the last command as it really was."""
        raise NotImplementedError

    def command(self, commands: Vector) -> None:
        raise NotImplementedError

    def halt(self) -> None:
        """A motion that is under way may finish."""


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
        if not self._busy and not 0 <= self.time - self._asked_at < _ASK_AGAIN_AFTER:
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


class BasePlayground(Playground):
    """A circle about where play began, at whose edge it turns back. It asks for no reversing, which is blind."""

    motors = 2

    def __init__(self, drive: Callable[[Velocity], None], undock: Callable[[], None], radius: float) -> None:
        self._drive, self._undock, self._radius = drive, undock, radius
        self._state = self._earlier = BaseState()
        self._middle: complex | None = None
        self._asked_at = -math.inf

    def read(self, state: BaseState) -> None:
        self._state, self.time = state, state.running_time
        self.held_up = state.on_charger

    def enter(self) -> str:
        state = self._earlier = self._state
        if state.plugged_in:
            return "the charger's cable to be pulled out"
        if not state.docked:
            self._middle = complex(state.x, state.y) if self._middle is None else self._middle
            return ""
        fed = state.battery.share >= _FED or state.battery.supply is Supply.FULL
        if fed and not 0 <= self.time - self._asked_at < _ASK_AGAIN_AFTER:
            self._asked_at = self.time
            self._undock()
        return "the battery to charge"

    def sense(self) -> tuple[Vector, Vector]:
        now, earlier, self._earlier = self._state, self._earlier, self._state
        rolled = np.array([now.left_travel - earlier.left_travel, now.right_travel - earlier.right_travel])
        speeds = rolled / max(now.running_time - earlier.running_time, PLAY_PERIOD / 2) / _WHEEL_SPEED
        return speeds.clip(-2, 2), np.array([now.left_command, now.right_command]) / _WHEEL_SPEED

    def command(self, commands: Vector) -> None:
        state, (left, right) = self._state, (_WHEEL_SPEED * commands).tolist()
        away = complex(state.x, state.y) - (self._middle or 0)
        outwards = away * cmath.rect(1, -state.heading)
        speed, turn = max(left + right, 0) / 2, (right - left) / TRACK
        if abs(away) >= self._radius and outwards.real > 0:
            speed, turn = 0.0, -math.copysign(max(abs(left), abs(right)) * 2 / TRACK, outwards.imag)
        self._drive(STILL if state.docked else Velocity(speed * (not (state.bumpers or state.cliffs)), turn))

    def halt(self) -> None:
        self._drive(STILL)
