"""Curiosity, the rules of play, and guidance."""

import time
from itertools import count, repeat

import numpy as np

from anticipatory_learning import Homeokinesis
from benchmarks import play_bodies as bodies
from benchmarks.curiosity_world import explore, with_regions, without_regions
from benchmarks.figure import Figure, pool_of_workers
from benchmarks.plain_time_loop import PlainTimeLoop
from benchmarks.rules import ours, spread
from benchmarks.tasks import own_task

NOISE, SLOW_NOISE = {"memory": 10}, {"memory": 200}
CONTROLLERS = {
    "zero commands": {"first_gain": 0, "learning_rate": 0},
    "noise": NOISE,
    "slow noise": SLOW_NOISE,
    "least_error": {"rule": "least_error"},
    "time_loop": {},
    "time_loop, logarithmic": {"logarithmic": True},
    "predictive_information": {"rule": "predictive_information", "learning_rate": 0.3, "model_rate": 0.05},
    "plasticity": {"rule": "plasticity"},
}
IN_THE_PIT, PIT_STEPS, NEAR, STAYING = {"rule": "plasticity"}, 15_000, 0.5, 250  # 10 minutes; m; 10 s


def measure(options):
    parts = curiosity_figures, flicker_figures, barrel_figures, legged_figures, place_figures, pit_figures
    for part in (*parts, speed_figures, arm_figures):
        if options.only in part.__name__:
            yield from part(range(options.seeds))


def each(function, seeds, before=(), after=()):
    with pool_of_workers() as pool:
        return np.array(list(pool.map(function, *map(repeat, before), seeds, *map(repeat, after))))


def curiosity_figures(seeds):
    def median(way, drive, *most):
        return np.median(each(explore, seeds, (way, drive), most), axis=0)

    still, noisy = median(with_regions, "least_error", 4000)[1], median(with_regions, "most_error", 4000)[2]
    yield Figure("least_error: time standing still", f"{still:.0%}", target="90%", met=bool(still >= 0.9))
    yield Figure("most_error: time watching noise", f"{noisy:.0%}", target="85%", met=bool(noisy >= 0.85))
    uniform = median(with_regions, None)[0]
    for given, way, times in (("given", with_regions, 2), ("found", without_regions, 1.5)):
        steps, _, noisy = median(way, "progress")
        text = f"{steps:.0f}, {uniform / steps:.2f} times sooner; {noisy:.0%} at noise"
        work = f"progress, regions {given}: steps to error 0.2"
        yield Figure(work, text, f"uniform {uniform:.0f}", f"{times} times", bool(uniform >= times * steps))


def steps_to_exact(options, seed):
    return ours(own_task("eye_hand", seed, **options), seed).until_exact(2000)[0]


def flicker_figures(seeds):
    clean = np.median(each(steps_to_exact, seeds, [{}]))
    for where, beside in (("on the table", False), ("beside it, with the hand's and the block's colours", True)):
        steps = each(steps_to_exact, seeds, [{"screen": 2, "screen_beside": beside}])
        met = bool(np.median(steps) <= 2 * clean)
        yield Figure(f"Eye-hand steps, a 2 x 2 screen {where}", spread(steps), f"clean {clean:g}", "twice", met)


def barrel_figures(seeds):
    def median(settings):
        return np.median(each(bodies.barrel_run, seeds, [settings]), axis=0)

    noise = max(median({"memory": memory})[2] for memory in (5, 10, 30))
    for name, settings in (
        ("time_loop", {}),
        ("time_loop, dither 0.1", {"dither": 0.1}),
        ("predictive_information", {"rule": "predictive_information"}),
        ("least_error", {"rule": "least_error"}),
    ):
        speed, reversals, cells = median(bodies.FROM_REST | settings)
        text = f"{speed:.1f} m/s, {reversals:g} reversals, {cells:g} cells, {cells / noise:.1f} times"
        judged = ("2 reversals, 1.8 times", bool(reversals >= 2 and cells >= 1.8 * noise)) if "time" in name else ()
        yield Figure(f"Barrel from rest, {name}", text, f"the best of three noises: {noise:g} cells", *judged)
    speed = median(bodies.FROM_REST | {"learning_rate": 0})[0]
    yield Figure("Barrel from rest, frozen", f"{speed:.2f} m/s", target="stays put", met=bool(speed < 0.05))


def legged_figures(seeds):
    for body in ("humanoid", "Ant-v5", "HalfCheetah-v5", "Walker2d-v5"):
        scores = {name: np.median(each(bodies.legged_run, seeds, (body, own)), 0) for name, own in CONTROLLERS.items()}
        for name, (coverage, change) in scores.items():
            yield Figure(f"{body}, {name}", f"coverage {coverage:.2f}, command change {change:.3f}")
        shares = {name: score / scores["noise"] for name, score in list(scores.items())[3:]}
        best = max(shares, key=lambda name: shares[name][0] * (shares[name][1] <= 0.25))
        text = "{:.2f} of the coverage, {:.2f} of the change".format(*shares[best])
        yield Figure(f"{body}, the best rule: {best}", text, "noise", "1; 0.25", bool(shares[best][0] >= 0.995))


def place_figures(seeds):
    held = (np.abs(each(bodies.barrel_places, seeds)[..., -STAYING:]).max(axis=2) <= NEAR).sum(axis=1)
    yield Figure("Places of 10 at which the barrel stays", spread(held), target="9", met=bool(np.median(held) >= 9))


def pit_figures(seeds):
    for depth in (round(0.05 * step, 2) for step in count(2)):
        noise = each(bodies.leaves_the_pit, seeds, [NOISE], (depth, PIT_STEPS)).sum()
        yield Figure(f"Noise leaves a pit of {depth} m", f"{noise} of {len(seeds)}")
        if noise <= len(seeds) / 10:
            break
    unguided, guided = (
        each(way, seeds, [IN_THE_PIT], (depth, PIT_STEPS)).sum()
        for way in (bodies.leaves_the_pit, bodies.guided_out_of_the_pit)
    )
    met = bool(2 * guided >= len(seeds))
    yield Figure("Guided play leaves it", f"{guided} of {len(seeds)}", f"unguided play: {unguided}", "half", met)


def speed_figures(_):
    def microseconds(controller):
        began = time.process_time()
        for sensors in readings:
            controller.step(sensors)
        return (time.process_time() - began) / len(readings) * 1e6

    readings = np.random.default_rng(0).normal(0, 0.3, (5000, 16))
    own, plain = np.median([(microseconds(Homeokinesis(16, 16)), microseconds(PlainTimeLoop(16))) for _ in range(7)], 0)
    text = f"{own:.1f} us, {plain / own:.1f} times"
    yield Figure("One step at 16 motors", text, f"NumPy {plain:.0f} us", "5 times", bool(plain >= 5 * own))


def hour_on_the_arm(seed):
    steps, touches, harm, finite = bodies.played_on_the_arm(seed, 3600)
    return touches, harm, not finite, len(steps) / 36_000, np.std([step.sensors for step in steps], axis=0).mean()


def arm_figures(seeds):
    runs = each(hour_on_the_arm, seeds)
    text = "{:.0f} touches, {:.0f} damaged, {:.0f} not finite".format(*runs.sum(axis=0))
    yield Figure(f"{len(seeds)} hours on the arm", text, target="none", met=not runs[:, :3].any())
    yield Figure("... the share spent playing; a joint's spread", "{:.0%}; {:.2f}".format(*np.median(runs, axis=0)[3:]))
