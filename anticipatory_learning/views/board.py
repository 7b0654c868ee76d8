"""The graph of rules as a board, with its words and its legend."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.rule import Rule
from anticipatory_learning.views import scene
from anticipatory_learning.views.graph_layout import ROOMY_ROWS, ROW, GraphLayout, main_edges
from anticipatory_learning.views.scene import Label, Point, Scene, Shapes
from anticipatory_learning.views.words import rate_text

_SIZES, _TEXT, _LINE, _MOST_LINES, _MOST_WORDED = (0.03, 0.05, 0.075, 0.1), 0.062, 34, 3, 100  # in columns; letters
_LEGEND = (
    ("always held", scene.shade(1)),
    ("often failed", scene.shade(0.3)),
    ("just executed", scene.STANDPOINT),
    ("the plan", scene.PLAN),
    ("hurts", scene.HURT),
)


class Board(NamedTuple):
    """`foot` is the middle of its lower edge. It stands `upright`, facing along x, or lies with its top towards y."""

    foot: Point
    column: float
    upright: bool
    actions: Sequence[str]

    def point(self, across: float, row: float) -> Point:
        (x, y, z), right, up = (
            self.foot,
            (across - (len(self.actions) - 1) / 2) * self.column,
            (row + 0.7) * ROW * self.column,
        )
        return (x, y + right, z + up) if self.upright else (x + right, y + up, z)

    def drawn(self, learner: RuleLearner, layout: GraphLayout, chosen: Sequence[Rule]) -> Scene:
        """`chosen` are the rules of the plan."""
        rules, unit, point = learner.rules, self.column, self.point
        spots = layout.update(rules)
        classes = [Shapes("rules", number, "spheres", size * unit, [], []) for number, size in enumerate(_SIZES)]
        steps, shade = learner.steps + 1, scene.shade
        for rule in rules:
            applicability = rule.executions / max(steps - rule.born, 1)
            own = classes[(applicability > 0.005) + (applicability > 0.03) + (applicability > 0.1)]
            own.points.append(point(*spots[rule.id]))
            own.colours.append(shade(rule.reliability))
        edges = []
        for source, target, _ in main_edges(learner, 20, 1):
            start, end = point(*spots[source]), point(*spots[target])
            edges.append((start, scene.between(start, end, 0.94), scene.FAINT))
        drawn: Scene = [*classes, scene.arrows("edges", 0, 0.012 * unit, edges, self.upright)]
        for layer, marked, colour, size in (
            ("standpoint", learner.standpoint, scene.STANDPOINT, 0.17),
            ("plan", chosen, scene.PLAN, 0.15),
        ):
            drawn.append(
                scene.alike(
                    layer, 0, "spheres", size * unit, [point(*spots[rule.id]) for rule in marked], (*colour[:3], 0.6)
                )
            )
        for rule in [rule for rule in rules if spots[rule.id][1] < ROOMY_ROWS][:_MOST_WORDED]:
            across, row = spots[rule.id]
            drawn.append(Label("words", rule.id, _words(rule), _TEXT * unit, point(across, row + 0.5)))
        drawn += [
            Label("actions", at, name, 2 * _TEXT * unit, point(at, -0.35)) for at, name in enumerate(self.actions)
        ]
        return drawn + self._legend()

    def _legend(self) -> Scene:
        across, unit = len(self.actions) - 0.05, self.column
        dots = [self.point(across - 0.35, 0.3 * row) for row in range(len(_LEGEND))]
        drawn: Scene = [Shapes("legend", 0, "spheres", 0.08 * unit, dots, [colour for _, colour in _LEGEND])]
        texts = [(text, 0.3 * row) for row, (text, _) in enumerate(_LEGEND)]
        texts.append(
            ("Each ball is a rule.\nLarger: applies more often\nArrow: what came next", 0.3 * len(_LEGEND) + 0.4)
        )
        return drawn + [
            Label("legend", 1 + at, text, 1.2 * _TEXT * unit, self.point(across, row), scene.GREY)
            for at, (text, row) in enumerate(texts)
        ]


def _words(rule: Rule) -> str:
    condition, _, *result = rule.words(rule)
    lines = textwrap.wrap(
        f"if {condition}" if result else condition, _LINE, max_lines=_MOST_LINES - 1, placeholder=" ..."
    )
    return "\n".join([*lines, f"then {result[0]}" if result else "nothing changes"])


def summary(learner: RuleLearner) -> str:
    rate = rate_text(learner.prediction_rate, "\n")
    return f"{learner.rule_count} rules after {learner.steps} steps{rate}"
