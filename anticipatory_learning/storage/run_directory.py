"""The folder that holds a robot's life."""

import fcntl
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from anticipatory_learning.errors import StorageError
from anticipatory_learning.settings import Settings, setting, user_path
from anticipatory_learning.storage.documents import damaged, read_document, write_document
from anticipatory_learning.storage.journal import Journal

RUN, RULE_MODEL, LATCH, SIMULATOR = "run description", "rule model", "watchdog latch", "simulator state"
SHAPES, BRAIN, PLAYER, FLOORS = "set of shapes", "roaming brain", "player", "set of floors"


@dataclass(frozen=True)
class RunSettings(Settings):
    run_dir: str = setting("", "The run directory. A node without one stores nothing.")


class RunDirectory:
    """Locks are the kernel's, so they end with their process however it dies."""

    def __init__(self, path: str | Path) -> None:
        self.path = user_path(path).absolute()
        try:
            self.path.is_dir()
        except OSError as error:
            raise self._unusable(error) from error
        self.description = self.path / "run.json"
        self.parameters = self.path / "parameters.yaml"
        self.journal = self.path / "experiences.sqlite"
        self.rule_model = self.path / "rule_learner.json.gz"
        self.brain = self.path / "deliberation.json.gz"
        self.player = self.path / "player.json.gz"
        self.floors = self.path / "floor_sense.json.gz"
        self.shapes = self.path / "shapes.json"
        self.latch = self.path / "watchdog.json"
        self.simulator = self.path / "simulator.json"
        self.simulated_calibration = self.path / "simulated_calibration.json"
        self.simulated_port = self.path / "simulated_port"
        self._locks: list[IO[str]] = []

    def claim(self, owner: str, patience: float = 0.0) -> None:
        """For a whole stack, or for one node of it."""
        try:
            (self.path / ".locks").mkdir(parents=True, exist_ok=True)
            lock = (self.path / ".locks" / owner).open("a")
        except OSError as error:
            raise self._unusable(error) from error
        deadline = time.monotonic() + patience
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    lock.close()
                    raise StorageError(
                        f"{self.path} is in use by another {owner}: stop it, or choose another run_dir."
                    ) from None
                time.sleep(0.05)
        self._locks.append(lock)

    def release(self) -> None:
        while self._locks:
            self._locks.pop().close()

    def await_nodes(self, names: list[str], patience: float) -> None:
        """The nodes of a stack that was just killed may still be parking the arm."""
        visitor = RunDirectory(self.path)
        for name in names:
            visitor.claim(name, patience)
            visitor.release()

    def stored_parameters(self) -> dict[str, dict[str, Any]]:
        """What the user set when the run was last started."""
        if not self.description.exists():
            return {}
        with read_document(self.description, RUN) as run:
            return {node: dict(values) for node, values in run["parameters"].items()}

    def rig(self) -> dict[str, Any]:
        with read_document(self.description, RUN) as run:
            return dict(run["rig"])

    def check(self, rig: Mapping[str, Any]) -> None:
        """Refuses a damaged run, or another rig's, without changing it."""
        if not self.description.exists():
            models = self.rule_model, self.brain, self.player, self.floors, self.shapes
            own = (self.parameters, self.journal, *models, self.latch, self.simulator)
            if taken := [path.name for path in own if path.exists()]:
                raise StorageError(
                    f"{self.path} holds {taken[0]} but no run.json: restore it, or choose another run_dir."
                )
            return
        with read_document(self.description, RUN) as run:
            for key, value in rig.items():
                if run["rig"][key] != value:
                    raise StorageError(
                        f"{self.description} is from another rig, where {key} was {run['rig'][key]} and not {value}: "
                        "choose another run_dir."
                    )
        for path, kind in (
            (self.latch, LATCH),
            (self.shapes, SHAPES),
            (self.simulator, SIMULATOR),
            (self.floors, FLOORS),
        ):
            if path.exists():
                with read_document(path, kind, compressed=path.suffix == ".gz"):
                    pass
        self._check_experiences()

    def describe(self, rig: Mapping[str, Any], parameters: Mapping[str, Any]) -> None:
        write_document(self.description, RUN, {"rig": rig, "parameters": parameters})

    def _unusable(self, error: OSError) -> StorageError:
        return StorageError(f"Cannot use {self.path} as run_dir ({error.strerror}): choose another.")

    def _check_experiences(self) -> None:
        count = 0
        if self.journal.exists():
            with closing(Journal(self.journal)) as journal:
                journal.check()
                count = len(journal)
        for path, kind in ((self.rule_model, RULE_MODEL), (self.brain, BRAIN), (self.player, PLAYER)):
            if path.exists():
                with read_document(path, kind, compressed=True) as model:
                    if model["notes"]["experiences"] > count:
                        raise damaged(self.journal, f"complete journal for {path.name}")
