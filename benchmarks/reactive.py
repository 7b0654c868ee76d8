"""The robots that the learner is set against. They have its senses, its driver and its watchdog, but no map."""

import math
from random import Random
from typing import NamedTuple

from anticipatory_learning.acting.roaming_body import TOP_SPEED, TOP_TURN
from anticipatory_learning.sample import DOCK, NOTHING
from anticipatory_learning.worlds.creature import Creature


class Tuning(NamedTuple):
    """The best of a random search in the scarce arena, by `python -m benchmarks.tune_reactive`."""

    hungry_below: float = 0.6
    sated_above: float = 0.96
    push_after: float = 173.63
    push_below: float = 0.96
    """It pushes a beacon that it has left alone for so long, once its charge is below this."""
    fresh_for: float = 150.0
    desperate_below: float = 0.35
    """It docks only if a push is this fresh, or its charge is this low."""
    poor_below: float = 0.05
    least_turn: float = 0.23
    most_turn: float = 0.71


class Reactive(Creature):
    """Drives straight, bounces off what is near, pushes beacons, and docks from within the beams."""

    def __init__(self, arena, tuning=None):
        super().__init__(arena)
        self._tuning, self._random = tuning or Tuning(), Random(arena.settings.seed)
        self._hungry, self._spin, self._spin_until, self._docked_at = False, 0.0, 0.0, 0.0

    def tick(self):
        self.body.sample()
        self.run(lambda: self.body.act(self._action()))

    def _action(self):
        senses, tuning = self.body.senses, self._tuning
        charge, ages, now = senses.state.battery.share, senses.ages, senses.time
        self._hungry = charge < (tuning.sated_above if self._hungry else tuning.hungry_below)
        if senses.state.docked:
            return 0, 0, self._hungry and (senses.feeding > tuning.poor_below or now - self._docked_at < 2)
        self._docked_at = now
        stale = [thing for thing, age in ages.items() if age > tuning.push_after and senses.hears(thing)]
        senses.wanted = stale[0] if stale and (self._hungry or charge < tuning.push_below) else NOTHING
        near = senses.near
        if senses.wanted and (near is None or abs(near) > 1.1 or abs(near - senses.way) < 0.7):
            return TOP_SPEED * max(math.cos(senses.way), 0), max(min(2 * senses.way, TOP_TURN), -TOP_TURN), 0
        worthwhile = min(ages.values(), default=math.inf) < tuning.fresh_for or charge < tuning.desperate_below
        if near is not None:
            self._spin = self._spin if now < self._spin_until else -math.copysign(TOP_TURN, near)
            self._spin_until = now + self._random.uniform(tuning.least_turn, tuning.most_turn) / TOP_TURN + 0.1
        dock = self._hungry and worthwhile and senses.hears(DOCK)
        return (0, self._spin, dock) if now < self._spin_until else (TOP_SPEED, 0, dock)


class RandomDriver(Creature):
    """A new speed and turn every second. The watchdog sees to its charging."""

    def __init__(self, arena):
        super().__init__(arena)
        self._random, self._action, self._until = Random(arena.settings.seed), None, 0.0

    def tick(self):
        if (now := self.body.senses.time) >= self._until:
            uniform = self._random.uniform
            self._action, self._until = (uniform(0, TOP_SPEED), uniform(-TOP_TURN, TOP_TURN), 0), now + 1
        self.body.sample()
        self.run(lambda: self.body.act(self._action))
