from dataclasses import asdict

import cv2
import numpy as np
import pytest

from anticipatory_learning import AnticipateError, Brain, Player
from anticipatory_learning.acting.arm_playground import ArmPlayground
from anticipatory_learning.acting.base_playground import BasePlayground
from anticipatory_learning.acting.playing import Playing
from anticipatory_learning.acting.settings import PlaygroundSettings
from anticipatory_learning.cli.main import main
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.play.settings import RobotPlaySettings
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.catalogue import make_world
from anticipatory_learning.worlds.create_robot import CreateRobot
from benchmarks import play_bodies as bodies

BOTH_WAYS = bodies.FROM_REST | {"rule": "predictive_information"}


def test_the_barrel_rolls_only_if_it_learns():
    assert bodies.barrel_run(bodies.FROM_REST, 100, 4000)[0] > 3
    assert bodies.barrel_run(bodies.FROM_REST | {"learning_rate": 0}, 100, 4000)[0] < 0.05


@pytest.mark.parametrize("body", ["humanoid", "Ant-v5"])
def test_a_legged_body_rests_under_zero_commands_and_moves_in_play(body):
    still = bodies.run(body, {"first_gain": 0, "learning_rate": 0}, 100, 400)[0]
    assert still[200:].std(axis=0).max() < 0.05
    assert bodies.legged_run(body, {"rule": "plasticity"}, 100, 1500)[0] > 0.5


def test_stored_behaviours_bring_the_barrel_to_a_place_and_keep_it_there():
    assert (np.abs(bodies.barrel_places(100, practice=40)[:, -250:]).max(axis=1) < 1).sum() >= 8


@pytest.fixture(scope="module")
def player():
    return bodies.played(make_world("barrel"), 100, 10_000, BOTH_WAYS)[0]


def speeds_under(act, count):
    found, world = [], make_world("barrel")
    for number in range(count):
        sensors, _ = world.reset(seed=0)
        for _ in range(75):
            sensors, *_, info = world.step(act(sensors, number))
        found.append(info["speed"])
    return found


def test_a_loaded_memory_replays_rolling_both_ways(player, tmp_path):
    player.save(tmp_path / "player")
    loaded = Player.load(tmp_path / "player")
    speeds = speeds_under(loaded.replay, len(loaded.memory))
    assert min(speeds) < -1 < 1 < max(speeds)
    with pytest.raises(AnticipateError, match="no behaviour 99"):
        loaded.replay([0, 1], 99)


def test_the_brain_takes_behaviours_as_seeds(player):
    world = make_world("barrel")
    brain = Brain(world.observation_space, world.action_space)
    brain.adopt(player)
    mind = brain.mind
    rivals = mind.drive("reward").behaviour.rivals(mind.scaling)
    for number, (sensors, commands) in enumerate(player.memory.examples()):
        imitator = rivals._replace(genomes=rivals.genomes[[number]])
        assert np.abs(imitator.act_all(sensors[np.newaxis])[0] - commands).mean() < 0.25


def test_the_arm_plays_without_touching_anything():
    steps, touches, harm, finite = bodies.played_on_the_arm(100, 90)
    assert (touches, harm, finite, len(steps) > 750) == (0, False, True, True)
    assert np.std([step.sensors for step in steps], axis=0).min() > 0.1


def test_limits_that_reach_the_table_are_refused():
    low = PlaygroundSettings(play_limits=(-1, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1))
    with pytest.raises(AnticipateError, match="of the table"):
        ArmPlayground(print, low, Table(), MotionSettings())


def test_the_base_plays_within_its_circle():
    robot, steps = CreateRobot(), []
    ground = BasePlayground(robot.watchdog.command, robot.watchdog.undock, 0.4)
    playing, places = Playing(ground, Player(2, 2, **asdict(RobotPlaySettings())), steps.append), []
    while robot.emulator.time < 300:
        pain = robot.tick()
        if robot.watchdog.state:
            ground.read(robot.watchdog.state)
            playing.tick(pain)
            places.append(complex(*robot.body.pose[:2]))
    assert 0.3 < np.abs(np.array(places) - places[0]).max() < 0.5
    assert np.abs(np.diff(places)).sum() > 5


@pytest.mark.parametrize("world", [["barrel", "place=3", "first_gain=0.9"], ["Hopper-v5"]])
def test_the_command_plays_pursues_films_and_carries_on(world, tmp_path, capsys):
    model, video = str(tmp_path / "player"), str(tmp_path / "a film.avi")
    filming = ["--video", video, "--video-seconds", "0.2"]
    assert main(["learn", *world, "--steps", "400", "--guided", "100", "--model", model, *filming]) == 0
    assert cv2.VideoCapture(video).read()[1].std() > 10
    assert main(["learn", *world, "--steps", "100", "--model", model]) == 0
    assert Player.load(model).controller.steps == 500
    assert main(["learn", "Pendulum-v1", "--play", "--model", model]) == 1
    assert main(["learn", *world, *filming]) == 1
    assert "other spaces" in capsys.readouterr().err
