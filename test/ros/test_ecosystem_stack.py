"""The ecosystem stack in real processes."""

import math
import os
import signal
from contextlib import closing
from pathlib import Path

import pytest
from anticipatory_robot import msg
from geometry_msgs.msg import Twist
from nav_msgs.msg import OccupancyGrid
from visualization_msgs.msg import MarkerArray

from anticipatory_learning.ros.node import LATCHED, NEWEST
from anticipatory_learning.storage.documents import read_document
from anticipatory_learning.storage.run_directory import BRAIN
from anticipatory_learning.storage.samples import SampleJournal


def sample(client):
    return client.latest(msg.Sample, "sample", NEWEST)


def repertoire(client):
    return client.latest(msg.Repertoire, "repertoire")


def evolved(client):
    return {one.motivation for one in repertoire(client).behaviours if one.genome}


def test_a_robot_learns_goes_on_without_deliberation_and_carries_on_after_a_restart(
    start, connect, anticipate, monkeypatch, as_documented, example
):
    example("mine.py")
    monkeypatch.setenv("PYTHONPATH", f"{Path.cwd()}:{os.environ['PYTHONPATH']}")
    stack, client = start({"motivations": ["roam", "feed", "mine:Bask"], "sees_light": True}, "ecosystem"), connect()
    handed_over = client.wait(lambda: repertoire(client) and evolved(client), "a behaviour")
    with read_document(Path("run/deliberation.json.gz"), BRAIN, compressed=True) as saved:
        assert all(saved["mind"]["drives"][name][1]["champion"] for name in handed_over)
    as_documented(client, "ecosystem")
    assert 0 in client.wait(lambda: client.latest(OccupancyGrid, "map"), "the map").data
    assert len(client.wait(lambda: client.latest(MarkerArray, "arena", NEWEST), "the arena").markers) == 8

    assert client.wait(lambda: client.latest(msg.FloorContext, "floor_context"), "the floor").drag > 0
    assert "robot" in {one.ns for one in client.wait(lambda: client.latest(MarkerArray, "rule_markers"), "it").markers}
    assert Path("run/floor_sense.json.gz").exists()

    deliberation = stack.nodes()["deliberation"]
    handed_over = evolved(client)
    os.kill(deliberation, signal.SIGKILL)
    lost_at = client.wait(lambda: sample(client), "a sample").number
    client.wait(lambda: sample(client).number > lost_at + 2 and sample(client).own, "the executor")
    client.wait(lambda: stack.nodes().get("deliberation", deliberation) != deliberation, "another deliberation")
    back_at = sample(client).number
    client.wait(lambda: repertoire(client).samples > back_at, "its thoughts")
    assert evolved(client) >= handed_over

    assert "did you mean 'bask'" in anticipate("motivate", "bsk").stderr
    assert anticipate("motivate", "bask").returncode == 0
    client.wait(lambda: sample(client).motivation == "bask", "the new motivation")
    assert "bask rules" in anticipate("status").stdout
    assert stack.signal_all(signal.SIGINT) == 0
    with closing(SampleJournal(Path("run/experiences.sqlite"))) as journal:
        count = len(journal)
        assert [one.number for one in journal.after(0, 10**6)] == list(range(1, count + 1))

    start(None, "ecosystem", params_file="")
    client = connect()
    client.wait(lambda: repertoire(client), "the stored brain")
    assert evolved(client) >= handed_over
    client.wait(lambda: repertoire(client).samples > count, "more learning")


def test_several_robots_have_a_namespace_and_a_life_each_and_give_way_to_the_user(start, connect):
    stack = start(None, "ecosystem", robots=2)
    one, two = connect("robot1"), connect("robot2")
    first, second = (client.wait(lambda client=client: sample(client), "a robot") for client in (one, two))
    assert list(first.action) != list(second.action)
    commands, twist = one.node.create_publisher(Twist, "cmd_vel", 1), Twist()
    twist.angular.z = 0.4321
    one.node.create_timer(0.05, lambda: commands.publish(twist))
    safe = []
    one.node.create_subscription(Twist, "cmd_vel_safe", lambda heard: safe.append(heard.angular.z), 10)
    one.wait(lambda: safe[-10:] == [0.4321] * 10, "the user's command")
    false = msg.Behaviour(motivation="roam", sizes=[7, 3], genome=[1.0])
    two.node.create_publisher(msg.Repertoire, "repertoire", LATCHED).publish(msg.Repertoire(behaviours=[false]))
    two.wait(lambda: "Repertoire refused" in stack.output, "the complaint")
    assert stack.signal_all(signal.SIGINT) == 0
    assert [path.parent.name for path in sorted(Path("run").glob("*/experiences.sqlite"))] == ["robot1", "robot2"]


def test_it_drives_a_create_on_a_port_and_leaves_it_standing(start, connect, wire):
    create = wire("create2")
    stack, client = (
        start({"watchdog_timeout": 2, "telemetry_timeout": 2}, "ecosystem", sim="false", port=create.port),
        connect(),
    )
    client.wait(lambda: sample(client) and math.hypot(sample(client).x, sample(client).y) > 0.05, "motion")
    assert stack.signal_all(signal.SIGINT) == 0
    client.wait(lambda: not create.emulator.driving, "a stop")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ecosystem", "sim:=false"], "No port is set"),
        (["ecosystem", "sim:=false", "robots:=2"], "robots is for simulation"),
        (["ecosystem", "robots:=40"], "from 0 to 6"),
        (["ecosystem", "params_file:=typo.yaml"], "did you mean 'feed'"),
        (["eye_hand", "robots:=2"], "ecosystem stack"),
    ],
)
def test_a_bad_start_gets_one_line_and_leaves_nothing(anticipate, arguments, message):
    Path("typo.yaml").write_text("executor:\n  ros__parameters:\n    motivations: [roam, fed]\n")
    refused = anticipate("run", *arguments)
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1) and message in refused.stderr
    assert not Path("runs").exists()
