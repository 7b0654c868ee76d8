"""Gives a roaming robot the sense of light, from any camera."""

import time
from typing import Any

from anticipatory_learning.acting.roaming_senses import RoamingSenses
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros.image_feed import ImageFeed
from anticipatory_learning.ros.images import frame_of
from anticipatory_learning.ros.node import StackNode
from anticipatory_learning.vision.brightness import light_of

_GLANCE, _BLIND_AFTER = 0.15, 5.0  # s


class LightSense:
    def __init__(self, node: StackNode, senses: RoamingSenses) -> None:
        self._node, self._senses, self._seen = node, senses, time.monotonic()
        self._feed = ImageFeed(node, self._see)
        node.every(1.0, self._look_around)

    def _see(self, image: Any) -> None:
        if time.monotonic() - self._seen > _GLANCE:
            self._seen = time.monotonic()
            try:
                self._senses.light = light_of(frame_of(image))
            except InputError as error:
                self._node.warn_once("image", f"Image dropped. {error}")

    def _look_around(self) -> None:
        self._feed.adapt()
        if blind := time.monotonic() - self._seen > _BLIND_AFTER:
            self._senses.light = 0.0, 0.0
        self._node.warn_once("camera", f"No images on {self._feed.topic}, so the robot sees no light." * blind)
