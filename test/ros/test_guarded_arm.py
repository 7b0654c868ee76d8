"""`watchdog` and `arm_driver`, each started by itself, on emulated servos behind a pseudo-terminal."""

import signal

import numpy as np
import pytest
from std_msgs.msg import Empty, Header
from trajectory_msgs.msg import JointTrajectory

from anticipatory_learning.devices import sts3215
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.ros import messages

pytestmark = pytest.mark.real_time
SLOW_LIFT = Trajectory(np.array([300.0]), np.array([[1.0]]))


def set_going(arm, client, frame=""):
    commands = client.node.create_publisher(JointTrajectory, "joint_command", 1)
    command = messages.trajectory_message(SLOW_LIFT, Header(frame_id=frame), ["elbow_flex"])
    timer = client.node.create_timer(0.1, lambda: commands.publish(command))
    client.wait(lambda: arm.moving, "motion")
    timer.cancel()


@pytest.fixture
def guarded(wire, nodes, connect):
    arm = wire("so101")
    nodes.start("arm_driver", **arm.parameters, reply_timeout=0.5)
    nodes.start("watchdog")
    return arm, connect()


@pytest.mark.parametrize(("node", "number"), [("arm_driver", signal.SIGKILL), ("watchdog", signal.SIGSTOP)])
def test_the_arm_holds_at_reduced_output_when_a_node_dies_or_freezes(guarded, nodes, node, number):
    arm, client = guarded
    set_going(arm, client)
    nodes.signal(node, number)
    client.wait(lambda: not arm.moving, "a hold")
    assert [servo[sts3215.TORQUE] for servo in arm.servos] == [1] * 6


def test_an_executors_motion_ends_when_its_heartbeat_does(guarded):
    arm, client = guarded
    beats = client.node.create_publisher(Empty, "executor_heartbeat", 1)
    heart = client.node.create_timer(0.03, lambda: beats.publish(Empty()))
    set_going(arm, client, messages.EXECUTOR_FRAME)
    heart.cancel()
    client.wait(lambda: not arm.moving, "a hold")


def test_an_unplugged_adapter_is_reported_and_the_arm_waits_to_be_resumed(guarded, nodes):
    arm, client = guarded
    set_going(arm, client)
    arm.unplug()
    client.wait(lambda: client.pain and client.pain.latched, "the latch")
    assert "plug its cable back in" in nodes.output("arm_driver")
    arm.plug_in()
    client.wait(lambda: not arm.moving, "a hold")
    client.wait(lambda: client.tell_watchdog("resume").success, "the arm")
    set_going(arm, client)
