"""Writing pictures to a video file."""

from typing import Any

import cv2

from anticipatory_learning.errors import InputError, StorageError
from anticipatory_learning.settings import opencv_path, user_path

_CODECS = {".mp4": "mp4v", ".avi": "MJPG", ".webm": "VP80"}


class Video:
    def __init__(self, file: str, rate: float) -> None:
        self._path, self.rate = user_path(file), rate
        self._name, self._frames = opencv_path(self._path), 0
        self._writer: Any = None
        if self._path.suffix.lower() not in _CODECS:
            raise InputError(f"The video {file} must end in one of {', '.join(_CODECS)}.")
        if self._path.exists() or not self._path.parent.is_dir():
            raise StorageError(f"Cannot write {file}: name a new file, in a folder that exists.")

    def add(self, rgb: Any) -> None:
        if self._writer is None:
            codec = cv2.VideoWriter_fourcc(*_CODECS[self._path.suffix.lower()])
            self._writer = cv2.VideoWriter(self._name, codec, self.rate, rgb.shape[1::-1])
        if not self._writer.isOpened():
            raise StorageError(f"Cannot write {self._path}: check the folder, or try an .avi file.")
        self._writer.write(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))
        self._frames += 1

    def close(self) -> None:
        if self._writer is not None:
            self._writer.release()
            written = cv2.VideoCapture(self._name)  # a writer says nothing of a full disk
            if sum(1 for _ in iter(written.grab, False)) < self._frames:
                raise StorageError(f"{self._path} is incomplete: check the free space.")
        else:
            print(f"{self._path} was not written, since the run ended before the filming began.")
