"""From the Create 2's packets to a base's state."""

import math

from anticipatory_learning.devices.base_state import BaseState, Battery, Supply, believed
from anticipatory_learning.devices.odometry import Wheel, advanced
from anticipatory_learning.devices.open_interface import FRAME_PERIOD, Charging, Sensors

_SOCKET, _DOCK = 1, 2
_PROGRESS, _DIRTY = 1, 2
_GENTLE = 0.75  # the slower wheel's share of the faster's speed
_STRAIGHT_AHEAD, _NO_PROGRESS_FRAMES = 60, 14  # mm/s; the caster's sensor sees nothing slower, and lags


class BaseSenses:
    """Robot time is counted in frames, so that a late or bunched delivery cannot look like a stall."""

    def __init__(self) -> None:
        self.left, self.right = Wheel(), Wheel()
        self.frames = self._curving_for = 0
        self._straightness = 1.0
        self._pose = 0.0, 0.0, 0.0
        self._progress_at = math.inf  # a sensor that has never seen progress is not believed

    def read(self, sensors: Sensors, seeking: bool) -> BaseState:
        left, right = self.left, self.right
        self.frames += 1
        self._pose = advanced(*self._pose, left.count(sensors.left_encoder), right.count(sensors.right_encoder))
        bumps, overcurrents = sensors.bumps_and_drops, sensors.overcurrents
        cliffs = sensors.cliff_left, sensors.cliff_front_left, sensors.cliff_front_right, sensors.cliff_right
        return BaseState(
            self.frames * FRAME_PERIOD,
            *self._pose,
            left_travel=left.travel,
            right_travel=right.travel,
            left_command=left.command / 1000,
            right_command=right.command / 1000,
            left_current=abs(sensors.left_milliamperes) / 1000,
            right_current=abs(sensors.right_milliamperes) / 1000,
            overcurrent=overcurrents >> 4 & 1 | overcurrents >> 2 & 2,
            bumpers=bumps >> 1 & 1 | bumps << 1 & 2,
            cliffs=sum(1 << index for index, seen in enumerate(cliffs) if seen),
            lifted=bool(bumps & 12),
            slipping=self._slipping(sensors.stasis),
            light_bumper=sensors.light_bumper,
            infrared=sensors.infrared,
            infrared_left=sensors.infrared_left,
            infrared_right=sensors.infrared_right,
            docked=bool(sensors.chargers & _DOCK),
            plugged_in=bool(sensors.chargers & _SOCKET),
            seeking=seeking,
            battery=_battery(sensors),
        )

    def _slipping(self, stasis: int) -> bool:
        slower, faster = sorted((self.left.command, self.right.command))
        # Whether the sensor takes a gentle curve for progress is learnt from the sensor itself.
        self._curving_for = self._curving_for + 1 if stasis == _PROGRESS and 0 < slower < faster else 0
        if self._curving_for > 2 * _NO_PROGRESS_FRAMES:
            self._straightness = min(self._straightness, max(slower / faster, _GENTLE))
        straight = slower >= max(_STRAIGHT_AHEAD, self._straightness * faster)
        if stasis == _PROGRESS or ((stasis & _DIRTY or not straight) and self._progress_at < math.inf):
            self._progress_at = self.frames
        return self.frames - self._progress_at > _NO_PROGRESS_FRAMES


def _battery(sensors: Sensors) -> Battery:
    if not sensors.chargers & (_SOCKET | _DOCK):
        supply = Supply.BATTERY
    elif sensors.charging == Charging.TRICKLE:
        supply = Supply.FULL
    else:
        supply = Supply.CHARGING if sensors.milliamperes > 0 else Supply.WAITING
    return Battery(
        sensors.millivolts / 1000,
        sensors.milliamperes / 1000,
        float(sensors.celsius),
        sensors.capacity / 1000 or math.nan,
        believed(sensors.charge / sensors.capacity) if sensors.capacity else math.nan,
        supply,
        sensors.charging == Charging.FAULT,
    )
