"""The far end of the wire: STS3215 servos that answer requests from their register tables."""

from collections.abc import Iterable

from anticipatory_learning.devices import sts3215
from anticipatory_learning.devices.calibration import ServoCalibration
from anticipatory_learning.devices.sts3215 import Fault, Frame, Instruction, Register

# The 12 V model.
SUPPLY_VOLTS = 12.0
STALL_AMPERES = 2.7
STALL_TORQUE = 2.94
NO_LOAD_SPEED = 4.9  # rad/s
DUTY_PER_RADIAN = 0.166  # for each unit of the proportional gain
# Estimates, under which a servo stalled at half output passes 65 C in about three minutes.
KELVIN_PER_WATT = 12.0
THERMAL_TIME = 360.0

_TABLE_SIZE = 128
_TRIPS = Fault.OVERLOAD | Fault.CURRENT
_FACTORY = {
    sts3215.MODEL: sts3215.MODEL_NUMBER,
    sts3215.REPLY_LEVEL: 1,
    sts3215.TEMPERATURE_LIMIT: 70,
    sts3215.HIGHEST_VOLTAGE: 140,
    sts3215.LOWEST_VOLTAGE: 40,
    sts3215.POWER_UP_OUTPUT: 1000,
    sts3215.PROPORTIONAL_GAIN: 32,
    sts3215.OVERLOAD_OUTPUT: 20,
    sts3215.OVERLOAD_DELAY: 200,
    sts3215.OVERLOAD_LEVEL: 80,
    sts3215.OUTPUT_LIMIT: 1000,
}


class EmulatedServo:
    def __init__(self, calibration: ServoCalibration, room_temperature: float) -> None:
        self.table = bytearray(_TABLE_SIZE)
        self.room_temperature = self.temperature = room_temperature
        self.setpoint = 0.0
        self._overloaded_for = 0.0
        calibrated = {
            sts3215.ID: calibration.id,
            sts3215.HOMING_OFFSET: calibration.homing_offset,
            sts3215.LOWEST_POSITION: calibration.range_min,
            sts3215.HIGHEST_POSITION: calibration.range_max,
        }
        for register, value in (_FACTORY | calibrated).items():
            self[register] = value

    def __getitem__(self, register: Register) -> int:
        return register.decode(self.table)

    def __setitem__(self, register: Register, value: int) -> None:
        self.table[register.address : register.address + register.size] = register.encode(value)

    def write(self, address: int, data: bytes) -> None:
        data = data[: max(sts3215.POSITION.address - address, 0)]  # the rest is read-only
        self.table[address : address + len(data)] = data
        if address <= sts3215.GOAL.address < address + len(data):
            self[sts3215.TORQUE] = 1
            self[sts3215.FAULTS] &= ~int(_TRIPS)

    def drive(self, seconds: float) -> float:
        """Moves the setpoint towards the goal at the speed limit, and returns the largest duty allowed."""
        faults = self[sts3215.FAULTS]
        if self[sts3215.TORQUE] != 1 or faults & Fault.HEAT.value:
            self.setpoint = self[sts3215.POSITION]
            return 0.0
        goal = min(max(self[sts3215.GOAL], self[sts3215.LOWEST_POSITION]), self[sts3215.HIGHEST_POSITION])
        stride = (abs(self[sts3215.SPEED_LIMIT]) or float("inf")) * seconds
        self.setpoint += min(max(goal - self.setpoint, -stride), stride)
        if faults & Fault.OVERLOAD.value:
            return self[sts3215.OVERLOAD_OUTPUT] / 100
        return min(self[sts3215.OUTPUT_LIMIT] / sts3215.FULL_OUTPUT, 1.0)

    def feel(self, ticks: int, speed: float, duty: float, seconds: float) -> None:
        """Takes in what the physics did: position, speed (rad/s) and signed duty."""
        amperes = abs(duty - speed / NO_LOAD_SPEED) * STALL_AMPERES if duty else 0.0
        watts = amperes**2 * SUPPLY_VOLTS / STALL_AMPERES
        self.temperature += (
            (self.room_temperature + watts * KELVIN_PER_WATT - self.temperature) * seconds / THERMAL_TIME
        )
        self._overloaded_for = self._overloaded_for + seconds if abs(duty) * 100 > self[sts3215.OVERLOAD_LEVEL] else 0
        faults = self[sts3215.FAULTS] & ~Fault.HEAT.value
        if self._overloaded_for * 100 > self[sts3215.OVERLOAD_DELAY]:
            faults |= Fault.OVERLOAD.value
        if self.temperature >= self[sts3215.TEMPERATURE_LIMIT]:
            faults |= Fault.HEAT.value
        self[sts3215.POSITION] = ticks % sts3215.TICKS_PER_TURN
        self[sts3215.SPEED] = round(speed / sts3215.RADIANS_PER_TICK)
        self[sts3215.LOAD] = round(duty * sts3215.FULL_OUTPUT)
        self[sts3215.VOLTAGE] = round(10 * (SUPPLY_VOLTS - 0.2 * amperes))
        self[sts3215.TEMPERATURE] = min(round(self.temperature), 255)
        self[sts3215.FAULTS] = faults
        self[sts3215.MOVING] = int(abs(speed) > 0.02)
        self[sts3215.CURRENT] = round(amperes / sts3215.AMPERES_PER_UNIT)


class EmulatedBus:
    def __init__(self, servos: Iterable[EmulatedServo]) -> None:
        self.servos = list(servos)
        self.polls = 0
        """How often the telemetry has been asked for: the simulator's cue to advance."""
        self._reader = sts3215.FrameReader()

    def answer(self, data: bytes) -> bytes:
        return b"".join(reply.encode() for request in self._reader.feed(data) for reply in self._serve(request))

    def _serve(self, request: Frame) -> list[Frame]:
        by_id = {servo[sts3215.ID]: servo for servo in self.servos}
        everyone = request.servo == sts3215.BROADCAST
        addressed = [servo for number, servo in by_id.items() if everyone or number == request.servo]
        code, data = request.code, request.data
        if code == Instruction.PING:
            return [_reply(servo) for servo in addressed]
        if len(data) < 2:
            return []
        address, count = data[:2]
        if code == Instruction.SYNC_READ and everyone:
            self.polls += address <= sts3215.POSITION.address < address + count
            return [_reply(by_id[number], address, count) for number in data[2:] if number in by_id]
        if code == Instruction.READ and not everyone:
            return [_reply(servo, address, count) for servo in addressed]
        if code == Instruction.SYNC_WRITE and everyone:
            for at in range(2, len(data) - count, count + 1):
                if data[at] in by_id:
                    by_id[data[at]].write(address, data[at + 1 : at + 1 + count])
        elif code == Instruction.WRITE:
            for servo in addressed:
                servo.write(address, data[1:])
            return [_reply(servo) for servo in addressed if servo[sts3215.REPLY_LEVEL] and not everyone]
        return []


def _reply(servo: EmulatedServo, address: int = 0, count: int = 0) -> Frame:
    return Frame(servo[sts3215.ID], servo[sts3215.FAULTS], bytes(servo.table[address : address + count]))
