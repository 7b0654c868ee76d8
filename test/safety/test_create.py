"""The driver's and the watchdog's cores, joined to the emulated Create 2 by its real bytes."""

import math

import pytest

from anticipatory_learning.devices.base_state import STILL, Supply, Velocity
from anticipatory_learning.devices.open_interface import START_STREAM, Mode
from anticipatory_learning.errors import InputError
from anticipatory_learning.safety.pain import Reflex
from anticipatory_learning.safety.settings import BaseLimits
from anticipatory_learning.worlds.create_body import Pack
from anticipatory_learning.worlds.create_quirks import Quirks
from anticipatory_learning.worlds.create_robot import CreateRobot
from anticipatory_learning.worlds.floor import Drop, Floor, Partition, Pose, Post

AHEAD, BACK, SPIN = Velocity(0.2), Velocity(-0.2), Velocity(0, 1.5)
HALL = Floor(width=200, depth=200, posts=(), drops=())
DOCKED = Floor().dock
ROBOTS = [
    Quirks(),
    Quirks(mode_one_too_high=True, old_firmware=True, older_dock=True),
    Quirks(dock_ends_safe_mode=True),
    Quirks(dock_ends_safe_mode=True, silence_after_mode_change=2, mode_one_too_high=True),
]


def awake(**world):
    robot = CreateRobot(**world)
    robot.run(0.3)
    return robot


def until(robot, happened, seconds, command=None):
    """How long it took."""
    began = robot.emulator.time
    while not happened():
        robot.tick(command)
        assert robot.emulator.time - began < seconds, robot.pain
    return robot.emulator.time - began


def reflexes(pains):
    return [pain.reflex for earlier, pain in zip([None, *pains], pains) if not earlier or earlier.reflex != pain.reflex]


@pytest.mark.parametrize("quirks", ROBOTS)
def test_it_drives_in_safe_mode_and_stands_when_commands_cease(quirks):
    robot = awake(quirks=quirks)
    robot.run(2, AHEAD)
    assert (robot.emulator.mode, robot.driver.mode) == (Mode.SAFE, Mode.SAFE)
    assert robot.body.pose.x == pytest.approx(1.9, abs=0.02)
    assert until(robot, lambda: not robot.emulator.driving, 0.25) > 0.15


@pytest.mark.parametrize("first_count", [0, 32700, 65500])
@pytest.mark.parametrize("turn", [1.5, -1.5])
def test_encoders_wrap_both_ways_with_no_jump_and_no_stall(first_count, turn):
    robot = awake(floor=HALL, pose=Pose(100, 100, 0), quirks=Quirks(first_count=first_count))
    pains = []
    for command in (Velocity(0, turn), Velocity(0, -turn), AHEAD, BACK, STILL):
        for _ in range(150):
            before = robot.driver.state
            pains.append(robot.tick(command))
            assert abs(robot.driver.state.left_travel - before.left_travel) < 0.005
    state, pose = robot.driver.state, robot.body.pose
    assert reflexes(pains) == [Reflex.NONE]
    assert (state.x, state.y, state.heading) == pytest.approx((pose.x - 100, pose.y - 100, pose.heading), abs=0.02)


@pytest.mark.parametrize("command", [AHEAD, Velocity(0.06), SPIN, Velocity(0.1, 0.3)])
@pytest.mark.parametrize("head_start", [0, 0.1, 1])
@pytest.mark.parametrize("wheel", ["left", "right"])
def test_a_jammed_wheel_is_named_and_stopped(command, head_start, wheel):
    robot = awake()
    robot.run(head_start, command)
    getattr(robot.body, wheel).jammed = True
    assert until(robot, lambda: robot.pain.reflex, 1, command) <= 0.1501
    assert (robot.pain.cause, robot.pain.source, robot.emulator.driving) == ("stall", f"{wheel} wheel", False)


