"""The executor on a guarded, emulated Create 2."""

import math

import pytest

from anticipatory_learning.acting.base_body import BaseBody
from anticipatory_learning.acting.executor import Executor
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.create_body import Pack
from anticipatory_learning.worlds.create_robot import CreateRobot
from anticipatory_learning.worlds.floor import Floor, Pose, Post

NORTH, EAST, SOUTH, WEST = range(4)


class Walker:
    def __init__(self, **world):
        self.robot, self.steps = CreateRobot(**world), []
        self.body = BaseBody(self.robot.watchdog.command, Table(), ExecutorSettings())
        self.executor = Executor(self, self.body, ExecutorSettings(), camera=False)
        self.record, self.invite = self.steps.append, lambda _: None

    def wait_for(self, reason):
        pass

    def step(self, action):
        count, began = len(self.steps), self.robot.emulator.time
        while len(self.steps) == count:
            assert self.robot.emulator.time < began + 400, self.robot.pain
            self.executor.feel(self.robot.tick())
            if state := self.robot.driver.state:
                self.body.sense(state)
                self.executor.sense()
            if len(self.steps) == count:
                self.executor.choose(action)
        return self.steps[-1]


def cell(percept):
    return divmod(percept.cells.index(1), 5)[::-1]


def test_it_walks_a_square_and_stays_on_its_grid():
    walker = Walker()
    cells = [cell(walker.step(action).after) for action in (NORTH, EAST, SOUTH, WEST, WEST, WEST, WEST)]
    assert cells == [(2, 1), (3, 1), (3, 2), (2, 2), (1, 2), (0, 2), (0, 2)]
    assert walker.robot.body.pose[:2] == pytest.approx((1.5, 2.1), abs=0.06)


@pytest.mark.parametrize(
    ("world", "cause"),
    [({"floor": Floor(posts=(Post(2, 1.5, 0.15),))}, "bump"), ({"pose": Pose(2.85, 0.6, 0)}, "cliff")],
)
def test_a_step_that_hurts_is_recorded_from_the_cell_where_it_began(world, cause):
    step = Walker(**world).step(NORTH)
    assert (step.completed, step.pain_cause, cell(step.after), step.hurt > 0) == (False, cause, (2, 2), True)


def test_it_leaves_a_dock_that_it_starts_on_and_comes_back_to_work_after_charging():
    walker = Walker(pose=Floor().dock, pack=Pack(0.05, 0.4))
    steps = [walker.step(action) for action in (SOUTH, NORTH) * 8]
    assert all(step.completed for step in steps) and walker.robot.body.pack.share > 0.4
    assert math.dist(walker.robot.body.pose[:2], (0.5, 1.5)) < 0.35
