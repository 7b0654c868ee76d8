"""The watchdog and the executor in front of robots that have only the standard topics."""

import math
import subprocess
import sys
import time

import numpy as np
import pytest
from anticipatory_robot import msg
from nav_msgs.msg import Odometry
from sensor_msgs.msg import BatteryState, JointState
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from anticipatory_learning.devices.base_state import STILL, BaseState, Battery, Velocity
from anticipatory_learning.devices.odometry import advanced
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.ros import base_messages, messages
from anticipatory_learning.ros.node import NEWEST

pytestmark = pytest.mark.real_time
PERIOD = 0.02
PATIENT = {"telemetry_timeout": 5.0, "command_timeout": 5.0, "response_time": 1.0}
JOINTS = {"joint_names": ["hip", "knee"], "joint_limits": [-0.3, 0.3, 0.0, 0.6]}


class OtherBase:
    def __init__(self, client, stamped=False):
        self.pose, self.velocity, self.share, self.stuck, self.time = (7.0, -3.0, 1.0), STILL, 0.9, False, 1.0
        node = client.node
        node.create_subscription(base_messages.twist_type(stamped), "cmd_vel_safe", self._obey, 5)
        self._odometry = node.create_publisher(Odometry, "odom", NEWEST)
        self._battery = node.create_publisher(BatteryState, "battery_state", NEWEST)
        self._wheels = node.create_publisher(JointState, "joint_states", NEWEST)
        node.create_timer(PERIOD, self._step)

    def _obey(self, message):
        self.velocity = base_messages.velocity_of(message)

    def _step(self):
        self.time += PERIOD
        self.pose = advanced(*self.pose, *(speed * PERIOD * (not self.stuck) for speed in self.velocity.wheels))
        state, header = BaseState(0, *self.pose), messages.header_at(self.time)
        self._wheels.publish(JointState(header=header, name=["wheel"], position=[0.0]))
        self._odometry.publish(base_messages.odometry_message(state, state, header, "base_link"))
        self._battery.publish(base_messages.battery_message(Battery(25.0, share=self.share), header))


class OtherArm:
    def __init__(self, client):
        self.pose, self.stuck, self.commands, self._route = np.array([0.0, 0.3]), False, [], None
        client.node.create_subscription(JointTrajectory, "joint_command_safe", self._obey, 5)
        self._states = client.node.create_publisher(JointState, "joint_states", NEWEST)
        client.node.create_timer(PERIOD, self._step)

    def _obey(self, message):
        names, times, points = messages.trajectory_parts(message)
        assert names == JOINTS["joint_names"]
        self.commands.append(Trajectory(np.array(times), np.array(points)))
        self._route = self.pose, time.monotonic()

    def _step(self):
        if self._route and not self.stuck:
            self.pose = self.commands[-1].at(time.monotonic() - self._route[1], self._route[0])
        self._states.publish(JointState(name=["knee", "hip"], position=self.pose[::-1].tolist()))


@pytest.mark.parametrize("stamped", [False, True])
def test_another_base_is_slowed_stopped_when_stuck_or_empty_and_told_what_is_missing(nodes, connect, stamped):
    nodes.start("watchdog", stamped_cmd_vel=stamped, **PATIENT)
    base = OtherBase(client := connect(), stamped)
    commands = client.node.create_publisher(base_messages.twist_type(stamped), "cmd_vel", 1)
    command = base_messages.twist_message(Velocity(2.0, 1.0), Header() if stamped else None)
    client.node.create_timer(0.05, lambda: commands.publish(command))
    client.wait(lambda: base.velocity != STILL and "no protection for" in nodes.output("watchdog"), "motion")
    assert base.velocity == pytest.approx((0.2, 0.1, 0))

    def lacking():
        return nodes.output("watchdog").rpartition("no protection for")[2].partition("\n")[0]

    client.wait(lambda: client.pain and "motor current" in lacking() and "low charge" not in lacking(), "the battery")
    base.stuck = True
    client.wait(lambda: base.velocity == STILL and client.pain and client.pain.cause == "stall", "a stall")
    base.stuck, base.share = False, 0.25
    client.wait(lambda: base.velocity != STILL and "is low" in client.pain.explanation, "advice")
    base.share = 24.3
    client.wait(lambda: base.velocity == STILL and "is empty" in client.pain.explanation, "a stop")


