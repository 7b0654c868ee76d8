"""The six servos of one arm, in joint angles and SI units."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.devices import servo_checks, sts3215
from anticipatory_learning.devices.calibration import Calibration
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.so101 import Vector

_TELEMETRY = (
    sts3215.POSITION,
    sts3215.LOAD,
    sts3215.CURRENT,
    sts3215.VOLTAGE,
    sts3215.TEMPERATURE,
    sts3215.FAULTS,
)
_FIRST = sts3215.TORQUE.address  # the torque and the limits are read back with the telemetry
_SIZE = sts3215.POSITION.address + sts3215.TELEMETRY_SIZE - _FIRST
_SPEED_HEADROOM = 1.5  # the servos' own limit is a backstop, and must let them catch up


class Reading(NamedTuple):
    """NaN for a servo that did not answer."""

    position: Vector
    load: Vector
    current: Vector
    voltage: Vector
    temperature: Vector
    faults: tuple[int, ...]


class ArmServos:
    """Checks the servos against the calibration, without writing anything to them."""

    def __init__(self, bus: ServoBus, calibration: Calibration, joint_speed: float) -> None:
        self._bus, self._calibration, self._ids = bus, calibration, calibration.ids
        self._speed_limit = round(_SPEED_HEADROOM * joint_speed / sts3215.RADIANS_PER_TICK)
        tables = servo_checks.sound_tables(bus, calibration)
        powered = np.array([sts3215.TORQUE.decode(table) == 1 for table in tables])
        self.output_limit: Vector = powered * self._column(sts3215.OUTPUT_LIMIT, tables) / sts3215.FULL_OUTPUT
        self.first_position = calibration.angles(self._column(sts3215.POSITION, tables))
        self.first_goal = np.where(powered, calibration.angles(self._column(sts3215.GOAL, tables)), self.first_position)
        self._sent = calibration.ticks(self.first_goal)
        self._tripped = np.zeros(len(self._ids), dtype=bool)
        self.in_charge = False
        """False while the servos are still as some other program left them."""

    @property
    def powered(self) -> bool:
        return bool(self.output_limit.any())

    def read(self) -> Reading:
        replies = self._bus.read(self._ids, _FIRST, _SIZE)
        self._reconcile(replies)
        rows = [
            [register.decode(replies[servo], _FIRST) if servo in replies else np.nan for servo in self._ids]
            for register in _TELEMETRY
        ]
        ticks, load, current, voltage, temperature, faults = np.array(rows, dtype=float)
        bits = tuple(0 if np.isnan(reported) else int(reported) for reported in faults)
        self._tripped = np.where(np.isnan(faults), self._tripped, np.bitwise_and(bits, sts3215.TRIPS) > 0)
        return Reading(
            self._calibration.angles(ticks),
            load * self._calibration.directions / sts3215.FULL_OUTPUT,
            np.abs(current) * sts3215.AMPERES_PER_UNIT,
            voltage / 10,
            temperature,
            bits,
        )

    def power(self, goal: Vector, output_limit: Vector) -> None:
        """Limits first, since writing a goal already turns the torque on."""
        self.in_charge = True
        self._write_all(sts3215.SPEED_LIMIT, [self._speed_limit] * len(self._ids))
        self.limit(output_limit)
        self._sent = self._ticks(goal)
        self._write_all(sts3215.GOAL, self._sent)
        self._write_all(sts3215.TORQUE, [1] * len(self._ids))

    def limit(self, output_limit: Vector) -> None:
        self.output_limit = output_limit
        self._write_all(sts3215.OUTPUT_LIMIT, np.rint(output_limit * sts3215.FULL_OUTPUT))

    def aim(self, goal: Vector) -> None:
        """A goal clears a servo's own trip, so only changes are sent, and none to a servo that has tripped."""
        ticks = self._ticks(goal)
        self._bus.write(sts3215.GOAL, self._goals(ticks, (ticks != self._sent) & ~self._tripped))
        self._sent = ticks

    def clear_trips(self, goal: Vector) -> None:
        self._bus.write(sts3215.GOAL, self._goals(self._ticks(goal), self._tripped))

    def holding_words(self, goal: Vector, output_limit: Vector) -> list[bytes]:
        """The bytes that would hold the arm there. A limp servo gets none, since a goal turns its torque on."""
        outputs = {
            servo: round(min(now, then) * sts3215.FULL_OUTPUT)
            for servo, now, then in zip(self._ids, self.output_limit, output_limit)
            if now
        }
        parts = (sts3215.OUTPUT_LIMIT, outputs), (sts3215.GOAL, self._goals(self._ticks(goal), ~self._tripped))
        words = b"".join(sts3215.sync_write(register, values).encode() for register, values in parts if values)
        return [words, words] if words and self.in_charge else []

    def _ticks(self, goal: Vector) -> Vector:
        return self._calibration.ticks(goal).clip(0, sts3215.TICKS_PER_TURN - 1)

    def _goals(self, ticks: Vector, chosen: NDArray[np.bool_]) -> dict[int, int]:
        due = chosen & (self.output_limit > 0)
        return {servo: int(new) for servo, new, send in zip(self._ids, ticks, due) if send}

    def relax(self) -> None:
        self.in_charge, self.output_limit = True, np.zeros(len(self._ids))
        self._write_all(sts3215.TORQUE, [0] * len(self._ids))

    def _reconcile(self, replies: dict[int, bytes]) -> None:
        """Writes are not acknowledged, and a servo that loses its supply forgets them."""
        for index, servo in enumerate(self._ids):
            if servo not in replies:
                continue
            output, table = round(self.output_limit[index] * sts3215.FULL_OUTPUT), replies[servo]
            wanted = {sts3215.SPEED_LIMIT: self._speed_limit, sts3215.OUTPUT_LIMIT: output}
            if not self._tripped[index] and not sts3215.FAULTS.decode(table, _FIRST) & sts3215.TRIPS:
                wanted[sts3215.GOAL] = int(self._sent[index])
            if output and sts3215.TORQUE.decode(table, _FIRST) != 1:
                self.output_limit = np.where(np.arange(len(self._ids)) == index, 0, self.output_limit)
            elif self.in_charge:
                for register, value in (wanted if output else {sts3215.TORQUE: 0}).items():
                    if register.decode(table, _FIRST) != value:
                        self._bus.write(register, {servo: value})

    def _write_all(self, register: sts3215.Register, values: Sequence[float] | Vector) -> None:
        self._bus.write(register, {servo: int(value) for servo, value in zip(self._ids, values)})

    @staticmethod
    def _column(register: sts3215.Register, tables: list[bytes]) -> Vector:
        return np.array([register.decode(table) for table in tables], dtype=float)