def test_repeated_stalls_latch_until_resumed():
    robot = awake()
    robot.body.left.jammed = True
    assert robot.run(20, AHEAD)[-1].latched
    robot.body.left.jammed = False
    robot.run(2, AHEAD)
    assert not robot.emulator.driving
    robot.watchdog.resume()
    robot.run(0.2, AHEAD)
    assert robot.emulator.driving


@pytest.mark.parametrize("traction", [7, 20])
def test_pushing_on_what_the_bumper_misses_is_felt_whether_the_wheels_slip_or_stall(traction):
    robot = awake(floor=Floor(posts=(Post(2.3, 1.5, 0.3, felt=False),), traction=traction))
    assert robot.run(60, AHEAD)[-1].latched
    assert robot.body.left.temperature < 35


def test_a_dragging_wheel_aches_more_and_more_then_rests_and_carries_on():
    robot = awake(floor=HALL, pose=Pose(10, 100, 0))
    robot.body.right.drag = 6
    pains = robot.run(150, AHEAD)
    aches = [pain.level for pain in pains[: [pain.reflex for pain in pains].index(Reflex.REST)] if pain.cause == "heat"]
    assert aches == sorted(aches) and len(aches) > 300 and aches[-1] == 1
    assert reflexes(pains)[:3] == [Reflex.NONE, Reflex.REST, Reflex.NONE]
    assert robot.body.right.temperature < 80


def test_a_bump_stops_it_and_backs_it_off():
    robot = awake(pose=Pose(3.5, 2, 0))
    until(robot, lambda: any(robot.body.bumpers), 3, AHEAD)
    assert (robot.pain.cause, robot.emulator.driving) == ("bump", False)
    assert reflexes(robot.run(2)) == [Reflex.HOLD, Reflex.BACK_OFF, Reflex.NONE]
    assert 0.02 < robot.body.nearest.gap < 0.06


@pytest.mark.parametrize("heading", [0, 0.6, -1.2])
def test_it_backs_away_from_stairs_however_long_it_is_sent_at_them(heading):
    robot = awake(floor=HALL._replace(drops=(Drop(100.5, 0, 200, 200),)), pose=Pose(100, 100, heading))
    pains = robot.run(60, AHEAD)
    assert Reflex.BACK_OFF in reflexes(pains) and "cliff" in {pain.cause for pain in pains}
    assert not robot.body.damage and not any(robot.body.hanging)


def test_no_cable_is_blamed_before_the_robot_has_been_heard():
    watchdog = CreateRobot().watchdog
    watchdog.command(AHEAD)
    assert (watchdog.velocity(watchdog.pain), watchdog.refusal) == (STILL, "")


def test_it_reverses_only_over_ground_that_it_has_just_driven():
    robot = awake()
    robot.run(2, BACK)
    assert robot.body.pose.x == 1.5 and "reverses only" in robot.watchdog.refusal
    robot.run(2, AHEAD)
    robot.run(10, BACK)
    assert 1.49 < robot.body.pose.x < 1.56
    robot.run(2, AHEAD)
    robot.run(1.05, SPIN)
    turned = robot.body.pose
    robot.run(10, BACK)
    assert math.dist(robot.body.pose[:2], turned[:2]) < 0.025


def test_going_to_and_fro_does_not_inch_it_past_its_trail():
    robot = awake()
    robot.run(1, AHEAD)
    for forwards in [0.03, 0.06, 0.1, 0.15, 0.2] * 20:
        robot.run(forwards, AHEAD)
        robot.run(1.5, BACK)
    assert robot.body.pose.x > 1.48


@pytest.mark.parametrize(("caster_works", "traction"), [(True, 4.5), (True, 7), (False, 7)])
def test_slipping_wheels_lay_no_false_trail(caster_works, traction):
    robot = awake(floor=Floor(posts=(Post(2.5, 1.5, 0.5, felt=False),), traction=traction))
    for _ in range(500):
        robot.emulator.wild = {} if caster_works else {58: 0}
        robot.tick(Velocity(0.15, 0.05))
    robot.run(15, BACK)
    assert robot.body.pose.x > 1.48


