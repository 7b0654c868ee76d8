from array import array

import cv2
import numpy as np
import pytest
from sensor_msgs.msg import CompressedImage, Image

from anticipatory_learning.errors import InputError
from anticipatory_learning.ros.images import frame_of

BGR = np.full((4, 6, 3), (200, 70, 30), dtype=np.uint8)
Y, U, V = 78, 187, 101  # the same colour in BT.601


def message(pixels, encoding, padding=0):
    rows = np.pad(np.reshape(pixels, (4, -1)).astype(np.uint8), ((0, 0), (0, padding)))
    return Image(height=4, width=6, encoding=encoding, step=rows.shape[1], data=array("B", rows.tobytes()))


@pytest.mark.parametrize("padding", [0, 6])
@pytest.mark.parametrize(
    ("encoding", "pixels"),
    [
        ("bgr8", BGR),
        ("rgb8", BGR[..., ::-1]),
        ("bgra8", cv2.cvtColor(BGR, cv2.COLOR_BGR2BGRA)),
        ("rgba8", cv2.cvtColor(BGR, cv2.COLOR_BGR2RGBA)),
        ("yuv422", [U, Y, V, Y] * 12),
        ("uyvy", [U, Y, V, Y] * 12),
        ("yuv422_yuy2", [Y, U, Y, V] * 12),
        ("yuyv", [Y, U, Y, V] * 12),
    ],
)
def test_each_encoding_gives_the_same_picture(encoding, pixels, padding):
    frame = frame_of(message(pixels, encoding, padding))
    assert np.abs(frame.bgr().astype(int) - BGR).max() < 12
    assert np.abs(frame.sample(np.array([[(0, 0), (5, 3), (3, 1)]], dtype=np.int16)).astype(int) - BGR[0, 0]).max() < 12


@pytest.mark.parametrize(
    ("form", "swapped"), [("jpeg", False), ("rgb8; jpeg compressed bgr8", False), ("rgb8; png compressed rgb8", True)]
)
def test_compressed_images_come_out_in_the_right_order(form, swapped):
    data = cv2.imencode(".png", BGR[..., ::-1] if swapped else BGR)[1].tobytes()
    assert (frame_of(CompressedImage(format=form, data=array("B", data))).bgr() == BGR).all()


@pytest.mark.parametrize("data", [b"", b"\xff\xd8 not a picture"])
def test_a_damaged_compressed_image_is_named(data):
    with pytest.raises(InputError, match=r"'jpeg' is damaged"):
        frame_of(CompressedImage(format="jpeg", data=array("B", data)))


def test_an_unknown_encoding_and_a_short_image_are_named():
    with pytest.raises(InputError, match="32FC1"):
        frame_of(message(BGR, "32FC1"))
    with pytest.raises(InputError, match="too few bytes"):
        frame_of(message(BGR, "rgba8"))
