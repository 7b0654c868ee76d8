"""The play stack in real processes."""

import signal
from pathlib import Path

import pytest
from anticipatory_robot import msg

from anticipatory_learning import Player
from anticipatory_learning.ros.node import NEWEST

pytestmark = pytest.mark.real_time


@pytest.mark.parametrize("body", ["so101", "create2"])
def test_a_robot_plays_replays_stops_and_carries_on(body, start, connect, anticipate, as_documented):
    def step():
        return client.latest(msg.PlayStep, "play_step", NEWEST)

    stack, client = start({"behaviour_steps": 20}, "play", body=body), connect()
    client.wait(lambda: step() and step().behaviours and max(map(abs, step().sensors)) > 0.1, "play")
    if body == "so101":
        as_documented(client, "play")
    assert "no behaviour '99'" in anticipate("motivate", "99").stderr
    assert anticipate("motivate", "0").returncode == 0
    client.wait(lambda: step().recalled == 0, "the replay")
    assert client.tell_watchdog("stop").success
    client.wait(lambda: client.situation and "Stopped" in client.situation.waiting_for, "the stop")
    assert client.tell_watchdog("resume").success
    assert stack.signal_all(signal.SIGINT) == 0

    last, learned = step().number, Player.load(Path("run/player.json.gz")).controller.steps
    again, client = start({}, "play", body=body), connect()
    assert client.wait(step, "play").number > last
    assert again.signal_all(signal.SIGINT) == 0
    assert "not parked" not in again.output
    assert Player.load(Path("run/player.json.gz")).controller.steps > learned >= 20
    assert anticipate("report", "run").returncode == 0
    assert "Stored behaviours" in Path("run.html").read_text()
