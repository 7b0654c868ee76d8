"""The rule_learner node: explores, follows goals, and shows what it knows."""

import math
import time
from random import Random
from typing import Any

from anticipatory_robot import msg, srv
from anticipatory_robot.action import ReachGoal
from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionClient

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.percept import Percept
from anticipatory_learning.ros import graph_messages, messages, readings
from anticipatory_learning.ros.goal_server import Goal, GoalServer
from anticipatory_learning.ros.node import LATCHED, StackNode, parameters_of, run_node
from anticipatory_learning.ros.watching import Watching
from anticipatory_learning.rules import percepts
from anticipatory_learning.rules.apprentice import Apprentice
from anticipatory_learning.rules.pursuit import NO_ROUTE, NoRoute, Pursuit
from anticipatory_learning.rules.settings import LearningSettings, RuleSettings
from anticipatory_learning.table import Table
from anticipatory_learning.views import table_scene
from anticipatory_learning.views.scene import Scene


class RuleLearnerNode(StackNode):
    def __init__(self) -> None:
        super().__init__("rule_learner")
        self._settings = self.settings(LearningSettings)
        self._apprentice: Apprentice | None = None
        self._percept: Percept | None = None
        self._situation = msg.Situation(waiting_for="the executor")
        self._answered = -1
        self._pursued: tuple[Pursuit, int] | None = None  # the goal's step in flight, and its number
        self._news_at, self._rest_until = time.monotonic(), -math.inf
        self._status: msg.LearnerStatus | None = None
        self._shown = -1
        self._choices = self.create_publisher(msg.NextAction, "next_action", LATCHED)
        self._statuses = self.create_publisher(msg.LearnerStatus, "learner_status", LATCHED)
        self._graphs = self.create_publisher(msg.RuleGraph, "rule_graph", LATCHED)
        self._watching, self._last_action = Watching(self, self._draw), list[int]()
        self._own_goals = ActionClient(self, ReachGoal, "reach_goal")
        self.create_subscription(PoseStamped, "goal_pose", self._point_out_goal, 1)
        self.create_subscription(msg.Experience, "experience", self._learn, 100)
        self.create_subscription(msg.Situation, "situation", self._consider, LATCHED)
        self.create_service(srv.Predict, "predict", self._predict)
        self.create_service(srv.Plan, "plan", self._plan)
        self._goals = GoalServer(self, self._objection, self._goal_arrived)
        self.every(0.2, self._look_around)

    def close(self) -> None:
        self._save()

    def _save(self) -> None:
        if self._apprentice:
            with self.storing():
                self._apprentice.save()

    def _learn(self, message: msg.Experience) -> None:
        if self._apprentice:
            try:
                self._apprentice.learn(readings.experience_of(message))
            except InputError as error:
                self.warn_once("experience", f"Experience refused. {error}")

    def _consider(self, situation: msg.Situation) -> None:
        self._situation, self._news_at = situation, time.monotonic()
        if not situation.waiting_for:
            if (percept := readings.percept_of(situation.percept)).unformed:  # vision needs the arm to move
                luck = Random(f"{self.settings(RuleSettings).seed} {situation.experiences}")
                action = luck.randrange(len(situation.actions))
                self._choices.publish(msg.NextAction(turn=situation.turn, action=action))
                self._situation = msg.Situation(
                    waiting_for="vision to find the hand and a block", experiences=situation.experiences
                )
                return
            self._percept = percept
            if self._apprentice is None:
                self._apprentice = Apprentice(
                    self._percept, situation.actions, self.settings(RuleSettings), self.run_directory
                )
        self._decide()

    def _objection(self, request: Any) -> str:
        try:
            if self._percept:
                percepts.goal_of(self._percept, request.colour, request.x, request.y)
        except InputError as error:
            return str(error)
        return ""

    def _goal_arrived(self) -> None:
        self._news_at = time.monotonic()
        self._decide()

    def _decide(self) -> None:
        apprentice, percept, situation = self._apprentice, self._percept, self._situation
        self._goals.honour_cancel()
        if apprentice and apprentice.experiences < situation.experiences:
            apprentice.catch_up()
        if apprentice and percept and not situation.waiting_for and situation.turn != self._answered:
            if self._pursued and situation.experiences >= self._pursued[1]:
                self._pursued[0].taken()
                apprentice.count_goal_action()
            self._pursued = None
            goal = self._goals.goal
            action = self._pursue(goal, apprentice, percept) if goal else self._explore(apprentice, percept)
            if action is not None:
                self._answered, self._last_action = situation.turn, [action]
                self._choices.publish(msg.NextAction(turn=situation.turn, action=action))
        self._publish_status()
        if apprentice and apprentice.save_is_due:  # while the arm moves
            self._save()

    def _is_learning(self, apprentice: Apprentice) -> bool:
        return apprentice.learning_actions < self._settings.learning_actions and not apprentice.learner.finished

    def _explore(self, apprentice: Apprentice, percept: Percept) -> int | None:
        if time.monotonic() < self._rest_until or apprentice.learning_actions >= self._settings.learning_actions:
            return None
        action = apprentice.learner.act(percepts.observation_of(percept))
        return None if apprentice.learner.finished else action

    def _pursue(self, goal: Goal, apprentice: Apprentice, percept: Percept) -> int | None:
        request = goal.handle.request
        try:
            wanted = percepts.goal_of(percept, request.colour, request.x, request.y)
            goal.pursuit = pursuit = goal.pursuit or Pursuit(apprentice.learner, wanted, self._settings.most_replans)
            action = pursuit.next_action(percepts.observation_of(percept))
        except (InputError, NoRoute) as error:
            self._goals.end(False, str(error))
            return None
        if action is None:
            self._goals.end(True, f"The {request.colour} thing is at ({request.x}, {request.y}).")
            self._rest_until = time.monotonic() + self._settings.rest_after_goal
            self._save()
        else:
            self._pursued = pursuit, self._situation.experiences + 1
            self._goals.report([apprentice.actions[step] for step in pursuit.remaining], "")
        return action

    def _look_around(self) -> None:
        waited, obstacle = time.monotonic() - self._news_at, self._situation.waiting_for or "the executor"
        if self._goals.goal and waited > self._settings.goal_patience:
            self._goals.end(False, f"Gave up the goal after {waited:.0f} s of waiting for {obstacle.rstrip('.')}.")
        elif waited > 1:
            self._goals.report([], obstacle)
        self._decide()
        self._show()

    def _publish_status(self) -> None:
        if not (apprentice := self._apprentice):
            return
        learner = apprentice.learner
        activity = "goal" if self._goals.goal else learner.phase if self._is_learning(apprentice) else "idle"
        if self._status and (self._status.experiences, self._status.activity) == (
            apprentice.experiences,
            activity,
        ):
            return
        self._status = msg.LearnerStatus(
            header=self._situation.header,
            activity=activity,
            experiences=apprentice.experiences,
            learning_actions=apprentice.learning_actions,
            rules=len(learner.rules),
            edges=len(learner.edges),
            prediction_rate=learner.prediction_rate,
            finished=learner.finished,
        )
        self._statuses.publish(self._status)

    def _show(self) -> None:
        """Nothing is built while nobody is watching."""
        apprentice = self._apprentice
        if apprentice and self._graphs.get_subscription_count() and self._shown != apprentice.experiences:
            self._shown = apprentice.experiences
            self._graphs.publish(graph_messages.graph_message(apprentice.learner, self._situation.header))

    def _draw(self) -> tuple[Scene, str] | None:
        if not (self._apprentice and self._percept):
            return None
        watching, pursuit = self._watching, self._goals.goal and self._goals.goal.pursuit
        plan = (
            list(pursuit.remaining)
            if pursuit
            else self._last_action * self._situation.waiting_for.endswith("to finish")
        )
        known = self._apprentice.learner, watching.layout, self._percept, self.settings(Table)
        return table_scene.eye_hand(*known, plan, watching.click, watching.status), self.base_frame

    def _point_out_goal(self, message: PoseStamped) -> None:
        """rviz's goal tool sends the block that is nearest to the last click, or else to the goal."""
        percept, table, there = self._percept, self.settings(Table), message.pose.position
        if not (self._apprentice and percept and abs(there.x) + abs(there.y) < 100):
            return
        hand, near = self._apprentice.learner.mover, table.place(*(self._watching.click or (there.x, there.y))[:2])
        blocks = [index for index, colour in enumerate(percept.cells) if colour not in (0, hand)]
        x, y = table.cell_at(there.x, there.y)
        if not (blocks and table.contains((x, y))):
            self.get_logger().warning("A goal needs a block in view, and a cell on the table.")
            return
        nearest = min(blocks, key=lambda index: math.dist(divmod(index, percept.columns)[::-1], near))
        self._own_goals.send_goal_async(ReachGoal.Goal(colour=percept.colours[percept.cells[nearest]], x=x, y=y))

    def _starting_point(self, given: msg.Percept) -> tuple[Apprentice, Percept]:
        if not (self._apprentice and self._percept):
            raise InputError(f"Nothing has been seen yet: the robot is waiting for {self._situation.waiting_for}")
        percept = readings.percept_of(given) if given.cells else self._percept
        if percepts.shape_of(percept, self._apprentice.actions) != self._apprentice.shape:
            raise InputError("The percept is not shaped like the robot's: start from one in a situation message.")
        return self._apprentice, percept

    def _predict(self, request: Any, response: Any) -> Any:
        try:
            apprentice, percept = self._starting_point(request.percept)
            if request.action not in apprentice.actions:
                raise unknown("action", request.action, apprentice.actions)
            step = percepts.observation_of(percept), apprentice.actions.index(request.action)
            prediction = percepts.percept_like(percept, apprentice.learner.predict(*step))
            response.prediction = messages.percept_message(prediction, self.base_frame)
            response.rules = list(map(graph_messages.rule_message, apprentice.learner.explain(*step)))
            response.success = True
        except InputError as error:
            response.message = str(error)
        return response

    def _plan(self, request: Any, response: Any) -> Any:
        try:
            apprentice, percept = self._starting_point(request.percept)
            goal = percepts.goal_of(percept, request.colour, request.x, request.y)
            route = apprentice.learner.plan(percepts.observation_of(percept), goal)
            response.actions = [apprentice.actions[action] for action in route or []]
            response.success, response.message = route is not None, NO_ROUTE if route is None else ""
        except InputError as error:
            response.message = str(error)
        return response


def _node() -> StackNode:
    if not parameters_of("rule_learner")["roaming"]:
        return RuleLearnerNode()
    from anticipatory_learning.ros.map_learner import MapLearnerNode

    return MapLearnerNode()


def main() -> int:
    return run_node(_node)


if __name__ == "__main__":
    raise SystemExit(main())
