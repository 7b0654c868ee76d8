"""Curiosity's public face: a drive, over regions that it finds by itself."""

from os import PathLike
from typing import Any, NamedTuple, Self

import numpy as np

from anticipatory_learning.checks import checked, checked_count
from anticipatory_learning.errors import InputError
from anticipatory_learning.play.drives import Record, chances, checked_drive, worth
from anticipatory_learning.play.regions import Array, Boxes, Regions
from anticipatory_learning.settings import user_path
from anticipatory_learning.storage.documents import read_document, write_document

_KIND, _MOST_REGIONS, _HOPE = "curiosity", 64, 1.0


class Interests(NamedTuple):
    """All that is needed to choose."""

    drive: str
    boxes: Boxes
    worths: Array

    def choose(self, candidates: Array, random: np.random.Generator) -> int:
        return pick(self.drive, self.worths[self.boxes.holding(candidates)].tolist(), random)


def pick(drive: str, worths: list[float], random: np.random.Generator) -> int:
    return int(random.choice(len(worths), p=chances(drive, worths)))


class Curiosity:
    """Chooses among things to try, each described by some numbers. See docs/play.md."""

    def __init__(self, dimensions: int, drive: str = "progress", seed: int | None = 0) -> None:
        self.dimensions, self.drive = checked_count("dimensions", dimensions), checked_drive(drive)
        self._regions, self._random = Regions(self.dimensions, _MOST_REGIONS), np.random.default_rng(seed)

    @property
    def interests(self) -> Interests:
        worths = [worth(self.drive, Record(*sums), hope=_HOPE) for sums in self._regions.records.tolist()]
        return Interests(self.drive, self._regions.boxes, np.array(worths))

    def choose(self, candidates: Any) -> int:
        """The row to try."""
        rows = checked("candidates", candidates, self.dimensions, rows=True)
        if not len(rows):
            raise InputError("candidates is empty: give at least one row.")
        return self.interests.choose(rows, self._random)

    def note(self, tried: Any, error: float, earlier_error: float) -> None:
        """The errors of the predictor and of an older copy of it, both on this sample and before learning from it."""
        point, errors = checked("tried", tried, self.dimensions), checked("The errors", [error, earlier_error], 2)
        if errors.min() < 0:
            raise InputError(f"The errors are {error} and {earlier_error}, but must be from 0 up.")
        self._regions.note(point, *errors.tolist())

    def state(self) -> dict[str, Any]:
        return {"regions": self._regions.state(), "random": self._random.bit_generator.state}

    def restore(self, state: dict[str, Any]) -> None:
        self._regions.restore(state["regions"])
        self._random.bit_generator.state = state["random"]

    def save(self, path: str | PathLike[str]) -> None:
        write_document(user_path(path), _KIND, self.state() | {"made": [self.dimensions, self.drive]}, compressed=True)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        with read_document(user_path(path), _KIND, compressed=True) as content:
            curiosity = cls(*content["made"])
            curiosity.restore(content)
        return curiosity
