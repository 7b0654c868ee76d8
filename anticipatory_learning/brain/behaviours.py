"""The behaviour of one motivation: evolved against the models, remembered by context, and in the end a reflex."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from anticipatory_learning.brain.controller import Actions, Controller, Habit
from anticipatory_learning.brain.fitted import Scaling
from anticipatory_learning.brain.imagination import Imagination
from anticipatory_learning.brain.networks import squared_errors
from anticipatory_learning.brain.pbga import Population
from anticipatory_learning.brain.settings import BrainSettings
from anticipatory_learning.compiled import Array, Singles

_STARTS, _FINALISTS = 24, 3
_BETTER, _MUCH_BETTER, _CLEAR_LEAD = 0.003, 0.03, 0.3  # of satisfaction's spread
_REFLEX_AFTER, _REFLEX_STEPS, _REVIEW_EVERY = 5, 200, 6  # rounds, steps, rounds
_HABITUAL, _LEAST_EXPLORATION = 150, 0.05  # steps, after which it explores half the time
_MEMORY = 200  # steps
_PUPILS, _LESSONS = 64, 400  # networks; generations


class Behaviour:
    def __init__(self, senses: int, actions: Actions, settings: BrainSettings, random: np.random.Generator) -> None:
        self._actions, self._settings, self._random = actions, settings, random
        sizes = senses, settings.behaviour_neurons, len(actions.low)
        self._population = Population(sizes, settings.behaviour_population, random, settings.promoters)
        self._champion: Controller | None = None
        self._remembered: dict[str, Singles] = {}
        self.steps = self._streak = self._rounds = self._tries = 0
        self._felt = self._success = 0.0
        self._context = ""

    @property
    def reflex(self) -> bool:
        """Evolution finds nothing much better, and on the robot it keeps bringing more than middling satisfaction."""
        succeeds = self.steps >= _REFLEX_STEPS and self._felt > self._success
        return succeeds and self._streak >= _REFLEX_AFTER

    def habit(self, experience: int) -> Habit:
        """Some of the robot's whole `experience` counts too, since the models are shared."""
        exploration = max(_HABITUAL / (_HABITUAL + self.steps + self._tries + experience / 4), _LEAST_EXPLORATION)
        return Habit(self._champion, 0.0 if self.reflex else exploration if self._champion else 1.0, self.reflex)

    def feel(self, satisfaction: float, explored: bool) -> None:
        if explored:
            self._tries += 1
            self._streak -= self.reflex  # a reflex is left only when it has got nowhere
        else:
            self.steps += 1
            self._felt += (satisfaction - self._felt) / min(self.steps, _MEMORY)

    def enter(self, context: str, remembered: set[str]) -> None:
        """Keeps the behaviour of the context that is left, if that is still `remembered`, and recalls the new one's."""
        if context == self._context:
            return
        if self._champion:
            self._remembered[self._context] = self._champion.genomes
            if (genomes := self._remembered.get(context)) is not None:
                self._champion = self._champion._replace(genomes=genomes)
        self._remembered = {name: genomes for name, genomes in self._remembered.items() if name in remembered}
        self._context, self._streak = context, 0
        self.steps = self._tries = min(self._tries, _HABITUAL)

    def improve(self, imagination: Imagination, senses: Scaling, situations: Array, seeds: list[Singles]) -> None:
        """One round. Each generation is tried from a few of the situations, and the finalists from all.

        `seeds` are other motivations' behaviours, which may have much in common with this one.
        """
        population, horizon = self._population, self._settings.horizon
        self._rounds += 1
        if self.reflex and self._rounds % _REVIEW_EVERY:
            return
        rivals = self.rivals(senses)
        incumbent = self._champion.genomes if self._champion else population.genomes[-1:].copy()
        migrants = np.vstack([incumbent, *seeds])[: len(population.genomes) // 2]
        population.genomes[-len(migrants) :] = migrants
        for _ in range(self._settings.behaviour_generations):
            starts = situations[self._random.integers(len(situations), size=_STARTS)]
            rivals = rivals._replace(genomes=population.genomes)
            worth = imagination.worth(rivals, starts, horizon, int(self._random.integers(2**32)))
            population.breed(-worth)
        finalists = np.vstack([incumbent, rivals.genomes[np.argsort(-worth)[:_FINALISTS]]])
        worth = imagination.worth(rivals._replace(genomes=finalists), situations, horizon)
        middling, good = np.percentile(imagination.satisfaction.memory.outputs, (30, 95))
        self._success = float(middling + _CLEAR_LEAD * (good - middling))
        gain = (worth.max() - worth[0]) / max(good - middling, 1e-9)
        self._streak = min(self._streak + 1, 2 * _REFLEX_AFTER) if gain < _MUCH_BETTER else 0
        self._champion = rivals._replace(genomes=finalists[[worth.argmax() * (gain > _BETTER)]])

    def rivals(self, senses: Scaling) -> Controller:
        return Controller(self._population.genomes, self._population.sizes, senses, self._actions)

    def imitate(self, scaling: Scaling, examples: Sequence[tuple[Array, Array]]) -> None:
        """Evolves a network for each set of senses and outputs, and lets those compete from the next round."""
        population = self._population
        for place, (senses, outputs) in zip(range(len(population.genomes) // 2), examples):
            pupils = Population(population.sizes.tolist(), _PUPILS, self._random, self._settings.promoters)
            lesson = [np.ascontiguousarray(rows.T, np.float32) for rows in (scaling.inwards(senses), outputs)]
            for _ in range(_LESSONS):
                pupils.breed(squared_errors(pupils.genomes, pupils.sizes, *lesson))
            population.genomes[place] = pupils.genomes[0]

    def state(self) -> dict[str, Any]:
        champion = self._champion and [self._champion.genomes[0], self._champion.sizes, *self._champion.senses]
        return {
            "genomes": self._population.genomes,
            "champion": champion,
            "remembered": self._remembered,
            "counts": {name: getattr(self, name) for name in _COUNTS},
        }

    def restore(self, state: dict[str, Any]) -> None:
        population = self._population
        population.genomes = np.array(state["genomes"], np.float32).reshape(population.genomes.shape)
        if state["champion"]:
            genome, sizes, middle, unit = state["champion"]
            self._champion = Controller.checked(genome, sizes, middle, unit, self._actions)
        shape = population.genomes[:1].shape
        self._remembered = {
            key: np.array(genes, np.float32).reshape(shape) for key, genes in state["remembered"].items()
        }
        for name in _COUNTS:
            setattr(self, name, type(getattr(self, name))(state["counts"][name]))


_COUNTS = ("steps", "_streak", "_rounds", "_tries", "_felt", "_success", "_context")
