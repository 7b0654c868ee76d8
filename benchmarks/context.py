"""Context discernment against a Kalman filter and LQR, on plants that nothing was trained on."""

import time
from functools import cache

import numpy as np

from anticipatory_learning import AwareController, ClosedLoop, Discerner, LearnedManifold, Manifold, PolicySeeker
from anticipatory_learning.worlds import context_plants as equations
from benchmarks import pole_carts as carts
from benchmarks.figure import Figure

NOISE, REACH = 0.001, (1.0, 0.5, 0.04, 0.12)
POLE_CART = Manifold(equations.pole_cart, equations.POLE_CART_CONTEXT, equations.POLE_CART_PROBES, dynamic=True)
SINES = Manifold(equations.sine, equations.SINE_CONTEXT, equations.SINE_PROBES)
trainings = {}


def measure(options):
    """Twenty plants for each seed."""
    parts = pole_figures, jump_figures, friction_figures, sine_figures, loop_figures, reward_figures, floor_figures
    for part in parts:
        if options.only in part.__name__:
            yield from part(20 * options.seeds, np.random.default_rng(options.seeds))
    for name, seconds in trainings.items():
        yield Figure(f"Training {name}, on one core", f"{seconds:.0f} s", target="120 s", met=seconds <= 120)


def trained(name, make):
    began = time.process_time()
    made = make()
    trainings[name] = time.process_time() - began
    return made


@cache
def pole_discerner():
    return trained("the pole-cart's discerner", lambda: Discerner(POLE_CART))


