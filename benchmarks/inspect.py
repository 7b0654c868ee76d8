"""Markers, the report and replay."""

import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from visualization_msgs.msg import MarkerArray

from anticipatory_learning.ros.client import StackClient
from anticipatory_learning.ros.launcher import RunningStack
from anticipatory_learning.ros.markers import markers
from anticipatory_learning.ros.stacks import prepare
from anticipatory_learning.rules.graph import Edge
from anticipatory_learning.rules.rule import FEATURE, PLACE
from anticipatory_learning.sample import PERIOD
from anticipatory_learning.table import Table
from anticipatory_learning.views import table_scene
from anticipatory_learning.views.graph_layout import GraphLayout
from anticipatory_learning.views.life import Life
from benchmarks.figure import Figure
from benchmarks.recorded import STEP_TIME, ecosystem_run, eye_hand_run


def measure(options):
    with tempfile.TemporaryDirectory() as folder:
        for part in (marker_figures, file_figures, watching_figures):
            if options.only in part.__name__:
                yield from part(Path(folder), options)


def swell(learner, count):
    """No world here needs so many rules, so real ones are copied, each tied to some place."""
    graph, chance, real = learner._graph, random.Random(0), [rule for rule in learner.rules if rule.genes]
    while len(graph.rules) < count:
        model = chance.choice([rule for rule in real if rule.genes.anchor])
        tests = {(PLACE, 0, chance.randrange(20, 60)), (FEATURE, 0, chance.randrange(3))}
        graph.add(model.action, model.genes._replace(tests=frozenset(tests)), 1, chance.randint(1, 3), 0)
    for edges in graph.successors.values():
        edges.update(
            {target: Edge(1, 1) for target in chance.sample(range(len(real), count), 4) if target in graph.rules}
        )
    return learner


def marker_figures(folder, _):
    life = Life(eye_hand_run(folder / "markers").path)
    percept = next(life.steps(100)).after
    for learner in (life.learner(), swell(life.learner(), 10_000)):
        layout, seconds = GraphLayout(), []
        for _ in range(12):
            began = time.thread_time()
            markers(table_scene.eye_hand(learner, layout, percept, Table(), [0, 1]), "base_link")
            seconds.append(1000 * (time.thread_time() - began))
        text = f"{median(seconds):.0f} ms; the first {seconds[0]:.0f} ms"
        yield Figure(f"Markers for {learner.rule_count} rules", text, target="50 ms", met=median(seconds) <= 50)


def anticipate(*words):
    began = time.monotonic()
    command = [sys.executable, "-m", "anticipatory_learning.cli", *map(str, words)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout, time.monotonic() - began


def file_figures(folder, _):
    for name, make, steps, step_time in (
        ("eye_hand", eye_hand_run, 3000, STEP_TIME),
        ("ecosystem", ecosystem_run, 3000, PERIOD),
    ):
        run = make(folder / name, steps)
        speed = steps * step_time / anticipate("replay", run.path, "--output", again := folder / f"{name} again")[1]
        same = anticipate("rules", run.path)[0] == anticipate("rules", again)[0]
        text = f"{speed:.0f} times the robot; {'the same' if same else 'other'} rules"
        yield Figure(
            f"Replay of {steps} steps of {name}", text, target="100 times; the same", met=speed >= 100 and same
        )
        with closing(sqlite3.connect(run.journal)) as journal, journal:  # its steps are repeated
            columns = ", ".join(
                row[1] for row in journal.execute("PRAGMA table_info(experiences)") if row[1] != "number"
            )
            for count in range(steps, 1_000_000, steps):
                journal.execute(
                    f"INSERT INTO experiences SELECT number + ?, {columns} FROM experiences WHERE number <= ?",
                    (count, steps),
                )
        if name == "eye_hand":
            swell(Life(run.path).learner(), 10_000).save(run.rule_model)
        seconds, megabytes = (
            anticipate("report", run.path, "--output", page := folder / "page.html")[1],
            page.stat().st_size / 1e6,
        )
        text, met = f"{seconds:.1f} s, {megabytes:.1f} MB", seconds <= 10 and megabytes <= 10
        yield Figure(f"Report of a million steps of {name}", text, target="10 s, 10 MB", met=met)


def seconds_to_learn(run_dir, watched):
    arguments = {"run_dir": str(run_dir), "namespace": f"benchmark_{os.getpid()}"}
    stack = prepare("eye_hand", arguments, {"rule_learner": {"learning_actions": 60}})
    with RunningStack(stack, subprocess.DEVNULL), StackClient(stack.namespace, patience=120) as client:
        if watched:
            client.node.create_subscription(MarkerArray, "rule_markers", len, 1, raw=True)
        client.wait(lambda: client.status and client.status.experiences, "the first step")
        began = time.monotonic()
        client.wait(lambda: client.status.experiences >= 60, "the last step")
        return time.monotonic() - began


def watching_figures(folder, options):
    pairs = [
        [seconds_to_learn(folder / f"{turn}{on}", on) for on in (False, True)] for turn in range(options.seeds // 2)
    ]
    slower = [watched / alone - 1 for alone, watched in pairs]
    text = f"{median(slower):+.1%} ({min(slower):+.1%} to {max(slower):+.1%})"
    yield Figure("Wall time to learn through ROS, when watched", text, target="5%", met=median(slower) <= 0.05)
