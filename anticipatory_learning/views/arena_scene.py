"""The scene of a roaming robot."""

import numpy as np

from anticipatory_learning.acting.settings import MOVES
from anticipatory_learning.devices.open_interface import RADIUS
from anticipatory_learning.rules.navigation import FLOOR, Navigator
from anticipatory_learning.sample import DOCK
from anticipatory_learning.table import Cell
from anticipatory_learning.views import scene
from anticipatory_learning.views.board import Board, summary
from anticipatory_learning.views.graph_layout import GraphLayout
from anticipatory_learning.views.ground import Ground
from anticipatory_learning.views.scene import Label, Point, Scene

_GUESSED = (0.19, 0.2, 0.23, 1.0)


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
        scene.alike("floor", 0, "tiles", 0.95 * chart.size, floors[0], scene.BARE),
        scene.alike("floor", 1, "tiles", 0.95 * chart.size, floors[1], _GUESSED),
        *ground.drawn([(x, y) for y, x in navigator.route], cells(chart.solid)),
        *Board((right + 3.4, bottom, 0.0), 1.6, False, list(MOVES)).drawn(learner, layout, []),
        *ground.listed(click, (right + 3.4, top + 0.4, 0.2), 0.11),
        Label("status", 0, f"{summary(learner)}\n{status}", 0.17, ((left + right) / 2, top + 0.4, 0.2)),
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
