"""Hearing a camera in whichever way it publishes."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image


class ImageFeed:
    """Call `adapt` now and then. Plain images come first, and reliable delivery, since large images are easily lost."""

    def __init__(self, node: Node, hear: Callable[[Any], None]) -> None:
        self._node, self._hear = node, hear
        self.topic = node.resolve_topic_name("image_raw")
        self._way = Image, self.topic, ReliabilityPolicy.BEST_EFFORT
        self._subscription = self._subscribe()

    def adapt(self) -> None:
        for topic in (self.topic, f"{self.topic}/compressed"):
            if publishers := self._node.get_publishers_info_by_topic(topic):
                kind = CompressedImage if publishers[0].topic_type.endswith("CompressedImage") else Image
                reliable = all(p.qos_profile.reliability == ReliabilityPolicy.RELIABLE for p in publishers)
                way = kind, topic, ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
                if way != self._way:
                    self._node.destroy_subscription(self._subscription)
                    self._way = way
                    self._subscription = self._subscribe()
                return

    def _subscribe(self) -> Any:
        kind, topic, reliability = self._way
        return self._node.create_subscription(kind, topic, self._hear, QoSProfile(depth=1, reliability=reliability))
