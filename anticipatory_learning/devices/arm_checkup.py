"""Examining an SO-101. It is only ever read."""

import time
from collections.abc import Iterator
from statistics import median

import serial

from anticipatory_learning.devices import servo_checks, so101, sts3215
from anticipatory_learning.devices.calibration import Calibration, read_calibration
from anticipatory_learning.devices.finding import Finding, judged
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.settings import CONTROL_PERIOD
from anticipatory_learning.errors import InputError
from anticipatory_learning.safety.settings import SafetySettings

_REPLY_TIME, _SCAN_TIME = 0.1, 0.02  # s
_READINGS, _MOST_LOST = 30, 0.1
_LEAST_FOR_12V = 6.0  # V


def examine_arm(port: serial.Serial, calibration_file: str, limits: SafetySettings) -> list[Finding]:
    """Empty if no servo is there."""
    port.baudrate, port.timeout = sts3215.BAUD_RATE, _REPLY_TIME
    bus, ids = ServoBus(port), list(range(1, len(so101.NAMES) + 1))
    calibration: Calibration | None = None
    try:
        calibration = read_calibration(calibration_file)
        ids, unread = calibration.ids, ""
    except InputError as error:
        unread = str(error)
    tables = {name: table for name, servo in zip(so101.NAMES, ids) if (table := servo_checks.read_table(bus, servo))}
    if not tables and not any(_garbled(port, servo) for servo in ids):
        return []
    findings = list(_ids(port, ids, tables))
    for name, table in tables.items():
        findings.append(judged(name, _trouble(name, table, limits), _readings(table)))
    if len(versions := {sts3215.FIRMWARE.decode(table) for table in tables.values()}) > 1:
        findings.append(Finding("firmware", True, f"{len(versions)} versions are mixed, which only LeRobot refuses."))
    troubles = [unread]
    for name, expected in zip(so101.NAMES, calibration.servos if calibration else ()):
        troubles.append(servo_checks.calibration_trouble(name, tables[name], expected) if name in tables else "")
    findings += [Finding("calibration", False, trouble) for trouble in troubles if trouble]
    if not any(troubles) and len(tables) == len(ids):
        findings.append(Finding("calibration", True, "The file agrees with every servo."))
    answering = [servo for name, servo in zip(so101.NAMES, ids) if name in tables]
    return [*findings, _telemetry(bus, answering)] if answering else findings


def _garbled(port: serial.Serial, servo: int) -> bool:
    """Whether something answers to this id, but never with a sound frame."""
    request = sts3215.read(servo, 0, servo_checks.TABLE_SIZE).encode()
    port.reset_input_buffer()
    port.write(request)
    return len(port.read(len(request) + servo_checks.TABLE_SIZE).removeprefix(request)) >= servo_checks.TABLE_SIZE // 2


def _ids(port: serial.Serial, ids: list[int], tables: dict[str, bytes]) -> Iterator[Finding]:
    missing = [(name, servo) for name, servo in zip(so101.NAMES, ids) if name not in tables]
    remedy = "give each its own with lerobot-setup-motors"
    for name, servo in missing:
        shared = f"Several servos answer as {servo} ({name}): {remedy}."
        yield Finding("ids", False, shared if _garbled(port, servo) else servo_checks.silent(name, servo))
    if not missing:
        yield Finding("ids", True, f"Servos {', '.join(map(str, ids))} answer.")
        return
    port.timeout, bus = _SCAN_TIME, ServoBus(port)
    others = [servo for servo in range(sts3215.BROADCAST - 1) if servo not in ids]
    if strays := [str(servo) for servo in others if bus.read([servo], sts3215.ID.address, 1)]:
        yield Finding("ids", False, f"A servo answers as {' and '.join(strays)}, which is no joint's id: {remedy}.")
    port.timeout = _REPLY_TIME


def _trouble(name: str, table: bytes, limits: SafetySettings) -> str:
    volts, degrees = sts3215.VOLTAGE.decode(table) / 10, sts3215.TEMPERATURE.decode(table)
    if trouble := servo_checks.servo_trouble(name, table):
        return trouble
    if sts3215.HIGHEST_VOLTAGE.decode(table) >= 120 and volts < _LEAST_FOR_12V:
        return f"{name} is a 12 V servo, but gets {volts} V: use a 12 V supply."
    if not limits.servo_voltages[0] < volts < limits.servo_voltages[1]:
        return f"{name} gets {volts} V, outside servo_voltages: check the power supply and its plug."
    if bits := sts3215.FAULTS.decode(table):
        return f"{name} reports {sts3215.fault_names(bits)} trouble: free it, and switch it off and on."
    return f"{name} is at {degrees} C: let it cool." * (degrees >= limits.rest_temperature)


def _readings(table: bytes) -> str:
    volts, degrees = sts3215.VOLTAGE.decode(table) / 10, sts3215.TEMPERATURE.decode(table)
    return f"{volts} V, {degrees} C, at tick {sts3215.POSITION.decode(table)}."


def _telemetry(bus: ServoBus, ids: list[int]) -> Finding:
    answered, seconds = 0, []
    for _ in range(_READINGS):
        began = time.monotonic()
        answered += len(bus.read(ids, sts3215.POSITION.address, sts3215.TELEMETRY_SIZE))
        seconds.append(time.monotonic() - began)
    lost, usual = 1 - answered / _READINGS / len(ids), median(seconds)
    summary = f"A reading takes {1000 * usual:.1f} ms, and {lost:.0%} of replies are lost"
    if lost > _MOST_LOST:
        return Finding("telemetry", False, f"{summary}: reseat the servos' cables, and try another USB lead.")
    slow = f"{summary}: that is too slow for 50 Hz, so plug the adapter straight into the computer."
    return judged("telemetry", slow * (usual > CONTROL_PERIOD), f"{summary}.")
