"""One HTML page about a run, which needs nothing else."""

import textwrap
from importlib.resources import files
from typing import Any

import jinja2

from anticipatory_learning.errors import StorageError
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.navigation import Navigator
from anticipatory_learning.rules.settings import MapSettings
from anticipatory_learning.storage.documents import read_document
from anticipatory_learning.storage.run_directory import BRAIN, FLOORS, PLAYER
from anticipatory_learning.views import charts, scene
from anticipatory_learning.views.exports import described
from anticipatory_learning.views.graph_layout import ROOMY_ROWS, ROW, GraphLayout, main_edges
from anticipatory_learning.views.life import Life

_COLUMN, _MOST_RULES = 250, 10_000  # pixels; the most executed ones
Table = tuple[str, list[str], list[list[Any]]]


def report(life: Life) -> str:
    robots = [_about(robot) for robot in life.robots]
    if not any(robot["steps"] for robot in robots):
        raise StorageError(f"{life.run.path} holds no experience yet: let the robot run for longer.")
    template = jinja2.Template(files(__package__).joinpath("report.html").read_text("utf-8"), autoescape=True)
    return str(template.render(life=life, robots=robots))


def _about(life: Life) -> dict[str, Any]:
    """A model that has not been saved yet is left out."""
    steps, drawn = charts.over_time(life)
    about = {"name": life.run.path.name, "steps": steps, "charts": drawn, "tables": _memories(life)}
    if life.stack != "play" and life.run.rule_model.exists():
        learner = life.learner()
        drawn[:0] = charts.learning_curves(learner)
        about["graph"] = _graph(learner)
        if life.stack == "ecosystem":
            navigator = Navigator(MapSettings.pick(life.chosen("rule_learner")), 0)
            navigator.load(life.run.rule_model)
            drawn.append(charts.map_of(navigator))
    return about


def _graph(learner: RuleLearner) -> dict[str, Any]:
    rules = sorted(learner.rules, key=lambda rule: -rule.executions)[:_MOST_RULES]
    spots = GraphLayout().update(rules)
    pixels = {rule: (round((x + 0.5) * _COLUMN), round((y * ROW + 0.25) * _COLUMN)) for rule, (x, y) in spots.items()}
    nodes = []
    for rule in sorted(rules, key=lambda rule: rule.action):
        own, roomy = described(rule), spots[rule.id][1] < ROOMY_ROWS
        lines = (
            textwrap.wrap(f"if {own['condition']}", 37, max_lines=4, placeholder=" ...")
            if rule.genes
            else ["otherwise"]
        )
        colour = "#" + bytes(round(255 * part) for part in scene.shade(rule.reliability)[:3]).hex()
        look = {"at": pixels[rule.id], "radius": round(3 + 20 * roomy * rule.applicability**0.5), "colour": colour}
        nodes.append(
            own | look | {"id": rule.id, "lines": [*lines, f"then {own['result'] or 'nothing changes'}"] * roomy}
        )
    edges = [
        (source, target, pixels[source], pixels[target])
        for source, target, _ in main_edges(learner, 500, 3)
        if target in pixels
    ]
    size = _COLUMN * len(learner.actions), min(max((y for _, y in pixels.values()), default=0) + 90, 1100)
    return {
        "nodes": nodes,
        "edges": edges,
        "size": size,
        "column": _COLUMN,
        "actions": learner.action_names,
        "count": learner.rule_count,
    }


def _memories(life: Life) -> list[Table]:
    run, tables = life.run, list[Table]()
    if run.brain.exists():
        with read_document(run.brain, BRAIN, compressed=True) as brain:
            mind = brain["mind"]
            models = {"world": mind["world"], "internal": mind["internal"]}
            models |= {f"satisfaction of {name}": drive[0] for name, drive in mind["drives"].items()}
            heads = [
                "Model",
                "Samples",
                "Error (1 is no better than the mean)",
                "In short-term memory",
                "Context",
                "Stored contexts",
            ]
            tables.append(("Models and their memories", heads, [_model(*named) for named in models.items()]))
            rows = [
                [name, own["counts"]["steps"], f"{own['counts']['_felt']:.2f}", len(own["remembered"])]
                for name, (_, own, _) in mind["drives"].items()
            ]
            tables.append(
                ("Behaviours", ["Motivation", "Steps", "Recent satisfaction", "Kept for other contexts"], rows)
            )
    if run.floors.exists():
        with read_document(run.floors, FLOORS, compressed=True) as floors:
            rows = [[number, *(f"{part:.3f}" for part in floor)] for number, floor in enumerate(floors["floors"])]
            tables.append(("Floors", ["Floor", "Drag (A)", "Inertia (A s²/m)", "Slope (A)"], rows))
    if run.player.exists():
        with read_document(run.player, PLAYER, compressed=True) as player:
            rows = [
                [number, *(f"{min(motor):+.1f} to {max(motor):+.1f}" for motor in zip(*commands))]
                for number, (_, _, commands) in enumerate(player["memory"]["echoes"])
            ]
            tables.append(
                ("Stored behaviours", ["Behaviour", *(f"Motor {at}" for at in range(player["shape"][1]))], rows)
            )
    return [table for table in tables if table[2]]


def _model(name: str, state: dict[str, Any]) -> list[Any]:
    counts, stored = state["counts"], ", ".join(str(context[0]) for context in state["contexts"])
    return [name, counts["samples"], f"{counts['error']:.2f}", len(state["memories"][0][0]), counts["context"], stored]
