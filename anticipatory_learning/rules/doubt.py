"""Steps worth repeating: to tell noise from law, and an exception from a world that has changed."""

from collections import deque
from dataclasses import dataclass, field

from anticipatory_learning.rules.model import Model, edited, likeliest
from anticipatory_learning.rules.novelty import NARROW, Context, Novelty
from anticipatory_learning.rules.state import State, Subject, disagreements

_CALM_TO_SUSPECT = 4
_FAILURES_TO_CONVICT = 3
_CHANCE_TO_CONVICT = 2e-4
_PATIENCE = 60  # steps
_MOST_RETRIES = 4


@dataclass
class Suspicion:
    """That an action no longer does what the rules of `model` said until step `since`."""

    model: Model
    rules: frozenset[int]
    since: int
    usual_failure_rate: float
    unfamiliar: set[Context] = field(default_factory=set)
    failures: int = 0


def _applying(model: Model, state: State, action: int) -> frozenset[int]:
    return frozenset(rule.id for response, _ in model.respond(state).get(action, []) for rule in response.rules)


class Doubts:
    def __init__(self, novelty: Novelty, actions: int) -> None:
        self._novelty = novelty
        self.calm = [0] * actions
        """Executions of each action since it last surprised."""
        self.failure_rate = [0.0] * actions
        self._suspicions: dict[int, Suspicion] = {}
        self._retries: deque[tuple[State, int]] = deque(maxlen=_MOST_RETRIES)

    def __call__(self, state: State) -> int:
        """The actions to try again in this state, as bits."""
        actions = 0
        for retry_state, action in self._retries:
            actions |= (retry_state == state) << action
        for action, suspicion in self._suspicions.items():
            actions |= self._is_test(suspicion, state, action) << action
        return actions

    def retry(self, state: State, action: int) -> None:
        self._retries.append((state, action))

    def review(
        self,
        model: Model,
        step: int,
        state: State,
        action: int,
        after: State,
        surprised: bool,
        erratic: frozenset[Subject],
    ) -> tuple[bool, int | None]:
        """Call before the step is marked as tried. Returns whether a suspicion has arisen, and the step at
        which the action changed, if that is now proved.
        """
        if (state, action) in self._retries:
            self._retries.remove((state, action))
        self._suspicions = {a: s for a, s in self._suspicions.items() if step - s.since < _PATIENCE}
        arisen = surprised and action not in self._suspicions and self.calm[action] >= _CALM_TO_SUSPECT
        if arisen:
            self._suspicions[action] = Suspicion(
                model, _applying(model, state, action), step, self.failure_rate[action]
            )
        self.calm[action] = 0 if surprised else self.calm[action] + 1
        suspicion = self._suspicions.get(action)
        contexts = self._contexts(state) if surprised or suspicion else []
        if all(self._novelty.tried.get(context, 0) >> action & 1 for context in contexts):
            self.failure_rate[action] += (surprised - self.failure_rate[action]) / 40
        if suspicion is None:
            return False, None
        if self._is_test(suspicion, state, action):
            foreseen = edited(state, likeliest(suspicion.model.respond(state).get(action, [])))
            if disagreements(state, foreseen, after) <= erratic:
                del self._suspicions[action]
                return False, None
            suspicion.failures += 1
            chance = suspicion.usual_failure_rate**suspicion.failures
            if suspicion.failures >= _FAILURES_TO_CONVICT and chance < _CHANCE_TO_CONVICT:
                del self._suspicions[action]
                self.failure_rate[action] = suspicion.usual_failure_rate
                return False, suspicion.since
        # Failing twice in one place proves no more than failing once.
        tried = self._novelty.tried
        suspicion.unfamiliar.update(c for c in contexts if c[0] == NARROW or not tried.get(c, 0) >> action & 1)
        return arisen, None

    def _contexts(self, state: State) -> list[Context]:
        return [context for _, group in self._novelty.contexts(state) for context in group]

    def _is_test(self, suspicion: Suspicion, state: State, action: int) -> bool:
        """Whether the same rules apply here, and were right here before."""
        tried = self._novelty.tried
        grouped = self._novelty.contexts(state)
        if not all(tried.get(context, 0) >> action & 1 for _, group in grouped for context in group):
            return False
        fresh = [
            not suspicion.unfamiliar.intersection(group)
            for _, group in grouped
            if any(context[0] == NARROW for context in group)
        ]
        known = all(context[0] == NARROW or context not in suspicion.unfamiliar for _, g in grouped for context in g)
        return known and any(fresh) and _applying(suspicion.model, state, action) == suspicion.rules
