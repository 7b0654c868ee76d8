"""The learned graph as messages: a RuleGraph for programs, and markers for rviz."""

import math
import textwrap

import numpy as np
from anticipatory_robot import msg
from geometry_msgs.msg import Point, Pose, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from anticipatory_learning.percept import Percept
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.rule import Rule
from anticipatory_learning.table import Table
from anticipatory_learning.views import graph_layout

_MOST_LABELS = 200
# Orange to blue, which colour-blind eyes can tell apart.
_UNRELIABLE, _RELIABLE = np.array([0.9, 0.5, 0.0]), np.array([0.2, 0.6, 1.0])
_PAINTS = {
    "red": (0.9, 0.1, 0.1),
    "green": (0.1, 0.7, 0.2),
    "blue": (0.1, 0.3, 0.9),
    "yellow": (0.9, 0.8, 0.1),
}
_TABLE, _OTHER = (0.8, 0.78, 0.72), (0.6, 0.3, 0.7)


def rule_message(rule: Rule) -> msg.Rule:
    condition, _, *result = rule.words(rule)
    return msg.Rule(
        id=rule.id,
        condition=condition,
        action=rule.action,
        result="".join(result),
        text=str(rule),
        reliability=rule.reliability,
        applicability=rule.applicability,
        executions=rule.executions,
    )


def graph_message(learner: RuleLearner, header: Header) -> msg.RuleGraph:
    edges = [
        msg.RuleEdge(source=source, target=target, traversals=edge.traversals, reliability=edge.reliability)
        for (source, target), edge in learner.edges.items()
    ]
    standpoint = [rule.id for rule in learner.standpoint]
    return msg.RuleGraph(
        header=header, rules=list(map(rule_message, learner.rules)), edges=edges, standpoint=standpoint
    )


def markers(learner: RuleLearner, actions: list[str], percept: Percept, table: Table, frame: str) -> MarkerArray:
    """The whole picture. It begins by clearing the last, so that forgotten rules disappear."""
    drawn = [Marker(header=Header(frame_id=frame), action=Marker.DELETEALL)]

    def draw(layer: str, kind: int, size: float, at: graph_layout.Point = (0.0, 0.0, 0.0), **more: object) -> None:
        more = {"color": _colour((1.0, 1.0, 1.0)), "scale": Vector3(x=size, y=size, z=size)} | more
        drawn.append(
            Marker(
                header=Header(frame_id=frame),
                ns=layer,
                id=len(drawn),
                type=kind,
                pose=Pose(position=_point(at)),
                **more,
            )
        )

    def write(layer: str, text: str, size: float, at: graph_layout.Point) -> None:
        draw(layer, Marker.TEXT_VIEW_FACING, size, at, text=text, scale=Vector3(x=size / 3, z=size))

    tile = 0.92 * table.cell_size
    cells = [
        _point((*table.point(index % percept.columns, index // percept.columns), table.table_height))
        for index in range(len(percept.cells))
    ]
    paints = [_colour(_PAINTS.get(percept.colours[cell], _OTHER) if cell else _TABLE) for cell in percept.cells]
    draw("percept", Marker.CUBE_LIST, tile, points=cells, colors=paints, scale=Vector3(x=tile, y=tile, z=0.004))
    for action, name in enumerate(actions):
        write("actions", name, 0.025, graph_layout.column_foot(action, len(actions)))
    places = graph_layout.positions(learner.rules, len(actions))
    for rule in learner.rules:
        shade = _UNRELIABLE + (_RELIABLE - _UNRELIABLE) * rule.reliability
        draw(
            "rules",
            Marker.SPHERE,
            0.008 + 0.025 * math.sqrt(rule.applicability),
            places[rule.id],
            color=_colour(tuple(shade)),
        )
    for rule in sorted(learner.rules, key=lambda rule: -rule.executions)[:_MOST_LABELS]:
        x, y, z = places[rule.id]
        write("labels", "\n".join(textwrap.wrap(str(rule), 44)), 0.008, (x + 0.01, y, z + 0.024))
    for rule in learner.standpoint:
        draw("standpoint", Marker.SPHERE, 0.03, places[rule.id], color=_colour((1.0, 1.0, 0.4), 0.5))
    if ends := [_point(places[end]) for edge in learner.edges if edge[0] != edge[1] for end in edge]:
        # An edge is faint where it starts, and bright where it arrives.
        shades = [_colour((0.7, 0.7, 0.7), 0.03), _colour((0.9, 0.9, 0.9), 0.35)] * (len(ends) // 2)
        draw(
            "edges",
            Marker.LINE_LIST,
            0,
            points=ends,
            colors=shades,
            scale=Vector3(x=0.0006),
            color=_colour((1.0, 1.0, 1.0), 0.5),
        )
    return MarkerArray(markers=drawn)


def _point(at: graph_layout.Point) -> Point:
    return Point(x=at[0], y=at[1], z=at[2])


def _colour(rgb: tuple[float, ...], alpha: float = 1.0) -> ColorRGBA:
    return ColorRGBA(r=float(rgb[0]), g=float(rgb[1]), b=float(rgb[2]), a=alpha)
