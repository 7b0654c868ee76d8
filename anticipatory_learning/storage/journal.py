"""Every experience of a run, in SQLite."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from itertools import pairwise
from pathlib import Path
from typing import Any

from anticipatory_learning.errors import StorageError, WriteError
from anticipatory_learning.percept import Experience, Feature, Percept
from anticipatory_learning.storage.documents import FORMAT, check_format, damaged

_KIND = "journal"
_READ_WHOLE, _TAIL = 32 << 20, 1000  # bytes; rows
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE experiences (number INTEGER PRIMARY KEY, {{columns}});
    PRAGMA user_version = {FORMAT};
    COMMIT;
    PRAGMA journal_mode = WAL;
"""


class Journal:
    """One writer, and any number of readers while it writes."""

    _columns = """
        before TEXT NOT NULL, action INTEGER NOT NULL, after TEXT NOT NULL,
        completed INTEGER NOT NULL, pain REAL NOT NULL, pain_cause TEXT NOT NULL
    """

    def __init__(self, path: Path, writable: bool = False, visiting: bool = False) -> None:
        """A visitor leaves none of SQLite's side files beside a journal that nobody has open."""
        self._path = path
        with self._reporting():
            if writable and not path.exists():
                self._create()
            at_rest = visiting and not path.with_name(f"{path.name}-wal").exists()
            mode = "rw" if writable else "ro&immutable=1" if at_rest else "ro"
            self._database = sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", uri=True)
            version = self._database.execute("PRAGMA user_version").fetchone()[0]
            check_format(path, version)
            if not version:
                raise damaged(path, _KIND)

    def __len__(self) -> int:
        with self._reporting():
            return int(self._database.execute("SELECT coalesce(max(number), 0) FROM experiences").fetchone()[0])

    def check(self) -> None:
        """A long life would take minutes to read, so then only its end is, which also shows a file cut short."""
        with self._reporting():
            if self._path.stat().st_size > _READ_WHOLE:
                self.rows(len(self) - _TAIL, _TAIL + 1)
            elif self._database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise damaged(self._path, _KIND)

    def extend(self, steps: Sequence[Any]) -> None:
        """They come with their numbers."""
        self.insert([(step.number, *self._row(step)) for step in steps])

    def insert(self, rows: Sequence[Sequence[Any]]) -> None:
        """All of them or none."""
        if rows:
            with self._reporting(WriteError), self._database:
                self._database.executemany(f"INSERT INTO experiences VALUES ({', '.join('?' * len(rows[0]))})", rows)

    def rows(self, first: int, most: int) -> list[list[Any]]:
        """As they are stored, each with its number first."""
        query = "SELECT * FROM experiences WHERE number >= ? ORDER BY number LIMIT ?"
        with self._reporting():
            return list(map(list, self._database.execute(query, (first, most))))

    def worst(self, column: str, stretches: int) -> tuple[list[int], list[float]]:
        """Where each of about so many stretches ends, and the greatest value of this SQL expression in it."""
        query, count = f"SELECT max({column}) FROM experiences WHERE number > ? AND number <= ?", len(self)
        ends = sorted({count * (part + 1) // stretches for part in range(stretches)} - {0})
        with self._reporting():
            return ends, [
                float(self._database.execute(query, both).fetchone()[0] or 0) for both in pairwise([0, *ends])
            ]

    def since(self, number: int) -> Iterator[Experience]:
        """Those that came after this one."""
        with self._reporting():
            query = "SELECT * FROM experiences WHERE number > ? ORDER BY number"
            for own, before, action, after, completed, pain, cause in self._database.execute(query, (number,)):
                yield Experience(_percept(before), action, _percept(after), bool(completed), pain, cause, own)

    def close(self) -> None:
        self._database.close()

    def _row(self, step: Any) -> tuple[Any, ...]:
        return _text(step.before), step.action, _text(step.after), step.completed, step.pain, step.pain_cause

    def _create(self) -> None:
        """Under another name, so that a journal is never found half made."""
        draft = self._path.with_name(f".{self._path.name}.draft")
        draft.unlink(missing_ok=True)
        database = sqlite3.connect(draft)
        database.executescript(_SCHEMA.format(columns=self._columns))
        database.close()
        draft.replace(self._path)

    @contextmanager
    def _reporting(self, kind: type[StorageError] = StorageError) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            raise kind(f"Cannot use {self._path} ({error}): check the file and the free space.") from error
        except (sqlite3.DatabaseError, ValueError, TypeError) as error:
            raise damaged(self._path, _KIND) from error


def _text(percept: Percept) -> str:
    features = [astuple(feature) for feature in percept.features]
    parts = (
        percept.rows,
        percept.columns,
        percept.cells.hex(),
        percept.colours,
        features,
        percept.seen.hex(),
        percept.time,
    )
    return json.dumps(parts, separators=(",", ":"))


def _percept(text: str) -> Percept:
    rows, columns, cells, colours, features, seen, time = json.loads(text)
    named = tuple(Feature(*feature) for feature in features)
    return Percept(rows, columns, bytes.fromhex(cells), tuple(colours), named, bytes.fromhex(seen), time)
