"""How soon the motors stop, timed at the emulator's end of the wire, with real nodes at their default settings."""

import math
import os
import re
import signal
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from random import Random

import numpy as np
from anticipatory_robot import msg
from geometry_msgs.msg import Twist
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from anticipatory_learning.devices import so101, sts3215
from anticipatory_learning.devices.base_state import Velocity
from anticipatory_learning.devices.serial_port import holders
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.percept import Percept
from anticipatory_learning.ros import base_messages, messages
from anticipatory_learning.ros.client import StackClient
from anticipatory_learning.ros.node import LATCHED
from benchmarks.wired import Nodes, WiredArm, WiredCreate

_namespaces = count()


class Bench:
    """A robot that is kept in motion: by this process, or else by the executor once that has been started."""

    def __init__(self, wired, nodes, client, namespace):
        self.wired, self.nodes, self.client, self._namespace = wired, nodes, client, namespace
        self.commanding, self.commanded_at, self._random = True, 0.0, Random(0)
        self._is_arm = isinstance(wired, WiredArm)
        node = client.node
        self._twists = node.create_publisher(Twist, "cmd_vel", 1)
        self._trajectories = node.create_publisher(JointTrajectory, "joint_command", 1)
        self._percepts = node.create_publisher(msg.Percept, "percept", 1)
        self._choices = node.create_publisher(msg.NextAction, "next_action", LATCHED)
        node.create_timer(0.05, self._command)

    def start(self, node):
        return self.nodes.start(node, self._namespace, **(self.wired.parameters if node == self.wired.driver else {}))

    def hand_over(self):
        """To the executor."""
        self.commanding = False
        self.client.tell_watchdog("stop")
        self.start("executor")
        self.client.tell_watchdog("resume")
        # An executor that is stopped three times on its long first way to the grid gives up for a minute.
        self.client.wait(lambda: self.client.situation and self.client.situation.experiences, "executor")

    def coin(self):
        return self._random.random() < 0.5

    def pause(self, seconds):
        until = time.monotonic() + seconds
        self.client.wait(lambda: time.monotonic() >= until, "time")

    def in_motion(self):
        """Returns at a random moment of a steady motion."""
        while True:
            if self.client.pain and self.client.pain.latched:
                self.client.tell_watchdog("resume")
            self.client.wait(lambda: self._turning() or (self.client.pain and self.client.pain.latched), "motion")
            self.pause(0.1)
            time.sleep(self._random.uniform(0, 0.02))
            if self._turning():
                self.wired.stopped_at = 0.0
                return

    def delay(self, since):
        """`since` is asked once the motors have been told to stop."""
        return self.client.wait(lambda: self.wired.stopped_at, "a stop") - since()

    def _turning(self):
        wired = self.wired
        if not self._is_arm:
            return wired.moving and abs(wired.body.left.speed) > 0.08 and not self.client.pain.reflex
        return wired.moving and np.abs(wired.rig.data.qvel[: so101.GRIPPER]).max() > 0.5

    def _command(self):
        if "executor" in self.nodes.processes:
            self._percepts.publish(messages.percept_message(Percept(1, 1, b"\0", ("table",), (), time=time.time())))
            if (situation := self.client.situation) and not situation.waiting_for:
                self._choices.publish(msg.NextAction(turn=situation.turn, action=self._random.randrange(4)))
        elif self.commanding and not self._is_arm:
            self.commanded_at = time.monotonic()
            self._twists.publish(base_messages.twist_message(Velocity(0, 1.4), None))
        elif self.commanding and not self.wired.moving and time.monotonic() > self.commanded_at + 0.2:
            self.commanded_at = time.monotonic()
            here = self.wired.rig.data.qpos[so101.ROLL]
            sweeps = [[-math.copysign(2.5, here) * (-1) ** sweep] for sweep in range(8)]
            route = Trajectory(np.zeros(len(sweeps)), np.array(sweeps))
            self._trajectories.publish(messages.trajectory_message(route, Header(), ["wrist_roll"]))


