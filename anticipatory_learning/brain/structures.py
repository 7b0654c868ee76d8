"""The default way to learn a model: evolution chooses each output's structure, and least squares its weights."""

from typing import Any, NamedTuple

import numpy as np

from anticipatory_learning.brain.settings import ModelSettings
from anticipatory_learning.brain.units import DIRECT, RIDGE, SHAPE, SHAPES, Layer
from anticipatory_learning.compiled import Array, careful

_BROOD, _FULL_SIZE, _MOST_BROODS = 10, 200, 4  # children in a generation on so many samples; a small memory gets more
_USUAL_WEIGHT, _USUAL_RIDGE, _USUAL_DIRECT = -1.0, -4.0, -2.0
_LEEWAY, _RIDGE_LEEWAY, _COST_OF_A_GENE = 1.5, 10.0, 0.3  # e-folds; log evidence
_STILL = 3.0  # times the leeway, for a weight that shrinks: a simpler model needs no excuse
_HEIRS_LEEWAY = 0.3  # as a share of those, after a change of context
_LOWEST_RIDGE, _WIDEST, _BLUNT = -29.0, 9.0, -0.7
_MATES, _TRAIL = 16, 0.15


class Structured(NamedTuple):
    """A model with a layer of units for each output."""

    layers: list[Layer]
    weights: list[Array]
    variances: Array

    def predict(self, inputs: Array) -> Array:
        return np.column_stack([layer.predict(inputs, weights) for layer, weights in zip(self.layers, self.weights)])

    def spread(self, inputs: Array) -> Array:
        return np.asarray(np.sqrt(np.column_stack([layer.doubt(inputs) for layer in self.layers]) * self.variances))


