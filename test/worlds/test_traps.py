"""The emulators have the real devices' traps, and an unguarded robot in them comes to harm."""

import subprocess
import sys
from contextlib import closing

import pytest

from anticipatory_learning.devices import open_interface as oi
from anticipatory_learning.devices import sts3215
from anticipatory_learning.devices.calibration import ServoCalibration
from anticipatory_learning.devices.open_interface import Mode
from anticipatory_learning.devices.sts3215 import Fault, FrameReader
from anticipatory_learning.errors import DeviceError
from anticipatory_learning.worlds.bus_emulator import EmulatedBus
from anticipatory_learning.worlds.create_body import CreateBody, Damage, Pack
from anticipatory_learning.worlds.create_emulator import CreateEmulator
from anticipatory_learning.worlds.create_quirks import Quirks
from anticipatory_learning.worlds.floor import MIDDLE, Floor, Pose
from anticipatory_learning.worlds.pseudo_terminal import PseudoTerminal
from anticipatory_learning.worlds.servo_emulator import MODEL_7V4, MODEL_12V, EmulatedServo

START, SAFE, FULL, SEEK = (bytes([opcode]) for opcode in (128, 131, 132, 143))
BY_THE_STAIRS = Pose(2.8, 0.6, 0)


def create(sent, pose=MIDDLE, pack=None, **quirks):
    emulator = CreateEmulator(CreateBody(Floor(), pose, pack or Pack()), Quirks(**quirks))
    emulator.answer(sent)
    return emulator


def run(emulator, seconds):
    return b"".join(emulator.advance() for _ in range(round(seconds / oi.FRAME_PERIOD)))


def packet(emulator, number):
    return int.from_bytes(emulator.answer(bytes([142, number])), "big", signed=number in (19, 23))


def test_a_wheel_draws_a_rush_to_start_and_burns_when_it_is_pushed_against_a_wall():
    robot = create(START + SAFE + oi.drive(200, 200), Pose(3, 2.5, 0))
    robot.advance()
    inrush = robot.body.left.current
    run(robot, 2)
    assert inrush > 5 * robot.body.left.current
    run(robot, 60)
    assert (robot.body.damage, robot.driving) == ({Damage.BURNT_MOTOR}, True)


@pytest.mark.parametrize(
    ("mode", "heading", "speed", "falls"), [(SAFE, 0, 200, False), (FULL, 0, 200, True), (SAFE, 3.14, -200, True)]
)
def test_only_safe_mode_going_forwards_stops_at_the_stairs(mode, heading, speed, falls):
    robot = create(START + mode + oi.drive(speed, speed), BY_THE_STAIRS._replace(heading=heading))
    run(robot, 5)
    assert robot.body.fallen == falls


def test_safe_mode_runs_flat_on_the_dock_and_passive_mode_overcharges_on_a_faulty_one():
    flat = create(START + SAFE, Floor().dock, Pack(0.005))
    boiled = create(START, Floor().dock, Pack(0.02), charger_never_ends=True)
    sound = create(START, Floor().dock, Pack(0.02))
    for robot in (flat, boiled, sound):
        run(robot, 120)
    assert [robot.body.damage for robot in (flat, boiled, sound)] == [{Damage.RAN_FLAT}, {Damage.OVERCHARGED}, set()]


def test_passive_mode_ignores_speeds_even_zero():
    robot = create(START + oi.drive(200, 200))
    assert not robot.driving
    robot.answer(SEEK + oi.drive(0, 0))
    assert robot.driving
    robot.answer(SAFE)
    assert not robot.driving


def test_a_truncated_command_swallows_the_next():
    assert create(START + SAFE + oi.drive(200, 200)[:4] + START).mode is Mode.SAFE


def test_it_sleeps_in_passive_mode_and_three_short_pulses_change_its_baud_rate():
    robot = create(START + oi.START_STREAM)
    run(robot, 301)
    assert (run(robot, 1), robot.answer(START + bytes([142, 35]))) == (b"", b"")
    for _ in range(3):
        robot.pulse(True)
        run(robot, 0.1)
        robot.pulse(False)
    assert (robot.asleep, robot.baud_rate) == (False, 19_200)


def test_encoders_count_the_way_that_the_wheel_is_commanded():
    robot = create(START + SAFE + oi.drive(-400, -400))
    run(robot, 0.5)
    rolled_back = packet(robot, 43)
    robot.answer(oi.drive(0, 0))
    run(robot, 0.5)
    assert 0x8000 < rolled_back < packet(robot, 43)


