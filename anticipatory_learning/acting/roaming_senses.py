"""What a roaming Create 2 perceives. docs/ecosystem.md lists the senses."""

import cmath
import math

import numpy as np

from anticipatory_learning.compiled import Array
from anticipatory_learning.devices.base_state import BaseState, Supply
from anticipatory_learning.devices.open_interface import BEAMS
from anticipatory_learning.sample import DOCK, EXTERNAL, NOTHING, Place

MOST_THINGS, LONG_AGO = 4, 3600.0  # s
_HEARD_FOR, _WAYPOINT_LASTS = 0.2, 2.0  # s; the receivers report one sender at a time
_LIGHT_BUMPER, _BUMPERS, _CLIFFS = (1.0, 0.6, 0.2, -0.2, -0.6, -1.0), (0.0, 0.7, -0.7, 0.0), (1.1, 0.3, -0.3, -1.1)
_FRONT, _TO_ONE_SIDE, _BEHIND = 0.4, 0.6, 2.0  # rad
_FULL_RATE, _WORTH_OF_A_TURN = 1.5, 0.1  # A; metres of progress for a radian towards the way
_STILL_NEAR, _CLEAR, _FACING_AWAY = 0.12, 0.2, 1.7  # m, m, rad
_ONE_SENSOR, _UNLIKELY = 0.25, 0.1  # rad; a chance within the models' own error
_ALL_ROUND, _LEFT, _RIGHT = range(3)


