"""`anticipate replay`: learning again from a run directory or a bag."""

import shutil
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from anticipatory_learning.cli.arguments import launch_arguments
from anticipatory_learning.errors import InputError, StorageError, unknown
from anticipatory_learning.ros.parameters import fields_of
from anticipatory_learning.sample import Sample
from anticipatory_learning.settings import convert, user_path
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.storage.run_directory import RunDirectory
from anticipatory_learning.storage.samples import SampleJournal
from anticipatory_learning.views.life import Life
from anticipatory_learning.views.relearning import Relearning

_AT_ONCE = 1000


def replay(options: Namespace) -> int:
    source, output, began = user_path(options.source), options.output and user_path(options.output), time.monotonic()
    if output and (output.exists() or not output.parent.is_dir()):
        raise StorageError(f"Cannot write {output}: name a new directory, in a folder that exists.")
    life, actions, steps = _open(source, options.namespace)
    roams = life.stack == "ecosystem"
    _change(life, options.arguments, ["rule_learner", *["deliberation"] * roams])
    brain = life.chosen("deliberation") if roams and not options.map_only else None
    learning = Relearning(actions, life.chosen("rule_learner"), brain)
    # It is made beside its place, so that a failure leaves nothing that looks like a run.
    with tempfile.TemporaryDirectory(dir=(output and output.parent) or None) as draft:
        run = RunDirectory(Path(draft, "run"))
        run.path.mkdir()
        kind = SampleJournal if roams else Journal
        with closing(kind(run.journal, writable=True)) if output else nullcontext() as journal:
            numbered = _numbered(steps)
            while batch := list(islice(numbered, _AT_ONCE)):
                for step in batch:
                    learning.learn(step)
                if journal is not None:
                    journal.extend(batch)
        if not learning.learner:
            raise StorageError(f"{source} holds no experience to learn from: record the robot for longer.")
        if output:
            learning.save(run)
            run.describe(life.rig, life.parameters)
            shutil.move(run.path, output)
    speed = learning.robot_time / (time.monotonic() - began)
    print(f"{learning.steps} steps, {learning.learner.rule_count} rules, {speed:.0f} times as fast as the robot.")
    print(f"Wrote {output}" if output else "Nothing was kept: give --output for that.")
    return 0


def _open(source: Path, namespace: str | None) -> tuple[Any, list[str], Iterable[Any]]:
    if not source.exists():
        raise StorageError(f"There is no {source}: name a run directory or a bag.")
    if source.is_file() or (source / "metadata.yaml").exists():
        from anticipatory_learning.ros.bags import Bag

        bag = Bag(source, namespace)
        return bag, bag.actions, bag.steps()
    life = Life(source).alone()
    return life, life.learner().action_names, life.steps()


def _change(life: Any, words: list[str], nodes: list[str]) -> None:
    known = {name: field for node in nodes for name, field in fields_of(node).items()}
    for name, value in launch_arguments(
        [word if ":=" in word else word.replace("=", ":=", 1) for word in words]
    ).items():
        if name not in known:
            raise unknown("setting", name, known)
        if name in life.rig:
            life.rig[name] = convert(known[name], value)
        if name in ("rows", "columns", "sees_light", "roaming", "run_dir"):
            raise InputError(f"{name} describes the recording, so a replay cannot change it.")
        for node in nodes:
            if name in fields_of(node):
                life.parameters.setdefault(node, {})[name] = convert(known[name], value)


def _numbered(steps: Iterable[Any]) -> Iterator[Any]:
    """From 1 and without gaps, since a bag may begin late and miss some."""
    for number, step in enumerate(steps, 1):
        yield step._replace(number=number) if isinstance(step, Sample) else replace(step, number=number)
