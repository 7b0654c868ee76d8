"""Fast DDS leaves a killed node's shared memory behind, which is up to 35 MB of RAM each time."""

import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path

_SETTLED = 10.0  # s; a lock file is made before it is locked


def free_abandoned_segments() -> None:
    """A segment's owner holds a lock on the file beside it for as long as it lives."""
    for lock in Path("/dev/shm").glob(f"fastrtps_{'[0-9a-f]' * 16}_el"):
        with suppress(OSError):
            if (status := lock.stat()).st_uid == os.getuid() and time.time() - status.st_mtime > _SETTLED:
                with lock.open() as file:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    lock.with_name(lock.name.removesuffix("_el")).unlink(missing_ok=True)
                    lock.unlink()
