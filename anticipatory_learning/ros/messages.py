"""Between ROS messages and the cores' plain data."""

from array import array
from collections.abc import Mapping, Sequence

import numpy as np
from anticipatory_robot import msg
from builtin_interfaces.msg import Duration, Time
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import InputError
from anticipatory_learning.percept import Experience, Percept
from anticipatory_learning.ros.readings import nanoseconds, seconds
from anticipatory_learning.safety.pain import Pain, Reflex

EXECUTOR_FRAME = "executor"
"""The frame_id of the executor's joint commands. Any other command is a user's, and comes first."""
WATCHDOG_FRAME = "watchdog"
"""That of the command with which the watchdog halts another arm."""
WHEEL_JOINTS = ["left_wheel", "right_wheel"]
_BILLION = 1_000_000_000
_MOTOR_ARRAYS = ("position", "goal", "load", "output_limit", "current", "voltage", "temperature")


def stamp_of(nanos: int) -> Time:
    return Time(sec=nanos // _BILLION, nanosec=nanos % _BILLION)


def header_at(time: float, frame: str = "") -> Header:
    return Header(stamp=stamp_of(round(time * _BILLION)), frame_id=frame)


def percept_message(percept: Percept, frame: str = "") -> msg.Percept:
    return msg.Percept(
        header=header_at(percept.time, frame),
        rows=percept.rows,
        columns=percept.columns,
        cells=array("B", percept.cells),
        seen=list(map(bool, percept.seen)),
        off_centre=np.array(percept.off_centre, dtype=np.float32),
        colours=list(percept.colours),
        feature_names=[feature.name for feature in percept.features],
        feature_sizes=[feature.size for feature in percept.features],
        features=[feature.value for feature in percept.features],
    )


def experience_message(experience: Experience, action_name: str) -> msg.Experience:
    return msg.Experience(
        header=header_at(experience.after.time),
        number=experience.number,
        before=percept_message(experience.before),
        action=experience.action,
        action_name=action_name,
        completed=experience.completed,
        after=percept_message(experience.after),
        pain=float(experience.pain),
        pain_cause=experience.pain_cause,
    )


def pain_message(pain: Pain, time: float, levels: Mapping[str, float] | None = None) -> msg.Pain:
    fields = vars(pain) | {"level": float(pain.level), "reflex": int(pain.reflex)}
    aches = {"variables": list(levels), "levels": array("f", levels.values())} if levels else {}
    return msg.Pain(header=header_at(time), **fields, **aches)


def pain_of(message: msg.Pain) -> Pain:
    reflex = Reflex(message.reflex) if message.reflex <= max(Reflex) else Reflex.HOLD
    return Pain(message.level, message.cause, message.source, message.explanation, reflex, message.latched)


def motor_message(motors: MotorState) -> msg.MotorState:
    return msg.MotorState(
        header=header_at(motors.time),
        name=so101.NAMES,
        faults=array("B", motors.faults),
        holding=motors.holding,
        busy=motors.busy,
        confirmed=motors.confirmed,
        last_command=stamp_of(motors.last_command),
        **{name: array("d", getattr(motors, name).tolist()) for name in _MOTOR_ARRAYS},
    )


def motors_of(message: msg.MotorState) -> MotorState:
    arrays = {name: np.array(getattr(message, name)) for name in _MOTOR_ARRAYS}
    if tuple(message.name) != so101.NAMES or any(
        len(values) != len(so101.NAMES) for values in (*arrays.values(), message.faults)
    ):
        raise InputError(f"A motor state needs one entry in every array for each of {', '.join(so101.NAMES)}.")
    return MotorState(
        time=seconds(message.header.stamp),
        faults=tuple(message.faults),
        holding=message.holding,
        busy=message.busy,
        confirmed=message.confirmed,
        last_command=nanoseconds(message.last_command),
        **arrays,
    )


def trajectory_message(trajectory: Trajectory, header: Header, names: Sequence[str] = so101.NAMES) -> JointTrajectory:
    points = []
    for time, pose in zip(trajectory.times.tolist(), trajectory.points.tolist()):
        whole, rest = divmod(round(time * _BILLION), _BILLION)
        points.append(
            JointTrajectoryPoint(positions=array("d", pose), time_from_start=Duration(sec=whole, nanosec=rest))
        )
    return JointTrajectory(header=header, joint_names=names, points=points)


def trajectory_parts(message: JointTrajectory) -> tuple[list[str], list[float], list[list[float]]]:
    """Joint names, times and positions, as they were sent."""
    times = [seconds(point.time_from_start) for point in message.points]
    return list(message.joint_names), times, [list(point.positions) for point in message.points]
