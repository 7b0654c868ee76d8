"""What the arm can find out by feel: which way three joints turn, and where the table is."""

from collections import deque

import numpy as np

from anticipatory_learning.calibrating.guarded_arm import GuardedArm
from anticipatory_learning.devices import paths, so101
from anticipatory_learning.devices.so101 import ELBOW, GRIPPER, LIFT, WRIST, Vector
from anticipatory_learning.devices.sts3215 import RADIANS_PER_TICK as TICK

_LOADED = [LIFT, ELBOW, WRIST]
_SWAY, _SWAY_SPEED, _LEAST_SAG = 0.12, 0.25, 0.7 * TICK  # rad, rad/s, rad
_APPROACH, _LOWEST = 0.012, -0.05  # m/s, m
_WINDOW, _STOPPED, _PRESSED = 15, 0.3, 0.005  # readings; of the commanded descent; m
FINGER_END = 0.006
"""How far the finger reaches beyond the point that the kinematics call its tip (m)."""


def reach_out(arm: GuardedArm) -> None:
    """To the middle of every joint's range, which is the same pose whichever way each one turns."""
    start = arm.arm.goal
    arm.move([half_raised(start), paths.with_joint(np.zeros(len(start)), GRIPPER, start[GRIPPER])])


def half_raised(pose: Vector) -> Vector:
    raised = pose.copy()
    raised[_LOADED] /= 2
    return raised


def directions_by_weight(arm: GuardedArm) -> list[int]:
    """Stretched out, these joints sag towards positive angles. Swaying both ways cancels their friction."""
    middle, sway = arm.arm.goal, np.zeros(len(so101.JOINTS))
    sway[_LOADED] = _SWAY
    sag = np.mean([arm.arm.sag for _ in arm.moving([middle + sway, middle - sway, middle], _SWAY_SPEED)], axis=0)
    directions = list(arm.directions)
    for joint in _LOADED:
        if abs(sag[joint]) >= _LEAST_SAG:  # or else the camera will tell whether the assumed one is wrong
            directions[joint] *= 1 if sag[joint] > 0 else -1
    return directions


def table_height(arm: GuardedArm, above: Vector) -> float | None:
    """Lowers the finger from this pose until it stops following, and lifts it again."""
    arm.move([above])
    poses = paths.vertical(above, _LOWEST)
    seconds = (so101.tip(above)[2] - so101.tip(poses[-1])[2]) / _APPROACH
    speed = np.abs(np.diff(poses, axis=0)).max(axis=1).sum() / seconds
    recent: deque[tuple[float, float]] = deque(maxlen=_WINDOW)
    least_lag = np.inf
    for count, motors in enumerate(arm.moving(poses, speed)):
        recent.append((so101.tip(motors.goal)[2], so101.tip(motors.position)[2]))
        (told_then, was), (told, height) = recent[0], recent[-1]
        if count > 2 * _WINDOW:
            least_lag = min(least_lag, height - told)
            if was - height < _STOPPED * (told_then - told) and height - told > least_lag + _PRESSED:
                arm.move([motors.position, *paths.vertical(motors.position, so101.tip(above)[2])])
                return float(was - FINGER_END)
    arm.move(paths.vertical(arm.arm.goal, so101.tip(above)[2]))
    return None
