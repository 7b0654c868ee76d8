"""A set of rules, frozen and indexed so that it can say quickly what each action would do."""

import math
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from anticipatory_learning.rules.layout import Layout
from anticipatory_learning.rules.rule import ENTERS, Genes, Rule, Test, anchors, read, viewer
from anticipatory_learning.rules.state import BACKGROUND, OUTSIDE, State, Variable, most_cached

_SURE, _POSSIBLE, _RISKY = 0.92, 0.12, 0.06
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
    alternatives: tuple[tuple[float, tuple[Effect, ...]], ...]
    edits: dict[int, "Edit"]
    """The likeliest effects at each place where they have been needed."""


Responses = dict[int, list[tuple[Response, int]]]
"""For each action that any rule speaks of, the responses and their anchors' places."""


Match = tuple[Rule, Genes, Effect]
Option = tuple[float, tuple[Effect, ...]]


class _Group:
    """The rules with one anchor. What they say depends only on the few values that they read."""

    def __init__(self, layout: Layout, anchor: int, members: list[tuple[Rule, Genes]]) -> None:
        self._layout, self.anchor = layout, anchor
        self._pain = layout.pain
        self._by_test: dict[Test | None, list[tuple[float, Rule, Genes]]] = {}
        for rule, genes in members:
            known_ahead = (test for test in genes.tests if test[0] != ENTERS)
            self._by_test.setdefault(max(known_ahead, default=None), []).append((strength(rule), rule, genes))
        self._reads = sorted({each for _, genes in members for each in genes.reads()})
        self._view = viewer(layout, self._reads)
        self._known: dict[Hashable, list[Response]] = {}

    def respond(self, state: State, place: int) -> list[Response]:
        view = self._view(state, place)
        responses = self._known.get(view)
        if responses is None:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            responses = self._known[view] = self._match(state, place)
        return responses

    def _match(self, state: State, place: int) -> list[Response]:
        facts = {(kind, which, read(self._layout, state, place, kind, which)) for kind, which in self._reads}
        possible: dict[int, list[Match]] = {}
        for fact in (None, *facts):
            for reliability, rule, genes in self._by_test.get(fact, ()):
                result = genes.result
                if write := result.write(self._layout, state, place):
                    effect = reliability, result.vacates, result.relative, write[0] - result.relative * place, write[1]
                    possible.setdefault(rule.action, []).append((rule, genes, effect))
        responses = (self._resolve(action, possible[action], facts, state, place) for action in sorted(possible))
        return [response for response in responses if response.rules]

    def _resolve(self, action: int, possible: list[Match], facts: set[Test], state: State, place: int) -> Response:
        """First where the anchor goes, and then what follows from each place that it may go to."""
        possible.sort(key=lambda match: (-match[2][0], -match[0].executions, match[0].id))
        rules, contests = self._contests([match for match in possible if match[2][1]], facts)
        ranked: list[Option] = []
        for odds, movement in contests[0] if contests else [(1.0, ())]:
            if ranked and odds < _POSSIBLE:
                break
            entered = state[0][movement[0][3] + movement[0][2] * place] if movement else OUTSIDE
            following, others = self._contests([m for m in possible if not m[2][1]], facts | {(ENTERS, 0, entered)})
            rules += [rule for rule in following if rule not in rules]
            chance = odds * math.prod(options[0][0] for options in others)
            best = [movement, *(options[0][1] for options in others)]
            ranked.append((chance, _joined(best)))
            ranked += [
                (chance * other_odds / options[0][0], _joined([*best[:index], other, *best[index + 1 :]]))
                for index, options in enumerate(others, 1)
                for other_odds, other in options[1:]
                if other_odds >= _POSSIBLE
            ]
        (chance, effects), *alternatives = ranked
        return Response(action, tuple(rules), effects, chance, tuple(alternatives), {})

    def _contests(self, possible: list[Match], facts: set[Test]) -> tuple[list[Rule], list[list[Option]]]:
        """The rules that apply and, for each variable that they are rivals for, its options, likeliest first."""
        rivals: dict[object, dict[object, tuple[Rule, Effect]]] = {}
        for rule, genes, effect in possible:
            if genes.tests <= facts and not any(exception <= facts for exception in genes.exceptions):
                rivals.setdefault(effect[1] or effect[2:4], {}).setdefault(effect[1:], (rule, effect))
        contests: list[list[Option]] = []
        for contest in rivals.values():
            options: list[Option] = [(effect[0], (effect,)) for _, effect in contest.values()]
            odds, (first,) = options[0]
            if odds == 1 or (first[2:4] == (False, self._pain) and odds >= _RISKY):  # a fair risk of pain is enough
                contests.append([(1.0, (first,))])
            else:
                nothing: Option = 1 - sum(odds for odds, _ in options), ()
                contests.append(sorted([nothing, *options], key=lambda option: -option[0]))
        return [rule for contest in rivals.values() for rule, _ in contest.values()], contests


def _joined(parts: list[tuple[Effect, ...]]) -> tuple[Effect, ...]:
    return tuple(sorted(effect for part in parts for effect in part))


Edit = tuple[tuple[int, ...], tuple[Write, ...]]
"""The cells that things leave, and what is then written."""


def edit_of(parts: list[tuple[tuple[Effect, ...], int]]) -> Edit:
    """Where rules about different things write the same variable, the most reliable comes last and stands."""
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
    if len(responses) == 1:  # nearly always, and the same few again and again in a search
        response, place = responses[0]
        edit = response.edits.get(place)
        return edit or response.edits.setdefault(place, edit_of([(response.effects, place)]))
    return edit_of([(response.effects, place) for response, place in responses])


def outcomes(responses: list[tuple[Response, int]], unlikely_too: bool) -> list[tuple[Edit, float]]:
    """The likeliest outcome and its chance, and then those that differ from it in one respect."""
    chance = 1.0
    for response, _ in responses:
        chance *= response.chance
    found = [(likeliest(responses), chance)]
    if unlikely_too and chance < 1:
        for varied, varied_place in responses:
            for odds, effects in varied.alternatives:
                rest = [(r.effects, place) for r, place in responses if r is not varied or place != varied_place]
                found.append((edit_of([*rest, (effects, varied_place)]), chance * odds / varied.chance))
    return found


class Model:
    def __init__(self, layout: Layout, rules: Iterable[Rule]) -> None:
        members: dict[int, list[tuple[Rule, Genes]]] = {}
        for rule in rules:
            if rule.genes:
                members.setdefault(rule.genes.anchor, []).append((rule, rule.genes))
        self._groups = [_Group(layout, anchor, members[anchor]) for anchor in sorted(members)]
        self._known: dict[State, Responses] = {}

    def respond(self, state: State) -> Responses:
        found = self._known.get(state)
        if found is None:
            if len(self._known) >= most_cached(state):
                self._known.clear()
            found = self._known[state] = self.respond_afresh(state)
        return found

    def respond_afresh(self, state: State) -> Responses:
        """For a search, most of whose states will never be met again."""
        found: Responses = {}
        for group in self._groups:
            for place in anchors(state, group.anchor):
                for response in group.respond(state, place):
                    if response.action in found:
                        found[response.action].append((response, place))
                    else:
                        found[response.action] = [(response, place)]
        return found

    def predict(self, state: State, action: int) -> State:
        return edited(state, likeliest(self.respond(state).get(action, [])))
