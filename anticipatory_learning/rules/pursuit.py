"""Following a plan to a goal, and planning again after a surprise."""

from collections import deque
from typing import Any

from anticipatory_learning.errors import AnticipateError
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.state import State, value_of

NO_ROUTE = "No route is known: see that the thing is in view, and let the robot learn for longer."


class NoRoute(AnticipateError):
    """The goal cannot be reached with what is known."""


class Pursuit:
    def __init__(self, learner: RuleLearner, goal: Any, most_replans: int = 10) -> None:
        self._learner, self._goal, self._most_replans = learner, goal, most_replans
        self._wanted = learner.layout.encode_goal(goal)
        self._expected: State | None = None
        self._foreseen: State | None = None
        self.remaining: deque[int] = deque()
        self.steps = self.replans = 0

    def next_action(self, observation: Any) -> int | None:
        """None once the goal is reached. Call `taken` when the action has really been done."""
        learner = self._learner
        state = learner.encode(observation)
        if all(value_of(state, variable) == value for variable, value in self._wanted.items()):
            return None
        if self._expected is None or not self.remaining or not learner.alike(state, self._expected):
            self.replans += self._expected is not None
            route, spent = learner.plan(observation, self._goal), self.replans > self._most_replans
            if route is None and (spent or not self.steps):
                raise NoRoute(NO_ROUTE)
            if spent:
                raise NoRoute(f"{self._most_replans} plans went wrong: check the rig and what the camera sees.")
            # A route that is lost on the way may be back after a step: the robot itself may be hiding the thing.
            self.remaining = deque(route or [learner.act(observation)])
        self._expected = state
        self._foreseen = learner.layout.encode(learner.predict(observation, self.remaining[0]))
        return self.remaining[0]

    def taken(self) -> None:
        self.steps += 1
        self.remaining.popleft()
        self._expected = self._foreseen
