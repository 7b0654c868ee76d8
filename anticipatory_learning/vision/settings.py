"""Settings of the camera and grid_vision nodes."""

from dataclasses import dataclass

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.settings import Settings, setting

PERCEPTIONS = ("colours", "shapes")
DEFAULT_HUES = {"red": 0.0, "green": 125.0, "blue": 225.0, "yellow": 55.0}


@dataclass(frozen=True)
class CameraSettings(Settings):
    camera_timeout: float = setting(
        3.0, "A camera silent or frozen this long is reported, and the arm waits (s).", 0.2, 60
    )


@dataclass(frozen=True)
class CaptureSettings(Settings):
    camera: str = setting("", "A device such as 0 or /dev/video0, or a video file. Without one, start your own driver.")
    camera_size: tuple[int, ...] = setting((640, 480), "The width and height to ask a device for.", 16, 8192, 2)
    camera_rate: float = setting(30.0, "The pictures per second to ask a device for.", 1, 240)
    camera_frame: str = setting("camera_optical", "The frame of its images.")
    jpeg_quality: int = setting(0, "Publish image_raw/compressed instead, unless 0. It is 90 with side:=robot.", 0, 100)
    loop: bool = setting(False, "Play a video file again and again.")


@dataclass(frozen=True)
class VisionSettings(Settings):
    perception: str = setting("colours", "colours, or shapes to find things in raw pictures with nothing taught.")
    corners: tuple[float, ...] = setting(
        (),
        "x and y of the grid's top left, top right, bottom right and bottom left (pixels); "
        "by default the whole picture.",
        -10_000,
        10_000,
        8,
    )
    picture_size: tuple[int, ...] = setting((), "The width and height at which corners holds.", 1, 32_767, 2)
    camera_position: tuple[float, ...] = setting(
        (),
        "x, y and z of the lens in the arm's base frame (m). Without it, parallax is not corrected.",
        -5,
        5,
        3,
    )
    colours: tuple[str, ...] = setting(tuple(DEFAULT_HUES), "The names of the colours to look for.")
    hues: tuple[float, ...] = setting(tuple(DEFAULT_HUES.values()), "The hue of each, if untaught (degrees).", 0, 360)
    shades: tuple[float, ...] = setting((), "The taught red, green and blue of each.", 0, 255)
    areas: tuple[float, ...] = setting((), "How much of the table each taught one hides (cells).", 0.001, 10_000)
    table_shades: tuple[float, ...] = setting((), "Those of the table in the same light, its usual one first.", 0, 255)
    arm_shades: tuple[float, ...] = setting((), "Those of the arm, which is no thing.", 0, 255)
    marker_colour: str = setting("red", "The colour of the tape on the fixed finger.")
    marker_height: float = setting(0.0225, "From the fingertip up to the middle of the tape (m).", 0, 0.1)
    marker_offset: tuple[float, ...] = setting(
        (0.004, -0.024), "From the cell's centre to the tape, x and y in the base frame (m).", -0.1, 0.1, 2
    )
    blind_cells: tuple[int, ...] = setting((), "x and y of each cell in which the hand hides its own marker.", 0, 63)
    knock_tolerance: float = setting(0.0, "A marker this far from the hand means a moved camera (cells; 0: off).", 0, 5)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.perception not in PERCEPTIONS:
            raise unknown("perception", self.perception, PERCEPTIONS)
        count = len(self.colours)
        if len(set(self.colours)) < count or not (self.shades or len(self.hues) == count):
            raise InputError("colours must name each colour once, and hues must give one hue for each of them.")
        if self.shades and (len(self.shades) != 3 * count or len(self.areas) != count or not self.table_shades):
            raise InputError(
                "shades needs three numbers for each of colours, areas one, and table_shades three or more."
            )
        if len(self.table_shades) % 3 or len(self.arm_shades) % 3 or len(self.blind_cells) % 2:
            raise InputError("table_shades and arm_shades hold threes of numbers, and blind_cells pairs.")
        if self.marker_colour and self.marker_colour not in self.colours:
            raise unknown("marker_colour", self.marker_colour, self.colours)
        if self.camera_position and self.camera_position[2] < 0.2:
            raise InputError("camera_position puts the lens under 0.2 m high: give x, y and z in metres.")
