"""Parking when the driver ends. By then the watchdog's process may be gone, so its core runs here."""

from collections.abc import Callable

from anticipatory_learning.devices.arm import Arm
from anticipatory_learning.devices.settings import CONTROL_PERIOD
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.safety.watchdog import Watchdog

_LEFT_HOLDING = "The arm was not parked, and holds at reduced output: support it and switch it off."


def park_for_exit(
    arm: Arm,
    last_pain: Pain,
    limits: SafetySettings,
    sleep: Callable[[float], None],
    called_off: Callable[[], bool] = lambda: False,
) -> str:
    """Returns a warning if the torque had to stay on. A stopped arm stays put: a hand may be in its way."""
    if not last_pain.latched and last_pain.cause not in ("stall", "fault"):
        arm.park()
    now = 0.0
    watchdog = Watchdog(limits, lambda: now)
    while arm.parking and not called_off():
        sleep(CONTROL_PERIOD)
        now += CONTROL_PERIOD
        watchdog.sense(arm.tick(now))
        last_pain = watchdog.pain
        if last_pain.reflex is Reflex.RELAX:
            arm.relax()
        elif last_pain.reflex is Reflex.HOLD and (last_pain.cause != "stale" or now > limits.telemetry_timeout):
            break
    if not arm.powered:
        return ""
    arm.hold()
    return f"{_LEFT_HOLDING} {last_pain.explanation}".strip()
