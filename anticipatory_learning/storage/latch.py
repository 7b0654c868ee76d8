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

    def keep(self, latch: Pain | None, heat: Mapping[str, float]) -> Future[None] | None:
        warmer = any(abs(share - self.heat.get(name, 0)) > _NOTABLE_HEAT for name, share in heat.items())
        if latch == self.latch and not warmer:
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
                write_document(path, LATCH, content)
            except (StorageError, OSError) as error:
                trouble = f"A stop would not outlast a restart. {error}"
        self.trouble = trouble
