"""The rule learner against its targets. Colours and actions are shuffled, and every setting is the default."""

import gc
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from gymnasium import spaces

from anticipatory_learning import RuleLearner
from anticipatory_learning.worlds.eye_hand import Arrangement
from benchmarks import tasks
from benchmarks.directed_table import DirectedTable
from benchmarks.figure import Figure
from benchmarks.peer_environment import run_peer
from benchmarks.tasks import Life, own_task, toy_text_task

ACS2_SECONDS, ACS2_SEEDS = 40, 3


def ours(task, seed):
    return Life(RuleLearner(task.world.observation_space, task.world.action_space, seed), task)


def table(task, seed):
    return Life(DirectedTable(task.world.action_space.n, seed), task)


def steps_to_exact(make_task, make_life, seeds, limit):
    return [make_life(make_task(seed), seed).until_exact(limit)[0] for seed in seeds]


def spread(values):
    return f"{median(values):g} ({min(values):g} to {max(values):g})"


def at_most(work, values, target, peer=""):
    return Figure(work, spread(values), peer, f"{target:g}", median(values) <= target)


def saved_kilobytes(learner):
    with tempfile.TemporaryDirectory() as folder:
        learner.save(path := Path(folder, "model"))
        return round(path.stat().st_size / 1000, 1)


def clean(seeds):
    def note(life):
        return len(life.learner.rules), round(life.seconds, 2), saved_kilobytes(life.learner)

    steps, notes = zip(*(ours(own_task("eye_hand", seed), seed).until_exact(2000, note=note) for seed in seeds))
    tabled = steps_to_exact(lambda seed: own_task("eye_hand", seed), table, seeds, 20_000)
    yield at_most("HandEye 5 x 5: steps", steps, 100, f"table {median(tabled):g}")
    for name, values, target in zip(("rules", "CPU s", "KB saved"), zip(*notes), (60, 0.5, 250)):
        yield at_most(f"HandEye 5 x 5: {name}", values, target)
    for size, target in ((9, 150), (20, 400)):
        steps = [ours(own_task("eye_hand", seed, size=size), seed).until_exact(3000)[0] for seed in seeds]
        yield at_most(f"HandEye {size} x {size}: steps", steps, target)


def noisy(seeds):
    for glints, target in ((0.05, 300), (0.2, 1000)):
        lives = [ours(own_task("eye_hand", seed, glints=glints), seed) for seed in seeds]
        yield at_most(f"Glints in {glints:.0%}: steps", [life.until_exact(5000)[0] for life in lives], target)
        for life in lives:
            life.run(10_000 - life.steps)
        exact = sum(tasks.is_exact(life.learner, life.task.truth) for life in lives)
        yield Figure(
            f"Glints in {glints:.0%}: exact at step 10,000",
            f"{exact} of {len(lives)}",
            "",
            "most",
            2 * exact > len(lives),
        )
        yield at_most(f"Glints in {glints:.0%}: rules then", [len(life.learner.rules) for life in lives], 100)
    for work, options in [
        ("Four irrelevant features", {"distractors": 4}),
        ("Motors differ in 30% of cells", {"twisted": 0.3}),
        ("Motors differ in every cell", {"twisted": 1.0}),
    ]:
        steps = [ours(own_task("eye_hand", seed, **options), seed).until_exact(5000)[0] for seed in seeds]
        yield at_most(f"{work}: steps", steps, 1000)


def swap_motors(life, seed):
    """Returns the new truth."""
    world = life.task.world.unwrapped
    one, other = random.Random(seed).sample(range(len(world.motors)), 2)
    world.motors[one], world.motors[other] = world.motors[other], world.motors[one]
    return tasks.shuffled_truth(life.task.world, tasks.own_transitions(world))


def changing(seeds):
    for learned in (150, 1500):
        steps = []
        for seed in seeds:
            life = ours(own_task("eye_hand", seed), seed)
            life.run(learned)
            steps.append(life.until_exact(learned + 3000, swap_motors(life, seed))[0] - learned)
        yield at_most(f"Two motors swapped at step {learned}: steps", steps, 200)


