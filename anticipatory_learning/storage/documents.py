"""JSON files that say what they are, carry a format version, and are replaced atomically."""

import gzip
import json
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from anticipatory_learning.errors import StorageError, WriteError

FORMAT = 1


def write_atomically(path: Path, data: bytes) -> None:
    draft = path.parent / f".{path.name}.draft"
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise WriteError(f"Cannot write {path} ({error.strerror}): check the folder and its free space.") from error


def write_document(path: Path, kind: str, content: Mapping[str, Any], compressed: bool = False) -> None:
    """Arrays are written as lists."""
    whole = {"kind": kind, "format": FORMAT, **content}
    data = json.dumps(whole, indent=None if compressed else 1, default=lambda array: array.tolist()).encode()
    write_atomically(path, gzip.compress(data, compresslevel=3, mtime=0) if compressed else data)


def damaged(path: Path, kind: str) -> StorageError:
    return StorageError(f"{path} is damaged, or is no {kind}: restore it from a backup, or move it away.")


def check_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise StorageError(f"{path} was written by a newer version (format {version}): upgrade to open it.")


@contextmanager
def read_document(path: Path, kind: str, compressed: bool = False) -> Iterator[dict[str, Any]]:
    """Content that turns out to be misshapen inside the `with` block is reported as damage too."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise StorageError(f"Cannot read {path} ({error.strerror}): check the path.") from error
    try:
        content = json.loads(gzip.decompress(data) if compressed else data)
        if content["kind"] != kind:
            raise damaged(path, kind)
        check_format(path, content["format"])
        yield content
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        EOFError,
        gzip.BadGzipFile,
        zlib.error,
    ) as error:
        raise damaged(path, kind) from error
