"""The reach_goal action: one goal at a time, with feedback and cancel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from anticipatory_robot.action import ReachGoal
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from anticipatory_learning.ros.node import StackNode
from anticipatory_learning.rules.pursuit import Pursuit


@dataclass
class Goal:
    handle: Any
    ended: Future
    pursuit: Pursuit | None = None

    def progress(self) -> dict[str, int]:
        return {"steps": self.pursuit.steps, "replans": self.pursuit.replans} if self.pursuit else {}


class GoalServer:
    """Every goal is accepted, because only a result can say what was wrong with it."""

    def __init__(self, node: StackNode, objection: Callable[[Any], str], arrived: Callable[[], None]) -> None:
        self._node, self._objection, self._arrived = node, objection, arrived
        self.goal: Goal | None = None
        self._server = ActionServer(
            node,
            ReachGoal,
            "reach_goal",
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def report(self, remaining: list[str], waiting_for: str) -> None:
        if self.goal:
            feedback = ReachGoal.Feedback(remaining=remaining, waiting_for=waiting_for, **self.goal.progress())
            self.goal.handle.publish_feedback(feedback)

    def honour_cancel(self) -> None:
        if self.goal and self.goal.handle.is_cancel_requested:
            self.end(False, "Cancelled.")

    def end(self, reached: bool, message: str) -> None:
        if goal := self.goal:
            self.goal = None
            goal.ended.set_result(ReachGoal.Result(reached=reached, message=message, **goal.progress()))
            self._node.executor.wake()

    async def _execute(self, handle: Any) -> Any:
        if objection := self._objection(handle.request):  # which leaves a goal in progress alone
            handle.abort()
            return ReachGoal.Result(message=objection)
        self.end(False, "A newer goal has replaced this one.")
        self.goal = goal = Goal(handle, Future(executor=self._node.executor))
        self._arrived()
        result = await goal.ended
        if result.reached:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return result
