"""`watchdog` and `base_driver`, each started by itself, on an emulated Create 2 behind a pseudo-terminal."""

import math
import signal

import pytest
from anticipatory_robot import msg
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from nav_msgs.msg import Odometry
from sensor_msgs.msg import BatteryState

from anticipatory_learning.devices.base_state import Velocity
from anticipatory_learning.devices.open_interface import Mode
from anticipatory_learning.ros import base_messages, messages
from anticipatory_learning.ros.node import NEWEST
from anticipatory_learning.worlds.floor import MIDDLE, Floor

pytestmark = pytest.mark.real_time


class Pilot:
    """Commands at 20 Hz, for as long as the client is waiting for something."""

    def __init__(self, client, stamped=False):
        self.velocity, header = Velocity(0.15), messages.header_at(0) if stamped else None
        commands = client.node.create_publisher(base_messages.twist_type(stamped), "cmd_vel", 1)
        client.node.create_timer(
            0.05, lambda: self.velocity and commands.publish(base_messages.twist_message(self.velocity, header))
        )


@pytest.fixture
def driving(wire, nodes, connect):
    create, client = wire("create2"), connect()
    nodes.start("base_driver", port=create.port)
    nodes.start("watchdog")
    pilot = Pilot(client)
    client.wait(lambda: create.moving, "motion")
    return create, client, pilot


def test_with_only_a_port_it_drives_reports_and_stops(driving, anticipate):
    create, client, pilot = driving
    client.wait(lambda: (odom := client.latest(Odometry, "odom", NEWEST)) and odom.pose.pose.position.x > 0.2, "odom")
    battery = client.wait(lambda: client.latest(BatteryState, "battery_state", NEWEST), "battery")
    wheels = client.wait(lambda: client.latest(msg.MotorState, "motor_state", NEWEST), "wheels")
    assert (battery.percentage, battery.current < 0, len(wheels.current)) == (pytest.approx(0.9, abs=0.01), True, 2)
    pilot.velocity = Velocity(math.nan)
    client.wait(lambda: not create.moving and not create.body.progress, "a stop")
    x = create.body.pose.x - 200
    client.wait(lambda: abs(client.latest(Odometry, "odom").pose.pose.position.x - x) < 0.02, "true odometry")
    assert "battery 90%" in anticipate("status").stdout


def test_stalls_latch_and_the_latch_outlasts_a_killed_watchdog_without_any_run_dir(driving, nodes, anticipate):
    create, client, _ = driving
    create.body.right.jammed = True
    client.wait(lambda: client.pain and client.pain.latched, "the latch")
    create.body.right.jammed = False
    report = client.wait(lambda: client.latest(DiagnosticArray, "/diagnostics", 10), "diagnostics")
    assert (report.status[0].level, "right wheel" in report.status[0].message) == (DiagnosticStatus.ERROR, True)
    assert {"watchdog: battery", "watchdog: left wheel"} <= {status.name for status in report.status}
    nodes.processes["watchdog"].kill()
    nodes.start("watchdog")
    client.wait(lambda: nodes.output("watchdog").count("anticipate resume` to carry on.\n") >= 3, "a new watchdog")
    assert client.pain.latched and not create.moving
    anticipate("resume")
    client.wait(lambda: create.moving, "motion")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_however_the_driver_ends_the_robot_is_left_standing_and_able_to_charge(driving, nodes, number):
    create, client, _ = driving
    nodes.signal("base_driver", number)
    client.wait(lambda: not create.moving and create.emulator.mode is Mode.PASSIVE, "Passive mode")
    assert nodes.processes["base_driver"].wait(60) == (-number if number == signal.SIGKILL else 0)


def test_a_frozen_node_stops_the_robot_until_it_thaws(driving, nodes):
    create, client, _ = driving
    for node in ("watchdog", "base_driver"):
        nodes.signal(node, signal.SIGSTOP)
        client.wait(lambda: not create.moving, "a stop")
        nodes.signal(node, signal.SIGCONT)
        client.wait(lambda: create.moving, "motion")


def test_an_unplugged_adapter_is_reported_and_found_again(driving, nodes):
    create, client, pilot = driving
    create.unplug()
    client.wait(lambda: "no stop can reach the robot" in nodes.output("base_driver"), "the report")
    client.wait(lambda: client.pain and client.pain.cause == "stale", "pain")
    pilot.velocity = None
    create.plug_in()
    client.wait(lambda: not create.moving and not client.pain.reflex, "a stop")


def test_it_docks_charges_and_undocks_on_request_and_takes_stamped_commands(wire, nodes, connect, anticipate):
    create, client = wire("create2", floor=Floor(), pose=MIDDLE._replace(x=0.6, heading=3.1)), connect()
    nodes.start("base_driver", port=create.port, stamped_cmd_vel=True)
    nodes.start("watchdog", stamped_cmd_vel=True)
    client.wait(lambda: client.pain and not client.pain.reflex and client.tell_watchdog("dock").success, "watchdog")
    client.wait(lambda: create.body.pack.current > 0, "a charge")
    client.wait(lambda: not client.pain.reflex and not anticipate("undock").returncode, "undocking")
    client.wait(lambda: not create.body.docked, "the floor")
    Pilot(client, stamped=True).velocity = Velocity(0, 1)
    client.wait(lambda: create.body.pose.heading < 0, "a turn")


def test_commands_of_the_other_twist_type_are_explained(nodes, connect):
    nodes.start("watchdog")
    Pilot(client := connect(), stamped=True)
    client.wait(lambda: "set stamped_cmd_vel: true" in nodes.output("watchdog"), "the advice")
