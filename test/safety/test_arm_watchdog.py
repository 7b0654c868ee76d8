import math
from dataclasses import replace

import numpy as np
import pytest

from anticipatory_learning.devices import so101, sts3215
from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.errors import DeviceError, InputError
from anticipatory_learning.safety.arm_watchdog import ArmWatchdog
from anticipatory_learning.safety.commands import checked_trajectory
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.safety.stall import Lag

EAST, SOUTH, GRIP = 1, 2, 4


class Bench:
    def __init__(self):
        self.now = 0.0
        self.watchdog = ArmWatchdog(SafetySettings(), lambda: self.now)

    def feed(self, count, joint=1, **values):
        for _ in range(count):
            self.now += 0.02
            calm = MotorState(
                self.now, *(np.full(6, value) for value in (0.0, 0.0, 0.1, 0.5, 0.2, 12.0, 30.0)), (0,) * 6
            )
            for name, value in values.items():
                if name == "faults":
                    calm = replace(calm, faults=(value,) * 6)
                else:
                    getattr(calm, name)[joint] = value
            self.watchdog.sense(calm)
        return self.watchdog.pain


def test_nothing_may_move_before_telemetry_or_after_it_stops():
    bench = Bench()
    assert bench.watchdog.pain.reflex is Reflex.HOLD
    assert bench.feed(5) == Pain()
    bench.now += 0.21
    assert (bench.watchdog.pain.cause, bench.watchdog.pain.reflex) == ("stale", Reflex.HOLD)


def test_one_silent_servo_is_named_but_one_lost_reply_is_let_pass():
    bench = Bench()
    bench.feed(5)
    assert bench.feed(1, position=math.nan) == Pain()
    assert bench.feed(12, position=math.nan).source == "shoulder_lift"


def test_heat_rests_then_relaxes_and_ends_only_when_cool():
    bench = Bench()
    bench.feed(5)
    assert bench.feed(1, temperature=120) == Pain()
    assert bench.feed(1) == Pain()
    assert bench.feed(3, temperature=56).reflex is Reflex.REST
    assert bench.feed(3, temperature=65).reflex is Reflex.RELAX
    assert bench.feed(3, temperature=46).reflex is Reflex.RELAX
    assert bench.feed(3, temperature=44) == Pain()


def test_a_stopped_arm_is_not_moved_to_rest_but_still_goes_limp_when_too_hot():
    bench = Bench()
    bench.watchdog.stop()
    assert bench.feed(5, temperature=58).reflex is Reflex.HOLD
    assert bench.feed(5, temperature=66).reflex is Reflex.RELAX


def test_a_servos_own_fault_stops_the_arm():
    assert "overload" in Bench().feed(3, faults=0x20).explanation


def test_jaws_that_cannot_close_are_holding_but_jaws_that_cannot_open_have_stalled():
    assert Bench().feed(100, so101.GRIPPER, goal=-0.3, load=-0.5, current=0.7) == Pain()
    assert Bench().feed(10, so101.GRIPPER, goal=0.3, load=0.5, current=1.3).source == "gripper"


def test_a_blocked_joint_hurts_and_the_step_is_recorded_as_cut_short(robot):
    before, friction = robot.percept(), robot.rig.model.dof_frictionloss
    friction[so101.PAN] = 50
    robot.executor.choose(EAST)
    began = robot.rig.time
    while not robot.watchdog.pain.reflex:
        robot.tick()
    assert robot.rig.time - began < 0.5
    assert (robot.watchdog.pain.cause, robot.watchdog.pain.source) == ("stall", "shoulder_pan")
    friction[so101.PAN] = friction[so101.LIFT]
    assert robot.percept() == before
    (experience,) = robot.experiences
    assert (experience.action, experience.completed, experience.pain, experience.pain_cause) == (
        EAST,
        False,
        1,
        "stall",
    )


def test_repeated_stalls_latch_until_resumed(robot):
    robot.rig.model.dof_frictionloss[so101.PAN] = 50
    with pytest.raises(DeviceError, match="anticipate resume"):
        for _ in range(4):
            robot.step(EAST)
    robot.rig.model.dof_frictionloss[so101.PAN] = 0.052
    robot.watchdog.resume()
    assert robot.step(EAST).completed


def test_holding_a_block_for_ten_minutes_is_no_pain_and_leaves_the_gripper_cool(robot):
    for action in (EAST, SOUTH, SOUTH, SOUTH, SOUTH, GRIP):
        robot.step(action)
    for _ in range(30_000):
        robot.rig.advance()
        robot.watchdog.sense(robot.arm.tick(robot.rig.time))
        assert robot.watchdog.pain == Pain()
    assert robot.rig.bus.servos[so101.GRIPPER].temperature < 40
    assert robot.rig.blocks()[0].centre[2] > 0.035


def test_a_hot_arm_parks_goes_limp_and_carries_on_when_cool(robot):
    shoulder = robot.rig.bus.servos[so101.LIFT]
    shoulder.temperature = 57
    for _ in range(400):
        robot.tick()
    assert (robot.watchdog.pain.cause, shoulder[sts3215.TORQUE]) == ("temperature", 0)
    assert not robot.experiences
    shoulder.temperature = 40
    assert robot.step(EAST).completed


@pytest.mark.parametrize(
    ("names", "times", "points", "named"),
    [
        (["elbow"], [1], [[0]], "elbow_flex"),
        (["gripper"], [1], [[math.nan]], "finite"),
        (["gripper"], [1], [[math.inf]], "finite"),
        (["gripper"], [1], [[]], "position"),
        (["gripper"], [], [], "0 points"),
        (["gripper"], [2, 1], [[0], [0]], "times"),
        (["shoulder_pan"], [1], [[3.0]], "shoulder_pan must stay"),
        (["shoulder_lift"], [1, 2], [[1.4], [0]], "into the table"),
    ],
)
def test_bad_commands_are_refused(names, times, points, named):
    with pytest.raises(InputError, match=named):
        checked_trajectory(names, times, points, np.zeros(6), floor=0.0)


def test_joints_that_a_command_leaves_out_stay_put():
    start = np.full(6, 0.1)
    assert checked_trajectory(["gripper"], [1], [[0.5]], start, 0.0).points.tolist() == [[0.1] * 5 + [0.5]]


def test_a_joint_that_stands_while_its_goal_creeps_has_not_stalled_when_the_goal_sets_off():
    lag, tick = Lag(1, patience=0.2, behind=40), iter(range(1000))
    goals = [*np.linspace(0, 1, 30), 12, 24, 36, 48, 60, 72, 84, 96, 108, 120, 132]
    verdicts = [lag.lagging(0.02 * next(tick), np.zeros(1), np.array([goal]))[0] for goal in goals]
    assert verdicts.index(True) == 39
