"""Paths that keep the hand clear of the table and of what stands on it."""

import math

import numpy as np

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.table import Table

HAND_DOWN = np.array([0, 0, 0, math.pi / 2, math.pi / 2, 0])
_STRIDE = 0.012  # m between points; in between, the tip strays from the line by under half a millimetre
_SWING_CLEARANCE = 0.04  # m above hover height, where a joint-space move cannot sweep a block away
_FOLDED = (-1.68, 1.58)  # shoulder_lift and elbow_flex, just short of their stops
_WRIST_RAISED = 0.2
_RESTING_GAP = 0.006


def with_joint(angles: Vector, joint: int, angle: float) -> Vector:
    changed = angles.copy()
    changed[joint] = angle
    return changed


def line(start: Vector, target: Vector, lean: float, square_jaws: bool = True) -> list[Vector]:
    """Poses that carry the tip straight to the target. It ends early where the arm cannot follow."""
    origin, first_lean = so101.tip(start), so101.tilt(start)
    count = math.ceil(float(np.linalg.norm(target - origin)) / _STRIDE)
    poses = [start]
    for share in np.linspace(0, 1, count + 1)[1:]:
        point = origin + share * (target - origin)
        pose = so101.reach(point, first_lean + share * (lean - first_lean), poses[-1], square_jaws)
        if pose is None:
            break
        poses.append(pose)
    return poses


def vertical(start: Vector, height: float) -> list[Vector]:
    """Straight up or down to a height in the base frame."""
    return line(start, np.array([*so101.tip(start)[:2], height]), so101.tilt(start), square_jaws=False)


def rise(start: Vector, table: Table) -> list[Vector]:
    """Out from among the blocks, to where the arm may swing."""
    hover = table.table_height + table.hover_height
    poses = vertical(start, hover) if so101.tip(start)[2] < hover else [start]
    # Bending the wrist outwards lifts the tip in any pose, even folded or at full stretch.
    while so101.tip(poses[-1])[2] < hover + _SWING_CLEARANCE and so101.tilt(poses[-1]) < math.pi / 2:
        wrist = poses[-1][so101.WRIST] - 0.1
        if wrist < so101.LOW[so101.WRIST]:
            break
        poses.append(with_joint(poses[-1], so101.WRIST, wrist))
    return poses


def parked(table: Table, motion: MotionSettings) -> Vector:
    """Folded beside the grid with the fingertips just off the table, so that it has nowhere to fall."""
    pose = np.array([motion.park_pan, *_FOLDED, _WRIST_RAISED, math.pi / 2, motion.jaw_opening])
    while so101.tip(pose)[2] > table.table_height + _RESTING_GAP and pose[so101.WRIST] < 1.3:
        pose[so101.WRIST] += 0.01
    return pose


def to_park(start: Vector, holding: bool, table: Table, motion: MotionSettings) -> list[Vector]:
    """A held block is put down first: a limp gripper would drop it."""
    poses = [start]
    if holding:
        poses += vertical(start, table.table_height + table.grasp_height)
    if holding or so101.tip(start)[2] < table.table_height + table.block_size:
        poses.append(with_joint(poses[-1], so101.GRIPPER, motion.jaw_opening))
    rest = parked(table, motion)
    if np.abs(start - rest)[: so101.ROLL].max() < 0.15:
        return poses
    return [*poses, *rise(poses[-1], table), with_joint(rest, so101.WRIST, _WRIST_RAISED), rest]
