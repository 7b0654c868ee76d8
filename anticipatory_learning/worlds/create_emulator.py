"""The far end of the wire: a Create 2's Open Interface, with the habits that its users have reported."""

import math
import struct
from collections.abc import Sequence
from random import Random

from anticipatory_learning.devices import open_interface as oi
from anticipatory_learning.devices.open_interface import FRAME_PERIOD, Charging, Mode, Opcode
from anticipatory_learning.worlds.create_body import CreateBody
from anticipatory_learning.worlds.create_docking import DockSearch
from anticipatory_learning.worlds.create_packets import Gauges, members
from anticipatory_learning.worlds.create_quirks import Quirks

_DATA_BYTES = {129: 1, 137: 4, 138: 1, 139: 3, 141: 1, 142: 1, 144: 3, 145: 4, 146: 4, 150: 1}
_DATA_BYTES |= {162: 2, 163: 4, 164: 4, 165: 1, 167: 15, 168: 3}
_BAUD_RATES = (300, 600, 1200, 2400, 4800, 9600, 14400, 19200, 28800, 38400, 57600, 115200)
_CLEANING = (134, 135, 136)
_AWAKE, _ASLEEP, _FULL_RATE, _TRICKLE = 0.17, 0.002, 1.5, 0.02  # A, but the trickle is in capacities per hour
_SLEEP_AFTER, _BOOT = 300.0, 3.0  # s
_BOOT_TEXT = b"bl-start\r\nSTR730\r\nRoomba by iRobot!\r\nbattery-current-zero 257\r\n"


