"""Joins each kind of body that the executor can move to its topics."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from anticipatory_learning.acting.arm_body import ArmBody
from anticipatory_learning.acting.base_body import BaseBody
from anticipatory_learning.acting.body import Body
from anticipatory_learning.acting.joint_body import JointBody
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.devices import so101
from anticipatory_learning.devices.base_state import STILL, Velocity
from anticipatory_learning.devices.settings import MotionSettings, VelocitySettings
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.ros import base_messages, messages, readings
from anticipatory_learning.ros.node import StackNode
from anticipatory_learning.ros.telemetry import ANY_SENSOR, StampClock
from anticipatory_learning.safety.settings import BodySettings
from anticipatory_learning.table import Table


class Bodies:
    """`give_way` is called whenever somebody else commands the robot."""

    def __init__(self, node: StackNode, give_way: Callable[[], None]) -> None:
        self._node, self._give_way = node, give_way
        self._stamped = node.settings(VelocitySettings).stamped_cmd_vel
        self.now = 0
        """The stamp of the latest telemetry (ns)."""
        self._last_command, self._clock = 0, StampClock()
        self._unechoed: deque[Velocity] = deque(maxlen=50)
        twist = base_messages.twist_type(self._stamped)
        self._trajectories = node.create_publisher(JointTrajectory, "joint_command", 5)
        self._twists = node.create_publisher(twist, "cmd_vel", 5)
        node.create_subscription(JointTrajectory, "joint_command_safe", self._notice_trajectory, 5)
        node.create_subscription(twist, "cmd_vel", self._notice_twist, ANY_SENSOR)

    def make(self, kind: str) -> tuple[Body, Callable[[Any], None]]:
        """The body, and what hands it its telemetry."""
        node, clock = self._node, self._clock
        table, motion, settings = node.settings(Table), node.settings(MotionSettings), node.settings(ExecutorSettings)
        if kind == "so101":
            arm = ArmBody(partial(self.move, so101.NAMES), table, motion, settings)
            return arm, lambda message: arm.sense(messages.motors_of(message))
        if kind == "arm":
            body = node.settings(BodySettings)
            joints = JointBody(partial(self.move, body.joint_names), body, motion.joint_speed, settings)
            return joints, lambda state: joints.sense(clock.now, dict(zip(state.name, state.position)))
        base = BaseBody(self.drive, table, settings)
        if kind == "create2":
            return base, lambda state: base.sense(base_messages.base_of(state)._replace(running_time=clock.now))
        return base, lambda odom: base.sense(base_messages.odometry_state(odom, clock.now, None, STILL))

    def note_time(self, telemetry: Any) -> None:
        self.now = readings.nanoseconds(telemetry.header.stamp)
        self._clock.read(telemetry)

    def move(self, names: Sequence[str], trajectory: Trajectory) -> int:
        self._last_command = self.now + (self.now == self._last_command)
        header = Header(stamp=messages.stamp_of(self._last_command), frame_id=messages.EXECUTOR_FRAME)
        self._trajectories.publish(messages.trajectory_message(trajectory, header, names))
        return self._last_command

    def drive(self, velocity: Velocity) -> None:
        self._unechoed.append(velocity)
        header = Header(stamp=messages.stamp_of(self.now), frame_id=self._node.base_frame) if self._stamped else None
        self._twists.publish(base_messages.twist_message(velocity, header))

    def _notice_trajectory(self, message: JointTrajectory) -> None:
        if message.header.frame_id not in (messages.EXECUTOR_FRAME, messages.WATCHDOG_FRAME):
            self._give_way()

    def _notice_twist(self, message: Any) -> None:
        """A twist does not say who sent it, so the executor knows its own by their values."""
        velocity = base_messages.velocity_of(message)
        if velocity not in self._unechoed:
            self._give_way()
            return
        while self._unechoed.popleft() != velocity:
            pass
