"""The SO-101's geometry and kinematics, in metres and radians.

The figures are those of so101_new_calib.urdf in TheRobotStudio/SO-ARM100 (Apache-2.0).
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
_HALF = math.pi / 2


class Joint(NamedTuple):
    """Turns about its own z, after the fixed offset and roll, pitch and yaw."""

    name: str
    offset: tuple[float, float, float]
    rpy: tuple[float, float, float]
    low: float
    high: float


JOINTS = (
    Joint("shoulder_pan", (0.0388353, 0, 0.0624), (math.pi, 0, -math.pi), -1.91986, 1.91986),
    Joint("shoulder_lift", (-0.0303992, -0.0182778, -0.0542), (-_HALF, -_HALF, 0), -1.74533, 1.74533),
    Joint("elbow_flex", (-0.11257, -0.028, 0), (0, 0, _HALF), -1.69, 1.69),
    Joint("wrist_flex", (-0.1349, 0.0052, 0), (0, 0, -_HALF), -1.65806, 1.65806),
    Joint("wrist_roll", (0, -0.0611, 0.0181), (_HALF, 0.0486795, math.pi), -2.74385, 2.84121),
    Joint("gripper", (0.0202, 0.0188, -0.0234), (_HALF, 0, 0), -0.174533, 1.74533),
)
NAMES = tuple(joint.name for joint in JOINTS)
LOW = np.array([joint.low for joint in JOINTS])
HIGH = np.array([joint.high for joint in JOINTS])
PAN, LIFT, ELBOW, WRIST, ROLL, GRIPPER = range(6)
JAWS_CLOSED = JOINTS[GRIPPER].low
TIP_OFFSET = np.array([-0.0079, -0.000218, -0.0981274])
"""The inner face of the fixed finger, near its end, in the wrist_roll frame."""


def _turn(axis: int, angle: float) -> Vector:
    first, second = (axis + 1) % 3, (axis + 2) % 3
    rotation = np.eye(3)
    rotation[first, first] = rotation[second, second] = math.cos(angle)
    rotation[second, first] = math.sin(angle)
    rotation[first, second] = -math.sin(angle)
    return rotation


def _link(joint: Joint, angle: float) -> Vector:
    roll, pitch, yaw = joint.rpy
    link = np.eye(4)
    link[:3, :3], link[:3, 3] = _turn(2, yaw) @ _turn(1, pitch) @ _turn(0, roll) @ _turn(2, angle), joint.offset
    return link


# Each link's transform is linear in the cosine and the sine of its angle.
_AT_0, _AT_90, _AT_180 = (np.array([_link(j, angle) for j in JOINTS[:GRIPPER]]) for angle in (0, _HALF, math.pi))
_STEADY = (_AT_0 + _AT_180) / 2
_BY_COSINE, _BY_SINE = _AT_0 - _STEADY, _AT_90 - _STEADY
_NEXT, _LAST, _DAMPING = [1, 2, 0], [2, 0, 1], 1e-6 * np.eye(GRIPPER)


def _chain(angles: Vector) -> tuple[Vector, Vector, Vector, Vector]:
    """The tip, the hand's rotation, and each arm joint's position and axis."""
    own = np.asarray(angles)[:GRIPPER, None, None]
    frames = _STEADY + _BY_COSINE * np.cos(own) + _BY_SINE * np.sin(own)
    for index in range(1, GRIPPER):
        frames[index] = frames[index - 1].dot(frames[index])
    rotation = frames[-1, :3, :3]
    return frames[-1, :3, 3] + rotation.dot(TIP_OFFSET), rotation, frames[:, :3, 3], frames[:, :3, 2]


def tip(angles: Vector) -> Vector:
    return _chain(angles)[0]


def skeleton(angles: Vector) -> Vector:
    """Each joint's position, from the base up, and then the tip's."""
    position, _, origins, _ = _chain(angles)
    return np.vstack([origins, position])


def on_the_finger(angles: Vector, offset: Vector) -> Vector:
    """A point given from the tip, in the wrist_roll frame: x towards the jaw, z up the finger."""
    position, rotation, _, _ = _chain(angles)
    return np.asarray(position + rotation @ offset)


def tilt(angles: Vector) -> float:
    """How far the fingers point outwards from straight down."""
    return _HALF - float(angles[LIFT] + angles[ELBOW] + angles[WRIST])


def reach(target: Vector, lean: float, start: Vector, square_jaws: bool = True) -> Vector | None:
    """Angles near `start` that put the tip at the target with this tilt, or None if there are none.

    With `square_jaws` the jaws open along the base's y; without, the wrist keeps its roll.
    """
    angles = start.copy()
    for _ in range(40):
        position, rotation, origins, axes = _chain(angles)
        jaws = rotation[:, 0]
        error = np.array([*(target - position), lean - tilt(angles), -jaws[0] * square_jaws])
        if np.abs(error).max() < 2e-5:
            return angles
        jacobian = np.zeros((5, GRIPPER))
        arms = target - origins
        jacobian[:3] = (axes[:, _NEXT] * arms[:, _LAST] - axes[:, _LAST] * arms[:, _NEXT]).T  # np.cross is slower
        jacobian[3, LIFT:ROLL] = -1
        jacobian[4] = axes[:, 1] * jaws[2] - axes[:, 2] * jaws[1] if square_jaws else np.eye(GRIPPER)[ROLL]
        change = np.linalg.solve(jacobian.T @ jacobian + _DAMPING, jacobian.T @ error)
        angles[:GRIPPER] += change * min(1.0, 0.4 / np.abs(change).max())
        angles = angles.clip(np.minimum(LOW, start), np.maximum(HIGH, start))
    return None
