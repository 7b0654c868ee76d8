"""The grid_vision node: images in, percepts out."""

import os
import time
from contextlib import closing
from typing import Any

import cv2
from anticipatory_robot import msg
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import Image

from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros import images, messages, readings
from anticipatory_learning.ros.image_feed import ImageFeed
from anticipatory_learning.ros.isolation import LAUNCHER_VARIABLE
from anticipatory_learning.ros.node import NEWEST, StackNode, run_node
from anticipatory_learning.storage.documents import read_document, write_document
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.storage.run_directory import SHAPES
from anticipatory_learning.table import Table
from anticipatory_learning.vision.eyes import FROZEN, Eyes
from anticipatory_learning.vision.frames import Frame
from anticipatory_learning.vision.overlay import drawn
from anticipatory_learning.vision.settings import CameraSettings, VisionSettings
from anticipatory_learning.vision.shapes import ShapeVision

_DEBUG_PERIOD = 0.1  # s
_DEAF_AFTER = 15  # time-outs, which by default is longer than DDS takes to forget a camera that has gone


class GridVisionNode(StackNode):
    prompt = True

    def __init__(self) -> None:
        super().__init__("grid_vision")
        cv2.setNumThreads(1)  # the pictures are too small to share out
        self._eyes = Eyes(self.settings(VisionSettings), self.settings(Table))
        self._things_stored, self._needs_joints = 0, False
        if (
            isinstance(vision := self._eyes.vision, ShapeVision)
            and self.run_directory
            and self.run_directory.shapes.exists()
        ):
            with read_document(self.run_directory.shapes, SHAPES) as stored:
                vision.restore(stored)
        if self.run_directory and self.run_directory.journal.exists():
            with closing(Journal(self.run_directory.journal)) as journal:
                for last in journal.since(len(journal) - 1):
                    vision.recall(last.after)
                    self._needs_joints = any(feature.name == "grip" for feature in last.after.features)
        self._timeout = self.settings(CameraSettings).camera_timeout
        self._heard = self._changed = self._drawn = time.monotonic()
        self._motors = b""
        self._percepts = self.create_publisher(msg.Percept, "percept", 5)
        self._debug_images = self.create_publisher(Image, "debug_image", 1)
        # Most of these are never looked at, so they are kept as they came.
        self.create_subscription(
            msg.MotorState, "motor_state", lambda data: setattr(self, "_motors", data), NEWEST, raw=True
        )
        self._feed = ImageFeed(self, self._see)
        self._has_seen = False
        self.every(0.2, self._check_camera)

    @property
    def stopping(self) -> bool:
        """Its shared memory may have broken, which a new start mends."""
        silent = self._has_seen and time.monotonic() - self._heard > self._timeout * _DEAF_AFTER
        return super().stopping or (silent and LAUNCHER_VARIABLE in os.environ)

    def _arm(self) -> MotorState | None:
        state = deserialize_message(self._motors, msg.MotorState) if self._motors else None
        return messages.motors_of(state) if state and list(state.name) != messages.WHEEL_JOINTS else None

    def _see(self, image: Any) -> None:
        self._heard = now = time.monotonic()
        self._has_seen = True
        if self._needs_joints and not self._motors:  # only they tell what the arm hides, and holds
            return
        # A camera that leaves its stamps empty is taken to have no delay.
        taken = readings.seconds(image.header.stamp) or self.get_clock().now().nanoseconds / 1e9
        try:
            frame = images.frame_of(image)
            percept = self._eyes.look(frame, taken, self._arm())
        except InputError as error:
            self.warn_once("image", f"Image dropped. {error}")
            return
        with self.storing():
            self._store_shapes()
            if percept:
                self._percepts.publish(messages.percept_message(percept, self.base_frame))
        if not self._eyes.freeze.unchanged:
            self._changed = now
        if now - self._drawn >= _DEBUG_PERIOD and self._debug_images.get_subscription_count():
            self._drawn = now
            self._debug_images.publish(
                images.image_message(Frame(drawn(frame, self._eyes.vision, percept)), image.header)
            )

    def _store_shapes(self) -> None:
        """Before any percept speaks of them, since rules are about these very things."""
        vision = self._eyes.vision
        if isinstance(vision, ShapeVision) and len(vision.discovery.things) > self._things_stored:
            if self.run_directory:
                write_document(self.run_directory.shapes, SHAPES, vision.stored())
            self._things_stored = len(vision.discovery.things)
            self.get_logger().info(f"Things found: {', '.join(vision.colours[1 : self._things_stored + 1])}")

    def _check_camera(self) -> None:
        self._feed.adapt()
        self._has_seen &= bool(self.count_publishers(self._feed.topic))
        now, trouble = time.monotonic(), self._eyes.trouble
        if now - self._heard > self._timeout:
            trouble = f"No images on {self._feed.topic}, so the arm waits: set camera, or start a driver."
        elif self._eyes.freeze.unchanged and now - self._changed > self._timeout:
            trouble = trouble or "The camera sends the same picture again and again: it may have frozen."
        elif trouble == FROZEN:
            trouble = ""  # a driver may repeat the odd picture
        self.warn_once("camera", trouble)


def main() -> int:
    return run_node(GridVisionNode, hears_pictures=True)


if __name__ == "__main__":
    raise SystemExit(main())
