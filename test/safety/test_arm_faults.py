"""What users of these servos report, put to the driver's and the watchdog's cores on the MuJoCo arm."""

import json
from dataclasses import replace

import numpy as np
import pytest

from anticipatory_learning.devices import so101, sts3215
from anticipatory_learning.devices.calibration import read_calibration
from anticipatory_learning.devices.sts3215 import Fault
from anticipatory_learning.errors import InputError
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION

EAST, SOUTH, WEST = 1, 2, 3


def run(robot, periods):
    pains = []
    for _ in range(periods):
        robot.tick()
        pains.append(robot.watchdog.pain)
    return pains


def outputs(robot):
    return [servo[sts3215.OUTPUT_LIMIT] * servo[sts3215.TORQUE] for servo in robot.rig.bus.servos]


def test_echoes_and_corruption_in_both_directions_do_not_stop_the_work(robot):
    robot.wire.echoes, robot.wire.noise, robot.wire.command_noise = True, 0.2, 0.05
    assert all(robot.step(action).completed for action in (EAST, SOUTH, WEST, SOUTH))
    assert not any(servo.eeprom_writes for servo in robot.rig.bus.servos)


def test_a_late_reply_is_not_taken_for_a_new_one(robot):
    robot.wire.deliver(robot.rig.bus.answer(sts3215.sync_read([1], 40, 31).encode()))
    robot.rig.bus.silent.add(1)
    assert np.isnan(robot.arm.tick(robot.rig.time).position).tolist() == [True] + [False] * 5


@pytest.mark.parametrize("joint", range(6))
def test_one_silent_servo_stops_the_others(robot, joint):
    robot.executor.choose(EAST)
    robot.rig.bus.silent.add(joint + 1)
    assert run(robot, 12)[-1].source == so101.NAMES[joint]
    assert max(np.delete(outputs(robot), joint)) == 350


@pytest.mark.parametrize("trip", [Fault.OVERLOAD, Fault.CURRENT])
def test_a_tripped_servo_gets_no_goal_until_resumed_and_the_others_are_made_safe(robot, trip):
    robot.executor.choose(EAST)
    run(robot, 5)
    pan = robot.rig.bus.servos[so101.PAN]
    pan[sts3215.FAULTS] = int(trip)
    assert {(pain.source, pain.latched) for pain in run(robot, 200)} == {("shoulder_pan", True)}
    assert (pan[sts3215.FAULTS], max(outputs(robot))) == (trip, 350)
    robot.watchdog.resume()
    assert robot.step(EAST).completed and not pan[sts3215.FAULTS]


def test_a_trip_that_only_a_power_cycle_clears_latches_again(robot):
    pan = robot.rig.bus.servos[so101.PAN]
    pan.goal_clears_trips, pan[sts3215.FAULTS] = False, int(Fault.OVERLOAD)
    run(robot, 5)
    robot.watchdog.resume()
    assert run(robot, 50)[-1].latched


def test_nothing_turns_the_torque_on_again_after_it_is_cut(robot):
    robot.executor.choose(EAST)
    robot.rig.bus.servos[so101.LIFT].temperature = 68
    assert run(robot, 3)[-1].reflex is Reflex.RELAX
    for _ in range(100):
        robot.executor.choose(WEST)
        robot.tick()
        robot.wire.write(b"".join(robot.arm.last_words))
        assert outputs(robot) == [0] * 6


@pytest.mark.parametrize("wild", [{sts3215.VOLTAGE: 178}, {sts3215.VOLTAGE: 0}, {sts3215.TEMPERATURE: 150}])
def test_one_wild_reading_is_no_pain_even_from_every_servo_at_once(robot, wild):
    for servo in robot.rig.bus.servos:
        servo.wild = dict(wild)
    assert set(run(robot, 20)) == {Pain()}


@pytest.mark.parametrize("volts", [3.9, 15.0])
def test_a_supply_that_stays_wrong_stops_the_arm(robot, volts):
    for servo in robot.rig.bus.servos:
        servo.supply = volts
    assert run(robot, 10)[-1].reflex is Reflex.HOLD and "supply" in robot.watchdog.pain.explanation


def test_warmth_aches_by_degrees_and_bans_no_action(robot):
    levels = []
    for robot.rig.bus.servos[so101.LIFT].temperature in (44, 48, 53):
        step = robot.step(EAST)
        levels.append(step.pain)
        assert step.completed and not step.hurt
    assert levels == pytest.approx([0, 0.3, 0.8], abs=0.11)


@pytest.mark.parametrize(("low", "high"), [(3900, 400), (3, 4093)])
def test_a_range_across_the_seam_is_refused_by_joint(tmp_path, low, high):
    entries = json.loads(SIMULATED_CALIBRATION.as_json())
    entries["elbow_flex"] |= {"range_min": low, "range_max": high}
    (tmp_path / "arm.json").write_text(json.dumps(entries))
    with pytest.raises(InputError, match=r"elbow_flex .* seam"):
        read_calibration(str(tmp_path / "arm.json"))


def test_a_new_overload_just_after_an_old_one_has_cleared_latches_at_once(robot):
    robot.percept()
    watchdog, clean = robot.watchdog, robot.move()
    tripped = replace(clean, faults=(int(sts3215.Fault.OVERLOAD), *clean.faults[1:]))
    watchdog.sense(tripped)
    watchdog.resume()
    watchdog.sense(tripped)
    assert not watchdog.latch
    watchdog.sense(clean)
    watchdog.sense(tripped)
    assert watchdog.latch and watchdog.latch.cause == "fault"