class RoamingSenses:
    """`wanted` is the sign that the robot is making for, and `touched_at` when it last bumped each beacon."""

    def __init__(self) -> None:
        self.state, self.time, self.wanted = BaseState(), 0.0, NOTHING
        self.touched_at: dict[int, float] = {}
        self.light, self.travelled = (0.0, 0.0), 0.0
        self.gained, self.touched = 0.0, False
        """Metres along the way, and whether what is wanted was bumped. Whoever reads them resets them."""
        self._heard_at: dict[tuple[int, int], float] = {}
        self._waypoint, self._waypoint_at = 0j, -math.inf
        self._contacts: set[float] = set()
        self._continuous, self._course = False, 0.0
        self._known, self._blocked_at = False, (complex(math.inf), 0.0)

    def read(self, state: BaseState) -> None:
        earlier, elapsed, way = self.state, state.running_time - self.state.running_time, self.way
        unbroken = self._known and elapsed >= 0
        self.state, self._known = state, True
        self._continuous &= unbroken and not state.lifted
        if unbroken:
            self.time += elapsed
            rolled = state.left_travel + state.right_travel - earlier.left_travel - earlier.right_travel
            self.travelled += abs(rolled) / 2
            self.gained += rolled / 2 * math.cos(way or 0)
            if way is not None:
                turned = math.remainder(state.heading - earlier.heading, math.tau)
                self.gained += _WORTH_OF_A_TURN * (abs(way) - abs(math.remainder(way - turned, math.tau)))
        for receiver, character in enumerate((state.infrared, state.infrared_left, state.infrared_right)):
            if character:
                self._hear(DOCK if character in BEAMS else character, receiver)
        if state.light_bumper or state.bumpers or state.cliffs:
            for bearing in sorted(self._sensed(), key=abs, reverse=True):
                self.blocked(bearing)
        if way is None or state.docked or not unbroken or self._routed:
            self._course = state.heading
        if state.bumpers and not earlier.bumpers:
            self._note_touch(_BUMPERS[state.bumpers & 3])

    def blocked(self, bearing: float = 0.0) -> None:
        """It stays near until the robot has left it or faces away, since no sensor shows what it grazes."""
        self._contacts.add(bearing)
        if (known := self.near) is not None and abs(known - bearing) < _ONE_SENSOR:
            bearing = known  # which follows the robot's turning more finely than the sensors do
        self._blocked_at = complex(self.state.x, self.state.y), self.state.heading + bearing

    def head_for(self, waypoint: complex | None) -> None:
        """In the odometry's frame."""
        self._waypoint, self._waypoint_at = (0j, -math.inf) if waypoint is None else (waypoint, self.time)

    def hears(self, sign: int, receiver: int = _ALL_ROUND) -> bool:
        return self.time - self._heard_at.get((sign, receiver), -math.inf) < _HEARD_FOR

    def bearing(self, sign: int) -> float | None:
        left, right = self.hears(sign, _LEFT), self.hears(sign, _RIGHT)
        return _TO_ONE_SIDE * (left - right) if left or right else None

    @property
    def way(self) -> float | None:
        """The bearing of what is wanted, if it is in sight, and else of the map's waypoint.

        Without one, or just after meeting something, it is that of the course on which the robot came free.
        """
        if self.wanted not in (NOTHING, DOCK) and self.hears(self.wanted):
            if (bearing := self.bearing(self.wanted)) is not None:
                return bearing
            last = [self._heard_at.get((self.wanted, side), -math.inf) for side in (_LEFT, _RIGHT)]
            return _BEHIND if last[0] >= last[1] else -_BEHIND
        if self.near is not None:
            return None
        if not self._routed:
            return math.remainder(self._course - self.state.heading, math.tau)
        return math.remainder(
            cmath.phase(self._waypoint - complex(self.state.x, self.state.y)) - self.state.heading, math.tau
        )

    @property
    def feeding(self) -> float:
        battery = self.state.battery
        return 1.0 if battery.supply is Supply.FULL else min(max(battery.current / _FULL_RATE, 0), 1)

    @property
    def ages(self) -> dict[int, float]:
        return {thing: min(self.time - time, LONG_AGO) for thing, time in self.touched_at.items()}

    def external(self) -> list[float]:
        near, way = (None, None) if self.state.docked else (self.near, self.way)
        target = self.wanted not in (NOTHING, DOCK) and self.bearing(self.wanted) is not None
        return [*_arrow(near), *_arrow(way), float(target), float(self.hears(DOCK)), float(self.state.docked)]

    def place(self) -> Place:
        """With what has been touched since this was last asked."""
        state, signs = self.state, tuple(sign for sign in (DOCK, *self.touched_at) if self.hears(sign))
        contacts = tuple(sorted(self._contacts))
        place = Place(state.x, state.y, state.heading, contacts, signs, state.docked, self._continuous)
        self._contacts, self._continuous = set(), True
        return place

    @property
    def _routed(self) -> bool:
        return self.time - self._waypoint_at <= _WAYPOINT_LASTS and self._left_behind >= _CLEAR

    @property
    def _left_behind(self) -> float:
        return abs(complex(self.state.x, self.state.y) - self._blocked_at[0])

    @property
    def near(self) -> float | None:
        """The bearing of what is in the way."""
        bearing = math.remainder(self._blocked_at[1] - self.state.heading, math.tau)
        return bearing if self._left_behind < _STILL_NEAR and abs(bearing) < _FACING_AWAY else None

    def _sensed(self) -> list[float]:
        state = self.state
        near = [bearing for bit, bearing in enumerate(_LIGHT_BUMPER) if state.light_bumper >> bit & 1]
        near += [bearing for bit, bearing in enumerate(_CLIFFS) if state.cliffs >> bit & 1 and not state.lifted]
        return near or [_BUMPERS[state.bumpers & 3]] * bool(state.bumpers)

    def _hear(self, sign: int, receiver: int) -> None:
        again = self.time - self._heard_at.get((sign, _ALL_ROUND), -math.inf) < _HEARD_FOR
        self._heard_at[sign, receiver] = self._heard_at[sign, _ALL_ROUND] = self.time
        if again and sign != DOCK and len(self.touched_at) < MOST_THINGS:  # once may be a stray reading
            self.touched_at.setdefault(sign, self.time - LONG_AGO)

    def _note_touch(self, side: float) -> None:
        for thing in self.touched_at:
            if (bearing := self.bearing(thing)) is not None and abs(bearing - side) < _FRONT:
                self.touched_at[thing] = self.time
                self.touched |= thing == self.wanted


def realised(means: Array, luck: Array) -> Array:
    """A predicted arrow's length is the chance that there is one, and a predicted flag the chance that it is set."""
    senses, flags = means.copy(), slice(EXTERNAL.index("target"), len(EXTERNAL))
    senses[:, flags] = means[:, flags] > _UNLIKELY + (1 - 2 * _UNLIKELY) * luck[:, flags]
    lengths = np.maximum(np.hypot(means[:, 0:4:2], means[:, 1:4:2]), 1e-9)
    near = lengths[:, 0] > _UNLIKELY + (1 - 2 * _UNLIKELY) * luck[:, 0]
    shown = np.column_stack([near, ~near | (senses[:, flags.start] > 0)]) * (1 - senses[:, [flags.stop - 1]])
    senses[:, :4] *= np.repeat(shown / lengths, 2, axis=1)
    return senses


def _arrow(bearing: float | None) -> tuple[float, float]:
    return (0.0, 0.0) if bearing is None else (math.cos(bearing), math.sin(bearing))
