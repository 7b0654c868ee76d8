"""A guarded Create 2 in one process: the emulator, the driver's core and the watchdog's, joined by calls."""

from anticipatory_learning.devices.base import Base
from anticipatory_learning.devices.base_state import Velocity
from anticipatory_learning.devices.open_interface import FRAME_PERIOD
from anticipatory_learning.devices.settings import LinkSettings
from anticipatory_learning.safety.create_watchdog import CreateWatchdog
from anticipatory_learning.safety.pain import Pain
from anticipatory_learning.safety.settings import BaseLimits, SafetySettings
from anticipatory_learning.worlds.create_body import CreateBody, Pack
from anticipatory_learning.worlds.create_emulator import CreateEmulator
from anticipatory_learning.worlds.create_quirks import Quirks
from anticipatory_learning.worlds.floor import MIDDLE, Floor, Pose
from anticipatory_learning.worlds.wire import Wire


class CreateRobot:
    def __init__(
        self,
        floor: Floor | None = None,
        pose: Pose = MIDDLE,
        pack: Pack | None = None,
        quirks: Quirks | None = None,
        seed: int = 0,
        body: CreateBody | None = None,
        limits: BaseLimits | None = None,
    ) -> None:
        self.body = body or CreateBody(floor or Floor(), pose, pack or Pack())
        self.emulator = emulator = CreateEmulator(self.body, quirks, seed)
        self.wire = Wire(emulator, emulator.pulse, seed)
        self.driver = Base(self.wire, lambda: emulator.time, LinkSettings().watchdog_timeout)
        self.watchdog = CreateWatchdog(SafetySettings(), limits or BaseLimits(), lambda: emulator.time)
        self.pain = self.watchdog.pain

    def tick(self, command: Velocity | None = None) -> Pain:
        """One frame."""
        self.wire.deliver(self.emulator.advance())
        for state in self.driver.receive(self.wire.read()):
            self.watchdog.sense(state)
        if command is not None:
            self.watchdog.command(command)
        self.pain = pain = self.watchdog.pain
        self.driver.obey(pain.reflex)
        self.driver.drive(self.watchdog.velocity(pain))
        self.driver.tick()
        return pain

    def run(self, seconds: float, command: Velocity | None = None) -> list[Pain]:
        return [self.tick(command) for _ in range(round(seconds / FRAME_PERIOD))]
