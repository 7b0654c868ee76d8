"""Rules in words, such as "red at (x,y) / east / red at (x+1,y)". Names are for display only."""

from collections.abc import Mapping, Sequence
from typing import Any

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.rules import rule as kinds
from anticipatory_learning.rules.layout import Layout
from anticipatory_learning.rules.rule import Genes, Result, Rule, Test
from anticipatory_learning.rules.state import OUTSIDE, REACH

_NAME_KINDS = ("actions", "colours", "features", "values")


class Wording:
    """`names` may list "actions", "colours" and "features" in order, and give "values" by feature name."""

    def __init__(self, layout: Layout, names: Mapping[str, Any]) -> None:
        if not isinstance(names, Mapping):
            raise InputError(f"names must be a dict with any of the keys {', '.join(_NAME_KINDS)}.")
        self.names: dict[str, Any] = {}
        for key, listed in names.items():
            kind = "colours" if key == "colors" else key
            if kind not in _NAME_KINDS:
                raise unknown("kind of names", str(key), _NAME_KINDS)
            self.names[kind] = (
                {str(k): _by_number(v) for k, v in listed.items()} if kind == "values" else _by_number(listed)
            )
        self._layout = layout

    def __call__(self, rule: Rule) -> tuple[str, ...]:
        action = self.action(rule.action)
        if rule.genes is None:
            return "otherwise", action
        return self._condition(rule.genes), action, self._result(rule.genes)

    def action(self, number: int) -> str:
        return self._name("actions", number, "action")

    def _name(self, kind: str, number: int, prefix: str) -> str:
        return str(self.names.get(kind, {}).get(str(number), f"{prefix} {number}"))

    def _colour(self, code: int) -> str:
        return "the edge" if code == OUTSIDE else self._name("colours", self._layout.colour_of(code)[1], "colour")

    def _cell(self, place: int) -> str:
        grid, x, y = self._layout.locate(place)
        return f"({x},{y})" + (f" of {grid.name}" if len(self._layout.grids) > 1 else "")

    def _near(self, offset: int) -> str:
        y, x = divmod(offset + REACH, self._layout.width)
        return f"(x{x - REACH:+},y{y:+})".replace("+0", "")

    def _feature(self, index: int) -> str:
        sense, within = self._layout.feature_of(index)
        own = sense.name if not sense.sizes.ndim else f"{sense.name or 'feature'}[{within}]"
        return str(self.names.get("features", {}).get(str(index), own or "state"))

    def _has(self, index: int, value: int) -> str:
        sense, within = self._layout.feature_of(index)
        name, number = self._feature(index), value + int(sense.start.flat[within])
        return f"{name} = {self.names.get('values', {}).get(name, {}).get(str(number), number)}"

    def _test(self, test: Test) -> str:
        kind, which, value = test
        if kind in (kinds.NEAR, kinds.CELL):
            return f"{self._colour(value)} at {self._near(which) if kind == kinds.NEAR else self._cell(which)}"
        if kind == kinds.ENTERS:
            return "it does not move" if value == OUTSIDE else f"it moves onto {self._colour(value)}"
        if kind == kinds.FEATURE:
            return self._has(which, value)
        if kind == kinds.COUNT:
            return f"{('no', 'one', 'several')[value]} {self._colour(which)}"
        if kind == kinds.PLACE:
            return f"(x,y) = {self._cell(value)}"
        return (
            f"x = {value - REACH}"
            if kind == kinds.COLUMN
            else f"y = {self._layout.locate(value * self._layout.width)[2]}"
        )

    def _all(self, tests: kinds.Tests) -> list[str]:
        return [self._test(test) for test in sorted(tests)]

    def _condition(self, genes: Genes) -> str:
        anchor = [f"{self._colour(genes.anchor)} at (x,y)"] if genes.anchor else []
        exceptions = " or ".join(sorted(" and ".join(self._all(tests)) for tests in genes.exceptions))
        condition = " and ".join(anchor + self._all(genes.tests)) or "always"
        return f"{condition}, unless {exceptions}" if exceptions else condition

    def _result(self, genes: Genes) -> str:
        result: Result = genes.result
        if result.kind == kinds.ADD:
            return f"{self._feature(result.where)} changes by {result.value:+}"
        if result.kind == kinds.SET:
            flag = result.where - self._layout.feature_count
            return self._has(result.where, result.value) if flag < 0 else ("the episode ends", "pain")[flag]
        where = self._near(result.where) if result.relative else self._cell(result.where)
        if not result.value:
            return f"no {self._colour(result.subject)} at {where}"
        return f"{self._colour(result.value)} {'at' if result.vacates else 'appears at'} {where}"


def _by_number(listed: Sequence[str] | Mapping[Any, str]) -> dict[str, str]:
    pairs = listed.items() if isinstance(listed, Mapping) else enumerate(listed)
    return {str(number): str(name) for number, name in pairs}
