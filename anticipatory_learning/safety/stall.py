"""Telling a blocked joint from one that is working hard."""

import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.so101 import GRIPPER, NAMES, Vector
from anticipatory_learning.devices.sts3215 import RADIANS_PER_TICK as TICK
from anticipatory_learning.safety.settings import SafetySettings

_NEAR, _FAR, _PROGRESS = 10 * TICK, 50 * TICK, 8 * TICK
_SATURATED = 0.9


class Lag:
    """Which joints have stood for `patience` while their goals moved on by more than `behind`."""

    def __init__(self, joints: int, patience: float, behind: float) -> None:
        self._patience, self._behind = patience - 1e-6, behind
        self._since, self._position, self._goal, self._last_goal = (np.full(joints, np.nan) for _ in range(4))

    def lagging(self, time: float, position: Vector, goal: Vector) -> NDArray[np.bool_]:
        moved = np.abs(position - self._position) > self._behind / 10
        lead = np.minimum(np.abs(goal - self._goal), np.abs(goal - position))
        behind = lead > self._behind
        self._since[lead < self._behind / 5] = time  # no joint follows a goal that only creeps
        idle, self._last_goal = (goal == self._last_goal) & ~behind & ~np.isnan(position), goal
        afresh = moved | idle | ~(self._since <= time) | np.isnan(self._position)
        self._since[afresh], self._position[afresh], self._goal[afresh] = time, position[afresh], goal[afresh]
        return np.asarray(behind & (time - self._since >= self._patience))


class StallDetector:
    def __init__(self, settings: SafetySettings) -> None:
        self._settings = settings
        self._since = np.full(len(NAMES), np.inf)
        self._where = np.zeros(len(NAMES))
        self._lag = Lag(len(NAMES), settings.stall_time + 0.04, 40 * TICK)  # a slow joint is long in straining

    def stalled(self, motors: MotorState) -> str | None:
        """The joint that has strained, or stood, for too long without getting nearer its goal."""
        error = motors.goal - motors.position
        driven = motors.output_limit > 0
        driven[GRIPPER] &= error[GRIPPER] > 0  # jaws that cannot close are holding something
        saturated = (np.abs(error) > _NEAR) & (np.abs(motors.load) >= _SATURATED * motors.output_limit)
        hungry = (np.abs(error) > _FAR) & (motors.current > self._settings.stall_current)
        straining = (saturated | hungry) & driven
        progressed = (motors.position - self._where) * np.sign(error) > _PROGRESS
        restart = straining & (progressed | (self._since > motors.time))
        self._since[restart], self._where[restart] = motors.time, motors.position[restart]
        self._since[~straining & ~np.isnan(error)] = np.inf  # a lost reading is no sign of relief
        stalled = motors.time - self._since >= self._settings.stall_time - 1e-6
        stalled |= self._lag.lagging(motors.time, motors.position, motors.goal) & driven & motors.busy
        return NAMES[int(stalled.argmax())] if stalled.any() else None
