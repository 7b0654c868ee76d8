import argparse
import sys
from importlib import import_module

from rich.console import Console
from rich.table import Table

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Each figure beside its peer and its target.")
parser.add_argument(
    "name",
    choices=[
        "brain",
        "context",
        "ecosystem",
        "endurance",
        "inspect",
        "interfaces",
        "play",
        "rig",
        "rules",
        "safety",
        "vision",
    ],
)
parser.add_argument("--check", action="store_true", help="exit 1 if a figure misses its target")
parser.add_argument(
    "--only", default="", metavar="WORD", help="only the parts of the benchmark whose name holds this word"
)
parser.add_argument("--seeds", type=int, default=10)
options = parser.parse_args()

console = Console(markup=False, highlight=False, width=None if Console().is_terminal else 170)
table, missed = Table("Work", "Measured", "Peer", "Target", "Met"), False
with console.status("Measuring"):
    for figure in import_module(f"benchmarks.{options.name}").measure(options):
        table.add_row(*figure[:4], {True: "yes", False: "NO", None: ""}[figure.met])
        missed |= figure.met is False
        print(*figure[:3], sep=" | ", file=sys.stderr, flush=True)  # some parts take many minutes
console.print(table)
raise SystemExit(options.check and missed)
