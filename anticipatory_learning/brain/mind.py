"""The deliberative time scale: the three models, and a behaviour for each motivation."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from anticipatory_learning.brain.behaviours import Behaviour
from anticipatory_learning.brain.controller import Actions, Habit
from anticipatory_learning.brain.fitted import Scaling
from anticipatory_learning.brain.imagination import Imagination, Realiser, inputs_of
from anticipatory_learning.brain.model import EvolvingModel
from anticipatory_learning.brain.settings import BrainSettings, ModelSettings
from anticipatory_learning.compiled import Array, one_thread
from anticipatory_learning.play.curiosity import Curiosity

_TRUSTED_AFTER, _TRUSTED_BELOW = 30, 0.95  # samples; error
_WORST_ERROR = 3.0  # spreads
_RECENT, _EXPERIENCED = 100, 1200  # situations; samples


class Pairs(NamedTuple):
    """Action-perception pairs, one in each row. A perception is the external senses, the internal ones, and pain."""

    before: Array
    actions: Array
    after: Array
    satisfactions: Array
    explored: Array


class Drive:
    """All that is known about one motivation."""

    def __init__(self, satisfaction: EvolvingModel, behaviour: Behaviour) -> None:
        self.satisfaction, self.behaviour = satisfaction, behaviour
        self.situations = np.empty((0, satisfaction.inputs))


class Mind:
    """`bounds` are the lowest and the highest of each external sense, and may be infinite.

    Internal senses that do not last, such as a step's progress, say nothing about the next step.
    """

    def __init__(
        self,
        bounds: Array,
        internal: int,
        actions: Actions,
        settings: BrainSettings,
        lasting: bool = True,
        realise: Realiser | None = None,
    ) -> None:
        self._bounds, self._actions, self.settings = bounds, actions, settings
        self._realise = realise
        self._random = np.random.default_rng(settings.seed)
        external, parts = bounds.shape[1], len(actions.low)
        self._width = external + internal + 1
        self.world = self._model(external + parts, external)
        self.internal = self._model(external + internal * lasting + parts, internal + 1)
        self.curiosity = Curiosity(external + parts, settings.drive)
        self.drives: dict[str, Drive] = {}
        self._met = np.array([[np.inf], [-np.inf]]).repeat(self._width, axis=1)

    @property
    def trusted(self) -> bool:
        """Young models are worse than none."""
        return self.world.samples >= _TRUSTED_AFTER and min(self.world.error, self.internal.error) < _TRUSTED_BELOW

    def drive(self, motivation: str) -> Drive:
        if motivation not in self.drives:
            behaviour = Behaviour(self.world.outputs, self._actions, self.settings, self._random)
            self.drives[motivation] = Drive(self._model(self._width, 1), behaviour)
        return self.drives[motivation]

    def habit(self, motivation: str) -> Habit:
        return self.drive(motivation).behaviour.habit(min(self.world.samples, _EXPERIENCED))

    def remember(self, motivation: str, pairs: Pairs) -> None:
        external, drive = self.world.outputs, self.drive(motivation)
        outer, inner = inputs_of(
            pairs.before, self._actions.effect(pairs.before, pairs.actions), self.world, self.internal
        )
        changes = (pairs.after - pairs.before)[:, :external]
        tried = np.hstack([pairs.before[:, :external], pairs.actions])
        errors = self.world.paired_errors(outer, changes).clip(max=_WORST_ERROR)
        errors[pairs.after[:, -1] > 0, 1] = 0  # what hurts counts against itself, however much it teaches
        for point, pair in zip(tried, errors.tolist()):
            self.curiosity.note(point, *pair)
        self.world.remember(outer, changes)
        self.internal.remember(inner, pairs.after[:, external:])
        felt = self.appraise(motivation, pairs.after, pairs.satisfactions)
        drive.situations = np.vstack([drive.situations, pairs.before])[-_RECENT:]
        for satisfaction, explored in zip(felt.tolist(), pairs.explored.tolist()):
            drive.behaviour.feel(satisfaction, explored)
        self._meet(np.vstack([pairs.before, pairs.after]))

    def appraise(self, motivation: str, perceptions: Array, satisfactions: Array) -> Array:
        """Tells the satisfaction model how these felt, less their pain, and returns that."""
        felt = satisfactions - self.settings.pain_weight * perceptions[:, -1]
        self.drive(motivation).satisfaction.remember(perceptions, felt[:, np.newaxis])
        return felt

    def evolve_models(self, motivation: str, generations: int | None = None) -> None:
        for model in (self.world, self.internal, self.drive(motivation).satisfaction):
            model.evolve(generations)

    def evolve_behaviour(self, motivation: str) -> None:
        drive = self.drive(motivation)
        known = ({model.context, *model.contexts} for model in (self.world, self.internal))
        remembered = {f"{one} {other}" for one, other in product(*known)}
        drive.behaviour.enter(f"{self.world.context} {self.internal.context}", remembered)
        if not (self.trusted and drive.satisfaction.samples):
            return
        # What the memory has found worth keeping, and what this motivation meets most often.
        general = self.internal.memory.inputs[:, : -len(self._actions.low)]
        situations = np.vstack([np.pad(general, ((0, 0), (0, self._width - general.shape[1]))), drive.situations])
        others = (self.habit(name).controller for name in self.drives if name != motivation)
        seeds = [controller.genomes for controller in others if controller]
        with one_thread():
            drive.behaviour.improve(self.imagination(motivation), self.scaling, situations, seeds)

    def adopt(self, motivation: str, examples: Sequence[tuple[Array, Array]]) -> None:
        """Seeds the motivation's behaviours with one that imitates each of these sets of senses and commands."""
        self._meet(np.vstack([senses for senses, _ in examples]))
        with one_thread():
            self.drive(motivation).behaviour.imitate(self.scaling, examples)

    def imagination(self, motivation: str) -> Imagination:
        satisfaction = self.drive(motivation).satisfaction
        return Imagination(self.world, self.internal, satisfaction, self._met[0], self._met[1], self._realise)

    def state(self) -> dict[str, Any]:
        drives = {
            name: [drive.satisfaction.state(), drive.behaviour.state(), drive.situations]
            for name, drive in self.drives.items()
        }
        models = {"world": self.world.state(), "internal": self.internal.state(), "curiosity": self.curiosity.state()}
        return models | {"drives": drives, "met": self._met, "random": self._random.bit_generator.state}

    def restore(self, state: dict[str, Any]) -> None:
        self.world.restore(state["world"])
        self.internal.restore(state["internal"])
        self.curiosity.restore(state["curiosity"])
        for name, (satisfaction, behaviour, situations) in state["drives"].items():
            drive = self.drive(name)
            drive.satisfaction.restore(satisfaction)
            drive.behaviour.restore(behaviour)
            drive.situations = np.array(situations, float).reshape(-1, self._width)
        self._met = np.array(state["met"], float).reshape(self._met.shape)
        self._random.bit_generator.state = state["random"]

    def _meet(self, rows: Array) -> None:
        low, high = self._met[:, : rows.shape[1]]
        low[:], high[:] = np.minimum(low, rows.min(axis=0)), np.maximum(high, rows.max(axis=0))

    def _model(self, inputs: int, outputs: int) -> EvolvingModel:
        own = asdict(ModelSettings.pick(asdict(self.settings))) | {"seed": int(self._random.integers(2**32))}
        return EvolvingModel(inputs, outputs, **own)

    @property
    def scaling(self) -> Scaling:
        """From the bounds, unless they are far wider than anything met."""
        met = self._met[:, : self.world.outputs]
        loose = ~(np.ptp(self._bounds, axis=0) < np.maximum(100 * np.ptp(met, axis=0), 100))
        low, high = np.where(loose, met, self._bounds)
        return Scaling((low + high) / 2, np.where(high > low, (high - low) / 2, 1))
