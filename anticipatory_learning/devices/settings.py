"""Settings of the drivers."""

from dataclasses import dataclass

from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import Settings, setting

CONTROL_PERIOD = 0.02
"""Seconds of robot time between two readings of the servos."""


@dataclass(frozen=True)
class LinkSettings(Settings):
    port: str = setting("", "The robot's serial device.")
    port_patience: float = setting(0.0, "How long to wait at start for the port to appear (s).", 0, 600)
    watchdog_timeout: float = setting(0.16, "The robot stops when watchdog or driver is silent this long (s).", 0.1, 10)


@dataclass(frozen=True)
class BaseSettings(Settings):
    odom_frame: str = setting("odom", "The frame of the odometry.")
    nudge_awake: bool = setting(True, "Keep a charging robot awake by a blink of Safe mode every 30 s.")


@dataclass(frozen=True)
class VelocitySettings(Settings):
    stamped_cmd_vel: bool = setting(False, "cmd_vel and cmd_vel_safe carry TwistStamped instead of Twist.")


@dataclass(frozen=True)
class ArmSettings(Settings):
    calibration: str = setting("", "A LeRobot calibration file; by default the only one in LeRobot's folder.")
    confirmed: bool = setting(False, "You have checked joint_directions and table_height. Nothing moves until then.")
    joint_directions: tuple[int, ...] = setting((1,) * 6, "1 or -1 for each joint, from the base up.", -1, 1, 6)
    output: float = setting(0.5, "The arm's largest share of full drive.", 0.1, 1)
    hold_output: float = setting(0.35, "The same while stopped. It must still carry the arm.", 0.05, 1)
    gripper_output: float = setting(0.2, "The gripper's largest share of full drive.", 0.05, 0.5)
    reply_timeout: float = setting(0.03, "How long to wait for the servos to answer (s).", 0.005, 5)

    def __post_init__(self) -> None:
        super().__post_init__()
        if 0 in self.joint_directions:
            raise InputError("joint_directions has a 0, but each entry must be 1 or -1.")


@dataclass(frozen=True)
class MotionSettings(Settings):
    joint_speed: float = setting(0.9, "No joint is moved faster than this (rad/s).", 0.05, 3)
    jaw_opening: float = setting(0.3, "The gripper's angle when open (rad).", 0, 1.5)
    park_pan: float = setting(1.4, "Where the folded arm rests; positive is to its right (rad).", -1.9, 1.9)

    @property
    def parking_time(self) -> float:
        """Ample for the longest way to the parked pose (s)."""
        return 10 + 8 / self.joint_speed
