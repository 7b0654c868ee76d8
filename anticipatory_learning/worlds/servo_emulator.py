"""An STS3215 servo: its register table, its protections and its heat."""

import math
from typing import NamedTuple

from anticipatory_learning.devices import sts3215
from anticipatory_learning.devices.calibration import ServoCalibration
from anticipatory_learning.devices.sts3215 import Fault, Register


class Model(NamedTuple):
    volts: float
    stall_amperes: float
    stall_torque: float
    highest_volts: float


MODEL_12V, MODEL_7V4 = Model(12.0, 2.7, 2.94, 14.0), Model(7.4, 2.5, 1.91, 8.0)
DUTY_PER_RADIAN = 0.166  # for each unit of the proportional gain
_NO_LOAD_SPEED = 4.9  # rad/s
# Estimates, under which a servo stalled at half output passes 65 C in about three minutes.
_KELVIN_PER_WATT, _THERMAL_TIME = 12.0, 360.0
_WINDING_KELVIN_PER_WATT, _WINDING_TIME, _BURNS_AT = 4.0, 20.0, 150.0

_TABLE_SIZE, _STORED = 128, sts3215.TORQUE.address
_RECENTRE, _WHEEL_MODE = 128, 1
_OVERLOAD, _CURRENT, _HEAT, _VOLTAGE = (int(f) for f in (Fault.OVERLOAD, Fault.CURRENT, Fault.HEAT, Fault.VOLTAGE))
_FACTORY = {
    sts3215.FIRMWARE: 0x0A03,
    sts3215.MODEL: sts3215.MODEL_NUMBER,
    sts3215.REPLY_LEVEL: 1,
    sts3215.TEMPERATURE_LIMIT: 70,
    sts3215.LOWEST_VOLTAGE: 40,
    sts3215.POWER_UP_OUTPUT: 1000,
    sts3215.PROTECTIONS: 44,
    sts3215.PROPORTIONAL_GAIN: 32,
    sts3215.CURRENT_LEVEL: 310,
    sts3215.CURRENT_DELAY: 200,
    sts3215.OVERLOAD_OUTPUT: 20,
    sts3215.OVERLOAD_DELAY: 200,
    sts3215.OVERLOAD_LEVEL: 80,
}


