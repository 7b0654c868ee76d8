"""A run directory as a visitor reads it, live or not. Nothing in it is changed."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from anticipatory_learning.errors import StorageError
from anticipatory_learning.percept import Experience
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.sample import Sample
from anticipatory_learning.storage.documents import read_document
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.storage.run_directory import RUN, RunDirectory
from anticipatory_learning.storage.samples import SampleJournal

_AT_ONCE = 2000


class Life:
    def __init__(self, path: str | Path) -> None:
        self.run = run = RunDirectory(path)
        if not run.description.is_file():
            raise StorageError(f"{run.path} has no run.json, so it is no run directory: name one, such as runs/first.")
        with read_document(run.description, RUN) as described:
            self.rig, self.stack = dict(described["rig"]), str(described["rig"]["stack"])
            self.parameters: dict[str, Any] = {node: dict(own) for node, own in described["parameters"].items()}

    @property
    def robots(self) -> list["Life"]:
        """Each of a shared arena's, or just this one."""
        return [Life(found.parent) for found in sorted(self.run.path.glob("robot*/run.json"))] or [self]

    def chosen(self, node: str) -> dict[str, Any]:
        """What the user had set for it."""
        return dict(self.parameters.get("/**", {}) | self.parameters.get(node, {}))

    def alone(self) -> "Life":
        if (first := self.robots[0]) is not self:
            raise StorageError(f"{self.run.path} holds several robots: name one, such as {first.run.path}.")
        return self

    def journal(self) -> Any:
        if not self.alone().run.journal.exists():
            raise StorageError(f"{self.run.path} has no experiences.sqlite yet: let the robot run for longer.")
        return closing((Journal if self.stack == "eye_hand" else SampleJournal)(self.run.journal, visiting=True))

    def learner(self) -> RuleLearner:
        if self.stack == "play":
            raise StorageError(f"{self.run.path} is a run of play, which has no rules: see `anticipate report`.")
        if not self.alone().run.rule_model.exists():
            raise StorageError(f"{self.run.path} has no saved rules yet: let the robot run for longer.")
        return RuleLearner.load(self.run.rule_model)

    def steps(self, after: int = 0) -> Iterator[Experience | Sample]:
        with self.journal() as journal:
            if self.stack == "eye_hand":
                yield from journal.since(after)
            while self.stack != "eye_hand" and (samples := journal.after(after, _AT_ONCE)):
                yield from samples
                after = samples[-1].number