class StructureEvolution:
    """Each output is a niche with one champion. A child is judged on every output, and replaces those it beats.

    Former champions live on as mates.
    """

    def __init__(self, inputs: int, outputs: int, settings: ModelSettings, random: np.random.Generator) -> None:
        self._inputs, self._promoters, self._random = inputs, settings.promoters, random
        self._lowest_ridge = np.log(settings.least_noise**2 + np.exp(_LOWEST_RIDGE))
        # Units as narrow as needles would fit any noise.
        self._most_weight = _BLUNT if settings.least_noise else _WIDEST / 2
        ridge = max(_USUAL_RIDGE, self._lowest_ridge)
        plain = [*[_USUAL_WEIGHT] * inputs, *[1] * inputs, ridge, _USUAL_DIRECT, 0]
        self._plain = np.array(plain, float)
        self._champions, self._mates = np.tile(self._plain, (outputs, 1)), np.tile(self._plain, (_MATES, 1))
        self._ancestors, self._variances = self._champions.copy(), np.ones(outputs)
        self._trails, self._usual_variances, self._heirs = self._champions.copy(), np.ones(outputs), False
        self._leeway = np.array([*[_LEEWAY] * inputs, *[np.inf] * inputs, _RIDGE_LEEWAY, _RIDGE_LEEWAY, np.inf])

    def evolve(self, inputs: Array, targets: Array, counts: Array, generations: int) -> Structured:
        outputs = targets.shape[1]
        noises = 1 / np.sqrt(counts)  # a mean is less noisy, but the units still fit it badly
        fitness, layers = np.full(outputs, -np.inf), dict[int, Layer]()
        leeway = self._leeway * (min(_HEIRS_LEEWAY * max(len(inputs) / 30, 1), 1) if self._heirs else 1)

        def compete(structure: Array) -> None:
            if (layer := Layer.grown(structure, inputs, noises)) is None:
                return
            evidence, variances = layer.judge(targets, self._usual_variances)
            evidence += _plausibility(structure, self._ancestors, leeway, bool(self._heirs))
            for output in (evidence > fitness).nonzero()[0].tolist():
                if output in layers:
                    self._mates[self._random.integers(_MATES)] = self._champions[output]
                    self._trails[output] += _TRAIL * (self._champions[output] - self._trails[output])
                fitness[output], layers[output] = evidence[output], layer
                self._champions[output], self._variances[output] = structure, variances[output]

        reigning = {structure.tobytes(): structure for structure in self._champions.copy()}
        for structure in reigning.values():
            compete(structure)
        if not layers:
            compete(self._plain)
        broods = min(max((_FULL_SIZE / len(inputs)) ** (1 if len(inputs) < _FULL_SIZE else 2), 0.2), _MOST_BROODS)
        for _ in range(generations):
            for child in self._brood(round(_BROOD * broods)):
                compete(child)
        ordered = [layers[output] for output in range(outputs)]
        weights = [layer.output_weights(target) for layer, target in zip(ordered, targets.T)]
        return Structured(ordered, weights, self._variances.copy())

    def reseed(self) -> None:
        """A new context is likely to have the shape of the last, which a few samples must not undo."""
        self._ancestors, self._usual_variances, self._heirs = self._champions.copy(), self._variances.copy(), True

    def state(self) -> dict[str, Any]:
        return {name: np.array(getattr(self, f"_{name}")) for name in _STATE}

    def restore(self, state: dict[str, Any]) -> None:
        for name in _STATE:
            setattr(self, f"_{name}", np.array(state[name], float).reshape(np.shape(getattr(self, f"_{name}"))))

    def _brood(self, size: int) -> Array:
        random, count = self._random, self._inputs
        parents, graded = random.integers(len(self._champions), size=size), np.isfinite(self._leeway)
        children = self._champions[parents]
        for parent, child, chance, gene, step in zip(
            parents,
            children,
            random.random(size),
            random.integers(count, size=size),
            np.exp(random.uniform(-2.5, 0.7, size)),
        ):
            shifts = step * random.standard_normal(count + 2)
            if chance < 0.08:  # an input's weight crosses over with its promoter
                taken = random.random(count + 3) < 0.4
                taken = np.concatenate([taken[:count], taken])
                child[taken] = self._mates[random.integers(_MATES), taken]
            elif chance < 0.14:  # inputs that matter only together cannot come back one at a time
                child[:count] = np.where(child[count : 2 * count], child[:count] / 2, 0) + random.uniform(-2, -0.5)
                child[count : 2 * count] = np.maximum(child[count : 2 * count], random.random(count) < 0.8)
                child[RIDGE] -= random.uniform(0, 3)
            elif chance < 0.28 and self._promoters:
                child[count + gene] = 1 - child[count + gene]
                child[gene] = child[gene] if step < 0.2 else np.median(child[:count]) + random.uniform(-4, 1)
            elif chance < 0.34:
                child[SHAPE] = (child[SHAPE] + random.integers(1, len(SHAPES))) % len(SHAPES)
                child[:count] += shifts[0]
            elif chance < 0.5:  # wider units need a smaller ridge
                child[:count] += shifts[0] / 2
                child[RIDGE] += shifts[0] * random.uniform(0, 3)
                child[DIRECT] += shifts[0] * random.uniform(0, 2)
            elif chance < 0.62:  # on the way that the champion came by
                mate = self._trails[parent]
                child[graded] += (child - mate)[graded] * step
            elif chance < 0.72:
                child[[RIDGE, DIRECT]] += 2 * shifts[:2] * (random.random(2) < 0.7)
            else:
                expressed = np.flatnonzero(child[count : 2 * count])
                child[expressed] += shifts[expressed] * (random.random(len(expressed)) * len(expressed) < 2)
        children[:, :count] = children[:, :count].clip(-_WIDEST, self._most_weight)
        children[:, RIDGE:SHAPE] = children[:, RIDGE:SHAPE].clip((self._lowest_ridge, _LOWEST_RIDGE), _WIDEST)
        return np.asarray(children)


@careful
def _plausibility(structure: Array, ancestors: Array, leeway: Array, heirs: bool) -> Array:
    """The log prior of a structure for each output, by how far it strays from that output's ancestor."""
    count, priors = (len(structure) + RIDGE) // 2, np.zeros(len(ancestors))
    for output in range(len(ancestors)):
        ancestor = ancestors[output]
        for gene in range(len(structure)):
            stray = ((structure[gene] - ancestor[gene]) / leeway[gene]) ** 2
            if gene < count:
                promoter = structure[count + gene]
                stray *= promoter / (_STILL**2 if structure[gene] < ancestor[gene] else 1)
                priors[output] -= _COST_OF_A_GENE * (promoter + 4 * heirs * abs(promoter - ancestor[count + gene]))
            priors[output] -= stray / 2
    return priors


_STATE = ("champions", "mates", "trails", "ancestors", "variances", "usual_variances", "heirs")
