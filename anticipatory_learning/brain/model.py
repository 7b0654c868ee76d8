"""One model of the brain, with both its memories."""

import math
from dataclasses import asdict
from os import PathLike
from typing import Any, Self

import numpy as np

from anticipatory_learning.brain.fitted import Fitted, Scaling
from anticipatory_learning.brain.long_term import Context, LongTermMemory
from anticipatory_learning.brain.settings import ModelSettings
from anticipatory_learning.brain.short_term import Samples, most_telling
from anticipatory_learning.brain.structures import StructureEvolution
from anticipatory_learning.brain.vigilance import STABLE_AFTER, Vigilance
from anticipatory_learning.brain.weights import WeightEvolution
from anticipatory_learning.checks import checked, checked_count
from anticipatory_learning.compiled import Array, one_thread
from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import user_path
from anticipatory_learning.storage.documents import read_document, write_document

_KIND = "evolving model"
_STORE_EVERY, _STORE_AT_LAST, _RECENT, _BATCH = 50, 150, 12, 100  # samples
_WILD, _LONE = 4.0, 50  # of an output's spread; samples
_SAME = 0.25  # of an input's spread
_LARGEST_FIT = 64_000_000  # numbers, which is half a gigabyte


class EvolvingModel:
    """Learns outputs from inputs, one sample at a time, and finds its own scaling. See docs/brain.md.

    `settings` are those of ModelSettings.
    """

    def __init__(self, inputs: int, outputs: int, seed: int | None = 0, **settings: Any) -> None:
        self.inputs, self.outputs = checked_count("inputs", inputs), checked_count("outputs", outputs)
        self.settings = ModelSettings.seeded(seed, settings)
        if self.outputs * self.settings.memory_size**2 > _LARGEST_FIT:
            raise InputError(f"outputs x memory_size squared must be at most {_LARGEST_FIT}: lower memory_size.")
        self._random = np.random.default_rng(self.settings.seed)
        kind = WeightEvolution if self.settings.method == "pbga" else StructureEvolution
        self._evolution = kind(self.inputs, self.outputs, self.settings, self._random)
        self._long_term = LongTermMemory(self.settings.contexts, self.settings.patience)
        self._fitted: Fitted | None = None
        self.memory = self._recent = Samples.none(self.inputs, self.outputs)
        self._likelihoods = np.empty(0)  # of the recent samples, when they arrived
        self.samples = self.context = 0
        self.error = 1.0
        """On recent samples, before they were learned. Always predicting the mean scores 1."""
        self._wild_at = -_LONE
        self._vigilance, self._contexts_met, self._stored_at = Vigilance(), 1, -_STORE_EVERY

    def observe(self, x: Any, y: Any) -> None:
        """One sample, and a few generations."""
        self.remember([checked("x", x, self.inputs)], [checked("y", y, self.outputs)])
        self.evolve()

    def remember(self, xs: Any, ys: Any) -> None:
        """Samples in their order, without evolution: predictions take them in at the next `evolve`."""
        xs, ys = checked("xs", xs, self.inputs, rows=True), checked("ys", ys, self.outputs, rows=True)
        if len(xs) != len(ys):
            raise InputError(f"There are {len(xs)} rows in xs and {len(ys)} in ys, but they must pair up.")
        with one_thread():
            while len(xs):
                taken = self._take(xs[:_BATCH], ys[:_BATCH])
                xs, ys = xs[taken:], ys[taken:]
            if self.memory.size and not self._fitted:
                self._fit(0)

    def evolve(self, generations: int | None = None) -> None:
        if not self.memory.size:
            return
        with one_thread():
            self._fit(self.settings.generations if generations is None else generations)
            if self.stable and self.samples - self._stored_at >= _STORE_EVERY:
                self._store()

    def predict(self, xs: Any) -> Array:
        """(n, inputs) to (n, outputs). Before the first sample, zeros."""
        xs = checked("xs", xs, self.inputs, rows=True)
        return self._fitted.predict(xs) if self._fitted else np.zeros((len(xs), self.outputs))

    def spread(self, xs: Any) -> Array:
        """How far off each prediction may well be, as a standard deviation."""
        xs = checked("xs", xs, self.inputs, rows=True)
        return self._fitted.spread(xs) if self._fitted and len(xs) else np.full((len(xs), self.outputs), np.inf)

    def recall(self, context: int) -> None:
        """For when something else knows that an earlier context is back. A forgotten one is left to be noticed."""
        if stored := next((old for old in self._long_term.contexts if old.number == context != self.context), None):
            with one_thread():
                self._store()  # however young, since it is known to be a context of its own
                self._enter(stored, self._recent.part(slice(0)))

    def paired_errors(self, xs: Array, ys: Array) -> Array:
        """For each sample, the mean error now and that of the model as it was last stored, in the outputs' spreads."""
        unit = self._fitted.outputs.unit if self._fitted else np.inf
        earlier = self._earlier.model.predict(xs) if self._earlier else 0 * ys
        return np.asarray((np.abs(np.stack([self.predict(xs), earlier]) - ys) / unit).mean(axis=2).T)

    @property
    def _earlier(self) -> Context | None:
        return next((old for old in self._long_term.contexts if old.number == self.context), None)

    @property
    def stable(self) -> bool:
        """Whether it has known this context for a while, and is seldom surprised."""
        return self._vigilance.stable

    @property
    def contexts(self) -> list[int]:
        """The numbers of those in the long-term memory."""
        return [context.number for context in self._long_term.contexts]

    def save(self, path: str | PathLike[str]) -> None:
        """Replaces the file atomically, with compressed JSON."""
        write_document(user_path(path), _KIND, self.state(), compressed=True)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        with read_document(user_path(path), _KIND, compressed=True) as content:
            model = cls(*content["shape"], **content["settings"])
            model.restore(content)
        return model

    def state(self) -> dict[str, Any]:
        def stored(context: Context) -> list[Any]:
            return [context.number, context.model[1:], context.samples, context.genes]

        return {
            "shape": [self.inputs, self.outputs],
            "settings": asdict(self.settings),
            "random": self._random.bit_generator.state,
            "counts": {name: getattr(self, name) for name in _COUNTS},
            "vigilance": asdict(self._vigilance),
            "present": stored(self._fitted_on) if self._fitted else None,
            "memories": [self.memory, self._recent, self._likelihoods],
            "contexts": [stored(context) for context in self._long_term.contexts],
        }

    def restore(self, state: dict[str, Any]) -> None:
        def samples(columns: Any) -> Samples:
            inputs, outputs, *others = (np.array(column, float) for column in columns)
            count = len(inputs)
            shaped = inputs.reshape(count, self.inputs), outputs.reshape(count, self.outputs)
            return Samples(*shaped, *(column.reshape(count) for column in others))

        def revived(number: int, scalings: Any, columns: Any, genes: dict[str, Any]) -> Context:
            self._evolution.restore(genes)
            inputs, outputs = (Scaling(*np.array(scaling, float)) for scaling in scalings)
            own = samples(columns)
            predictor = self._evolution.evolve(inputs.inwards(own.inputs), outputs.inwards(own.outputs), own.counts, 0)
            self._evolution.restore(genes)
            return Context(int(number), Fitted(predictor, inputs, outputs), own, self._evolution.state())

        with one_thread():
            self._long_term.contexts = [revived(*context) for context in state["contexts"]]
            if state["present"]:
                self._fitted_on = revived(*state["present"])
                self._fitted = self._fitted_on.model
        self.memory, self._recent = map(samples, state["memories"][:2])
        self._likelihoods = np.array(state["memories"][2], float).reshape(self._recent.size)
        for name in _COUNTS:
            setattr(self, name, type(getattr(self, name))(state["counts"][name]))
        self._vigilance = Vigilance(**state["vigilance"])
        self._random.bit_generator.state = state["random"]

    def _take(self, xs: Array, ys: Array) -> int:
        """Returns how many it took: those after a change of context are for the new model to judge."""
        count, watch, patience = len(xs), self._vigilance, self.settings.patience * bool(self.settings.contexts)
        likelihoods, surprises, errors, squares = self._fitted.judge(xs, ys) if self._fitted else np.ones((4, count))
        arrivals = Samples(xs, ys, errors, self.samples + np.arange(count, dtype=float), np.ones(count))
        recent, likelihoods = self._recent.then(arrivals), np.concatenate([self._likelihoods, likelihoods])
        first = end = self._recent.size
        waiting, recalled, changed = first - watch.withheld, None, False
        for surprised, square in zip(surprises.astype(bool).tolist(), squares.tolist()):
            repeated = surprised and self._repeats(recent.inputs[end], recent.inputs[end - watch.withheld : end])
            changed, end = watch.changed(surprised, repeated, patience), end + 1
            self.error = math.sqrt(self.error**2 + (square - self.error**2) / STABLE_AFTER)
            young = watch.age < _RECENT * patience
            doubtful = watch.withheld >= 3 * patience or (not watch.stable and (surprised or young))
            if patience and (changed or (doubtful and not watch.age % patience)):
                window = slice(max(end - (watch.age if young else _RECENT * patience), 0), end)
                recalled = self._long_term.recall(self.context, recent.part(window), likelihoods[window], young)
            if recalled or changed:
                break
        self.samples += end - first
        newcomers = recalled[1] if recalled else watch.withheld
        self._admit(self._believed(recent.part(slice(waiting, max(end - newcomers, waiting)))))
        kept = slice(max(end - max(_RECENT * patience, watch.withheld), 0), end)
        self._recent, self._likelihoods = recent.part(kept), likelihoods[kept]
        if recalled or changed:
            self._enter(recalled[0] if recalled else None, recent.part(slice(end - newcomers, end)))
        return end - first

    def _repeats(self, x: Array, earlier: Array) -> bool:
        return bool(self._fitted and (np.abs(earlier - x) < _SAME * self._fitted.inputs.unit).all(axis=1).any())

    def _believed(self, samples: Samples) -> Samples:
        """One reading far outside all that is known would ruin the least squares. A second soon after is believed."""
        if not (self.stable and self.memory.size):
            return samples
        low, high = self.memory.outputs.min(axis=0), self.memory.outputs.max(axis=0)
        beyond = np.maximum(samples.outputs - high, low - samples.outputs)
        wild = ((beyond > high - low) & (high > low)).any(axis=1) & (samples.errors > _WILD)
        for index in np.flatnonzero(wild):
            wild[index], self._wild_at = samples.numbers[index] - self._wild_at > _LONE, int(samples.numbers[index])
        return samples.part(np.flatnonzero(~wild))

    def _admit(self, samples: Samples) -> None:
        self.memory, size = self.memory.then(samples), self.settings.memory_size
        if self.memory.size > size and self.settings.salient_memory:
            errors = self._fitted.errors(self.memory) if self._fitted else self.memory.errors
            scale, noisy = Scaling.of(self.memory.inputs).unit, self.settings.least_noise > 0
            self.memory = most_telling(self.memory, size, scale, errors, noisy)
        self.memory = self.memory.part(slice(-size, None))

    def _enter(self, context: Context | None, evidence: Samples) -> None:
        """Purges the short-term memory, and recalls a context or seeds a new one."""
        if self.stable:
            self._store()
        self.memory = context.samples if context else evidence.part(slice(0))
        self._recent, self._likelihoods = evidence.part(slice(0)), np.empty(0)
        self._vigilance = Vigilance.of_a_known_context() if context else Vigilance()
        if context:
            self._evolution.restore(context.genes)
            self.context, self._fitted = context.number, context.model
        else:
            self._evolution.reseed()
            self.context, self._contexts_met = self._contexts_met, self._contexts_met + 1
        self._admit(evidence)
        self._fit(0)

    def _fit(self, generations: int) -> None:
        memory = self.memory
        if (
            self._fitted and self.context and memory.size < min(STABLE_AFTER, self.settings.memory_size)
        ):  # a few samples say little about ranges
            inputs, outputs = self._fitted.inputs, self._fitted.outputs
        else:
            inputs, outputs = Scaling.of(memory.inputs), Scaling.of(memory.outputs)
        predictor = self._evolution.evolve(
            inputs.inwards(memory.inputs), outputs.inwards(memory.outputs), memory.counts, generations
        )
        self._fitted = Fitted(predictor, inputs, outputs)
        self._fitted_on = Context(self.context, self._fitted, memory, self._evolution.state())

    def _store(self) -> None:
        """A fit that has lately grown vague may hold samples from a change that has not been noticed yet."""
        earlier, lately = self._earlier, self.samples - self._stored_at < _STORE_AT_LAST
        if self.settings.contexts and not (earlier and lately and self._fitted_on.vaguer_than(earlier)):
            self._stored_at = self.samples
            self._long_term.store(self._fitted_on)


_COUNTS = ("samples", "context", "error", "_contexts_met", "_stored_at", "_wild_at")
