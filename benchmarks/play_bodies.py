"""Runs of the playing bodies, under a rule or under noise."""

from dataclasses import asdict
from itertools import combinations

import numpy as np

from anticipatory_learning import Homeokinesis, Player
from anticipatory_learning.acting.arm_playground import ArmPlayground
from anticipatory_learning.acting.playing import Playing
from anticipatory_learning.acting.settings import PlaygroundSettings
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.play.settings import RobotPlaySettings
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.barrel import RADIUS
from anticipatory_learning.worlds.catalogue import make_world
from anticipatory_learning.worlds.rig_robot import RigRobot
from anticipatory_learning.worlds.rig_settings import RigSettings
from anticipatory_learning.worlds.servoed import playable

FROM_REST = {"first_gain": 0.1, "learning_rate": 0.5}


class Noise:
    """Ornstein-Uhlenbeck commands. `memory` is in steps."""

    def __init__(self, sensors, motors, seed, memory=10, spread=0.6):
        self._random, self._kept = np.random.default_rng(seed), np.exp(-1 / memory)
        self._now, self._kick = np.zeros(motors), spread * np.sqrt(1 - self._kept**2)

    def step(self, _):
        self._now = self._kept * self._now + self._random.normal(0, self._kick, len(self._now))
        return self._now.clip(-1, 1)


def run(name, settings, seed, steps, **options):
    """Sensors, commands and infos, until the episode ends. Settings with a `memory` are noise's."""
    world = playable(make_world(name, **options))
    shape = world.observation_space.shape[0], world.action_space.shape[0]
    controller = (Noise if "memory" in settings else Homeokinesis)(*shape, seed, **settings)
    sensors, rows = world.reset(seed=seed)[0], []
    for _ in range(steps):
        sensors, _, over, _, info = world.step(commands := controller.step(sensors))
        rows.append((sensors, commands, info))
        if over:
            break
    sensors, commands, infos = zip(*rows)
    return np.array(sensors), np.array(commands), infos


def reversals(angles):
    """Between whole turns one way and whole turns the other, so that rocking does not count."""
    ways, low, high = [0], angles[0], angles[0]
    for angle in angles.tolist():
        low, high = min(low, angle), max(high, angle)
        if high - low >= 2 * np.pi:
            ways.append(1 if angle == high else -1)
            low = high = angle
    return np.count_nonzero(np.diff(ways[1:]))


def barrel_run(settings, seed, steps=20_000):
    """The top speed, the reversals, and the cells of 15 degrees by 1 rad/s that were visited."""
    infos = run("barrel", settings, seed, steps)[2]
    angles, speeds = (np.array([info[key] for info in infos]) for key in ("angle", "speed"))
    cells = {*zip(np.floor(angles / (np.pi / 12)) % 24, np.floor(speeds / RADIUS))}
    return np.abs(speeds).max(), reversals(angles), len(cells)


def legged_run(name, settings, seed, steps=5000):
    """The mean share of a 10 x 10 grid that each pair of joints visits, and the mean change of a command."""
    sensors, commands, _ = run(name, settings, seed, steps, **({"depth": 0} if name == "humanoid" else {}))
    bins = ((sensors.T + 1) * 5).clip(0, 9).astype(int)
    coverage = np.mean([len(np.unique(10 * one + other)) for one, other in combinations(bins, 2)]) / 100
    return coverage, np.abs(np.diff(commands, axis=0)).mean()


def leaves_the_pit(settings, seed, depth, steps):
    return run("humanoid", settings, seed, steps, depth=depth)[2][-1]["out"]


def played(world, seed, steps, settings):
    """A player after play, and whether the episode ended in it."""
    player = Player(world.observation_space.shape[0], world.action_space.shape[0], seed, **settings)
    sensors = world.reset(seed=seed)[0]
    for _ in range(steps):
        sensors, _, over, _, _ = world.step(player.play(sensors))
        if over:
            break
    return player, sensors, over


def pursue(world, player, sensors, steps, explore=True):
    """The last sensors, and the infos."""
    reward, _, info = world.unwrapped.judge()
    infos = []
    player.reset()
    for _ in range(steps):
        sensors, reward, over, _, info = world.step(player.pursue(sensors, info["situation"], reward, explore))
        infos.append(info)
        if over:
            break
    return sensors, infos


def barrel_places(seed, practice=60, steps=800):
    """After play and practice, the way to each of ten new places 2 to 10 m off, over 40 s."""
    world, random = make_world("barrel"), np.random.default_rng(seed)
    player, sensors, _ = played(world, seed, 20_000, FROM_REST | {"rule": "predictive_information"})
    ways = []
    for trial in range(practice + 10):
        barrel, explore = world.unwrapped, trial < practice
        if trial <= practice:
            sensors = world.reset()[0]
        barrel.place = barrel.data.qpos[0] + random.choice((-1, 1)) * random.uniform(2 * (not explore), 10)
        sensors, infos = pursue(world, player, sensors, steps if explore else 1000, explore)
        ways.append([info["situation"][0] for info in infos])
    return np.array(ways[practice:])


def played_on_the_arm(seed, seconds):
    """Behind the driver and the watchdog. The steps, and the periods in which the arm touched anything."""
    robot, steps, touches = RigRobot(RigSettings(seed=seed)), [], 0
    ground = ArmPlayground(robot.command, PlaygroundSettings(), Table(), MotionSettings())
    playing, rig = Playing(ground, Player(6, 6, **asdict(RobotPlaySettings(seed))), steps.append), robot.rig
    scenery = [rig.model.geom(name).id for name in ("table", *rig.scenery.blocks)]
    while rig.time < seconds:
        ground.read(robot.move())
        playing.tick(robot.watchdog.pain)
        touches += bool(steps) and not np.isin(rig.data.contact.geom, scenery).all()
    harm = robot.watchdog.latch or any(servo.burnt for servo in rig.bus.servos)
    return steps, touches, bool(harm), all(np.isfinite(array).all() for array in playing.player.controller.weights)


def guided_out_of_the_pit(settings, seed, depth, steps):
    """It plays for the first fifth of the time."""
    world = make_world("humanoid", depth=depth)
    player, sensors, over = played(world, seed, steps // 5, settings)
    return over or (bool(player.memory) and pursue(world, player, sensors, steps - steps // 5)[1][-1]["out"])
