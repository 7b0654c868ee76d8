"""How soon a stack is ready, and how soon it answers what it sees."""

import json
import os
import subprocess
import sys
import time
from bisect import bisect
from contextlib import contextmanager
from itertools import pairwise

from anticipatory_robot import msg
from geometry_msgs.msg import Twist
from trajectory_msgs.msg import JointTrajectory

from anticipatory_learning.ros import readings
from anticipatory_learning.ros.client import StackClient
from anticipatory_learning.ros.launcher import RunningStack
from anticipatory_learning.ros.node import LATCHED_STREAM, NEWEST
from anticipatory_learning.ros.parameters import EVERY_NODE
from anticipatory_learning.ros.stacks import prepare

_TAPPED = "arm_simulator", "arm_driver"
_SIGNS_OF_LIFE = {
    "eye_hand": [(JointTrajectory, "joint_command_safe"), (msg.NextAction, "next_action")],
    "ecosystem": [(Twist, "cmd_vel_safe"), (msg.Repertoire, "repertoire")],
    "play": [(JointTrajectory, "joint_command_safe")],
}


@contextmanager
def launched(stack, *arguments):
    process = subprocess.Popen(
        ["anticipate", "run", stack, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def seconds_until_ready(stack, run_dir):
    """From the command until a motor has been commanded and the learner has answered."""
    namespace = f"benchmark_{os.getpid()}"
    with StackClient(namespace, patience=120) as client:
        began = time.monotonic()
        with launched(stack, f"run_dir:={run_dir}", f"namespace:={namespace}"):
            client.wait(lambda: None not in [client.latest(*topic, NEWEST) for topic in _SIGNS_OF_LIFE[stack]], stack)
            return time.monotonic() - began


class _Tapped(RunningStack):
    def command(self, program):
        tapped = (node := program.executable) in _TAPPED
        return [sys.executable, "-m", "benchmarks.tapped", node] if tapped else super().command(program)


def reactions(run_dir, parameters, steps):
    """Seconds from sending each settled image to the first goal on the wire, of the actions that move."""
    invitations, commands = [], []

    def note_situation(situation, info):
        if not situation.waiting_for:
            invitations.append((info["source_timestamp"] / 1e9, readings.nanoseconds(situation.percept.header.stamp)))

    arguments = {"run_dir": str(run_dir), "namespace": f"benchmark_{os.getpid()}"}
    stack = prepare("eye_hand", arguments, {EVERY_NODE: {"real_time": True} | parameters})
    with StackClient(stack.namespace, patience=600) as client, _Tapped(stack, subprocess.DEVNULL):
        client.node.create_subscription(msg.Situation, "situation", note_situation, LATCHED_STREAM)
        client.node.create_subscription(
            JointTrajectory,
            "joint_command_safe",
            lambda _, info: commands.append(info["source_timestamp"] / 1e9),
            20,
            raw=True,
        )
        client.wait(lambda: client.status and (client.status.experiences >= steps or client.status.finished), "steps")
    pictures, wire = (json.loads((run_dir / f"{node}.tap").read_text()) for node in _TAPPED)
    images, found = dict(pictures), []
    for (invited, image), (next_invited, _) in pairwise(invitations):
        command = next((moment for moment in commands if invited < moment < next_invited), None)
        if command and image in images:
            found.append(wire[bisect(wire, command)] - images[image])
    return found
