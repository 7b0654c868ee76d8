"""The whole eye-hand robot in one process: the stack's cores, joined by calls where it has topics."""

from anticipatory_learning.acting.arm_body import ArmBody
from anticipatory_learning.acting.executor import Executor
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.devices import so101
from anticipatory_learning.devices.arm import Arm
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.settings import ArmSettings, MotionSettings
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import DeviceError
from anticipatory_learning.percept import Experience, Percept
from anticipatory_learning.safety.arm_watchdog import ArmWatchdog
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.table import Table
from anticipatory_learning.vision.grid import GridVision
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.worlds.rig import Rig
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings
from anticipatory_learning.worlds.wire import Wire

_LONGEST_STEP = 1800.0  # s of robot time, which is enough to cool down in


class RigRobot:
    def __init__(self, settings: RigSettings) -> None:
        self._table, motion = Table(), MotionSettings()
        self.rig = Rig(settings, self._table, motion)
        self.wire = Wire(self.rig.bus)
        self.arm = Arm(ServoBus(self.wire), SIMULATED_CALIBRATION, ArmSettings(confirmed=True), motion, self._table)
        self.watchdog = ArmWatchdog(SafetySettings(), lambda: self.rig.time)
        self._vision = GridVision.of_rig(VisionSettings.pick(settings.camera_parameters(self._table)), self._table)
        self._commands = 0
        self._percept: Percept | None = None
        self.waiting_for = ""
        self.experiences: list[Experience] = []
        self._body = ArmBody(self._command, self._table, motion, ExecutorSettings())
        self.executor = Executor(self, self._body, ExecutorSettings())

    def tick(self) -> None:
        self.rig.advance()
        motors = self.arm.tick(self.rig.time)
        self.watchdog.sense(motors)
        pain = self.watchdog.pain
        self.arm.obey(pain.reflex)
        self.executor.feel(pain)
        self._body.sense(motors)
        self.executor.sense()
        # No picture taken in motion is ever used, and rendering is most of the cost.
        if self.rig.picture_due and not self.arm.busy:
            self.executor.see(self._vision.perceive(self.rig.picture()[..., ::-1], self.arm.holding, self.rig.time))

    def percept(self) -> Percept:
        """Runs until the executor asks for an action."""
        deadline = self.rig.time + _LONGEST_STEP
        while self._percept is None:
            if self.rig.time > deadline or self.watchdog.latch:
                raise DeviceError(f"The simulated arm is waiting for {self.waiting_for}")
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

    def _command(self, trajectory: Trajectory) -> int:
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
