"""The watchdog node: every command passes through it, and its pain messages keep the driver going."""

import math
import time
from collections.abc import Callable
from concurrent.futures import wait
from functools import partial
from typing import Any

from anticipatory_robot import msg
from diagnostic_msgs.msg import DiagnosticArray
from std_msgs.msg import Empty, Header
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from anticipatory_learning.devices.settings import VelocitySettings
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros import base_messages, diagnostics, isolation, messages
from anticipatory_learning.ros.guards import GUARDS, Guard, Outputs
from anticipatory_learning.ros.node import LATCHED, NEWEST, StackNode, run_node
from anticipatory_learning.ros.telemetry import Telemetry
from anticipatory_learning.safety.create_watchdog import CreateWatchdog
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import LatchSettings, SafetySettings
from anticipatory_learning.storage.latch import LatchStore

_TICK, _HEARTBEAT, _REPORT = 0.025, 0.05, 1.0  # s of the steady clock
_ROBOT_HEARTBEAT = 0.1  # s of robot time, which may run much faster
_EXECUTOR_REACTION, _BACKLOG, _INTRODUCTIONS = 0.5, 0.05, 1.0  # s


class WatchdogNode(StackNode):
    def __init__(self) -> None:
        super().__init__("watchdog")
        self._settings = self.settings(SafetySettings)
        paths = [self.run_directory.latch] if self.run_directory else []
        self._store = LatchStore(
            paths + [isolation.latch_file(self.get_namespace())] * self.settings(LatchSettings).keep_latch
        )
        self._outputs = Outputs(self)
        self._guard = Guard(self._outputs, self._store.latch)
        self._told = Pain()
        self._told_at = self._beat_at = self._reported_at = self._user_until = self._deaf_until = -math.inf
        self._judged_at, self._adopted_at = time.monotonic(), math.inf
        self._pains = self.create_publisher(msg.Pain, "pain", LATCHED)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._telemetry = Telemetry(self, self._adopt)
        twist = base_messages.twist_type(self.settings(VelocitySettings).stamped_cmd_vel)
        self.create_subscription(twist, "cmd_vel", partial(self._command, self._drive), NEWEST)
        self.create_subscription(JointTrajectory, "joint_command", partial(self._command, self._move), 5)
        self.create_subscription(Empty, "executor_heartbeat", lambda _: self._guard.watchdog.hear_executor(), NEWEST)
        for order in (self._stop, self._resume, self._dock, self._undock):
            self.create_service(Trigger, f"~/{order.__name__.strip('_')}", partial(self._serve, order))
        self.every(_TICK, self._judge)

    def close(self) -> None:
        ending = Pain(0, "stale", "watchdog", "The watchdog has ended: start it again.", Reflex.HOLD)
        pain = self._guard.watchdog.pain  # a driver that is ending too must know why it was stopped
        last = pain if pain.reflex in (Reflex.HOLD, Reflex.RELAX, Reflex.LEAVE_CHARGER) else ending
        self._pains.publish(messages.pain_message(last, self._guard.watchdog.time))
        self._guard.enforce(ending, heartbeat=True)
        self._store.close()
        time.sleep(_HEARTBEAT)  # in which a lost message is sent again

    def _adopt(self, body: str) -> Callable[[Any], None]:
        self._guard = guard = GUARDS[body](self._outputs, self._guard.watchdog.latch)
        cooled = math.exp(min(self._store.stored_at - time.time(), 0) / self._settings.heat_time)
        for winding in guard.watchdog.windings:
            winding.share = self._store.heat.get(winding.name, 0) * cooled

        def sense(message: Any) -> None:
            guard.sense(message)
            self._adopted_at = min(self._adopted_at, time.monotonic())
            self._judge()

        return sense

    def _judge(self) -> None:
        watchdog, now, told = self._guard.watchdog, self._wake(), self._told
        pain = watchdog.pain
        news = (pain.reflex, pain.explanation, pain.latched) != (told.reflex, told.explanation, told.latched)
        beat = now - self._beat_at >= _HEARTBEAT - _TICK / 3
        if news or beat or abs(watchdog.time - self._told_at) >= _ROBOT_HEARTBEAT - 1e-6:
            self._told, self._told_at, self._beat_at, beat = pain, watchdog.time, now, True
            self._pains.publish(messages.pain_message(pain, watchdog.time, watchdog.levels))
        self._guard.enforce(pain, beat)
        if news or now - self._reported_at >= _REPORT:
            self._reported_at = now
            self._report(pain)

    def _wake(self) -> float:
        """Commands that queued up while this process was frozen are stale."""
        now = time.monotonic()
        if now - self._judged_at > self._settings.command_timeout:
            self._deaf_until = now + _BACKLOG
        self._judged_at = now
        return now

    def _report(self, pain: Pain) -> None:
        watchdog, acquainted = self._guard.watchdog, time.monotonic() - self._adopted_at
        self._store.keep(watchdog.latch, {winding.name: winding.share for winding in watchdog.windings})
        self.warn_once("latch", self._store.trouble)
        if acquainted >= 0 or pain.latched:  # silence before the driver has started is no news
            self.warn_once("pain", pain.explanation)
        if acquainted >= _INTRODUCTIONS and (missing := watchdog.missing):
            self.warn_once(
                "missing", f"Guarding {self._guard.title}. Its telemetry gives no protection for: {'; '.join(missing)}."
            )
        self._check_twist_type()
        status = diagnostics.statuses(watchdog, pain, self.get_fully_qualified_name().lstrip("/"))
        self._diagnostics.publish(DiagnosticArray(header=Header(stamp=self.get_clock().now().to_msg()), status=status))

    def _check_twist_type(self) -> None:
        """DDS would only drop such commands in silence."""
        stamped = self.settings(VelocitySettings).stamped_cmd_vel
        for publisher in self.get_publishers_info_by_topic(self.resolve_topic_name("cmd_vel")):
            if publisher.topic_type.endswith("Stamped") != stamped:
                text = f"cmd_vel carries {publisher.topic_type}: set stamped_cmd_vel: {str(not stamped).lower()}."
                self.warn_once("twist", text)

    def _command(self, obey: Callable[[Any], None], message: Any) -> None:
        if self._wake() < self._deaf_until:
            return
        try:
            obey(message)
        except InputError as error:
            self.warn_once("command", f"Command refused. {error}")
        else:
            self.warn_once("command", "")
        self._judge()

    def _drive(self, message: Any) -> None:
        self._guard.drive(base_messages.velocity_of(message))

    def _move(self, message: JointTrajectory) -> None:
        by_executor = message.header.frame_id == messages.EXECUTOR_FRAME
        if by_executor and time.monotonic() < self._user_until:
            return  # sent before the executor heard of the user's
        self._guard.move(message, by_executor)
        if not by_executor:
            self._user_until = time.monotonic() + _EXECUTOR_REACTION

    def _serve(self, order: Callable[[], str], _: Any, response: Any) -> Any:
        try:
            response.message, response.success = order(), True
        except InputError as error:
            response.message = str(error)
        storing = self._store.keep(self._guard.watchdog.latch, {})
        self._judge()
        wait([storing] if storing else [], _HEARTBEAT)
        return response

    def _stop(self) -> str:
        self._guard.watchdog.stop()
        return "Stopped. The robot holds until `anticipate resume`."

    def _resume(self) -> str:
        self._guard.watchdog.resume()
        if (pain := self._guard.watchdog.pain).reflex is not Reflex.NONE:
            raise InputError(f"Still held. {pain.explanation}")
        return "Resumed."

    def _dock(self) -> str:
        self._create().dock()
        return "Going to the dock."

    def _undock(self) -> str:
        (watchdog := self._create()).undock()
        return watchdog.pain.explanation or "The robot is not on its dock."

    def _create(self) -> CreateWatchdog:
        if not isinstance(watchdog := self._guard.watchdog, CreateWatchdog):
            raise InputError("Only a Create 2 can dock and undock, and none has been heard: start base_driver.")
        return watchdog


def main() -> int:
    return run_node(WatchdogNode, light=True)


if __name__ == "__main__":
    raise SystemExit(main())