def test_a_robot_stranded_at_a_drop_is_not_sent_to_charge():
    robot = awake(pose=Pose(3.06, 0.6, 0), pack=Pack(share=0.2))
    assert robot.run(10, AHEAD)[-1].reflex is Reflex.RELAX and "by hand" in robot.pain.explanation
    assert math.dist(robot.body.pose[:2], (3.06, 0.6)) == 0


def test_a_new_driver_lets_a_robot_charge_that_was_left_streaming_in_safe_mode():
    robot = CreateRobot(pose=DOCKED)
    robot.emulator.answer(bytes([128, 131]) + START_STREAM)
    robot.run(1)
    assert robot.body.pack.current > 0


def test_holding_off_a_faulty_charger_does_not_run_the_pack_flat():
    robot = awake(pack=Pack(0.2, 0.1), quirks=Quirks(charger_faulty=True))
    robot.body.plugged_in = True
    robot.run(500)
    assert not robot.body.damage


def test_a_lifted_robot_stops_and_forgets_its_trail():
    robot = awake()
    robot.run(2, AHEAD)
    robot.body.lifted = True
    assert (robot.run(1, AHEAD)[-1].cause, robot.emulator.driving) == ("lifted", False)
    robot.body.lifted, put_down = False, robot.body.pose
    robot.run(2, BACK)
    assert robot.body.pose == put_down
    robot.run(1, AHEAD)
    assert robot.emulator.driving


@pytest.mark.parametrize("quirks", ROBOTS)
def test_it_goes_to_charge_whatever_it_is_told_and_then_carries_on(quirks):
    robot = awake(pack=Pack(0.1, 0.33), quirks=quirks)
    assert 0.8 < robot.run(1.5)[-1].level < 1 and robot.pain.reflex is Reflex.NONE
    until(robot, lambda: robot.body.docked, 120, SPIN)
    robot.run(10, SPIN)
    assert (robot.emulator.mode, robot.driver.state.battery.supply) == (Mode.PASSIVE, Supply.CHARGING)
    until(robot, lambda: not robot.body.docked, 200, SPIN)
    assert robot.body.pack.share == pytest.approx(0.81, abs=0.03)
    robot.run(8, SPIN)
    assert (robot.pain.reflex, robot.emulator.mode, robot.emulator.driving) == (Reflex.NONE, Mode.SAFE, True)


def test_a_stop_ends_the_search_for_the_dock_although_passive_mode_ignores_speeds():
    robot = awake()
    robot.watchdog.dock()
    robot.run(2)
    assert robot.emulator.driving
    robot.watchdog.stop()
    robot.tick()
    assert not robot.emulator.driving
    with pytest.raises(InputError, match="anticipate resume"):
        robot.watchdog.dock()


@pytest.mark.parametrize("quirks", ROBOTS)
def test_it_docks_and_undocks_on_request_and_uses_full_mode_only_on_the_dock(quirks):
    robot = awake(quirks=quirks)
    robot.watchdog.dock()
    until(robot, lambda: robot.body.docked, 60)
    robot.run(5, AHEAD)
    assert robot.body.pack.current > 0
    robot.watchdog.undock()
    until(robot, lambda: robot.body.pose.x > DOCKED.x + 0.06, 15)
    robot.run(3)
    assert robot.emulator.mode is Mode.SAFE and 0.1 < robot.body.pose.x - DOCKED.x < 0.32


