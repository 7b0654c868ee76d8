"""An arm that is moved step by step from one thread, through the watchdog's core."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.arm import Arm
from anticipatory_learning.devices.calibration import Calibration
from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.parking import park_for_exit
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.settings import CONTROL_PERIOD, ArmSettings, MotionSettings
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import DeviceError
from anticipatory_learning.safety.arm_watchdog import ArmWatchdog
from anticipatory_learning.safety.pain import Reflex
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.table import Table

_AWAKE_AFTER, _RETRIES = 5, 3  # readings


class Wiring(NamedTuple):
    """`wait` lets one control period pass, is given the arm's last words, and returns the time."""

    bus: ServoBus
    calibration: Calibration
    wait: Callable[[list[bytes]], float]


class Blocked(DeviceError):
    """The watchdog has stopped the arm."""


class GuardedArm:
    def __init__(self, wiring: Wiring, settings: ArmSettings, motion: MotionSettings, limits: SafetySettings) -> None:
        self._wiring, self._settings, self.motion, self._limits = wiring, settings, motion, limits
        self._now = wiring.wait([])
        self._watchdog = ArmWatchdog(limits, lambda: self._now)

    def assume(self, directions: Sequence[int], table: Table, floor: float) -> None:
        """Starts afresh from wherever the arm is. No command may take the fingertip below `floor`."""
        self.directions, self._floor = list(directions), floor
        calibration = Calibration(self._wiring.calibration.servos, directions)
        self.arm = Arm(self._wiring.bus, calibration, self._settings, self.motion, table)
        self._watchdog = ArmWatchdog(self._limits, lambda: self._now)
        for _ in range(_AWAKE_AFTER):
            self.tick()

    def tick(self) -> MotorState:
        before, self._now = self._now, self._wiring.wait(self.arm.last_words)
        # After a long computation, one lost reply would pass for a long silence.
        for _ in range(_RETRIES if self._now - before > self._limits.telemetry_timeout / 2 else 1):
            if not np.isnan((motors := self.arm.tick(self._now)).position).any():
                break
        self._watchdog.sense(motors)
        self.arm.obey(self._watchdog.pain.reflex)
        if not np.isnan(motors.position).any():
            self.motors = motors
        return motors

    def moving(self, poses: Sequence[Vector], speed: float = math.inf) -> Iterator[MotorState]:
        """Each reading on the way."""
        route = Trajectory.through(self.arm.goal, poses, min(speed, self.motion.joint_speed))
        self.tick()  # the last reading may be from before a long computation
        self._check()
        self.arm.follow(self._watchdog.admit(so101.NAMES, route.times.tolist(), route.points.tolist(), self._floor))
        while self.arm.busy:
            self.tick()
            self._check()
            yield self.motors

    def move(self, poses: Sequence[Vector]) -> None:
        for _ in self.moving(poses):
            pass

    def recover(self) -> None:
        """Waits out the pause after a stall."""
        self._watchdog.resume()
        for _ in range(round(self._limits.trip_pause / CONTROL_PERIOD) + _AWAKE_AFTER):
            self.tick()

    def park(self) -> str:
        """Returns a warning if the torque had to stay on."""

        def sleep(_: float) -> None:
            self._wiring.wait(self.arm.last_words)

        self.tick()
        return park_for_exit(self.arm, self._watchdog.pain, self._limits, sleep)

    def leave(self) -> None:
        """Whatever the arm does now is what it goes on doing."""
        self._wiring.wait(self.arm.last_words)

    def _check(self) -> None:
        if (pain := self._watchdog.pain).reflex is not Reflex.NONE:
            if pain.reflex is Reflex.REST:
                raise DeviceError(f"Calibration has stopped, because {pain.source} is hot: let it cool.")
            raise Blocked(f"Calibration has stopped. {pain.explanation.partition(', then run')[0]}")
