"""The journal of a robot that roams or plays, and a learner's way of keeping up with it."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any

from anticipatory_learning.sample import Place, Sample
from anticipatory_learning.storage.journal import Journal

_MOST_AT_ONCE = 500


class RowJournal(Journal):
    _columns = "sample TEXT NOT NULL"

    def spaced(self, most: int) -> list[list[Any]]:
        """Evenly spaced rows, each with its number last."""
        query, count = "SELECT sample, number FROM experiences WHERE number = ?", len(self)
        with self._reporting():
            found = (
                self._database.execute(query, (number,)).fetchone() for number in range(1, count + 1, count // most + 1)
            )
            return [[*json.loads(text), number] for text, number in found]

    def _row(self, step: Any) -> tuple[Any, ...]:
        """Of a named tuple, whose last field is its number."""
        return (json.dumps(step[:-1], separators=(",", ":")),)


class SampleJournal(RowJournal):
    def after(self, number: int, most: int) -> list[Sample]:
        with self._reporting():
            return [_sample(*row) for row in self.rows(number + 1, most)]


class SampleFeed:
    """Gives each sample once and in order, from the journal where messages were missed."""

    def __init__(self, journal: Path | None, consumed: int) -> None:
        self._journal, self.consumed = journal, consumed
        self._heard: list[Sample] = []

    @property
    def caught_up(self) -> bool:
        return all(sample.number <= self.consumed for sample in self._heard)

    def hear(self, sample: Sample) -> None:
        self._heard = [*self._heard[-_MOST_AT_ONCE:], sample]

    def take(self) -> list[Sample]:
        samples, self._heard = self._heard, []
        if self._journal and samples:
            fresh = [sample for sample in samples if sample.number > self.consumed]
            samples = fresh
            if fresh and fresh[-1].number - len(fresh) != self.consumed:
                with closing(SampleJournal(self._journal)) as journal:
                    samples = journal.after(self.consumed, _MOST_AT_ONCE)
                self._heard = fresh[-1:] if samples else []  # so that the next call goes on catching up
        self.consumed = samples[-1].number if samples else self.consumed
        return samples


def _sample(number: int, text: str) -> Sample:
    def frozen(parts: list[object]) -> list[object]:
        return [tuple(part) if isinstance(part, list) else part for part in parts]

    parts = json.loads(text)
    return Sample._make([*frozen(parts), number])._replace(place=Place._make(frozen(parts[3])))
