"""A mobile base's readings and commands, as plain data. BaseState.msg gives each field's unit."""

import math
from enum import Enum
from typing import NamedTuple

from anticipatory_learning.devices.open_interface import TRACK

BELIEVABLE_SHARE = 1.1
CLIFF_SENSORS = ("left", "front left", "front right", "right")


class Velocity(NamedTuple):
    """Forwards (m/s), to the left (rad/s), and sideways for a base that can (m/s)."""

    speed: float = 0.0
    turn: float = 0.0
    sideways: float = 0.0

    @property
    def wheels(self) -> tuple[float, float]:
        """Left and right (m/s). Another base is treated as though it had a Create 2's track."""
        return self.speed - self.turn * TRACK / 2, self.speed + self.turn * TRACK / 2


STILL = Velocity()


class Supply(Enum):
    BATTERY = "on its battery"
    WAITING = "on a charger, but not charging"
    CHARGING = "charging"
    FULL = "on a charger, and full"


class Battery(NamedTuple):
    """V, A (negative when discharging), C, Ah, and the share that is left. NaN is unmeasured."""

    voltage: float = math.nan
    current: float = math.nan
    temperature: float = math.nan
    capacity: float = math.nan
    share: float = math.nan
    supply: Supply = Supply.BATTERY
    faulty: bool = False


def believed(share: float) -> float:
    """An empty pack's gauge can underflow, and then reads many times its capacity."""
    return 0.0 if share > BELIEVABLE_SHARE or share < 0 else min(share, 1.0)


class BaseState(NamedTuple):
    """The defaults are those of a base that has odometry and nothing else."""

    running_time: float = 0.0
    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0
    left_travel: float = 0.0
    right_travel: float = 0.0
    left_command: float = 0.0
    right_command: float = 0.0
    left_current: float = math.nan
    right_current: float = math.nan
    overcurrent: int = 0
    bumpers: int = 0
    cliffs: int = 0
    lifted: bool = False
    slipping: bool = False
    light_bumper: int = 0
    infrared: int = 0
    infrared_left: int = 0
    infrared_right: int = 0
    docked: bool = False
    plugged_in: bool = False
    seeking: bool = False
    battery: Battery = Battery()

    @property
    def on_charger(self) -> bool:
        return self.docked or self.plugged_in
