"""A long life: nodes that are killed, a link that is cut, and an hour of each stack."""

import tempfile
from pathlib import Path
from statistics import median

from anticipatory_learning.acting.playground import PLAY_PERIOD
from anticipatory_learning.sample import PERIOD
from benchmarks import recorded
from benchmarks.figure import Figure
from benchmarks.kills import killed_at_random
from benchmarks.link import outages
from benchmarks.soak import soak

STEP_TIMES = {"eye_hand": recorded.STEP_TIME, "ecosystem": PERIOD, "play": PLAY_PERIOD}
STACKS, FLAT = list(STEP_TIMES), 1.05


def measure(options):
    for part in (link_figures, kill_figures, hour_figures):
        if options.only in part.__name__:
            with tempfile.TemporaryDirectory() as folder:
                yield from part(options, Path(folder))


def link_figures(_, folder):
    for name, outage in zip(STACKS, outages(folder, STACKS[:2], 60)):
        text = f"{outage.steps_meanwhile} steps meanwhile; caught up in {outage.catching_up:.1f} s"
        yield Figure(
            f"{name}: a minute without the link", "; ".join([text, *outage.faults]), "", "no fault", not outage.faults
        )


def kill_figures(options, folder):
    for name in STACKS:
        (folder / name).mkdir()
        outcome = killed_at_random(name, folder / name, 10 * options.seeds, seed=1)
        delays = [delay for own in outcome.recoveries.values() for delay in own]
        lost = [] if outcome.most_lost is None else [f"at most {outcome.most_lost} lost to a kill"]
        text = "; ".join([f"{outcome.steps} steps", *lost, *outcome.faults])
        yield Figure(
            f"{name}: {len(delays)} kills",
            text,
            "",
            "1, and no fault",
            (outcome.most_lost or 0) <= 1 and not outcome.faults,
        )
        yield Figure(f"{name}: until two more steps are learned", f"{median(delays):.1f} s, at worst {max(delays):.1f}")


def hour_figures(options, folder):
    for name, readings in soak(folder, STACKS, 360 * options.seeds).items():
        early, late = (sum(readings[part].megabytes.values()) for part in (1, -1))
        yield Figure(
            f"{name}: memory after a third, and at the end",
            f"{early:.0f}; {late:.0f} MB",
            "",
            "+5%",
            late <= FLAT * early,
        )
        early, late = _step_time(*readings[0:3:2]), _step_time(*readings[3::2])
        yield Figure(
            f"{name}: CPU for a step, early and late", f"{early:.0f}; {late:.0f} ms", "", "+5%", late <= FLAT * early
        )
        first, last = readings[0], readings[-1]
        daily = (last.journal - first.journal) / (last.steps - first.steps) * 86400 / STEP_TIMES[name]
        yield Figure(f"{name}: the journal in a day; the models", f"{daily / 1e6:.0f}; {last.models / 1e6:.1f} MB")


def _step_time(before, after):
    """Without deliberation, which takes whatever time is left."""
    used = sum(after.processor[node] - before.processor[node] for node in after.processor.keys() - {"deliberation"})
    return 1000 * used / (after.steps - before.steps)
