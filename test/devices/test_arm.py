"""The driver's core against the emulated servos and MuJoCo."""

import threading

import numpy as np
import pytest

from anticipatory_learning.devices import paths, so101, sts3215
from anticipatory_learning.devices.arm import Arm
from anticipatory_learning.devices.calibration import Calibration
from anticipatory_learning.devices.parking import park_for_exit
from anticipatory_learning.devices.serial_port import open_port
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.settings import ArmSettings, MotionSettings
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import DeviceError
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.pseudo_terminal import PseudoTerminal
from anticipatory_learning.worlds.rig import Rig
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings
from anticipatory_learning.worlds.wire import Wire

TO_THE_BLOCK, GRIP = [1, 2, 2, 2, 2], 4


def connect(rig, confirmed=True, calibration=SIMULATED_CALIBRATION, port=None):
    arm = Arm(ServoBus(port or Wire(rig.bus)), calibration, ArmSettings(confirmed=confirmed), MotionSettings(), Table())
    arm.obey(Reflex.NONE)
    return arm


def run(rig, arm, periods):
    poses = []
    for _ in range(periods):
        rig.advance()
        poses.append(arm.tick(rig.time).position)
    return np.array(poses)


def swing(arm):
    arm.follow(Trajectory(np.zeros(1), np.array([[0, -0.5, 0.3, 0.8, 1.5, 0.3]])), 1)


def torques(rig):
    return [servo[sts3215.TORQUE] for servo in rig.bus.servos]


@pytest.fixture
def rig():
    return Rig(RigSettings(), Table(), MotionSettings())


def test_the_torque_stays_off_until_a_command_which_starts_without_a_jump(rig):
    for servo in rig.bus.servos:
        servo[sts3215.GOAL] = 100  # left over from some other program
    arm = connect(rig)
    resting = run(rig, arm, 100)
    assert torques(rig) == [0] * 6
    swing(arm)
    poses = np.vstack([resting[-1], run(rig, arm, 200)])
    assert np.abs(np.diff(poses, axis=0)).max() / 0.02 < 1.5 * MotionSettings().joint_speed
    assert poses[-1] == pytest.approx([0, -0.5, 0.3, 0.8, 1.5, 0.3], abs=0.012)


def test_an_unconfirmed_arm_is_never_written_to(rig):
    settings_before = [bytes(servo.table[:56]) for servo in rig.bus.servos]
    arm = connect(rig, confirmed=False)
    swing(arm)
    run(rig, arm, 20)
    park_for_exit(arm, Pain(), SafetySettings(), lambda _: rig.advance())
    assert [bytes(servo.table[:56]) for servo in rig.bus.servos] == settings_before


def test_a_stop_holds_at_reduced_output_and_ignores_commands(rig):
    arm = connect(rig)
    swing(arm)
    moving = run(rig, arm, 40)
    arm.obey(Reflex.HOLD)
    swing(arm)
    held = run(rig, arm, 100)
    assert np.abs(held[-1] - moving[-1]).max() < 0.05
    assert torques(rig) == [1] * 6
    assert [servo[sts3215.OUTPUT_LIMIT] for servo in rig.bus.servos[:5]] == [350] * 5


def test_a_still_arm_is_sent_no_goals(robot):
    for action in [*TO_THE_BLOCK, GRIP]:
        robot.step(action)
    written = []
    answer = robot.rig.bus.answer
    robot.rig.bus.answer = lambda data: written.append(data[4]) or answer(data)
    run(robot.rig, robot.arm, 100)
    assert set(written) == {sts3215.Instruction.SYNC_READ}


def test_parking_puts_the_block_down_and_ends_with_the_torque_off_and_nothing_falling(robot):
    for action in [*TO_THE_BLOCK, GRIP, 0]:
        robot.step(action)
    assert park_for_exit(robot.arm, Pain(), SafetySettings(), lambda _: robot.rig.advance()) == ""
    parked = so101.tip(robot.rig.data.qpos)
    run(robot.rig, robot.arm, 100)
    assert torques(robot.rig) == [0] * 6
    assert parked == pytest.approx(so101.tip(paths.parked(Table(), MotionSettings())), abs=0.02)
    assert so101.tip(robot.rig.data.qpos) == pytest.approx(parked, abs=0.015)
    assert robot.rig.blocks()[0][2:] == ((1, 3), True)


def test_an_arm_that_is_blocked_on_its_way_to_park_holds(robot):
    robot.rig.model.dof_frictionloss[so101.PAN] = 50
    assert "shoulder_pan is blocked" in park_for_exit(
        robot.arm, Pain(), SafetySettings(), lambda _: robot.rig.advance()
    )
    assert torques(robot.rig) == [1] * 6


