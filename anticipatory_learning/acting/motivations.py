"""What a roaming robot wants. How to get it is learned."""

import math
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import NamedTuple

from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.sample import DOCK, NOTHING

_PATIENCE, _SULK, _SULK_ON_THE_DOCK = 80.0, 120.0, 5.0  # s for which a beacon is sought, and then left alone
_WORTH_STAYING, _RESERVE = 0.2, 0.15  # of the full charging rate; of the charge, below hungry_below


class Condition(NamedTuple):
    """`due` are the beacons whose touching is expected to raise the charging current: NOTHING, if none is known."""

    senses: Mapping[str, float]
    time: float
    charge: float
    hungry: bool
    due: tuple[int, ...]


class Motivation:
    """Subclass this for one of your own. Of all the robot's motivations, the most urgent rules."""

    name = ""
    wanted = NOTHING
    """The sign that the map should lead to. With none, it leads to ground that has not been covered lately."""

    def __init__(self, settings: RoamingSettings) -> None:
        self.settings = settings

    def urgency(self, condition: Condition) -> float:
        return 1.0

    def satisfaction(self, senses: Mapping[str, float]) -> float:
        """Of one step, from the senses after it. About 1 is good; pain is taken off for you."""
        raise InputError(f"The motivation {self.name} needs a method satisfaction(self, senses).")


class Roam(Motivation):
    name = "roam"

    def urgency(self, condition: Condition) -> float:
        return 0.5

    def satisfaction(self, senses: Mapping[str, float]) -> float:
        return senses["progress"] - 4 * senses["docked"]


class Feed(Motivation):
    name, wanted = "feed", DOCK

    def urgency(self, condition: Condition) -> float:
        return 2.0 * condition.hungry

    def satisfaction(self, senses: Mapping[str, float]) -> float:
        return senses["progress"] + 2 * senses["docked"] + senses["feeding"]


class Prod(Motivation):
    """A means to an end: it is urgent only once the robot has learned, or wonders, that it helps to feed."""

    name = "prod"

    def __init__(self, settings: RoamingSettings) -> None:
        super().__init__(settings)
        self._since, self._busy, self._given_up = 0.0, False, dict[int, float]()

    def urgency(self, condition: Condition) -> float:
        now, senses = condition.time, condition.senses
        if senses["docked"]:
            self._since = now
        elif self._busy and now - self._since > _PATIENCE:
            self._given_up[self.wanted] = now
        sulk = _SULK_ON_THE_DOCK if senses["docked"] else _SULK
        due = [thing for thing in condition.due if now - self._given_up.get(thing, -math.inf) > sulk]
        starving = condition.charge < self.settings.hungry_below - _RESERVE and not self._busy
        if not condition.hungry or (senses["feeding"] > _WORTH_STAYING if senses["docked"] else starving):
            due = []
        if not (self._busy and self.wanted in due):
            self.wanted, self._since = min(due, key=lambda thing: self._given_up.get(thing, 0), default=NOTHING), now
            self._given_up.pop(self.wanted, None)
        self._busy = bool(due)
        return 3.0 * self._busy

    def satisfaction(self, senses: Mapping[str, float]) -> float:
        return senses["progress"] - 4 * senses["docked"] + 16 * senses["touch"]


_BUILT_IN = {kind.name: kind for kind in (Roam, Feed, Prod)}


def motivations_of(settings: RoamingSettings) -> dict[str, Motivation]:
    found: dict[str, Motivation] = {}
    for written in settings.motivations:
        module, separator, name = written.strip().partition(":")
        if not separator and module not in _BUILT_IN:
            raise unknown("motivation", written, _BUILT_IN)
        try:
            motivation = (getattr(import_module(module), name) if separator else _BUILT_IN[module])(settings)
        except Exception as error:  # it is the user's code
            raise InputError(f"Cannot load the motivation {written} ({error}): check it, and PYTHONPATH.") from error
        if not isinstance(motivation, Motivation):
            raise InputError(f"{written} must be a subclass of anticipatory_learning.Motivation.")
        motivation.name = motivation.name or name.lower()
        if found.setdefault(motivation.name, motivation) is not motivation:
            raise InputError(f"Two motivations are named {motivation.name}: keep one, or rename it.")
    return found


def satisfaction_of(motivation: Motivation, senses: Mapping[str, float]) -> float:
    return asked(motivation, lambda: motivation.satisfaction(senses))


def asked(motivation: Motivation, question: Callable[[], float]) -> float:
    try:
        if math.isfinite(answer := float(question())):
            return answer
        raise ValueError(f"it gave {answer}")
    except Exception as error:  # it may be the user's code
        raise InputError(f"The motivation {motivation.name} has failed ({error!r}): correct it.") from error