class EmulatedServo:
    """Positions and `setpoint` are in ticks under the calibration that it was built with."""

    def __init__(self, calibration: ServoCalibration, room_temperature: float, model: Model = MODEL_12V) -> None:
        self.table, self.model, self.supply = bytearray(_TABLE_SIZE), model, model.volts
        self.room_temperature = self.temperature = room_temperature
        self.setpoint = self._ticks = self._winding_rise = 0.0
        self._first_offset = calibration.homing_offset
        self.burnt = False
        self.goal_clears_trips = True
        """Sources disagree: on some servos only a power cycle does."""
        self.wild: dict[Register, int] = {}
        """False readings, each given once."""
        self.eeprom_writes = 0
        own = {
            sts3215.ID: calibration.id,
            sts3215.HIGHEST_VOLTAGE: round(10 * model.highest_volts),
            sts3215.HOMING_OFFSET: calibration.homing_offset,
            sts3215.LOWEST_POSITION: calibration.range_min,
            sts3215.HIGHEST_POSITION: calibration.range_max,
        }
        for register, value in (_FACTORY | own).items():
            self[register] = value
        self._eeprom = self.table[:_STORED]
        self.power_cycle()

    def __getitem__(self, register: Register) -> int:
        return register.decode(self.table)

    def __setitem__(self, register: Register, value: int) -> None:
        self.table[register.address : register.address + register.size] = register.encode(value)

    @property
    def stall_torque(self) -> float:
        return self.model.stall_torque * self.supply / self.model.volts

    def power_cycle(self) -> None:
        self.table[: sts3215.POSITION.address] = self._eeprom.ljust(sts3215.POSITION.address, b"\0")
        self[sts3215.OUTPUT_LIMIT], self[sts3215.LOCK], self[sts3215.FAULTS] = self[sts3215.POWER_UP_OUTPUT], 1, 0
        self._overloaded_for = self._overdrawn_for = 0.0

    def write(self, address: int, data: bytes) -> None:
        data, torque = data[: max(sts3215.POSITION.address - address, 0)], self[sts3215.TORQUE]  # the rest is read-only
        self.table[address : address + len(data)] = data
        if address < _STORED and not self[sts3215.LOCK]:
            self._eeprom[address : address + len(data)] = data
            del self._eeprom[_STORED:]
            self.eeprom_writes += 1
        if self[sts3215.TORQUE] == _RECENTRE:
            offset = round(self._ticks) + self._first_offset - sts3215.TICKS_PER_TURN // 2
            self[sts3215.TORQUE], self[sts3215.GOAL] = torque, sts3215.TICKS_PER_TURN // 2
            self[sts3215.HOMING_OFFSET] = (offset + 2047) % 4095 - 2047
        if address <= sts3215.GOAL.address < address + len(data):
            self[sts3215.TORQUE] = 1
            if self.goal_clears_trips:
                self[sts3215.FAULTS] &= ~sts3215.TRIPS
                self._overloaded_for = self._overdrawn_for = 0.0

    def drive(self, seconds: float) -> float:
        """Moves the setpoint towards the goal at the speed limit, and returns the largest duty allowed."""
        cutting = self[sts3215.FAULTS] & self[sts3215.PROTECTIONS]
        if self[sts3215.TORQUE] != 1 or cutting & ~_OVERLOAD or self.burnt:
            self.setpoint = self._ticks
            return 0.0
        if self[sts3215.MODE] == _WHEEL_MODE:
            self.setpoint += self[sts3215.SPEED_LIMIT] * seconds
        else:
            goal = min(max(self[sts3215.GOAL], self[sts3215.LOWEST_POSITION]), self[sts3215.HIGHEST_POSITION])
            stride = (abs(self[sts3215.SPEED_LIMIT]) or math.inf) * seconds
            self.setpoint += min(max(goal + self._shift - self.setpoint, -stride), stride)
        return (
            self[sts3215.OVERLOAD_OUTPUT] / 100 if cutting else min(self[sts3215.OUTPUT_LIMIT] / sts3215.FULL_OUTPUT, 1)
        )

    def feel(self, ticks: int, speed: float, duty: float, seconds: float) -> None:
        """Takes in what the physics did: position, speed (rad/s) and signed duty."""
        model, self._ticks = self.model, ticks
        amperes = abs(duty * self.supply / model.volts - speed / _NO_LOAD_SPEED) * model.stall_amperes if duty else 0.0
        self._warm(amperes**2 * model.volts / model.stall_amperes, seconds)
        self[sts3215.POSITION] = (ticks - self._shift) % sts3215.TICKS_PER_TURN
        self[sts3215.SPEED] = round(speed / sts3215.RADIANS_PER_TICK)
        self[sts3215.LOAD] = round(duty * sts3215.FULL_OUTPUT)
        self[sts3215.VOLTAGE] = round(10 * max(self.supply - 0.2 * amperes, 0))
        self[sts3215.TEMPERATURE] = min(round(self.temperature), 255)
        self[sts3215.MOVING] = int(abs(speed) > 0.02)
        self[sts3215.CURRENT] = round(amperes / sts3215.AMPERES_PER_UNIT)
        self._protect(duty, seconds)
        while self.wild:
            register, value = self.wild.popitem()
            self[register] = value

    @property
    def _shift(self) -> int:
        return self[sts3215.HOMING_OFFSET] - self._first_offset

    def _warm(self, watts: float, seconds: float) -> None:
        """The sensor sits on the board, and lags the winding."""
        settled = self.room_temperature + watts * _KELVIN_PER_WATT
        self.temperature += (settled - self.temperature) * seconds / _THERMAL_TIME
        self._winding_rise += (watts * _WINDING_KELVIN_PER_WATT - self._winding_rise) * seconds / _WINDING_TIME
        self.burnt |= self.temperature + self._winding_rise >= _BURNS_AT

    def _protect(self, duty: float, seconds: float) -> None:
        overloaded = abs(duty) * 100 > self[sts3215.OVERLOAD_LEVEL]
        self._overloaded_for = self._overloaded_for + seconds if overloaded else 0
        self._overdrawn_for = (
            self._overdrawn_for + seconds if self[sts3215.CURRENT] > self[sts3215.CURRENT_LEVEL] else 0
        )
        self[sts3215.FAULTS] = (
            self[sts3215.FAULTS] & ~(_HEAT | _VOLTAGE)
            | _OVERLOAD * (self._overloaded_for * 100 > self[sts3215.OVERLOAD_DELAY])
            | _CURRENT * (self._overdrawn_for * 100 > self[sts3215.CURRENT_DELAY])
            | _HEAT * (self.temperature >= self[sts3215.TEMPERATURE_LIMIT])
            | _VOLTAGE * (not self[sts3215.LOWEST_VOLTAGE] <= 10 * self.supply <= self[sts3215.HIGHEST_VOLTAGE])
        )
