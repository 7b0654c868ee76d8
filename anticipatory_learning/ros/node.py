"""What every node has in common: checked parameters, a clean exit, and errors in one line."""

import contextlib
import ctypes
import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.experimental import EventsExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions

from anticipatory_learning.errors import AnticipateError, InputError, WriteError, unknown
from anticipatory_learning.ros.dds_profile import fitted_profile
from anticipatory_learning.ros.isolation import LAUNCHER_VARIABLE
from anticipatory_learning.ros.parameters import EVERY_NODE, fields_of, for_node
from anticipatory_learning.ros.shared_memory import clear_up
from anticipatory_learning.settings import Settings
from anticipatory_learning.storage.run_directory import RunDirectory

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
LATCHED_STREAM = QoSProfile(depth=20, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""For a subscriber that must see every change, where LATCHED would keep only the last."""
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_PR_SET_PDEATHSIG = 1
_DOUBLE_DELIVERY = 0.3  # s; a terminal and a launcher may both pass on the same Ctrl-C
_signals: list[tuple[int, float]] = []


class StackNode(Node):
    prompt = False
    """Messages are handled as they arrive, which is quicker, and not in the order of their subscriptions.

    Not for an action server, with which rclpy 7.1.6's EventsExecutor ends up spinning.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        given = {key: parameter.value for key, parameter in self.get_parameters_by_prefix("").items()}
        for key in given.keys() - fields_of(EVERY_NODE).keys() - {"use_sim_time", "start_type_description_service"}:
            raise unknown(f"{name} parameter", key, fields_of(name))
        self._values = for_node(name, {name: given})
        for described in fields_of(name).values():
            if self.has_parameter(described.name):
                self.undeclare_parameter(described.name)
            value = self._values[described.name]
            about = ParameterDescriptor(description=described.metadata["about"], read_only=True, dynamic_typing=True)
            self.declare_parameter(described.name, list(value) if isinstance(value, tuple) else value, about, True)
        self.base_frame: str = self._values["base_frame"]
        self.run_directory = RunDirectory(self._values["run_dir"]) if self._values["run_dir"] else None
        if self.run_directory:
            self.run_directory.claim(name)
        self._steady_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self._said: dict[str, str] = {}

    @property
    def stopping(self) -> bool:
        return bool(_signals)

    @property
    def needed_run_directory(self) -> RunDirectory:
        if not self.run_directory:
            raise InputError(f"{self.get_name()} needs the parameter run_dir.")
        return self.run_directory

    def settings[S: Settings](self, group: type[S]) -> S:
        return group.pick(self._values)

    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        """On the steady clock, which runs on when a simulation does not."""
        self.create_timer(seconds, callback, clock=self._steady_clock)

    def warn_once(self, subject: str, message: str) -> None:
        """Says nothing while the subject's trouble stays the same. An empty message means that it is over."""
        if message and message != self._said.get(subject):
            self.get_logger().warning(message)
        self._said[subject] = message

    @contextlib.contextmanager
    def storing(self) -> Iterator[None]:
        """A full disk ends the block, but not the node, since the robot must go on looking after itself."""
        try:
            yield
        except WriteError as error:
            self.warn_once("disk", f"Nothing more is stored or learned until there is room. {error}")
        else:
            self.warn_once("disk", "")

    def run(self, executor: Any) -> None:
        while not self.stopping:
            executor.spin_once(timeout_sec=0.1)

    def close(self) -> None:
        """Runs however the node ends."""


def parameters_of(name: str) -> dict[str, Any]:
    """Which kind of node to be must be known before it is made, so a stand-in reads them."""
    stand_in = Node(
        name, automatically_declare_parameters_from_overrides=True, start_parameter_services=False, enable_rosout=False
    )
    given = {key: parameter.value for key, parameter in stand_in.get_parameters_by_prefix("").items()}
    stand_in.destroy_node()
    return for_node(name, {name: given})


def interrupted_again() -> bool:
    """Whether Ctrl-C has been pressed since the node was told to end."""
    return any(number == signal.SIGINT and at - _signals[0][1] > _DOUBLE_DELIVERY for number, at in _signals)


def run_node(make: Callable[[], StackNode], light: bool = False, hears_pictures: bool = False) -> int:
    """A `light` node takes the least memory and time that ROS allows."""
    node: StackNode | None = None
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: _signals.append((received, time.monotonic())))
    if launcher := os.environ.get(LAUNCHER_VARIABLE):
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        if os.getppid() != int(launcher):  # it died before that call
            return 1
    clear_up()
    try:
        with fitted_profile(light, hears_pictures):
            rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
            node = make()
        executor = EventsExecutor() if light or node.prompt else SingleThreadedExecutor()
        executor.add_node(node)
        gc.freeze()  # a full collection would take longer than a control period
        try:
            node.run(executor)
        finally:
            node.close()
    except AnticipateError as error:
        print(error, file=sys.stderr)
        return 1
    finally:
        if node:
            node.destroy_node()
        rclpy.try_shutdown()
    return 0
