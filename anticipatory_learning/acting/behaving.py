"""The execution time scale: runs the behaviour of the most urgent motivation, whatever deliberation is doing."""

import math
from collections.abc import Callable

import numpy as np

from anticipatory_learning.acting.motivations import Condition, Motivation, asked, motivations_of, satisfaction_of
from anticipatory_learning.acting.roaming_body import ACTIONS, RoamingBody
from anticipatory_learning.acting.roaming_senses import LONG_AGO
from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.brain.controller import Habit
from anticipatory_learning.brain.repertoire import Repertoire
from anticipatory_learning.compiled import Array
from anticipatory_learning.devices.base_state import Supply, Velocity
from anticipatory_learning.errors import unknown
from anticipatory_learning.sample import DOCK, NOTHING, Sample, senses_of

_BORED_AFTER, _HURT, _CONTENT = 10, 8, 0.15  # steps; steps that full pain counts as; satisfaction
_WHIM, _LONG_WHIM = 3, 8  # the most steps for which a random action lasts; when bored
# Docking and undocking take long, so they are seldom tried: in a random action, when bored, and while they are new.
_ERRANDS, _RESTLESS, _CURIOUS, _ON_THE_DOCK = 0.02, 0.1, 0.05, 0.5
_NOVEL, _EARLY = 2, 0.35  # dockings; of the way from hungry to sated
# Only the dock shows how odometry drifts, and a real battery lasts far longer than the map would without that.
_FIRST_LEASH, _LONGEST_LEASH = 70.0, 300.0  # m


class Behaving:
    """Call `tick` once in each control period. `record` is given each sample."""

    def __init__(
        self, body: RoamingBody, settings: RoamingSettings, record: Callable[[Sample], None], seed: int
    ) -> None:
        self.body, self._settings, self._record = body, settings, record
        self._random, self._names = np.random.default_rng(seed), senses_of(settings.sees_light)
        self._motivations = motivations_of(settings)
        self.repertoire = Repertoire()
        self.motivation = next(iter(self._motivations.values()))
        self.hungry, self._leash, self._docked_at = False, _FIRST_LEASH, 0.0
        self._forced: Motivation | None = None
        self._whim: Array | None = None
        self._whim_left, self._dull = 0, 0.0

    @property
    def habit(self) -> Habit:
        return self.repertoire.habits.get(self.motivation.name, Habit())

    def motivate(self, name: str) -> None:
        """Makes one rule until the next call. With no name, the most urgent does."""
        if name and name not in self._motivations:
            raise unknown("motivation", name, self._motivations)
        self._forced = self._motivations.get(name)

    def tick(self) -> Velocity:
        body = self.body
        if sample := body.sample():
            self._conclude(sample)
        if body.between_actions:
            self._choose()
            self._explore()
        controller = self.habit.controller
        if self._whim is None and controller:
            return body.act(controller.act(np.array(body.external)).tolist())
        return body.act((0, 0, body.senses.state.docked) if self._whim is None else self._whim.tolist())

    def _conclude(self, sample: Sample) -> None:
        motivation = self.motivation
        satisfaction = satisfaction_of(motivation, dict(zip(self._names, sample.after)))
        if sample.own:
            self._dull += _HURT * sample.pain + 1 if satisfaction < _CONTENT or sample.pain else -min(self._dull, 1)
        about = {"motivation": motivation.name, "wanted": self.body.senses.wanted, "satisfaction": satisfaction}
        about["charge"] = float(np.nan_to_num(self.body.senses.state.battery.share))
        self._record(sample._replace(explored=self._whim is not None, **about))  # type: ignore[arg-type]

    def _choose(self) -> None:
        senses, settings = self.body.senses, self._settings
        charge = senses.state.battery.share
        full = senses.state.battery.supply is Supply.FULL  # whatever the gauge says
        # A poor meal takes longer to prepare, and is not worth preparing twice.
        early = settings.hungry_below + _EARLY * (settings.sated_above - settings.hungry_below) * bool(
            self.repertoire.due_after
        )
        dried_up = senses.state.battery.supply is Supply.WAITING
        enough = (early + settings.sated_above) / 2 if dried_up and self.repertoire.due_after else settings.sated_above
        self.hungry = charge < (enough if self.hungry else early) and not full
        if senses.state.docked:
            self._leash = min(max(self._leash, 2 * (senses.travelled - self._docked_at)), _LONGEST_LEASH)
            self._docked_at = senses.travelled
        homesick = senses.travelled - self._docked_at > self._leash
        due_after = self.repertoire.due_after
        for thing in due_after.keys() - {NOTHING}:  # it may know of them from before a restart
            senses.touched_at.setdefault(thing, -math.inf)
        ages = senses.ages or {NOTHING: LONG_AGO}
        due = tuple(thing for thing in ages if ages[thing] > due_after.get(thing, due_after.get(NOTHING, math.inf)))
        condition = Condition(
            dict(zip(self._names, self.body.perception)), senses.time, charge, self.hungry or homesick, due
        )
        urgent = max(self._motivations.values(), key=lambda one: asked(one, lambda: one.urgency(condition)))
        self.motivation = self._forced or urgent
        if senses.wanted != self.motivation.wanted:
            senses.wanted = self.motivation.wanted
            senses.head_for(None)

    def _explore(self) -> None:
        senses, random = self.body.senses, self._random
        self._whim_left -= 1
        bored, exploration = self._dull >= _BORED_AFTER, self.habit.exploration
        if self._whim_left <= 0:
            self._whim, docked = None, senses.state.docked
            # Curiosity lingers, which a robot that has yet to find its food cannot afford.
            interests = None if self.hungry or not self.repertoire.dockings else self.repertoire.interests
            curious = (
                self.repertoire.dockings < _NOVEL
                and senses.hears(DOCK)
                and random.random() < (_ON_THE_DOCK if docked else _CURIOUS)
            )
            if (
                curious or bored or random.random() < exploration / (2 - exploration)
            ):  # a whim lasts two steps on average
                self._whim, self._whim_left, self._dull = (
                    ACTIONS.to_try(np.array(self.body.external), interests, random),
                    int(random.integers(_LONG_WHIM if bored else _WHIM)) + 1,
                    0,
                )
                errand = random.random() < ((_ON_THE_DOCK if docked else _RESTLESS) if bored else _ERRANDS)
                controller = self.habit.controller
                usual = bool(controller.act(np.array(self.body.external))[2]) if controller else docked
                self._whim[2] = curious or usual != errand
