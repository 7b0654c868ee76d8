"""Shortest paths through the rule graph, laid out over the states that the rules foresee."""

import heapq
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple, Optional

from anticipatory_learning.rules.model import Model, Responses, edited, outcomes
from anticipatory_learning.rules.state import ENDED, HURT, State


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


def visits(
    model: Model, start: State, stage: Callable[[State], Hashable] | None, unlikely_too: bool = False
) -> Iterator[tuple[Visit, Responses]]:
    """Every state that can be reached without pain, cheapest first. A step that holds with chance p costs 1/p^2.

    With `stage`, a step is followed only if no cheaper one from the same stage wrote the same things. That
    leaves one path for each place of each thing, where there would be one for each arrangement of them all.
    """
    queue = [(0.0, 0, Visit(start, 0.0, None, -1))]
    cheapest: dict[Hashable, float] = {start: 0.0}
    expanded: set[State] = set()
    count = 0
    while queue:
        cost, _, visit = heapq.heappop(queue)
        state = visit.state
        if state in expanded:
            continue
        expanded.add(state)
        responses = {} if state[1][ENDED] else model.respond(state)
        yield visit, responses
        context = stage(state) if stage and responses else None
        for action, said in responses.items():
            for edit, chance in outcomes(said, unlikely_too):
                if not edit[1] or not chance:
                    continue
                total = cost + 1 / chance**2
                key = (context, edit[1]) if stage else edited(state, edit)
                if key not in cheapest or total < cheapest[key]:
                    cheapest[key] = total
                    after = edited(state, edit)
                    if not after[1][HURT]:
                        count += 1
                        heapq.heappush(queue, (total, count, Visit(after, total, visit, action)))
