"""The arm_driver node: the only process that talks to the servos."""

import math
import time
from array import array
from pathlib import Path

from anticipatory_robot.msg import MotorState, Pain
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool
from trajectory_msgs.msg import JointTrajectory

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.arm import Arm
from anticipatory_learning.devices.calibration import read_calibration
from anticipatory_learning.devices.parking import park_for_exit
from anticipatory_learning.devices.servo_bus import ServoBus, open_port
from anticipatory_learning.devices.settings import CONTROL_PERIOD, ArmSettings, MotionSettings
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros import isolation, messages
from anticipatory_learning.ros.node import LATCHED, StackNode, interrupted_again, run_node
from anticipatory_learning.safety import pain
from anticipatory_learning.safety.commands import well_formed
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.table import Table


class ArmDriverNode(StackNode):
    def __init__(self) -> None:
        super().__init__("arm_driver")
        self._settings = settings = self.settings(ArmSettings)
        self._claim = isolation.claim_namespace(self.get_namespace())
        deadline = time.monotonic() + settings.port_patience
        while not Path(settings.port).exists() and time.monotonic() < deadline and not self.stopping:
            time.sleep(0.02)
        self._port = open_port(settings.port, settings.reply_timeout)
        self._emulated = Path(settings.port).resolve().is_relative_to("/dev/pts")
        calibration = read_calibration(settings.calibration, settings.joint_directions)
        self._arm = Arm(
            ServoBus(self._port), calibration, settings, self.settings(MotionSettings), self.settings(Table)
        )
        self._pain, self._heard = pain.Pain(), -math.inf
        self._holding: bool | None = None
        self._motor_states = self.create_publisher(MotorState, "motor_state", 20)
        self._joint_states = self.create_publisher(JointState, "joint_states", 10)
        self._grips = self.create_publisher(Bool, "holding", LATCHED)
        # Waiting messages are handled in this order, and a command may follow the end of a reflex.
        self.create_subscription(Pain, "pain", self._feel, 20)
        self.create_subscription(JointTrajectory, "joint_command_safe", self._command, 5)
        self.create_timer(CONTROL_PERIOD, self._tick)
        self.every(settings.watchdog_timeout / 10, self._obey)

    def close(self) -> None:
        simulated_time = self.get_parameter("use_sim_time").value
        sleep = (lambda _: None) if simulated_time else time.sleep
        if warning := park_for_exit(self._arm, self._pain, self.settings(SafetySettings), sleep, interrupted_again):
            self.get_logger().warning(warning)
        self._port.close()

    def _feel(self, message: Pain) -> None:
        self._pain, self._heard = messages.pain_of(message), time.monotonic()
        self._obey()

    def _obey(self) -> None:
        silent = time.monotonic() - self._heard > self._settings.watchdog_timeout
        self.warn_once(
            "watchdog",
            "The watchdog is silent, so the arm holds: start it again." * (silent and self._arm.powered),
        )
        self._arm.obey(pain.Reflex.HOLD if silent else self._pain.reflex)

    def _command(self, message: JointTrajectory) -> None:
        try:
            if not self._emulated and ("arm_simulator", self.get_namespace()) in self.get_node_names_and_namespaces():
                raise InputError("A simulator shares this real arm's namespace: stop it, or give it another.")
            trajectory = well_formed(*messages.trajectory_parts(message), self._arm.goal)
        except InputError as error:
            self.warn_once("command", f"Command refused. {error}")
        else:
            self._arm.follow(trajectory, messages.nanoseconds(message.header.stamp))

    def _tick(self) -> None:
        motors = self._arm.tick(self.get_clock().now().nanoseconds / 1e9)
        if motors.holding != self._holding:
            self._holding = motors.holding
            self._grips.publish(Bool(data=motors.holding))
        state = messages.motor_message(motors)
        self._motor_states.publish(state)
        if self._joint_states.get_subscription_count() and not math.isnan(sum(state.position)):
            self._joint_states.publish(
                JointState(header=state.header, name=so101.NAMES, position=array("d", state.position))
            )


def main() -> int:
    return run_node(ArmDriverNode)


if __name__ == "__main__":
    raise SystemExit(main())
