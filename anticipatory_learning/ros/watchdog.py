"""The watchdog node: every command passes through it, and its pain messages keep the driver going."""

import math
import time
from dataclasses import asdict
from typing import Any

from anticipatory_robot.msg import MotorState, Pain
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from anticipatory_learning.errors import InputError, StorageError
from anticipatory_learning.ros import messages
from anticipatory_learning.ros.node import LATCHED, StackNode, run_node
from anticipatory_learning.safety import pain
from anticipatory_learning.safety.commands import checked_trajectory
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.safety.watchdog import Watchdog
from anticipatory_learning.storage.documents import read_document, write_document
from anticipatory_learning.storage.run_directory import LATCH
from anticipatory_learning.table import Table

_HEARTBEAT = 0.05  # s of the steady clock between pain messages, at most
_ROBOT_HEARTBEAT = 0.1  # s of robot time, which may run much faster
_EXECUTOR_REACTION = 0.5  # s
_OLDEST_COMMAND = 5.0  # s of robot time


class WatchdogNode(StackNode):
    def __init__(self) -> None:
        super().__init__("watchdog")
        self._floor = self.settings(Table).table_height
        self._stored_latch = self._read_latch()
        self._watchdog = Watchdog(self.settings(SafetySettings), time.monotonic, self._stored_latch)
        self._told: pain.Pain | None = None
        self._told_at = self._user_until = -math.inf
        self._pains = self.create_publisher(Pain, "pain", LATCHED)
        self._safe_commands = self.create_publisher(JointTrajectory, "joint_command_safe", 5)
        self.create_subscription(MotorState, "motor_state", self._sense, 20)
        self.create_subscription(JointTrajectory, "joint_command", self._command, 5)
        self.create_service(Trigger, "~/stop", self._stop)
        self.create_service(Trigger, "~/resume", self._resume)
        self.every(_HEARTBEAT, self._tell)

    def _sense(self, message: MotorState) -> None:
        try:
            motors = messages.motors_of(message)
        except InputError as error:
            self.warn_once("telemetry", str(error))
            return
        self._watchdog.sense(motors)
        if self._watchdog.pain != self._told or abs(motors.time - self._told_at) >= _ROBOT_HEARTBEAT - 1e-6:
            self._tell()

    def _tell(self) -> None:
        motors = self._watchdog.motors
        self._told, self._told_at = self._watchdog.pain, motors.time if motors else 0.0
        self._pains.publish(messages.pain_message(self._told, self._told_at))
        if motors or self._told.latched:  # silence before the driver has started is no news
            self.warn_once("pain", self._told.explanation)
        self._store_latch()

    def _command(self, message: JointTrajectory) -> None:
        motors, sent = self._watchdog.motors, messages.seconds(message.header.stamp)
        by_user = message.header.frame_id != messages.EXECUTOR_FRAME
        if not by_user and time.monotonic() < self._user_until:
            return  # sent before the executor heard of the user's
        try:
            if motors is None or self._watchdog.pain.reflex is not pain.Reflex.NONE:
                raise InputError(self._watchdog.pain.explanation)
            if sent and abs(sent - motors.time) > _OLDEST_COMMAND:
                raise InputError("Its stamp is not the robot's present time: stamp it now, or leave the stamp at zero.")
            trajectory = checked_trajectory(*messages.trajectory_parts(message), motors.goal, self._floor)
        except InputError as error:
            self.warn_once("command", f"Command refused. {error}")
        else:
            self.warn_once("command", "")
            if by_user:
                self._user_until = time.monotonic() + _EXECUTOR_REACTION
            self._safe_commands.publish(messages.trajectory_message(trajectory, message.header))

    def _stop(self, _: Any, response: Any) -> Any:
        self._watchdog.stop()
        self._tell()
        response.success, response.message = True, "Stopped. The arm holds until `anticipate resume`."
        return response

    def _resume(self, _: Any, response: Any) -> Any:
        self._watchdog.resume()
        self._tell()
        remaining = self._watchdog.pain.explanation
        response.success, response.message = (
            not remaining,
            f"Still held. {remaining}" if remaining else "Resumed.",
        )
        return response

    def _read_latch(self) -> pain.Pain | None:
        if not (self.run_directory and self.run_directory.latch.exists()):
            return None
        with read_document(self.run_directory.latch, LATCH) as stored:
            return pain.Pain(**stored["latch"] | {"reflex": pain.Reflex.HOLD}) if stored["latch"] else None

    def _store_latch(self) -> None:
        latch = self._watchdog.latch
        if self.run_directory and latch != self._stored_latch:
            self._stored_latch = latch
            try:
                write_document(self.run_directory.latch, LATCH, {"latch": latch and asdict(latch)})
            except StorageError as error:  # guarding the arm matters more
                self.warn_once("latch", str(error))


def main() -> int:
    return run_node(WatchdogNode)


if __name__ == "__main__":
    raise SystemExit(main())
