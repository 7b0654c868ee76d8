"""The whole scene of each stack."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from anticipatory_learning.acting.settings import MOVES
from anticipatory_learning.devices import so101
from anticipatory_learning.devices.open_interface import RADIUS
from anticipatory_learning.percept import Percept
from anticipatory_learning.rules import percepts
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.navigation import FLOOR, Navigator
from anticipatory_learning.sample import DOCK
from anticipatory_learning.table import Cell, Table
from anticipatory_learning.views import scene
from anticipatory_learning.views.board import Board
from anticipatory_learning.views.graph_layout import GraphLayout
from anticipatory_learning.views.ground import Ground
from anticipatory_learning.views.scene import Colour, Label, Point, Scene, Shapes
from anticipatory_learning.views.words import rate_text

_PAINTS = {
    "red": (0.9, 0.1, 0.1),
    "green": (0.1, 0.7, 0.2),
    "blue": (0.15, 0.3, 1.0),
    "yellow": (0.9, 0.8, 0.1),
    "pink": (1.0, 0.5, 0.7),
    "orange": (1.0, 0.55, 0.1),
}
_BARE, _GUESSED, _OTHER = (0.3, 0.31, 0.35, 1.0), (0.19, 0.2, 0.23, 1.0), (0.6, 0.3, 0.7)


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
        scene.alike("percept", 0, "tiles", 0.95 * size, [ground.point(*cell) for cell in table.cells()], _BARE),
        things("percept", percept.cells, 0.6, 1.0),
        predicted,
        *(Label("predicted", 2, "expected next", 0.009, (x, y, z + size / 2)) for x, y, z in predicted.points[:1]),
        *ground.drawn(route),
        *Board((-0.12, 0.0, 0.14), 0.2, True, actions).drawn(learner, layout, chosen),
        *ground.listed(click, (front - 0.12, side + 0.24, 0.03), 0.011),
        Label("status", 0, f"{_summary(learner)}\n{status}", 0.016, (front - 0.12, -side - 0.22, 0.03)),
    ]


def arena(navigator: Navigator, layout: GraphLayout, click: Point | None = None, status: str = "") -> Scene:
    """In the odometry's frame as it is now."""
    chart, reckoning, learner = navigator.chart, navigator.reckoning, navigator.learner

    def point(x: float, y: float) -> Point:
        place = reckoning.in_odometry(chart.point((y, x)))
        return place.real, place.imag, 0.0

    def cells(where: np.typing.NDArray[np.bool_]) -> list[Cell]:
        return [(x, y) for y, x in np.argwhere(where).tolist()]

    picture, visited = navigator.picture(chart.cell(reckoning.here)), np.isfinite(chart.visited_at)
    ground = Ground(learner, point, chart.size, learner.rules_by_cell(picture, FLOOR, cells(visited)))
    floors = [[point(*cell) for cell in cells(where)] for where in (visited, (picture == FLOOR) & ~visited)]
    low, high = np.percentile([point(*cell) for cell in cells(visited | chart.solid)] or [(0, 0, 0)], (0, 100), axis=0)
    left, right, bottom, top = np.floor(low[0]), np.ceil(high[0]), np.floor(low[1]), np.ceil(high[1])
    here, facing = (
        reckoning.in_odometry(reckoning.here + way * np.exp(1j * reckoning.heading)) for way in (0, 2 * RADIUS)
    )
    drawn: Scene = [
        scene.alike("floor", 0, "tiles", 0.95 * chart.size, floors[0], _BARE),
        scene.alike("floor", 1, "tiles", 0.95 * chart.size, floors[1], _GUESSED),
        *ground.drawn([(x, y) for y, x in navigator.route], cells(chart.solid)),
        *Board((right + 3.4, bottom, 0.0), 1.6, False, list(MOVES)).drawn(learner, layout, []),
        *ground.listed(click, (right + 3.4, top + 0.4, 0.2), 0.11),
        Label("status", 0, f"{_summary(learner)}\n{status}", 0.17, ((left + right) / 2, top + 0.4, 0.2)),
        scene.alike("robot", 0, "spheres", 2 * RADIUS, [(here.real, here.imag, 0.1)], scene.STANDPOINT),
        scene.arrows("robot", 1, 0.035, [((here.real, here.imag, 0.3), (facing.real, facing.imag, 0.3), scene.WHITE)]),
    ]
    for sign, heard in chart.signs.items():
        if known := cells(heard > 0.4):
            x, y = chart.cell(chart.dock[0])[::-1] if sign == DOCK and chart.dock else np.mean(known, axis=0).tolist()
            drawn.append(
                Label("signs", sign, "DOCK" if sign == DOCK else f"beacon {sign}", 0.17, ground.above((x, y), 2))
            )
    return drawn


def arm(angles: so101.Vector) -> Scene:
    joints: list[Point] = [(0.0, 0.0, 0.0), *map(tuple, so101.skeleton(angles).tolist())]
    links = [end for link in pairwise(joints) for end in link]
    return [
        scene.alike("robot", 0, "lines", 0.008, links, scene.GREY),
        scene.alike("robot", 1, "spheres", 0.016, joints, scene.GREY),
    ]


def _summary(learner: RuleLearner) -> str:
    rate = rate_text(learner.prediction_rate, "\n")
    return f"{learner.rule_count} rules after {learner.steps} steps{rate}"
