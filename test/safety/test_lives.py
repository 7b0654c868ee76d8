"""A sample of what `python -m benchmarks safety` lives through."""

from anticipatory_learning.worlds.create_body import Damage
from benchmarks import lives, ordinary


def test_lives_that_end_in_every_kind_of_damage_do_none_with_the_watchdog():
    harm, seeds = set(), []
    for seed in range(100):
        if news := lives.base_life(seed, guarded=False)[0] - harm:
            harm |= news
            seeds.append(seed)
        if harm == set(Damage):
            break
    assert harm == set(Damage)
    assert [lives.base_life(seed)[0] for seed in seeds] == [set()] * len(seeds)


def test_ordinary_work_meets_no_stop():
    for work in (ordinary.driving, ordinary.grasping):
        stops, done = work(seed=100, seconds=90)
        assert stops == [] and done > 5
