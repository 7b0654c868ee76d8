"""The executor node of a roaming robot: runs the current behaviour at a steady rate."""

import math
import time

import numpy as np
from anticipatory_robot import msg
from geometry_msgs.msg import PointStamped
from std_msgs.msg import Header

from anticipatory_learning.acting.adapting import Adapter
from anticipatory_learning.acting.behaving import Behaving
from anticipatory_learning.acting.roaming_body import ACTIONS, CONTROL_PERIOD, TOP_SPEED, RoamingBody
from anticipatory_learning.acting.settings import RoamingSettings, WhimSettings
from anticipatory_learning.brain.controller import Controller
from anticipatory_learning.devices.base_state import STILL
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros import base_messages, messages, roaming_messages
from anticipatory_learning.ros.node import LATCHED, LATCHED_STREAM
from anticipatory_learning.ros.steady_executor import SteadyExecutorNode
from anticipatory_learning.ros.telemetry import ANY_SENSOR
from anticipatory_learning.sample import Sample
from anticipatory_learning.traction import Traction

_OVERDUE, _STALE = 10.0, 2.0  # s
_ALL_KEPT, _ONE_IN = 1000, 30  # samples


class RoamingExecutorNode(SteadyExecutorNode):
    def __init__(self) -> None:
        super().__init__()
        settings = self.settings(RoamingSettings)
        self._body = RoamingBody(self.order, settings.sees_light)
        self._behaving = Behaving(self._body, settings, self._record, self.settings(WhimSettings).seed)
        Controller.checked([0] * 9, [1, 3], [0], [1], ACTIONS).act(np.zeros(1))  # compiles while the robot stands
        self._heard, self._sensed = time.monotonic(), False
        self._idle_for, self._adapter = 0, Adapter(CONTROL_PERIOD, TOP_SPEED)
        self._adapted_at = -math.inf
        self._samples = self.create_publisher(msg.Sample, "sample", 100)
        self.create_subscription(msg.Pain, "pain", lambda pain: self._body.feel(messages.pain_of(pain)), LATCHED_STREAM)
        self.create_subscription(msg.BaseState, "base_state", self._sense, ANY_SENSOR)
        self.create_subscription(msg.Repertoire, "repertoire", self._adopt, LATCHED)
        if settings.senses_floor:
            self.create_subscription(msg.FloorContext, "floor_context", self._adapt, LATCHED)
        self.create_subscription(PointStamped, "waypoint", self._head_for, 1)
        if settings.sees_light:
            from anticipatory_learning.ros.light_sense import LightSense

            LightSense(self, self._body.senses)
        self.every(CONTROL_PERIOD, self._tick)

    def announce(self, row: Sample) -> None:
        header = Header(stamp=self.get_clock().now().to_msg(), frame_id=self.settings(WhimSettings).odom_frame)
        self._samples.publish(roaming_messages.sample_message(row, header))

    def motivate(self, name: str) -> str:
        self._behaving.motivate(name)
        return f"{name or 'The most urgent motivation'} rules now."

    def halt(self) -> None:
        self.bodies.drive(STILL)

    def _record(self, sample: Sample) -> None:
        """A robot may stand for days, stopped or charging, so few of those samples are kept."""
        idle = self._body.pain.latched or sample.place.docked or self._body.senses.state.plugged_in
        self._idle_for = self._idle_for + 1 if idle and sample.place.continuous else 0
        if self._idle_for < _ALL_KEPT or not self._idle_for % _ONE_IN:
            self.unwritten.put(sample)

    def _sense(self, message: msg.BaseState) -> None:
        self._heard, self._sensed = time.monotonic(), True
        self.bodies.note_time(message)
        self._body.sense(base_messages.base_of(message))

    def _tick(self) -> None:
        silent = time.monotonic() - self._heard > _OVERDUE
        self.warn_once("base", "No base_state comes, so there is no Create 2 to drive: start base_driver." * silent)
        if self._sensed:
            self._body.yielding = self.yielding
            velocity = self._behaving.tick()
            if time.monotonic() - self._adapted_at > _STALE or self._body.yielding:
                self._adapter.traction = Traction()
            if not self._body.yielding:
                self.bodies.drive(self._adapter.adapted(velocity, self._body.senses.state.heading))

    def _adopt(self, message: msg.Repertoire) -> None:
        try:
            self._behaving.repertoire = roaming_messages.repertoire_of(message, len(self._body.external))
        except InputError as error:
            self.warn_once("repertoire", f"Repertoire refused. {error}")

    def _adapt(self, message: msg.FloorContext) -> None:
        self._adapted_at = time.monotonic()
        traction = Traction._make(getattr(message, name) for name in Traction._fields)
        self._adapter.traction = traction if math.isfinite(sum(traction)) else Traction()

    def _head_for(self, message: PointStamped) -> None:
        if math.isfinite(message.point.x + message.point.y):
            self._body.senses.head_for(complex(message.point.x, message.point.y))
