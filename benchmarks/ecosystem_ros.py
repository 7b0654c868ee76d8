"""The ecosystem stack as real processes, timed from outside."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from anticipatory_robot import msg
from geometry_msgs.msg import Twist

from anticipatory_learning.acting.roaming_body import CONTROL_PERIOD
from anticipatory_learning.ros.client import StackClient
from anticipatory_learning.ros.launcher import RunningStack
from anticipatory_learning.ros.node import LATCHED, NEWEST
from anticipatory_learning.ros.stacks import prepare
from anticipatory_learning.worlds.arena_settings import robot_names
from anticipatory_learning.worlds.learning_creature import Learner
from benchmarks.ecosystem_lives import live


class Watched(NamedTuple):
    jitter: float
    speed: float
    behind: int
    megabytes: list


def watch(robots, seconds):
    """Periods are between the DDS source stamps of cmd_vel. Deliberation is given more work than it can finish."""
    flat_out = {"deliberation": {"behaviour_generations": 30, "generations": 12}}
    with tempfile.TemporaryDirectory() as run_dir:
        arguments = {"run_dir": run_dir, "robots": str(robots), "namespace": f"benchmark_{os.getpid()}"}
        stack = prepare("ecosystem", arguments, flat_out)
        with RunningStack(stack, subprocess.DEVNULL) as running, StackClient(stack.namespace, patience=120) as client:
            scopes = [name and f"{name}/" for name in robot_names(robots)]
            client.wait(lambda: all(client.latest(msg.Repertoire, f"{s}repertoire", LATCHED) for s in scopes), "all")
            stamps = [[] for _ in scopes]
            for scope, own in zip(scopes, stamps):
                client.node.create_subscription(Twist, f"{scope}cmd_vel", _noting(own), 100)
            began, megabytes, behind = _clocks(client, scopes[0]), [], 0
            for _ in range(2):
                until = time.monotonic() + seconds / 2
                client.wait(lambda until=until: time.monotonic() > until, "the time", seconds)
                megabytes.append(sum(_resident(process.pid) for process in running.processes))
                for scope in scopes:
                    sample = client.wait(lambda s=scope: client.latest(msg.Sample, f"{s}sample", NEWEST), "a sample")
                    behind = max(behind, sample.number - client.latest(msg.Repertoire, f"{scope}repertoire").samples)
            robot_time, wall_time = _clocks(client, scopes[0]) - began
    errors = np.concatenate([np.abs(np.diff(own) / 1e9 - CONTROL_PERIOD) for own in stamps])
    return Watched(float(np.percentile(errors, 99)), float(robot_time / wall_time), behind, megabytes)


def _noting(stamps):
    return lambda _, info: stamps.append(info["source_timestamp"])


def _clocks(client, scope):
    heard = []
    subscription = client.node.create_subscription(msg.BaseState, f"{scope}base_state", heard.append, NEWEST)
    state = client.wait(lambda: heard, "the driver")[-1]
    client.node.destroy_subscription(subscription)
    return np.array([state.running_time, time.monotonic()])


def _resident(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def objects_over_a_life():
    """Python's allocated blocks."""
    counts = {}

    class Counted(Learner):
        def tick(self):
            super().tick()
            if (mark := int(self.arena.time // 1200)) not in counts:
                gc.collect()
                counts[mark] = sys.getallocatedblocks()

    live(Counted, 0, seconds=3601)
    return counts[1], counts[max(counts)]
