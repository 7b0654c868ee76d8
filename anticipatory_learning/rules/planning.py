"""Routes to a goal."""

import math
from collections.abc import Hashable
from itertools import islice
from operator import itemgetter

from anticipatory_learning.rules.graph import RuleGraph
from anticipatory_learning.rules.layout import Layout
from anticipatory_learning.rules.search import Pruning, visits
from anticipatory_learning.rules.state import BACKGROUND, State, Subject, Variable

_SMALL_WORLD = 4000  # arrangements, among which an unpruned search is quick
MOST_STATES = 100_000
"""A goal that is not found among this many states counts as having no route."""


def plan(
    layout: Layout,
    graph: RuleGraph,
    movable: set[int],
    erratic: frozenset[Subject],
    start: State,
    goal: dict[Variable, int],
) -> list[tuple[int, State]] | None:
    """The cheapest route, by the likeliest outcomes if there is one."""
    cells = [variable for variable in goal if variable >= 0]
    features = [(~variable, value) for variable, value in goal.items() if variable < 0]
    read_cells = itemgetter(*cells) if cells else lambda _: ()
    wanted_cells = read_cells(goal)
    things = [(cell, goal[cell]) for cell in cells if goal[cell] in movable]
    named = {variable if variable < 0 else value for variable, value in goal.items()}
    if not _could_change(graph, start, goal):
        return None
    idle = erratic.union(~index for index in range(layout.feature_count))
    model = graph.model(without=idle - named - (erratic if BACKGROUND in named else set()))
    colours = sorted(movable - erratic)

    def stage(state: State) -> Hashable:
        picture = state[0]
        return (
            state[1],
            *[colour in picture for colour in colours],
            *[picture[cell] == colour for cell, colour in things],
        )

    things_in_view = sum(max(start[0].count(colour), 1) for colour in colours)
    large = things_in_view * math.log(max(layout.cell_count, 1)) > math.log(_SMALL_WORLD)
    unsure = any(rule.genes and rule.reliability < 1 for rule in graph.rules.values())
    budget = MOST_STATES
    for unlikely_too in (False, True) if unsure else (False,):
        for pruning in (Pruning(stage, frozenset(things)), None) if large else (None,):
            share = budget * 2 // 3 if unsure and not unlikely_too else budget
            for visit, _ in islice(visits(model, start, graph.dead_ends, pruning, unlikely_too), share):
                budget -= 1
                picture, values = visit.state
                if read_cells(picture) == wanted_cells and all(values[index] == value for index, value in features):
                    return visit.route()
    return None


def _could_change(graph: RuleGraph, start: State, goal: dict[Variable, int]) -> bool:
    """Saves a search of everything when no rule speaks of something that the goal needs."""
    subjects = {subject for (_, subject), rules in graph.niches.items() if rules}
    return all(
        start[1][~variable] == value or variable in subjects
        if variable < 0
        else start[0][variable] == value or value in subjects or value == BACKGROUND
        for variable, value in goal.items()
    )
