"""Stacks that are shared between two machines, whose link is cut and mended. The tests use this too."""

import gzip
import json
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from typing import NamedTuple

from anticipatory_learning.sample import PERIOD
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.storage.run_directory import RunDirectory
from benchmarks.hosts import Network

_PATIENCE = 180


def until(condition, patience=_PATIENCE):
    """For what shows only in files, since this process is on neither machine."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not come about"
        time.sleep(0.05)
    return value


class Side:
    def __init__(self, host, folder, stack, side, *arguments):
        self.run, self._log = RunDirectory(folder / f"{stack}-{side}"), folder / f"{stack}-{side}.txt"
        command = [*host.prefix, sys.executable, "-m", "anticipatory_learning.cli", "run", stack, f"side:={side}"]
        command += ["network:=true", f"namespace:={stack}", f"run_dir:={self.run.path}", *arguments]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log)

    @property
    def output(self):
        return self._log.read_text()

    @property
    def count(self):
        if not self.run.journal.exists():
            return 0
        with closing(Journal(self.run.journal)) as journal:
            return len(journal)

    def rows(self):
        with closing(Journal(self.run.journal)) as journal:
            return journal.rows(0, len(journal))

    def close(self):
        self.process.terminate()
        self.process.wait()


class Outage(NamedTuple):
    steps_meanwhile: int
    catching_up: float
    """Seconds from the mending until the workstation had all that the robot had done, and a new step."""
    faults: list


def outages(folder, stacks, seconds, steps_before=5):
    """All of these stacks live through the same cut."""
    with ExitStack() as cleanup:
        network = cleanup.enter_context(closing(Network()))
        hosts = {"robot": network.robot, "workstation": network.workstation}
        pairs = [
            [cleanup.enter_context(closing(Side(host, folder, stack, side))) for side, host in hosts.items()]
            for stack in stacks
        ]
        until(lambda: all(far.count >= steps_before for _, far in pairs), _PATIENCE + steps_before)
        network.cut()
        before = [near.count for near, _ in pairs]
        time.sleep(seconds)
        network.mend()
        mended_at, after, delays = time.monotonic(), [near.count for near, _ in pairs], []
        for (_, far), count in zip(pairs, after):
            until(lambda far=far, count=count: far.count > count)
            delays.append(time.monotonic() - mended_at)
        until(lambda: all(far.count >= count + 10 for (_, far), count in zip(pairs, after)))
    return [
        Outage(end - start, delay, _faults(*pair, end)) for pair, start, end, delay in zip(pairs, before, after, delays)
    ]


def _faults(near, far, missed):
    copy, model = far.rows(), json.loads(gzip.decompress(far.run.rule_model.read_bytes()))
    consumed, charts = model["notes"]["experiences"], model["notes"].get("charts")
    learned = round(charts[0]["time"] / PERIOD) if charts else model["knowledge"]["steps"]
    checks = {
        "the copy of the journal differs": copy == near.rows()[: len(copy)],
        "the learner did not go on": consumed > missed,
        f"of {consumed} steps, {learned} were learned": learned == consumed,
        "a side failed": near.process.returncode == far.process.returncode == 0,
        "the robot came to harm": "Damage" not in near.output,
        "a node crashed": all("started again" not in side.output for side in (near, far)),
    }
    return [fault for fault, sound in checks.items() if not sound]
