"""Requests and replies on a chain of STS3215 servos."""

import errno
import termios
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol

import serial

from anticipatory_learning.devices import sts3215
from anticipatory_learning.errors import DeviceError

_REPLY_OVERHEAD = 6
_PORT_ADVICE = {
    errno.ENOENT: "does not exist: plug the arm in and set port to its device (see `ls /dev/serial/by-id`)",
    errno.EACCES: "may not be opened: run `sudo usermod -aG dialout $USER` and log in again",
    errno.EAGAIN: "is in use: stop the other program that has it open",
    errno.EBUSY: "is in use: stop the other program that has it open",
}


class Port(Protocol):
    """The part of pyserial that the bus needs. `read` returns fewer bytes after a time-out."""

    def write(self, data: bytes, /) -> int | None: ...
    def read(self, size: int, /) -> bytes: ...
    def reset_input_buffer(self) -> None: ...


def open_port(device: str, reply_timeout: float) -> serial.Serial:
    if not device:
        raise DeviceError("No port is set: give the arm's serial device, for example port:=/dev/ttyACM0.")
    try:
        return serial.Serial(device, sts3215.BAUD_RATE, timeout=reply_timeout, write_timeout=1, exclusive=True)
    except serial.SerialException as error:
        advice = _PORT_ADVICE.get(error.errno or 0, "is not a serial port: set port to the arm's device")
        raise DeviceError(f"Port {device} {advice}.") from error


class ServoBus:
    def __init__(self, port: Port) -> None:
        self._port = port

    def write(self, register: sts3215.Register, values: Mapping[int, int]) -> None:
        """Broadcast, so that no silent or faulty servo can hold up the others."""
        if values:
            with _link():
                self._port.write(sts3215.sync_write(register, values).encode())

    def read(self, servos: list[int], address: int, count: int, attempts: int = 1) -> dict[int, bytes]:
        """The registers of each servo that answered. One that did not is left out."""
        replies: dict[int, bytes] = {}
        for _ in range(attempts):
            if missing := [servo for servo in servos if servo not in replies]:
                with _link():
                    replies |= self._exchange(missing, address, count)
        return replies

    def _exchange(self, servos: list[int], address: int, count: int) -> dict[int, bytes]:
        self._port.reset_input_buffer()  # a late reply to an earlier request must not pass as new
        self._port.write(sts3215.sync_read(servos, address, count).encode())
        reader = sts3215.FrameReader(longest_data=count)
        replies: dict[int, bytes] = {}
        # An adapter's echo or a corrupt reply takes up room, so a full read may need a second one.
        for _ in range(3):
            wanted = (len(servos) - len(replies)) * (count + _REPLY_OVERHEAD) - reader.pending
            data = self._port.read(max(wanted, 1))
            replies |= {f.servo: f.data for f in reader.feed(data) if f.servo in servos and len(f.data) == count}
            if len(replies) == len(servos) or len(data) < wanted:
                break
        return replies


@contextmanager
def _link() -> Iterator[None]:
    try:
        yield
    except (OSError, termios.error) as error:
        raise DeviceError(
            f"The link to the arm failed ({error}): check its cable. It holds its pose until its power is cut."
        ) from error
