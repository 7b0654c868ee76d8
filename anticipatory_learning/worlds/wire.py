"""A serial cable within one process, and the ways in which it fails."""

from collections.abc import Callable
from random import Random
from typing import Protocol


class Device(Protocol):
    def answer(self, data: bytes, /) -> bytes: ...


class Wire:
    """The host's end. `noise` and `command_noise` are the chances that a reply, or a write, has a byte spoilt."""

    def __init__(self, device: Device, pulse: Callable[[bool], None] = lambda _: None, seed: int = 0) -> None:
        self._device, self._pulse, self._random = device, pulse, Random(seed)
        self._replies = b""
        self.cut = self.echoes = False
        self.noise = self.command_noise = 0.0

    def write(self, data: bytes) -> int:
        if not self.cut:
            self._replies += data * self.echoes
            self.deliver(self._device.answer(self._spoilt(data, self.command_noise)))
        return len(data)

    def deliver(self, data: bytes) -> None:
        """From the device's end."""
        if not self.cut:
            self._replies += self._spoilt(data, self.noise)

    def read(self, size: int = 4096) -> bytes:
        data, self._replies = self._replies[:size], self._replies[size:]
        return data

    def reset_input_buffer(self) -> None:
        self._replies = b""

    def pulse(self, low: bool) -> None:
        if not self.cut:
            self._pulse(low)

    def _spoilt(self, data: bytes, chance: float) -> bytes:
        if not (chance and data and self._random.random() < chance):
            return data
        at = self._random.randrange(len(data))
        return (
            data[:at] + self._random.choice((b"", bytes([data[at] ^ 1 << self._random.randrange(8)]))) + data[at + 1 :]
        )
