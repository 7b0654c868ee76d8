"""Where each rule is drawn in the graph: in a column for its action, at a spot that it keeps for life."""

import heapq
from collections.abc import Sequence
from operator import attrgetter

from anticipatory_learning.rules.graph import Edge
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.rule import Rule

ROOMY_ROWS, _ACROSS = 8, 24
ROW = 0.5
"""The height of one, in columns."""
Spot = tuple[float, float]


class GraphLayout:
    """The first rows have room for words. Later rules stand close together beyond them."""

    def __init__(self) -> None:
        self.spots: dict[int, Spot] = {}
        self._free: dict[int, list[Spot]] = {}  # by action, nearest first, as (row, across)
        self._counts: dict[int, int] = {}

    def update(self, rules: Sequence[Rule]) -> dict[int, Spot]:
        """By rule id: how many columns across, and how many rows along."""
        for gone in self.spots.keys() - {rule.id for rule in rules}:
            across, row = self.spots.pop(gone)
            heapq.heappush(self._free.setdefault(round(across), []), (row, across))
        for rule in rules:
            if rule.id not in self.spots:
                free = self._free.get(rule.action)
                self.spots[rule.id] = heapq.heappop(free)[::-1] if free else self._next(rule.action)
        return self.spots

    def _next(self, action: int) -> Spot:
        count = self._counts[action] = self._counts.get(action, -1) + 1
        if count < ROOMY_ROWS:
            return action, count
        row, across = divmod(count - ROOMY_ROWS, _ACROSS)
        return action + 0.9 * ((across + 0.5) / _ACROSS - 0.5), ROOMY_ROWS + row / _ACROSS / ROW


def main_edges(learner: RuleLearner, sources: int, each: int) -> list[tuple[int, int, Edge]]:
    """The most travelled ones that leave the most executed rules. All of them would hide the rest."""
    found = []
    for rule in heapq.nlargest(sources, learner.rules, key=attrgetter("executions")):
        onward = [(rule.id, target, edge) for target, edge in learner.successors(rule).items() if target != rule.id]
        found += heapq.nlargest(each, onward, key=lambda one: one[2].traversals)
    return found
