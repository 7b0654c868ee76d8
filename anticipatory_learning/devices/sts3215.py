"""The Feetech STS3215's registers and frames. Both ends of the wire use this codec."""

import math
from collections.abc import Iterator, Mapping
from enum import IntEnum, IntFlag
from typing import NamedTuple

BAUD_RATE = 1_000_000
BROADCAST = 0xFE
MODEL_NUMBER = 777
TICKS_PER_TURN = 4096
RADIANS_PER_TICK = 2 * math.pi / (TICKS_PER_TURN - 1)  # LeRobot's scale, which its calibration assumes
AMPERES_PER_UNIT = 0.0065
FULL_OUTPUT = 1000
HEADER = b"\xff\xff"


class Instruction(IntEnum):
    PING = 0x01
    READ = 0x02
    WRITE = 0x03
    SYNC_READ = 0x82
    SYNC_WRITE = 0x83


class Fault(IntFlag):
    VOLTAGE = 0x01
    SENSOR = 0x02
    HEAT = 0x04
    CURRENT = 0x08
    OVERLOAD = 0x20


TRIPS = int(Fault.CURRENT | Fault.OVERLOAD)
"""The faults with which a servo protects itself, until a new goal clears them."""


def fault_names(bits: int) -> str:
    return " and ".join(str(fault.name).lower() for fault in Fault if bits & fault) or "an unknown"


class Register(NamedTuple):
    """Little-endian; a negative number is its magnitude with the sign bit set."""

    address: int
    size: int = 1
    sign_bit: int = 0

    def encode(self, value: int) -> bytes:
        return (value if value >= 0 else -value | 1 << self.sign_bit).to_bytes(self.size, "little")

    def decode(self, data: bytes | bytearray, start: int = 0) -> int:
        """Read from a stretch of registers whose first byte is at address `start`."""
        at = self.address - start
        raw = int.from_bytes(data[at : at + self.size], "little")
        if self.sign_bit and raw >> self.sign_bit & 1:
            return -(raw & (1 << self.sign_bit) - 1)
        return raw


FIRMWARE = Register(0, 2)
MODEL = Register(3, 2)
ID = Register(5)
REPLY_LEVEL = Register(8)
LOWEST_POSITION = Register(9, 2)
HIGHEST_POSITION = Register(11, 2)
TEMPERATURE_LIMIT = Register(13)
HIGHEST_VOLTAGE = Register(14)
LOWEST_VOLTAGE = Register(15)
POWER_UP_OUTPUT = Register(16, 2)
PROTECTIONS = Register(19)
PROPORTIONAL_GAIN = Register(21)
CURRENT_LEVEL = Register(28, 2)
HOMING_OFFSET = Register(31, 2, 11)
MODE = Register(33)
OVERLOAD_OUTPUT = Register(34)
OVERLOAD_DELAY = Register(35)
OVERLOAD_LEVEL = Register(36)
CURRENT_DELAY = Register(38)
TORQUE = Register(40)
ACCELERATION = Register(41)
GOAL = Register(42, 2, 15)
SPEED_LIMIT = Register(46, 2, 15)
OUTPUT_LIMIT = Register(48, 2)
LOCK = Register(55)
POSITION = Register(56, 2, 15)
SPEED = Register(58, 2, 15)
LOAD = Register(60, 2, 10)
VOLTAGE = Register(62)
TEMPERATURE = Register(63)
FAULTS = Register(65)
MOVING = Register(66)
CURRENT = Register(69, 2, 15)
TELEMETRY_SIZE = CURRENT.address + CURRENT.size - POSITION.address


class Frame(NamedTuple):
    """`code` is the instruction in a request, and the fault bits in a reply."""

    servo: int
    code: int
    data: bytes = b""

    def encode(self) -> bytes:
        body = bytes([self.servo, len(self.data) + 2, self.code]) + self.data
        return HEADER + body + bytes([~sum(body) & 0xFF])


def read(servo: int, address: int, count: int) -> Frame:
    return Frame(servo, Instruction.READ, bytes([address, count]))


def write(servo: int, address: int, data: bytes) -> Frame:
    return Frame(servo, Instruction.WRITE, bytes([address]) + data)


def sync_read(servos: list[int], address: int, count: int) -> Frame:
    return Frame(BROADCAST, Instruction.SYNC_READ, bytes([address, count, *servos]))


def sync_write(register: Register, values: Mapping[int, int]) -> Frame:
    parts = b"".join(bytes([servo]) + register.encode(value) for servo, value in values.items())
    return Frame(BROADCAST, Instruction.SYNC_WRITE, bytes([register.address, register.size]) + parts)


class FrameReader:
    """Finds frames in a byte stream. The header can occur in data, so only a checksum proves one."""

    def __init__(self, longest_data: int = 253) -> None:
        self._longest_data = longest_data
        self._pending = bytearray()

    @property
    def pending(self) -> int:
        """Bytes of an unfinished frame."""
        return len(self._pending)

    def feed(self, data: bytes) -> Iterator[Frame]:
        pending = self._pending
        pending += data
        while (start := pending.find(HEADER)) >= 0:
            del pending[:start]
            if len(pending) < 4:
                return
            end = 4 + pending[3]
            plausible = pending[2] != 0xFF and 2 <= pending[3] <= self._longest_data + 2
            if plausible and len(pending) < end:
                return
            if plausible and sum(pending[2:end]) & 0xFF == 0xFF:
                frame = Frame(pending[2], pending[4], bytes(pending[5 : end - 1]))
                del pending[:end]
                yield frame
            else:
                del pending[0]
        del pending[:-1]
