"""Samples for a model to learn from: a state and an action, and the change that followed."""

import math

import gymnasium
import numpy as np

from anticipatory_learning.devices.open_interface import FRAME_PERIOD
from anticipatory_learning.worlds.create_body import CreateBody, Pack
from anticipatory_learning.worlds.floor import Floor, Pose, Post

GYMNASIUM = ("Pendulum-v1", "CartPole-v1", "Acrobot-v1")
TASKS = ("robot", "robot with collisions", *GYMNASIUM)
_EPISODE, _STEP, _NOISE, _BOX = 10, 1.0, 0.005, 0.3  # samples; s; m; m


def samples(task, count, seed, changed=False):
    """Random actions, in short episodes. `changed` gives another context: a weak wheel, or another gravity."""
    random = np.random.default_rng(seed)
    rows = _gymnasium(task, random, changed) if task in GYMNASIUM else _robot(random, "collisions" in task, changed)
    inputs, outputs = zip(*(next(rows) for _ in range(count)))
    return np.array(inputs, float), np.array(outputs, float)


def relative_error(predicted, changes):
    """Root mean square, where "nothing changes" scores 1 on each output."""
    return float(np.sqrt((((predicted - changes) ** 2).mean(axis=0) / (changes**2).mean(axis=0)).mean()))


def _gymnasium(task, random, changed):
    world = gymnasium.make(task).unwrapped
    if changed:
        vars(world).update(g=5.0, force_mag=5.0, LINK_MASS_2=2.0)
    world.action_space.seed(int(random.integers(2**31)))
    while True:
        state, _ = world.reset(seed=int(random.integers(2**31)))
        for _ in range(_EPISODE):
            after, _, ended, *_ = world.step(action := world.action_space.sample())
            yield np.append(state, action), after - state
            state = after
            if ended:
                break


def _robot(random, collisions, changed):
    """The emulated Create 2's body senses where a lamp lies, ahead and to its left, and how bright it is.

    With collisions the lamp is a box, which it runs into.
    """
    middle = 20.0
    floor = Floor(2 * middle, 2 * middle, posts=(Post(middle, middle, _BOX),) * collisions, drops=())

    def senses(pose):
        distance, bearing = math.hypot(middle - pose.x, middle - pose.y), pose.bearing(middle, middle)
        seen = distance * math.cos(bearing), distance * math.sin(bearing), math.exp(-distance)
        return np.array(seen) + random.normal(0, _NOISE, 3) * (1, 1, 0.2)

    while True:
        side = random.uniform(-math.pi, math.pi)
        start = Pose(*Pose(middle, middle, side).ahead(-random.uniform(0.55, 0.9)), side + random.normal(0, 0.6))
        body = CreateBody(floor, start, Pack())
        state = senses(start)
        for _ in range(_EPISODE):
            left, right = random.uniform(-0.1, 0.3, 2)
            for _ in range(round(_STEP / FRAME_PERIOD)):
                body.advance(left * (0.5 if changed else 1), right, 0)
            after = senses(body.pose)
            yield np.append(state, (left, right)), after - state
            state = after