def test_a_stopped_arm_does_not_move_at_exit(robot):
    before = robot.rig.data.qpos.copy()
    assert "not parked" in park_for_exit(robot.arm, Pain(latched=True), SafetySettings(), lambda _: robot.rig.advance())
    run(robot.rig, robot.arm, 50)
    assert robot.rig.data.qpos == pytest.approx(before, abs=0.02)


def test_parking_can_be_called_off(robot):
    deadline = robot.rig.time + 0.5
    warning = park_for_exit(
        robot.arm, Pain(), SafetySettings(), lambda _: robot.rig.advance(), lambda: robot.rig.time > deadline
    )
    poses = run(robot.rig, robot.arm, 50)
    assert "not parked" in warning
    assert np.abs(poses[-1] - poses[10]).max() < 0.02


def test_a_lost_torque_off_is_sent_again(robot):
    answer, robot.rig.bus.answer = robot.rig.bus.answer, lambda data: b""
    robot.arm.obey(Reflex.RELAX)
    robot.rig.bus.answer = answer
    assert torques(robot.rig) == [1] * 6
    run(robot.rig, robot.arm, 1)
    assert torques(robot.rig) == [0] * 6


def test_after_a_power_cut_the_arm_waits_to_be_resumed_and_starts_without_a_jump(robot):
    for servo in robot.rig.bus.servos:
        servo[sts3215.TORQUE], servo[sts3215.SPEED_LIMIT], servo[sts3215.OUTPUT_LIMIT] = 0, 0, 1000
    answer, robot.rig.bus.answer = robot.rig.bus.answer, lambda data: b""
    for _ in range(100):
        robot.tick()
    robot.rig.bus.answer = answer
    for _ in range(100):
        robot.tick()
    assert (torques(robot.rig), robot.watchdog.pain.latched) == ([0] * 6, True)
    robot.watchdog.resume()
    for _ in range(200):
        robot.tick()
        assert np.abs(robot.rig.data.qvel[:6]).max() < 1.6 * MotionSettings().joint_speed
    assert robot.step(1).completed


def test_a_new_driver_keeps_hold_of_the_block(robot):
    for action in [*TO_THE_BLOCK, GRIP]:
        robot.step(action)
    arm = connect(robot.rig)
    run(robot.rig, arm, 100)
    assert arm.holding
    assert robot.rig.blocks()[0].centre[2] > 0.035


def test_another_arms_calibration_is_refused_by_joint(rig):
    servos = list(SIMULATED_CALIBRATION.servos)
    servos[2] = servos[2]._replace(homing_offset=7)
    with pytest.raises(DeviceError, match="elbow_flex holds the offset"):
        connect(rig, calibration=Calibration(servos))


def test_a_silent_servo_is_named_at_start_and_reads_nan_later(rig):
    arm = connect(rig)
    del rig.bus.servos[3]
    assert np.isnan(arm.tick(0).position).tolist() == [False, False, False, True, False, False]
    with pytest.raises(DeviceError, match=r"wrist_flex \(servo 4\) does not answer"):
        connect(rig)


@pytest.mark.parametrize("echo", [False, True])
def test_real_bytes_cross_a_pseudo_terminal_with_or_without_an_echo(rig, echo):
    terminal, done = PseudoTerminal(lambda data: data * echo + rig.bus.answer(data)), threading.Event()

    def serve():
        while not done.is_set():
            terminal.serve(0.01)

    server = threading.Thread(target=serve)
    server.start()
    try:
        with open_port(terminal.device, sts3215.BAUD_RATE, 5) as port:
            motors = connect(rig, port=port).tick(0)
            with pytest.raises(DeviceError, match="is in use"):
                open_port(terminal.device, sts3215.BAUD_RATE, 1)
    finally:
        done.set()
        server.join()
        terminal.close()
    assert motors.position == pytest.approx(rig.data.qpos[:6], abs=0.001)
    assert motors.voltage.tolist() == [12.0] * 6
    assert motors.temperature.tolist() == [25.0] * 6


@pytest.mark.parametrize("commands_a_period", [1, 3])
def test_setting_off_at_once_does_not_speed_up_a_stream_of_commands(rig, commands_a_period):
    run(rig, arm := connect(rig), 1)
    start = arm.goal.copy()
    for period in range(10):
        for _ in range(commands_a_period):
            swing(arm)
            arm.set_off()
        lead = np.abs(arm.goal - start).max()
        assert lead == pytest.approx((period + 1) * 0.02 * MotionSettings().joint_speed, rel=0.01)
        run(rig, arm, 1)
