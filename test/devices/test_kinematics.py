import math

import numpy as np
import pytest

from anticipatory_learning.acting.arm_moves import ArmMoves
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.devices import paths, so101
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Table

TABLE, MOTION = Table(), MotionSettings()


@pytest.mark.parametrize(
    ("angles", "tip"),
    [
        ((0, 0, 0, 0, 0), (0.3914, 0, 0.2265)),
        ((0, 0, 0, math.pi / 2, 0), (0.2242, 0, 0.0751)),
        ((0.5, -0.3, 0.4, 1.0, 0), (0.2352, -0.1073, 0.0786)),
    ],
)
def test_the_tip_is_where_the_makers_model_has_it(angles, tip):
    assert so101.tip(np.array(angles)) == pytest.approx(tip, abs=1e-4)


def test_the_simulated_arm_has_the_same_geometry(robot):
    assert robot.rig.data.site("tip").xpos == pytest.approx(so101.tip(robot.rig.data.qpos), abs=1e-4)


def tips_along(start, poses):
    route = Trajectory.through(start, poses, 1.0)
    return np.array([so101.tip(route.at(time, start)) for time in np.linspace(0, route.times[-1], 80)])


@pytest.mark.parametrize("cell", TABLE.cells())
def test_waking_and_parking_pass_above_every_block(cell):
    parked = paths.parked(TABLE, MOTION)
    waking = ArmMoves(TABLE, MOTION, ExecutorSettings()).home(parked, cell, holding=False)
    assert so101.tip(waking[-1]) == pytest.approx((*np.add(TABLE.point(*cell), (0, -0.0165)), 0.045), abs=1e-4)
    tips = np.vstack(
        [tips_along(parked, waking), tips_along(waking[-1], paths.to_park(waking[-1], False, TABLE, MOTION))]
    )
    assert min(z for x, y, z in tips if TABLE.contains(TABLE.cell_at(x, y))) > TABLE.block_size + 0.015
    assert tips[:, 2].min() > 0


def test_a_grid_out_of_reach_is_refused():
    with pytest.raises(InputError, match=r"cannot reach cell .* cell_size"):
        ArmMoves(Table(cell_size=0.15), MOTION, ExecutorSettings())
