"""A simulated run from nothing to goals, judged by the simulator's own state. For the demo and benchmarks."""

import math
import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from anticipatory_learning.ros.client import StackClient
from anticipatory_learning.ros.launcher import RunningStack
from anticipatory_learning.ros.parameters import EVERY_NODE
from anticipatory_learning.ros.stacks import prepare
from anticipatory_learning.table import Cell

_LONGEST_SILENCE = 120.0  # s without a new experience


class Delivery(NamedTuple):
    result: Any
    confirmed: bool
    """Whether the simulator has the block released and resting in the cell."""


class Trial:
    def __init__(self, running: RunningStack, client: StackClient, seed: int) -> None:
        self.running, self.client, self._random = running, client, random.Random(seed)

    def learn(self, progress: Callable[[Any], None] = lambda _: None) -> Any:
        """Until the learner has finished, or has used up its actions. Returns its status."""
        status = None
        while status is None or status.activity != "idle":
            status = self.client.wait(self._newer_than(status), "rule_learner", _LONGEST_SILENCE)
            progress(status)
        return status

    def choose_goal(self) -> tuple[str, Cell]:
        """A block, and a cell that is neither its own nor next to it."""
        truth = self.client.blocks()
        percept = self.client.wait(
            lambda: self.client.situation and self.client.situation.percept.rows and self.client.situation.percept,
            "executor",
        )
        cells = [(x, y) for x in range(percept.columns) for y in range(percept.rows)]
        far = [cell for cell in cells if math.dist(cell, (truth.x[0], truth.y[0])) > 1]
        return truth.colours[0], self._random.choice(far or cells)

    def deliver(self, colour: str, cell: Cell, feedback: Callable[[Any], None] = lambda _: None) -> Delivery:
        result = self.client.result(self.client.send_goal(colour, *cell, feedback))
        return Delivery(result, result.reached and self.client.block_rests_at(colour, *cell))

    def _newer_than(self, status: Any) -> Callable[[], Any]:
        return lambda: self.client.status is not status and self.client.status


@contextmanager
def trial(seed: int, learning_actions: int, arguments: Mapping[str, str]) -> Iterator[Trial]:
    stack = prepare("eye_hand", arguments, {EVERY_NODE: {"seed": seed, "learning_actions": learning_actions}})
    with (
        RunningStack(stack) as running,
        StackClient(stack.namespace, patience=60, check=running.check) as client,
    ):
        yield Trial(running, client, seed)
