"""The executor node: turns a learner's choices into motion, and journals what came of them."""

import math
import time
from dataclasses import replace

from anticipatory_robot import msg
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from anticipatory_learning.acting.executor import STUCK, Executor
from anticipatory_learning.acting.settings import ACTIONS, ExecutorSettings
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import InputError
from anticipatory_learning.percept import Experience, Percept
from anticipatory_learning.ros import messages
from anticipatory_learning.ros.node import LATCHED, LATCHED_STREAM, NEWEST, StackNode, run_node
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.table import Table
from anticipatory_learning.vision.settings import CameraSettings

_CLOCKS_APART = 30.0  # s


class ExecutorNode(StackNode):
    def __init__(self) -> None:
        super().__init__("executor")
        self._journal = Journal(self.run_directory.journal, writable=True) if self.run_directory else None
        self._count = 0 if self._journal is None else len(self._journal)
        self._camera_timeout = self.settings(CameraSettings).camera_timeout
        self._seen = math.inf
        self._now = 0  # robot time (ns)
        self._turn = time.time_ns()  # so that no answer to an earlier executor fits
        self._last_command = 0
        self._commands = self.create_publisher(JointTrajectory, "joint_command", 5)
        self._experiences = self.create_publisher(msg.Experience, "experience", 100)
        self._situations = self.create_publisher(msg.Situation, "situation", LATCHED)
        self._core = Executor(
            self, self.settings(Table), self.settings(MotionSettings), self.settings(ExecutorSettings)
        )
        # Waiting messages are handled in this order, and pain explains why a motion has stopped.
        self.create_subscription(msg.Pain, "pain", lambda pain: self._core.feel(messages.pain_of(pain)), LATCHED_STREAM)
        self.create_subscription(msg.MotorState, "motor_state", self._sense, NEWEST)
        self.create_subscription(msg.Percept, "percept", self._see, 5)
        self.create_subscription(msg.NextAction, "next_action", self._choose, LATCHED)
        self.create_subscription(JointTrajectory, "joint_command_safe", self._notice_command, 5)
        self.every(0.1, self._check_camera)

    def close(self) -> None:
        if self._journal is not None:
            self._journal.close()

    def command(self, trajectory: Trajectory) -> int:
        self._last_command = self._now + (self._now == self._last_command)
        header = Header(stamp=messages.stamp_of(self._last_command), frame_id=messages.EXECUTOR_FRAME)
        self._commands.publish(messages.trajectory_message(trajectory, header))
        return self._last_command

    def record(self, experience: Experience) -> None:
        """Called between actions, so the disk never holds up a motion."""
        experience = (
            replace(experience, number=self._count + 1) if self._journal is None else self._journal.append(experience)
        )
        self._count = experience.number
        self._experiences.publish(messages.experience_message(experience, ACTIONS[experience.action]))

    def invite(self, percept: Percept) -> None:
        self._announce(percept=messages.percept_message(percept, self.base_frame))

    def wait_for(self, reason: str) -> None:
        self.warn_once("stuck", f"Waiting for {reason}" if reason == STUCK else "")
        self._announce(waiting_for=reason)

    def _announce(self, **content: object) -> None:
        self._turn += 1
        header = Header(stamp=messages.stamp_of(self._now))
        self._situations.publish(
            msg.Situation(header=header, turn=self._turn, experiences=self._count, actions=ACTIONS, **content)
        )

    def _sense(self, message: msg.MotorState) -> None:
        try:
            motors = messages.motors_of(message)
        except InputError as error:
            self.warn_once("telemetry", str(error))
            return
        self._now = messages.nanoseconds(message.header.stamp)
        self._core.sense(motors)

    def _see(self, message: msg.Percept) -> None:
        try:
            percept = messages.percept_of(message)
            if self._now and abs(percept.time - self._now / 1e9) > _CLOCKS_APART:
                raise InputError(
                    "The camera's stamps are not the robot's time, so the arm waits: set both to one clock."
                )
        except InputError as error:
            self.warn_once("percept", str(error))
            return
        self._seen = time.monotonic()
        self._core.see(percept)

    def _choose(self, message: msg.NextAction) -> None:
        if message.turn == self._turn:
            self._core.choose(message.action)

    def _notice_command(self, message: JointTrajectory) -> None:
        if message.header.frame_id != messages.EXECUTOR_FRAME:
            self._core.give_way()

    def _check_camera(self) -> None:
        if time.monotonic() - self._seen > self._camera_timeout:
            self._seen = math.inf
            self._core.see(None)


def main() -> int:
    return run_node(ExecutorNode)


if __name__ == "__main__":
    raise SystemExit(main())
