"""Rules about the tree as a whole."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "anticipatory_learning"


def importers(pattern):
    found = (
        path for path in SOURCE.rglob("*.py") if re.search(rf"^\s*(from|import) {pattern}\b", path.read_text(), re.M)
    )
    return {path.relative_to(SOURCE).parts[0] for path in found}


def test_imports_point_one_way():
    assert importers(r"(rclpy|anticipatory_robot|\w+_msgs|anticipatory_learning\.(ros|cli))") == {"ros", "cli"}
    assert importers(r"anticipatory_learning\.worlds") <= {"worlds", "ros", "cli"}


@pytest.mark.parametrize(
    ("node", "needed"), [("watchdog", ""), ("arm_driver", ""), ("base_driver", ""), ("rule_learner", "gymnasium")]
)
def test_a_node_imports_nothing_heavy_that_it_does_not_need(node, needed):
    probe = f"import sys, anticipatory_learning.ros.{node}; print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    )
    assert not loaded & {"torch", "numba", "scipy", "cv2", "mujoco", "gymnasium"} - {needed}


def test_training_does_not_import_torchs_compiler_which_crashes_beside_osmesa():
    training = "Discerner(Manifold(lambda context, x: context * x, [(0, 1)], [(0, 1)]), 0.1, steps=2)"
    probe = f"import sys; from anticipatory_learning import *; {training}; sys.exit('torch._dynamo' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0


def test_every_interface_field_has_a_comment():
    lines = [line for path in ROOT.glob("srv_msgs/*/*") for line in path.read_text().splitlines()]
    assert len(lines) > 100
    assert [line for line in lines if line.strip("- ") and "#" not in line] == []


def test_the_parameter_reference_is_current():
    printed = subprocess.run([sys.executable, ROOT / "scripts/parameter_tables.py"], capture_output=True, text=True)
    assert printed.stdout == (ROOT / "docs/parameters.md").read_text()


@pytest.mark.parametrize(
    ("page", "expected"), [("rules", [0, *[1] * 11, 2]), ("brain", [[0.2]]), ("play", True), ("context", [2.0, 2.0])]
)
def test_the_examples_in_the_manual_run(tmp_path, page, expected):
    example = "".join(re.findall(r"```python\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S))
    printed = subprocess.run([sys.executable, "-c", example], capture_output=True, text=True, cwd=tmp_path, check=True)
    assert printed.stdout == f"{expected}\n"
