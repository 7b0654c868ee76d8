"""Which combinations of the values that an action's own rules read have been tried."""

from collections.abc import Callable, Hashable

from anticipatory_learning.rules.evidence import Evidence
from anticipatory_learning.rules.graph import RuleGraph
from anticipatory_learning.rules.rule import FEATURE, NEAR, Test, anchors, viewer
from anticipatory_learning.rules.state import State, Subject

_MOST_SEEN = 20_000


class _Lens:
    def __init__(self, evidence: Evidence, anchor: int, reads: frozenset[tuple[int, int]]) -> None:
        self.anchor, self.reads = anchor, reads
        self.view: Callable[[State, int], Hashable] = viewer(evidence.layout, reads)
        self.seen: set[Hashable] = set()


class Combinations:
    """A rule may owe its record to a coincidence between two things that it reads. A new combination finds out."""

    def __init__(self, graph: RuleGraph, evidence: list[Evidence]) -> None:
        self._graph, self._evidence = graph, evidence
        self._lenses: dict[int, dict[int, _Lens]] = {}
        self._calm: Callable[[State], State] = lambda state: state
        self._guards: list[tuple[int, Test]] = []
        self.touched: dict[int, int] = {}
        """For each offset, the actions whose rules read or write there, as bits."""

    def refresh(self, erratic: frozenset[Subject], calm: Callable[[State], State], anew: bool = False) -> None:
        reads: dict[tuple[int, int], set[tuple[int, int]]] = {}
        for rule in self._graph.rules.values():
            if rule.genes and erratic.isdisjoint((rule.genes.result.subject, rule.genes.anchor)):
                reads.setdefault((rule.genes.anchor, rule.action), set()).update(rule.genes.reads())
        old, self._lenses, self.touched, self._calm = {} if anew else self._lenses, {}, {}, calm
        self._guards = [
            (action, guard) for action, evidence in enumerate(self._evidence) if (guard := evidence.guard())
        ]
        for (anchor, action), read in sorted(reads.items()):
            for kind, offset in read:
                if kind == NEAR and offset:
                    self.touched[offset] = self.touched.get(offset, 0) | 1 << action
            steady = frozenset(each for each in read if each[0] != FEATURE or ~each[1] not in erratic)
            lens = old.get(anchor, {}).get(action)
            if lens is None or lens.reads != steady:
                lens = _Lens(self._evidence[action], anchor, steady)
                for state in self._evidence[action].outcomes:
                    self._look(lens, calm(state))
            self._lenses.setdefault(anchor, {})[action] = lens

    def mark(self, state: State, action: int) -> None:
        for lenses in self._lenses.values():
            if action in lenses:
                self._look(lenses[action], self._calm(state))

    def unguarded(self, state: State) -> int:
        """The actions that have a guard, and are not held back by it here, as bits."""
        return sum([1 << action for action, (_, index, value) in self._guards if state[1][index] != value])

    def untried(self, state: State) -> int:
        """The actions, as bits."""
        actions, state = 0, self._calm(state)
        for anchor, lenses in self._lenses.items():
            for place in anchors(state, anchor):
                for action, lens in lenses.items():
                    if lens.view(state, place) not in lens.seen and len(lens.seen) < _MOST_SEEN:
                        actions |= 1 << action
        return actions

    @staticmethod
    def _look(lens: _Lens, state: State) -> None:
        if len(lens.seen) < _MOST_SEEN:
            lens.seen.update([lens.view(state, place) for place in anchors(state, lens.anchor)])
