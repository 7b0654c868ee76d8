"""The arm_simulator node: the far end of the wire, a camera, and the owner of /clock."""

import math
import threading
import time
from pathlib import Path
from typing import Any

from anticipatory_robot.msg import Pain, Percept
from anticipatory_robot.srv import LocateBlocks
from geometry_msgs.msg import Point
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_srvs.srv import Trigger

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.calibration import read_calibration
from anticipatory_learning.devices.settings import CONTROL_PERIOD, MotionSettings
from anticipatory_learning.ros import messages, readings
from anticipatory_learning.ros.images import image_message
from anticipatory_learning.ros.node import NEWEST, StackNode, run_node
from anticipatory_learning.ros.parameters import EmulatorSettings
from anticipatory_learning.storage.documents import read_document, write_document
from anticipatory_learning.storage.run_directory import SIMULATOR
from anticipatory_learning.table import Table
from anticipatory_learning.vision.frames import Frame
from anticipatory_learning.worlds.pseudo_terminal import PseudoTerminal
from anticipatory_learning.worlds.rig import Rig
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings

_PATIENCE = 0.5  # s of the steady clock to wait for a node before going on without it
_DRIVER_PATIENCE = 10.0
_WATCHDOG_LAG = 0.15  # s of robot time
_IDLE_AFTER = 1.0  # s of robot time without motion, from when time passes at real speed
_SETTLED_AFTER = 0.1


class _Follower:
    """How far another node has got, by the stamps of what it publishes."""

    def __init__(self) -> None:
        self._news = threading.Condition()
        self._reached, self._heard = -math.inf, -math.inf

    def hear(self, message: Any) -> None:
        with self._news:
            self._reached, self._heard = readings.seconds(message.header.stamp), time.monotonic()
            self._news.notify()

    def wait_until(self, robot_time: float) -> None:
        with self._news:
            if time.monotonic() - self._heard < 2 * _PATIENCE:
                self._news.wait_for(lambda: self._reached >= robot_time - 1e-6, _PATIENCE)


class ArmSimulatorNode(StackNode):
    """Each telemetry request from the driver lets one control period pass."""

    def __init__(self) -> None:
        super().__init__("arm_simulator")
        self._settings, wiring = self.settings(RigSettings), self.settings(EmulatorSettings)
        calibration = read_calibration(wiring.calibration) if wiring.calibration else SIMULATED_CALIBRATION
        self._rig = Rig(self._settings, self.settings(Table), self.settings(MotionSettings), calibration)
        if self.run_directory and self.run_directory.simulator.exists():
            with read_document(self.run_directory.simulator, SIMULATOR) as snapshot:
                self._rig.restore(snapshot)
        self._physics = threading.Lock()
        self._watchdog, self._vision = _Follower(), _Follower()
        self._moved_at = self._pictured_at = self._due = -math.inf
        self._clock_ticks = self.create_publisher(Clock, "/clock", 10)
        self._images = self.create_publisher(Image, "image_raw", 2)
        self.create_subscription(Pain, "pain", self._watchdog.hear, NEWEST)
        self.create_subscription(Percept, "percept", self._vision.hear, NEWEST)
        self.create_service(LocateBlocks, "~/locate_blocks", self._locate_blocks)
        self.create_service(Trigger, "~/meddle", self._meddle)
        self._rig.picture()  # the first is slow, and must not keep a driver waiting
        self._terminal = PseudoTerminal(self._rig.bus.answer, Path(wiring.port) if wiring.port else None)
        self.get_logger().debug(f"The servos answer on {self._terminal.device}")

    def run(self, executor: Any) -> None:
        listener = threading.Thread(target=executor.spin)
        listener.start()
        try:
            self._await_driver()
            while not self.stopping:
                self._period()
            deadline = time.monotonic() + self.settings(MotionSettings).parking_time
            while self._terminal.connected and time.monotonic() < deadline:
                self._period()
        finally:
            executor.shutdown()
            listener.join()

    def close(self) -> None:
        self._terminal.close()
        self._rig.close()
        self._store()

    def _await_driver(self) -> None:
        """Time that passed without it would look like a power cut."""
        deadline = time.monotonic() + _DRIVER_PATIENCE
        while not (self._terminal.connected or self.stopping) and time.monotonic() < deadline:
            self._terminal.serve(CONTROL_PERIOD)

    def _period(self) -> None:
        rig = self._rig
        self._clock_ticks.publish(Clock(clock=messages.header_at(rig.time).stamp))
        self._serve_driver()
        if not self.stopping and not self._settings.real_time:
            self._watchdog.wait_until(rig.time - _WATCHDOG_LAG)
        with self._physics:
            rig.advance()
        if not rig.still:
            self._moved_at = rig.time
        elif math.isclose(rig.time - self._moved_at, _SETTLED_AFTER, abs_tol=1e-6):
            self._store()
        if rig.picture_due and not self.stopping and self._images.get_subscription_count():
            self._publish_picture()

    def _serve_driver(self) -> None:
        """Until it has asked for telemetry and, if time passes at real speed, until the period is over."""
        # A driver that is parking does not wait for the clock, so time must go in step with it.
        rig, terminal, real_time = self._rig, self._terminal, self._settings.real_time and not self.stopping
        began, polls = time.monotonic(), rig.bus.polls
        idle = rig.time - self._moved_at > _IDLE_AFTER and not self.stopping
        paced = real_time or idle or not terminal.connected
        self._due = max(self._due + CONTROL_PERIOD, began) if paced else began
        while True:
            awaited = terminal.connected and rig.bus.polls == polls and not real_time
            left = (began + _PATIENCE if awaited else self._due) - time.monotonic()
            if left > 0 or paced:
                terminal.serve(left)
            if left <= 0:
                return

    def _publish_picture(self) -> None:
        picture = self._rig.picture()
        if not self._settings.real_time:
            self._vision.wait_until(self._pictured_at)
        self._pictured_at = self._rig.time
        self._images.publish(
            image_message(Frame(picture, "rgb8"), messages.header_at(self._rig.time, "camera_optical"))
        )

    def _store(self) -> None:
        burnt = ", ".join(name for name, servo in zip(so101.NAMES, self._rig.bus.servos) if servo.burnt)
        self.warn_once("damage", burnt and f"Damage to the arm: burnt {burnt}.")
        if self.run_directory:
            with self.storing():
                write_document(self.run_directory.simulator, SIMULATOR, self._rig.snapshot())

    def _meddle(self, _: Any, response: Any) -> Any:
        with self._physics:
            moved = next((colour for colour in self._rig.scenery.blocks if self._rig.meddle(colour)), "")
        response.success, response.message = (
            bool(moved),
            f"Moved {moved}." if moved else "No block is clear of the hand.",
        )
        return response

    def _locate_blocks(self, _: Any, response: Any) -> Any:
        with self._physics:
            blocks = self._rig.blocks()
        response.colours = [block.colour for block in blocks]
        response.centres = [Point(**dict(zip("xyz", block.centre))) for block in blocks]
        response.x, response.y = ([block.cell[axis] for block in blocks] for axis in (0, 1))
        response.resting = [block.resting for block in blocks]
        return response


def main() -> int:
    return run_node(ArmSimulatorNode)


if __name__ == "__main__":
    raise SystemExit(main())
