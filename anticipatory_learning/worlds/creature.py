"""A roaming robot in one process: the stack's cores, joined by calls where it has topics."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from anticipatory_learning.acting.behaving import Behaving
from anticipatory_learning.acting.roaming_body import CONTROL_PERIOD, RoamingBody
from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.brain.deliberation import Deliberation
from anticipatory_learning.brain.settings import DeliberationSettings
from anticipatory_learning.devices.base_state import Velocity
from anticipatory_learning.devices.open_interface import FRAME_PERIOD
from anticipatory_learning.errors import InputError
from anticipatory_learning.rules.navigation import Navigator
from anticipatory_learning.rules.settings import MapSettings
from anticipatory_learning.safety.settings import BaseLimits
from anticipatory_learning.sample import Sample
from anticipatory_learning.vision.brightness import light_of
from anticipatory_learning.worlds.arena import Arena
from anticipatory_learning.worlds.arena_camera import picture
from anticipatory_learning.worlds.arena_settings import FORAGING_TIME
from anticipatory_learning.worlds.create_robot import CreateRobot

SETTINGS = RoamingSettings, DeliberationSettings, MapSettings
_EAGER, _RELAXED = 15, 60  # samples between two thoughts, with a behaviour that is no reflex yet and with one that is


class Creature:
    """One of the arena's robots behind its driver and its watchdog, with no mind of its own."""

    def __init__(self, arena: Arena, index: int = 0, sees_light: bool = False) -> None:
        self.arena, limits = arena, BaseLimits(foraging_time=FORAGING_TIME)
        self.robot = CreateRobot(
            quirks=arena.quirks[index], seed=arena.settings.seed, body=arena.bodies[index], limits=limits
        )
        self.body, self._first, self._sees_light = RoamingBody(self._order, sees_light), index == 0, sees_light
        while self.robot.watchdog.state is None:
            self._frame(None)

    def run(self, control: Callable[[], Velocity]) -> None:
        """One control period. The first robot lets the arena's time pass too."""
        if self._sees_light:
            self.body.senses.light = light_of(picture(self.arena, self.robot.body))
        self._frame(control())
        for _ in range(round(CONTROL_PERIOD / FRAME_PERIOD) - 1):
            self._frame(None)

    def _frame(self, command: Velocity | None) -> None:
        if self._first:
            self.arena.advance()
        self.body.feel(self.robot.tick(command))
        if (state := self.robot.watchdog.state) and state is not self.body.senses.state:
            self.body.sense(state)

    def _order(self, order: str) -> None:
        with suppress(InputError):
            (self.robot.watchdog.dock if order == "dock" else self.robot.watchdog.undock)()


class Learner(Creature):
    """With the whole brain and the map. It thinks after every few samples, where a real one thinks all the time."""

    def __init__(self, arena: Arena, parameters: Mapping[str, Any] | None = None, index: int = 0) -> None:
        values = {"seed": arena.settings.seed + index, **(parameters or {})}
        roaming = RoamingSettings.pick(values)
        super().__init__(arena, index, roaming.sees_light)
        self.behaving = Behaving(self.body, roaming, self._record, values["seed"])
        self.deliberation = Deliberation(DeliberationSettings.pick(values), roaming)
        self.navigator = Navigator(MapSettings.pick(values), values["seed"])
        self.listener: Callable[[Sample], None] = lambda _: None
        self._unread: list[Sample] = []

    def tick(self) -> None:
        self.run(self.behaving.tick)

    def _record(self, sample: Sample) -> None:
        self.listener(sample)
        self.navigator.learn(sample.place)
        self.body.senses.head_for(self.navigator.waypoint(sample.wanted))
        self._unread.append(sample)
        if len(self._unread) >= (_RELAXED if self.behaving.habit.reflex else _EAGER):
            self.deliberation.learn(self._unread)
            self.deliberation.think()
            self.behaving.repertoire, self._unread = self.deliberation.repertoire, []
