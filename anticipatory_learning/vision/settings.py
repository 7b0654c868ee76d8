"""Settings of the grid_vision node."""

from dataclasses import dataclass

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.settings import Settings, setting

DEFAULT_HUES = {"red": 0.0, "green": 125.0, "blue": 225.0, "yellow": 55.0}


@dataclass(frozen=True)
class CameraSettings(Settings):
    camera_timeout: float = setting(3.0, "A camera silent this long is reported, and the arm waits (s).", 0.2, 60)


@dataclass(frozen=True)
class VisionSettings(Settings):
    corners: tuple[float, ...] = setting(
        (),
        "x and y of the grid's top left, top right, bottom right and bottom left (pixels); "
        "by default the whole picture.",
        -10_000,
        10_000,
        8,
    )
    camera_position: tuple[float, ...] = setting(
        (),
        "x, y and z of the lens in the arm's base frame (m). Without it, parallax is not corrected.",
        -5,
        5,
        3,
    )
    colours: tuple[str, ...] = setting(tuple(DEFAULT_HUES), "The names of the colours to look for.")
    hues: tuple[float, ...] = setting(tuple(DEFAULT_HUES.values()), "The hue of each (degrees).", 0, 360)
    marker_colour: str = setting("red", "The colour of the tape on the fixed finger.")
    marker_height: float = setting(0.0225, "From the fingertip up to the middle of the tape (m).", 0, 0.1)
    marker_offset: tuple[float, ...] = setting(
        (0.004, -0.024), "From the cell's centre to the tape, x and y in the base frame (m).", -0.1, 0.1, 2
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.hues) != len(self.colours) or len(set(self.colours)) < len(self.colours):
            raise InputError("colours must name each colour once, and hues must give one hue for each of them.")
        if self.marker_colour not in self.colours:
            raise unknown("marker_colour", self.marker_colour, self.colours)
        if self.camera_position and self.camera_position[2] < 0.2:
            raise InputError("camera_position puts the lens under 0.2 m high: give x, y and z in metres.")
