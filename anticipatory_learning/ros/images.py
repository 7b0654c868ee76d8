"""Between image messages and pictures. cv_bridge would copy every pixel, and its PyPI build misreads some."""

from array import array

import cv2
import numpy as np
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from anticipatory_learning.errors import InputError
from anticipatory_learning.vision.frames import ENCODINGS, Frame, Picture, decode


def frame_of(message: Image | CompressedImage) -> Frame:
    """A plain image's pixels are not copied."""
    if isinstance(message, CompressedImage):
        # image_transport writes "rgb8; jpeg compressed bgr8", whose last word is what the codec was given as BGR.
        swapped = message.format.partition("compressed")[2].strip() in ("rgb8", "rgba8")
        name = f"A compressed image in {message.format!r}"
        return Frame(decode(memoryview(message.data), name), "rgb8" if swapped else "bgr8")
    if (encoding := message.encoding.lower()) not in ENCODINGS:
        raise InputError(
            f"Images in {message.encoding!r} cannot be used: set the camera to one of {', '.join(ENCODINGS)}."
        )
    depth, height, width, step = ENCODINGS[encoding][0], message.height, message.width, message.step
    if not height * width or step < width * depth or len(message.data) < height * step or (depth == 2 and width % 2):
        raise InputError(
            f"A {width} x {height} image has too few bytes or an impossible size: check the camera's driver."
        )
    rows = np.frombuffer(message.data, np.uint8, height * step).reshape(height, step)
    return Frame(rows[:, : width * depth].reshape(height, width, depth), encoding)


def jpeg_message(picture: Picture, header: Header, quality: int) -> CompressedImage:
    data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
    return CompressedImage(header=header, format="bgr8; jpeg compressed bgr8", data=array("B", data))


def image_message(frame: Frame, header: Header) -> Image:
    (width, height), data = frame.size, array("B", frame.pixels.tobytes())
    return Image(
        header=header, height=height, width=width, encoding=frame.encoding, step=len(data) // height, data=data
    )
