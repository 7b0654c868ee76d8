"""The executor node of a robot that plays."""

import json
import time
from contextlib import closing
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
from anticipatory_robot import msg
from std_msgs.msg import Empty

from anticipatory_learning.acting.arm_playground import ArmPlayground
from anticipatory_learning.acting.base_playground import BasePlayground
from anticipatory_learning.acting.playing import Playing, PlayStep, catch_up
from anticipatory_learning.acting.settings import PlaygroundSettings, WhimSettings
from anticipatory_learning.devices import so101
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.play.homeokinesis import Homeokinesis
from anticipatory_learning.play.player import Player
from anticipatory_learning.play.settings import RobotPlaySettings
from anticipatory_learning.ros import base_messages, messages
from anticipatory_learning.ros.node import LATCHED, LATCHED_STREAM, NEWEST
from anticipatory_learning.ros.steady_executor import SteadyExecutorNode
from anticipatory_learning.ros.watching import Watching
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import BodySettings
from anticipatory_learning.storage.documents import read_document, write_document
from anticipatory_learning.storage.run_directory import PLAYER, RunDirectory
from anticipatory_learning.storage.samples import RowJournal
from anticipatory_learning.storage.save_pace import SavePace
from anticipatory_learning.table import Table
from anticipatory_learning.views.scene import Label, Scene

_HEARTBEAT, _SAVED_WITHIN = 0.04, 30.0  # s


def _unlearned(run: RunDirectory) -> list[PlayStep]:
    consumed = 0
    if run.player.exists():
        with read_document(run.player, PLAYER, compressed=True) as saved:
            consumed = int(saved["notes"]["experiences"])
    with closing(RowJournal(run.journal)) as journal:
        return [PlayStep(*json.loads(text)) for _, text in journal.rows(consumed + 1, len(journal))]


class PlayingExecutorNode(SteadyExecutorNode):
    def __init__(self) -> None:
        super().__init__()
        space, run, settings = (
            self.settings(PlaygroundSettings),
            self.run_directory,
            asdict(self.settings(RobotPlaySettings)),
        )
        ground: Any
        if self.settings(BodySettings).body == "create2":
            ground = BasePlayground(self.bodies.drive, partial(self.order, "undock"), space.play_radius)
            kind, topic, convert = msg.BaseState, "base_state", base_messages.base_of
        else:
            send = partial(self.bodies.move, so101.NAMES)
            ground = ArmPlayground(send, space, self.settings(Table), self.settings(MotionSettings))
            kind, topic, convert = msg.MotorState, "motor_state", messages.motors_of  # type: ignore[assignment]
        carried_on = run and run.player.exists() and Player.load(run.player, **settings)
        player = carried_on or Player(ground.motors, ground.motors, **settings)
        if run and run.journal.exists():
            catch_up(player, _unlearned(run))
        Homeokinesis(1, 1).step(np.zeros(1))  # compiles while the robot stands
        self._playing, self._pain = Playing(ground, player, self._record), Pain(reflex=Reflex.HOLD)
        self._unsaved: tuple[float, dict[str, Any]] | None = None
        self._pace = SavePace(time.monotonic(), _SAVED_WITHIN)
        self._steps = self.create_publisher(msg.PlayStep, "play_step", 20)
        self._situations = self.create_publisher(msg.Situation, "situation", LATCHED)
        heartbeats = self.create_publisher(Empty, "executor_heartbeat", NEWEST)
        self.create_subscription(msg.Pain, "pain", self._feel, LATCHED_STREAM)
        self.create_subscription(kind, topic, lambda state: self._sense(state, ground.read, convert), NEWEST)
        self.every(_HEARTBEAT, lambda: heartbeats.publish(Empty()))
        self.every(0.5, self._report)
        self._watching = Watching(self, self._draw)

    def announce(self, row: PlayStep) -> None:
        fields = row._asdict()
        self._steps.publish(msg.PlayStep(header=messages.header_at(fields.pop("time"), self.base_frame), **fields))
        if self._unsaved and self._unsaved[0] == row.time:
            (_, state), self._unsaved = self._unsaved, None
            self._save(state)

    def motivate(self, name: str) -> str:
        return self._playing.recall(name)

    def halt(self) -> None:
        self._playing.playground.halt()

    def close(self) -> None:
        if self.journalled:
            self._save(self._playing.player.state())

    def _save(self, state: dict[str, Any]) -> None:
        if self.run_directory:
            content = state | {"notes": {"experiences": self.journalled}}
            with self.storing():
                write_document(self.run_directory.player, PLAYER, content, compressed=True)

    def _draw(self) -> tuple[Scene, str]:
        text = f"{len(self._playing.player.memory)} behaviours stored\n{self._watching.status}"
        return [Label("status", 0, text, 0.03, (0.0, 0.0, 0.5))], self.settings(WhimSettings).odom_frame

    def _feel(self, message: msg.Pain) -> None:
        self._pain = messages.pain_of(message)

    def _sense(self, message: Any, read: Any, convert: Any) -> None:
        self.bodies.note_time(message)
        read(convert(message))
        self._playing.tick(self._pain, self.yielding)

    def _report(self) -> None:
        self._situations.publish(msg.Situation(experiences=self.journalled, waiting_for=self._playing.waiting_for))

    def _record(self, step: PlayStep) -> None:
        """A state is saved with the very step that led to it."""
        if self._pace.due(time.monotonic()):
            self._unsaved = step.time, self._playing.player.state()
        self.unwritten.put(step)
