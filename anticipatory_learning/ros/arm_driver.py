"""The arm_driver node: the only process that talks to the servos."""

import math
import time
from array import array

from anticipatory_robot.msg import MotorState, Pain
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from anticipatory_learning.devices import so101, sts3215
from anticipatory_learning.devices.arm import Arm
from anticipatory_learning.devices.calibration import read_calibration
from anticipatory_learning.devices.parking import park_for_exit
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.settings import CONTROL_PERIOD, ArmSettings, MotionSettings
from anticipatory_learning.errors import DeviceError, InputError
from anticipatory_learning.ros import messages, readings
from anticipatory_learning.ros.driver import DriverNode
from anticipatory_learning.ros.node import interrupted_again, run_node
from anticipatory_learning.safety import pain
from anticipatory_learning.safety.commands import well_formed
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.table import Table

_ENTRUST_EVERY = 0.05  # s


class ArmDriverNode(DriverNode):
    def __init__(self) -> None:
        super().__init__("arm_driver")
        self._settings = self.settings(ArmSettings)
        self._link = self.connect(sts3215.BAUD_RATE, self._settings.reply_timeout)
        self._calibration = read_calibration(self._settings.calibration, self._settings.joint_directions)
        self._arm = self._meet_arm()
        self._pain, self._heard = pain.Pain(), -math.inf
        self._entrusted_at, self._entrusted_powered = -math.inf, False
        self._motor_states = self.create_publisher(MotorState, "motor_state", 20)
        self._joint_states = self.create_publisher(JointState, "joint_states", 10)
        self.create_subscription(Pain, "pain", self._feel, 20)
        self.create_subscription(JointTrajectory, "joint_command_safe", self._command, 5)
        self.create_timer(CONTROL_PERIOD, self._tick)
        if self.get_parameter("use_sim_time").value:
            self.every(self.wiring.watchdog_timeout / 10, self._obey)
            self.every(0.1, self._mend)  # a simulator that has started again waits for this

    def close(self) -> None:
        simulated_time = self.get_parameter("use_sim_time").value

        def sleep(seconds: float) -> None:
            self._link.entrust(self._arm.last_words)
            time.sleep(0 if simulated_time else seconds)

        if warning := park_for_exit(self._arm, self._pain, self.settings(SafetySettings), sleep, interrupted_again):
            self.get_logger().warning(warning)
        self._link.entrust(self._arm.last_words)
        self._link.close()

    def _meet_arm(self) -> Arm:
        motion, table = self.settings(MotionSettings), self.settings(Table)
        return Arm(ServoBus(self._link), self._calibration, self._settings, motion, table)

    def _mend(self) -> None:
        """What is plugged in again is checked afresh, since it may be another arm."""
        try:
            if self._link.mend():
                self._arm = self._meet_arm()
                if self._arm.powered:  # no stop could reach it until now
                    self._arm.hold()
        except DeviceError as error:
            self._link.close(str(error))
        self.warn_once("port", self._link.trouble)

    def _feel(self, message: Pain) -> None:
        self._pain, self._heard = messages.pain_of(message), time.monotonic()
        if self._pain.reflex is not self._arm.reflex and not self.stopping:
            self._obey()

    def _obey(self) -> None:
        silent = time.monotonic() - self._heard > self.wiring.watchdog_timeout
        self.warn_once(
            "watchdog",
            "The watchdog is silent, so the arm holds: start it again." * (silent and self._arm.powered),
        )
        self._arm.obey(pain.Reflex.HOLD if silent else self._pain.reflex)
        # Going limp is passed on at once, since older last words would turn the torque back on.
        if time.monotonic() - self._entrusted_at > _ENTRUST_EVERY or self._arm.powered != self._entrusted_powered:
            self._entrusted_at, self._entrusted_powered = time.monotonic(), self._arm.powered
            self._link.entrust(self._arm.last_words)

    def _command(self, message: JointTrajectory) -> None:
        try:
            if self.beside_a_simulator:
                raise InputError("A simulator shares this real arm's namespace: stop it, or give it another.")
            trajectory = well_formed(*messages.trajectory_parts(message), self._arm.goal)
        except InputError as error:
            self.warn_once("command", f"Command refused. {error}")
        else:
            self._arm.follow(trajectory, readings.nanoseconds(message.header.stamp))
            self._arm.set_off()

    def _tick(self) -> None:
        if self.stopping:
            self._arm.obey(pain.Reflex.HOLD)
            return
        self._mend()
        motors = self._arm.tick(self.get_clock().now().nanoseconds / 1e9)
        self._obey()
        state = messages.motor_message(motors)
        self._motor_states.publish(state)
        if self._joint_states.get_subscription_count() and not math.isnan(sum(state.position)):
            self._joint_states.publish(
                JointState(header=state.header, name=so101.NAMES, position=array("d", state.position))
            )


def main() -> int:
    return run_node(ArmDriverNode, light=True)


if __name__ == "__main__":
    raise SystemExit(main())
