"""Showing a scene in rviz, for as long as somebody is looking."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from anticipatory_robot import msg
from geometry_msgs.msg import PointStamped
from rclpy.callback_groups import CallbackGroup
from sensor_msgs.msg import BatteryState
from visualization_msgs.msg import MarkerArray

from anticipatory_learning.ros import messages
from anticipatory_learning.ros.markers import markers
from anticipatory_learning.ros.node import LATCHED, NEWEST, StackNode
from anticipatory_learning.views import table_scene
from anticipatory_learning.views.graph_layout import GraphLayout
from anticipatory_learning.views.scene import Point, Scene

_PERIOD, _SHARE = 0.25, 0.025  # s; of the time, which is the most that drawing may take
_TELEMETRY = {"pain": msg.Pain, "battery_state": BatteryState, "motor_state": msg.MotorState}


class _Polled(CallbackGroup):
    """Its subscriptions never wake the executor, which would cost far more than the drawing."""

    def can_execute(self, entity: Any) -> bool:
        return False


class Watching:
    """`draw` gives the scene and its frame, and may use `layout`, `click` and `status`."""

    def __init__(self, node: StackNode, draw: Callable[[], tuple[Scene, str] | None]) -> None:
        self._node, self._draw, self._due = node, draw, 0.0
        self.layout = GraphLayout()
        self.click: Point | None = None
        self._heard: dict[str, Any] = {}
        self._asking: dict[str, Any] = {}
        self._markers = node.create_publisher(MarkerArray, "rule_markers", LATCHED)
        node.create_subscription(PointStamped, "clicked_point", self._clicked, 1)
        node.every(_PERIOD, self._show)

    @property
    def status(self) -> str:
        pain, battery = self._latest("pain"), self._latest("battery_state")
        ache = pain and (f"pain {pain.level:.0%}: {pain.cause}" if pain.level or pain.reflex else "no pain")
        return ", ".join(filter(None, [battery and f"battery {battery.percentage:.0%}", ache]))

    def _latest(self, topic: str) -> Any:
        with (handle := self._asking[topic].handle):
            if taken := handle.take_message(_TELEMETRY[topic], False):
                self._heard[topic] = taken[0]
        return self._heard.get(topic)

    def _clicked(self, message: PointStamped) -> None:
        if math.isfinite(message.point.x + message.point.y):
            self.click, self._due = (message.point.x, message.point.y, 0.0), 0.0

    def _show(self) -> None:
        watched, began = self._markers.get_subscription_count() > 0, time.thread_time()
        for topic, kind in _TELEMETRY.items():
            if watched and topic not in self._asking:
                self._asking[topic] = self._node.create_subscription(
                    kind, topic, lambda _: None, NEWEST, callback_group=_Polled()
                )
            elif not watched and topic in self._asking:
                self._node.destroy_subscription(self._asking.pop(topic))
        if watched and time.monotonic() >= self._due and (picture := self._draw()):
            drawn, frame = picture
            motors = self._latest("motor_state")
            if motors and list(motors.name) != messages.WHEEL_JOINTS and np.isfinite(motors.position).all():
                drawn += table_scene.arm(np.array(motors.position))
            self._markers.publish(markers(drawn, frame))
            self._due = time.monotonic() + min((time.thread_time() - began) / _SHARE, 20)