def test_some_robots_misreport_mode_distance_and_charge_and_all_chatter():
    quirks = {"mode_one_too_high": True, "old_firmware": True, "gauge_underflows": True}
    robot = create(START + SAFE + oi.drive(200, 200), pack=Pack(share=0.04), **quirks)
    run(robot, 1)
    assert (packet(robot, 35), packet(robot, 19), packet(robot, 25)) == (3, pytest.approx(-20, abs=2), 65_529)
    assert b"bat:" in run(create(START, Floor().dock), 2) and b"iRobot" in run(create(b"\7"), 1)


def servo(model=MODEL_12V, number=1):
    return EmulatedServo(ServoCalibration(number, 0, -100, 0, 4095), 25, model)


def aim(servo, goal=3000):
    servo.write(sts3215.GOAL.address, sts3215.GOAL.encode(goal))


def stall(servo, seconds, streaming=False):
    for _ in range(round(seconds / 0.02)):
        if streaming:
            aim(servo)
        servo.feel(1000, 0, servo.drive(0.02), 0.02)
    return servo[sts3215.FAULTS]


@pytest.mark.parametrize("by_goal", [True, False])
def test_a_stalled_servo_trips_until_a_new_goal_or_a_power_cycle(by_goal):
    blocked = servo()
    blocked.goal_clears_trips = by_goal
    aim(blocked)
    assert stall(blocked, 3) == Fault.OVERLOAD | Fault.CURRENT and blocked.drive(0.02) == 0
    aim(blocked)
    assert bool(blocked[sts3215.FAULTS]) is not by_goal
    blocked.power_cycle()
    assert (blocked[sts3215.FAULTS], blocked[sts3215.TORQUE]) == (0, 0)


def test_streamed_goals_defeat_the_trips_and_burn_a_stalled_servo():
    blocked = servo()
    stall(blocked, 40, streaming=True)
    assert blocked.burnt


def test_a_low_output_limit_or_a_low_supply_keeps_a_trip_from_firing():
    limited, starved = servo(), servo(MODEL_7V4)
    limited[sts3215.OUTPUT_LIMIT], starved.supply = 500, 5.0
    aim(limited), aim(starved)
    assert (stall(limited, 10), stall(starved, 10) & Fault.CURRENT) == (0, 0)


def test_torque_128_redefines_the_pose_and_only_unlocked_writes_are_stored():
    moved = servo()
    stall(moved, 0.02)
    moved.write(sts3215.TORQUE.address, b"\x80")
    stall(moved, 0.02)
    assert (moved[sts3215.POSITION], moved[sts3215.HOMING_OFFSET]) == (2048, -1148)
    for lock, kept in ((1, 32), (0, 16)):
        moved.write(sts3215.LOCK.address, bytes([lock]))
        moved.write(sts3215.PROPORTIONAL_GAIN.address, bytes([16]))
        moved.power_cycle()
        assert (moved[sts3215.PROPORTIONAL_GAIN], moved.eeprom_writes) == (kept, 1 - lock)


def test_a_servo_in_wheel_mode_keeps_turning():
    wheel = servo()
    wheel[sts3215.MODE], wheel[sts3215.TORQUE], wheel[sts3215.SPEED_LIMIT] = 1, 1, 1000
    wheel.drive(10)
    assert wheel.setpoint == 10_000


def test_two_servos_with_one_id_collide():
    twins = [servo(), servo()]
    twins[0][sts3215.POSITION], twins[1][sts3215.POSITION] = 1304, 2571
    reply = EmulatedBus(twins).answer(sts3215.read(1, sts3215.POSITION.address, 2).encode())
    assert len(reply) == 8 and not list(FrameReader().feed(reply))


def test_the_port_of_a_killed_emulator_leads_to_nobody_elses_terminal(tmp_path):
    link = tmp_path / "port"
    dying = "import os, pathlib, sys; from anticipatory_learning.worlds.pseudo_terminal import PseudoTerminal; "
    subprocess.run(
        [sys.executable, "-c", f"{dying}PseudoTerminal(bytes, pathlib.Path(sys.argv[1])); os._exit(0)", link],
        check=True,
    )
    with closing(PseudoTerminal(bytes)):
        assert link.is_symlink() and not link.exists()
        with closing(PseudoTerminal(bytes, link)) as successor:
            assert str(link.resolve()) == successor.device
            with pytest.raises(DeviceError, match="choose a free path"):
                PseudoTerminal(bytes, link)
