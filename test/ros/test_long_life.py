"""Nodes that are killed, and a disk that fills."""

import fcntl
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from anticipatory_learning.ros.shared_memory import clear_up
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.storage.run_directory import RunDirectory
from benchmarks.hosts import Unavailable, small_disk
from benchmarks.kills import killed_at_random
from benchmarks.link import until


@pytest.mark.parametrize(
    ("stack", "count"), [("eye_hand", 6), ("ecosystem", 7), pytest.param("play", 4, marks=pytest.mark.real_time)]
)
def test_every_node_comes_back_and_at_most_one_step_is_lost(tmp_path, stack, count):
    outcome = killed_at_random(stack, tmp_path, rounds=1)
    assert (len(outcome.recoveries), outcome.faults) == (count, [])
    assert stack != "eye_hand" or outcome.most_lost <= 1


def test_a_node_that_cannot_start_ends_the_stack(anticipate):
    Path("run").mkdir()
    Path("run/.experiences.sqlite.draft").mkdir()
    ended = anticipate("run", "eye_hand", "run_dir:=run")
    assert ended.returncode == 1
    assert "executor has ended with status 1" in ended.stderr
    assert "Traceback" not in ended.stderr


@pytest.mark.parametrize("stack", ["eye_hand", "ecosystem"])
def test_a_full_disk_stops_learning_harms_nothing_and_may_be_cleared(tmp_path, stack):
    (disk := tmp_path / "disk").mkdir()
    try:
        host = small_disk(disk)
    except Unavailable as error:
        pytest.skip(str(error))
    log, seen = tmp_path / "output.txt", Path(f"/proc/{host.pid}/root{disk}")
    run = RunDirectory(seen / "run")
    command = [*host.prefix, sys.executable, "-m", "anticipatory_learning.cli", "run", stack, f"run_dir:={disk}/run"]

    def rows():
        """From a copy, since SQLite would follow the path out of the other mount namespace."""
        for path in run.path.glob("experiences.sqlite*"):
            (tmp_path / path.name).write_bytes(path.read_bytes())
        with closing(Journal(tmp_path / run.journal.name)) as journal:
            return journal.rows(0, len(journal))

    with closing(host), log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            until(lambda: run.journal.exists() and len(rows()) > 2)
            subprocess.run(["dd", "if=/dev/zero", f"of={seen}/ballast", "bs=4k"], capture_output=True)
            until(lambda: "[executor] Nothing more is stored" in log.read_text())
            kept = rows()
            (seen / "ballast").unlink()
            until(lambda: len(rows()) > len(kept) + 2)
            subprocess.run(["dd", "if=/dev/zero", f"of={seen}/ballast", "bs=4k"], capture_output=True)
        finally:
            process.terminate()
        assert process.wait() == 0
        assert rows()[: len(kept)] == kept
        assert [row[0] for row in rows()] == list(range(1, len(rows()) + 1))
        host.run(f"cp -r {disk}/run {tmp_path}/copy")
    RunDirectory(tmp_path / "copy").check({})
    assert "Traceback" not in log.read_text()
    assert "started again" not in log.read_text()


def test_only_the_shared_memory_of_the_dead_is_freed():
    dead, living = (Path(f"/dev/shm/fastrtps_{os.getpid():015x}{digit}") for digit in "ab")
    with Path(f"{living}_el").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for path in (dead, living, Path(f"{dead}_el"), Path(f"{living}_el")):
            path.touch()
            os.utime(path, (0, 0))
        clear_up()
        assert (dead.exists(), living.exists()) == (False, True)
    clear_up()
    assert not living.exists()


@pytest.mark.parametrize("size", [0, 52_400])
def test_a_port_that_a_killed_process_left_half_made_holds_nobody_up(size):
    port = Path(f"/dev/shm/fastrtps_port{7411 + 250 * int(os.environ['ROS_DOMAIN_ID'])}")
    Path(f"{port}_el").unlink(missing_ok=True)
    port.write_bytes(bytes(size))
    os.utime(port, (0, 0))
    clear_up()
    program = f"import rclpy; rclpy.init(); node = rclpy.create_node('next'); open('{port}_el')"
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)
