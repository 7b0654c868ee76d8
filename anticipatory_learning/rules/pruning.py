"""What to forget: rules as the budget fills or as they go unused, and experiences that add little."""

from collections.abc import Callable, Hashable

from anticipatory_learning.rules.graph import RuleGraph
from anticipatory_learning.rules.rule import Rule
from anticipatory_learning.rules.state import HURT, Sample, Subject

_GREED_STARTS = 0.5
_ROOM_MADE = 0.1
_EXPECTED_USES = 4
_PAINS_KEPT = 4  # of each kind, before anything else


def over_budget(graph: RuleGraph, most_rules: int, pain: Subject) -> list[Rule]:
    """Past half full, ever more reliability is demanded. When full, the least fit go whatever they are."""
    fill = len(graph.rules) / most_rules
    if fill <= _GREED_STARTS:
        return []
    demanded = min(fill - _GREED_STARTS, 0.5)
    mortal = sorted(
        _mortal(graph, pain),
        key=lambda rule: (rule.reliability >= demanded, rule.reliability * rule.applicability),
    )
    unreliable = sum(rule.reliability < demanded for rule in mortal)
    excess = len(graph.rules) - int((1 - _ROOM_MADE) * most_rules) if fill > 1 else 0
    return mortal[: max(unreliable, excess)]


def disused(graph: RuleGraph, least_applicability: float, pain: Subject) -> list[Rule]:
    """Birk's forgetting. Rules are judged over periods in which one at the threshold is used a few times."""
    period = round(_EXPECTED_USES / least_applicability) if least_applicability else 0
    if not period or graph.steps % period:
        return []
    idle = [r for r in _mortal(graph, pain) if graph.steps - r.born >= period and r.recent_executions < _EXPECTED_USES]
    for rule in graph.rules.values():
        rule.recent_executions = 0
    return idle


def _mortal(graph: RuleGraph, pain: Subject) -> list[Rule]:
    return [rule for rule in graph.rules.values() if rule.genes and rule.genes.result.subject != pain]


def thinned(samples: list[Sample], keep: int, kind: Callable[[Sample], Hashable]) -> list[Sample]:
    """The newest few of each kind, so that a rare case outlives any number of common ones."""
    seen: dict[Hashable, int] = {}
    ranks = []
    for index in reversed(range(len(samples))):
        key = kind(samples[index]), (hurt := samples[index].after[1][HURT])
        seen[key] = seen.get(key, 0) + 1
        ranks.append((0 if hurt and seen[key] <= _PAINS_KEPT else seen[key], -index))
    return [samples[index] for index in sorted(-index for _, index in sorted(ranks)[:keep])]
