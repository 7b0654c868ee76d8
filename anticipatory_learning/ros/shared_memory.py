"""Clearing up what killed processes leave in Fast DDS's shared memory."""

import fcntl
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_FOLDER = Path("/dev/shm")
_LOCKED_AFTER, _MADE_AFTER = 10.0, 1.0  # s; a node is started again no sooner than the second
_READY, _CORRUPTED = 2, 3  # the last two states of a Boost segment, in its first four bytes


def clear_up() -> None:
    _free_abandoned_segments()
    _condemn_half_made_ports()


def _free_abandoned_segments() -> None:
    """Each is up to 35 MB of RAM. Its owner holds a lock on the file beside it for as long as it lives."""
    for lock in _own_files(f"fastrtps_{'[0-9a-f]' * 16}_el", _LOCKED_AFTER):
        with suppress(OSError), lock.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            lock.with_name(lock.name.removesuffix("_el")).unlink(missing_ok=True)
            lock.unlink()


def _condemn_half_made_ports() -> None:
    """Whoever has opened such a port waits for ever for it to be ready, unless it is marked as corrupted."""
    for port in _own_files("fastrtps_port*[0-9]", _MADE_AFTER):
        with suppress(OSError), port.open("r+b", buffering=0) as file:
            if int.from_bytes(file.read(4), sys.byteorder) < _READY:
                os.pwrite(file.fileno(), _CORRUPTED.to_bytes(4, sys.byteorder), 0)
                port.unlink()


def _own_files(pattern: str, age: float) -> Iterator[Path]:
    for path in _FOLDER.glob(pattern):
        with suppress(OSError):
            if (status := path.stat()).st_uid == os.getuid() and time.time() - status.st_mtime > age:
                yield path
