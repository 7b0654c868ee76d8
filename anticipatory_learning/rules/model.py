"""A set of rules, frozen and indexed so that it can say quickly what each action would do."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from anticipatory_learning.rules import rule as kinds
from anticipatory_learning.rules.layout import Layout
from anticipatory_learning.rules.rule import NO_ANCHOR, Genes, Rule, Test, read
from anticipatory_learning.rules.state import BACKGROUND, HURT, State, Variable, places

_SURE, _POSSIBLE, _RISKY = 0.92, 0.12, 0.08
_MOST_REMEMBERED = 20_000

Write = tuple[Variable, int]
Effect = tuple[float, bool, bool, Variable, int]
"""Reliability, whether the anchor leaves its cell, whether the variable is relative to it, and the write."""


def strength(rule: Rule) -> float:
    """Reliability in coarse steps, so that a model need not be rebuilt after every execution."""
    reliability = rule.reliability
    return 1.0 if reliability >= _SURE else round(reliability * 16) / 16


class Response(NamedTuple):
    """What the rules about one thing say of one action."""

    action: int
    rules: tuple[Rule, ...]
    effects: tuple[Effect, ...]
    chance: float
    alternatives: tuple[tuple[tuple[Effect, ...], float], ...]


Responses = dict[int, list[tuple[Response, int]]]
"""For each action that any rule speaks of, the responses and their anchors' places."""


class _Group:
    """The rules with one anchor. What they say depends only on the few values that they read."""

    def __init__(self, layout: Layout, anchor: int, members: list[tuple[Rule, Genes]]) -> None:
        self._layout, self.anchor = layout, anchor
        self._by_test: dict[Test | None, list[tuple[float, Rule, Genes]]] = {}
        reads: set[tuple[int, int]] = set()
        for rule, genes in members:
            self._by_test.setdefault(max(genes.tests, default=None), []).append((strength(rule), rule, genes))
            reads.update(test[:2] for test in genes.all_tests())
            kind, where = genes.result[:2]
            relative = kind in (kinds.MOVE, kinds.PAINT_NEAR)
            reads.add((kinds.FEATURE if kind >= kinds.SET else kinds.NEAR if relative else kinds.CELL, where))
        self._reads = sorted(reads)
        offsets = [which for kind, which in self._reads if kind == kinds.NEAR]
        self._back, self._ahead = -min([0, *offsets]), max([0, *offsets]) + 1
        self._near = itemgetter(*(self._back + offset for offset in offsets)) if offsets else len
        features = [which for kind, which in self._reads if kind == kinds.FEATURE]
        self._features = itemgetter(*features) if features else len
        self._others = [(kind, which) for kind, which in self._reads if kind not in (kinds.NEAR, kinds.FEATURE)]
        self._known: dict[object, list[Response]] = {}

    def respond(self, state: State, place: int) -> list[Response]:
        view: object = (
            self._near(state[0][place - self._back : place + self._ahead]),
            self._features(state[1]),
        )
        if self._others:
            view = view, *[read(self._layout, state, place, kind, which) for kind, which in self._others]
        responses = self._known.get(view)
        if responses is None:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            responses = self._known[view] = self._match(state, place)
        return responses

    def _match(self, state: State, place: int) -> list[Response]:
        facts = {(kind, which, read(self._layout, state, place, kind, which)) for kind, which in self._reads}
        by_action: dict[int, list[tuple[Rule, Effect]]] = {}
        for fact in (None, *facts):
            for reliability, rule, genes in self._by_test.get(fact, ()):
                if genes.tests <= facts and not any(exception <= facts for exception in genes.exceptions):
                    result = genes.result
                    if write := result.write(self._layout, state, place):
                        relative = result.kind in (kinds.MOVE, kinds.PAINT_NEAR)
                        effect = reliability, result.vacates, relative, write[0] - relative * place, write[1]
                        by_action.setdefault(rule.action, []).append((rule, effect))
        return [self._resolve(action, matches) for action, matches in sorted(by_action.items())]

    def _resolve(self, action: int, matches: list[tuple[Rule, Effect]]) -> Response:
        """Rules about the same variable, or about where the same thing goes, are rivals."""
        rivals: dict[object, dict[object, tuple[Rule, Effect]]] = {}
        for rule, effect in sorted(matches, key=lambda match: (-match[1][0], -match[0].executions, match[0].id)):
            rivals.setdefault(effect[1] or effect[2:4], {}).setdefault(effect[1:], (rule, effect))
        pain = ~(len(self._layout.feature_sizes) + HURT)
        options: list[list[tuple[float, tuple[Effect, ...]]]] = []
        for contest in rivals.values():
            effects = [effect for _, effect in contest.values()]
            if effects[0][2:4] == (False, pain) and effects[0][0] >= _RISKY - 1 / 32:
                options.append([(1.0, (effects[0],))])  # a fair risk of pain is treated as certain
                continue
            ranked = [(effect[0], (effect,)) for effect in effects]
            nothing: tuple[float, tuple[Effect, ...]] = 1 - sum(effect[0] for effect in effects), ()
            options.append(sorted([nothing, *ranked], key=lambda option: -option[0]))
        chance = 1.0
        for choices in options:
            chance *= choices[0][0]
        likeliest = [choices[0][1] for choices in options]
        alternatives = [
            (_joined([*likeliest[:index], other, *likeliest[index + 1 :]]), chance * odds / choices[0][0])
            for index, choices in enumerate(options)
            for odds, other in choices[1:]
            if odds >= _POSSIBLE and choices[0][0] < 1
        ]
        rules = tuple(rule for contest in rivals.values() for rule, _ in contest.values())
        return Response(action, rules, _joined(likeliest), chance, tuple(alternatives))