def gymnasium_worlds(seeds):
    for name, decode, share, also in (
        ("CliffWalking-v1", False, 1, ""),
        ("Taxi-v4", True, 0.5, "; DOORmax 429, not exact"),
    ):

        def task(seed, name=name, decode=decode):
            return toy_text_task(name, seed, decode)

        tabled = median(steps_to_exact(task, table, seeds, 20_000))
        yield at_most(
            f"{name}: steps", steps_to_exact(task, ours, seeds, 20_000), share * tabled, f"table {tabled:g}{also}"
        )


def own_worlds(seeds):
    for name in ("crates", "key_door", "safe", "patrol", "painter", "hanoi"):
        ours_steps, tabled = (
            steps_to_exact(lambda seed, name=name: own_task(name, seed), life, seeds, 30_000) for life in (ours, table)
        )
        yield Figure(f"{name}: steps", spread(ours_steps), f"table {median(tabled):g}")


def beside_acs2(seeds):
    for name in ("Maze4-v0", "Maze5-v0", "HandEye3-v0", "HandEye5-v0"):
        runs = run_peer("peers", "acs2", [(name, seed, ACS2_SECONDS * (seed < ACS2_SEEDS)) for seed in seeds])
        peers = [run for run in runs if "acs2" in run]
        tabled, exact = (median(values) for values in ([r["table"] for r in runs], [r["acs2"]["exact"] for r in peers]))
        tried = median(run["acs2"]["steps"] for run in peers)
        acs2 = f"{exact:g}" if exact < float("inf") else f"not in {tried:g}"
        yield at_most(
            f"{name}, ACS2's own: steps", [run["ours"] for run in runs], tabled, f"table {tabled:g}; ACS2 {acs2}"
        )
        rates = [run["acs2"]["rate"] for run in peers]
        ratio = median(run["our_rate"] / rate for run, rate in zip(peers, rates))
        measured = f"{median(run['our_rate'] for run in peers):.0f}, {ratio:.1f} times"
        yield Figure(f"{name}: steps a second", measured, f"ACS2 {median(rates):.0f}", "3 times", ratio >= 3)


def _delivery(world, state, block, cell):
    """The goal that one block rests in a cell, and the fewest actions that bring it about."""
    grid = np.full((world.size, world.size), -1)
    grid[cell[::-1]] = 2 + block
    lengths = [
        _shortest_walk(world, state.hand, state.blocks[block], ()),
        _shortest_walk(world, state.blocks[block], cell, state.blocks),
    ]
    return grid, sum(lengths) + 3  # grip, release, and the step that uncovers it


def _shortest_walk(world, start, end, obstacles):
    lengths, queue = {start: 0}, [start]
    for x, y in queue:
        for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= min(cell) <= max(cell) < world.size and cell not in lengths and cell not in obstacles:
                lengths[cell] = lengths[x, y] + 1
                queue.append(cell)
    return lengths[end]


def _time_to_move_every_block(life, chance):
    shuffled, world = life.task.world, life.task.world.unwrapped
    count, cells = len(world.state.blocks), [(x, y) for x in range(world.size) for y in range(world.size)]
    samples = (chance.sample(cells, 1 + count) for _ in "ab")
    start, goal = (shuffled.recoloured(world.clean_view(Arrangement(hand, tuple(rest)))) for hand, *rest in samples)
    began = time.perf_counter()
    return float("inf") if life.learner.plan(start, goal) is None else round(1000 * (time.perf_counter() - began))


