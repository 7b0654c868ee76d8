"""Joins each kind of watchdog to its robot's topics."""

import time
from collections.abc import Sequence
from typing import Any

from sensor_msgs.msg import BatteryState
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.base_state import STILL, Velocity
from anticipatory_learning.devices.settings import MotionSettings, VelocitySettings
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros import base_messages, messages, readings
from anticipatory_learning.ros.node import StackNode
from anticipatory_learning.ros.telemetry import ANY_SENSOR, StampClock
from anticipatory_learning.safety.arm_watchdog import ArmWatchdog
from anticipatory_learning.safety.base_watchdog import BaseWatchdog
from anticipatory_learning.safety.create_watchdog import CreateWatchdog
from anticipatory_learning.safety.joint_watchdog import JointWatchdog
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import BaseLimits, BodySettings, SafetySettings
from anticipatory_learning.safety.watchdog import Watchdog
from anticipatory_learning.table import Table

_OLDEST_TRAJECTORY = 5.0  # s of robot time


class Outputs:
    """The only way to a motor."""

    def __init__(self, node: StackNode) -> None:
        self.node, self._stamped = node, node.settings(VelocitySettings).stamped_cmd_vel
        self._twists = node.create_publisher(base_messages.twist_type(self._stamped), "cmd_vel_safe", 5)
        self._trajectories = node.create_publisher(JointTrajectory, "joint_command_safe", 5)

    def drive(self, velocity: Velocity) -> None:
        header = (
            Header(stamp=self.node.get_clock().now().to_msg(), frame_id=self.node.base_frame) if self._stamped else None
        )
        self._twists.publish(base_messages.twist_message(velocity, header))

    def move(self, trajectory: Trajectory, header: Header, names: Sequence[str]) -> None:
        self._trajectories.publish(messages.trajectory_message(trajectory, header, names))


class Guard:
    """That of a robot which has not been heard yet."""

    title = "robot"

    def __init__(self, outputs: Outputs, latch: Pain | None) -> None:
        self._outputs, self._node = outputs, outputs.node
        self._settings, self._clock = self._node.settings(SafetySettings), StampClock()
        self.watchdog = self._watchdog(latch)

    def _watchdog(self, latch: Pain | None) -> Watchdog:
        return Watchdog(self._settings, time.monotonic, latch)

    def sense(self, message: Any) -> None:
        """Takes its body's telemetry."""

    def drive(self, velocity: Velocity) -> None:
        raise InputError(self.watchdog.pain.explanation or f"The watchdog guards {self.title}, which takes no cmd_vel.")

    def move(self, message: JointTrajectory, by_executor: bool) -> None:
        raise InputError(self.watchdog.pain.explanation or f"The watchdog guards {self.title}, which has no joints.")

    def enforce(self, pain: Pain, heartbeat: bool) -> None:
        """Sends the robot whatever it needs beside the pain message."""

    def _check_stamp(self, message: JointTrajectory, now: float) -> None:
        sent = readings.seconds(message.header.stamp)
        if sent and now and abs(sent - now) > _OLDEST_TRAJECTORY and self.watchdog.pain.reflex is Reflex.NONE:
            raise InputError("Its stamp is not the robot's present time: stamp it now, or leave the stamp at zero.")


class ArmGuard(Guard):
    title = "an SO-101"
    watchdog: ArmWatchdog

    def _watchdog(self, latch: Pain | None) -> Watchdog:
        self._floor = self._node.settings(Table).table_height
        return ArmWatchdog(self._settings, time.monotonic, latch)

    def sense(self, message: Any) -> None:
        self.watchdog.sense(messages.motors_of(message))

    def move(self, message: JointTrajectory, by_executor: bool) -> None:
        self._check_stamp(message, self.watchdog.time)
        trajectory = self.watchdog.admit(*messages.trajectory_parts(message), self._floor, by_executor)
        self._outputs.move(trajectory, message.header, so101.NAMES)


class JointGuard(Guard):
    title = "an arm"
    watchdog: JointWatchdog

    def _watchdog(self, latch: Pain | None) -> Watchdog:
        body, speed = self._node.settings(BodySettings), self._node.settings(MotionSettings).joint_speed
        return JointWatchdog(self._settings, body, speed, time.monotonic, latch)

    def sense(self, message: Any) -> None:
        if self._clock.read(message):
            self.watchdog.sense(self._clock.now, dict(zip(message.name, message.position)))

    def move(self, message: JointTrajectory, by_executor: bool) -> None:
        self._check_stamp(message, self._clock.stamp)
        names, times, points = messages.trajectory_parts(message)
        trajectory = self.watchdog.admit(names, times, points, by_executor)
        self._outputs.move(trajectory, Header(frame_id=message.header.frame_id), names)

    def enforce(self, pain: Pain, heartbeat: bool) -> None:
        for names, halt in self.watchdog.halt() if pain.reflex is not Reflex.NONE else ():
            self._outputs.move(halt, Header(frame_id=messages.WATCHDOG_FRAME), names)


class BaseGuard(Guard):
    title = "a base"
    watchdog: BaseWatchdog
    _sent, _gauged = STILL, False

    def _watchdog(self, latch: Pain | None) -> Watchdog:
        node, body = self._node, self._node.settings(BodySettings)
        watchdog = BaseWatchdog(self._settings, node.settings(BaseLimits), body, time.monotonic, latch)

        def feel(message: BatteryState) -> None:
            unscaled = body.full_percentage == 1 and 1.1 < message.percentage <= 110
            node.warn_once("battery", "A percentage above 1 counts as empty: set full_percentage: 100." * unscaled)
            self._gauged |= message.percentage != 0  # one that has only ever been zero was never filled in
            watchdog.sense_battery(
                time.monotonic(), base_messages.battery_of(message, body.full_percentage * self._gauged)
            )

        node.create_subscription(BatteryState, "battery_state", feel, ANY_SENSOR)
        return watchdog

    def sense(self, message: Any) -> None:
        if self._clock.read(message):
            self.watchdog.sense(base_messages.odometry_state(message, self._clock.now, self.watchdog.state, self._sent))

    def drive(self, velocity: Velocity) -> None:
        self.watchdog.command(velocity)
        if velocity != STILL and (pain := self.watchdog.pain).reflex is not Reflex.NONE:
            raise InputError(pain.explanation)

    def enforce(self, pain: Pain, heartbeat: bool) -> None:
        if (velocity := self.watchdog.velocity(pain)) != self._sent or heartbeat:
            self._sent = velocity
            self._outputs.drive(velocity)


class CreateGuard(BaseGuard):
    title = "a Create 2"
    watchdog: CreateWatchdog

    def _watchdog(self, latch: Pain | None) -> Watchdog:
        return CreateWatchdog(self._settings, self._node.settings(BaseLimits), time.monotonic, latch)

    def sense(self, message: Any) -> None:
        self.watchdog.sense(base_messages.base_of(message))

    def drive(self, velocity: Velocity) -> None:
        super().drive(velocity)
        self.watchdog.velocity(self.watchdog.pain)
        if self.watchdog.refusal:
            raise InputError(self.watchdog.refusal)


GUARDS = {"create2": CreateGuard, "so101": ArmGuard, "base": BaseGuard, "arm": JointGuard}
