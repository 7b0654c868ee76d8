"""The grid_vision node: images in, percepts out."""

import time

import cv2
from anticipatory_robot.msg import Percept
from sensor_msgs.msg import Image
from std_msgs.msg import Bool

from anticipatory_learning.errors import InputError
from anticipatory_learning.ros import messages
from anticipatory_learning.ros.images import picture_of
from anticipatory_learning.ros.node import LATCHED, NEWEST, StackNode, run_node
from anticipatory_learning.table import Table
from anticipatory_learning.vision.grid import GridVision
from anticipatory_learning.vision.settings import CameraSettings, VisionSettings


class GridVisionNode(StackNode):
    def __init__(self) -> None:
        super().__init__("grid_vision")
        cv2.setNumThreads(1)  # the pictures are too small to share out
        self._vision = GridVision.of_rig(self.settings(VisionSettings), self.settings(Table))
        self._timeout = self.settings(CameraSettings).camera_timeout
        self._holding, self._heard = False, time.monotonic()
        self._percepts = self.create_publisher(Percept, "percept", 5)
        self._images = self.create_subscription(Image, "image_raw", self._see, NEWEST)
        self.create_subscription(Bool, "holding", self._feel, LATCHED)
        self.every(0.2, self._check_camera)

    def _feel(self, message: Bool) -> None:
        self._holding = message.data

    def _see(self, image: Image) -> None:
        self._heard = time.monotonic()
        # A camera that leaves its stamps empty is taken to have no delay.
        taken = messages.seconds(image.header.stamp) or self.get_clock().now().nanoseconds / 1e9
        try:
            percept = self._vision.perceive(picture_of(image), self._holding, taken)
        except InputError as error:
            self.warn_once("image", str(error))
        else:
            self._percepts.publish(messages.percept_message(percept, self.base_frame))

    def _check_camera(self) -> None:
        silent = time.monotonic() - self._heard > self._timeout
        advice = (
            f"No images on {self._images.topic_name}, so the arm waits: start a camera driver that publishes there."
        )
        self.warn_once("camera", advice if silent else "")


def main() -> int:
    return run_node(GridVisionNode)


if __name__ == "__main__":
    raise SystemExit(main())
