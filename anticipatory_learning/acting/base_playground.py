"""The Create 2 as play meets it."""

import cmath
import math
from collections.abc import Callable

import numpy as np

from anticipatory_learning.acting.playground import ASK_AGAIN_AFTER, PLAY_PERIOD, Playground
from anticipatory_learning.devices.base_state import STILL, BaseState, Supply, Velocity
from anticipatory_learning.devices.open_interface import TRACK
from anticipatory_learning.devices.so101 import Vector

_WHEEL_SPEED, _FED = 0.17, 0.9  # m/s; of the charge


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
        if fed and not 0 <= self.time - self._asked_at < ASK_AGAIN_AFTER:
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
