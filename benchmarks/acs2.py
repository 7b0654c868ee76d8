"""ACS2 from pyalcs, on its own HandEye and mazes, beside our learner and the table. Runs in the peers' environment."""

import json
import random
import sys
import time

import gym
import gym_handeye  # noqa: F401
import gym_maze  # noqa: F401
import gymnasium
import numpy as np
from gymnasium import spaces
from lcs import Perception
from lcs.agents.acs2 import ACS2, Configuration

from anticipatory_learning import RuleLearner
from benchmarks.directed_table import DirectedTable
from benchmarks.tasks import Life, task_of

TIMED_STEPS = 10_000
"""Each learner's speed is taken over this many steps from nothing, the world's own time included."""
_CHECK_EVERY = 200  # steps, at the next end of an episode
_CODES = {"0": 0, "1": 1, "2": 2, "9": 2, "w": 0, "g": 1, "b": 2}


class Adapted(gymnasium.Env):
    """An environment of the old gym, whose observations are strings of characters."""

    def __init__(self, name):
        self.old = gym.make(name)
        self._size = getattr(self.old.unwrapped, "grid_size", 0)
        grid = spaces.MultiDiscrete(np.full((self._size or 1,) * 2, 3))
        eye_hand = spaces.Dict({"grid": grid, "touch": spaces.Discrete(3)})
        self.observation_space = eye_hand if self._size else spaces.MultiDiscrete([3] * 8)
        self.action_space = spaces.Discrete(self.old.action_space.n)

    def view(self, perception):
        codes = np.array([_CODES[mark] for mark in perception])
        return {"grid": codes[:-1].reshape(self._size, -1), "touch": int(codes[-1])} if self._size else codes

    def reset(self, *, seed=None, options=None):
        if seed is not None:
            random.seed(seed)
        return self.view(self.old.reset()), {}

    def step(self, action):
        perception, reward, done, _ = self.old.step(action)
        return self.view(perception), reward, reward > 0, done and not reward, {}


def transitions(name):
    """Every (perception, action, next perception), found by putting a second copy of the world in each state."""
    world = gym.make(name).unwrapped
    for place in _eye_hand_states(world) if "HandEye" in name else _maze_states(world):
        for action in range(world.action_space.n):
            place()
            before = tuple(world._observe())
            yield before, action, tuple(world.step(action)[0])


def _maze_states(world):
    for x, y in world.maze.get_possible_insertion_coordinates():
        yield lambda x=x, y=y: vars(world).update(pos_x=x, pos_y=y)


def _eye_hand_states(world):
    """By walking, since the simulator keeps its picture and its positions apart."""
    seen, waiting = {tuple(world.reset())}, [vars(world.handeye).copy()]
    for state in waiting:
        picture = list(state["observation"])

        def place(state=state, picture=picture):
            vars(world.handeye).update(state, observation=list(picture))

        yield place
        for action in range(world.action_space.n):
            place()
            if (after := tuple(world.step(action)[0])) not in seen:
                seen.add(after)
                waiting.append(vars(world.handeye).copy())


def _anticipation(population, before, action):
    matching = [rule for rule in population if rule.action == action and rule.condition.does_match(Perception(before))]
    best = max(matching, key=lambda rule: rule.q * rule.num, default=None)
    return before if best is None else tuple(best.get_best_anticipation(Perception(before)))


def run_acs2(name, seed, truth, seconds_allowed):
    """Tuned as published: beta 0.2, always exploring, with action planning. Steps are counted at env.step."""
    random.seed(seed)
    np.random.seed(seed)
    world, steps, seconds, checked = gym.make(name), 0, 0.0, 0
    step = world.step

    def counted(action):
        nonlocal steps
        steps += 1
        return step(action)

    world.step = counted
    settings = Configuration(len(truth[0][0]), world.action_space.n, beta=0.2, epsilon=1.0, do_action_planning=True)
    agent, trial, exact, rate = ACS2(settings), 0, float("inf"), 0.0
    while not rate or (seconds < seconds_allowed and exact > steps):
        began = time.process_time()
        agent._run_trial_explore(world, steps, trial := trial + 1)
        seconds += time.process_time() - began
        rate = rate or (steps >= TIMED_STEPS) * steps / seconds
        if exact > steps >= checked + _CHECK_EVERY:
            checked = steps
            wrong = next((pair for pair in truth if _anticipation(agent.population, *pair[:2]) != pair[2]), None)
            if wrong is None:
                exact = steps
            else:
                truth.insert(0, truth.pop(truth.index(wrong)))
    return {"exact": exact, "steps": steps, "rate": rate}


def run_ours(name, seed, truth, make):
    task = task_of(Adapted(name), seed, lambda world: [(world.view(b), a, world.view(n)) for b, a, n in truth])
    life = Life(make(task.world), task)
    exact, _ = life.until_exact(20_000)
    return life, exact


def measure(name, seed, acs2_seconds):
    truth = list(transitions(name))
    life, ours = run_ours(
        name, seed, truth, lambda world: RuleLearner(world.observation_space, world.action_space, seed)
    )
    _, table = run_ours(name, seed, truth, lambda world: DirectedTable(world.action_space.n, seed))
    found = {"ours": ours, "table": table}
    if acs2_seconds:
        found["acs2"] = run_acs2(name, seed, truth, acs2_seconds)
        life.run(TIMED_STEPS - life.steps)
        found["our_rate"] = life.steps / life.seconds
    return found


if __name__ == "__main__":
    print(json.dumps([measure(*job) for job in json.loads(sys.argv[1])]))
