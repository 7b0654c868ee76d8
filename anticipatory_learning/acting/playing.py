"""A robot at play: one step in each period, for as long as the watchdog and the user leave it free."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from anticipatory_learning.acting.playground import PLAY_PERIOD, Playground
from anticipatory_learning.errors import InputError
from anticipatory_learning.play.player import Player
from anticipatory_learning.safety.pain import Pain, Reflex

_EARLY, _LATE = 0.89, 3.0  # periods
_HEALING = 0.97  # for each step, since after a reflex learning pauses for the first ten
_HURTS = ("bump", "cliff", "stall")


class PlayStep(NamedTuple):
    """PlayStep.msg gives each field's meaning."""

    time: float
    sensors: list[float]
    commands: list[float]
    error: float
    pain: float
    behaviours: int
    recalled: int
    number: int = 0


def catch_up(player: Player, steps: Iterable[PlayStep]) -> None:
    """Learns from journalled steps, which the robot took after this player was saved."""
    last, soreness = None, 0.0
    for step in steps:
        if not (last and 0 < step.time - last.time < _LATE * PLAY_PERIOD and last.recalled < 0):
            player.reset()
        soreness = max(step.pain, _HEALING * soreness)
        if step.recalled < 0:
            player.play(step.sensors, last.commands if last else None, reward=-soreness)
        last = step


class Playing:
    """Call `tick` whenever the playground has had telemetry."""

    def __init__(self, playground: Playground, player: Player, record: Callable[[PlayStep], None]) -> None:
        self.playground, self.player, self._record = playground, player, record
        self.waiting_for = "the robot's driver"
        self._stepped_at, self._hurt = -math.inf, 0.0
        self._soreness = 0.0
        self._recalled: int | None = None

    def recall(self, name: str) -> str:
        """Replays the behaviour of this number from now on. With no name, it plays again."""
        count = len(self.player.memory)
        if name and not (name.isdecimal() and len(name) < 10 and int(name) < count):
            raise InputError(f"There is no behaviour {name!r}: play has found {count}, numbered from 0.")
        self._recalled = int(name) if name else None
        return f"Replaying behaviour {name}." if name else "Playing."

    def tick(self, pain: Pain, yielding: bool = False) -> None:
        ground, player = self.playground, self.player
        self._hurt = max(self._hurt, pain.level * (pain.cause in _HURTS))
        periods = (ground.time - self._stepped_at) / PLAY_PERIOD
        if pain.reflex is not Reflex.NONE or yielding:
            self.waiting_for = "the user to finish" if yielding else f"the watchdog. {pain.explanation}"
        elif periods < 0 or periods > _EARLY:
            if self.waiting_for or ground.held_up or not 0 < periods < _LATE:
                self.waiting_for = ground.enter()
                player.reset()
            if not self.waiting_for:
                self._step()

    def _step(self) -> None:
        ground, player, recalled = self.playground, self.player, self._recalled
        self._soreness = max(self._hurt, _HEALING * self._soreness)
        sensors, applied = ground.sense()
        if recalled is None:
            commands = player.play(sensors, applied, reward=-self._soreness)
        else:
            commands = player.replay(sensors, recalled)
        ground.command(commands)
        rounded = (numbers.round(3).tolist() for numbers in (sensors, commands))
        known = round(player.controller.error, 4), self._hurt, len(player.memory), -1 if recalled is None else recalled
        self._record(PlayStep._make((round(ground.time, 3), *rounded, *known, 0)))
        self._stepped_at, self._hurt = ground.time, 0.0
