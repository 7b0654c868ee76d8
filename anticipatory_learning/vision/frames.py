"""Pictures as cameras deliver them. Only the pixels that are needed are ever converted."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import read_user_file

Picture = NDArray[np.uint8]
Pixel = tuple[float, float]
# Bytes per pixel, and the conversion to BGR. "yuv422" is the old name of UYVY.
ENCODINGS = {
    "bgr8": (3, None),
    "rgb8": (3, cv2.COLOR_RGB2BGR),
    "bgra8": (4, cv2.COLOR_BGRA2BGR),
    "rgba8": (4, cv2.COLOR_RGBA2BGR),
    "yuv422": (2, cv2.COLOR_YUV2BGR_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2BGR_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2BGR_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2BGR_YUY2),
}


class Frame(NamedTuple):
    """Height x width x bytes per pixel."""

    pixels: Picture
    encoding: str = "bgr8"

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def bgr(self) -> Picture:
        conversion = ENCODINGS[self.encoding][1]
        return self.pixels if conversion is None else np.asarray(cv2.cvtColor(self.pixels, conversion))

    def sample(self, spots: NDArray[np.int16]) -> Picture:
        """The BGR pixels at these (x, y)."""
        height, _, depth = self.pixels.shape
        if depth > 2:
            return Frame(np.asarray(cv2.remap(self.pixels, spots, None, cv2.INTER_NEAREST)), self.encoding).bgr()
        pairs = spots.copy()  # two pixels share their colour, so they are fetched together
        pairs[..., 0] >>= 1
        both = Frame(self.pixels.reshape(height, -1, 4)).sample(pairs).reshape(len(spots), -1, 2)
        wide = Frame(both, self.encoding).bgr()
        return np.asarray(cv2.resize(wide, spots.shape[1::-1], interpolation=cv2.INTER_NEAREST))


def frame_of(picture: Picture | Frame) -> Frame:
    if isinstance(picture, Frame):
        return picture
    if (
        not isinstance(picture, np.ndarray)
        or picture.dtype != np.uint8
        or picture.shape[2:] != (3,)
        or not picture.size
    ):
        raise InputError("A picture must be a height x width x 3 array of uint8 in BGR order, as cv2.imread gives.")
    return Frame(picture)


def decode(data: bytes | memoryview, name: str) -> Picture:
    """From JPEG, PNG and the like."""
    try:
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None:
        raise InputError(f"{name} is damaged, or is no picture: use JPEG or PNG.")
    return np.asarray(picture)


def read_picture(path: Path) -> Picture:
    return decode(read_user_file(path, "picture", 200), str(path))
