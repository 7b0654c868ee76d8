"""Calibrating a simulated rig, as `anticipate calibrate` would a real one."""

import numpy as np

from anticipatory_learning.calibrating.guarded_arm import Wiring
from anticipatory_learning.devices.calibration import Calibration
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.vision.frames import Picture
from anticipatory_learning.worlds.rig import Rig
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION
from anticipatory_learning.worlds.wire import Wire


class SimulatedBench:
    def __init__(self, rig: Rig, calibration: Calibration = SIMULATED_CALIBRATION) -> None:
        self.rig, self.wiring = rig, Wiring(ServoBus(Wire(rig.bus)), calibration, self._wait)

    def picture(self, since: float) -> Picture | None:
        return np.ascontiguousarray(self.rig.picture()[..., ::-1]) if self.rig.time >= since else None

    def _wait(self, _: list[bytes]) -> float:
        self.rig.advance()
        return self.rig.time
