"""Running a peer in an environment of its own, so that it is never among the product's dependencies."""

import json
import os
import subprocess
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]


def run_peer(pins_name, module, jobs):
    """The module is given the jobs, and answers, in JSON."""
    home, pins = ROOT / "build" / pins_name, ROOT / "benchmarks" / f"{pins_name}.txt"
    stamp = home / "installed.txt"
    if not stamp.exists() or stamp.read_text() != pins.read_text():
        venv.create(home, clear=True, with_pip=True)
        subprocess.run(
            [home / "bin/pip", "install", "-q", "--no-deps", "-r", pins], check=True, stderr=subprocess.DEVNULL
        )
        stamp.write_text(pins.read_text())
    command = [home / "bin/python", "-W", "ignore", "-m", f"benchmarks.{module}", json.dumps(jobs)]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"}
    return json.loads(subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout)
