"""A stack whose nodes are killed at random, and what that costs. The tests use this too."""

import gzip
import json
import random
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from anticipatory_robot import msg
from anticipatory_robot.action import ReachGoal
from nav_msgs.msg import OccupancyGrid
from rclpy.action import ActionClient

from anticipatory_learning.acting.settings import ACTIONS, MOVES
from anticipatory_learning.ros import readings
from anticipatory_learning.ros.client import StackClient
from anticipatory_learning.ros.launcher import RunningStack
from anticipatory_learning.ros.node import LATCHED_STREAM, NEWEST
from anticipatory_learning.ros.stacks import prepare
from anticipatory_learning.storage.journal import Journal

BUSY = {"rule_learner": {"rest_after_goal": 0}, "ecosystem_simulator": {"capacity": 2.7}}
"""The base has a real Create 2's battery."""


class Outcome(NamedTuple):
    steps: int
    most_lost: int | None
    """The most steps that one kill has cost. Only an arm's actions are announced before they are journalled."""
    recoveries: dict
    """Seconds from each kill until a new step had been learned, by node."""
    faults: list


class Progress:
    """`begun` counts the steps that were started, and `kept` and `learned` those that are journalled and learned."""

    def __init__(self, client, stack):
        self._client, self._stack, self.begun = client, stack, 0
        if stack == "eye_hand":
            client.node.create_subscription(msg.Situation, "situation", self._count, LATCHED_STREAM)
            self._goals, self._chance = ActionClient(client.node, ReachGoal, "reach_goal"), random.Random(0)
            client.node.create_timer(1.0, self._keep_busy)

    @property
    def kept(self):
        if self._stack == "eye_hand":
            return getattr(self._client.situation, "experiences", 0)
        kind, topic = (msg.Sample, "sample") if self._stack == "ecosystem" else (msg.PlayStep, "play_step")
        return getattr(self._client.latest(kind, topic, NEWEST), "number", 0)

    @property
    def learned(self):
        if self._stack == "eye_hand":
            return getattr(self._client.status, "experiences", 0)
        if self._stack == "ecosystem":
            return getattr(self._client.latest(msg.Repertoire, "repertoire"), "samples", 0)
        return self.kept

    def await_steps(self, count):
        aim = self.kept + count
        self._client.wait(lambda: self.learned >= aim, "the learner")
        if self._stack == "ecosystem":
            newest = readings.seconds(self._client.latest(msg.Sample, "sample").header.stamp)
            self._client.wait(lambda: self._mapped_until() >= newest, "the map")

    def _mapped_until(self):
        chart = self._client.latest(OccupancyGrid, "map")
        return readings.seconds(chart.header.stamp) if chart else 0

    def _keep_busy(self):
        """An arm that has nothing left to learn is given goals."""
        if getattr(self._client.status, "activity", "") == "idle":
            self._goals.send_goal_async(
                ReachGoal.Goal(colour="blue", x=self._chance.randrange(5), y=self._chance.randrange(5))
            )

    def _count(self, situation):
        self.begun += situation.waiting_for.removesuffix(" to finish") in ACTIONS


def killed_at_random(name, folder, rounds, seed=0, parameters=BUSY):
    """Each round kills every node once, at a random moment, and only after the last one is back at work."""
    stack, chance = prepare(name, {"run_dir": str(folder / "run")}, parameters), random.Random(seed)
    recoveries, most_lost, log = {}, 0, folder / "output.txt"
    with (
        log.open("w") as output,
        RunningStack(stack, output) as running,
        StackClient(patience=120, check=running.check) as client,
    ):
        progress, count = Progress(client, name), len(stack.programs)
        progress.await_steps(1)
        for index in (index for _ in range(rounds) for index in chance.sample(range(count), count)):
            node, victim = stack.programs[index].executable, running.processes[index]
            moment = time.monotonic() + chance.random()
            client.wait(lambda moment=moment: time.monotonic() > moment, "the moment")
            lost = _lost(client, progress)
            victim.kill()
            killed_at = time.monotonic()
            client.wait(lambda index=index, victim=victim: _is_back(running.processes[index], victim), node)
            progress.await_steps(2)
            recoveries.setdefault(node, []).append(time.monotonic() - killed_at)
            most_lost = max(most_lost, _lost(client, progress) - lost)
        announced = progress.kept
    stack.run.check({})
    with closing(Journal(stack.run.journal)) as journal:
        numbers = [row[0] for row in journal.rows(0, len(journal))]
        faults = [f"step {s.number} is false" for s in journal.since(0) if not _lawful(s)] if name == "eye_hand" else []
    faults += ["a published step is missing"] * (numbers != list(range(1, max(len(numbers), announced) + 1)))
    faults += [line for line in log.read_text().splitlines() if "Damage" in line or "Traceback" in line]
    if name != "ecosystem":  # whose learners keep no count of their own that outlasts a restart of the odometry
        model = json.loads(gzip.decompress((stack.run.player if name == "play" else stack.run.rule_model).read_bytes()))
        learned = model["controller"]["counts"][0] if name == "play" else model["knowledge"]["steps"]
        faults += [f"{learned} steps were learned"] * (learned != model["notes"]["experiences"])
    return Outcome(len(numbers), most_lost if name == "eye_hand" else None, recoveries, faults)


def _lost(client, progress):
    """Taken while a step is under way, so that one is always in flight."""
    if progress.begun:
        client.wait(lambda: client.situation.waiting_for.endswith("to finish"), "a step")
    return max(progress.begun - progress.kept, 0)


def _is_back(process, victim):
    """A node locks its name in the run directory once it has imported everything and joined DDS."""
    return process is not victim and f" {process.pid} " in Path("/proc/locks").read_text()


def _lawful(step):
    """The marker has moved as the action says, and the block only with a hand that carries it."""
    (y, x), after = (divmod(seen.cells.find(1), seen.columns) for seen in (step.before, step.after))
    across, down = MOVES.get(ACTIONS[step.action], (0, 0))
    inside = 0 <= x + across < step.before.columns and 0 <= y + down < step.before.rows
    was, now = _block(step.before), _block(step.after)
    moved = after == ((y + down, x + across) if inside and step.completed else (y, x))
    return moved and len(was) == len(now) == 1 and (was == now or step.before.features[1].value > 0)


def _block(seen):
    """Each cell that it is in."""
    hidden = [seen.cells.find(1) for feature in seen.features[:2] if feature.value]
    return [index for index, colour in enumerate(seen.cells) if colour > 1] + hidden
