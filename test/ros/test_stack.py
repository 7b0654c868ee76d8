"""The simulated stack, end to end over DDS."""

import json
import os
import re
import signal
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from anticipatory_robot import msg, srv
from geometry_msgs.msg import PoseStamped
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint
from visualization_msgs.msg import MarkerArray

from anticipatory_learning.devices import sts3215
from anticipatory_learning.ros.node import NEWEST
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.table import Table


def until_idle(client):
    status = None
    while not (status and status.activity == "idle"):
        status = client.wait(lambda last=status: client.status is not last and client.status, "learner")
    return status


def until_experiences(client, count):
    client.wait(lambda: client.status and client.status.experiences >= count, "learner")
    return client.status.experiences


def motors_after(client, seconds):
    """A reading from at least this much robot time later."""

    def latest():
        return client.latest(msg.MotorState, "motor_state", NEWEST)

    start = client.wait(latest, "driver").header.stamp.sec
    return client.wait(lambda: latest().header.stamp.sec > start + seconds and latest(), "driver")


def journal():
    with closing(Journal(Path("run/experiences.sqlite"))) as opened:
        return list(opened.since(0))


def listens_on_shared_memory(pid):
    return any(re.match(r"dds\.shm\.\d", name.read_text()) for name in Path(f"/proc/{pid}").glob("task/*/comm"))


def torques():
    servos = json.loads(Path("run/simulator.json").read_text())["servos"]
    return [sts3215.TORQUE.decode(bytes.fromhex(table)) for table, *_ in servos]


def test_it_learns_from_nothing_then_predicts_plans_and_delivers(start, connect, anticipate):
    stack, client = start({"learning_actions": 100}, brisk=False), connect()
    status = until_idle(client)
    assert len(set(stack.nodes().values())) == 6
    assert (status.learning_actions, status.prediction_rate > 0.8) == (100, True)

    graph = client.wait(lambda: client.latest(msg.RuleGraph, "rule_graph"), "graph")
    assert "red at (x,y) / east / red at (x+1,y)" in [rule.text for rule in graph.rules]
    assert {end for edge in graph.edges for end in (edge.source, edge.target)} <= {rule.id for rule in graph.rules}
    markers = client.wait(lambda: client.latest(MarkerArray, "rule_markers"), "markers").markers
    assert sum(len(marker.points) for marker in markers if marker.ns == "rules") == len(graph.rules)
    client.wait(lambda: "robot" in {one.ns for one in client.latest(MarkerArray, "rule_markers").markers}, "the arm")
    assert len({(marker.ns, marker.id) for marker in markers}) == len(markers)

    imagined = client.wait(lambda: client.situation, "executor").percept
    imagined.cells, imagined.features = [1, 3, *[0] * 23], [0, 0, 0]
    predicted = client.call(srv.Predict, "predict", percept=imagined, action="south")
    assert list(predicted.prediction.cells) == [0, 3, 0, 0, 0, 1, *[0] * 19]
    route = client.call(srv.Plan, "plan", percept=imagined, colour="blue", x=2, y=0).actions
    assert (route[:4], len(route)) == (["east", "grip", "east", "release"], 5)

    assert anticipate("report", "run").returncode == 0
    assert anticipate("goal", "blue", 4, 4).returncode == 0
    assert client.block_rests_at("blue", 4, 4)
    tool, pointed = client.node.create_publisher(PoseStamped, "goal_pose", 1), PoseStamped()
    pointed.pose.position.x, pointed.pose.position.y = Table().point(0, 0)
    client.wait(tool.get_subscription_count, "the goal tool's topic")
    tool.publish(pointed)
    client.wait(lambda: client.status.activity == "goal", "the pointed goal")
    until_idle(client)
    assert client.block_rests_at("blue", 0, 0)

    assert not client.result(client.send_goal("bleu", 0, 0)).reached
    feedback, executor = [], stack.nodes()["executor"]
    os.kill(executor, signal.SIGSTOP)  # or the goal could be reached before it is cancelled
    try:
        handle = client.send_goal("blue", 4, 4, feedback.append)
        client.wait(lambda: feedback, "feedback")
        handle.cancel_goal_async()
        outcome = handle.get_result_async()
        client.wait(outcome.done, "result")
    finally:
        os.kill(executor, signal.SIGCONT)
    assert "grip" in feedback[0].remaining
    assert outcome.result().status == GoalStatus.STATUS_CANCELED

    handle = client.send_goal("blue", 3, 1)
    assert not client.result(client.send_goal("bleu", 0, 0)).reached
    assert client.result(handle).reached
    assert client.block_rests_at("blue", 3, 1)
    assert stack.signal_all(signal.SIGINT) == 0
    assert (stack.nodes(), torques()) == ({}, [0] * 6)
    assert stack.output.splitlines() == [f"Run directory: {Path('run').absolute()}"]
    assert anticipate("replay", "run", "--output", "again").returncode == 0
    assert anticipate("rules", "again").stdout == anticipate("rules", "run").stdout != ""


