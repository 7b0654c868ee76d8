"""All that the learner knows, as plain data for a model file."""

from collections import Counter
from typing import Any

from anticipatory_learning.play.drives import Record
from anticipatory_learning.rules.graph import Edge
from anticipatory_learning.rules.knowledge import Knowledge
from anticipatory_learning.rules.rule import Genes, Result, Tests
from anticipatory_learning.rules.state import Sample, State

_COUNTERS = ("contradictions", "surprises", "repeats", "tallies", "tries")


def state_as_json(state: State) -> list[Any]:
    return [state[0].hex(), state[1]]


def state_from_json(data: list[Any]) -> State:
    return bytes.fromhex(data[0]), tuple(data[1])


def as_json(knowledge: Knowledge) -> dict[str, Any]:
    graph, trust = knowledge.graph, knowledge.trust
    return {
        "backgrounds": knowledge.layout.backgrounds,
        "first_picture": None if knowledge.first_picture is None else knowledge.first_picture.hex(),
        "movable": sorted(knowledge.movable),
        "entered": [[colour, sorted(others)] for colour, others in knowledge.entered.items()],
        "steps": graph.steps,
        "next_id": graph.next_id,
        "rules": [
            [
                r.id,
                r.action,
                r.genes and r.genes.order(),
                r.born,
                r.successes,
                r.executions,
                r.recent_executions,
            ]
            for r in graph.rules.values()
        ],
        "edges": [
            [source, target, edge.traversals, edge.successes]
            for source, edges in graph.successors.items()
            for target, edge in edges.items()
        ],
        "dead_ends": [state_as_json(state) for state in sorted(graph.dead_ends)],
        "standpoint": [rule.id for rule in graph.standpoint],
        "samples": [
            [[state_as_json(before), state_as_json(after), step] for before, after, step in evidence.samples]
            for evidence in knowledge.evidence
        ],
        "trust": {name: list(getattr(trust, name).items()) for name in _COUNTERS},
        "tried": list(knowledge.novelty.tried.items()),
        "owed": list(knowledge.novelty.owed.items()),
        "failure_rate": knowledge.doubts.failure_rate,
        "yields": [knowledge.explorer.routine, *knowledge.explorer.yields],
        "fruitless_episodes": knowledge.explorer.fruitless_episodes,
        "patience": list(knowledge.patience.items()),
    }


def restore(knowledge: Knowledge, data: dict[str, Any]) -> None:
    graph = knowledge.graph
    knowledge.layout.use_backgrounds(data["backgrounds"])
    knowledge.first_picture = None if data["first_picture"] is None else bytes.fromhex(data["first_picture"])
    knowledge.movable.update(data["movable"])
    knowledge.entered = {colour: set(others) for colour, others in data["entered"]}
    for graph.next_id, action, genes, born, successes, executions, recent in data["rules"]:
        graph.add(action, genes and _genes(*genes), successes, executions, born).recent_executions = recent
    graph.steps, graph.next_id = data["steps"], data["next_id"]
    for source, target, traversals, successes in data["edges"]:
        graph.successors[source][graph.rules[target].id] = Edge(traversals, successes)
    graph.dead_ends = set(map(state_from_json, data["dead_ends"]))
    graph.standpoint = [graph.rules[number] for number in data["standpoint"]]
    for name in _COUNTERS:
        setattr(knowledge.trust, name, Counter(_keyed(data["trust"][name])))
    knowledge.trust.review()
    for action, samples in enumerate(data["samples"]):
        knowledge.adopt(action, [Sample(state_from_json(b), state_from_json(a), step) for b, a, step in samples])
    knowledge.refocus()
    knowledge.novelty.tried, knowledge.novelty.owed = _keyed(data["tried"]), _keyed(data["owed"])
    knowledge.doubts.failure_rate = data["failure_rate"]
    knowledge.explorer.routine, *knowledge.explorer.yields = (Record(*sums) for sums in data["yields"])
    knowledge.explorer.fruitless_episodes = data["fruitless_episodes"]
    knowledge.patience = _keyed(data["patience"])


def _frozen(data: Any) -> Any:
    return tuple(map(_frozen, data)) if isinstance(data, list) else data


def _keyed(pairs: list[Any]) -> dict[Any, Any]:
    return dict(_frozen(pairs))


def _genes(anchor: int, result: list[int], tests: list[Any], exceptions: list[Any]) -> Genes:
    def as_tests(listed: list[Any]) -> Tests:
        return frozenset(_frozen(listed))

    return Genes(anchor, as_tests(tests), frozenset(map(as_tests, exceptions)), Result(*result))
