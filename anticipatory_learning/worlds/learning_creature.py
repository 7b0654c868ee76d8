"""A roaming robot in one process: the stack's cores, joined by calls where it has topics."""

from collections.abc import Callable, Mapping
from typing import Any

from anticipatory_learning.acting.behaving import Behaving
from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.brain.deliberation import Deliberation
from anticipatory_learning.brain.settings import DeliberationSettings
from anticipatory_learning.rules.navigation import Navigator
from anticipatory_learning.rules.settings import MapSettings
from anticipatory_learning.sample import Sample
from anticipatory_learning.worlds.arena import Arena
from anticipatory_learning.worlds.creature import Creature

SETTINGS = RoamingSettings, DeliberationSettings, MapSettings
_EAGER, _RELAXED = 15, 60  # samples between two thoughts, with a behaviour that is no reflex yet and with one that is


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