@pytest.mark.parametrize("quirks", ROBOTS)
@pytest.mark.parametrize("fault", ["charger_never_ends", "charger_faulty"])
@pytest.mark.parametrize("socket", [False, True])
def test_a_faulty_charger_is_left_or_else_switched_off(quirks, fault, socket):
    robot = awake(
        pose=Pose(1, 1, 0) if socket else DOCKED, pack=Pack(0.1, 0.95), quirks=Quirks(**vars(quirks) | {fault: True})
    )
    robot.body.plugged_in = socket
    pains = robot.run(100)
    assert Reflex.LEAVE_CHARGER in reflexes(pains) and "overcharge" in {pain.cause for pain in pains}
    assert not robot.body.damage and not robot.body.docked and robot.body.pack.share < 1.16
    assert not socket or robot.body.pose == (1, 1, 0)


def test_a_stopped_robot_on_a_faulty_charger_ends_the_charge_without_moving():
    robot = awake(pose=DOCKED, quirks=Quirks(charger_faulty=False))
    robot.watchdog.stop()
    robot.emulator.quirks.charger_faulty = True
    assert robot.run(5)[-1].latched
    assert robot.body.pose == DOCKED and robot.body.pack.current < 0


def test_a_hot_battery_leaves_the_charger_and_rests():
    robot = awake(pose=DOCKED)
    robot.body.pack.temperature = 51
    assert reflexes(robot.run(10, SPIN))[-2:] == [Reflex.LEAVE_CHARGER, Reflex.REST]
    robot.body.pack.temperature = 44
    assert robot.run(1, SPIN)[-1].reflex is Reflex.NONE


def test_a_full_charge_is_no_overcharge_and_the_robot_stays_awake_even_without_its_wake_pin():
    robot = awake(pose=DOCKED, pack=Pack(0.1, 0.5), quirks=Quirks(wake_pin_works=False))
    assert reflexes(robot.run(600)) == [Reflex.NONE]
    assert (robot.driver.state.battery.supply, robot.emulator.baud_rate) == (Supply.FULL, 115200)


def test_an_empty_pack_that_reports_65529_is_not_full():
    robot = awake(pack=Pack(2.7, 0.045), quirks=Quirks(gauge_underflows=True))
    assert robot.run(2, AHEAD)[-1].reflex in (Reflex.GO_CHARGE, Reflex.RELAX)
    assert robot.driver.state.battery.share == 0


def test_one_wild_reading_is_no_fault():
    robot = awake(pose=DOCKED)
    robot.body.pack.share = 0.7
    for robot.emulator.wild in ({22: 19_500}, {22: 9_000}, {25: 2700}, {24: 90}, {21: 5}):
        assert {pain.level for pain in robot.run(2)} == {0}


def test_a_robot_that_cannot_reach_its_dock_goes_to_sleep_before_it_is_flat():
    robot = awake(floor=Floor(dock=Pose(-5, 1, math.pi)), pack=Pack(0.5, 0.1))
    until(robot, lambda: robot.emulator.asleep, 900, AHEAD)
    assert robot.run(5)[-1].explanation.startswith("battery is flat")
    robot.body.floor = Floor()
    robot.body.put(DOCKED)
    assert robot.run(30)[-1].reflex is Reflex.GO_CHARGE and not robot.body.damage


@pytest.mark.parametrize("pin_works", [True, False])
def test_a_robot_that_falls_silent_on_the_dock_is_woken_or_reported(pin_works):
    robot = awake(pose=DOCKED, quirks=Quirks(sleep_on_dock_after=8, wake_pin_works=pin_works))
    until(robot, lambda: robot.emulator.asleep, 10)
    assert "fallen silent on its charger" in robot.run(0.3)[-1].explanation
    assert (robot.run(5)[-1].cause == "stale") is not pin_works
    robot.emulator.wake()
    assert robot.run(1)[-1].reflex is Reflex.NONE


def test_a_cut_cable_is_reported_and_the_robot_is_stopped_when_it_is_mended():
    robot = awake()
    robot.run(1, AHEAD)
    robot.wire.cut = True
    assert robot.run(0.25)[-1].cause == "stale"
    robot.wire.cut = False
    until(robot, lambda: not robot.emulator.driving, 0.05)


