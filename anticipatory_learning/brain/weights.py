"""The pure way to learn a model: the Promoter Based Genetic Algorithm evolves every weight."""

from typing import Any, NamedTuple

import numpy as np

from anticipatory_learning.brain.networks import Sizes, outputs_of, squared_errors
from anticipatory_learning.brain.pbga import Population
from anticipatory_learning.brain.settings import ModelSettings
from anticipatory_learning.compiled import Array, Singles

_HIDDEN, _POPULATION = (16, 16), 256
_BREEDINGS = 3  # for each generation asked, which takes about as long as one of structures
_OPTIMISM = 1.5  # the error on the memory understates that on new samples


class Network(NamedTuple):
    genome: Singles
    sizes: Sizes
    errors: Array

    def predict(self, inputs: Array) -> Array:
        columns = np.ascontiguousarray(inputs.T[np.newaxis], np.float32)
        return np.array(outputs_of(self.genome[np.newaxis], self.sizes, columns)[0].T, float)

    def spread(self, inputs: Array) -> Array:
        return np.tile(self.errors * _OPTIMISM, (len(inputs), 1))


class WeightEvolution:
    def __init__(self, inputs: int, outputs: int, settings: ModelSettings, random: np.random.Generator) -> None:
        self._population = Population((inputs, *_HIDDEN, outputs), _POPULATION, random, settings.promoters)

    def evolve(self, inputs: Array, targets: Array, counts: Array, generations: int) -> Network:
        population = self._population
        samples = np.ascontiguousarray(inputs.T, np.float32), np.ascontiguousarray(targets.T, np.float32)
        for _ in range(generations * _BREEDINGS):
            population.breed(squared_errors(population.genomes, population.sizes, *samples))
        best = Network(population.genomes[0].copy(), population.sizes, np.zeros(0))
        return best._replace(errors=np.sqrt(((best.predict(inputs) - targets) ** 2).mean(axis=0)))

    def reseed(self) -> None:
        """The population is its own seed: its silent genes may suit the new context."""

    def state(self) -> dict[str, Any]:
        return {"genomes": self._population.genomes}

    def restore(self, state: dict[str, Any]) -> None:
        self._population.genomes = np.array(state["genomes"], np.float32).reshape(self._population.genomes.shape)
