"""LeRobot calibration files, and the conversion between servo ticks and joint angles."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.devices.sts3215 import RADIANS_PER_TICK, TICKS_PER_TURN
from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import read_user_file, user_path

_WIDEST_RANGE = 3500  # ticks
_REMEDY = "run lerobot-calibrate, or set calibration to the right file"


class ServoCalibration(NamedTuple):
    id: int
    drive_mode: int
    homing_offset: int
    range_min: int
    range_max: int


class Calibration:
    """Readings already include the homing offset, so it is only ever compared with the servo's."""

    def __init__(self, servos: Sequence[ServoCalibration], directions: Sequence[int] = (1,) * 6) -> None:
        self.servos = tuple(servos)
        self.ids = [servo.id for servo in servos]
        self._lowest = np.array([servo.range_min for servo in servos])
        self._highest = np.array([servo.range_max for servo in servos])
        self.directions = np.array(directions)
        if servos[so101.GRIPPER].drive_mode:  # LeRobot heeds this for the gripper alone
            self.directions[so101.GRIPPER] *= -1
        self._scale = self.directions * RADIANS_PER_TICK
        self._zero = (self._lowest + self._highest) / 2
        closed = (self._lowest if self.directions[so101.GRIPPER] > 0 else self._highest)[so101.GRIPPER]
        self._zero[so101.GRIPPER] = closed - so101.JAWS_CLOSED / self._scale[so101.GRIPPER]

    def angles(self, ticks: Vector) -> Vector:
        return np.asarray((ticks - self._zero) * self._scale)

    def ticks(self, angles: Vector) -> Vector:
        return np.asarray(np.rint(angles / self._scale + self._zero))

    def within_range(self, angles: Vector) -> Vector:
        return self.angles(np.clip(angles / self._scale + self._zero, self._lowest, self._highest))

    def as_json(self) -> str:
        return json.dumps({name: servo._asdict() for name, servo in zip(so101.NAMES, self.servos)}, indent=4)


def read_calibration(file: str, directions: Sequence[int] = (1,) * 6) -> Calibration:
    """From the named file, or from the only follower that LeRobot has calibrated."""
    path = user_path(file) if file else _only_lerobot_file()
    data = read_user_file(path, "calibration", 1, _REMEDY)
    try:
        entries = json.loads(data)
    except ValueError as error:
        raise InputError(f"Calibration {path} is not valid JSON ({error}): {_REMEDY}.") from error
    servos = [_servo(path, entries, name) for name in so101.NAMES]
    if len({servo.id for servo in servos}) < len(servos):
        raise InputError(f"Calibration {path} gives two joints the same id: {_REMEDY}.")
    return Calibration(servos, directions)


def _servo(path: Path, entries: Any, name: str) -> ServoCalibration:
    try:
        numbers = [float(entries[name][key]) for key in ServoCalibration._fields]
    except (KeyError, TypeError, ValueError):
        numbers = [0.5]
    if not all(number.is_integer() for number in numbers):
        keys = ", ".join(ServoCalibration._fields)
        raise InputError(f"Calibration {path} needs whole numbers {keys} for {name}: {_REMEDY}.")
    servo = ServoCalibration(*map(int, numbers))
    # A sweep across the seam is saved as nearly the whole turn. Only wrist_roll really has that.
    span = servo.range_max - servo.range_min
    if (span < 0 <= servo.range_max) or (span > _WIDEST_RANGE and name != so101.NAMES[so101.ROLL]):
        raise InputError(
            f"Calibration {path} gives {name} the range {servo.range_min} to {servo.range_max}, which crosses its "
            "encoder's seam: run lerobot-calibrate again, starting with every joint in the middle of its range."
        )
    if not (0 <= servo.range_min < servo.range_max < TICKS_PER_TURN and 0 <= servo.id <= 252):
        raise InputError(
            f"Calibration {path} gives {name} the id {servo.id} and the range {servo.range_min} to "
            f"{servo.range_max}, which no servo can have: {_REMEDY}."
        )
    return servo


def _only_lerobot_file() -> Path:
    hub = Path(os.environ.get("HF_HOME", "~/.cache/huggingface"))
    home = Path(os.environ.get("HF_LEROBOT_HOME", hub / "lerobot"))
    root = Path(os.environ.get("HF_LEROBOT_CALIBRATION", home / "calibration")).expanduser()
    files = sorted(root.glob("robots/so*_follower/*.json"))
    if not files:
        raise InputError(f"There is no follower calibration in {root}: {_REMEDY}.")
    if len(files) > 1:
        raise InputError(f"Several arms are calibrated: set calibration to one of {', '.join(map(str, files))}.")
    return files[0]
