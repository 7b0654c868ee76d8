"""Whole lives in the arena: survival, pain, the map, a hand-written rival, and the stack through ROS."""

import math
import sys
from functools import partial
from statistics import median

import numpy as np

from anticipatory_learning.worlds.arena import Arena
from anticipatory_learning.worlds.arena_settings import ArenaSettings
from anticipatory_learning.worlds.learning_creature import Learner
from benchmarks.ecosystem_lives import SCARCE, live
from benchmarks.figure import Figure, pool_of_workers
from benchmarks.reactive import RandomDriver, Reactive

CYCLES, LATE, LONGEST_CYCLE = 12, 8, 900
SCHOOLING, STINT = 1500, 1500  # s before anything is counted or changed; s that are counted
CHANGES = {
    "as it is": None,
    "after a wheel weakens": Arena.weaken_wheel,
    "after the station is moved": Arena.move_station,
}


def measure(options):
    for part in (life_figures, meal_figures, rival_figures, search_figures, parts_figures, ros_figures):
        if options.only in part.__name__:
            yield from part(options)


def lives(jobs):
    with pool_of_workers() as pool:
        return list(pool.map(_live, jobs))


def _live(job):
    return live(**job)


def pains_a_metre(stretches):
    return sum(stretch.pains for stretch in stretches) / sum(stretch.metres for stretch in stretches)


def ground_an_hour(stretches, seconds=None):
    return 3600 * sum(stretch.ground for stretch in stretches) / (seconds or sum(s.seconds for s in stretches))


def cycles_of(seeds, cycles, **parameters):
    make = partial(Learner, parameters=parameters)
    runs = lives([{"make": make, "seed": seed, "cycles": cycles, "seconds": cycles * LONGEST_CYCLE} for seed in seeds])
    return [life._replace(stretches=life.stretches[:-1]) for life in runs]  # the last is what was left over


def _first_meal(seed):
    creature = Learner(Arena(ArenaSettings(seed=seed)))
    body = creature.robot.body
    while not (body.docked or body.damage or creature.robot.emulator.asleep):
        creature.tick()
    return creature.arena.time if body.docked else None


def meal_figures(options):
    with pool_of_workers() as pool:
        times = list(pool.map(_first_meal, range(100, 100 + 4 * options.seeds)))
    fed = [time for time in times if time is not None]
    text = f"{len(fed)} of {len(times)}, after {np.median(fed):.0f} s (median)"
    yield Figure("Lives that reach their first meal", text, target="all", met=len(fed) == len(times))


def life_figures(options):
    runs = cycles_of(range(2 * options.seeds), CYCLES)
    for seed, life in enumerate(runs):
        print(f"life {seed}: rescues {[int(s.rescued) for s in life.stretches]}", *life.damage, file=sys.stderr)
    well = sum(len(life.stretches) == CYCLES and not life.damage and not life.latched for life in runs)
    yield Figure(
        f"Lives of {CYCLES} charge cycles, undamaged", f"{well} of {len(runs)}", target="all", met=well == len(runs)
    )
    own = [not stretch.rescued for life in runs for stretch in life.stretches[2:]]
    text = f"{sum(own)} of {len(own)}, {np.mean(own):.1%}"
    yield Figure("Recharges without a rescue, from the third", text, target="95%", met=bool(np.mean(own) >= 0.95))
    late = [stretch for life in runs for stretch in life.stretches[LATE:]]
    drivers = lives([{"make": RandomDriver, "seed": seed, "seconds": 600} for seed in range(options.seeds)])
    ours, theirs = pains_a_metre(late), pains_a_metre([stretch for life in drivers for stretch in life.stretches])
    yield Figure("Pains a metre, late in life", f"{ours:.3f}", f"random: {theirs:.2f}", "a fifth", ours <= theirs / 5)
    yield Figure("Ground an hour, late in life", f"{ground_an_hour(late):.0f} m2")


def rival_figures(options):
    seeds = range(max(options.seeds // 2, 1))
    for (name, change), times in zip(CHANGES.items(), (1.5, 2, 2)):
        stint = {"world": SCARCE, "change": change, "change_at": math.inf}
        scores = []
        for make, start in ((Learner, SCHOOLING), (Reactive, 0)):  # which has nothing to learn
            timing = {"seconds": start + STINT, "skip": start} | ({"change_at": start} if change else {})
            runs = lives([stint | timing | {"make": make, "seed": seed} for seed in seeds])
            ground = np.mean([ground_an_hour(life.stretches, STINT) for life in runs])
            scores.append((ground, sum(bool(life.damage) for life in runs)))
        (ours, our_deaths), (theirs, their_deaths) = scores
        text = f"{ours:.0f} m2, {ours / theirs:.2f} times; {our_deaths} of {len(seeds)} died"
        peer = f"reactive: {theirs:.0f} m2; {their_deaths} died"
        yield Figure(
            f"Ground an hour in a scarce arena, {name}", text, peer, f"{times} times", bool(ours >= times * theirs)
        )


def search_figures(options):
    """In the second and third of three cycles."""
    found = {}
    for use_map in (True, False):
        runs = cycles_of(range(options.seeds), 3, use_map=use_map)
        searches = [one.search for life in runs for one in life.stretches[1:] if not math.isnan(one.search)]
        deaths = sum(bool(life.damage) for life in runs)
        middle = median(searches or [math.nan])
        found[use_map] = middle, f"{middle:.0f} s in {len(searches)} searches; {deaths} of {len(runs)} died"
    met = found[True][0] <= found[False][0] / 2
    yield Figure("From hunger to a hidden dock (median)", found[True][1], f"no map: {found[False][1]}", "half", met)


def parts_figures(options):
    """From the third of five cycles."""
    variants = {
        "every part": {},
        "no map": {"use_map": False},
        "no promoters": {"promoters": False},
        "the newest samples": {"salient_memory": False},
        "no long-term memory": {"contexts": 0},
    }
    for name, parameters in variants.items():
        runs = cycles_of(range(max(options.seeds // 2, 1)), 5, **parameters)
        grown = [stretch for life in runs for stretch in life.stretches[2:]]
        rescues, deaths = sum(stretch.rescued for stretch in grown), sum(bool(life.damage) for life in runs)
        text = f"{ground_an_hour(grown):.0f} m2 an hour, {pains_a_metre(grown):.2f} pains a metre"
        yield Figure(f"With {name}", f"{text}, {rescues} rescues in {len(grown)}, {deaths} died")


def ros_figures(options):
    from benchmarks import ecosystem_ros  # the others need no ROS

    for robots in (1, 3):
        watched = ecosystem_ros.watch(robots, 12 * options.seeds)
        work = f"{robots} through ROS"
        yield Figure(
            f"{work}: the period's error (99th percentile)",
            f"{watched.jitter * 1000:.1f} ms",
            target="10 ms",
            met=watched.jitter <= 0.01,
        )
        text = f"{watched.speed:.3f} of real time; deliberation at most {watched.behind} samples behind"
        yield Figure(f"{work}: speed", text, target="real time", met=watched.speed > 0.98)
        yield Figure(f"{work}: memory, half-way and at the end", "{:.0f} MB, {:.0f} MB".format(*watched.megabytes))
    early, late = ecosystem_ros.objects_over_a_life()
    yield Figure(
        "Live objects after 20 and after 60 minutes, in one process",
        f"{early}, {late}",
        target="flat",
        met=late <= 1.02 * early,
    )
