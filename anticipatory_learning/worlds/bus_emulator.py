"""The far end of the wire: a chain of servos that answer requests from their register tables."""

from collections.abc import Iterable
from functools import reduce
from operator import and_

from anticipatory_learning.devices import sts3215
from anticipatory_learning.devices.sts3215 import Frame, Instruction
from anticipatory_learning.worlds.servo_emulator import EmulatedServo


class EmulatedBus:
    def __init__(self, servos: Iterable[EmulatedServo]) -> None:
        self.servos = list(servos)
        self.silent: set[int] = set()
        """The ids of servos whose cable has come loose."""
        self.polls = 0
        """How often the telemetry has been asked for: the simulator's cue to advance."""
        self._reader = sts3215.FrameReader()

    def answer(self, data: bytes) -> bytes:
        return b"".join(self._serve(request) for request in self._reader.feed(data))

    def _serve(self, request: Frame) -> bytes:
        by_id: dict[int, list[EmulatedServo]] = {}
        for servo in self.servos:
            if (number := servo[sts3215.ID]) not in self.silent:
                by_id.setdefault(number, []).append(servo)
        everyone, code, data = request.servo == sts3215.BROADCAST, request.code, request.data
        addressed = (
            [servo for servos in by_id.values() for servo in servos] if everyone else by_id.get(request.servo, [])
        )
        if code == Instruction.PING:
            return _reply(addressed)
        if len(data) < 2:
            return b""
        address, count = data[:2]
        if code == Instruction.SYNC_READ and everyone:
            self.polls += 0 < address <= sts3215.POSITION.address < address + count
            return b"".join(_reply(by_id.get(number, []), address, count) for number in data[2:])
        if code == Instruction.READ and not everyone:
            return _reply(addressed, address, count)
        if code == Instruction.SYNC_WRITE and everyone:
            for at in range(2, len(data) - count, count + 1):
                for servo in by_id.get(data[at], []):
                    servo.write(address, data[at + 1 : at + 1 + count])
        elif code == Instruction.WRITE:
            for servo in addressed:
                servo.write(address, data[1:])
            return _reply([servo for servo in addressed if servo[sts3215.REPLY_LEVEL] and not everyone])
        return b""


def _reply(servos: list[EmulatedServo], address: int = 0, count: int = 0) -> bytes:
    """Servos that answer at once collide: whichever pulls the line low wins each bit."""
    frames = [
        Frame(servo[sts3215.ID], servo[sts3215.FAULTS], bytes(servo.table[address : address + count])).encode()
        for servo in servos
    ]
    return frames[0] if len(frames) == 1 else bytes(reduce(and_, column) for column in zip(*frames))
