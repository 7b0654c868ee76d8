"""Requests and replies on a chain of STS3215 servos."""

from collections.abc import Mapping
from typing import Protocol

from anticipatory_learning.devices import sts3215

_REPLY_OVERHEAD = 6


class Port(Protocol):
    """The part of pyserial that the bus needs. `read` returns fewer bytes after a time-out."""

    def write(self, data: bytes, /) -> int | None: ...
    def read(self, size: int, /) -> bytes: ...
    def reset_input_buffer(self) -> None: ...


class ServoBus:
    def __init__(self, port: Port) -> None:
        self._port = port

    def write(self, register: sts3215.Register, values: Mapping[int, int]) -> None:
        """Broadcast, so that no silent or faulty servo can hold up the others."""
        if values:
            self._port.write(sts3215.sync_write(register, values).encode())

    def read(self, servos: list[int], address: int, count: int, attempts: int = 1) -> dict[int, bytes]:
        """The registers of each servo that answered. One that did not is left out."""
        replies: dict[int, bytes] = {}
        for _ in range(attempts):
            if missing := [servo for servo in servos if servo not in replies]:
                replies |= self._exchange(missing, address, count)
        return replies

    def _exchange(self, servos: list[int], address: int, count: int) -> dict[int, bytes]:
        self._port.reset_input_buffer()  # a late reply to an earlier request must not pass as new
        self._port.write(sts3215.sync_read(servos, address, count).encode())
        reader = sts3215.FrameReader(longest_data=count)
        replies: dict[int, bytes] = {}
        faults_at = sts3215.FAULTS.address - address
        # An adapter's echo or a corrupt reply takes up room, so a full read may need a second one.
        for _ in range(3):
            wanted = (len(servos) - len(replies)) * (count + _REPLY_OVERHEAD) - reader.pending
            data = self._port.read(max(wanted, 1))
            for frame in reader.feed(data):
                if frame.servo in servos and len(frame.data) == count:
                    table = bytearray(frame.data)
                    if 0 <= faults_at < count:  # the reply's own error byte counts as much as the register
                        table[faults_at] |= frame.code
                    replies[frame.servo] = bytes(table)
            if len(replies) == len(servos) or len(data) < wanted:
                break
        return replies
