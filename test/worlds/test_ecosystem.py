"""The arena, and whole robots in it."""

import math

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from anticipatory_learning import AnticipateError, Motivation
from anticipatory_learning.acting.motivations import motivations_of
from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.brain.yields import Yields
from anticipatory_learning.cli.main import main
from anticipatory_learning.devices.base_state import STILL, Velocity
from anticipatory_learning.safety.pain import Reflex
from anticipatory_learning.vision.brightness import light_of
from anticipatory_learning.worlds.arena import Arena
from anticipatory_learning.worlds.arena_camera import picture
from anticipatory_learning.worlds.arena_settings import ArenaSettings
from anticipatory_learning.worlds.catalogue import make_world
from anticipatory_learning.worlds.creature import Creature
from anticipatory_learning.worlds.floor import Pose
from anticipatory_learning.worlds.learning_creature import Learner
from benchmarks.ecosystem_lives import SCARCE, live


def run(creature, seconds, velocity=STILL):
    until = creature.arena.time + seconds
    while creature.arena.time < until:
        creature.run(lambda: velocity)


def test_a_pushed_lamp_leaves_its_share_of_the_supply_for_a_while():
    creature = Creature(arena := Arena(ArenaSettings(dim_time=10, **SCARCE)))
    body, lamp = creature.robot.body, arena.lamps[0]
    body.put(arena.floor.dock)
    run(creature, 1)
    assert body.pack.current < 0
    body.put(Pose(lamp.x - 0.45, lamp.y, 0))
    lit = light_of(picture(arena, body))
    run(creature, 2, Velocity(0.2))
    assert creature.body.senses.ages[lamp.beacon] < 2 and lit[0] > 0.3 > light_of(picture(arena, body))[0]
    body.put(arena.floor.dock)
    run(creature, 3)
    assert body.pack.current == pytest.approx(0.73)
    run(creature, 40)
    assert body.pack.current < 0


def test_the_watchdog_lets_a_hungry_robot_off_a_dry_dock_and_fetches_it_back():
    creature = Creature(arena := Arena(ArenaSettings(capacity=0.2, **SCARCE)))
    creature.robot.body.pack.share = 0.28
    creature.robot.body.put(arena.floor.dock)
    run(creature, 50, Velocity(0, 0.5))
    assert creature.robot.pain.reflex is Reflex.GO_CHARGE and creature.robot.body.docked
    run(creature, 20, Velocity(0, 0.5))
    assert creature.robot.pain.reflex is Reflex.NONE and not creature.robot.body.docked
    run(creature, 112)
    assert creature.robot.pain.reflex is Reflex.GO_CHARGE


def test_a_dry_dock_is_reported_to_a_robot_that_stays_on_it():
    creature = Creature(arena := Arena(ArenaSettings(capacity=2.7, **SCARCE)))
    creature.robot.body.pack.share = 0.2
    creature.robot.body.put(arena.floor.dock)
    run(creature, 190)
    assert "no current flows" in creature.robot.pain.explanation


def test_a_docking_that_is_interrupted_is_called_off():
    creature = Creature(arena := Arena(ArenaSettings()))
    body = creature.robot.body
    body.put(Pose(*arena.floor.dock.ahead(-1.2), 0))
    for tick in range(120):
        body.lifted = 50 < tick < 70
        creature.body.sample()
        creature.run(lambda tick=tick: creature.body.act((0, 0, tick < 30)))
    assert creature.robot.pain.reflex is Reflex.NONE and not creature.robot.emulator.driving


def test_robots_are_obstacles_to_each_other_and_the_partition_hides_the_dock():
    arena = Arena(ArenaSettings(robots=2))
    one, other = arena.bodies
    one.put(Pose(*arena.floor.dock.ahead(-0.1), 0))
    other.put(Pose(*arena.floor.dock.ahead(-0.449), 0))
    arena.advance()
    assert all(one.bumpers) and other.beams
    wall = arena.floor.partitions[0]
    middle = (wall.start + wall.end) / 2
    assert wall.hides(middle - 1, middle + 1) and not wall.hides(middle - 1, middle - 0.1)
    assert not wall.hides(wall.end + 0.1j - 1, wall.end + 0.1j + 1)


def test_odometry_holds_through_the_robots_own_docking():
    creature = Creature(arena := Arena(ArenaSettings(seed=3)))
    body, arena.quirks[0].wheel_mismatch = creature.robot.body, 0
    body.put(Pose(*arena.floor.dock.ahead(-0.6), 0.5))
    run(creature, 0.5, Velocity(0.2))
    creature.robot.watchdog.dock()
    run(creature, 15)
    turned = creature.body.senses.state.heading - (body.pose.heading - 0.5)
    assert body.docked and abs(math.remainder(turned, math.tau)) < 0.06


def test_it_is_a_gymnasium_environment():
    world = make_world("ecosystem", sees_light=True).unwrapped
    with pytest.warns(UserWarning):  # its actions are in m/s and rad/s, not from -1 to 1
        check_env(world, skip_render_check=True)
    world.reset(seed=1)
    steps = [world.step([0.2, 0, 0]) for _ in range(100)]
    assert max(reward for _, reward, *_ in steps) > 0.8 and any(info["pain"] for *_, info in steps)
    with pytest.raises(AnticipateError, match="finite"):
        world.step([np.nan, 0, 0])
    with pytest.raises(AnticipateError, match="'supply'"):
        make_world("ecosystem", suply=1)


def test_a_robot_learns_from_nothing_to_roam_without_pain_and_to_feed():
    life = live(Learner, 2, cycles=3, seconds=2400)
    first, _, third = life.stretches[:3]
    assert not life.damage and not third.rescued
    assert third.metres > 15 and third.pains / third.metres < first.pains / first.metres


def test_it_learns_which_beacon_is_worth_touching_and_leaves_them_alone_while_meals_are_good():
    for supply in (0.0, 0.6):
        yields, random = Yields(4, 0), np.random.default_rng(0)
        for ages in random.choice([20, 60, 120, 200, 400, 3600], (600, 2)).tolist():
            yields.note(dict(zip((7, 9), ages)), supply + 0.4 * (ages[0] < 150))
        assert yields.due_after == {} if supply else yields.due_after[7] <= 180 and yields.due_after[9] > 1000


class Sulk(Motivation):
    def satisfaction(self, senses):
        return math.nan


@pytest.mark.parametrize(
    ("names", "message"),
    [(["rome"], "'roam'"), (["nowhere:Thing"], "Cannot load"), (["builtins:str"], "subclass"), (["roam"] * 2, "Two")],
)
def test_a_bad_motivation_is_named(names, message):
    with pytest.raises(AnticipateError, match=message):
        motivations_of(RoamingSettings(motivations=names))


def test_a_motivation_that_fails_is_named(monkeypatch):
    monkeypatch.setattr(math, "Sulk", Sulk, raising=False)
    learner = Learner(Arena(ArenaSettings()), {"motivations": ["roam", "math:Sulk"]})
    with pytest.raises(AnticipateError, match="sulk has failed"):
        for _ in range(50):
            learner.tick()


def test_both_brains_learn_from_the_command_line(capsys, tmp_path):
    assert main(["learn", "ecosystem", "--steps", "60", "supply=1.7"]) == 0
    assert "roam: satisfaction" in capsys.readouterr().out
    model = ["--steps", "10", "--model", str(tmp_path / "brain")]
    assert main(["learn", "Pendulum-v1", *model]) == 0 and "10 steps: mean reward" in capsys.readouterr().out
    assert main(["learn", "MountainCar-v0", *model]) == 1 and "other spaces" in capsys.readouterr().err
