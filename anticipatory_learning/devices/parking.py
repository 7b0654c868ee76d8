"""Parking when the driver ends. By then the watchdog's process may be gone, so its core runs here."""

from collections.abc import Callable

from anticipatory_learning.devices.arm import Arm
from anticipatory_learning.devices.settings import CONTROL_PERIOD
from anticipatory_learning.safety.arm_watchdog import ArmWatchdog
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import SafetySettings

PAUSE = 0.6
"""Seconds for which the arm stands before it parks: time enough for a second Ctrl-C."""
_LEFT_HOLDING = "The arm was not parked, and holds at reduced output: support it and switch it off."


def park_for_exit(
    arm: Arm,
    last_pain: Pain,
    limits: SafetySettings,
    sleep: Callable[[float], None],
    called_off: Callable[[], bool] = lambda: False,
) -> str:
    """Returns a warning if the torque had to stay on. A stopped arm stays put: a hand may be in its way."""
    if arm.powered:
        arm.hold()
    pausing = not last_pain.latched and last_pain.cause not in ("stall", "current", "fault")
    now = 0.0
    watchdog = ArmWatchdog(limits, lambda: now)
    while arm.powered and (pausing or arm.parking) and not called_off():
        sleep(CONTROL_PERIOD)
        now += CONTROL_PERIOD
        watchdog.sense(arm.tick(now))
        last_pain = watchdog.pain
        if last_pain.reflex is Reflex.RELAX:
            arm.relax()
        elif last_pain.reflex is Reflex.HOLD and (last_pain.cause != "stale" or now > limits.telemetry_timeout):
            break
        elif pausing and now >= PAUSE:
            pausing = False
            arm.park()
    if not arm.powered:
        return ""
    arm.hold()
    return f"{_LEFT_HOLDING} {last_pain.explanation}".strip()
