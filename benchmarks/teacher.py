"""A teacher with seven signals for seven actions, who changes their meanings and then changes back."""

from itertools import islice

import numpy as np
from gymnasium import spaces

from anticipatory_learning import Brain

COUNT, LESSON = 7, 100


def iterations_to_obey(seed, lesson=LESSON, **settings):
    """For the first meanings, new ones, and the first again: after how many iterations every signal is obeyed for good.

    The actions are turns from hard left to hard right. Praise, an internal sense, falls with the distance from the
    right one. Signals come in shuffled rounds, and every meaning changes.
    """
    random = np.random.default_rng(seed)
    first = second = random.permutation(COUNT)
    while (first == second).any():
        second = random.permutation(COUNT)
    senses = spaces.Box(np.array([0.0, -1]), np.array([COUNT - 1.0, 0]), dtype=float)
    brain = Brain(senses, spaces.Discrete(COUNT), seed, internal=1, horizon=1, **settings)
    signals = (signal for _ in iter(int, 1) for signal in random.permutation(COUNT).tolist())
    now, results = (next(signals), 0.0), []
    for meanings in (first, second, first):
        last_wrong = 0
        for iteration, signal in enumerate(islice(signals, lesson), 1):
            action = brain.act(now)
            praise = -abs(action - meanings[now[0]]) / (COUNT - 1)
            brain.observe(now, action, now := (signal, praise), praise)
            if [brain.act((other, 0), explore=False) for other in range(COUNT)] != meanings.tolist():
                last_wrong = iteration
        results.append(last_wrong + 1)
    return results