@contextmanager
def bench(robot):
    namespace = f"/benchmark_{os.getpid()}_{next(_namespaces)}"
    with ExitStack() as cleanup:
        os.environ["ROS_HOME"] = folder = cleanup.enter_context(tempfile.TemporaryDirectory())
        wired = robot(folder)
        cleanup.callback(wired.unplug)
        nodes = cleanup.enter_context(closing(Nodes(folder)))
        made = Bench(wired, nodes, cleanup.enter_context(StackClient(namespace, patience=90)), namespace)
        made.start(wired.driver)
        made.start("watchdog")
        made.client.wait(lambda: made.client.pain, "watchdog")
        yield made


def hard_limit(bench):
    """A wheel's over-current bit; a servo's overload bit, or its third reading of 66 C, at random."""
    wired, readings = bench.wired, []
    servo = wired.servos[so101.ROLL] if isinstance(wired, WiredArm) else None
    hot = servo and bench.coin()

    def before_reading():
        readings.append(time.monotonic())
        if hot:
            servo[sts3215.TEMPERATURE] = 66
        elif servo:
            servo[sts3215.FAULTS] = int(sts3215.Fault.OVERLOAD)
        else:
            wired.emulator.wild = {14: 16}

    wired.before_reading = before_reading
    delay = bench.delay(lambda: readings[:3][-1] if hot else readings[0])
    wired.before_reading = lambda: None
    bench.pause(0.1)
    return delay


def stall(bench):
    wired, began = bench.wired, time.monotonic()
    if isinstance(wired, WiredCreate):
        wired.body.left.jammed = True
        delay = bench.delay(lambda: began)
        wired.body.left.jammed = False
        return delay
    friction = wired.rig.model.dof_frictionloss
    friction[so101.ROLL] = 50
    delay = bench.delay(lambda: began)
    friction[so101.ROLL] = friction[so101.PAN]
    return delay


def commands_stop(bench):
    bench.commanding = False
    delay = bench.delay(lambda: bench.commanded_at)
    bench.commanding = True
    return delay


def telemetry_stops(bench):
    bench.wired.mute, began = True, time.monotonic()
    delay = bench.delay(lambda: began)
    bench.wired.mute = False
    return delay


def signalled(node, number):
    def event(bench):
        name = bench.wired.driver if node == "driver" else node
        began = time.monotonic()
        bench.nodes.signal(name, number)
        delay = bench.delay(lambda: began)
        if number == signal.SIGSTOP:
            bench.nodes.signal(name, signal.SIGCONT)
        else:
            bench.nodes.processes[name].kill()  # an arm would now go on to park
            bench.nodes.processes[name].wait()
            bench.pause(0.3)
            bench.start(name)
        return delay

    return event


def footprint(bench, node):
    """Megabytes, with the stopper's for a driver, and the share of a core over ten seconds of motion."""
    pids = [bench.nodes.processes[node].pid]
    if node != "watchdog":
        pids = re.findall(r"process (\d+)", holders(Path(bench.wired.port)))

    def usage():
        rows = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
        return sum(int(row[11]) + int(row[12]) for row in rows), sum(int(row[21]) for row in rows)

    before = usage()[0]
    bench.pause(10)
    after, pages = usage()
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6, (after - before) / os.sysconf("SC_CLK_TCK") / 10


def start_time(bench, node):
    """Until a driver speaks to its robot, or the watchdog's first verdict is heard."""
    bench.nodes.processes[node].kill()
    bench.nodes.processes[node].wait()
    bench.pause(0.5)
    bench.wired.first_heard, last, began = 0.0, bench.client.pain, time.monotonic()
    bench.start(node)
    bench.client.wait(lambda: bench.client.pain is not last if node == "watchdog" else bench.wired.first_heard, node)
    return time.monotonic() - began
