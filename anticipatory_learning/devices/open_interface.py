"""The Create 2's Open Interface: commands, sensor packets and the stream. Both ends of the wire use this codec."""

import math
import struct
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

BAUD_RATE, LATCHED_BAUD_RATE = 115_200, 19_200
FRAME_PERIOD = 0.015
METRES_PER_COUNT = math.pi * 0.072 / 508.8
TRACK, RADIUS = 0.235, 0.174
TOP_SPEED = 500  # mm/s
HEADER = 19
DOCK, FORCE_FIELD, GREEN, RED = 160, 1, 4, 8
OLD_DOCK = 240
BEAMS = frozenset(
    base | field | sides for base, bit in ((DOCK, 1), (OLD_DOCK, 2)) for field in (0, bit) for sides in (0, 4, 8, 12)
) - {DOCK, OLD_DOCK}
"""The infrared characters of a dock."""


class Opcode(IntEnum):
    RESET = 7
    START = 128
    BAUD = 129
    CONTROL = 130
    SAFE = 131
    FULL = 132
    POWER = 133
    DRIVE = 137
    SONG = 140
    SENSORS = 142
    SEEK_DOCK = 143
    DRIVE_DIRECT = 145
    STREAM = 148
    QUERY_LIST = 149
    PAUSE_RESUME = 150
    STOP = 173


class Mode(IntEnum):
    OFF = 0
    PASSIVE = 1
    SAFE = 2
    FULL = 3


class Charging(IntEnum):
    NONE = 0
    RECONDITIONING = 1
    FULL_RATE = 2
    TRICKLE = 3
    WAITING = 4
    FAULT = 5


_WORDS = dict.fromkeys((19, 20, 23, 39, 40, 41, 42, 54, 55, 56, 57), "h") | dict.fromkeys(
    (22, *range(25, 32), 33, 43, 44, *range(46, 52)), "H"
)
FORMATS = dict.fromkeys(range(7, 59), "B") | _WORDS | {24: "b"}
"""Each sensor packet's type, as `struct` writes it. Words are high byte first."""


class Sensors(NamedTuple):
    """The packets that the driver streams, in the robot's own units."""

    bumps_and_drops: int
    cliff_left: int
    cliff_front_left: int
    cliff_front_right: int
    cliff_right: int
    overcurrents: int
    infrared: int
    charging: int
    millivolts: int
    milliamperes: int
    celsius: int
    charge: int
    capacity: int
    chargers: int
    mode: int
    left_encoder: int
    right_encoder: int
    light_bumper: int
    infrared_left: int
    infrared_right: int
    left_milliamperes: int
    right_milliamperes: int
    stasis: int


STREAMED = (7, 9, 10, 11, 12, 14, 17, 21, 22, 23, 24, 25, 26, 34, 35, 43, 44, 45, 52, 53, 54, 55, 58)
START_STREAM = bytes([Opcode.STREAM, len(STREAMED), *STREAMED])
PAUSE_STREAM, RESUME_STREAM = bytes([Opcode.PAUSE_RESUME, 0]), bytes([Opcode.PAUSE_RESUME, 1])


def drive(left: int, right: int) -> bytes:
    """Wheel speeds in mm/s."""
    return struct.pack(">Bhh", Opcode.DRIVE_DIRECT, right, left)


HALT = bytes([Opcode.SAFE]) + drive(0, 0)
"""Passive mode, in which the robot seeks its dock, ignores even a speed of zero."""


def counts_between(earlier: int, later: int) -> int:
    return (later - earlier + 0x8000) % 0x10000 - 0x8000


class StreamFormat:
    """The frames of a stream of these packets."""

    def __init__(self, packets: Sequence[int] = STREAMED) -> None:
        self.packets = tuple(packets)
        self._body = struct.Struct(">" + "".join("B" + FORMATS[packet] for packet in packets))
        self.start, self.size = bytes([HEADER, self._body.size % 256]), self._body.size + 3

    def encode(self, values: Mapping[int, int]) -> bytes:
        frame = self.start + self._body.pack(*[part for packet in self.packets for part in (packet, values[packet])])
        return frame + bytes([-sum(frame) & 0xFF])

    def decode(self, frame: bytes | bytearray) -> tuple[int, ...] | None:
        """A checksum of one byte passes one false frame in 256, so the packet numbers must fit too."""
        fields = self._body.unpack_from(frame, 2)
        return fields[1::2] if not sum(frame) & 0xFF and fields[::2] == self.packets else None


class StreamReader:
    """Finds the driver's frames among boot messages, half frames and noise."""

    def __init__(self) -> None:
        self._format, self._pending = StreamFormat(), bytearray()
        self.skipped = 0
        """Bytes that were part of no frame."""

    def feed(self, data: bytes) -> list[Sensors]:
        pending, size, frames = self._pending, self._format.size, []
        pending += data
        at = 0
        while 0 <= (at := pending.find(self._format.start, at)) <= len(pending) - size:
            if values := self._format.decode(pending[at : at + size]):
                frames.append(Sensors(*values))
                self.skipped += at
                del pending[: at + size]
                at = 0
            else:
                at += 1
        if (hopeless := len(pending) - size + 1) > 0:
            self.skipped += hopeless
            del pending[:hopeless]
        return frames


def effective_speed(speed: float) -> float:
    """The robot's own controller has steps of 28.5 mm/s."""
    return round(speed / 0.0285) * 0.0285