def test_bad_goals_get_one_line_and_no_motion(start, connect, anticipate, as_documented):
    stack, client = start({"learning_actions": 0}, namespace="left"), connect("left")
    until_idle(client)
    assert [name for name, pid in stack.nodes().items() if listens_on_shared_memory(pid)] == ["grid_vision"]
    as_documented(client, "eye_hand")
    before = motors_after(client, 0)
    for goal, message in [
        (("bleu", 1, 1), "did you mean 'blue'"),
        (("pink", 1, 1), "choose from red, green, blue, yellow"),
        (("blue", 5, 0), "off the table: choose x from 0 to 4"),
        (("blue", -1, 0), "off the table"),
        (("blue", 3, 0), "No route is known"),
    ]:
        refused = anticipate("goal", *goal, "--namespace", "left")
        assert (refused.returncode, refused.stdout, len(refused.stderr.splitlines())) == (1, "", 1)
        assert message in refused.stderr
    assert motors_after(client, 0).last_command == before.last_command
    assert not client.call(srv.Predict, "predict", action="jump").success
    assert "0 actions, 0 rules" in anticipate("status", "--namespace", "left").stdout


@pytest.mark.parametrize(("ending", "steps"), [("kill everything", 28), ("kill the launcher", 12)])
def test_a_run_carries_on_after_any_ending(start, connect, ending, steps):
    """The model is saved at step 25, and at exit."""
    first, client = start(), connect()
    announced = until_experiences(client, steps)
    if ending == "kill the launcher":
        first.process.kill()
    else:
        first.signal_all(signal.SIGKILL)
    client.wait(lambda: not first.nodes(), "the nodes' end")
    kept = journal()
    assert len(kept) >= announced
    assert any(torques()) == (ending == "kill everything")

    start({"learning_actions": len(kept) + 3})
    status = until_idle(client)
    assert status.experiences == len(journal()) == len(kept) + 3
    assert journal()[: len(kept)] == kept
    assert status.rules > 6  # which is one for each action


def test_a_stop_holds_until_resumed_even_across_a_restart(start, connect, anticipate):
    first, client = start(), connect()
    until_experiences(client, 3)
    assert anticipate("stop").returncode == 0
    held = motors_after(client, 1)
    assert list(held.output_limit[:5]) == [0.35] * 5
    first.signal_all(signal.SIGINT)
    steps = len(journal())

    start()
    client = connect()
    assert motors_after(client, 1).position == pytest.approx(held.position, abs=0.01)
    assert (client.wait(lambda: client.pain, "watchdog").cause, len(journal())) == ("stop", steps)
    assert anticipate("resume").stdout == "Resumed.\n"
    until_experiences(client, steps + 2)


def test_a_users_command_is_guarded_and_comes_before_the_learners(start, connect):
    stack, client = start({"user_priority": 3600}), connect()
    commands = client.node.create_publisher(JointTrajectory, "joint_command", 5)
    until_experiences(client, 2)
    client.wait(commands.get_subscription_count, "watchdog")
    for angle in (float("nan"), 0.9):
        commands.publish(JointTrajectory(joint_names=["gripper"], points=[JointTrajectoryPoint(positions=[angle])]))
    client.wait(lambda: client.situation and "user" in client.situation.waiting_for, "executor")
    assert motors_after(client, 2).position[5] == pytest.approx(0.9, abs=0.02)
    assert "Command refused. Its positions must be finite" in stack.output


def test_the_driver_holds_when_the_watchdog_freezes(start, connect):
    stack, client = start({"watchdog_timeout": 1.0}), connect()
    until_experiences(client, 2)
    watchdog = stack.nodes()["watchdog"]
    os.kill(watchdog, signal.SIGSTOP)
    try:
        client.wait(lambda: "watchdog is silent" in stack.output, "driver")
        held = client.wait(lambda: (motors := motors_after(client, 0)).output_limit[0] == 0.35 and motors, "a hold")
        assert np.allclose(motors_after(client, 1).position, held.position, atol=0.02)
    finally:
        os.kill(watchdog, signal.SIGCONT)
    until_experiences(client, client.status.experiences + 2)


def test_the_same_seed_gives_the_same_life_in_two_namespaces_at_once(start, connect):
    lives = []
    for name in ("one", "two"):
        start({"learning_actions": 12, "seed": 7}, brisk=False, namespace=name, run_dir=name)
    for name in ("one", "two"):
        until_idle(connect(name))
        with closing(Journal(Path(name, "experiences.sqlite"))) as opened:
            lives.append(list(opened.since(0)))
    assert len(lives[0]) == 12
    assert lives[0] == lives[1]


def test_a_second_stack_may_share_neither_the_directory_nor_the_namespace(start, connect, anticipate):
    start({"learning_actions": 0})
    until_idle(connect())
    assert "in use by another stack" in anticipate("run", "eye_hand", "run_dir:=run", "namespace:=other").stderr
    assert "Another robot is running in namespace /" in anticipate("run", "eye_hand", "run_dir:=other").stderr
