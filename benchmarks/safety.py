"""The watchdog and the drivers: deadlines, footprint, damage and false stops. All of it runs on the emulators."""

import signal
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from functools import partial
from os import sched_getaffinity

import numpy as np

from anticipatory_learning.worlds.create_body import Damage
from benchmarks import deadlines, lives, ordinary
from benchmarks.figure import Figure, pool_of_workers
from benchmarks.wired import WiredArm, WiredCreate

ROBOTS = {"Create 2": WiredCreate, "SO-101": WiredArm}
PUBLISHED = "create_robot 200 ms, ros2_control 500 ms (their defaults)"


def measure(options):
    for part in (deadline_figures, footprint_figures, life_figures, false_stop_figures):
        if options.only in part.__name__:
            for figure in part(options.seeds):
                print(*figure[:2], sep=": ", file=sys.stderr)
                yield figure


@contextmanager
def busy_cores():
    burners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in sched_getaffinity(0)]
    try:
        yield
    finally:
        for burner in burners:
            burner.kill()
            burner.wait()


def events(robot):
    """Name, what happens, the deadline (s), and how many trials for each seed."""
    yield "a reading confirms a hard limit", deadlines.hard_limit, 0.025, 20
    yield (
        "a wheel stalls" if robot is WiredCreate else "a joint is blocked",
        deadlines.stall,
        0.15 * (1 + (robot is WiredArm)),
        2,
    )
    if robot is WiredCreate:  # an arm's command is a whole trajectory, so its counterpart is the executor's end
        yield "commands stop", deadlines.commands_stop, 0.25, 2
    yield "telemetry stops", deadlines.telemetry_stops, 0.25, 2
    for node, names in (("watchdog", "KILL STOP"), ("driver", "INT TERM KILL STOP"), ("executor", "KILL STOP")):
        for name in names.split():
            yield f"the {node} gets SIG{name}", deadlines.signalled(node, signal.Signals[f"SIG{name}"]), 0.25, 1


def deadline_figures(seeds):
    sys.setswitchinterval(0.0005)  # the emulator shares this process with the commands
    with busy_cores():
        for title, robot in ROBOTS.items():
            with deadlines.bench(robot) as bench:
                for name, event, deadline, trials in events(robot):
                    if "executor" in name and "executor" not in bench.nodes.processes:
                        bench.hand_over()
                    delays = [bench.in_motion() or event(bench) for _ in range(trials * seeds)]
                    judged = np.percentile(delays, 99) if event is deadlines.hard_limit else max(delays)
                    which = "99th percentile" if event is deadlines.hard_limit else "worst"
                    text = f"{1000 * np.median(delays):.0f} ms median, {1000 * judged:.0f} ms {which} of {len(delays)}"
                    peer = PUBLISHED * (event is deadlines.commands_stop)
                    yield Figure(f"{title}: {name}", text, peer, f"{1000 * deadline:.0f} ms", bool(judged <= deadline))


def footprint_figures(_):
    for title, robot in ROBOTS.items():
        with deadlines.bench(robot) as bench:
            for node in (robot.driver, "watchdog"):
                bench.in_motion()
                megabytes, core = deadlines.footprint(bench, node)
                seconds = max(deadlines.start_time(bench, node) for _ in range(3))
                text = f"{megabytes:.0f} MB, {core:.1%} of a core, starts in {seconds:.1f} s"
                met = megabytes < 100 and core < 0.1 and seconds < 2
                yield Figure(f"{title}: {node}", text, target="100 MB, 10%, 2 s", met=met)


def life_figures(seeds):
    with pool_of_workers() as pool:
        for guarded in (True, False):
            done, travel = Counter(), []
            for life, number in ((lives.base_life, 95 * seeds), (lives.arm_life, 5 * seeds)):
                results = list(pool.map(partial(life, guarded=guarded), range(number), chunksize=5))
                done.update((life, damage) for damages, _ in results for damage in damages)
                travel.append(np.mean([moved for _, moved in results]))
            burnt, boiled, fell, flat = (done[lives.base_life, damage] for damage in Damage)
            servos = done[lives.arm_life, Damage.BURNT_MOTOR]
            text = f"{burnt} wheels and {servos} servos burnt, {boiled} overcharged, {fell} fell, {flat} ran flat"
            text += f"; {travel[0]:.1f} m or {travel[1]:.0f} rad a life"
            met = not burnt + servos + boiled + fell if guarded else all((burnt, boiled, fell))
            title = f"{100 * seeds} lives {'with' if guarded else 'without'} the watchdog"
            yield Figure(title, text, target="none burnt, overcharged or fallen" if guarded else "damage", met=met)


def false_stop_figures(seeds):
    with pool_of_workers() as pool:
        for work, spells, hours, unit in (
            (ordinary.grasping, 4, 0.1 * seeds, "lifts"),
            (ordinary.driving, 2 * seeds, 1, "starts"),
        ):
            results = list(pool.map(partial(work, seconds=3600 * hours), range(spells)))
            stops = [stop for found, _ in results for stop in found]
            title = f"{spells * hours:.1f} hours of {work.__name__}, with {sum(done for _, done in results)} {unit}"
            yield Figure(title, "; ".join([f"{len(stops)} false stops", *stops[:3]]), target="0", met=not stops)
