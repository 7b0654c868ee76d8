"""The cores' judgement of robots whose motors are not like our emulators'."""

import math

import pytest

from anticipatory_learning.safety.joint_watchdog import JointWatchdog
from anticipatory_learning.safety.settings import BaseLimits, BodySettings, SafetySettings
from anticipatory_learning.safety.wheel_stall import WheelStall


@pytest.mark.parametrize("speed", [0.03, 0.04, 0.1, 0.2])
@pytest.mark.parametrize("lag", [0.05, 0.15, 0.3])
def test_a_slow_motors_inrush_is_no_stall(speed, lag):
    stall = WheelStall(BaseLimits(), delay=0.03, window=BaseLimits().wheel_stall_time)
    for time in (frame * 0.015 for frame in range(200)):
        fading = math.exp(-time / lag)
        counts = int(speed * (time - lag * (1 - fading)) / 0.00044456)
        assert not stall.stalled(time, counts * 0.00044456, speed, 0.15 + fading)


@pytest.fixture
def watchdog():
    watchdog = JointWatchdog(SafetySettings(), BodySettings(), 0.9, lambda: 0.0)
    watchdog.sense(0, {"hip": 0.0, "jaw": 0.0})
    return watchdog


@pytest.mark.parametrize("blocked", [True, False])
def test_a_blocked_joint_is_noticed_under_a_stream_of_commands(watchdog, blocked):
    for time in (tick * 0.02 for tick in range(1, 40)):
        watchdog.sense(time, {"hip": 0.0 if blocked else max(time - 0.1, 0) / 2, "jaw": 0.0})
        if not watchdog.pain.reflex:
            watchdog.admit(["hip"], [0.02], [[time / 2]])
    assert (watchdog.pain.cause == "stall") is blocked


def test_a_stop_halts_every_joint_that_may_still_be_moving(watchdog):
    watchdog.admit(["hip"], [1], [[0.5]])
    watchdog.admit(["jaw"], [0.1], [[0.01]])
    watchdog.sense(5, {"hip": 0.2, "jaw": 0.01})
    assert {names: halt.points.tolist() for names, halt in watchdog.halt()} == {("hip",): [[0.2]], ("jaw",): [[0.01]]}
    assert watchdog.halt() == []
