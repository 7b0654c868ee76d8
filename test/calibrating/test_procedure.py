"""Calibration on MuJoCo rigs, and life afterwards."""

from contextlib import closing

import numpy as np
import pytest

from anticipatory_learning.calibrating.session import calibrate
from anticipatory_learning.devices import so101, sts3215
from anticipatory_learning.devices.calibration import Calibration
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.errors import DeviceError, InputError
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.rig import Rig
from anticipatory_learning.worlds.rig_calibration import SimulatedBench
from anticipatory_learning.worlds.rig_robot import RigRobot
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings

NORTH, EAST, SOUTH, WEST = range(4)
REVERSED = [-1, 1, -1, -1, -1, 1]


def wander(robot, laps):
    return [robot.step(action).after for action in [EAST, EAST, SOUTH, SOUTH, WEST, WEST, NORTH, NORTH] * laps]


def test_a_hard_rig_with_reversed_joints_is_worked_out_and_a_knock_or_a_freeze_is_noticed():
    wired = Calibration(SIMULATED_CALIBRATION.servos, REVERSED)
    with closing(Rig(RigSettings(seed=101, hard=True), Table(), MotionSettings(), wired)) as rig:
        found = calibrate(SimulatedBench(rig), {})
        assert found["joint_directions"] == REVERSED
        assert found["table_height"] == pytest.approx(rig.scenery.table_offset, abs=0.003)
        assert set(found["colours"]) == {"pink", *rig.scenery.blocks}
        robot = RigRobot(rig, found)
        assert rig.meddle("blue")
        wander(robot, 1)
        vision = robot.eyes.vision
        assert {(vision.colours[b.colour], c) for c, b in vision.resting.items()} == {
            (b.colour, b.cell) for b in rig.blocks()
        }

        picture, still = rig.picture, rig.picture()
        rig.picture = lambda: still
        for _ in range(10):
            robot.tick()
        with pytest.raises(DeviceError, match="frozen"):
            robot.step(EAST)
        rig.picture = picture
        while robot.eyes.trouble:
            robot.tick()
        rig.model.cam_pos[0, 0] += 0.035
        with pytest.raises(DeviceError, match="camera has moved"):
            wander(robot, 2)


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (
            lambda rig: rig.model.geom_rgba.__setitem__(rig.model.geom_rgba[:, 0] == np.float32(0.85), 0.3),
            "follow the marker",
        ),
        (lambda rig: rig.data.qpos.__setitem__(6, 0.8), "sees no block"),
        (lambda rig: rig.model.cam_pos.__setitem__((0, 1), 0.16), "runs off the left"),
    ],
)
def test_a_poor_view_is_refused_with_advice_and_the_arm_is_put_down(spoil, advice):
    with closing(Rig(RigSettings(), Table(), MotionSettings())) as rig:
        spoil(rig)
        with pytest.raises(InputError, match=advice):
            calibrate(SimulatedBench(rig), {})
        assert [servo[sts3215.TORQUE] for servo in rig.bus.servos] == [0] * 6
        assert rig.data.qpos[1] < -1.6


def test_an_arm_found_in_mid_air_is_not_dropped_when_the_camera_freezes():
    with closing(Rig(RigSettings(), Table(), MotionSettings())) as rig:
        RigRobot(rig, RigSettings().camera_parameters(Table())).percept()
        still, said, height = rig.picture(), [], so101.tip(rig.data.qpos[:6])[2]
        rig.picture = lambda: still
        with pytest.raises(DeviceError, match="frozen"):
            calibrate(SimulatedBench(rig), {}, say=said.append)
        for _ in range(50):
            rig.advance()
        assert "holds" in said[-1] and so101.tip(rig.data.qpos[:6])[2] == pytest.approx(height, abs=0.02)
