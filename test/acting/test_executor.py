"""The executor with the real driver, vision and physics, in one process."""

import numpy as np
import pytest

from anticipatory_learning.acting.settings import ACTIONS
from anticipatory_learning.table import Table
from anticipatory_learning.vision.eyes import Eyes
from anticipatory_learning.vision.frames import Frame
from anticipatory_learning.vision.grid import GridVision
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.worlds.rig_settings import RigSettings

NORTH, EAST, SOUTH, WEST, GRIP, RELEASE = range(len(ACTIONS))
SNAKE = [*[EAST] * 4, SOUTH, *[WEST] * 4, SOUTH] * 2 + [EAST] * 4
SNAKE_CELLS = [(x if y % 2 == 0 else 4 - x, y) for y in range(5) for x in range(5)]
TO_THE_BLOCK = [EAST, SOUTH, SOUTH, SOUTH, SOUTH]


def seen(percept):
    cells = {percept.colours[colour]: divmod(index, 5)[::-1] for index, colour in enumerate(percept.cells) if colour}
    assert len(cells) == np.count_nonzero(list(percept.cells))
    return cells | {feature.name: feature.value for feature in percept.features if feature.value}


def do(robot, *actions):
    experiences = [robot.step(action) for action in actions]
    assert all(experience.completed and experience.pain < 0.1 for experience in experiences)
    return seen(experiences[-1].after)


def test_the_hand_is_seen_in_each_cell_which_needs_the_parallax_correction(robot):
    corners = np.reshape(RigSettings().camera_parameters(Table())["corners"], (4, 2))
    flat, flat_right = GridVision(5, 5, corners), 0
    for action, cell in zip(SNAKE, SNAKE_CELLS[1:], strict=True):
        assert do(robot, action) == {"red": cell} | ({"beneath": 3} if cell == (1, 4) else {"blue": (1, 4)})
        flat_right += flat.see(robot.rig.picture()[..., ::-1])[cell[::-1]] == 1
    assert flat_right < 5


def test_the_block_is_gripped_and_put_down_in_every_cell(robot):
    do(robot, *TO_THE_BLOCK, GRIP, *[NORTH] * 4, WEST)
    for action, cell in zip(SNAKE, SNAKE_CELLS[1:], strict=True):
        assert do(robot, action) == {"red": cell, "carried": 3, "grip": 1}
        assert not robot.rig.blocks()[0].resting
        assert do(robot, RELEASE) == {"red": cell, "beneath": 3}
        assert robot.rig.blocks()[0].centre[:2] == pytest.approx(Table().point(*cell), abs=0.007)
        do(robot, GRIP)


def test_a_block_that_the_arm_hides_is_remembered(robot):
    do(robot, *TO_THE_BLOCK, GRIP, EAST, NORTH, NORTH, NORTH, RELEASE, SOUTH, SOUTH)
    percept = robot.step(SOUTH).after
    assert seen(percept) == {"red": (2, 4), "blue": (2, 1)}
    assert not percept.seen[5 + 2]


def test_only_friction_holds_the_block(robot):
    assert robot.rig.model.neq == 0
    robot.rig.model.geom_friction[:, 0] = 0.001
    do(robot, *TO_THE_BLOCK)
    robot.step(GRIP)
    for _ in range(100):
        robot.tick()
    assert robot.rig.blocks()[0].centre[2] < 0.015


def test_a_block_placed_off_centre_is_gripped_all_the_same(robot):
    robot.rig.data.qpos[6:8] += (0.008, -0.009)
    assert do(robot, *TO_THE_BLOCK, GRIP)["grip"] == 1


def test_a_block_that_has_slipped_down_in_the_jaws_is_put_down_all_the_same(robot):
    do(robot, *TO_THE_BLOCK, GRIP)
    robot.rig.data.qpos[8] -= 0.011
    assert do(robot, RELEASE) == {"red": (1, 4), "beneath": 3}


def test_impossible_actions_move_nothing_and_an_empty_grip_holds_nothing(robot):
    start, goal = seen(robot.percept()), robot.arm.goal.copy()
    assert do(robot, NORTH, WEST, RELEASE) == start
    assert (robot.arm.goal == goal).all()
    assert do(robot, GRIP) == start


def test_the_percept_is_taken_after_the_motion(robot):
    robot.executor.choose(EAST)
    robot.tick()
    while robot.arm.busy:
        robot.tick()
    stopped = robot.rig.time
    assert robot.percept().time > stopped


def test_a_stop_in_mid_step_teaches_nothing(robot):
    robot.executor.choose(EAST)
    for _ in range(10):
        robot.tick()
    robot.watchdog.stop()
    robot.tick()
    assert "anticipate resume" in robot.waiting_for
    robot.watchdog.resume()
    robot.percept()
    assert not robot.experiences


def test_a_block_moved_by_someone_between_steps_is_no_result_of_an_action(robot):
    robot.rig.data.qpos[7] += 0.1
    for _ in range(20):
        robot.tick()
    assert seen(robot.step(EAST).before)["blue"] == (3, 4)


def test_an_arm_that_cannot_get_to_its_cell_says_so_and_stops_trying(robot):
    robot.arm.follow = lambda trajectory, number: sent.append(trajectory)
    sent = []
    robot.executor.choose(EAST)
    for _ in range(1500):
        robot.tick()
    assert (len(sent), "cannot get above its cell" in robot.waiting_for) == (4, True)


def test_vision_that_starts_again_recalls_a_block_that_the_hand_hides(robot):
    do(robot, *TO_THE_BLOCK)
    last, camera = robot.percept(), RigSettings().camera_parameters(Table())
    eyes = Eyes(VisionSettings.pick(camera), Table())
    eyes.vision.recall(last)
    gone = Frame(
        np.where(robot.rig.picture()[..., 2:] > 1.5 * robot.rig.picture()[..., :1], 20, robot.rig.picture()), "rgb8"
    )
    assert seen(eyes.look(gone, 0.0)) == {"red": (1, 4), "beneath": 3}
    assert seen(Eyes(VisionSettings.pick(camera), Table()).look(gone, 0.0)) == {"red": (1, 4)}
