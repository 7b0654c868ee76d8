"""Learning from raw pictures, on a rig whose marker has the same colour as its block."""

import sys
from contextlib import closing
from random import Random
from typing import NamedTuple

from anticipatory_learning.acting.settings import ACTIONS
from anticipatory_learning.errors import AnticipateError
from anticipatory_learning.rules import percepts
from anticipatory_learning.rules.apprentice import Apprentice
from anticipatory_learning.rules.settings import RuleSettings
from anticipatory_learning.table import Table
from anticipatory_learning.vision.tracking import nearest_cell
from anticipatory_learning.worlds.rig_robot import RigRobot
from anticipatory_learning.worlds.rig_settings import RigSettings
from benchmarks.hard_rigs import deliver, step

ROBOT_SECONDS, GOALS, STEPS_BETWEEN_TRIALS = 1800, 3, 100


class Outcome(NamedTuple):
    seconds: float | None
    """Robot time until three goals in a row had been reached."""
    things_found_after: float
    hand_seen: float
    """The share of steps in which the hand was recognised in its cell, by its shape alone."""
    strokes: list


def raw_run(seed):
    random = Random(seed)
    settings = RigSettings(seed=seed, tape_colour="blue", camera_tilt=random.uniform(30, 45))
    robot, seen = RigRobot(settings, settings.camera_parameters(Table()) | {"perception": "shapes"}), []
    with closing(robot.rig) as rig:
        vision, seconds, formed = robot.eyes.vision, None, ROBOT_SECONDS
        try:
            while robot.percept().unformed and rig.time < ROBOT_SECONDS:
                robot.step(random.randrange(len(ACTIONS)))
            formed, apprentice = rig.time, Apprentice(robot.percept(), ACTIONS, RuleSettings(), None)
            while seconds is None and rig.time < ROBOT_SECONDS:
                for _ in range(STEPS_BETWEEN_TRIALS):
                    step(robot, apprentice, apprentice.learner.act(percepts.observation_of(robot.percept())))
                    hand = divmod(robot.percept().cells.index(1), Table().columns)[::-1]
                    seen.append(bool(vision.sight.marker) and nearest_cell(vision.sight.marker) == hand)
                if not any(deliver(robot, apprentice, random, name="shape1") for _ in range(GOALS)):
                    seconds = rig.time if rig.time <= ROBOT_SECONDS else None
        except AnticipateError as error:
            print(f"raw run {seed}: {error}", file=sys.stderr)
        strokes = ["+".join(stroke.kind for stroke in thing.program) for thing in vision.discovery.things]
        return Outcome(seconds, formed, sum(seen) / max(len(seen), 1), strokes)
