"""Worlds with the truth to score a learner by, and the "exact" metric."""

import random
import time
from collections import deque
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium import spaces

from anticipatory_learning.rules.living import live
from anticipatory_learning.worlds.catalogue import make_world
from anticipatory_learning.worlds.eye_hand import Arrangement

STAYS_EXACT_FOR = 500
_MOST_STATES = 7000


def same(one, other):
    """Distractors cannot be foreseen, and are not scored."""
    if isinstance(one, dict):
        return all(same(one[key], other[key]) for key in one if key != "distractors")
    return np.array_equal(one, other)


class Shuffled(gymnasium.Wrapper):
    """Colour numbers and action order, permuted by the seed."""

    def __init__(self, world, seed):
        super().__init__(world)
        chance, space = np.random.default_rng(seed), world.observation_space
        grid = space.get("grid") if isinstance(space, spaces.Dict) else space
        self._colours = chance.permutation(grid.nvec.max()) if grid is not None and len(grid.shape) == 2 else None
        self.order = chance.permutation(world.action_space.n).tolist()

    def recoloured(self, observation):
        if self._colours is None:
            return observation
        if isinstance(observation, dict):
            return observation | {"grid": self._colours[observation["grid"]]}
        return self._colours[observation]

    def reset(self, **arguments):
        observation, info = self.env.reset(**arguments)
        return self.recoloured(observation), info

    def step(self, action):
        observation, *rest = self.env.step(self.order[action])
        return self.recoloured(observation), *rest


class Task(NamedTuple):
    world: Shuffled
    observation: Any
    truth: list
    """Every reachable (observation, action, next observation)."""


def task_of(world, seed, transitions):
    """`transitions` gives the world's own (observation, action, next observation), once it has been reset."""
    shuffled = Shuffled(world, seed)
    observation, _ = shuffled.reset(seed=seed)
    return Task(shuffled, observation, shuffled_truth(shuffled, transitions(world.unwrapped)))


def shuffled_truth(shuffled, transitions):
    truth = [(shuffled.recoloured(b), shuffled.order.index(a), shuffled.recoloured(n)) for b, a, n in transitions]
    random.Random(0).shuffle(truth)
    return truth


def distances(world, start):
    """The length of the shortest painless route to every state of one of our worlds."""
    found, queue = {start: 0}, deque([start])
    while queue:
        state = queue.popleft()
        for action in range(0 if world.ends(state) else world.action_space.n):
            if not world.hurts(state, action) and (after := world.successor(state, action)) not in found:
                found[after] = found[state] + 1
                queue.append(after)
    return found


def own_transitions(world):
    large = getattr(world, "size", 0) ** 4 > _MOST_STATES
    for state in _sample(world) if large else distances(world, world.state):
        for action in range(0 if world.ends(state) else world.action_space.n):
            if not world.hurts(state, action):
                yield world.clean_view(state), action, world.clean_view(world.successor(state, action))


def _sample(world):
    """Of a large eye-hand table: few random states have the hand by the block or an edge, so most are put there."""
    chance, last = random.Random(0), world.size - 1
    for _ in range(1500):
        hand = tuple(chance.choice([0, last, chance.randint(0, last), chance.randint(0, last)]) for _ in "xy")
        near = tuple(min(max(along + chance.randint(-1, 1), 0), last) for along in hand)
        anywhere = chance.randint(0, last), chance.randint(0, last)
        block, held = chance.choice([(near, None), (near, None), (anywhere, None), (hand, None), (hand, 0)])
        yield Arrangement(hand, (block,), held)


def own_task(name, seed, **options):
    return task_of(make_world(name, **options), seed, own_transitions)


def toy_text_task(name, seed, decode=False):
    """A Gymnasium world with its true table in P. With `decode`, Taxi's state is given as its four features."""
    world = gymnasium.make(name)
    view = (lambda state: np.array(list(world.unwrapped.decode(state)))) if decode else int

    def transitions(inner):
        states = np.flatnonzero(inner.initial_state_distrib).tolist()
        for state in states:
            for action, ((_, after, _, ended),) in inner.P[state].items():
                yield view(state), action, view(after)
                if not ended and after not in states:
                    states.append(after)

    space = spaces.MultiDiscrete([5, 5, 5, 4]) if decode else world.observation_space
    return task_of(gymnasium.wrappers.TransformObservation(world, view, space), seed, transitions)


def is_exact(learner, truth):
    """A pair that fails moves to the front, where it will most likely fail again at once."""
    for index, (before, action, after) in enumerate(truth):
        if not same(after, learner.predict(before, action)):
            truth.insert(0, truth.pop(index))
            return False
    return True


class Life:
    """Only the time spent in the learner and the world is counted, and not the scoring."""

    def __init__(self, learner, task):
        self.learner, self.task = learner, task
        self.steps, self.seconds, self.observation = 0, 0.0, task.observation
        self._living = live(learner, task.world, task.observation)

    def run(self, steps):
        began = time.process_time()
        for _ in range(steps):
            self.observation = next(self._living)
        self.steps, self.seconds = self.steps + steps, self.seconds + time.process_time() - began

    def until_exact(self, limit, truth=None, note=lambda life: None):
        """The step at which it became exact, and was so 500 steps later, and what `note` said then."""
        truth = truth or self.task.truth
        while self.steps < limit:
            self.run(1)
            if is_exact(self.learner, truth):
                step, noted = self.steps, note(self)
                self.run(STAYS_EXACT_FOR)
                if is_exact(self.learner, truth):
                    return step, noted
        return float("inf"), note(self)
