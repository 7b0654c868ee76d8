"""A controller and a self-model that learn from each other, and so make a body move."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from os import PathLike
from typing import Any, NamedTuple, Self

import numpy as np

from anticipatory_learning.checks import checked, checked_count
from anticipatory_learning.compiled import Array, careful, compiled
from anticipatory_learning.errors import InputError
from anticipatory_learning.play import learning_rules as rules
from anticipatory_learning.play.settings import RULES, RuleOfPlay
from anticipatory_learning.settings import user_path
from anticipatory_learning.storage.documents import read_document, write_document

_KIND, _WARM_UP, _FARTHEST, _DRAWN_AHEAD = "self-organising controller", 10, 100.0, 64
_TIME_LOOP, _INFORMATION, _PLASTICITY, _LEAST_ERROR = range(len(RULES))


class Weights(NamedTuple):
    """The controller is tanh(K s + k), and the self-model M a + N s + m. S and H are two rules' running averages."""

    K: Array
    k: Array
    M: Array
    N: Array
    m: Array
    S: Array
    H: Array


class Homeokinesis:
    """Sensors and commands lie in about -1 to 1, and sensor i should tell what motor i moves. See docs/play.md.

    `partners` names, for a motor, those whose commands it is taught to follow. `settings` are those of RuleOfPlay.
    """

    def __init__(
        self,
        sensors: int,
        motors: int,
        seed: int | None = 0,
        *,
        partners: Mapping[int, Sequence[int]] | None = None,
        **settings: Any,
    ) -> None:
        self.sensors, self.motors = n, m = checked_count("sensors", sensors), checked_count("motors", motors)
        self.settings = own = RuleOfPlay.seeded(seed, settings)
        if partners and own.rule == "plasticity":
            raise InputError("The rule plasticity cannot be taught: leave out partners, or choose another rule.")
        self._partners = _partner_matrix(partners, m) if partners else None
        self._random = np.random.default_rng(own.seed)
        controller, model = (own.first_gain * np.eye(m, n), np.zeros(m)), (np.eye(n, m), 0.05 * np.eye(n), np.zeros(n))
        self.weights = Weights(*controller, *model, 0.01 * np.eye(n), np.zeros((m, n)))
        self._sensed, self._errors = np.zeros((own.plastic_lag + 2, n)), np.zeros((1, n))  # the newest first
        self._sent, self._dither = np.zeros((2, m)), np.zeros((_DRAWN_AHEAD, n))
        rates = own.model_rate, own.logarithmic, own.plastic_sign, own.plastic_gain, own.plastic_memory, own.bias_rate
        self._constants = np.array([RULES.index(own.rule), *rates], float)
        self.steps, self._unbroken = 0, 0

    @property
    def error(self) -> float:
        """The self-model's last, as a root mean square."""
        return float(np.sqrt((self._errors**2).mean()))

    def step(
        self, sensors: Any, applied: Any = None, *, reward: float = 0.0, teach: Any = None, wanted: Any = None
    ) -> Array:
        """Returns the next commands, and learns from the last step. `applied` is the last command as really sent.

        A `reward` above 0 prolongs the present behaviour, and one below 0 shortens it. `teach` is a command that
        it should have for these sensors, and `wanted` are sensor values that it should bring about.
        """
        own, weights = self.settings, self.weights
        now = _scaled("sensors", sensors, self.sensors)
        sent = self._sent[0] if applied is None else _scaled("applied", applied, self.motors)
        rate = own.learning_rate * (1 - 0.99 * math.tanh(checked("reward", reward, 1)[0]) if reward else 1)
        lesson = self._lesson_of(teach, wanted)
        if not self.steps % _DRAWN_AHEAD:
            self._dither = self._random.normal(0, own.dither, self._dither.shape)
        learning = self._unbroken >= max(_WARM_UP, len(self._sensed))
        histories = self._sensed, self._sent, self._errors
        dither = self._dither[self.steps % _DRAWN_AHEAD]
        commands = _step(*weights, *histories, now, dither, sent, self._constants, rate, learning)
        if learning and (lesson is not None or self._partners is not None):
            sensed, taught = (0, lesson) if lesson is not None else (1, self._partners @ self._sent[1])
            rules.teach(*weights[:4], self._sensed[sensed], taught, own.teaching_rate * own.learning_rate)
        self.steps, self._unbroken = self.steps + 1, self._unbroken + 1
        return commands

    def reset(self) -> None:
        """The next sensors do not follow from the last command. What has been learned is kept."""
        self._unbroken = 0

    def state(self) -> dict[str, Any]:
        arrays = (*self.weights, self._sensed, self._sent, self._errors, self._dither)
        counts = [self.steps, self._unbroken]
        return {"arrays": [a.copy() for a in arrays], "counts": counts, "random": self._random.bit_generator.state}

    def restore(self, state: dict[str, Any]) -> None:
        """Other settings may have come in between, so a history of another length starts anew."""
        *stored, sensed, sent, errors, dither = (np.array(array, float) for array in state["arrays"])
        self.steps, self._unbroken = map(int, state["counts"])
        if len(sensed) != len(self._sensed):
            sensed, self._unbroken = self._sensed, 0
        own = (*self.weights, self._sensed, self._sent, self._errors, self._dither)
        for array, values in zip(own, (*stored, sensed, sent, errors, dither), strict=True):
            array[:] = checked("weights", values.ravel(), array.size).reshape(array.shape)
        self._random.bit_generator.state = state["random"]

    def save(self, path: str | PathLike[str]) -> None:
        """Replaces the file atomically, with compressed JSON."""
        made = {"shape": [self.sensors, self.motors], "settings": asdict(self.settings), "partners": self._partners}
        write_document(user_path(path), _KIND, made | self.state(), compressed=True)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        with read_document(user_path(path), _KIND, compressed=True) as content:
            controller = cls(*content["shape"], **content["settings"])
            controller.restore(content)
            if content["partners"]:
                controller._partners = np.array(content["partners"], float).reshape([controller.motors] * 2)
        return controller

    def _lesson_of(self, teach: Any, wanted: Any) -> Array | None:
        if teach is None and wanted is None:
            return None
        if self.settings.rule == "plasticity" or (teach is not None and wanted is not None):
            raise InputError(
                "Give either teach or wanted, and neither with the rule plasticity, which cannot be taught."
            )
        if teach is not None:
            return _scaled("teach", teach, self.motors)
        return np.asarray(np.linalg.pinv(self.weights.M) @ (_scaled("wanted", wanted, self.sensors) - self.weights.m))


