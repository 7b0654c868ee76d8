"""The check that every joint command passes on its way to the driver."""

from collections.abc import Sequence

import numpy as np

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import InputError, unknown

MOST_POINTS = 500
LONGEST_TIME = 600.0
_CHECK_EVERY, _FARTHEST = 0.1, 100.0  # rad
_MOST_CHECKS = 600  # the check runs between heartbeats, so it must stay short
_LIMIT_SLACK, _SLACK_WHEN_LOW = 0.01, 0.001  # rad, m


def checked_trajectory(
    names: Sequence[str],
    times: Sequence[float],
    points: Sequence[Sequence[float]],
    start: Vector,
    floor: float,
) -> Trajectory:
    """A well-formed command that keeps within the joints' limits and above the table, or the reason why not."""
    trajectory = well_formed(names, times, points, start)
    check_limits(so101.NAMES, trajectory, start, so101.LOW, so101.HIGH)
    _check_clearance(np.vstack([start, trajectory.points]), min(floor, so101.tip(start)[2] - _SLACK_WHEN_LOW))
    return trajectory


def check_limits(names: Sequence[str], trajectory: Trajectory, start: Vector, low: Vector, high: Vector) -> None:
    """An arm found past a limit may still be moved back."""
    least, most = np.minimum(low, start) - _LIMIT_SLACK, np.maximum(high, start) + _LIMIT_SLACK
    beyond = ((trajectory.points < least) | (trajectory.points > most)).any(axis=0)
    if beyond.any():
        joint = int(beyond.argmax())
        raise InputError(f"{names[joint]} must stay between {low[joint]} and {high[joint]} rad.")


def well_formed(
    names: Sequence[str],
    times: Sequence[float],
    points: Sequence[Sequence[float]],
    start: Vector,
    joints: Sequence[str] = so101.NAMES,
) -> Trajectory:
    """The command for all the joints, those not named staying as they are."""
    for name in names:
        if name not in joints:
            raise unknown("joint", name, joints)
    if not 0 < len(points) <= MOST_POINTS:
        raise InputError(f"It has {len(points)} points, but must have from 1 to {MOST_POINTS}.")
    if not 0 < len(set(names)) == len(names) or any(len(point) != len(names) for point in points):
        raise InputError("It must name each joint once, and give each a position in every point.")
    poses = np.tile(start, (len(points), 1))
    poses[:, [joints.index(name) for name in names]] = points
    if not (np.abs(poses) <= _FARTHEST).all():
        raise InputError(f"Its positions must be finite numbers, within {_FARTHEST:.0f} rad of zero.")
    if (np.diff(times, prepend=0) < 0).any() or times[-1] > LONGEST_TIME:
        raise InputError(f"Its times must rise from 0 to at most {LONGEST_TIME:.0f} s.")
    return Trajectory(np.array(times, dtype=float), poses)


def _check_clearance(poses: Vector, floor: float) -> None:
    counts = np.ceil(np.abs(np.diff(poses, axis=0))[:, : so101.GRIPPER].max(axis=1) / _CHECK_EVERY).astype(int)
    if counts.sum() > _MOST_CHECKS:
        raise InputError("It travels too far to be checked at once: send it in parts.")
    for here, there, count in zip(poses, poses[1:], counts):
        for step in range(1, count + 1):
            if so101.tip(here + (there - here) * step / count)[2] < floor:
                raise InputError("It would drive the fingertip into the table: keep it above table_height.")
