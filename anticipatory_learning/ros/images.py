"""Image messages to pictures. The only module that uses cv_bridge."""

import cv2
import numpy as np
from cv_bridge import CvBridge
from sensor_msgs.msg import Image

from anticipatory_learning.errors import InputError
from anticipatory_learning.vision.rectify import Picture

# Bytes per pixel, and the conversion to BGR. "yuv422" is the old name of UYVY.
_ENCODINGS = {
    "bgr8": (3, None),
    "rgb8": (3, cv2.COLOR_RGB2BGR),
    "bgra8": (4, cv2.COLOR_BGRA2BGR),
    "rgba8": (4, cv2.COLOR_RGBA2BGR),
    "yuv422": (2, cv2.COLOR_YUV2BGR_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2BGR_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2BGR_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2BGR_YUY2),
}
_bridge = CvBridge()


def picture_of(message: Image) -> Picture:
    if message.encoding not in _ENCODINGS:
        raise InputError(
            f"Images in {message.encoding!r} cannot be used: set the camera to one of {', '.join(_ENCODINGS)}."
        )
    depth, conversion = _ENCODINGS[message.encoding]
    height, width, step = message.height, message.width, message.step
    if not height * width or step < width * depth or len(message.data) < height * step or (depth == 2 and width % 2):
        raise InputError(
            f"A {width} x {height} image has too few bytes or an impossible size: check the camera's driver."
        )
    # PyPI's cv_bridge ignores row padding and knows few encodings, but both builds agree on plain bytes.
    rows = _bridge.imgmsg_to_cv2(Image(height=height, width=step, step=step, encoding="mono8", data=message.data))
    pixels = rows[:, : width * depth].reshape(height, width, depth)
    return np.asarray(pixels if conversion is None else cv2.cvtColor(pixels, conversion))
