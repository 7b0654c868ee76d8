"""Examining a Create 2. It is only ever put in Passive mode, in which it takes no drive command."""

import contextlib
import time

import serial

from anticipatory_learning.devices import open_interface as oi
from anticipatory_learning.devices.base_senses import BaseSenses
from anticipatory_learning.devices.base_state import BELIEVABLE_SHARE, BaseState, Supply
from anticipatory_learning.devices.finding import Finding, judged
from anticipatory_learning.devices.open_interface import Opcode
from anticipatory_learning.safety.battery_health import CREATE2_VOLTAGES
from anticipatory_learning.safety.settings import BaseLimits

_LISTENING, _PULSE = 0.6, 1.0  # s
_LEAST_SHARE = 0.8
_LATCHED = "The robot is set to 19200 baud: take its battery out for a moment, which restores 115200."


def examine_base(port: serial.Serial, limits: BaseLimits) -> list[Finding]:
    """Empty if no Create 2 answers."""
    port.baudrate, port.timeout = oi.BAUD_RATE, _LISTENING
    frames = _listen(port)
    if not frames and _wake(port):
        frames = _listen(port)
    if not frames:
        return [Finding("telemetry", False, _LATCHED)] if _latched(port) else []
    senses, share = BaseSenses(), len(frames) * oi.FRAME_PERIOD / _LISTENING
    state = senses.read(frames[-1], seeking=False)
    lossy = f"Only {share:.0%} of its frames arrive: reseat the cable, and stop other programs that use the port."
    return [
        judged("telemetry", lossy * (share < _LEAST_SHARE), f"{len(frames)} frames in {_LISTENING} s."),
        _battery(state, frames[-1], limits),
        judged("sensors", _sensor_trouble(state), "It stands on the floor, and touches nothing."),
    ]


def _listen(port: serial.Serial) -> list[oi.Sensors]:
    port.reset_input_buffer()
    port.write(bytes(4) + bytes([Opcode.START]) + oi.START_STREAM)
    try:
        return oi.StreamReader().feed(port.read(1 << 16))
    finally:
        port.write(oi.PAUSE_STREAM)


def _wake(port: serial.Serial) -> bool:
    with contextlib.suppress(OSError):  # a pseudo-terminal has no such lines
        port.rts = port.dtr = False
        time.sleep(_PULSE)
        port.rts = port.dtr = True
        return True
    return False


def _latched(port: serial.Serial) -> bool:
    port.baudrate, port.timeout = oi.LATCHED_BAUD_RATE, 0.2
    port.reset_input_buffer()
    port.write(bytes([Opcode.START, Opcode.QUERY_LIST, 2, 35, 35]))
    return port.read(3) in (b"\1\1", b"\2\2")


def _battery(state: BaseState, sensors: oi.Sensors, limits: BaseLimits) -> Finding:
    battery, flat = state.battery, (limits.battery_voltages or CREATE2_VOLTAGES)[0]
    reading = f"{battery.voltage:.1f} V, {battery.share:.0%}, {battery.temperature:.0f} C, {battery.supply.value}"
    if battery.faulty:
        trouble = "It reports a charging fault, so take it off the charger, and check the battery and the contacts"
    elif sensors.charge > BELIEVABLE_SHARE * sensors.capacity:
        trouble = f"Its gauge reads {sensors.charge} mAh of {sensors.capacity}, which means empty, so charge it fully"
    elif battery.temperature >= limits.battery_temperature:
        trouble = "It is too hot, so let it cool off the charger"
    elif battery.supply is Supply.WAITING:
        trouble = "No current flows in, so check the charger's supply and clean the contacts"
    elif battery.voltage <= flat or battery.share <= limits.home_charge:
        trouble = "It is too low to drive on, so charge it"
    else:
        return Finding("battery", True, f"{reading}.")
    return Finding("battery", False, f"{trouble} ({reading}).")


def _sensor_trouble(state: BaseState) -> str:
    if state.lifted:
        return "A wheel is off the ground: put the robot on the floor."
    if state.cliffs:
        return "A cliff sensor sees no floor: move the robot from the edge or off black carpet, or wipe the sensors."
    return "The bumper is pressed: move the robot clear, or free the bumper." * bool(state.bumpers and not state.docked)