class CreateEmulator:
    """`answer` takes the host's bytes, and `advance` lets one frame pass. Both return what the robot sends."""

    def __init__(self, body: CreateBody, quirks: Quirks | None = None, seed: int = 0) -> None:
        self.body, self.quirks, self._random = body, quirks or Quirks(), Random(seed)
        self.gauges = Gauges(body, self.quirks, seed)
        self.mode, self.asleep, self.charging = Mode.OFF, False, Charging.NONE
        self.baud_rate = self.line_baud_rate = oi.BAUD_RATE
        self.wanted = self._ramped = (0.0, 0.0)
        self.frames = 0
        self.wild: dict[int, int] = {}
        """False readings by packet, each given once."""
        self._pending = bytearray()
        self._stream: oi.StreamFormat | None = None
        self._streaming = False
        self._search: DockSearch | None = None
        self._cleaning = self._was_docked = False
        self._active_at = self._quiet_until = self._deaf_until = 0.0
        self._low_since = math.inf
        self._short_pulses: list[float] = []
        self._text = b""

    @property
    def time(self) -> float:
        return self.frames * FRAME_PERIOD

    @property
    def driving(self) -> bool:
        return bool(any(self.wanted) or self._search or self._cleaning)

    def answer(self, data: bytes) -> bytes:
        if self.asleep or self.time < self._deaf_until or self.line_baud_rate != self.baud_rate:
            return b""
        pending, replies = self._pending, b""
        pending += data
        while pending and len(pending) >= (size := 1 + self._data_bytes()):
            opcode, arguments = pending[0], bytes(pending[1:size])
            del pending[:size]
            replies += self._obey(opcode, arguments)
        return replies

    def pulse(self, low: bool) -> None:
        """The BRC pin. A pseudo-terminal has no such line."""
        if low and self.quirks.wake_pin_works:
            self._low_since = self._active_at = self.time
            if self.asleep and self.body.pack.share > 0:
                self.wake()
        elif 0.05 <= self.time - self._low_since <= 0.5:
            self._short_pulses = [at for at in self._short_pulses if self.time - at < 5] + [self.time]
            if len(self._short_pulses) >= 3:
                self.baud_rate = oi.LATCHED_BAUD_RATE

    def wake(self) -> None:
        self.asleep, self._active_at, self._text = False, self.time, b"key-wakeup\r\nslept for 2 minutes 1 seconds\r\n"

    def advance(self) -> bytes:
        body = self.body
        self.frames += 1
        self._protect()
        self._doze()
        wanted = self._search.wheels() if self._search else self.wanted
        if self._cleaning:
            wanted = (-0.1, 0.1) if any(body.cliffs) or any(body.bumpers) else (0.3, 0.3)
        most = self.quirks.acceleration * FRAME_PERIOD
        left, right = (now + min(max(to - now, -most), most) if to else 0.0 for now, to in zip(self._ramped, wanted))
        self._ramped = left, right
        body.advance(left, right, self._charge())
        self.gauges.count(left, right)
        if self.charging is not Charging.NONE and not self.asleep and not self.frames % 67:
            self._text += b"bat:   min 3  sec 19  mV %d  mA 1500  tenths-deg-C 251\r\n" % (body.pack.voltage * 1000)
        sent, self._text = self._text, b""
        if self._stream and self._streaming and self.time >= self._quiet_until:
            sent += self._stream.encode(self._values(self._stream.packets))
        if self.line_baud_rate != self.baud_rate:
            return self._random.randbytes(len(sent))
        return sent

    def _values(self, asked: Sequence[int]) -> dict[int, int]:
        values = self.gauges.read(asked, self.mode, self.charging)
        wild, self.wild = self.wild, {}
        return values | wild

    def _data_bytes(self) -> int:
        pending = self._pending
        if pending[0] in (Opcode.STREAM, Opcode.QUERY_LIST):
            return 1 + (pending[1] if len(pending) > 1 else 0)
        if pending[0] == Opcode.SONG:
            return 2 + (2 * pending[2] if len(pending) > 2 else 0)
        return _DATA_BYTES.get(pending[0], 0)

    def _obey(self, opcode: int, data: bytes) -> bytes:
        if opcode == Opcode.RESET:
            self._switch_off()
            self._deaf_until, self._text, self.baud_rate = self.time + _BOOT, _BOOT_TEXT, oi.BAUD_RATE
        elif opcode == Opcode.START:
            if self.mode is not Mode.PASSIVE:  # it neither stops a search nor puts off sleep
                self._enter(Mode.PASSIVE)
        elif self.mode is Mode.OFF:
            pass
        elif opcode in (Opcode.SAFE, Opcode.CONTROL, Opcode.FULL):
            self._enter(Mode.FULL if opcode == Opcode.FULL else Mode.SAFE)
        elif opcode in (Opcode.STOP, Opcode.POWER):
            self._switch_off()
            self.asleep = opcode == Opcode.POWER
        elif opcode == Opcode.SEEK_DOCK or opcode in _CLEANING:
            paused = self._search or self._cleaning
            self._enter(Mode.PASSIVE)
            self._cleaning = not paused and opcode in _CLEANING
            self._search = None if paused or self._cleaning else DockSearch(self.body, self._random)
        elif opcode in (Opcode.DRIVE, Opcode.DRIVE_DIRECT) and self.mode is not Mode.PASSIVE:
            self._drive(opcode, *struct.unpack(">hh", data))
        elif opcode == Opcode.BAUD and data[0] < len(_BAUD_RATES):
            self.baud_rate = _BAUD_RATES[data[0]]
        elif opcode == Opcode.STREAM:
            packets = [packet for packet in data[1:] if packet in oi.FORMATS]
            self._stream, self._streaming = oi.StreamFormat(packets) if packets else None, True
        elif opcode == Opcode.PAUSE_RESUME:
            self._streaming = bool(data[0])
        elif opcode in (Opcode.SENSORS, Opcode.QUERY_LIST):
            asked = [packet for group in data[opcode == Opcode.QUERY_LIST :] for packet in members(group)]
            values = self._values(asked)
            return b"".join(struct.pack(">" + oi.FORMATS[packet], values[packet]) for packet in asked)
        return b""

    def _drive(self, opcode: int, first: int, second: int) -> None:
        right, left = float(first), float(second)
        if opcode == Opcode.DRIVE:
            spread = 0 if second in (0, 32767, -32768) else oi.TRACK * 500 / second
            spin = abs(second) == 1
            left, right = (-first * second, first * second) if spin else (first * (1 - spread), first * (1 + spread))
        left, right = (min(max(speed, -oi.TOP_SPEED), oi.TOP_SPEED) for speed in (left, right))
        self.wanted = oi.effective_speed(left / 1000), oi.effective_speed(right / 1000)

    def _enter(self, mode: Mode) -> None:
        if mode is not self.mode and self.mode is not Mode.OFF and (self.body.docked or self.body.plugged_in):
            self._quiet_until = self.time + self.quirks.silence_after_mode_change
        if mode is Mode.PASSIVE or mode is Mode.OFF:
            self.wanted = 0.0, 0.0
        self.mode, self._active_at, self._search, self._cleaning = mode, self.time, None, False

    def _switch_off(self) -> None:
        self._enter(Mode.OFF)
        self._stream = None
        self._pending.clear()

    def _protect(self) -> None:
        """Safe mode ends, unannounced, at a drop, in the air, or on a charger."""
        body, (left, right) = self.body, self.wanted
        airborne = body.lifted or body.fallen or any(body.hanging)
        if self.mode is Mode.SAFE:
            risky = left + right > 0 or abs(left + right) * oi.TRACK / 2 < oi.RADIUS * abs(right - left)
            charger = body.plugged_in or (body.docked and self.quirks.dock_ends_safe_mode)
            if airborne or charger or (risky and any(body.cliffs)):
                self._enter(Mode.PASSIVE)
        elif airborne or (body.docked and self._search):
            self._search, self._cleaning = None, False

    def _doze(self) -> None:
        if self.asleep and self.body.docked and not self._was_docked:
            self.wake()
        self._was_docked = self.body.docked
        if self.mode > Mode.PASSIVE or self.driving:
            self._active_at = self.time
        dead = self.body.pack.share <= 0 and not self.body.docked
        patience = self.quirks.sleep_on_dock_after if self.body.docked else _SLEEP_AFTER
        if not self.asleep and (self.time - self._active_at > patience or dead):
            self._switch_off()
            self.asleep = True

    def _charge(self) -> float:
        """The current into the pack, the wheels' aside. There is no charging in Safe or Full."""
        body, quirks = self.body, self.quirks
        if not (body.docked or body.plugged_in) or self.mode > Mode.PASSIVE:
            self.charging = Charging.NONE
            return -_ASLEEP if self.asleep else -_AWAKE
        if quirks.charger_faulty:
            self.charging = Charging.FAULT
        else:
            full = body.pack.share >= 1 and not quirks.charger_never_ends
            self.charging = Charging.TRICKLE if full else Charging.FULL_RATE
        if self.charging is Charging.TRICKLE:
            body.pack.share = min(body.pack.share, 1.0)  # the cells recombine so small a current
            return _TRICKLE * body.pack.capacity
        return min(_FULL_RATE, body.supply - _AWAKE)
