"""A roaming robot's deliberation: it follows the samples as fast as it can, and offers a repertoire."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from anticipatory_learning.acting.motivations import motivations_of, satisfaction_of
from anticipatory_learning.acting.roaming_body import ACTIONS
from anticipatory_learning.acting.roaming_senses import MOST_THINGS, realised
from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.brain.mind import Mind, Pairs
from anticipatory_learning.brain.repertoire import Repertoire
from anticipatory_learning.brain.settings import BrainSettings
from anticipatory_learning.brain.yields import Yields
from anticipatory_learning.sample import INTERNAL, Sample, senses_of
from anticipatory_learning.traction import UNKNOWN

_DAYDREAM_EVERY = 3  # thoughts


class Deliberation:
    def __init__(self, settings: BrainSettings, roaming: RoamingSettings) -> None:
        self.senses, self._motivations, self._thoughts = senses_of(roaming.sees_light), motivations_of(roaming), 0
        external = self.senses[: -len(INTERNAL)]
        bounds = np.array([(-1.0, 1.0)] * len(external)).T
        self.mind = Mind(bounds, len(INTERNAL), ACTIONS, settings, lasting=False, realise=realised)
        self._yields = Yields(MOST_THINGS, settings.seed)
        self._dockings = [0, 0]  # arrivals and stays
        self._floor, self._contexts_on = UNKNOWN, dict[int, list[int]]()
        self._unconsidered: dict[str, None] = {}

    @property
    def repertoire(self) -> Repertoire:
        return Repertoire(
            {name: self.mind.habit(name) for name in self.mind.drives},
            self._yields.due_after,
            min(self._dockings),
            self.mind.curiosity.interests,
        )

    def learn(self, samples: Sequence[Sample]) -> None:
        docked = self.senses.index("docked")
        for sample in samples:
            self._dockings[int(sample.before[docked] > 0)] += sample.own and sample.after[docked] > 0
            if sample.hungry_on_dock:
                self._yields.note(dict(zip(sample.things, sample.ages)), sample.after[self.senses.index("feeding")])
        for ruling, group in groupby(samples, lambda sample: sample.motivation):
            run = list(group)
            rows = [((*s.before, 0), s.action, (*s.after, s.pain), s.satisfaction, s.explored, s.own) for s in run]
            *columns, own = map(np.array, zip(*rows))
            if own.any():
                self.mind.remember(ruling, Pairs(*(column[own] for column in columns)))
                self._unconsidered[ruling] = None
            # How a perception feels can be learned whoever brought it about, and whatever was wanted then.
            for name, motivation in self._motivations.items():
                if (others := ~own | (name != ruling)).any():
                    felt = [
                        satisfaction_of(motivation, dict(zip(self.senses, row))) for row in columns[2][others].tolist()
                    ]
                    self.mind.appraise(name, columns[2][others], np.array(felt))

    def be_on(self, floor: int) -> None:
        """Recalls the models that it last had on this floor, without waiting to be surprised."""
        if floor in (UNKNOWN, self._floor):
            return
        models = self.mind.world, self.mind.internal
        self._contexts_on[self._floor], self._floor = [model.context for model in models], floor
        for model, context in zip(models, self._contexts_on.get(floor, ())):
            model.recall(context)

    def think(self) -> None:
        """A few generations for the motivations that have had news, and now and then for one that is not needed yet."""
        self._thoughts += 1
        for name in self._unconsidered:
            self.mind.evolve_models(name)
            self.mind.evolve_behaviour(name)
        spare = list(self._motivations)[self._thoughts // _DAYDREAM_EVERY % len(self._motivations)]
        if not self._thoughts % _DAYDREAM_EVERY and spare not in self._unconsidered:
            self.mind.drive(spare).satisfaction.evolve()
            self.mind.evolve_behaviour(spare)
        self._unconsidered = {}

    def state(self) -> dict[str, Any]:
        counts = {"dockings": self._dockings, "floors": [self._floor, *self._contexts_on.items()]}
        return {"mind": self.mind.state(), "yields": self._yields.state()} | counts

    def restore(self, state: dict[str, Any]) -> None:
        self.mind.restore(state["mind"])
        self._yields.restore(state["yields"])
        self._floor, self._contexts_on = int(state["floors"][0]), dict(state["floors"][1:])
        self._dockings = [int(state["dockings"][kind]) for kind in range(2)]
