"""The simulated rig's settings, and what a user would measure on it."""

import math
from dataclasses import dataclass

import numpy as np

from anticipatory_learning.devices.calibration import Calibration, ServoCalibration
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.errors import unknown
from anticipatory_learning.settings import Settings, setting
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.scenery import TAPES, Scenery, random_scenery

FIELD_OF_VIEW = 30.0
"""The camera's vertical angle of view, in degrees."""

SIMULATED_CALIBRATION = Calibration(
    [
        ServoCalibration(1, 0, -1210, 760, 3290),
        ServoCalibration(2, 0, 934, 880, 3190),
        ServoCalibration(3, 0, 1618, 925, 3145),
        ServoCalibration(4, 0, -377, 990, 3170),
        ServoCalibration(5, 0, 1102, 0, 4095),
        ServoCalibration(6, 0, -845, 2010, 3270),
    ]
)


@dataclass(frozen=True)
class RigSettings(Settings):
    seed: int = setting(0, "Seeds the block's place and the sensor noise.", 0, 2**53)
    hard: bool = setting(False, "Draw the camera, light, table, arm, faults and up to three blocks from the seed.")
    real_time: bool = setting(False, "Run at real speed, not as fast as the stack keeps up.")
    image_width: int = setting(320, "Width of the pictures (pixels).", 160, 1920)
    image_height: int = setting(240, "Height of the pictures (pixels).", 120, 1080)
    frame_rate: float = setting(10.0, "Pictures per second of robot time.", 1, 50)
    sensor_noise: float = setting(4.0, "Standard deviation of the pictures' noise (of 255).", 0, 50)
    camera_distance: float = setting(0.7, "From the camera to the grid's centre (m).", 0.4, 2)
    camera_tilt: float = setting(35.0, "The camera's angle from vertical (degrees).", 0, 70)
    tape_colour: str = setting("red", "The marker's colour. blue is the block's own.")
    room_temperature: float = setting(25.0, "Where the servos' temperature starts and settles (C).", 0, 70)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tape_colour not in TAPES:
            raise unknown("tape_colour", self.tape_colour, TAPES)

    @property
    def scenery(self) -> Scenery:
        return (
            random_scenery(self.seed)
            if self.hard
            else Scenery(self.camera_tilt, self.camera_distance, marker=TAPES[self.tape_colour])
        )

    def camera_pose(self, table: Table) -> tuple[Vector, Vector]:
        """Its position, and its right, up and backward axes as rows."""
        scenery = self.scenery
        sine, cosine = math.sin(math.radians(scenery.tilt)), math.cos(math.radians(scenery.tilt))
        facing = np.array([[0, 1, 0], [-cosine, 0, sine], [sine, 0, cosine]])
        axes = _about_z(scenery.roll) @ facing @ _about_z(scenery.azimuth)
        return np.array([*np.add(table.centre, scenery.aim), table.table_height]) + scenery.distance * axes[2], axes

    def camera_parameters(self, table: Table) -> dict[str, list[float]]:
        """The two things that grid_vision needs to be told about a camera."""
        position, axes = self.camera_pose(table)
        focal = self.image_height / 2 / math.tan(math.radians(FIELD_OF_VIEW) / 2)
        pixels = []
        for corner in table.corners():
            right, up, backward = axes @ (np.array([*corner, table.table_height]) - position)
            pixels += [(self.image_width - 1) / 2 - focal * right / backward]
            pixels += [(self.image_height - 1) / 2 + focal * up / backward]
        return {"corners": np.round(pixels, 2).tolist(), "camera_position": position.round(4).tolist()}


def _about_z(degrees: float) -> Vector:
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])
