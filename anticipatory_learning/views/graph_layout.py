"""Where each rule is drawn: in a column for its action, on a board that stands behind the arm."""

from collections import Counter
from collections.abc import Iterable

from anticipatory_learning.rules.rule import Rule

Point = tuple[float, float, float]
_BOARD_X, _COLUMN_WIDTH, _ROW_HEIGHT, _LOWEST_ROW = -0.12, 0.2, 0.055, 0.06


def column_foot(action: int, actions: int) -> Point:
    return _BOARD_X, (action - (actions - 1) / 2) * _COLUMN_WIDTH, 0.0


def positions(rules: Iterable[Rule], actions: int) -> dict[int, Point]:
    """By rule id, in the arm's base frame. Older rules are lower, so a new rule moves no other."""
    heights: Counter[int] = Counter()
    placed = {}
    for rule in sorted(rules, key=lambda rule: rule.id):
        x, y, _ = column_foot(rule.action, actions)
        placed[rule.id] = x, y, _LOWEST_ROW + _ROW_HEIGHT * heights[rule.action]
        heights[rule.action] += 1
    return placed
