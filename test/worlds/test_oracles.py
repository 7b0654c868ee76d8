"""Libraries that others wrote for the real devices, set against the emulators on pseudo-terminals."""

import math
import subprocess
import sys
import time
from contextlib import closing, suppress

import pycreate2
import pytest
import scservo_sdk
from pyroombaadapter import PyRoombaAdapter

from anticipatory_learning.devices.open_interface import Mode
from anticipatory_learning.worlds.create_body import Pack
from anticipatory_learning.worlds.floor import Drop, Floor, Pose
from benchmarks.wired import WiredCreate

IDS = [1, 2, 3, 4, 5, 6]


def eventually(attempt):
    """The libraries give up within 50 ms, which a busy machine may miss."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(RuntimeError):
            if result := attempt():
                return result
    pytest.fail("It never happened.")


@pytest.fixture
def arm_port(tmp_path):
    """In a process of its own, since rustypot keeps Python's lock while it waits."""
    command = [sys.executable, "-m", "anticipatory_learning.cli", "emulate", "so101", "--port", tmp_path / "arm"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as emulator:
        assert b"answers on" in emulator.stdout.readline()
        yield str(tmp_path / "arm")
        emulator.terminate()


@pytest.fixture
def create(tmp_path):
    floor = Floor(400, 400, (), (Drop(0, 0, 1, 400),))
    wired = WiredCreate(tmp_path, floor, Pose(200, 200, 0), Pack(share=0.5))
    yield wired
    wired.unplug()


def test_the_makers_sdk_pings_moves_and_reads_the_servos(arm_port):
    port = scservo_sdk.PortHandler(arm_port)
    assert port.openPort() and port.setBaudRate(1_000_000)
    with closing(port.ser):
        servos = scservo_sdk.sms_sts(port)
        eventually(lambda: servos.ping(3) == (777, scservo_sdk.COMM_SUCCESS, 0))
        assert servos.ping(9)[1] != scservo_sdk.COMM_SUCCESS
        eventually(lambda: servos.WritePosEx(5, 1500, 300, 50)[0] == scservo_sdk.COMM_SUCCESS)
        eventually(lambda: -400 < servos.ReadSpeed(5)[0] < -200)
        eventually(lambda: abs(servos.ReadPos(5)[0] - 1500) < 8)
        group = scservo_sdk.GroupSyncRead(servos, 62, 2)
        assert all(map(group.addParam, IDS))
        eventually(lambda: not group.txRxPacket() and [group.getData(servo, 62, 1) for servo in IDS] == [120] * 6)


def test_rustypot_moves_and_reads_the_servos(arm_port):
    rustypot = pytest.importorskip("rustypot", reason="rustypot has no wheel for this Python")
    servos = rustypot.Sts3215PyController(arm_port, 1_000_000, 0.5)
    assert eventually(lambda: servos.sync_read_torque_enable(IDS)) == [False] * 6
    servos.sync_write_goal_position([5], [-0.5])
    eventually(lambda: math.isclose(servos.sync_read_present_position(IDS)[4], -0.5, abs_tol=0.02))
    assert eventually(lambda: servos.sync_read_torque_enable(IDS)) == [False] * 4 + [True, False]
    assert eventually(lambda: servos.sync_read_present_temperature([1])) == [25]


def test_pycreate2_drives_and_reads_group_100(create):
    robot = pycreate2.Create2(create.port)
    robot.sleep_timer = 0
    robot.start()
    robot.safe()
    robot.drive_direct(200, -114)
    eventually(lambda: create.body.pose.heading > 0.5)
    sensors = robot.get_sensors()
    assert create.emulator.wanted == pytest.approx((-0.114, 0.2), abs=0.001)
    assert (sensors.open_interface_mode, sensors.battery_capacity, sensors.temperature) == (Mode.SAFE, 2700, 25)
    assert 0 < sensors.encoder_counts_right < 30_000 < sensors.encoder_counts_left % 0x10000
    assert sensors.left_motor_current < 0 < sensors.right_motor_current and sensors.current < 0
    robot.drive_stop()
    create.body.put(Pose(1.13, 200, math.pi / 2))
    sensors = robot.get_sensors()
    assert (bool(sensors.cliff_left), bool(sensors.cliff_right)) == (True, False)
    del robot


def test_pyroombaadapter_drives_a_curve_and_parses_the_stream(create):
    robot = PyRoombaAdapter(create.port)
    robot.send_drive_cmd(-200, 500)
    eventually(lambda: create.moving)
    assert create.emulator.wanted == pytest.approx((-0.153, -0.247), abs=0.015)
    assert robot.request_capacity() == 2700
    robot.data_stream_start(["OI Mode", "Voltage", "Battery Charge"])
    assert eventually(robot.data_stream_read) == [2, pytest.approx(14_500, abs=300), pytest.approx(1350, abs=20)]
    del robot
