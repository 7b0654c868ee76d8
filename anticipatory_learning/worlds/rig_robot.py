"""The whole eye-hand robot in one process: the stack's cores, joined by calls where it has topics."""

from anticipatory_learning.acting.executor import Executor
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.devices import so101
from anticipatory_learning.devices.arm import Arm
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.settings import ArmSettings, MotionSettings
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import DeviceError
from anticipatory_learning.percept import Experience, Percept
from anticipatory_learning.safety.commands import checked_trajectory
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.safety.watchdog import Watchdog
from anticipatory_learning.table import Table
from anticipatory_learning.vision.grid import GridVision
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.worlds.rig import Rig
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings
from anticipatory_learning.worlds.servo_emulator import EmulatedBus

_LONGEST_STEP = 1800.0  # s of robot time, which is enough to cool down in


class Wire:
    """A serial port whose other end is an emulated bus."""

    def __init__(self, bus: EmulatedBus) -> None:
        self._bus, self._replies = bus, b""

    def write(self, data: bytes) -> int:
        self._replies += self._bus.answer(data)
        return len(data)

    def read(self, size: int) -> bytes:
        data, self._replies = self._replies[:size], self._replies[size:]
        return data

    def reset_input_buffer(self) -> None:
        self._replies = b""


class RigRobot:
    def __init__(self, settings: RigSettings) -> None:
        self._table, motion = Table(), MotionSettings()
        self.rig = Rig(settings, self._table, motion)
        bus = ServoBus(Wire(self.rig.bus))
        self.arm = Arm(bus, SIMULATED_CALIBRATION, ArmSettings(confirmed=True), motion, self._table)
        self.watchdog = Watchdog(SafetySettings(), lambda: self.rig.time)
        self._vision = GridVision.of_rig(VisionSettings.pick(settings.camera_parameters(self._table)), self._table)
        self._motors = self.arm.tick(self.rig.time)
        self._commands = 0
        self._percept: Percept | None = None
        self.waiting_for = ""
        self.experiences: list[Experience] = []
        self.executor = Executor(self, self._table, motion, ExecutorSettings())

    def tick(self) -> None:
        self.rig.advance()
        self._motors = self.arm.tick(self.rig.time)
        self.watchdog.sense(self._motors)
        pain = self.watchdog.pain
        self.arm.obey(pain.reflex)
        self.executor.feel(pain)
        self.executor.sense(self._motors)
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

    def command(self, trajectory: Trajectory) -> int:
        self._commands += 1
        times, points = trajectory.times.tolist(), trajectory.points.tolist()
        safe = checked_trajectory(so101.NAMES, times, points, self._motors.goal, self._table.table_height)
        self.arm.follow(safe, self._commands)
        return self._commands

    def record(self, experience: Experience) -> None:
        self.experiences.append(experience)

    def invite(self, percept: Percept) -> None:
        self._percept, self.waiting_for = percept, ""

    def wait_for(self, reason: str) -> None:
        self._percept, self.waiting_for = None, reason
