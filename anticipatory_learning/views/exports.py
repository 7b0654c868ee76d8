"""The graph of rules, in formats for other programs."""

import io
import json
from pathlib import Path
from typing import Any

from anticipatory_learning.errors import InputError
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.rule import Rule
from anticipatory_learning.storage.documents import write_atomically

_FORMATS = (".graphml", ".dot", ".json")


def described(rule: Rule) -> dict[str, Any]:
    condition, action, *result = rule.words(rule)
    words = {"label": str(rule), "condition": condition, "action": action, "result": "".join(result)}
    figures = "reliability", "applicability", "successes", "executions", "born"
    return words | {name: getattr(rule, name) for name in figures}


def export(learner: RuleLearner, rules: list[Rule], path: Path) -> None:
    """These rules, and the edges among them."""
    import networkx  # which takes a while

    graph, kind = networkx.DiGraph(), path.suffix.lower()
    graph.add_nodes_from((rule.id, described(rule)) for rule in rules)
    for (source, target), edge in learner.edges.items():
        if source in graph and target in graph:
            graph.add_edge(source, target, traversals=edge.traversals, reliability=edge.reliability)
    if kind == ".graphml":
        networkx.write_graphml(graph, written := io.BytesIO())
        write_atomically(path, written.getvalue())
    elif kind == ".json":
        write_atomically(path, json.dumps(networkx.node_link_data(graph, edges="edges"), indent=1).encode())
    elif kind == ".dot":
        lines = [f"{node} [{_attributes(own)}];" for node, own in graph.nodes(data=True)]
        lines += [f"{source} -> {target} [{_attributes(own)}];" for source, target, own in graph.edges(data=True)]
        write_atomically(path, "\n".join(["digraph rules {", "node [shape=box];", *lines, "}\n"]).encode())
    else:
        raise InputError(f"Cannot export to {path}: its name must end in one of {', '.join(_FORMATS)}.")


def _attributes(own: dict[str, Any]) -> str:
    return ", ".join(f"{name}={json.dumps(str(value), ensure_ascii=False)}" for name, value in own.items())
