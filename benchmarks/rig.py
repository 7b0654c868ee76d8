"""Simulated rigs that learn from nothing and are then given goals: the plain one through ROS, and hard ones."""

import os
import sys
import tempfile
import time
from statistics import median

import numpy as np

from anticipatory_learning.ros.trial import trial
from benchmarks import hard_rigs, raw_pictures
from benchmarks.figure import Figure, pool_of_workers

LEARNING_ACTIONS, GOALS = 200, 3


def measure(options):
    for part in (plain_figures, hard_figures, raw_figures):
        if options.only in part.__name__:
            yield from part(options)


def hard_figures(options):
    with pool_of_workers() as pool:
        outcomes = list(pool.map(hard_rigs.hard_rig, range(2 * options.seeds)))
    for seed, outcome in enumerate(outcomes):
        print(f"hard rig {seed}: {outcome.reached} goals", *outcome.notes, sep="; ", file=sys.stderr)
    reached, goals = sum(outcome.reached for outcome in outcomes), hard_rigs.GOALS * len(outcomes)
    longest = np.nanmax([outcome.robot_seconds for outcome in outcomes])
    text, met = f"{reached} of {goals}, after at most {longest:.0f} s", reached >= 0.95 * goals and longest <= 600
    yield Figure(f"Goals on {len(outcomes)} hard rigs", text, target="95 of 100, after 600 s", met=bool(met))
    seconds = np.array([outcome.calibration_seconds for outcome in outcomes])
    yield Figure(
        "Robot time to calibrate (median)", f"{np.nanmedian(seconds):.0f} s; {np.isnan(seconds).sum()} refused"
    )


def raw_figures(options):
    with pool_of_workers() as pool:
        outcomes = list(pool.map(raw_pictures.raw_run, range(options.seeds)))
    print(*outcomes, sep="\n", file=sys.stderr)
    times = [outcome.seconds for outcome in outcomes if outcome.seconds]
    text = f"{len(times)} of {len(outcomes)}, median {median(times or [0]):.0f} s, most {max(times, default=0):.0f} s"
    yield Figure(
        "Raw pictures: moving and grasping", text, "the paper: 50 hours", "all, in 1800 s", len(times) == len(outcomes)
    )
    yield Figure(
        "Until the hand and the block are found (median)", f"{median(o.things_found_after for o in outcomes):.0f} s"
    )
    yield Figure(
        "Steps in which the hand is known by its shape (median)", f"{median(o.hand_seen for o in outcomes):.0%}"
    )


def plain_figures(options):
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
