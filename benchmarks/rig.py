"""The simulated rig through ROS: learn from nothing, then three goals, judged by the simulator's state."""

import os
import sys
import tempfile
import time
from statistics import median

from anticipatory_learning.ros.trial import trial
from benchmarks.figure import Figure

LEARNING_ACTIONS, GOALS = 200, 3


def measure(options):
    reached, actions, waits, seconds, robot_seconds = 0, [], [], [], []
    for seed in range(options.seeds):
        with tempfile.TemporaryDirectory() as run_dir:
            began = time.monotonic()
            with trial(seed, LEARNING_ACTIONS, {"run_dir": run_dir, "namespace": f"benchmark_{os.getpid()}"}) as run:
                run.client.wait(lambda: run.client.status, "rule_learner")
                waits.append(time.monotonic() - began)
                status = run.learn()
                seconds.append(time.monotonic() - began - waits[-1])
                robot_seconds.append(status.header.stamp.sec)
                actions.append(status.learning_actions)
                delivered = sum(run.deliver(*run.choose_goal()).confirmed for _ in range(GOALS))
        reached += delivered
        print(f"seed {seed}: {delivered} of {GOALS} goals", file=sys.stderr)
    goals = GOALS * options.seeds
    work = f"Goals reached after {max(actions)} learning actions"
    yield Figure(work, f"{reached} of {goals}", target="29 of 30", met=reached / goals >= 29 / 30)
    yield Figure("Robot time to learn (median)", f"{median(robot_seconds):.0f} s")
    yield Figure("Wall time to learn (median)", f"{median(seconds):.0f} s")
    yield Figure("From start to the first action (median)", f"{median(waits):.1f} s")
