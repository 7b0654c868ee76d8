"""Choosing what to try next: the untried or doubtful step that promises most surprise for its distance."""

from collections import deque
from collections.abc import Callable, Hashable
from itertools import islice

from anticipatory_learning.rules import rule as kinds
from anticipatory_learning.rules.evidence import bits_of
from anticipatory_learning.rules.graph import RuleGraph
from anticipatory_learning.rules.model import Model, Responses
from anticipatory_learning.rules.novelty import BESIDE, NARROW, TOUCHING, Context, Novelty, side_of
from anticipatory_learning.rules.search import Visit, visits
from anticipatory_learning.rules.state import ENDED, HURT, State, Subject

DOUBTFUL = NARROW + 1
_FIRST_GUESS = (0.8, 0.5, 0.04, 0.02, 0.01, 1.0)  # of the chance of surprise, for each breadth and for doubts
_WEIGHT_OF_GUESS = 8
_FADING = 0.98
_MOST_PRUNED, _MOST_WHOLE = 30_000, 2_000
_FRUITLESS_EPISODES = 25


class Explorer:
    """`doubts` gives the actions whose outcome in a state should be checked again, as bits."""

    def __init__(self, graph: RuleGraph, novelty: Novelty, actions: int, doubts: Callable[[State], int]) -> None:
        self._graph, self._novelty, self._doubts = graph, novelty, doubts
        self._actions, self._all = actions, (1 << actions) - 1
        self.yields = [[0.0, 0.0] for _ in range(2 * len(_FIRST_GUESS))]
        """Recent surprises and tries for each prospect: a breadth, with or without a foreseen change."""
        self.fruitless_episodes: int | None = None
        """Episodes since anything new was tried, once one has ended."""
        self.erratic: frozenset[Subject] = frozenset()
        self._route: deque[tuple[State, int]] = deque()
        self._training = False
        self._barren: set[int] = set()
        """Prospects of which a full search has found none."""
        self._revision = -1
        self._touched: dict[int, int] = {}

    @property
    def training(self) -> bool:
        """Whether the last choice tests known rules, rather than seeking new ones."""
        return self._training

    def reconsider(self) -> None:
        """For when more may have come within reach."""
        self._barren.clear()
        self._route.clear()

    def choose(self, state: State, luck: float) -> int | None:
        """The next action towards something worth trying, or None if nothing is within reach."""
        self._refresh()
        calm = self._novelty.calm
        if self._route and self._route[0][0] != state:
            expected, action = self._route[0]
            responses = self._model().respond(state)
            if calm(expected) != calm(state) or self._painful(state, responses) >> action & 1:
                self._route.clear()
        if not self._route:
            self._route.extend(self._best_route(state, luck))
        self._training |= not self._route
        return self._route[0][1] if self._route else None

    def walk(self, state: State, luck: float) -> int:
        """Training: executes a rule that applies here, favouring those executed least."""
        responses = self._graph.model(self.erratic).respond(state)
        safe = self._all & ~self._painful(state, responses)
        known = [action for action in responses if safe >> action & 1]
        if not known or luck * 1009 % 1 < 0.05:  # now and then anything, in case it has begun to work
            known = list(bits_of(safe or self._all))
            return known[int(luck * len(known))]
        weights = [
            1 + 4 / (1 + min(rule.executions for response, _ in responses[action] for rule in response.rules))
            for action in known
        ]
        mark = luck * sum(weights)
        for action, weight in zip(known, weights):
            if (mark := mark - weight) < 0:
                return action
        return known[-1]

    def prospect(self, state: State, action: int, responses: Responses) -> int | None:
        """What kind of new thing this step is, if any."""
        self._refresh()
        for breadth, actions in enumerate(self._untried(state, responses)):
            if actions >> action & 1:
                return 2 * breadth + (action in responses)
        return None

    def learn(self, action: int, prospect: int | None, surprised: bool) -> None:
        if self._route and self._route[0][1] == action and not surprised:
            self._route.popleft()
        else:
            self._route.clear()
        if prospect is not None:
            surprises, tries = self.yields[prospect]
            self.yields[prospect] = [_FADING * surprises + surprised, _FADING * tries + 1]
            self.fruitless_episodes = self.fruitless_episodes and 0
            self._barren.discard(prospect)

    def end_episode(self) -> None:
        """A new episode may start where no action leads."""
        self._route.clear()
        self.fruitless_episodes = (self.fruitless_episodes or 0) + 1
        if self._hopes_for_a_new_start():
            self._barren.clear()

    def expects_nothing_new(self) -> bool:
        """Between episodes: whether the last several have all been fruitless."""
        return self.fruitless_episodes is not None and not self._hopes_for_a_new_start()

    def _hopes_for_a_new_start(self) -> bool:
        return self.fruitless_episodes is not None and self.fruitless_episodes < _FRUITLESS_EPISODES

    def _model(self) -> Model:
        return self._graph.model(self.erratic)

    def _refresh(self) -> None:
        if self._revision == self._graph.revision:
            return
        self._revision = self._graph.revision
        self._barren.clear()
        self._touched = {}
        for rule in self._graph.rules.values():
            if rule.genes and rule.genes.result.subject not in self.erratic:
                sides = [which for kind, which, _ in rule.genes.all_tests() if kind == kinds.NEAR]
                if rule.genes.result.kind in (kinds.MOVE, kinds.PAINT_NEAR):
                    sides.append(rule.genes.result.where)
                for side in filter(None, sides):
                    self._touched[side] = self._touched.get(side, 0) | 1 << rule.action

    def contexts(self, state: State, responses: Responses) -> list[Context]:
        """Of the things in the picture, only those that some rule can act on here count, if there are any."""
        grouped = self._novelty.contexts(state)
        active = {place for said in responses.values() for _, place in said}
        everything = len(grouped) <= 2 or active.isdisjoint(place for place, _ in grouped[1:])
        return [context for place, group in grouped if everything or not place or place in active for context in group]

    def _untried(self, state: State, responses: Responses) -> list[int]:
        """For each breadth, the actions that have not been tried in some context of this state."""
        untried, tried = [0] * len(_FIRST_GUESS), self._novelty.tried
        for context in self.contexts(state, responses):
            if actions := self._all & ~tried.get(context, 0):
                untried[context[0]] |= actions
                if context[0] == BESIDE:
                    untried[TOUCHING] |= actions & self._touched.get(side_of(context), 0)
        untried[DOUBTFUL] = self._doubts(state)
        return untried

    def _painful(self, state: State, responses: Responses) -> int:
        pain = ~(len(state[1]) + HURT)
        return sum(
            1 << action
            for action, said in responses.items()
            if any(effect[3] == pain and not effect[2] for response, _ in said for effect in response.effects)
        )

    def _best_route(self, start: State, luck: float) -> list[tuple[State, int]]:
        worth = [
            (surprises + _WEIGHT_OF_GUESS * _FIRST_GUESS[prospect // 2]) / (tries + _WEIGHT_OF_GUESS)
            for prospect, (surprises, tries) in enumerate(self.yields)
        ]
        best = self._search(start, worth, self._novelty.mode, _MOST_PRUNED, luck)
        if best is None and len(self._barren) < len(worth):
            best = self._search(start, worth, None, _MOST_WHOLE, luck)
        if best is None:
            self._barren = set(range(len(worth)))
            return self._way_out(start) if self._hopes_for_a_new_start() else []
        visit, action, prospect = best
        self._training = prospect // 2 == DOUBTFUL
        return self._steps(start, visit.route(), action)

    def _search(
        self,
        start: State,
        worth: list[float],
        stage: Callable[[State], Hashable] | None,
        limit: int,
        luck: float,
    ) -> tuple[Visit, int, int] | None:
        best, best_score = None, 0.0
        unmet = set(range(len(worth))) - self._barren
        for visit, responses in islice(visits(self._model(), start, stage, unlikely_too=True), limit):
            if not visit.state[1][ENDED]:
                untried = self._untried(visit.state, responses)
                if any(untried):
                    foreseen = sum(1 << action for action in responses)
                    allowed = self._all & ~self._painful(visit.state, responses)
                    for breadth, actions in enumerate(untried):
                        for changing, group in enumerate((actions & allowed & ~foreseen, actions & allowed & foreseen)):
                            if group:
                                prospect = 2 * breadth + changing
                                unmet.discard(prospect)
                                if (score := worth[prospect] / (visit.cost + 1)) > best_score:
                                    choices = list(bits_of(group))
                                    best, best_score = (
                                        (visit, choices[int(luck * len(choices))], prospect),
                                        score,
                                    )
                        allowed &= ~actions
            if max((worth[prospect] for prospect in unmet), default=0) / (visit.cost + 1) <= best_score:
                return best
        if best:
            self._barren |= unmet
        return best

    def _way_out(self, start: State) -> list[tuple[State, int]]:
        """To the end of the episode."""
        for visit, _ in islice(visits(self._model(), start, self._novelty.mode, unlikely_too=True), _MOST_PRUNED):
            if visit.state[1][ENDED]:
                *route, (action, _) = visit.route()
                self._training = True
                return self._steps(start, route, action)
        return []

    @staticmethod
    def _steps(start: State, route: list[tuple[int, State]], last: int) -> list[tuple[State, int]]:
        states = [start, *(state for _, state in route)]
        return list(zip(states, [*(action for action, _ in route), last]))