def test_another_arm_is_slowed_kept_within_limits_and_halted_when_blocked(nodes, connect):
    nodes.start("watchdog", **PATIENT, **JOINTS)
    arm = OtherArm(client := connect())
    commands = client.node.create_publisher(JointTrajectory, "joint_command", 5)

    def command(*pose):
        trajectory = Trajectory(np.zeros(1), np.array([pose]))
        commands.publish(messages.trajectory_message(trajectory, Header(), JOINTS["joint_names"]))

    client.wait(lambda: commands.get_subscription_count() and "no protection for" in nodes.output("watchdog"), "start")
    for pose, reason in (((0.9, 0.3), "hip must stay between"), ((math.nan, 0.3), "finite")):
        command(*pose)
        client.wait(lambda reason=reason: reason in nodes.output("watchdog"), "a refusal")
    command(0.27, 0.3)
    client.wait(lambda: arm.pose[0] == 0.27, "motion")
    assert [trajectory.times[0] for trajectory in arm.commands] == pytest.approx([0.3])
    arm.stuck = True
    command(-0.27, 0.3)
    client.wait(lambda: len(arm.commands) == 3, "a halt")
    assert arm.commands[-1].points.tolist() == [[0.27, 0.3]]
    assert client.wait(lambda: "hip is blocked" in nodes.output("watchdog"), "the joint to be named")


def test_the_learner_explores_another_base_and_gives_way_to_the_user(nodes, connect):
    nodes.start("watchdog", **PATIENT)
    nodes.start("executor", stride=0.1, rows=1, columns=2, user_priority=600.0)
    nodes.start("rule_learner")
    base = OtherBase(client := connect())
    client.wait(lambda: client.status and client.status.experiences >= 6, "learning")
    for x in (1, 0):
        assert client.result(client.send_goal("robot", x, 0)).reached
        west = (1 - x) * 0.1
        assert base.pose[:2] == pytest.approx((7 - west * math.sin(1), -3 + west * math.cos(1)), abs=0.02)
    commands = client.node.create_publisher(base_messages.twist_type(False), "cmd_vel", 1)
    client.node.create_timer(0.05, lambda: commands.publish(base_messages.twist_message(STILL, None)))
    client.wait(lambda: "the user" in client.situation.waiting_for if client.situation else None, "the executor")


def test_the_learner_explores_another_arm(nodes, connect):
    nodes.start("watchdog", **PATIENT, **JOINTS)
    nodes.start("executor", joint_stops=3, **JOINTS)
    nodes.start("rule_learner")
    OtherArm(client := connect())
    steps = []
    client.node.create_subscription(msg.Experience, "experience", steps.append, 100)
    client.wait(lambda: len(steps) >= 12, "learning")
    for step in steps:
        joint, way = step.action_name.split()
        stops = dict(zip(step.before.feature_names, step.before.features))
        stops[joint] = min(max(stops[joint] + (1 if way == "up" else -1), 0), 2)
        assert step.completed and list(step.after.features) == list(stops.values())


def test_the_manuals_rover_is_guarded_and_learned(nodes, connect, example):
    with subprocess.Popen([sys.executable, example("rover.py")]) as rover:
        try:
            nodes.start("watchdog", **PATIENT)
            nodes.start("executor", stride=0.1, rows=2, columns=1)
            nodes.start("rule_learner")
            client, moved = connect(), []
            client.node.create_subscription(msg.Experience, "experience", moved.append, 100)
            client.wait(
                lambda: any(step.completed and step.before.cells != step.after.cells for step in moved), "a move"
            )
        finally:
            rover.kill()