def _joined(parts: list[tuple[Effect, ...]]) -> tuple[Effect, ...]:
    return tuple(sorted(effect for part in parts for effect in part))


Edit = tuple[tuple[int, ...], tuple[Write, ...]]
"""The cells that things leave, and what is then written."""


def edit_of(parts: list[tuple[tuple[Effect, ...], int]]) -> Edit:
    """Where rules about different things write the same variable, the most reliable comes last and stands."""
    if len(parts) == 1 and len(parts[0][0]) == 1:
        ((((_, vacates, relative, variable, value),), place),) = parts
        return (place,) if vacates else (), ((variable + place if relative else variable, value),)
    placed = [(effect, place) for effects, place in parts for effect in effects]
    if len(parts) > 1:
        placed.sort()
    return (
        tuple([place for effect, place in placed if effect[1]]),
        tuple([(effect[3] + place if effect[2] else effect[3], effect[4]) for effect, place in placed]),
    )


def edited(state: State, edit: Edit) -> State:
    vacated, writes = edit
    if not writes:
        return state
    cells, features = bytearray(state[0]), state[1]
    for place in vacated:
        cells[place] = BACKGROUND
    for variable, value in writes:
        if variable < 0:
            features = (*features[:~variable], value, *features[~variable + 1 :])
        elif value or cells[variable] == state[0][variable]:  # clearing a cell spares what has just arrived
            cells[variable] = value
    return bytes(cells), features


def likeliest(responses: list[tuple[Response, int]]) -> Edit:
    return edit_of([(response.effects, place) for response, place in responses])


def outcomes(responses: list[tuple[Response, int]], unlikely_too: bool) -> Iterator[tuple[Edit, float]]:
    """The likeliest outcome and its chance, and then those that differ from it in one respect."""
    chance = 1.0
    for response, _ in responses:
        chance *= response.chance
    yield likeliest(responses), chance
    if unlikely_too and chance < 1:
        for varied, varied_place in responses:
            for effects, odds in varied.alternatives:
                rest = [(r.effects, place) for r, place in responses if r is not varied or place != varied_place]
                yield edit_of([*rest, (effects, varied_place)]), chance * odds / varied.chance


class Model:
    def __init__(self, layout: Layout, rules: Iterable[Rule]) -> None:
        members: dict[int, list[tuple[Rule, Genes]]] = {}
        for rule in rules:
            if rule.genes:
                members.setdefault(rule.genes.anchor, []).append((rule, rule.genes))
        self._groups = [_Group(layout, anchor, members[anchor]) for anchor in sorted(members)]

    def respond(self, state: State) -> Responses:
        found: Responses = {}
        for group in self._groups:
            for place in (0,) if group.anchor == NO_ANCHOR else places(state[0], group.anchor):
                for response in group.respond(state, place):
                    if response.action in found:
                        found[response.action].append((response, place))
                    else:
                        found[response.action] = [(response, place)]
        return found

    def predict(self, state: State, action: int) -> State:
        return edited(state, likeliest(self.respond(state).get(action, [])))
