"""A behaviour as the executor runs it: one network from senses to an action."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from anticipatory_learning.brain.fitted import Scaling
from anticipatory_learning.brain.networks import Sizes, gene_ends, outputs_of
from anticipatory_learning.compiled import Array, Singles
from anticipatory_learning.errors import InputError
from anticipatory_learning.play.curiosity import Interests

_CANDIDATES = 8


def _as_given(senses: Array, actions: Array) -> Array:
    return actions


class Actions(NamedTuple):
    """The range of each part of an action. A discrete part takes whole numbers."""

    low: Array
    high: Array
    discrete: Any
    effect: Callable[[Array, Array], Array] = _as_given
    """From external senses and actions, the actions as the body carries them out."""

    @classmethod
    def of(cls, *parts: tuple[float, float, bool]) -> Self:
        low, high, discrete = np.array(parts, float).T
        return cls(low, high, discrete.astype(bool))

    def decode(self, outputs: Any) -> Array:
        """From -1 and 1 to the ends of the range."""
        shares = (np.clip(outputs, -1, 1) + 1) / 2
        whole = np.minimum(np.floor(self.low + shares * (self.high - self.low + 1)), self.high)
        return np.asarray(np.where(self.discrete, whole, self.low + shares * (self.high - self.low)))

    def to_try(self, senses: Array, interests: Interests | None, random: np.random.Generator) -> Array:
        """Curiosity's choice among random ones. The ends are favoured, since good behaviours are often there."""
        actions = self.decode(random.uniform(-1, 1, (_CANDIDATES, len(self.low))) * np.where(self.discrete, 1, 1.4))
        candidates = np.hstack([np.tile(senses, (_CANDIDATES, 1)), actions])
        return np.asarray(actions[interests.choose(candidates, random) if interests else 0])


class Controller(NamedTuple):
    """`genomes` may be a whole population."""

    genomes: Singles
    sizes: Sizes
    senses: Scaling
    actions: Actions

    @classmethod
    def checked(cls, genome: Any, sizes: Any, middle: Any, unit: Any, actions: Actions) -> Self:
        """From a message or a file. The compiled code trusts these lengths."""
        genomes, layers = np.array([genome], np.float32), np.array(sizes, np.int64)
        senses = Scaling(np.array(middle, float), np.array(unit, float))
        if (
            len(layers) < 2
            or not 0 < layers.min() <= layers.max() <= 4096
            or genomes.shape != (1, gene_ends(sizes)[-1])
            or (len(middle), len(unit), layers[-1]) != (layers[0], layers[0], len(actions.low))
            or not all(np.isfinite(part).all() for part in (genomes, *senses))
            or not senses.unit.all()
        ):
            raise InputError("A behaviour's weights are not finite, or do not fit its layers.")
        return cls(genomes, layers, senses, actions)

    def act_all(self, senses: Array) -> Array:
        """Networks x samples x senses, to networks x samples x the parts of an action."""
        columns = np.ascontiguousarray(self.senses.inwards(senses).transpose(0, 2, 1), np.float32)
        return self.actions.decode(outputs_of(self.genomes, self.sizes, columns).transpose(0, 2, 1))

    def act(self, senses: Array) -> Array:
        return np.asarray(self.act_all(senses.reshape(1, 1, -1))[0, 0])


class Habit(NamedTuple):
    """A behaviour that is handed over, with the share of steps in which to try something else."""

    controller: Controller | None = None
    exploration: float = 1.0
    reflex: bool = False
