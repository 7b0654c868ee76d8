"""Shortest paths through the rule graph, laid out over the states that the rules foresee."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from typing import NamedTuple, Optional

from anticipatory_learning.rules.model import Edit, Model, Responses, Write, edited, outcomes
from anticipatory_learning.rules.state import ENDED, HURT, State

_MOST_BYTES = 1 << 29  # of pictures in one search, which only a very large grid reaches


class Visit(NamedTuple):
    state: State
    cost: float
    previous: Optional["Visit"]
    action: int

    def route(self) -> list[tuple[int, State]]:
        """Each action from the start, with the state expected after it."""
        steps, visit = [], self
        while visit.previous:
            steps.append((visit.action, visit.state))
            visit = visit.previous
        return steps[::-1]


class Pruning(NamedTuple):
    """Follow a step only if it puts something somewhere sooner than any other step into the same stage.

    That leaves one path for each place of each thing, where there would be one for each arrangement of them all.
    """

    stage: Callable[[State], Hashable]
    wanted: frozenset[Write] = frozenset()
    """A step that writes one of these is told from the others by all that it writes."""

    def marks(self, edit: Edit, after: State) -> Sequence[Hashable]:
        vacated, writes = edit
        placed = [write for write in writes if write[0] >= 0]
        if len(vacated) > 1 or not self.wanted.isdisjoint(writes):  # so is one that moves things together
            return (writes,)
        return placed or (after,)


def visits(
    model: Model, start: State, dead_ends: Container[State], pruning: Pruning | None, unlikely_too: bool = False
) -> Iterator[tuple[Visit, Responses]]:
    """Every state that can be reached without pain, cheapest first. A step that holds with chance p costs 1/p^2."""
    queue = [(0.0, 0, Visit(start, 0.0, None, -1))]
    stages: dict[Hashable, dict[Hashable, float]] = defaultdict(dict)
    expanded: set[State] = set()
    count = 0
    while queue and count * len(start[0]) < _MOST_BYTES:
        cost, _, visit = heapq.heappop(queue)
        state = visit.state
        if state in expanded:
            continue
        expanded.add(state)
        responses = {} if state[1][ENDED] or (visit.previous and state in dead_ends) else model.respond_afresh(state)
        yield visit, responses
        this_stage = stages[pruning and pruning.stage(state)]
        for action, said in responses.items():
            for edit, chance in outcomes(said, unlikely_too):
                writes = edit[1]
                if not (writes and chance):
                    continue
                total = cost + 1 / (chance * chance)
                if pruning and len(writes) == 1 and writes[0][0] >= 0:  # the commonest step, judged without taking it
                    if total >= this_stage.get(writes[0], math.inf):
                        continue
                    this_stage[writes[0]], after = total, edited(state, edit)
                else:
                    after = edited(state, edit)
                    cheapest = stages[pruning and pruning.stage(after)]
                    marks = pruning.marks(edit, after) if pruning else (after,)
                    sooner = {mark: total for mark in marks if total < cheapest.get(mark, math.inf)}
                    if not sooner or after[1][HURT]:
                        continue
                    cheapest.update(sooner)
                count += 1
                heapq.heappush(queue, (total, count, Visit(after, total, visit, action)))
