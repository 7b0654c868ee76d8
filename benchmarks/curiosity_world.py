"""Twelve regions: five are still, three can be learned, and four are noise. Each has a predictor of its own."""

import numpy as np

from anticipatory_learning import Curiosity
from anticipatory_learning.play.curiosity import pick
from anticipatory_learning.play.drives import Record, worth

STILL, NOISE, FREQUENCIES = 0.0, -1.0, (0.5, 1.0, 2.0)
COLUMNS, ROWS, FIRST_VISITS, CANDIDATES = 4, 3, 50, 32
_CENTRES = np.linspace(0, 1, 12)


def features(points):
    across, down = np.exp(-(((points.T[..., np.newaxis] - _CENTRES) * 11) ** 2) / 2)
    products = (across[:, :, np.newaxis] * down[:, np.newaxis]).reshape(len(points), -1)
    return products / np.linalg.norm(products, axis=1, keepdims=True)


def truth(frequency, points):
    return 2 * np.sin(2 * np.pi * frequency * points).prod(axis=-1)


class CuriosityWorld:
    """The regions lie in a shuffled order on a sheet of 4 x 3 unit squares."""

    def __init__(self, seed):
        self.random = np.random.default_rng([seed, 1])
        self.kinds = self.random.permutation([STILL] * 5 + [*FREQUENCIES] + [NOISE] * 4)
        self.fast, self.slow = np.zeros((2, len(self.kinds), len(_CENTRES) ** 2))
        points = self.random.random((400, 2))
        self._held_out, self._learnable = features(points), np.flatnonzero(self.kinds > 0)
        self._answers = np.array([truth(self.kinds[region], points) for region in self._learnable])
        self.visited = []

    def visit(self, region, point):
        """The errors of the predictor and of its slow copy, before either learns."""
        kind, seen = self.kinds[region], features(point[np.newaxis])[0]
        y = self.random.normal() if kind == NOISE else truth(kind, point) + self.random.normal(0, 0.01)
        miss, slow_miss = y - self.fast[region] @ seen, y - self.slow[region] @ seen
        self.fast[region] += 0.5 * miss * seen
        self.slow[region] += 0.02 * (self.fast[region] - self.slow[region])
        self.visited.append(kind)
        return abs(miss), abs(slow_miss)

    @property
    def error(self):
        return np.sqrt(((self.fast[self._learnable] @ self._held_out.T - self._answers) ** 2).mean())


def with_regions(world, drive, random):
    """A drive of None samples uniformly."""
    records = [Record()] * len(world.kinds)
    while True:
        if (step := len(world.visited)) < FIRST_VISITS * len(records):
            region = step % len(records)
        else:
            region = pick(drive, [worth(drive, r) for r in records], random) if drive else random.integers(12)
        records[region] = records[region].after(*world.visit(region, random.random(2)))
        yield


def without_regions(world, drive, random):
    curiosity = Curiosity(2, drive, int(random.integers(2**32)))
    while True:
        candidates = random.random((CANDIDATES, 2)) * (COLUMNS, ROWS)
        place = candidates[curiosity.choose(candidates)]
        curiosity.note(place, *world.visit(int(place[1]) * COLUMNS + int(place[0]), place % 1))
        yield


def explore(way, drive, seed, most=8000):
    """Steps to error 0.2, all counted, and the shares of the later steps that were at still and at noisy regions."""
    world = CuriosityWorld(seed)
    for step, _ in enumerate(way(world, drive, np.random.default_rng(seed)), 1):
        if step >= most or (not step % 20 and world.error <= 0.2):
            break
    chosen = np.array(world.visited[FIRST_VISITS * len(world.kinds) :])
    return step, np.mean(chosen == STILL), np.mean(chosen == NOISE)
