"""Talking to a running stack."""

import os
import time
from collections.abc import Callable
from typing import Any, Self

import rclpy
from anticipatory_robot import msg, srv
from anticipatory_robot.action import ReachGoal
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from std_srvs.srv import Trigger

from anticipatory_learning.errors import AnticipateError
from anticipatory_learning.ros import isolation
from anticipatory_learning.ros.node import LATCHED

_LARGEST_COORDINATE = 2**31 - 1


class NoAnswer(AnticipateError):
    """The stack did not answer in time."""


class StackClient:
    """A context manager. `check` is called while waiting, and may raise to end the wait."""

    def __init__(
        self,
        namespace: str = "/",
        network: bool = False,
        patience: float = 10.0,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        os.environ.update(isolation.environment(network))
        self._namespace, self._patience, self._check = isolation.checked_namespace(namespace), patience, check
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node(
            f"anticipate_{os.getpid()}",
            namespace=self._namespace,
            context=self._context,
            start_parameter_services=False,
        )
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._latest: dict[str, Any] = {}
        self._goals: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._goals:
            self._goals.destroy()
        self._executor.shutdown()
        self.node.destroy_node()
        rclpy.shutdown(context=self._context)

    def wait(self, ready: Callable[[], Any], what: str, patience: float | None = None) -> Any:
        """Returns the first true value of `ready`."""
        deadline = time.monotonic() + (self._patience if patience is None else patience)
        while not (value := ready()):
            self._check()
            if time.monotonic() > deadline:
                raise NoAnswer(
                    f"No answer from {what} in namespace {self._namespace}: start the stack, or name its --namespace."
                )
            self._executor.spin_once(timeout_sec=0.05)
        return value

    def latest(self, kind: type, topic: str, qos: Any = LATCHED) -> Any:
        """The newest message so far, or None. The first call subscribes."""
        if topic not in self._latest:
            self._latest[topic] = None
            self.node.create_subscription(kind, topic, lambda message: self._latest.update({topic: message}), qos)
        return self._latest[topic]

    @property
    def status(self) -> Any:
        return self.latest(msg.LearnerStatus, "learner_status")

    @property
    def situation(self) -> Any:
        return self.latest(msg.Situation, "situation")

    @property
    def pain(self) -> Any:
        return self.latest(msg.Pain, "pain")

    def call(self, kind: Any, service: str, **request: Any) -> Any:
        client = self.node.create_client(kind, service)
        try:
            self.wait(client.service_is_ready, service)
            return self._answer(client.call_async(kind.Request(**request)), service)
        finally:
            self.node.destroy_client(client)

    def tell_watchdog(self, order: str) -> Any:
        return self.call(Trigger, f"watchdog/{order}")

    def block_rests_at(self, colour: str, x: int, y: int) -> bool:
        """By the simulator's own state."""
        truth = self.blocks()
        return (colour, x, y, True) in zip(truth.colours, truth.x, truth.y, truth.resting)

    def blocks(self) -> Any:
        return self.call(srv.LocateBlocks, "arm_simulator/locate_blocks")

    def send_goal(self, colour: str, x: int, y: int, feedback: Callable[[Any], None] = lambda _: None) -> Any:
        self._goals = self._goals or ActionClient(self.node, ReachGoal, "reach_goal")
        self.wait(self._goals.server_is_ready, "rule_learner")
        x, y = (max(-_LARGEST_COORDINATE, min(along, _LARGEST_COORDINATE)) for along in (x, y))
        sent = self._goals.send_goal_async(
            ReachGoal.Goal(colour=colour, x=x, y=y), lambda news: feedback(news.feedback)
        )
        return self._answer(sent, "rule_learner")

    def result(self, handle: Any) -> Any:
        """Waits for as long as the learner is there. Ctrl-C cancels the goal."""
        outcome = handle.get_result_async()
        try:
            self.wait(lambda: outcome.done() or not self._goals.server_is_ready(), "rule_learner", float("inf"))
        except KeyboardInterrupt:
            self._answer(handle.cancel_goal_async(), "rule_learner")
            raise
        return self._answer(outcome, "rule_learner").result

    def _answer(self, future: Any, what: str) -> Any:
        self.wait(future.done, what)
        return future.result()
