"""Random hard rigs, in one process: calibrate, learn from nothing, then five goals, judged by the simulator."""

import math
from contextlib import closing
from dataclasses import replace
from random import Random
from typing import NamedTuple

from anticipatory_learning.acting.settings import ACTIONS
from anticipatory_learning.calibrating.session import calibrate
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.errors import AnticipateError
from anticipatory_learning.rules import percepts
from anticipatory_learning.rules.apprentice import Apprentice
from anticipatory_learning.rules.pursuit import NoRoute, Pursuit
from anticipatory_learning.rules.settings import LearningSettings, RuleSettings
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.rig import Rig
from anticipatory_learning.worlds.rig_calibration import SimulatedBench
from anticipatory_learning.worlds.rig_robot import RigRobot
from anticipatory_learning.worlds.rig_settings import RigSettings

GOALS, ROBOT_SECONDS, LONGEST_STEP = 5, 600, 10


class Outcome(NamedTuple):
    reached: int
    calibration_seconds: float
    robot_seconds: float
    notes: list


def hard_rig(seed):
    with closing(Rig(RigSettings(seed=seed, hard=True), Table(), MotionSettings())) as rig:
        reached, notes, calibrated, learnt = 0, [], math.nan, math.nan
        try:
            found = calibrate(SimulatedBench(rig), {})
            calibrated, robot, random = rig.time, RigRobot(rig, found), Random(seed)
            apprentice = Apprentice(robot.percept(), ACTIONS, RuleSettings(), None)
            while rig.time < ROBOT_SECONDS - LONGEST_STEP:
                action = apprentice.learner.act(percepts.observation_of(robot.percept()))
                if apprentice.learner.finished:
                    break
                step(robot, apprentice, action)
            learnt = rig.time
            for goal in range(GOALS):
                if trouble := deliver(robot, apprentice, random, meddled=goal % 2 == 0):
                    notes.append(trouble)
                reached += not trouble
        except AnticipateError as error:
            notes.append(str(error))
        return Outcome(reached, calibrated, learnt, notes)


def step(robot, apprentice, action):
    apprentice.learn(replace(robot.step(action), number=apprentice.experiences + 1))


def deliver(robot, apprentice, random, meddled=False, name=""):
    """What went wrong, if anything. Somebody may move the block on the way."""
    rig, blocks = robot.rig, robot.rig.blocks()
    block = random.choice(blocks)
    cell = random.choice(
        [c for c in Table().cells() if math.dist(c, block.cell) > 1 and all(b.cell != c for b in blocks)]
    )
    try:
        goal = percepts.goal_of(robot.percept(), name or block.colour, *cell)
        pursuit = Pursuit(apprentice.learner, goal, LearningSettings().most_replans)
        while (action := pursuit.next_action(percepts.observation_of(robot.percept()))) is not None:
            meddled = meddled and not (pursuit.steps and rig.meddle(block.colour, [cell]))
            step(robot, apprentice, action)
            pursuit.taken()
    except (NoRoute, ValueError) as error:
        return f"{block.colour} to {cell}: {error}"
    delivered = any(b.colour == block.colour and b.cell == cell and b.resting for b in rig.blocks())
    return "" if delivered else f"{block.colour} is wrongly believed to be at {cell}"
