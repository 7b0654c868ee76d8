"""The viability space: the limits that the watchdog enforces."""

from dataclasses import dataclass

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.settings import Settings, setting

BODIES = ("auto", "create2", "so101", "base", "arm")


@dataclass(frozen=True)
class SafetySettings(Settings):
    telemetry_timeout: float = setting(0.16, "The robot stops when its telemetry is unheard this long (s).", 0.1, 10)
    command_timeout: float = setting(0.2, "The same for cmd_vel, and for an executor in mid-motion (s).", 0.1, 10)
    trip_pause: float = setting(1.0, "How long the robot holds after a stall or an over-current (s).", 0.1, 60)
    trips_to_latch: int = setting(3, "This many of those within a minute stop it until it is resumed.", 1, 20)
    current_time: float = setting(0.3, "How long a motor may draw more than its most current (s).", 0.03, 5)
    heat_time: float = setting(60.0, "The time constant with which a motor's I squared t builds and fades (s).", 1, 600)
    stall_time: float = setting(0.16, "A joint that strains this long without progress has stalled (s).", 0.06, 1)
    stall_current: float = setting(0.65, "Above this, a joint far from its goal is straining (A).", 0.1, 3)
    servo_rated_current: float = setting(0.9, "What a servo can draw for ever; more makes it rest (A).", 0.1, 3)
    servo_most_current: float = setting(2.0, "What it may exceed for current_time only (A).", 0.2, 5)
    servo_voltages: tuple[float, ...] = setting((4.2, 14.0), "The arm holds outside this supply range (V).", 0, 30, 2)
    resume_temperature: float = setting(45.0, "A hot arm carries on below this (C).", 20, 60)
    rest_temperature: float = setting(55.0, "The arm parks to cool at this (C).", 25, 65)
    stop_temperature: float = setting(65.0, "The torque goes off at once at this (C).", 30, 70)

    def __post_init__(self) -> None:
        super().__post_init__()
        _must_rise(self, "resume_temperature", "rest_temperature", "stop_temperature")
        _must_rise(self, "servo_rated_current", "servo_most_current")
        if self.servo_voltages[0] + 1 > self.servo_voltages[1]:
            raise InputError("servo_voltages must be the lowest and then the highest, at least 1 V apart.")


@dataclass(frozen=True)
class BaseLimits(Settings):
    max_speed: float = setting(0.2, "Faster commands are slowed to this; on a Create 2, for each wheel (m/s).", 0.03, 5)
    max_turn: float = setting(1.5, "The same for turning (rad/s).", 0.1, 10)
    wheel_stall_time: float = setting(0.09, "A wheel that lags badly for this long has stalled (s).", 0.045, 5)
    wheel_stall_current: float = setting(0.35, "Above this, a wheel that barely turns is straining (A).", 0.1, 5)
    least_acceleration: float = setting(0.4, "A free wheel gains speed at least this fast (m/s2).", 0.01, 10)
    wheel_rated_current: float = setting(0.5, "What a wheel can draw for ever; more makes it rest (A).", 0.1, 5)
    wheel_most_current: float = setting(1.2, "What it may exceed for current_time only (A).", 0.2, 10)
    empty_charge: float = setting(0.1, "A base that cannot dock by itself stops at this share of its charge.", 0, 0.9)
    home_charge: float = setting(0.3, "The robot goes to charge at this share.", 0.01, 0.9)
    full_charge: float = setting(0.8, "It carries on at this share.", 0.1, 1)
    foraging_time: float = setting(
        0.0,
        "A hungry robot may be driven for this long when its dock gives no current, or is not found (s).",
        0,
        3600,
    )
    most_charge: float = setting(1.1, "It leaves a charger that has put in this share of its capacity.", 1.01, 2)
    battery_voltages: tuple[float, ...] = setting(
        (), "Where it stops, goes to charge and leaves a charger (V). A Create 2 has 12.5, 13.5 and 18.", 0, 100, 3
    )
    battery_temperature: float = setting(50.0, "It leaves a charger, and rests, with its battery at this (C).", 30, 70)

    def __post_init__(self) -> None:
        super().__post_init__()
        _must_rise(self, "wheel_rated_current", "wheel_most_current")
        _must_rise(self, "empty_charge", "home_charge", "full_charge")
        if list(self.battery_voltages) != sorted(set(self.battery_voltages)):
            raise InputError("battery_voltages must rise: where to stop, to go and charge, and to leave the charger.")


@dataclass(frozen=True)
class BodySettings(Settings):
    body: str = setting("auto", "create2, so101, or any other base or arm. By default, whichever sends telemetry.")
    response_time: float = setting(0.3, "Another base or arm begins to follow a command within this (s).", 0, 5)
    battery_timeout: float = setting(5.0, "Another base stops when its battery_state ceases this long (s).", 0.1, 600)
    full_percentage: float = setting(1.0, "What its battery_state reports when full: 1, or wrongly 100.", 1, 100)
    joint_names: tuple[str, ...] = setting((), "Another arm's joints. By default, those in joint_states.")
    joint_limits: tuple[float, ...] = setting((), "The lowest and highest position of each of those.", -1000, 1000)
    gripper_joints: tuple[str, ...] = setting((), "Those that stop short on what they grasp, and so never stall.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.body not in BODIES:
            raise unknown("body", self.body, BODIES)
        if len(set(self.joint_names)) < len(self.joint_names):
            raise InputError("joint_names must name each joint once.")
        if self.joint_limits and len(self.joint_limits) != 2 * len(self.joint_names):
            raise InputError("joint_limits needs a lowest and a highest position for each of joint_names.")
        for name, (low, high) in self.limits.items():
            if low >= high:
                raise InputError(f"joint_limits gives {name} the range {low} to {high}: put the lowest first.")

    @property
    def limits(self) -> dict[str, tuple[float, float]]:
        return dict(zip(self.joint_names, zip(self.joint_limits[::2], self.joint_limits[1::2])))


@dataclass(frozen=True)
class LatchSettings(Settings):
    keep_latch: bool = setting(True, "Keep a stop in the ROS home folder too, so that it outlasts a new run_dir.")


def _must_rise(settings: Settings, *names: str) -> None:
    values = [getattr(settings, name) for name in names]
    if values != sorted(set(values)):
        raise InputError(f"{', '.join(names[:-1])} and {names[-1]} must rise in that order.")
