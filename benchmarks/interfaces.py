"""Each feature through each interface, on a small input and on one ten times as large."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from anticipatory_robot import srv

from anticipatory_learning.ros.client import StackClient
from anticipatory_learning.storage.documents import read_document, write_document
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.storage.run_directory import BRAIN, RULE_MODEL, RunDirectory
from benchmarks import promptness, recorded, workloads
from benchmarks.figure import Figure

SCALES, DAY = (1, 10), 288_000  # samples


def measure(options):
    for part in (library_figures, command_figures, ready_figures, reaction_figures, service_figures):
        if options.only in part.__name__:
            with tempfile.TemporaryDirectory() as folder:
                yield from part(Path(folder))


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def command(*words, times=3):
    words = ["anticipate", *map(str, words)]
    return median(timed(lambda: subprocess.run(words, check=True, capture_output=True)) for _ in range(times))


def both(work, seconds, unit="s"):
    return Figure(work, "; ".join(f"{one * (1000 if unit == 'ms' else 1):.3g}" for one in seconds) + f" {unit}")


def library_figures(folder):
    for workload in workloads.LIBRARY:
        yield both(
            workload.__doc__, [timed(work) / count for work, count in (workload(s, folder) for s in SCALES)], "ms"
        )


def command_figures(folder):
    yield Figure("--help", f"{(seconds := command('--help')):.2f} s", target="0.2 s", met=seconds <= 0.2)
    sizes = [f"size={workloads.side(scale)}" for scale in SCALES]
    yield both(
        "learn eye_hand, 600 steps on 6 x 6; 19 x 19", [command("learn", "eye_hand", s, "--steps", 600) for s in sizes]
    )
    for world, steps in (("ecosystem", 100), ("barrel", 2000), ("MountainCarContinuous-v0", 30)):
        seconds = [command("learn", world, "--steps", steps * scale, times=1) for scale in SCALES]
        yield both(f"learn {world}, {steps} steps; {10 * steps}", seconds)
    for scale in SCALES:
        cv2.imwrite(str(folder / f"{scale}.jpg"), workloads.picture(scale))
    yield both(
        "see, on those pictures",
        [command("see", folder / f"{s}.jpg", "--output", folder / "it.seen.png") for s in SCALES],
    )
    runs = [recorded.eye_hand_run(folder / str(scale), 2000 * scale).path for scale in SCALES]
    for name, *options in (("rules",), ("replay",), ("report", "--output", folder / "report.html")):
        yield both(f"{name}, of 2,000 steps; 20,000", [command(name, run, *options) for run in runs])


def ready_figures(folder):
    for stack in ("eye_hand", "ecosystem", "play"):
        new = median(promptness.seconds_until_ready(stack, folder / f"{stack}{attempt}") for attempt in range(3))
        again = promptness.seconds_until_ready(stack, folder / f"{stack}0")
        yield Figure(
            f"{stack} is ready: new; carrying on", f"{new:.1f}; {again:.1f} s", "", "5 s", max(new, again) <= 5
        )
    seconds = [
        promptness.seconds_until_ready("ecosystem", _aged(folder / "ecosystem0", DAY * scale)) for scale in SCALES
    ]
    yield both("ecosystem is ready, after a day; ten days", seconds)._replace(target="5 s", met=max(seconds) <= 5)


def _aged(path, samples):
    """A copy whose journal repeats its last sample, and whose models have consumed it all."""
    run = RunDirectory(shutil.copytree(path, f"{path}-{samples}", symlinks=True))
    with closing(Journal(run.journal, writable=True)) as journal:
        [(count, text)] = journal.rows(len(journal), 1)
        journal.insert([(number, text) for number in range(count + 1, samples + 1)])
    for file, kind in ((run.brain, BRAIN), (run.rule_model, RULE_MODEL)):
        with read_document(file, kind, compressed=True) as content:
            content["notes"]["experiences"] = samples
        write_document(file, kind, content, compressed=True)
    return run.path


def reaction_figures(folder):
    for width, height in ((320, 240), (1024, 768)):
        parameters = {"image_width": width, "image_height": height, "seed": 41}
        found = 1000 * np.array(promptness.reactions(folder / str(width), parameters, 80))
        text = f"{np.median(found):.0f} ms; {np.mean(found <= 20):.0%} within 20; at worst {found.max():.0f}"
        yield Figure(
            f"From a settled image of {width} x {height} to the wire", text, "", "20 ms", bool(found.max() <= 20)
        )


def service_figures(folder):
    namespace = f"benchmark_{os.getpid()}"
    (folder / "few.yaml").write_text("rule_learner:\n  ros__parameters:\n    learning_actions: 150\n")
    arguments = f"run_dir:={folder / 'run'}", f"namespace:={namespace}", f"params_file:={folder / 'few.yaml'}"
    with StackClient(namespace, patience=300) as client, promptness.launched("eye_hand", *arguments):
        client.wait(lambda: client.status and client.status.activity == "idle", "the learner")
        for kind, name, request in (
            (srv.Predict, "predict", {"action": "east"}),
            (srv.Plan, "plan", {"colour": "blue"}),
        ):
            service, asked = client.node.create_client(kind, name), kind.Request(**request)
            client.wait(service.service_is_ready, name)

            def call(service=service, asked=asked):
                client.wait(service.call_async(asked).done, "the answer")

            yield both(f"The service {name}", [median(timed(call) for _ in range(30))], "ms")
        for name in ("status", "stop", "resume"):
            yield both(name, [command(name, "--namespace", namespace)])