def plans(seeds):
    """Half of the goals at 9 x 9 name only the block's cell, and half are whole observations."""
    for size, blocks, learning, target in ((9, 1, 600, 10), (20, 3, 1000, 100)):
        times, shortest, tidying = [], 0, []
        for seed in seeds:
            life, chance = ours(own_task("eye_hand", seed, size=size, blocks=blocks), seed), random.Random(seed)
            life.run(learning)
            shuffled, world = life.task.world, life.task.world.unwrapped
            for trial in range(10):
                hand, cell, *places = chance.sample([(x, y) for x in range(size) for y in range(size)], 2 + blocks)
                state = Arrangement(hand, tuple(places))
                if blocks == 1 and trial % 2:
                    end, length = chance.choice(list(tasks.distances(world, state).items()))
                    goal = shuffled.recoloured(world.clean_view(end))
                else:
                    grid, length = _delivery(world, state, chance.randrange(blocks), cell)
                    goal = {"grid": np.where(grid < 0, -1, shuffled.recoloured(grid)), "touch": 0}
                began = time.perf_counter()
                route = life.learner.plan(shuffled.recoloured(world.clean_view(state)), goal)
                times.append(1000 * (time.perf_counter() - began))
                for action in route or ():
                    state = world.successor(state, shuffled.order[action])
                seen = shuffled.recoloured(world.clean_view(state))
                reached = all(np.all((goal[key] == -1) | (goal[key] == seen[key])) for key in goal)
                shortest += route is not None and reached and len(route) == length
            if blocks > 1:
                tidying.append(_time_to_move_every_block(life, chance))
        work = f"Plans at {size} x {size}, {blocks} block{'s' * (blocks > 1)}"
        yield Figure(
            f"{work}: reached by a shortest route", f"{shortest} of {len(times)}", "", "all", shortest == len(times)
        )
        worst = np.percentile(times, 95)
        yield Figure(
            f"{work}: ms", f"{median(times):.1f}, 95% under {worst:.1f}", "", str(target), bool(worst < target)
        )
        if tidying:
            yield Figure(
                f"{work}: ms to plan a new place for every block",
                spread(tidying),
                "",
                str(target),
                median(tidying) < target,
            )


def _step_time(states, seed):
    """In a world with no regularity, so that the model's size is the world's."""
    successors = np.random.default_rng(seed).integers(states, size=(states, 4)).tolist()
    learner, state, timed = RuleLearner(spaces.Discrete(states), spaces.Discrete(4), seed), 0, []
    while len(timed) < 3000:
        finished, began = learner.finished, time.perf_counter()
        action = learner.act(state)
        learner.observe(state, action, state := successors[state][action])
        timed += [time.perf_counter() - began] * finished
    return len(learner.rules), sum(timed) / len(timed)


def scaling(seeds):
    (few, quick), (many, slow) = (
        map(median, zip(*(_step_time(states, seed) for seed in seeds[:3]))) for states in (30, 330)
    )
    measured = f"{1e6 * slow:.0f} us, {slow / quick:.2f} times"
    yield Figure(
        f"A step with {many} rules", measured, f"{1e6 * quick:.0f} us with {few}", "2 times", slow <= 2 * quick
    )


def memory(seeds):
    """Live objects, counted ten times in a life: the peak of the second half against that of the first."""
    for steps, options in ((1_000_000, {}), (100_000, {"glints": 0.05, "distractors": 4})):
        life, blocks = ours(own_task("eye_hand", 0, **options), 0), []
        for _ in range(10):
            life.run(steps // 10)
            gc.collect()
            blocks.append(sys.getallocatedblocks())
        growth = max(blocks[5:]) / max(blocks[:5])
        work = f"Growth in memory over {steps:,} {'noisy' if options else 'clean'} steps"
        yield Figure(
            work, f"{growth:.2f} times, at {1e6 * life.seconds / steps:.0f} us a step", "", "1.1", growth <= 1.1
        )


def measure(options):
    for part in (clean, noisy, changing, gymnasium_worlds, beside_acs2, plans, scaling, memory, own_worlds):
        if options.only in part.__name__:
            for figure in part(list(range(options.seeds))):
                print(*figure[:3], sep=" | ", file=sys.stderr)
                yield figure
