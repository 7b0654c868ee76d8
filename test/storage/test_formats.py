"""Runs that real stacks wrote in each released format. They must open for ever, so never write them again."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from anticipatory_learning import Player
from anticipatory_learning.acting.settings import ACTIONS, RoamingSettings
from anticipatory_learning.brain.deliberation import Deliberation
from anticipatory_learning.brain.settings import DeliberationSettings
from anticipatory_learning.cli.main import main
from anticipatory_learning.context.floors import FloorSense
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.rules.apprentice import Apprentice
from anticipatory_learning.rules.navigation import Navigator
from anticipatory_learning.rules.settings import MapSettings, RuleSettings
from anticipatory_learning.storage import run_directory
from anticipatory_learning.storage.documents import FORMAT, read_document
from anticipatory_learning.storage.latch import LatchStore
from anticipatory_learning.table import Table
from anticipatory_learning.views.life import Life
from anticipatory_learning.worlds.arena import Arena
from anticipatory_learning.worlds.arena_settings import ArenaSettings
from anticipatory_learning.worlds.rig import Rig
from anticipatory_learning.worlds.rig_settings import RigSettings


@pytest.fixture(params=range(1, FORMAT + 1))
def opened(request, tmp_path):
    def open_run(stack):
        life = Life(shutil.copytree(Path(__file__).with_name(f"format_{request.param}") / stack, tmp_path / stack))
        life.run.check(life.rig)
        assert main(["report", str(life.run.path), "--output", str(tmp_path / "report.html")]) == 0
        return life

    return open_run


def test_an_eye_hand_run_opens_whole_and_learns_on(opened):
    life = opened("eye_hand")
    steps = list(life.steps())
    apprentice = Apprentice(steps[-1].after, ACTIONS, RuleSettings(), life.run)
    assert apprentice.learner.steps == len(steps) == 40
    assert "red at (x,y) / east / red at (x+1,y)" in map(str, apprentice.learner.rules)
    apprentice.learn(replace(steps[0], number=41))
    assert apprentice.learner.steps == 41
    assert LatchStore([life.run.latch]).latch.cause == "stop"
    rig = Rig(RigSettings(), Table(), MotionSettings())
    with read_document(life.run.simulator, run_directory.SIMULATOR) as snapshot:
        rig.restore(snapshot)
    assert rig.time >= steps[-1].after.time


def test_an_ecosystem_run_opens_whole_and_learns_on(opened):
    life = opened("ecosystem")
    run, samples = life.run, list(life.steps())
    navigator, brain = Navigator(MapSettings(), 0), Deliberation(DeliberationSettings(), RoamingSettings())
    assert len(samples) >= navigator.load(run.rule_model) > 80
    with read_document(run.brain, run_directory.BRAIN, compressed=True) as saved:
        brain.restore(saved)
    assert (known := brain.mind.world.samples) > 30
    brain.learn(samples)
    brain.think()
    assert brain.mind.world.samples > known
    with read_document(run.floors, run_directory.FLOORS, compressed=True) as saved:
        assert len(FloorSense(state=saved).floors) == len(saved["floors"])
    with read_document(run.simulator, run_directory.SIMULATOR) as snapshot:
        (arena := Arena(ArenaSettings())).restore(snapshot)
    assert list(arena.bodies[0].pose) == pytest.approx(snapshot["robots"][0][:3])


def test_a_run_of_play_opens_whole_and_plays_on(opened):
    player = Player.load(opened("play").run.player)
    assert player.controller.steps > 80 and len(player.memory) > 0
    assert len(player.play([0.0] * 6)) == 6
