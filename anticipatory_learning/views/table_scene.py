"""The scene of the eye-hand stack."""

from collections.abc import Sequence
from itertools import pairwise

from anticipatory_learning.devices import so101
from anticipatory_learning.percept import Percept
from anticipatory_learning.rules import percepts
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.table import Table
from anticipatory_learning.views import scene
from anticipatory_learning.views.board import Board, summary
from anticipatory_learning.views.graph_layout import GraphLayout
from anticipatory_learning.views.ground import Ground
from anticipatory_learning.views.scene import Colour, Label, Point, Scene, Shapes

_PAINTS = {
    "red": (0.9, 0.1, 0.1),
    "green": (0.1, 0.7, 0.2),
    "blue": (0.15, 0.3, 1.0),
    "yellow": (0.9, 0.8, 0.1),
    "pink": (1.0, 0.5, 0.7),
    "orange": (1.0, 0.55, 0.1),
}
_OTHER = (0.6, 0.3, 0.7)


def eye_hand(
    learner: RuleLearner,
    layout: GraphLayout,
    percept: Percept,
    table: Table,
    plan: Sequence[int] = (),
    click: Point | None = None,
    status: str = "",
) -> Scene:
    """In the arm's base frame. `plan` begins with the action in flight."""
    table = Table.pick(vars(table) | {"rows": percept.rows, "columns": percept.columns})
    observation, size, actions = percepts.observation_of(percept), table.cell_size, learner.action_names
    ground = Ground(
        learner, lambda x, y: (*table.point(x, y), table.table_height), size, learner.rules_by_cell(observation)
    )
    ahead, chosen = [observation], []
    for action in plan:
        chosen += learner.explain(ahead[-1], action)
        ahead.append(learner.predict(ahead[-1], action))
    pictures = [percepts.percept_like(percept, one).cells for one in ahead]

    def things(layer: str, cells: Sequence[int], width: float, opacity: float) -> Shapes:
        found = [(divmod(index, percept.columns)[::-1], colour) for index, colour in enumerate(cells) if colour]
        paints: list[Colour] = [(*_PAINTS.get(percept.colours[colour], _OTHER), opacity) for _, colour in found]
        return Shapes(
            layer,
            1,
            "spheres",
            width * size,
            [ground.above(cell, 0.3 if opacity == 1 else 0.9) for cell, _ in found],
            paints,
        )

    mover = learner.mover or 0
    route = [divmod(cells.index(mover), percept.columns)[::-1] for cells in pictures if mover and mover in cells]
    expected = [new * (new != old) for old, new in zip(pictures[0], pictures[1])] if plan else []
    predicted = things("predicted", expected, 0.5, 0.5)
    front, side = table.point(0, table.rows)[0], table.point(table.columns - 0.5, 0)[1]
    return [
        scene.alike("percept", 0, "tiles", 0.95 * size, [ground.point(*cell) for cell in table.cells()], scene.BARE),
        things("percept", percept.cells, 0.6, 1.0),
        predicted,
        *(Label("predicted", 2, "expected next", 0.009, (x, y, z + size / 2)) for x, y, z in predicted.points[:1]),
        *ground.drawn(route),
        *Board((-0.12, 0.0, 0.14), 0.2, True, actions).drawn(learner, layout, chosen),
        *ground.listed(click, (front - 0.12, side + 0.24, 0.03), 0.011),
        Label("status", 0, f"{summary(learner)}\n{status}", 0.016, (front - 0.12, -side - 0.22, 0.03)),
    ]


def arm(angles: so101.Vector) -> Scene:
    joints: list[Point] = [(0.0, 0.0, 0.0), *map(tuple, so101.skeleton(angles).tolist())]
    links = [end for link in pairwise(joints) for end in link]
    return [
        scene.alike("robot", 0, "lines", 0.008, links, scene.GREY),
        scene.alike("robot", 1, "spheres", 0.016, joints, scene.GREY),
    ]
