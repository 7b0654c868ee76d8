"""Between a mobile base's ROS messages and its plain data."""

import math
from typing import Any

from anticipatory_robot import msg
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Header

from anticipatory_learning.devices.base_state import BaseState, Battery, Supply, Velocity, believed
from anticipatory_learning.devices.open_interface import TRACK
from anticipatory_learning.errors import InputError

_STATUS = {
    Supply.BATTERY: BatteryState.POWER_SUPPLY_STATUS_DISCHARGING,
    Supply.WAITING: BatteryState.POWER_SUPPLY_STATUS_NOT_CHARGING,
    Supply.CHARGING: BatteryState.POWER_SUPPLY_STATUS_CHARGING,
    Supply.FULL: BatteryState.POWER_SUPPLY_STATUS_FULL,
}
_SUPPLY = {status: supply for supply, status in _STATUS.items()}
_GOOD, _FAILING = BatteryState.POWER_SUPPLY_HEALTH_GOOD, BatteryState.POWER_SUPPLY_HEALTH_UNSPEC_FAILURE
_PLAIN = BaseState._fields[:-1]
_VARIANCES = (1e-3, 1e-3, 1e6, 1e6, 1e6, 1e-2)  # wheels say nothing of height, roll or pitch
_COVARIANCE = [_VARIANCES[row] * (row == column) for row in range(6) for column in range(6)]


def twist_type(stamped: bool) -> type:
    return TwistStamped if stamped else Twist  # type: ignore[no-any-return]


def twist_message(velocity: Velocity, header: Header | None) -> Any:
    twist = Twist()
    twist.linear.x, twist.angular.z, twist.linear.y = map(float, velocity)
    return TwistStamped(header=header, twist=twist) if header else twist


def velocity_of(message: Any) -> Velocity:
    twist = getattr(message, "twist", message)
    return Velocity(twist.linear.x, twist.angular.z, twist.linear.y)


def battery_message(battery: Battery, header: Header) -> BatteryState:
    return BatteryState(
        header=header,
        voltage=battery.voltage,
        temperature=battery.temperature,
        current=battery.current,
        charge=battery.share * battery.capacity,
        capacity=battery.capacity,
        design_capacity=math.nan,
        percentage=battery.share,
        power_supply_status=_STATUS[battery.supply],
        power_supply_health=_FAILING if battery.faulty else _GOOD,
        present=True,
    )


def battery_of(message: BatteryState, full_percentage: float = 1.0) -> Battery:
    """Drivers leave what they cannot measure as NaN, or carelessly as zero."""
    share = message.percentage / full_percentage if full_percentage else math.nan
    if not abs(share) > 0 and message.capacity > 0 and math.isfinite(message.charge):
        share = message.charge / message.capacity
    return Battery(
        message.voltage or math.nan,
        message.current,
        message.temperature,
        message.capacity or math.nan,
        believed(share),
        _SUPPLY.get(message.power_supply_status, Supply.BATTERY),
        message.power_supply_health > _GOOD,
    )


def base_message(state: BaseState, header: Header) -> msg.BaseState:
    return msg.BaseState(header=header, battery=battery_message(state.battery, header), **dict(zip(_PLAIN, state)))


def base_of(message: msg.BaseState) -> BaseState:
    return BaseState._make([*(getattr(message, name) for name in _PLAIN), battery_of(message.battery)])


def odometry_message(state: BaseState, earlier: BaseState, header: Header, base_frame: str) -> Odometry:
    odometry = Odometry(header=header, child_frame_id=base_frame)
    pose, twist = odometry.pose.pose, odometry.twist.twist
    pose.position.x, pose.position.y = state.x, state.y
    pose.orientation.z, pose.orientation.w = math.sin(state.heading / 2), math.cos(state.heading / 2)
    if elapsed := state.running_time - earlier.running_time:
        left, right = state.left_travel - earlier.left_travel, state.right_travel - earlier.right_travel
        twist.linear.x, twist.angular.z = (left + right) / 2 / elapsed, (right - left) / TRACK / elapsed
    odometry.pose.covariance = odometry.twist.covariance = _COVARIANCE
    return odometry


def odometry_state(message: Odometry, time: float, earlier: BaseState | None, commanded: Velocity) -> BaseState:
    """Another base's state. Its wheels' travel is made up from its pose, or from its twist where it gives none."""
    pose, measured = message.pose.pose, velocity_of(message.twist)
    x, y, turned = pose.position.x, pose.position.y, pose.orientation
    heading = math.atan2(
        2 * (turned.w * turned.z + turned.x * turned.y), 1 - 2 * (turned.y * turned.y + turned.z * turned.z)
    )
    if not math.isfinite(x + y + heading):
        raise InputError("The pose on odom is not finite, so it counts as none.")
    earlier = earlier or BaseState(time, x, y, heading)
    sign = math.copysign(1, commanded.speed)
    course = heading + math.atan2(sign * commanded.sideways, abs(commanded.speed))
    distance = (x - earlier.x) * math.cos(course) + (y - earlier.y) * math.sin(course)
    moved = Velocity(distance, math.remainder(heading - earlier.heading, math.tau))
    if x == y == heading == 0 and all(map(math.isfinite, measured)):
        moved = Velocity(*(part * (time - earlier.running_time) for part in measured))
    left, right = moved.wheels
    pace = Velocity(sign * math.hypot(commanded.speed, commanded.sideways), commanded.turn)
    return BaseState(time, x, y, heading, earlier.left_travel + left, earlier.right_travel + right, *pace.wheels)
