"""A rig's whole sense of sight: the grid, the felt hand, and the watch on the camera."""

from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.percept import Percept
from anticipatory_learning.table import Table
from anticipatory_learning.vision.camera_watch import FreezeWatch, KnockWatch
from anticipatory_learning.vision.frames import Frame
from anticipatory_learning.vision.grid import GridVision
from anticipatory_learning.vision.hand import HandSense
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.vision.shapes import ShapeVision

FROZEN = "The camera's picture has frozen, so the arm waits: restart its driver, or plug it in again."
KNOCKED = (
    "The marker is not seen where the hand is, so the arm waits. If the camera has moved, put it back, "
    "or run `anticipate calibrate` again."
)


class Eyes:
    def __init__(self, settings: VisionSettings, table: Table) -> None:
        self.vision = (ShapeVision if settings.perception == "shapes" else GridVision).of_rig(settings, table)
        self._feel, self.freeze = HandSense(settings, table), FreezeWatch()
        self._knock = KnockWatch(
            settings.knock_tolerance, set(zip(settings.blind_cells[::2], settings.blind_cells[1::2]))
        )
        self.trouble = ""

    def look(self, frame: Frame, time: float, motors: MotorState | None = None) -> Percept | None:
        """None while there is `trouble`, since a false percept would be learnt from."""
        hand, holding = self._feel(motors) if motors else None, bool(motors and motors.holding)
        if self.freeze.frozen(frame, time, hand):
            self.trouble = FROZEN
            return None
        percept = self.vision.perceive(frame, holding, time, hand)
        if hand and self.vision.sight and not percept.unformed:
            self._knock.judge(time, hand, self.vision.sight.marker, self.vision.in_view, holding)
        self.trouble = KNOCKED * self._knock.knocked
        return None if self.trouble else percept
