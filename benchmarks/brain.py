"""The brain's parts: evolution's speed, the models' errors, and changes of context."""

import time
from statistics import median

import numpy as np

from anticipatory_learning import EvolvingModel
from anticipatory_learning.brain.networks import squared_errors
from anticipatory_learning.brain.pbga import Population
from anticipatory_learning.compiled import one_thread
from benchmarks import dynamics, model_peers, teacher
from benchmarks.dynamics import relative_error
from benchmarks.figure import Figure, pool_of_workers
from benchmarks.peer_environment import run_peer

SIZES, CHECKPOINTS, HELD_OUT = (8, 16, 16, 4), (50, 200), 600
STAY, LONGEST_RETURN = 150, 400  # samples


def measure(options):
    for part in (speed_figures, error_figures, context_figures, teacher_figures, parts_figures):
        if options.only in part.__name__:
            yield from part(options)


def generations_a_second(count, samples):
    random = np.random.default_rng(0)
    population = Population(SIZES, count, random)
    rows = [random.standard_normal((size, samples), np.float32) for size in (SIZES[0], SIZES[-1])]
    with one_thread():
        population.breed(squared_errors(population.genomes, population.sizes, *rows))
        began, generations = time.process_time(), 0
        while (spent := time.process_time() - began) < 1:
            population.breed(squared_errors(population.genomes, population.sizes, *rows))
            generations += 1
    return generations / spent


def speed_figures(_):
    jobs = (256, 64), (256, 512)
    for job, (theirs, setting) in zip(jobs, run_peer("evox_pins", "evox_peer", jobs)):
        ours, work = generations_a_second(*job), "Generations per CPU second, {} x {}".format(*job)
        yield Figure(
            work,
            f"{ours:.0f}, {ours / theirs:.1f} times",
            f"EvoX {theirs:.0f} ({setting})",
            "4 times",
            ours >= 4 * theirs,
        )
        for name, larger in (("population", (10 * job[0], job[1])), ("memory", (job[0], 10 * job[1]))):
            ratio = ours / generations_a_second(*larger)
            yield Figure(
                f"... with ten times the {name}", f"{ratio:.1f} times the time", target="linear: 12", met=ratio <= 12
            )


def learning_curve(inputs, outputs, queries, answers, seed, checkpoints=CHECKPOINTS, **settings):
    """The held-out errors, and the mean seconds for one of the last 20 samples."""
    model, errors, seconds = EvolvingModel(inputs.shape[1], outputs.shape[1], seed, **settings), [], []
    for count, sample in enumerate(zip(inputs, outputs), 1):
        began = time.process_time()
        model.observe(*sample)
        seconds.append(time.process_time() - began)
        if count in checkpoints:
            errors.append(relative_error(model.predict(queries), answers))
    return errors, np.mean(seconds[-20:])


def errors_on(job):
    task, seed = job
    inputs, outputs = dynamics.samples(task, CHECKPOINTS[-1], seed)
    queries, answers = dynamics.samples(task, HELD_OUT, seed + 1000)
    ours, seconds = learning_curve(inputs, outputs, queries, answers, seed)
    pure = learning_curve(inputs, outputs, queries, answers, seed, method="pbga")[0]
    networks = [model_peers.tuned_network(inputs[:n], outputs[:n], queries, answers) for n in CHECKPOINTS]
    processes = [
        relative_error(model_peers.gaussian_process(inputs[:n], outputs[:n], queries), answers) for n in CHECKPOINTS
    ]
    return ours, pure, networks, processes, [seconds] * 2


def error_figures(options):
    with pool_of_workers() as pool:
        for task in dynamics.TASKS:
            runs = np.array(list(pool.map(errors_on, [(task, seed) for seed in range(options.seeds // 2)])))
            share = 0.7 if "collisions" in task else 0.5
            for count, (ours, pure, network, process, _) in zip(CHECKPOINTS, np.median(runs, axis=0).T):
                peers = f"PBGA {pure:.2g}, network {network:.2g}, process {process:.2g}"
                met = bool(ours <= share * pure and ours < network and ours <= 1.2 * process)
                yield Figure(f"{task}, {count} samples", f"{ours:.2g}", peers, f"{share} of; below; 1.2 of", met)
            slowest = 1000 * runs[:, -1].max()
            yield Figure("... CPU time for a sample", f"{slowest:.1f} ms", target="20 ms", met=bool(slowest <= 20))


def samples_to_return(job):
    """After A and B, how many samples of A bring the error back within 1.5 times A's."""
    task, seed, settings = job
    first, again = (dynamics.samples(task, count, seed + 100 * count) for count in (STAY, LONGEST_RETURN))
    queries, answers = dynamics.samples(task, HELD_OUT, seed + 1000)
    model = EvolvingModel(queries.shape[1], answers.shape[1], seed, **settings)
    for sample in zip(*first):
        model.observe(*sample)
    bar = 1.5 * relative_error(model.predict(queries), answers)
    for sample in zip(*dynamics.samples(task, STAY, seed + 2000, changed=True)):
        model.observe(*sample)
    for count, sample in enumerate(zip(*again)):
        if relative_error(model.predict(queries), answers) <= bar:
            return count
        model.observe(*sample)
    return LONGEST_RETURN


def context_figures(options):
    with pool_of_workers() as pool:
        for task in ("robot", *dynamics.GYMNASIUM):
            ours, without = (
                list(pool.map(samples_to_return, [(task, seed, settings) for seed in range(options.seeds // 2)]))
                for settings in ({}, {"contexts": 0})
            )
            met = median(ours) <= 10 and median(without) >= 5 * median(ours)
            text, peer = f"{median(ours):g} ({min(ours)} to {max(ours)})", f"no long-term memory: {median(without):g}"
            yield Figure(f"{task}: samples to return to A", text, peer, "10, and 5 times sooner", met)


def obedience(job):
    return teacher.iterations_to_obey(job[0], **job[1])


def teacher_figures(options):
    with pool_of_workers() as pool:
        ours, without = (
            np.array(list(pool.map(obedience, [(seed, settings) for seed in range(options.seeds)]))).T
            for settings in ({}, {"contexts": 0})
        )
    for work, runs, others, most in zip(("from nothing", "remapped", "mapped back"), ours, without, (None, 30, 10)):
        text, peer = f"{median(runs):g} ({min(runs)} to {max(runs)})", f"no long-term memory: {median(others):g}"
        yield Figure(f"Iterations to obey, {work}", text, peer, str(most or ""), most and bool(median(runs) <= most))


def error_without(job):
    """With four inputs that mean nothing, and a memory that holds a quarter of the samples."""
    seed, settings = job
    random, parts = np.random.default_rng(seed), []
    for count, own_seed in ((400, seed), (HELD_OUT, seed + 1000)):
        inputs, outputs = dynamics.samples("robot", count, own_seed)
        parts += [np.hstack([inputs, random.standard_normal((count, 4))]), outputs]
    return learning_curve(*parts, seed, (50, 400), memory_size=100, **settings)[0]


def parts_figures(options):
    variants = {"every part": {}, "no promoters": {"promoters": False}, "the newest samples": {"salient_memory": False}}
    with pool_of_workers() as pool:
        for method in ("least_squares", "pbga"):
            for name, settings in variants.items():
                jobs = [(seed, settings | {"method": method}) for seed in range(options.seeds // 2)]
                early, late = np.median(list(pool.map(error_without, jobs)), axis=0)
                yield Figure(f"{method} with {name}: error after 50; 400 samples", f"{early:.2f}; {late:.2f}")
