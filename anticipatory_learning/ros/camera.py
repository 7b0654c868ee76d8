"""The camera node: a device or a video file, published as images."""

import time
from typing import Any

from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from anticipatory_learning.errors import DeviceError
from anticipatory_learning.ros.images import image_message, jpeg_message
from anticipatory_learning.ros.node import StackNode, run_node
from anticipatory_learning.vision.capture import Capture
from anticipatory_learning.vision.frames import Frame
from anticipatory_learning.vision.settings import CaptureSettings

_RETRY, _AUDIENCE = 1.0, 10.0  # s


class CameraNode(StackNode):
    def __init__(self) -> None:
        super().__init__("camera")
        self._settings = self.settings(CaptureSettings)
        self._capture = Capture(self._settings)
        kind, topic = (CompressedImage, "image_raw/compressed") if self._settings.jpeg_quality else (Image, "image_raw")
        self._images = self.create_publisher(kind, topic, 2)

    def run(self, executor: Any) -> None:
        """A device sets the pace by itself. A file waits a little for a subscriber, so that its start is not lost."""
        began = due = time.monotonic()
        while not self.stopping:
            executor.spin_once(timeout_sec=min(max(due - time.monotonic(), 0), 0.1))
            now, capture = time.monotonic(), self._capture
            if capture.is_file and now - began < _AUDIENCE and not self._images.get_subscription_count():
                due = now + 0.05
            elif now >= due:
                due = max(due + capture.period * capture.is_file, now) if self._publish() else now + _RETRY

    def close(self) -> None:
        self._capture.close()

    def _publish(self) -> bool:
        capture = self._capture
        if (picture := capture.read()) is not None:
            header = Header(stamp=self.get_clock().now().to_msg(), frame_id=self._settings.camera_frame)
            quality = self._settings.jpeg_quality
            self._images.publish(
                jpeg_message(picture, header, quality) if quality else image_message(Frame(picture), header)
            )
            self.warn_once("camera", "")
        elif capture.is_file:
            self.warn_once("camera", f"{capture.path} has ended: set loop to play it again and again.")
        else:
            capture.close()
            try:
                self._capture = Capture(self._settings)
            except DeviceError as error:
                self.warn_once("camera", str(error))
        return picture is not None


def main() -> int:
    return run_node(CameraNode)


if __name__ == "__main__":
    raise SystemExit(main())
