"""Stacks that live for a long time at real speed, watched from outside."""

import os
import sqlite3
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from anticipatory_learning.ros.client import StackClient
from anticipatory_learning.ros.launcher import RunningStack
from anticipatory_learning.ros.parameters import EVERY_NODE
from anticipatory_learning.ros.stacks import prepare
from benchmarks.kills import Progress

# The stacks share the cores, which must not be taken for a broken link.
_SHARING = {"real_time": True, "rest_after_goal": 0, "reply_timeout": 2.0, "camera_timeout": 10.0}
_SHARING |= dict.fromkeys(("watchdog_timeout", "telemetry_timeout", "command_timeout"), 2.0)


class Reading(NamedTuple):
    seconds: float
    steps: int
    journal: int
    models: int
    megabytes: dict
    """Each node's private memory."""
    processor: dict
    """Each node's CPU seconds."""


def soak(folder, names, seconds, parts=6):
    """The stacks run side by side. Returns for each a reading at the end of each part."""
    with ExitStack() as cleanup:
        watched = {}
        for name in names:
            stack = prepare(name, {"run_dir": str(folder / name), "namespace": name}, {EVERY_NODE: _SHARING})
            running = cleanup.enter_context(
                RunningStack(stack, cleanup.enter_context((folder / f"{name}.txt").open("w")))
            )
            client = cleanup.enter_context(StackClient(name, patience=120))
            watched[name] = running, client, Progress(client, name)
        began, readings = time.monotonic(), {name: [] for name in names}
        for part in range(1, parts + 1):
            while time.monotonic() < began + seconds * part / parts:
                for _, client, progress in watched.values():
                    until = time.monotonic() + 0.3
                    client.wait(
                        lambda p=progress, until=until: p.learned >= 0 <= p.kept and time.monotonic() > until, ""
                    )
            for name, (running, _, progress) in watched.items():
                readings[name].append(_reading(running, progress.kept, time.monotonic() - began))
                print(name, readings[name][-1], file=sys.stderr, flush=True)
        return readings


def _reading(running, steps, seconds):
    megabytes, processor, run = {}, {}, running.stack.run
    for program, process in zip(running.stack.programs, running.processes):
        assert process.poll() is None, f"{program.executable} has died"
        status = dict(line.split(":", 1) for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
        ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        megabytes[program.executable] = round(int(status["RssAnon"].split()[0]) / 1024, 1)
        processor[program.executable] = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    with closing(sqlite3.connect(f"{run.journal.as_uri()}?mode=ro", uri=True)) as journal:
        size = journal.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]
    return Reading(
        round(seconds), steps, size, sum(path.stat().st_size for path in run.path.glob("*.json*")), megabytes, processor
    )
