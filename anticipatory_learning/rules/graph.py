"""The world model as a directed graph: an edge joins rules that were executed one after the other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from anticipatory_learning.rules.fitness import Candidate
from anticipatory_learning.rules.layout import Layout
from anticipatory_learning.rules.model import Model, strength
from anticipatory_learning.rules.rule import CELL, COLUMN, COUNT, ENTERS, FEATURE, NEAR, PLACE, ROW, Genes, Result, Rule
from anticipatory_learning.rules.state import State, Subject

Niche = tuple[int, Subject]
"""An action and a subject. The rules of one niche compete to account for the same changes."""
_MOST_EDGES_PER_RULE = 32
_MOST_STANDPOINTS = 4
_PROOF_OF_CONTROL = 5


@dataclass
class Edge:
    traversals: int = 0
    successes: int = 0

    @property
    def reliability(self) -> float:
        """The share of traversals in which the second rule's result held."""
        return self.successes / max(self.traversals, 1)


class RuleGraph:
    def __init__(self, layout: Layout, words: Callable[[Rule], tuple[str, ...]]) -> None:
        self._layout, self._words = layout, words
        self.rules: dict[int, Rule] = {}
        self.successors: dict[int, dict[int, Edge]] = {}
        self.niches: dict[Niche, list[Rule]] = {}
        self.standpoint: list[Rule] = []
        """The rules executed last."""
        self.dead_ends: set[State] = set()
        """States in which episodes have ended, and from which no step was ever taken."""
        self.steps = 0
        self.next_id = 0
        self.revision = 0
        """Counts changes to the set of rules."""
        self._defaults: dict[int, Rule] = {}
        self._models: dict[frozenset[Subject], Model] = {}

    def add(
        self,
        action: int,
        genes: Genes | None,
        successes: int = 0,
        executions: int = 0,
        born: int | None = None,
    ) -> Rule:
        born = self.steps if born is None else born
        rule = Rule(self.next_id, action, genes, born, successes, executions, 0, self._age, self._words)
        self.next_id += 1
        self.rules[rule.id], self.successors[rule.id] = rule, {}
        if genes:
            self.niches.setdefault((action, genes.result.subject), []).append(rule)
            self._revise()
        else:
            self._defaults[action] = rule
        return rule

    def remove(self, rules: Iterable[Rule], heirs: dict[int, Rule] | None = None) -> None:
        """A rule's edges pass to its heir, if it has one."""
        gone = {rule.id: rule for rule in rules}
        if not gone:
            return
        heir_ids = {old: heir.id for old, heir in (heirs or {}).items()}
        for rule in gone.values():
            assert rule.genes  # c/a rules stay: there is one for each action
            self.niches[rule.action, rule.genes.result.subject].remove(rule)
            del self.rules[rule.id]
            edges = self.successors.pop(rule.id)
            if rule.id in heir_ids:
                self.successors[heir_ids[rule.id]] = edges | self.successors[heir_ids[rule.id]]
        for edges in self.successors.values():
            for old in gone:
                if old in edges:
                    edge = edges.pop(old)
                    if old in heir_ids:
                        edges.setdefault(heir_ids[old], edge)
        standpoint = [heir_ids.get(rule.id, rule.id) for rule in self.standpoint]
        self.standpoint = [self.rules[number] for number in dict.fromkeys(standpoint) if number in self.rules]
        self._revise()

    def repopulate(self, niche: Niche, survivors: list[Candidate], first_step: Callable[[Candidate], int]) -> bool:
        """Makes these the niche's rules, and says whether that changed anything."""
        old = {rule.genes: rule for rule in self.niches.get(niche, [])}
        by_result: dict[Result, Rule] = {}
        explained, changed = 0, False
        for survivor in survivors:
            rule = old.pop(survivor.genes, None)
            hits = (survivor.hits & survivor.rows.explaining(survivor.record, ~explained)).bit_count()
            if rule and changed and survivor.misses:  # a surer newcomer has taken over some of its successes
                rule.successes = round(rule.executions * hits / (hits + survivor.misses.bit_count()))
            if rule is None:
                rule = self.add(
                    niche[0], survivor.genes, hits, hits + survivor.misses.bit_count(), first_step(survivor)
                )
                changed = True
            by_result.setdefault(survivor.genes.result, rule)
            explained |= survivor.explains
        heirs = {rule.id: by_result[genes.result] for genes, rule in old.items() if genes and genes.result in by_result}
        self.remove(old.values(), heirs)
        return changed or bool(old)

    def default(self, action: int) -> Rule:
        """The c/a rule that is executed when no other applies."""
        return self._defaults.get(action) or self.add(action, None)

    def execute(self, rule: Rule, held: bool) -> None:
        before = strength(rule)
        rule.executions += 1
        rule.recent_executions += 1
        rule.successes += held
        if rule.genes and strength(rule) != before:
            self._models.clear()

    def advance(self, executed: list[tuple[Rule, bool]]) -> None:
        """Moves the standpoint, along edges that this makes or strengthens."""
        executed = executed[:_MOST_STANDPOINTS]
        for source in self.standpoint:
            edges = self.successors[source.id]
            for rule, held in executed:
                if rule.id not in edges:
                    if len(edges) >= _MOST_EDGES_PER_RULE:
                        del edges[min(edges, key=lambda target: edges[target].successes)]
                    edges[rule.id] = Edge()
                edges[rule.id].traversals += 1
                edges[rule.id].successes += held
        self.standpoint = [rule for rule, _ in executed]

    def is_steered(self, subject: Subject) -> bool:
        """Whether some rule has often, and surely, put this colour somewhere."""
        return any(
            rule.genes and rule.genes.result.value and rule.executions >= _PROOF_OF_CONTROL and strength(rule) == 1
            for (_, about), rules in self.niches.items()
            if about == subject > 0
            for rule in rules
        )

    def place_tests(self, subject: Subject) -> int:
        """How many tests of position the rules about a colour make."""
        genes = (rule.genes for (_, about), rules in self.niches.items() if about == subject > 0 for rule in rules)
        return sum(kind in (PLACE, ROW, COLUMN) for each in genes if each for kind, _, _ in each.all_tests())

    def neighbourhood(self) -> list[Rule]:
        """The standpoint, and the rules that have followed it, the most travelled first."""
        edges = [
            (-edge.successes, target) for rule in self.standpoint for target, edge in self.successors[rule.id].items()
        ]
        return list(dict.fromkeys([*self.standpoint, *(self.rules[target] for _, target in sorted(edges))]))

    def model(self, without: frozenset[Subject] = frozenset()) -> Model:
        """The rules as they stand, but for those about subjects that no other rule depends on."""
        if without not in self._models:
            left_out = set(without)
            while needed := left_out & self._read_by_others(left_out):
                left_out -= needed
            rules = (rule for (_, subject), niche in self.niches.items() if subject not in left_out for rule in niche)
            self._models[without] = Model(self._layout, rules)
        return self._models[without]

    def _read_by_others(self, left_out: set[Subject]) -> set[Subject]:
        read: set[Subject] = set()
        for rule in self.rules.values() if left_out else ():
            if rule.genes and rule.genes.result.subject not in left_out:
                read.add(rule.genes.anchor)
                for kind, which, value in rule.genes.all_tests():
                    if kind in (FEATURE, COUNT, NEAR, CELL, ENTERS):
                        read.add(~which if kind == FEATURE else which if kind == COUNT else value)
        return read

    def _revise(self) -> None:
        self.revision += 1
        self._models.clear()

    def _age(self, rule: Rule) -> int:
        return max(self.steps - rule.born + 1, 1)
