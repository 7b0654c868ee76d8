"""A random search for the reactive robot's settings, in scarce arenas that the benchmark does not use."""

from functools import partial
from random import Random

from benchmarks.ecosystem_lives import SCARCE, live
from benchmarks.reactive import Reactive, Tuning

RANGES = Tuning((0.5, 0.85), (0.85, 1), (60, 200), (0.6, 1), (60, 200), (0.3, 0.5), (0.02, 0.3), (0, 0.4), (0.5, 1.6))
SEEDS, SECONDS, TRIES = (100, 101, 102), 1200, 16


def ground_an_hour(tuning):
    lives = [live(partial(Reactive, tuning=tuning), seed, SCARCE, seconds=SECONDS) for seed in SEEDS]
    return sum(stretch.ground for life in lives for stretch in life.stretches) * 3600 / SECONDS / len(SEEDS)


if __name__ == "__main__":
    random, best = Random(0), Tuning()
    most = ground_an_hour(best)
    for _ in range(TRIES):
        drawn = (round(random.uniform(*span), 2) if random.random() < 0.4 else old for span, old in zip(RANGES, best))
        if (ground := ground_an_hour(tried := Tuning(*drawn))) > most:
            best, most = tried, ground
        print(f"{ground:.0f}, best {most:.0f}: {best}", flush=True)
