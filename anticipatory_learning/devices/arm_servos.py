"""The six servos of one arm, in joint angles and SI units."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anticipatory_learning.devices import so101, sts3215
from anticipatory_learning.devices.calibration import Calibration
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.errors import DeviceError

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
        tables = self._read_and_check()
        powered = np.array([sts3215.TORQUE.decode(table) == 1 for table in tables])
        self.output_limit: Vector = powered * self._column(sts3215.OUTPUT_LIMIT, tables) / sts3215.FULL_OUTPUT
        self.first_position = calibration.angles(self._column(sts3215.POSITION, tables))
        self.first_goal = np.where(powered, calibration.angles(self._column(sts3215.GOAL, tables)), self.first_position)
        self._sent = calibration.ticks(self.first_goal)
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
        return Reading(
            self._calibration.angles(ticks),
            load * self._calibration.directions / sts3215.FULL_OUTPUT,
            np.abs(current) * sts3215.AMPERES_PER_UNIT,
            voltage / 10,
            temperature,
            tuple(0 if np.isnan(bits) else int(bits) for bits in faults),
        )

    def power(self, goal: Vector, output_limit: Vector) -> None:
        """Limits first, since writing a goal already turns the torque on."""
        self.in_charge = True
        self._write_all(sts3215.SPEED_LIMIT, [self._speed_limit] * len(self._ids))
        self.limit(output_limit)
        self._sent = self._calibration.ticks(goal)
        self._write_all(sts3215.GOAL, self._sent)
        self._write_all(sts3215.TORQUE, [1] * len(self._ids))

    def limit(self, output_limit: Vector) -> None:
        self.output_limit = output_limit
        self._write_all(sts3215.OUTPUT_LIMIT, np.rint(output_limit * sts3215.FULL_OUTPUT))

    def aim(self, goal: Vector) -> None:
        """Only goals that changed are sent: each one clears the servo's own overload trip."""
        ticks = self._calibration.ticks(goal).clip(0, sts3215.TICKS_PER_TURN - 1)
        due = (ticks != self._sent) & (self.output_limit > 0)
        self._bus.write(sts3215.GOAL, {servo: int(new) for servo, new, send in zip(self._ids, ticks, due) if send})
        self._sent = ticks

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

    def _read_and_check(self) -> list[bytes]:
        size = sts3215.POSITION.address + sts3215.POSITION.size
        tables = []
        for name, expected in zip(so101.NAMES, self._calibration.servos):
            table = self._bus.read([expected.id], 0, size, attempts=3).get(expected.id)
            if table is None:
                raise DeviceError(
                    f"{name} (servo {expected.id}) does not answer: check the port, the power supply and its cable."
                )
            if sts3215.MODEL.decode(table) != sts3215.MODEL_NUMBER or sts3215.MODE.decode(table) != 0:
                raise DeviceError(f"{name} is not an STS3215 in position mode: set it up with lerobot-setup-motors.")
            registers = (sts3215.HOMING_OFFSET, sts3215.LOWEST_POSITION, sts3215.HIGHEST_POSITION)
            stored = tuple(register.decode(table) for register in registers)
            if stored != expected[2:]:
                raise DeviceError(
                    f"{name} holds the offset and range {stored}, but the calibration file says {expected[2:]}: "
                    "set calibration to this arm's own file, or run lerobot-calibrate."
                )
            tables.append(table)
        return tables
