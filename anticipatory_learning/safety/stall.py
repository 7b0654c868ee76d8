"""Telling a blocked joint from one that is working hard."""

import numpy as np

from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.so101 import GRIPPER, NAMES
from anticipatory_learning.devices.sts3215 import RADIANS_PER_TICK as TICK
from anticipatory_learning.safety.settings import SafetySettings

_NEAR, _FAR, _PROGRESS = 10 * TICK, 50 * TICK, 8 * TICK
_SATURATED = 0.9


class StallDetector:
    def __init__(self, settings: SafetySettings) -> None:
        self._settings = settings
        self._since = np.full(len(NAMES), np.inf)
        self._where = np.zeros(len(NAMES))

    def stalled(self, motors: MotorState) -> str | None:
        """The joint that has strained for too long without getting nearer its goal."""
        error = motors.goal - motors.position
        saturated = (np.abs(error) > _NEAR) & (np.abs(motors.load) >= _SATURATED * motors.output_limit)
        hungry = (np.abs(error) > _FAR) & (motors.current > self._settings.stall_current)
        straining = (saturated | hungry) & (motors.output_limit > 0)
        straining[GRIPPER] &= error[GRIPPER] > 0  # jaws that cannot close are holding something
        progressed = (motors.position - self._where) * np.sign(error) > _PROGRESS
        restart = straining & (progressed | np.isinf(self._since))
        self._since[restart], self._where[restart] = motors.time, motors.position[restart]
        self._since[~straining & ~np.isnan(error)] = np.inf  # a lost reading is no sign of relief
        joint = int(self._since.argmin())
        return NAMES[joint] if motors.time - self._since[joint] >= self._settings.stall_time - 1e-6 else None
