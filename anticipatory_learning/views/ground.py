"""Rules where they apply: on the table, or in the arena."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.rule import MOVE, SET, Rule
from anticipatory_learning.rules.state import HURT, REACH
from anticipatory_learning.table import Cell
from anticipatory_learning.views import scene
from anticipatory_learning.views.scene import Label, Point, Scene

_MOST_LISTED = 8


class Ground(NamedTuple):
    """`point` gives a cell's middle, and `applying` the rules that would apply if the robot were there."""

    learner: RuleLearner
    point: Callable[[float, float], Point]
    size: float
    applying: Mapping[Cell, Sequence[Rule]]

    def drawn(self, route: Sequence[Cell], hurting: Sequence[Cell] = ()) -> Scene:
        """A move is an arrow towards where it leads, and any other rule a dot."""
        layout, size = self.learner.layout, self.size
        moves, dots, hurts = [], scene.Shapes("rules here", 1, "spheres", 0.14 * size, [], []), list(hurting)
        for (x, y), rules in self.applying.items():
            for rule in rules:
                result, here = rule.genes and rule.genes.result, self.above((x, y), 0.1)
                if result and result.kind == MOVE:
                    down, across = divmod(result.where + REACH, layout.width)
                    there = self.above((x + across - REACH, y + down), 0.1)
                    moves.append(
                        (
                            scene.between(here, there, 0.08),
                            scene.between(here, there, 0.42),
                            scene.shade(rule.reliability),
                        )
                    )
                elif result and result.kind >= SET and result.where == len(layout.feature_sizes) + HURT:
                    hurts.append((x, y))
                else:
                    dots.points.append(here)
                    dots.colours.append(scene.shade(rule.reliability))
        steps = [(self.above(a, 0.3), self.above(b, 0.3), scene.PLAN) for a, b in pairwise(route) if a != b]
        return [
            scene.arrows("rules here", 0, 0.035 * size, moves),
            dots,
            scene.alike("hurts", 0, "tiles", 0.9 * size, [self.above(cell, 0.03) for cell in hurts], scene.HURT),
            scene.arrows("plan", 1, 0.1 * size, steps),
        ]

    def listed(self, click: Point | None, at: Point, text_size: float) -> Scene:
        if click is None:
            return []
        cell = min(self.applying, key=lambda cell: math.dist(self.point(*cell)[:2], click[:2]), default=None)
        if cell is None or math.dist(self.point(*cell)[:2], click[:2]) > self.size:
            return [Label("clicked", 0, "No rule is known there.", text_size, at)]
        rules = sorted(self.applying[cell], key=lambda rule: rule.action)
        lines = [f"{rule}  ({rule.successes} of {rule.executions})" for rule in rules[:_MOST_LISTED]]
        heading = f"{len(rules)} rules apply at ({cell[0]},{cell[1]}):"
        spot = scene.alike("clicked", 1, "tiles", self.size, [self.above(cell, 0.02)], (1.0, 1.0, 1.0, 0.7))
        return [Label("clicked", 0, "\n".join([heading, *lines]), text_size, at), spot]

    def above(self, cell: tuple[float, float], cells: float) -> Point:
        x, y, z = self.point(*cell)
        return x, y, z + cells * self.size
