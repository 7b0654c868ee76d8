"""Real stacks in real processes, each test in a DDS domain of its own."""

import itertools
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest
import yaml

from anticipatory_learning.ros.client import NoAnswer, StackClient
from benchmarks.wired import Nodes, WiredArm, WiredCreate

COMMAND = [sys.executable, "-m", "anticipatory_learning.cli"]
PATIENCE = int(os.environ.get("TEST_PATIENCE", 120))
_BRISK = {"joint_speed": 2.0}
_domains = itertools.cycle(range(30, 100))


@pytest.fixture(autouse=True)
def own_domain(monkeypatch, tmp_path):
    for domain in itertools.islice(_domains, 70):
        with socket.socket(socket.AF_UNIX) as claim:
            try:
                claim.bind(f"\0anticipatory-test-domain-{domain}")
            except OSError:
                continue
            monkeypatch.setenv("ROS_DOMAIN_ID", str(domain))
            monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path / "log"))
            monkeypatch.setenv("ROS_HOME", str(tmp_path / "ros"))
            monkeypatch.chdir(tmp_path)
            yield
            return


@pytest.fixture
def anticipate():
    def run(*arguments):
        return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=PATIENCE)

    return run


class Started:
    """`anticipate run`, in a process group of its own like a job in a terminal."""

    def __init__(self, folder, parameters, stack, arguments):
        self.log = folder / "output.txt"
        (folder / "parameters.yaml").write_text(yaml.safe_dump({"/**": {"ros__parameters": parameters}}))
        arguments = {"run_dir": "run", "params_file": folder / "parameters.yaml"} | arguments
        with self.log.open("w") as log:
            command = [*COMMAND, "run", stack, *(f"{name}:={value}" for name, value in arguments.items())]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)

    @property
    def output(self):
        return self.log.read_text()

    def nodes(self):
        listing = subprocess.run(
            ["ps", "-ww", "-o", "pid=,stat=,args=", "-s", str(self.process.pid)], capture_output=True, text=True
        )
        rows = [line.split() for line in listing.stdout.splitlines()]
        return {
            "".join(row[4:5]).rsplit(".")[-1]: int(row[0])
            for row in rows
            if row[1][0] != "Z" and int(row[0]) != self.process.pid
        }

    def signal_all(self, number):
        os.killpg(self.process.pid, number)
        return self.process.wait(PATIENCE)

    def close(self):
        with suppress(ProcessLookupError):
            self.signal_all(signal.SIGINT)
        assert "Traceback" not in self.output, self.output


@pytest.fixture
def start(tmp_path):
    count = itertools.count()
    with ExitStack() as cleanup:

        def start(parameters=None, stack="eye_hand", brisk=True, **arguments):
            folder = tmp_path / f"start-{next(count)}"
            folder.mkdir()
            usual = _BRISK if stack == "eye_hand" and brisk else {}
            started = Started(folder, usual | (parameters or {}), stack, arguments)
            cleanup.callback(started.close)
            return started

        yield start


@pytest.fixture
def connect():
    with ExitStack() as cleanup:
        yield lambda namespace="/": cleanup.enter_context(StackClient(namespace, patience=PATIENCE))


@pytest.fixture
def as_documented():
    """Waits until the live graph is what a section of docs/nodes.md says."""
    manual = (Path(__file__).parents[2] / "docs/nodes.md").read_text()
    sections = {part.partition("\n")[0]: re.findall(r"^\| (`.*)\|$", part, re.M) for part in manual.split("\n## ")}
    rows = {title: [[cell.strip() for cell in row.split("|")] for row in lines] for title, lines in sections.items()}
    types = {name: row[1] for row in rows["Names"] for name in re.findall("`(.*?)`", row[0])}

    def check(client, section):
        for node, *cells in rows[section]:
            node, told = node.strip("`"), [{name: types[name] for name in re.findall("`(.*?)`", c)} for c in cells]
            with suppress(NoAnswer):
                client.wait(lambda node=node, told=told: _wiring(client, node) == told, node, PATIENCE / 4)
            assert _wiring(client, node) == told, node

    return check


def _wiring(client, name):
    node, namespace = client.node, client.node.get_namespace()
    if (name, namespace) not in node.get_node_names_and_namespaces():
        return None
    asked = (
        node.get_publisher_names_and_types_by_node,
        node.get_subscriber_names_and_types_by_node,
        node.get_service_names_and_types_by_node,
    )
    return [
        {
            topic.removeprefix(namespace).lstrip("/").removesuffix("/_action/send_goal"): kind.rpartition("/")[
                2
            ].removesuffix("_SendGoal")
            for topic, (kind, *_) in ask(name, namespace)
            if not re.search(r"rosout|parameter|type_description|^/tf$|_action/(?!send_goal)", topic)
        }
        for ask in asked
    ]


@pytest.fixture
def nodes(tmp_path):
    with closing(Nodes(tmp_path)) as nodes:
        yield nodes


@pytest.fixture
def wire(tmp_path):
    """Starts an emulated "create2" or "so101" behind a pseudo-terminal."""
    with ExitStack() as cleanup:

        def wire(robot, **world):
            wired = {"create2": WiredCreate, "so101": WiredArm}[robot](tmp_path, **world)
            cleanup.callback(wired.unplug)
            return wired

        yield wire
