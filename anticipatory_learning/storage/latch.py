"""What a watchdog must remember across a restart: its latch, and how warm the motors were."""

import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from anticipatory_learning.errors import StorageError
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.storage.documents import read_document, write_document
from anticipatory_learning.storage.run_directory import LATCH

_NOTABLE_HEAT = 0.2
_UNSTORED = Pain(0, "stop", "", "Stopped before a restart: run `anticipate resume` to carry on.", Reflex.HOLD, True)


class LatchStore:
    """A latch in any of the files holds. They are written by a thread, since a slow disk must not delay a stop."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths, self._writer = paths, ThreadPoolExecutor(1)
        self.latch: Pain | None = None
        self.heat: dict[str, float] = {}
        self.stored_at = 0.0
        self.trouble = ""
        for path in filter(Path.exists, paths):
            with read_document(path, LATCH) as stored:
                if stored["latch"]:
                    self.latch = Pain(**stored["latch"] | {"reflex": Reflex.HOLD})
                if (stored_at := float(stored.get("time", 0))) > self.stored_at:
                    self.stored_at, self.heat = stored_at, {name: float(h) for name, h in stored["heat"].items()}
        if not self.latch and any(_mark(path).exists() for path in paths):
            self.latch = _UNSTORED

    def keep(self, latch: Pain | None, heat: Mapping[str, float]) -> Future[None] | None:
        warmer = any(abs(share - self.heat.get(name, 0)) > _NOTABLE_HEAT for name, share in heat.items())
        if latch == self.latch and not warmer and not self.trouble:
            return None
        self.latch, self.heat, self.stored_at = latch, self.heat | dict(heat), time.time()
        return self._writer.submit(
            self._write, {"latch": latch and asdict(latch), "heat": self.heat, "time": self.stored_at}
        )

    def close(self) -> None:
        self._writer.shutdown()

    def _write(self, content: Mapping[str, object]) -> None:
        trouble = ""
        for path in self._paths:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                if content["latch"]:
                    _mark(path).touch()
                write_document(path, LATCH, content)
                _mark(path).unlink(missing_ok=True)
            except (StorageError, OSError) as error:
                trouble = f"A stop may not outlast a restart. {error}"
        self.trouble = trouble


def _mark(path: Path) -> Path:
    """It stands until the latch has been written, since a full disk still takes an empty file."""
    return path.with_name(f"{path.name}.stopped")
