"""The base_driver node: the only process that talks to the Create 2."""

import contextlib
import math
import select
import threading
import time
from array import array
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from anticipatory_robot import msg
from geometry_msgs.msg import Transform, TransformStamped, Vector3
from nav_msgs.msg import Odometry
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Header

from anticipatory_learning.devices import open_interface as oi
from anticipatory_learning.devices.base import Base
from anticipatory_learning.devices.base_state import BaseState
from anticipatory_learning.devices.settings import BaseSettings, VelocitySettings
from anticipatory_learning.ros import base_messages, messages
from anticipatory_learning.ros.driver import DriverNode
from anticipatory_learning.ros.node import run_node
from anticipatory_learning.safety.pain import Reflex

_TICK, _OVERDUE = 0.02, 3.0  # s
_ODOMETRY_EVERY, _BATTERY_EVERY = 2, 13  # frames
_WHEEL_RADIUS = 0.036
_SILENT = "The robot is silent: press Clean, check its cable, or stop this driver and run `anticipate check`."
_SIMULATOR = "A simulator shares this real robot's namespace, so it stands: stop it, or give it another."


class BaseDriverNode(DriverNode):
    """A thread serves the port, so that each frame is passed on as it arrives."""

    def __init__(self) -> None:
        self._ended = False
        super().__init__("base_driver")
        settings = self.settings(BaseSettings)
        self._odom_frame = settings.odom_frame
        self._link = self.connect(oi.BAUD_RATE, read_timeout=0)
        self._base = Base(self._link, time.monotonic, self.wiring.watchdog_timeout, settings.nudge_awake)
        self._lock = threading.Lock()
        self._recent: deque[BaseState] = deque(maxlen=5)  # one frame's counts are too few for a speed
        self._frames, self._heard, self._barred = 0, time.monotonic(), False
        self._states = self.create_publisher(msg.BaseState, "base_state", 20)
        self._odometry = self.create_publisher(Odometry, "odom", 10)
        self._batteries = self.create_publisher(BatteryState, "battery_state", 10)
        self._motors = self.create_publisher(msg.MotorState, "motor_state", 10)
        self._transforms: Any = None
        with contextlib.suppress(ImportError):
            from tf2_msgs.msg import TFMessage

            self._transforms = self.create_publisher(TFMessage, "/tf", 10)
        self.create_subscription(msg.Pain, "pain", self._feel, 1)
        twist = base_messages.twist_type(self.settings(VelocitySettings).stamped_cmd_vel)
        self.create_subscription(twist, "cmd_vel_safe", self._drive, 1)
        self.every(0.5, self._look_around)

    @property
    def stopping(self) -> bool:
        return super().stopping or self._ended

    def run(self, executor: Any) -> None:
        with ThreadPoolExecutor(1) as thread:
            serving = thread.submit(self._serve_port)
            serving.add_done_callback(lambda _: setattr(self, "_ended", True))
            try:
                super().run(executor)
            finally:
                self._ended = True
            serving.result()

    def close(self) -> None:
        self._link.close()

    def _serve_port(self) -> None:
        link, base = self._link, self._base
        while not self.stopping:
            with contextlib.suppress(OSError):  # the other thread may just have found the port broken
                select.select([descriptor] if (descriptor := link.descriptor) is not None else [], [], [], _TICK)
            with self._lock:
                link.mend()
                states = base.receive(link.read(4096))
                base.tick()
                link.entrust(base.last_words)
            for state in states:
                self._publish(state)
        with self._lock:
            link.entrust(base.last_words)
            link.close()

    def _feel(self, message: msg.Pain) -> None:
        with self._lock:
            self._base.obey(Reflex.HOLD if self._barred else messages.pain_of(message).reflex)

    def _drive(self, message: Any) -> None:
        with self._lock:
            self._base.drive(base_messages.velocity_of(message))

    def _look_around(self) -> None:
        self._barred = self.beside_a_simulator
        self.warn_once("port", self._link.trouble or _SILENT * (time.monotonic() - self._heard > _OVERDUE))
        self.warn_once("simulator", _SIMULATOR * self._barred)
        unwatched = not self._base.watched and self._frames * oi.FRAME_PERIOD > _OVERDUE
        self.warn_once("watchdog", "The watchdog is silent, so the robot stands: start it." * unwatched)

    def _publish(self, state: BaseState) -> None:
        self._frames, self._heard = self._frames + 1, time.monotonic()
        self._recent.append(state)
        header = Header(stamp=self.get_clock().now().to_msg(), frame_id=self.base_frame)
        self._states.publish(base_messages.base_message(state, header))
        if self._frames % _BATTERY_EVERY == 1:
            self._batteries.publish(base_messages.battery_message(state.battery, header))
        if self._frames % _ODOMETRY_EVERY:
            self._publish_odometry(state, Header(stamp=header.stamp, frame_id=self._odom_frame))
        elif self._motors.get_subscription_count():
            self._motors.publish(_wheels_message(state, header))

    def _publish_odometry(self, state: BaseState, header: Header) -> None:
        transformed = self._transforms and self._transforms.get_subscription_count()
        if transformed or self._odometry.get_subscription_count():
            odometry = base_messages.odometry_message(state, self._recent[0], header, self.base_frame)
            self._odometry.publish(odometry)
            if transformed:
                pose = Transform(translation=Vector3(x=state.x, y=state.y), rotation=odometry.pose.pose.orientation)
                link = TransformStamped(header=header, child_frame_id=self.base_frame, transform=pose)
                self._transforms.publish(self._transforms.msg_type(transforms=[link]))


def _wheels_message(state: BaseState, header: Header) -> msg.MotorState:
    unmeasured = {name: array("d", [math.nan] * 2) for name in ("goal", "load", "output_limit", "temperature")}
    return msg.MotorState(
        header=header,
        name=messages.WHEEL_JOINTS,
        position=[state.left_travel / _WHEEL_RADIUS, state.right_travel / _WHEEL_RADIUS],
        current=[state.left_current, state.right_current],
        voltage=[state.battery.voltage] * 2,
        faults=[8 * bool(state.overcurrent & wheel) for wheel in (1, 2)],
        busy=bool(state.left_command or state.right_command or state.seeking),
        confirmed=True,
        **unmeasured,
    )


def main() -> int:
    return run_node(BaseDriverNode, light=True)


if __name__ == "__main__":
    raise SystemExit(main())
