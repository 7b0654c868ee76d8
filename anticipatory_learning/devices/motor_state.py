"""One reading of the arm, as plain data. MotorState.msg gives each field's unit."""

from dataclasses import dataclass

from anticipatory_learning.devices.so101 import Vector


@dataclass(frozen=True)
class MotorState:
    time: float
    position: Vector
    goal: Vector
    load: Vector
    output_limit: Vector
    current: Vector
    voltage: Vector
    temperature: Vector
    faults: tuple[int, ...]
    holding: bool = False
    busy: bool = False
    confirmed: bool = True
    last_command: int = 0
