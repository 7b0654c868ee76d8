"""Opening a serial port, or saying what to do about it."""

import contextlib
import errno
import grp
import os
from pathlib import Path

import serial

from anticipatory_learning.errors import DeviceError
from anticipatory_learning.settings import user_path


def open_port(device: str, baud_rate: int, timeout: float) -> serial.Serial:
    if not device:
        raise DeviceError("No port is set: give the robot's serial device, which `anticipate check` finds.")
    path = user_path(device)
    # Most programs take no lock. An emulator may well hold both ends of its pseudo-terminal.
    if not is_emulated(device) and (names := holders(path)):
        raise DeviceError(f"Port {device} is in use: stop {names}.")
    try:
        port = serial.Serial(str(path), baud_rate, timeout=timeout, write_timeout=0.1, exclusive=True)
    except serial.SerialException as error:
        raise DeviceError(f"Port {device} {_advice(path, error.errno)}.") from error
    with contextlib.suppress(ValueError):  # an FTDI adapter otherwise keeps bytes back for 16 ms
        port.set_low_latency_mode(True)
    return port


def is_emulated(device: str) -> bool:
    return Path(os.path.realpath(user_path(device))).is_relative_to("/dev/pts")


def holders(path: Path) -> str:
    """The other programs that have this device open, as far as we may see."""
    device, found = os.path.realpath(path), []
    for process in Path("/proc").glob("[0-9]*") if device.startswith(("/dev/tty", "/dev/pts", "/dev/rfcomm")) else ():
        with contextlib.suppress(OSError):
            opened = {str(descriptor.readlink()) for descriptor in (process / "fd").iterdir()}
            if device in opened and not opened & {"/dev/ptmx", "/dev/pts/ptmx"} and int(process.name) != os.getpid():
                found.append(f"{(process / 'comm').read_text(errors='replace').strip()} (process {process.name})")
    return " and ".join(found)


def _advice(path: Path, number: int | None) -> str:
    if number == errno.ENOENT:
        return "does not exist: plug the robot in and set port to its device, which `anticipate check` finds"
    if number == errno.EACCES:
        group = "dialout"
        with contextlib.suppress(KeyError, OSError):
            group = grp.getgrgid(path.stat().st_gid or -1).gr_name
        return f"may not be opened: run `sudo usermod -aG {group} $USER` and log in again"
    if number in (errno.EAGAIN, errno.EBUSY):
        return f"is in use: stop {holders(path) or 'the other program that has it open'}"
    return "is not a serial port: set port to the robot's device"
