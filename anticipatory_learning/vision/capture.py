"""A camera device or a video file, through OpenCV."""

import os

import cv2
import numpy as np

from anticipatory_learning.errors import DeviceError
from anticipatory_learning.settings import opencv_path, user_path
from anticipatory_learning.vision.frames import Picture
from anticipatory_learning.vision.settings import CaptureSettings


class Capture:
    def __init__(self, settings: CaptureSettings) -> None:
        if not settings.camera:
            raise DeviceError("No camera is set: give a device such as 0 or /dev/video0, or a video file.")
        # Only a path that exists is opened, since OpenCV takes other text for an address or a pipeline.
        self.path = user_path(
            f"/dev/video{settings.camera}" if settings.camera.isdecimal() else settings.camera
        ).absolute()
        self.is_file, self._loop = os.path.isfile(self.path), settings.loop  # noqa: PTH113
        if not os.path.exists(self.path):  # noqa: PTH110
            raise DeviceError(f"Camera {self.path} does not exist: plug it in, or choose one of /dev/video*.")
        if not os.access(self.path, os.R_OK):
            raise DeviceError(
                f"Camera {self.path} may not be opened: run `sudo usermod -aG video $USER` and log in again."
            )
        self._video = cv2.VideoCapture(opencv_path(self.path), cv2.CAP_ANY if self.is_file else cv2.CAP_V4L2)
        if not self._video.isOpened():
            raise DeviceError(
                f"{self.path} is no video, or is in use: choose another, or stop the program that has it."
            )
        if not self.is_file:
            self._video.set(cv2.CAP_PROP_FRAME_WIDTH, settings.camera_size[0])
            self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.camera_size[1])
            self._video.set(cv2.CAP_PROP_FPS, settings.camera_rate)
            self._video.set(cv2.CAP_PROP_BUFFERSIZE, 2)  # a longer queue would only make pictures late
        rate = self._video.get(cv2.CAP_PROP_FPS)
        self.period = 1 / (rate if 0 < rate <= 1000 else settings.camera_rate)

    def read(self) -> Picture | None:
        """None at the end of a file, or from a device that has failed."""
        read, picture = self._video.read()
        if not read and self.is_file and self._loop and self._video.open(str(self.path)):
            read, picture = self._video.read()
        return np.asarray(picture) if read else None

    def close(self) -> None:
        self._video.release()
