"""Which rules apply where, for views."""

from collections import Counter
from collections.abc import Sequence

from anticipatory_learning.rules.graph import RuleGraph
from anticipatory_learning.rules.layout import Layout
from anticipatory_learning.rules.rule import JUMP, Rule
from anticipatory_learning.rules.state import BACKGROUND, REACH, State
from anticipatory_learning.table import Cell

_MOST_CELLS = 1000


def mover(graph: RuleGraph) -> int:
    """The code of the colour that rules have moved most often, or 0."""
    moves: Counter[int] = Counter()
    for (_, subject), rules in graph.niches.items():
        if subject > 0:
            moves[subject] += sum([rule.successes for rule in rules if rule.genes and rule.genes.result.kind <= JUMP])
    return max(+moves, key=lambda code: moves[code], default=0)


def by_cell(
    layout: Layout, graph: RuleGraph, state: State, ground: int | None, cells: Sequence[Cell] | None
) -> dict[Cell, list[Rule]]:
    """A cell that holds something else is left out, since the senses there cannot be guessed."""
    if not (code := mover(graph)):
        return {}
    grid, model, found = layout.grids[0], graph.model(), {}
    bare = BACKGROUND if ground is None else layout.code_of(grid, ground)
    picture, (rows, columns) = state[0].replace(bytes([code]), bytes([bare])), grid.sizes.shape
    for x, y in ([(x, y) for y in range(rows) for x in range(columns)] if cells is None else cells)[:_MOST_CELLS]:
        if picture[place := (grid.first + y) * layout.width + REACH + x] == bare:
            said = model.respond((picture[:place] + bytes([code]) + picture[place + 1 :], state[1])).values()
            found[x, y] = list(dict.fromkeys(rule for own in said for response, _ in own for rule in response.rules))
    return found
