"""The executor node: turns a learner's choices into motion, and journals what came of them."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from anticipatory_robot import msg
from std_msgs.msg import Empty, Header

from anticipatory_learning.acting.body import Body
from anticipatory_learning.acting.executor import Executor
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.errors import InputError
from anticipatory_learning.percept import Experience, Percept
from anticipatory_learning.ros import messages, readings
from anticipatory_learning.ros.bodies import Bodies
from anticipatory_learning.ros.node import LATCHED, LATCHED_STREAM, NEWEST, StackNode, parameters_of, run_node
from anticipatory_learning.ros.telemetry import Telemetry
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.vision.settings import CameraSettings

_CLOCKS_APART, _HEARTBEAT, _RETRY = 30.0, 0.04, 1.0  # s


class ExecutorNode(StackNode):
    def __init__(self) -> None:
        super().__init__("executor")
        self._journal = Journal(self.run_directory.journal, writable=True) if self.run_directory else None
        self._count = 0 if self._journal is None else len(self._journal)
        self._camera_timeout = self.settings(CameraSettings).camera_timeout
        self._seen = math.inf
        self._turn = time.time_ns()  # so that no answer to an earlier executor fits
        self._body: Body | None = None
        self._core: Executor | None = None
        self._unwritten: Experience | None = None
        self._experiences = self.create_publisher(msg.Experience, "experience", 100)
        self._situations = self.create_publisher(msg.Situation, "situation", LATCHED)
        self._heartbeats = self.create_publisher(Empty, "executor_heartbeat", NEWEST)
        # Waiting messages are handled in this order, and pain explains why a motion has stopped.
        self.create_subscription(msg.Pain, "pain", self._feel, LATCHED_STREAM)
        self._bodies = Bodies(self, self._give_way)
        self.wait_for("a robot's telemetry")
        self._telemetry = Telemetry(self, self._adopt, NEWEST)
        self.create_subscription(msg.Percept, "percept", self._see, 5)
        self.create_subscription(msg.NextAction, "next_action", self._choose, LATCHED)
        self.every(_HEARTBEAT, self._beat)
        self.every(_RETRY, self._write_again)

    def close(self) -> None:
        if self._journal is not None:
            self._journal.close()

    def record(self, experience: Experience) -> None:
        """Called between actions, so the disk never holds up a motion."""
        experience = self._unwritten = replace(experience, number=self._count + 1)
        with self.storing():
            if self._journal is not None:
                self._journal.extend([experience])
            self._count, self._unwritten = experience.number, None
            self._experiences.publish(messages.experience_message(experience, self._actions[experience.action]))

    def invite(self, percept: Percept) -> None:
        if self._unwritten:
            self._announce(waiting_for="room on the disk")
        else:
            self._announce(percept=messages.percept_message(percept, self.base_frame))

    def wait_for(self, reason: str) -> None:
        needs_the_user = reason.endswith(".") and not reason.startswith("the watchdog")
        self.warn_once("stuck", f"Waiting for {reason}" * needs_the_user)
        self._announce(waiting_for=reason)

    @property
    def _actions(self) -> tuple[str, ...]:
        return self._body.actions if self._body else ()

    def _announce(self, **content: object) -> None:
        self._turn += 1
        header = Header(stamp=messages.stamp_of(self._bodies.now))
        self._situations.publish(
            msg.Situation(header=header, turn=self._turn, experiences=self._count, actions=self._actions, **content)
        )

    def _adopt(self, kind: str) -> Callable[[Any], None]:
        self._body, tell_body = self._bodies.make(kind)
        settings = self.settings(ExecutorSettings)
        self._core = core = Executor(self, self._body, settings, camera=kind == "so101" or settings.use_camera)

        def sense(message: Any) -> None:
            self._bodies.note_time(message)
            tell_body(message)
            core.sense()

        return sense

    def _feel(self, message: msg.Pain) -> None:
        if self._core:
            self._core.feel(messages.pain_of(message))

    def _see(self, message: msg.Percept) -> None:
        try:
            percept, now = readings.percept_of(message), self._bodies.now
            if now and abs(percept.time - now / 1e9) > _CLOCKS_APART:
                raise InputError("The camera's stamps are not the robot's time, so it waits: set both to one clock.")
        except InputError as error:
            self.warn_once("percept", str(error))
            return
        self._seen = time.monotonic()
        if self._core:
            self._core.see(percept)

    def _choose(self, message: msg.NextAction) -> None:
        if self._core and message.turn == self._turn and not self._unwritten:
            self._core.choose(message.action)

    def _give_way(self) -> None:
        if self._core:
            self._core.give_way()

    def _write_again(self) -> None:
        if self._core and self._unwritten:
            self.record(self._unwritten)
            if not self._unwritten:
                self._core.ask_again()

    def _beat(self) -> None:
        self._heartbeats.publish(Empty())
        if self._core and time.monotonic() - self._seen > self._camera_timeout:
            self._seen = math.inf
            self._core.see(None)


def _node() -> StackNode:
    parameters = parameters_of("executor")
    if parameters["playing"]:
        from anticipatory_learning.ros.playing_executor import PlayingExecutorNode

        return PlayingExecutorNode()
    if not parameters["roaming"]:
        return ExecutorNode()
    from anticipatory_learning.ros.roaming_executor import RoamingExecutorNode

    return RoamingExecutorNode()


def main() -> int:
    return run_node(_node)


if __name__ == "__main__":
    raise SystemExit(main())