def test_a_robot_that_is_still_heard_but_no_longer_hears_is_told_to_stop_again_and_again():
    robot = awake()
    robot.run(1, AHEAD)
    answer, robot.emulator.answer = robot.emulator.answer, lambda data: b""
    robot.run(1)
    robot.emulator.answer = answer
    until(robot, lambda: not robot.emulator.driving, 0.1)


def test_a_robot_that_restarts_is_greeted_again_with_no_jump_in_odometry():
    robot = awake(quirks=Quirks(first_count=20_000))
    robot.run(1, AHEAD)
    robot.run(1)
    robot.emulator.answer(b"\7")
    robot.emulator.gauges.__init__(robot.body, Quirks(), 0)
    robot.run(5)
    robot.run(1, AHEAD)
    assert robot.driver.state.x == pytest.approx(robot.body.pose.x - 1.5, abs=0.01) and robot.emulator.driving


@pytest.mark.parametrize("seed", range(3))
def test_a_noisy_line_neither_ends_the_loop_nor_bends_the_odometry(seed):
    robot = awake(floor=HALL, pose=Pose(100, 100, 0), seed=seed)
    robot.wire.noise, robot.wire.command_noise = 0.1, 0.02
    robot.run(30, AHEAD)
    assert robot.driver.reader.skipped and not robot.pain.latched
    assert robot.driver.state.x == pytest.approx(robot.body.pose.x - 100, abs=0.1) and robot.driver.state.x > 4


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 1e308, 500])
@pytest.mark.parametrize("part", range(3))
def test_a_senseless_command_stops_the_robot(bad, part):
    robot = awake()
    robot.run(1, AHEAD)
    with pytest.raises(InputError, match="finite"):
        robot.watchdog.command(Velocity(*(bad if index == part else 0.1 for index in range(3))))
    robot.tick()
    assert not robot.emulator.driving


def test_an_oversized_command_is_slowed_and_keeps_its_curve():
    robot = awake()
    robot.run(0.5, Velocity(5, 5 / 0.3525))
    assert robot.emulator.wanted == pytest.approx((0.1, 0.2), abs=0.015)


@pytest.mark.parametrize("bad", [math.nan, math.inf, 1e308])
def test_the_driver_lets_no_senseless_speed_through_by_itself(bad):
    robot = awake()
    robot.driver.drive(Velocity(bad, bad))
    assert max(map(abs, robot.emulator.wanted)) <= (0.52 if math.isfinite(bad) else 0)


@pytest.mark.parametrize("frames", range(1, 7))
def test_rolling_one_way_and_straight_back_on_a_carpet_is_no_stall(frames):
    robot = awake(floor=Floor(rolling=3))
    turns = [
        (1, AHEAD),
        (0.015 * frames + 0.03, Velocity(0, 1)),
        (1, AHEAD),
        (1, Velocity(0.03)),
        (1, Velocity(0, -0.6)),
    ]
    assert reflexes([pain for seconds, command in turns for pain in robot.run(seconds, command)]) == [Reflex.NONE]


@pytest.mark.parametrize("foraging_time", [0, 120])
def test_a_fruitless_search_gives_way_only_to_a_forager_that_is_commanding(foraging_time):
    walled = Floor(posts=(), drops=(), partitions=(Partition(1, 1 + 9j),))
    robot = awake(
        floor=walled, pose=Pose(2, 1, 0), pack=Pack(share=0.28), limits=BaseLimits(foraging_time=foraging_time)
    )
    until(robot, lambda: robot.pain.reflex is Reflex.GO_CHARGE, 3, SPIN)
    assert reflexes(robot.run(25, SPIN)) == [Reflex.GO_CHARGE]
    assert (robot.run(15, SPIN)[-1].reflex is Reflex.NONE) == bool(foraging_time)
    assert robot.run(2)[-1].reflex is Reflex.GO_CHARGE
