"""Work for each part of the library at a given scale, on inputs that no other benchmark uses.

Each gives what to time, and how many operations that is.
"""

import math
from itertools import islice

import cv2
import numpy as np
from gymnasium import spaces

import anticipatory_learning as library
from anticipatory_learning.rules.living import live
from anticipatory_learning.worlds.eye_hand import EyeHand


def side(scale):
    """Of a grid that has about so many times 36 cells."""
    return round(6 * math.sqrt(scale))


def _schooled(scale, steps):
    world = EyeHand(size=side(scale), blocks=2)
    learner = library.RuleLearner(world.observation_space, world.action_space, 41)
    return learner, list(islice(live(learner, world, world.reset(seed=41)[0]), steps))


def rule_step(scale, _):
    """RuleLearner: a step of the first 600, with two blocks on 6 x 6; 19 x 19"""
    return lambda: _schooled(scale, 600), 600


def rule_plan(scale, _):
    """RuleLearner: a plan across that table"""
    learner, seen = _schooled(scale, 600)
    goal = np.full((side(scale),) * 2, -1)
    goal[-1, 0] = 2
    start = next(view for view in reversed(seen) if len(np.unique(view["grid"])) == 4 and view["grid"][-1, 0] != 2)
    assert learner.plan(start, {"grid": goal})
    return lambda: [learner.plan(start, {"grid": goal}) for _ in range(5)], 5


def rule_file(scale, folder):
    """RuleLearner: saving and loading it"""
    learner = _schooled(scale, 600)[0]
    return lambda: (learner.save(folder / "model"), library.RuleLearner.load(folder / "model")), 1


def picture(scale):
    width, height = round(800 * math.sqrt(scale)), round(600 * math.sqrt(scale))
    image = np.random.default_rng(41).normal((150, 160, 165), 5, (height, width, 3)).astype(np.uint8)
    return cv2.circle(image, (3 * width // 10, height // 2), width // 25, (190, 60, 30), -1)


def seeing(scale, _):
    """GridVision: a picture of 800 x 600; 2530 x 1897"""
    vision, image = library.GridVision(rows=5, columns=5), picture(scale)
    assert vision.see(image)[2, 1]
    return lambda: [vision.see(image) for _ in range(50)], 50


def model_sample(scale, _):
    """EvolvingModel: one of 250 samples, with 4 inputs and 2 outputs; 40 and 20"""
    random = np.random.default_rng(41)
    xs = random.normal(size=(250, 4 * scale))
    ys = np.tanh(xs[:, ::2] * xs[:, 1::2]) + 0.02 * random.normal(size=(250, 2 * scale))

    def learn(count=250):
        model = library.EvolvingModel(4 * scale, 2 * scale)
        for x, y in zip(xs[:count], ys):
            model.observe(x, y)

    learn(20)
    return learn, 250


def brain_step(scale, _):
    """Brain: one of 150 steps, with 3 senses; 30"""
    senses, random = 3 * scale, np.random.default_rng(41)

    def learn(count=150):
        brain, now = library.Brain(spaces.Box(-3, 3, (senses,)), spaces.Box(-1, 1, (2,))), np.zeros(senses)
        for _ in range(count):
            after = 0.8 * now + 0.3 * np.resize(action := brain.act(now), senses) + 0.02 * random.normal(size=senses)
            brain.observe(now, action, now := after, -abs(after[0] - 0.5))

    learn(40)
    return learn, 150


def play_step(scale, _):
    """Player: one of 3,000 steps, with 3 motors; 30"""

    def play(count=3000):
        player, now = library.Player(3 * scale, 3 * scale), np.zeros(3 * scale)
        for _ in range(count):
            now = 0.5 * now + 0.5 * player.play(now)

    play(20)
    return play, 3000


def curious_choice(scale, _):
    """Curiosity: one of 2,000 choices among 30, in 3 dimensions; 30"""
    tries = np.random.default_rng(41).uniform(-1, 1, (2000, 30, 3 * scale))

    def explore():
        curiosity = library.Curiosity(3 * scale)
        for step, candidates in enumerate(tries):
            tried = candidates[curiosity.choose(candidates)]
            curiosity.note(tried, error := abs(tried[0]) * 0.999**step, 1.1 * error)

    return explore, len(tries)


def discerning(scale, _):
    """Discerner: a reading, with a context of 1 number; 10"""
    manifold = library.Manifold(lambda c, x: (c * x).sum(dim=1, keepdim=True), [(0, 2)] * scale, [(-1, 1)] * scale)
    discerner, xs = library.Discerner(manifold, 0.01, steps=50), np.random.default_rng(41).uniform(-1, 1, (300, scale))
    return lambda: [discerner.observe(x, x.sum()) for x in xs], len(xs)


LIBRARY = rule_step, rule_plan, rule_file, seeing, model_sample, brain_step, play_step, curious_choice, discerning
