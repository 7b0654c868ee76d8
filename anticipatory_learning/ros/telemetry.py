"""Finding out what kind of robot is there, by the telemetry that it sends."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from anticipatory_robot import msg
from nav_msgs.msg import Odometry
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import JointState

from anticipatory_learning.errors import InputError
from anticipatory_learning.ros import messages, readings
from anticipatory_learning.ros.node import StackNode
from anticipatory_learning.safety.settings import BodySettings

ANY_SENSOR = QoSProfile(depth=20, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Hears reliable publishers too."""
_TOPICS = {
    "create2": (msg.BaseState, "base_state"),
    "so101": (msg.MotorState, "motor_state"),
    "base": (Odometry, "odom"),
    "arm": (JointState, "joint_states"),
}
"""Our drivers send the standard topics too, and a base has joints, so each of these outranks those after it."""
_OURS = ("create2", "so101")
_ROLL_CALL = 0.3  # s


class Telemetry:
    """`adopt` is told the kind of body, and returns what its messages are given to. A higher rank calls it again."""

    def __init__(self, node: StackNode, adopt: Callable[[str], Callable[[Any], None]], ours: Any = 20) -> None:
        self._node, self._adopt = node, adopt
        wanted = node.settings(BodySettings).body
        self._subscriptions = {
            body: node.create_subscription(
                kind, topic, partial(self._hear, body), ours if body in _OURS else ANY_SENSOR
            )
            for body, (kind, topic) in _TOPICS.items()
            if wanted in (body, "auto")
        }
        self._body, self._first_heard = wanted, math.inf
        self._sense: Callable[[Any], None] = (lambda _: None) if wanted == "auto" else adopt(wanted)

    def _hear(self, body: str, message: Any) -> None:
        if body == "so101" and list(message.name) == messages.WHEEL_JOINTS:
            return  # from base_driver
        if body != self._body and not self._take(body):
            return
        try:
            self._sense(message)
        except InputError as error:
            self._node.warn_once("telemetry", str(error))

    def _take(self, body: str) -> bool:
        ranks = list(self._subscriptions)
        if body not in ranks:
            return False
        self._first_heard = min(self._first_heard, time.monotonic())
        rivals = [] if body in _OURS else ranks[: ranks.index(body)]
        if rivals and (
            time.monotonic() - self._first_heard < _ROLL_CALL
            or any(self._node.count_publishers(_TOPICS[rival][1]) for rival in rivals)
        ):
            return False
        for other in set(ranks) - {body, *rivals}:
            self._node.destroy_subscription(self._subscriptions.pop(other))
        self._body, self._sense = body, self._adopt(body)
        return True


class StampClock:
    """Robot time from another driver's stamps, or from the steady clock where it leaves them empty.

    It never runs backwards, although several publishers may share a topic, each with a clock of its own.
    """

    def __init__(self) -> None:
        self.now = self.stamp = 0.0
        self._sources: dict[tuple[str, ...], tuple[float, float]] = {}

    def read(self, message: Any) -> bool:
        """False for a reading that is sent again, which is not news."""
        self.stamp, source = readings.seconds(message.header.stamp), tuple(getattr(message, "name", ()))
        given = self.stamp or time.monotonic()
        earlier, reached = self._sources.get(source, (math.inf, self.now or given))
        self._sources[source] = given, reached + max(given - earlier, 0)
        self.now = max(self.now, self._sources[source][1])
        return given != earlier
