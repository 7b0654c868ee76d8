"""The whole eye-hand robot in one process: the stack's cores, joined by calls where it has topics."""

from collections.abc import Mapping
from typing import Any

from anticipatory_learning.acting.arm_body import ArmBody
from anticipatory_learning.acting.executor import Executor
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.devices import so101
from anticipatory_learning.devices.arm import Arm
from anticipatory_learning.devices.calibration import Calibration
from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.settings import ArmSettings, MotionSettings
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import DeviceError
from anticipatory_learning.percept import Experience, Percept
from anticipatory_learning.safety.arm_watchdog import ArmWatchdog
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.table import Table
from anticipatory_learning.vision.eyes import Eyes
from anticipatory_learning.vision.frames import Frame
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.worlds.rig import Rig
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings
from anticipatory_learning.worlds.wire import Wire

_LONGEST_STEP = 1800.0  # s of robot time, which is enough to cool down in


class RigRobot:
    """`parameters` are those that calibration has found. A plain rig needs none."""

    def __init__(self, rig: RigSettings | Rig, parameters: Mapping[str, Any] | None = None) -> None:
        motion = MotionSettings()
        if isinstance(rig, RigSettings):
            parameters = parameters or rig.camera_parameters(Table())
            rig = Rig(rig, Table(), motion)
        values = {"confirmed": True, **(parameters or {})}
        self.rig, self._table, settings = rig, Table.pick(values), ArmSettings.pick(values)
        self.wire = Wire(self.rig.bus)
        calibration = Calibration(SIMULATED_CALIBRATION.servos, settings.joint_directions)
        self.arm = Arm(ServoBus(self.wire), calibration, settings, motion, self._table)
        self.watchdog = ArmWatchdog(SafetySettings(), lambda: self.rig.time)
        self.eyes = Eyes(VisionSettings.pick(values), self._table)
        self._commands = 0
        self._percept: Percept | None = None
        self.waiting_for = ""
        self.experiences: list[Experience] = []
        self._body = ArmBody(self.command, self._table, motion, ExecutorSettings())
        self.executor = Executor(self, self._body, ExecutorSettings())

    def move(self) -> MotorState:
        """One period of the arm, its driver and its watchdog."""
        self.rig.advance()
        motors = self.arm.tick(self.rig.time)
        self.watchdog.sense(motors)
        self.arm.obey(self.watchdog.pain.reflex)
        return motors

    def tick(self) -> None:
        motors = self.move()
        self.executor.feel(self.watchdog.pain)
        self._body.sense(motors)
        self.executor.sense()
        # No picture taken in motion is ever used, and rendering is most of the cost.
        if self.rig.picture_due and not self.arm.busy:
            self.executor.see(self.eyes.look(Frame(self.rig.picture(), "rgb8"), self.rig.time, motors))

    def percept(self) -> Percept:
        """Runs until the executor asks for an action."""
        deadline = self.rig.time + _LONGEST_STEP
        while self._percept is None:
            if self.rig.time > deadline or self.watchdog.latch or self.eyes.trouble:
                raise DeviceError(f"The simulated arm is waiting for {self.waiting_for}. {self.eyes.trouble}".strip())
            self.tick()
        return self._percept

    def step(self, action: int) -> Experience:
        """An action that a rest for cooling cuts short is done again."""
        self.experiences.clear()
        while not self.experiences:
            self.percept()
            self.executor.choose(action)
            self.percept()
        return self.experiences[-1]

    def command(self, trajectory: Trajectory) -> int:
        self._commands += 1
        times, points = trajectory.times.tolist(), trajectory.points.tolist()
        self.arm.follow(self.watchdog.admit(so101.NAMES, times, points, self._table.table_height), self._commands)
        return self._commands

    def record(self, experience: Experience) -> None:
        self.experiences.append(experience)

    def invite(self, percept: Percept) -> None:
        self._percept, self.waiting_for = percept, ""

    def wait_for(self, reason: str) -> None:
        self._percept, self.waiting_for = None, reason
