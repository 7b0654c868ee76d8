"""`anticipate check`: finds a robot and examines it, without moving anything."""

import termios
from argparse import Namespace
from typing import Any

from serial.tools.list_ports import comports

from anticipatory_learning.cli.arguments import given_options
from anticipatory_learning.devices import open_interface
from anticipatory_learning.devices.arm_checkup import examine_arm
from anticipatory_learning.devices.base_checkup import examine_base
from anticipatory_learning.devices.finding import Finding
from anticipatory_learning.devices.serial_port import open_port
from anticipatory_learning.errors import DeviceError
from anticipatory_learning.ros.parameters import for_node, read_parameter_file
from anticipatory_learning.safety.settings import BaseLimits, SafetySettings

_ADAPTER_MAKERS = (0x0403, 0x067B, 0x10C4, 0x1A86)  # FTDI, Prolific, Silicon Labs, WCH; other devices are left alone
_OPTIONS = ("port", "calibration", "params_file")
_NOBODY = (
    "Nothing answers: switch the robot on (an arm needs its own supply; press a Create 2's Clean), and check its cable."
)


def check(options: Namespace) -> int:
    given = given_options(options, _OPTIONS)
    parameters = read_parameter_file(given["params_file"]) if given["params_file"] else {}
    arm, base, watchdog = (for_node(node, parameters) for node in ("arm_driver", "base_driver", "watchdog"))
    named = {port for port in (arm["port"], base["port"]) if port}
    robots = faults = 0
    for device in [given["port"]] if given["port"] else sorted(named) or _adapters():
        kind, findings = _examine(device, given["calibration"] or arm["calibration"], watchdog)
        print(f"{device}: {kind or 'no robot found'}")
        for finding in findings:
            print(f"  {'ok' if finding.sound else 'FIX':<5}{finding.subject:<15}{finding.text}")
        robots += bool(kind)
        faults += sum(not finding.sound for finding in findings) * bool(kind or given["port"] or named)
    return int(bool(faults) or not robots)


def _adapters() -> list[str]:
    ports = [port for port in comports() if port.vid]
    if likely := sorted(port.device for port in ports if port.vid in _ADAPTER_MAKERS):
        return likely
    others = f" If it is {' or '.join(port.device for port in ports)}, name that with --port." * bool(ports)
    raise DeviceError(f"No USB serial adapter was found: plug the robot in with a lead that carries data.{others}")


def _examine(device: str, calibration: str, limits: dict[str, Any]) -> tuple[str, list[Finding]]:
    """The Create 2 comes first: servos ignore its bytes, but it could take theirs for commands."""
    try:
        with open_port(device, open_interface.BAUD_RATE, 0) as port:
            if findings := examine_base(port, BaseLimits.pick(limits)):
                return "a Create 2", findings
            if findings := examine_arm(port, calibration, SafetySettings.pick(limits)):
                return "an SO-101", findings
            port.baudrate = open_interface.BAUD_RATE
            port.write(bytes(16) + bytes([open_interface.Opcode.START]))  # for a Create 2 that hears but is not heard
            trouble = _NOBODY
    except DeviceError as error:
        trouble = str(error)
    except (OSError, termios.error):
        trouble = f"Port {device} failed while it was being checked: try another lead or USB socket."
    return "", [Finding("port", False, trouble)]