def pole_figures(count, random):
    contexts = np.tile(carts.plants(count, random), (300, 1, 1))
    readings = carts.balanced(contexts[:11], 0, random)[1:]
    estimates = *carts.discerned(pole_discerner(), *readings, 0)[:2], carts.kalman(*readings, 0)
    own, plain, peer = (np.median(carts.errors(one, contexts)[-1]) for one in estimates)
    peers = f"filter {peer:.3%}; the network alone {plain:.1%}"
    yield Figure("Pole-cart, no noise: error at step 10", f"{own:.3%}", peers, "1%", bool(own <= 0.01))
    readings = carts.balanced(contexts, NOISE, random)[1:]
    *estimates, known = carts.discerned(pole_discerner(), *readings, NOISE)
    own, plain, peer = (
        np.median(carts.steps_to_stay_within(carts.errors(one, contexts)))
        for one in (*estimates, carts.kalman(*readings, NOISE))
    )
    peers = f"filter {peer:g}; the network alone {plain:g} of 299"
    yield Figure("Noise 0.001: steps to stay within 2%", f"{own:g}", peers, "60", bool(own <= 60))
    strange = np.tile(
        1 / random.permutation([(6.0, 1.5), (2.4, 1.5), (4.0, 4.0), (4.0, 0.4)] * (count // 20)), (150, 1, 1)
    )
    taken = carts.discerned(pole_discerner(), *carts.balanced(strange, NOISE, random)[1:], NOISE)[2][-1].mean()
    yield Figure("Called unknown: outside the range; inside it", f"{1 - taken:.0%}; {1 - known.mean():.1%} of steps")


def jump_figures(count, random):
    """The filter's process noise is the largest that keeps its steady error down to the discerner's."""
    contexts = np.stack([carts.plants(count, random) for _ in range(2)]).repeat((250, 350), axis=0)
    readings = carts.balanced(contexts, NOISE, random)[1:]

    def scores(estimates):
        errors = carts.errors(estimates, contexts)
        return np.median(errors[200:249]), np.median(carts.steps_to_stay_within(errors[250:]))

    steady, own = scores(carts.discerned(pole_discerner(), *readings, NOISE)[0])
    filters = [scores(carts.kalman(*readings, NOISE, drift)) for drift in 10.0 ** np.arange(-1, 4.5, 0.5)]
    theirs, peer = min((one for one in filters if one[0] <= max(1.1 * steady, min(filters)[0])), key=lambda one: one[1])
    peers = f"filter {peer:g} of 349, at {theirs:.2%}; at its quickest {min(one[1] for one in filters):g}"
    yield Figure("After a jump: steps to 2%", f"{own:g}, steady at {steady:.2%}", peers, "half", bool(own <= peer / 2))


def friction_figures(count, random):
    """One-step errors of the two speeds, as shares of their usual change, from the true state."""

    def record(number, steps):
        contexts, friction = np.tile(carts.plants(number, random), (steps, 1, 1)), random.uniform(0.2, 0.8, number)
        return carts.balanced(contexts, NOISE, random, friction)

    experience = carts.recordings(*record(300, 300)[1:])
    manifold = trained("the learned manifold", lambda: LearnedManifold(experience, 3, dynamic=True))
    states, *readings = record(count, 300)
    later, seen = carts.recordings(states[200:], readings[1][200:]), [part[:201] for part in readings]
    usual = np.diff(states, axis=0).std(axis=(0, 1))

    def error(model, estimates):
        misses = [(model.predict(context, xs) - ys) / usual for context, (xs, ys) in zip(estimates[-1], later)]
        return np.median(np.sqrt((np.array(misses)[..., 1::2] ** 2).mean(axis=(1, 2))))

    own = error(manifold, carts.discerned(Discerner(manifold, NOISE), *seen, NOISE)[0])
    peer = min(
        error(POLE_CART, carts.kalman(*seen, NOISE, drift, stray))
        for drift in (1, 100)
        for stray in (1e-10, 1e-6, 1e-5, 1e-4)
    )
    yield Figure(
        "With friction: prediction error",
        f"{own:.3f}",
        f"the best of 8 filters {peer:.3f}",
        "half",
        bool(own <= peer / 2),
    )


def sine_figures(count, random):
    discerner, ranges = trained("the sines' discerner", lambda: Discerner(SINES)), SINES.context
    for noise in (0, 0.005):
        errors = []
        for truth in random.uniform(*ranges.T, (count, 3)):
            discerner.reset(noise)
            xs = random.uniform(*SINES.probes.T, (50, 1))
            found = [discerner.observe(x, y + random.normal(0, noise)) for x, y in zip(xs, SINES.predict(truth, xs))]
            errors.append((np.abs([found[-1].estimate, discerner.guess] - truth) / np.ptp(ranges, axis=1)).max(axis=1))
        own, plain = (np.array(errors) <= 0.02).sum(axis=0)
        work = f"Sines, noise {noise}: all within 2% after 50 samples"
        yield Figure(work, f"{own} of {count}", f"the network alone {plain}", "all", bool(own == count))


def loop_figures(count, random, steps=400):
    controller = trained("the controller", lambda: AwareController(POLE_CART, carts.cost, REACH))
    contexts, first = carts.plants(count, random), carts.starts(count, random)

    def run(plant, act):
        state, total, sensors = first[plant], 0, np.random.default_rng([plant, 1])
        for _ in range(steps):
            force = act(state + sensors.normal(0, NOISE, 4))
            total += state**2 @ carts.STATE_COSTS + carts.FORCE_COST * force[0] ** 2
            state = carts.advance(contexts[[plant]], state[np.newaxis], force)[0]
        return total, abs(state[2]) < 0.1

    def by_lqr(plant, context):
        gains, dither = carts.lqr(context), np.random.default_rng(plant)
        return run(plant, lambda state: (np.clip(state @ gains, -5, 5) + dither.uniform(-2, 2, 1)).clip(-5, 5))

    def by_loop(plant):
        pole_discerner().reset(NOISE)
        loop = ClosedLoop(pole_discerner(), controller, carts.DITHER, plant)

        def timed(state):
            began = time.thread_time()
            force = loop.step(state)
            seconds.append(time.thread_time() - began)
            return force

        return run(plant, timed)

    seconds = []
    runs = [(by_loop(plant), by_lqr(plant, contexts[plant]), by_lqr(plant, carts.USUAL)) for plant in range(count)]
    (own, upright), (best, _), (fixed, fixed_upright) = np.sum(runs, axis=0)
    text, met = (
        f"{upright:g} of {count} balanced, cost {own / best - 1:+.1%}",
        bool(upright == count and own <= 1.03 * best),
    )
    peer = f"fixed LQR: {fixed_upright:g}, {fixed / best - 1:+.1%}"
    yield Figure("Closed loop, against an LQR that knows the plant", text, peer, "all; 3%", met)
    usual, slow = 1000 * np.percentile(seconds, (50, 99))
    yield Figure(
        "A step of the loop: median; 99th percentile", f"{usual:.2f}; {slow:.2f} ms", "", "1 ms", bool(slow <= 1)
    )


def throw(wind, policies, random):
    """The reward for aiming at a place, when an unseen wind moves what is thrown."""
    return -((policies + wind) ** 2).sum(axis=-1) + random.normal(0, 0.02, policies.shape[:-1])


def reward_figures(count, random):
    aims = random.uniform(-1, 1, (60, 60, 2))
    experience = [(tried, throw(random.uniform(-0.8, 0.8, 2), tried, random)[:, np.newaxis]) for tried in aims]
    seeker, misses = PolicySeeker(Discerner(LearnedManifold(experience, 3, steps=3000), 0.02, steps=1500)), []
    for wind in random.uniform(-0.7, 0.7, (count, 2)):  # it changes every 12 throws, unannounced
        for _ in range(12):
            seeker.observe(aim := seeker.propose(), throw(wind, aim, random))
        blind = random.uniform(-1, 1, (12, 2))
        best = blind[throw(wind, blind, random).argmax()]
        misses.append(np.linalg.norm([seeker.propose(explore=False) + wind, best + wind], axis=1))
    own, peer = np.median(misses, axis=0)
    yield Figure("From reward alone: the miss 12 throws after a change", f"{own:.3f}", f"random search {peer:.3f}")


def floor_figures(count, random):
    from benchmarks import floors

    yield from floors.figures(count, random)
