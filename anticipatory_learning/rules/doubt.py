"""Steps worth repeating: to tell noise from law, and an exception from a world that has changed."""

from collections import deque
from dataclasses import dataclass, field

from anticipatory_learning.rules.evidence import Evidence
from anticipatory_learning.rules.model import Model
from anticipatory_learning.rules.novelty import NARROW, Context, Novelty
from anticipatory_learning.rules.state import Sample, State, Subject, disagreements

# How likely a failure is if the action has not changed: where it was tried before, and elsewhere.
_FAMILIAR_FAILURE, _UNFAMILIAR_FAILURE = 0.05, 0.3
_CHANCE_TO_CONVICT, _CHANCE_BY_ASSOCIATION = 1e-3, 0.01
_RATE_OF_FORGETTING = 0.05
_PATIENCE, _MOST_TESTS, _MOST_RETRIES, _LONGEST_TRUCE = 100, 10, 4, 32

Spot = frozenset[Context]
"""The narrowest contexts of a state."""


@dataclass
class Suspicion:
    """That an action no longer does what the rules of `model` say."""

    model: Model
    accused: frozenset[int] | None
    """The rules that applied when it failed, or None if it is suspected only because another action has changed."""
    familiar: set[Spot]
    expires: int
    chance: float
    """Of its failures so far, if nothing has changed."""
    tested: set[Spot] = field(default_factory=set)
    first_failure: int | None = None
    failed_where_familiar: bool = False


def _applying(model: Model, state: State, action: int) -> frozenset[int]:
    return frozenset(rule.id for response, _ in model.respond(state).get(action, []) for rule in response.rules)


class Doubts:
    def __init__(self, novelty: Novelty, evidence: list[Evidence]) -> None:
        self._novelty, self._evidence = novelty, evidence
        self.failure_rate = [0.0] * len(evidence)
        """How often each action surprises where nothing about it is new."""
        self._suspicions: dict[int, Suspicion] = {}
        self._retries: deque[tuple[State, int]] = deque(maxlen=_MOST_RETRIES)
        self._truce = self._truce_left = 0
        """Surprises to let pass, which doubles with each unfounded suspicion."""

    @property
    def open(self) -> bool:
        return bool(self._retries or self._suspicions)

    def actions(self, state: State) -> int:
        """The actions to try again in this state, as bits."""
        actions = 0
        for retry_state, action in self._retries:
            actions |= (retry_state == state) << action
        for action, suspicion in self._suspicions.items():
            spot = self._test_spot(suspicion, state, action)
            actions |= (spot is not None and (suspicion.accused is None or spot in suspicion.familiar)) << action
        return actions

    def retry(self, state: State, action: int) -> None:
        self._retries.append((state, action))

    def suspect(self, model: Model, step: Sample, action: int) -> bool:
        """After a surprise that nothing new in the surroundings explains. Returns whether it is to be looked into."""
        known = step.before in self._evidence[action].outcomes
        # Without a picture, nothing says that a new state should behave like an old one.
        if action in self._suspicions or not (known or self._novelty.has_grid):
            return False
        if self._truce_left and not (known and self.failure_rate[action] < _FAMILIAR_FAILURE):
            self._truce_left -= 1
            return False
        self._open(action, model, step.step, _applying(model, step.before, action))
        return True

    def review(self, step: Sample, action: int, surprise: bool | None, fickle: frozenset[Subject]) -> int | None:
        """Returns the step at which the action changed, if that is now proved.

        `surprise` is None for a step that was new in some way. Call before the step is remembered.
        """
        state = step.before
        if self._retries and (state, action) in self._retries:
            self._retries.remove((state, action))
        if self._suspicions:
            live = (
                (a, s) for a, s in self._suspicions.items() if step.step < s.expires and len(s.tested) < _MOST_TESTS
            )
            self._suspicions = dict(live)
        suspicion = self._suspicions.get(action)
        if suspicion is None:
            if surprise is not None:
                self.failure_rate[action] += (surprise - self.failure_rate[action]) * _RATE_OF_FORGETTING
            return None
        spot = self._test_spot(suspicion, state, action)
        if spot is None:
            return None
        suspicion.tested.add(spot)  # failing twice in one spot proves no more than failing once
        if disagreements(state, suspicion.model.predict(state, action), step.after) <= fickle:
            if not suspicion.accused or _applying(suspicion.model, state, action) >= suspicion.accused:
                suspicion.chance /= _FAMILIAR_FAILURE
                if suspicion.chance >= (_CHANCE_BY_ASSOCIATION if suspicion.accused is None else 0.9):
                    self._acquit(action, suspicion)
            return None
        familiar = spot in suspicion.familiar
        suspicion.first_failure = suspicion.first_failure or step.step
        suspicion.failed_where_familiar |= familiar
        suspicion.chance *= max(2 * self.failure_rate[action], _FAMILIAR_FAILURE if familiar else _UNFAMILIAR_FAILURE)
        if suspicion.chance > _CHANCE_TO_CONVICT or not (suspicion.failed_where_familiar or suspicion.accused is None):
            return None
        self._convict(action, suspicion, step.step)
        return suspicion.first_failure

    def _open(self, action: int, model: Model, step: int, accused: frozenset[int] | None) -> None:
        familiar = {self._spot(model, state) for state in self._evidence[action].outcomes}
        chance = _CHANCE_BY_ASSOCIATION if accused is None else 1.0
        self._suspicions[action] = Suspicion(model, accused, familiar, step + _PATIENCE, chance)

    def _acquit(self, action: int, suspicion: Suspicion) -> None:
        del self._suspicions[action]
        if suspicion.accused is not None:
            self._truce_left, self._truce = self._truce, min(2 * self._truce + 1, _LONGEST_TRUCE)
            self.failure_rate[action] += (
                (1 - self.failure_rate[action]) * _RATE_OF_FORGETTING * suspicion.failed_where_familiar
            )

    def _convict(self, action: int, suspicion: Suspicion, step: int) -> None:
        """Whatever has changed one action may have changed others."""
        del self._suspicions[action]
        self._truce = self._truce_left = 0
        for other in range(len(self._evidence)) if suspicion.accused is not None else ():
            if other in self._suspicions:
                pending = self._suspicions[other]
                pending.accused, pending.expires = None, step + _PATIENCE
                pending.chance *= _CHANCE_BY_ASSOCIATION
            elif other != action:
                self._open(other, suspicion.model, step, None)

    def _spot(self, model: Model, state: State) -> Spot:
        contexts = self._novelty.active_contexts(state, model.respond(state))
        return frozenset([context for context in contexts if context[0] == NARROW])

    def _test_spot(self, suspicion: Suspicion, state: State, action: int) -> Spot | None:
        """None unless the action could show here that it has changed, and has not been tested here."""
        if action not in suspicion.model.respond(state) and suspicion.accused != frozenset():
            return None
        spot = self._spot(suspicion.model, state)
        return None if spot in suspicion.tested else spot