def _partner_matrix(partners: Mapping[int, Sequence[int]], motors: int) -> Array:
    matrix = np.eye(motors)
    for motor, others in partners.items():
        if not others or not {motor, *others} <= set(range(motors)):
            raise InputError(f"partners must give some motors for a motor, each numbered from 0 to {motors - 1}.")
        matrix[motor] = np.bincount(others, minlength=motors) / len(others)
    return matrix


def _scaled(name: str, given: Any, width: int) -> Array:
    plain = type(given) is np.ndarray and given.dtype == np.float64 and given.shape == (width,)
    numbers: Array = given if plain else checked(name, given, width)
    if not _within(numbers, _FARTHEST):
        raise InputError(f"{name} must be finite numbers, scaled to about -1 to 1 and never beyond {_FARTHEST:.0f}.")
    return numbers


@careful
def _within(numbers: Array, farthest: float) -> bool:
    inside = True
    for number in numbers:
        inside &= abs(number) <= farthest
    return inside


@compiled
def _step(
    K: Array,
    k: Array,
    M: Array,
    N: Array,
    m: Array,
    S: Array,
    H: Array,
    sensed: Array,
    sent: Array,
    errors: Array,
    sensors: Array,
    dither: Array,
    applied: Array,
    constants: Array,
    rate: float,
    learning: bool,
) -> Array:
    """Acts first, and then learns from the transition that has just ended."""
    rule, model_rate, logarithmic, sign, gain, memory, bias_rate = constants
    _push_down(sensed, sensors + dither)
    now, s, last = sensed[0], sensed[1], applied.copy()
    commands = rules.act(K, k, now)
    if learning:
        e = rules.model_error(M, N, m, s, last, now)
        if rate and rule == _TIME_LOOP:
            rules.time_loop(K, k, M, N, s, e, rate, logarithmic > 0)
        elif rate and rule == _INFORMATION:
            rules.predictive_information(K, k, M, N, S, s, last, e, errors[0], rate, rules.LEAST_SLOPE)
        elif rate and rule == _LEAST_ERROR:
            rules.least_error(K, k, M, s, e, rate)
        elif rate:
            rules.plasticity(K, H, now - s, sensed[-2] - sensed[-1], sign, gain, memory)
            k -= np.minimum(np.maximum(bias_rate * commands, -0.05), 0.05) + 0.001 * k
        if rate and rule != _PLASTICITY:
            rules.anchor(K)
        rules.learn_model(M, N, m, s, last, e, model_rate, rule != _INFORMATION)
        _push_down(errors, e)
    _push_down(sent[:1], last)
    _push_down(sent, commands)
    return commands


@compiled
def _push_down(history: Array, newest: Array) -> None:
    for age in range(len(history) - 1, -1, -1):
        for index in range(len(newest)):
            history[age, index] = history[age - 1, index] if age else newest[index]
