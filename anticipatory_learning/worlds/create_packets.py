"""What an emulated Create 2 reports in each sensor packet."""

import math
from collections.abc import Sequence
from random import Random

from anticipatory_learning.devices import open_interface as oi
from anticipatory_learning.worlds.create_body import CreateBody
from anticipatory_learning.worlds.create_quirks import Quirks

_GROUPS = {0: (7, 26), 1: (7, 16), 2: (17, 20), 3: (21, 26), 4: (27, 34), 5: (35, 42), 6: (7, 42)}
_GROUPS |= {100: (7, 58), 101: (43, 58), 106: (46, 51), 107: (54, 58)}
_BLANK = dict.fromkeys(oi.FORMATS, 0)
_OVERCURRENT, _OVERCURRENT_FRAMES = 1.4, 30  # A; a guess, since the specification gives neither
_UNDERFLOW, _UNDERFLOWS_BELOW = 65529, 0.05
_LIGHT_REACH, _IN_VIEW = 0.1, 0.6  # m, rad
_FRAMES_EACH = 3


def members(packet: int) -> range:
    first, last = _GROUPS.get(packet, (packet, packet if packet in oi.FORMATS else 0))
    return range(first, last + 1)


class Gauges:
    def __init__(self, body: CreateBody, quirks: Quirks, seed: int) -> None:
        self._body, self._quirks, self._random = body, quirks, Random(seed)
        self._counts = [float(quirks.first_count)] * 2
        self._overloaded = [0, 0]
        self._distance = self._angle = 0.0
        self._turn = 0

    def count(self, *commands: float) -> None:
        """The encoders sense no direction: they count the way that the wheel is commanded."""
        body = self._body
        for side, motor in enumerate((body.left, body.right)):
            rolled = abs(motor.speed) * oi.FRAME_PERIOD / oi.METRES_PER_COUNT
            rolled *= 1 + self._quirks.wheel_mismatch * (not side)
            self._counts[side] += -rolled if commands[side] < 0 else rolled
            self._overloaded[side] = self._overloaded[side] + 1 if abs(motor.current) > _OVERCURRENT else 0
        self._distance += (body.left.speed + body.right.speed) * 500 * oi.FRAME_PERIOD
        self._angle += math.degrees((body.right.speed - body.left.speed) / oi.TRACK * oi.FRAME_PERIOD)

    def read(self, asked: Sequence[int], mode: int, charging: int) -> dict[int, int]:
        body, pack, values = self._body, self._body.pack, _BLANK.copy()
        aloft = body.lifted or body.fallen
        left_drop, right_drop = (aloft or hanging for hanging in body.hanging)
        values[7] = body.bumpers[1] | body.bumpers[0] << 1 | right_drop << 2 | left_drop << 3
        values[9], values[10], values[11], values[12] = (aloft or cliff for cliff in body.cliffs)
        values[14] = (self._overloaded[0] > _OVERCURRENT_FRAMES) << 4 | (self._overloaded[1] > _OVERCURRENT_FRAMES) << 3
        if body.beams or body.beacons:
            values[17], bearing = self._infrared()
            values[52], values[53] = (values[17] * (abs(bearing - side) < _IN_VIEW) for side in (0.3, -0.3))
        for packet, amount, error in ((19, self._distance, -0.1), (20, self._angle, 0.324)):
            values[packet] = int(min(max(amount * (error if self._quirks.old_firmware else 1), -32768), 32767))
        self._distance = math.fmod(self._distance, 1) if 19 in asked else self._distance
        self._angle = math.fmod(self._angle, 1) if 20 in asked else self._angle
        values[21], values[22], values[23] = charging, round(pack.voltage * 1000), round(pack.current * 1000)
        values[24], values[26] = min(round(pack.temperature), 127), round(pack.capacity * 1000)
        values[25] = (
            _UNDERFLOW
            if self._quirks.gauge_underflows and pack.share < _UNDERFLOWS_BELOW
            else round(min(pack.share, 1) * values[26])
        )
        values[34], values[35] = body.plugged_in | body.docked << 1, mode + self._quirks.mode_one_too_high
        values[43], values[44] = (math.floor(counts) % 0x10000 for counts in self._counts)
        if body.nearest.gap < _LIGHT_REACH and abs(body.bearing) < 1.2:
            sensor = int((1.2 - body.bearing) / 0.4)
            values[45], values[46 + sensor] = 1 << sensor, round(4095 * (1 - max(body.nearest.gap, 0) / _LIGHT_REACH))
        for packet, motor in ((54, body.left), (55, body.right)):
            values[packet] = round(1000 * self._random.gauss(motor.current, self._quirks.current_noise))
        values[58] = body.progress > 0.04 and abs(body.left.speed - body.right.speed) < body.progress / 2
        return values

    def _infrared(self) -> tuple[int, float]:
        """A character and its bearing. The receivers hear one sender at a time."""
        body, senders = self._body, list(self._body.beacons)
        if beams := body.beams:
            older = oi.OLD_DOCK | (beams & oi.FORCE_FIELD) << 1 | beams & (oi.GREEN | oi.RED)
            bearing = body.pose.bearing(*body.floor.dock.ahead(oi.RADIUS))
            senders.append((older if self._quirks.older_dock else beams, bearing))
        self._turn += 1
        return senders[self._turn // _FRAMES_EACH % len(senders)]
