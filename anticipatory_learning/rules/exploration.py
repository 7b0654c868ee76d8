"""Choosing what to try next: the untried or doubtful step that the drive values most, for its distance."""

from bisect import bisect
from collections import deque
from collections.abc import Iterator
from itertools import accumulate, islice

from anticipatory_learning.play.drives import WHIM, Record, worth
from anticipatory_learning.rules.combinations import Combinations
from anticipatory_learning.rules.doubt import Doubts
from anticipatory_learning.rules.evidence import bits_of
from anticipatory_learning.rules.graph import RuleGraph
from anticipatory_learning.rules.model import Model, Response, Responses
from anticipatory_learning.rules.novelty import BESIDE, NARROW, TOUCHING, Novelty, side_of
from anticipatory_learning.rules.search import Pruning, Visit, visits
from anticipatory_learning.rules.state import ENDED, HURT, State, Subject

_DOUBTFUL, _FAMILIAR = NARROW + 1, NARROW + 2
# The chance of surprise at first: for each breadth of new context, for a doubt, and for neither.
_FIRST_GUESS = (0.8, 0.5, 0.04, 0.02, 0.01, 1.0, 0.0)
_GUESSES = [guess + 0.04 * combined for guess in _FIRST_GUESS for combined in (0, 0, 1, 1)]
_WEIGHT_OF_GUESS = 8
_TRIALS_IF_SURE, _TRIALS_IF_UNSURE, _SEARCHES_IF_NOISY = 4, 20, 4
_MOST_PRUNED, _MOST_WHOLE, _MOST_SPENT = 30_000, 2_000, 8192
_FRUITLESS_EPISODES, _TOLERATED_DETOURS = 25, 6


def is_broadly_new(prospect: int | None) -> bool:
    """Whether a step met new surroundings, and not merely a new place."""
    return prospect is not None and prospect // 4 <= TOUCHING


class Explorer:
    def __init__(
        self,
        graph: RuleGraph,
        novelty: Novelty,
        combinations: Combinations,
        actions: int,
        doubts: Doubts,
        drive: str,
    ) -> None:
        self._drive = drive
        self._graph, self._novelty, self._doubts = graph, novelty, doubts
        self.combinations = combinations
        self._pruning = Pruning(novelty.mode) if novelty.has_grid else None
        self._actions, self._all = actions, (1 << actions) - 1
        self.yields = [Record()] * len(_GUESSES)
        """Curiosity's regions are the prospects: a breadth, whether it is a new combination of what the rules
        read, and whether they foresee a change.
        """
        self.routine = Record()
        """Of the steps that were no prospect."""
        self.fruitless_episodes: int | None = None
        """Episodes since anything new was tried, once one has ended."""
        self.erratic: frozenset[Subject] = frozenset()
        self.noisy: frozenset[Subject] = frozenset()
        self._route: deque[tuple[State, int]] = deque()
        self._training = False
        self._fruitless_searches = 0
        self._frustration = 0
        """Routes that went wrong since anything new was tried."""
        self._barren: set[int] = set()
        """Prospects of which a full search has found none."""
        self._spent: set[State] = set()
        """States that offer no prospect."""
        self._searched: set[State] = set()
        """States from which none is within reach."""
        self._no_way_out = False
        self._revision = -1

    @property
    def training(self) -> bool:
        """Whether the last choice tests known rules, rather than seeking new ones."""
        return self._training

    def refocus(self, erratic: frozenset[Subject]) -> None:
        self.erratic = erratic
        self.combinations.refresh(erratic, self._novelty.calm, anew=True)
        self.reconsider()

    def reconsider(self) -> None:
        """For when more may have come within reach."""
        self._hope_again()
        self._route.clear()

    def _hope_again(self) -> None:
        self._barren.clear()
        self._spent.clear()
        self._searched.clear()
        self._no_way_out = False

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
        if self._route and self._frustration > _TOLERATED_DETOURS and luck * 101 % 1 < 0.3:
            return self._any_safe(state, luck)  # the rules keep misleading it, so it looks elsewhere
        return self._route[0][1] if self._route else None

    def walk(self, state: State, luck: float) -> int:
        """Training: executes a rule that applies here, favouring those executed least."""
        responses = self._graph.model(self.erratic).respond(state)
        painful = self._painful(state, responses)
        known = [action for action in responses if not painful >> action & 1]
        if not known or luck * 1009 % 1 < 0.05:  # now and then anything, in case it has begun to work
            return self._any_safe(state, luck)
        weights = [
            1 + 4 / (1 + min(rule.executions for response, _ in responses[action] for rule in response.rules))
            for action in known
        ]
        return known[bisect(list(accumulate(weights[:-1])), luck * sum(weights))]

    def _idle(self, state: State, luck: float) -> int:
        """An action that is not expected to change anything, if there is one."""
        responses = self._model().respond(state)
        idle = [action for action in range(self._actions) if action not in responses]
        return idle[int(luck * len(idle))] if idle else self._any_safe(state, luck)

    def _any_safe(self, state: State, luck: float) -> int:
        safe = list(bits_of(self._all & ~self._painful(state, self._model().respond(state)) or self._all))
        return safe[int(luck * len(safe))]

    def prospect(self, state: State, action: int, responses: Responses) -> int | None:
        """What kind of new thing this step is, if any."""
        self._refresh()
        return next(
            (prospect for prospect, actions in self._prospects(state, responses) if actions >> action & 1), None
        )

    def learn(self, action: int, prospect: int | None, surprised: bool) -> None:
        if self._route and self._route[0][1] == action and not surprised:
            self._route.popleft()
        else:
            self._frustration += bool(self._route) and surprised
            self._route.clear()
        if prospect is not None and prospect // 4 != _DOUBTFUL:  # a doubt is worth settling even if it is unfounded
            self._frustration = 0
            self.fruitless_episodes = self.fruitless_episodes and 0
            self._barren.discard(prospect)

    def appraise(self, prospect: int | None, erred: bool, progressed: bool) -> None:
        """An error is progress if it is about something that the robot's actions can explain."""
        if prospect is None:
            self.routine = self.routine.after(erred, erred)
        elif prospect // 4 != _DOUBTFUL:
            self.yields[prospect] = self.yields[prospect].after(erred, erred + progressed)

    def end_episode(self) -> None:
        """A new episode may start where no action leads."""
        self._route.clear()
        self.fruitless_episodes = (self.fruitless_episodes or 0) + 1
        if self._hopes_for_a_new_start():
            self._barren.clear()
            self._no_way_out = False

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
        self._hope_again()
        self.combinations.refresh(self.erratic, self._novelty.calm)

    def _prospects(self, state: State, responses: Responses) -> Iterator[tuple[int, int]]:
        """Each prospect that this state offers, with its actions as bits."""
        if state in self._spent:
            return
        untried, tried = [0] * len(_FIRST_GUESS), self._novelty.tried
        for context in self._novelty.active_contexts(state, responses):
            if actions := self._all & ~tried.get(context, 0):
                untried[context[0]] |= actions
                if context[0] == BESIDE:
                    untried[TOUCHING] |= actions & self.combinations.touched.get(side_of(context), 0)
        if self.noisy:
            untried[TOUCHING] |= sum([1 << action for action, said in responses.items() if self._untested(said)])
        untried[_DOUBTFUL] = self._doubts.actions(state)
        untried[_FAMILIAR] = combined = self.combinations.untried(state)
        if not any(untried):
            if len(self._spent) >= _MOST_SPENT:
                self._spent.clear()
            self._spent.add(state)
            return
        foreseen, left = sum([1 << action for action in responses]) | self.combinations.unguarded(state), self._all
        for breadth, actions in enumerate(untried):
            if actions := actions & left:
                left &= ~actions
                for kind, group in enumerate(
                    (~combined & ~foreseen, ~combined & foreseen, combined & ~foreseen, combined & foreseen)
                ):
                    if actions & group:
                        yield 4 * breadth + kind, actions & group

    def _untested(self, said: list[tuple[Response, int]]) -> bool:
        """Whether a rule about a noisy subject applies that has been executed too seldom to judge."""
        return any(
            rule.genes
            and rule.genes.result.subject in self.noisy
            and rule.executions < (_TRIALS_IF_SURE if rule.reliability == 1 else _TRIALS_IF_UNSURE)
            for response, _ in said
            for rule in response.rules
        )

    def _painful(self, state: State, responses: Responses) -> int:
        pain = ~(len(state[1]) + HURT)
        return sum(
            1 << action
            for action, said in responses.items()
            if any(effect[3] == pain and not effect[2] for response, _ in said for effect in response.effects)
        )

    def _best_route(self, start: State, luck: float) -> list[tuple[State, int]]:
        best = None
        exhausted = len(self._barren) == len(self.yields)
        if start not in self._searched and not (exhausted and start in self._spent):
            worths = [worth(self._drive, *known, _WEIGHT_OF_GUESS) for known in zip(self.yields, _GUESSES)]
            best = self._search(start, worths, self._pruning, _MOST_PRUNED, luck)
            if best is None and self._pruning and not exhausted:
                best = self._search(start, worths, None, _MOST_WHOLE, luck)
            gain = worths[best[2]] / (best[0].cost + 1) if best else 0
            if 0 < gain < worth(self._drive, self.routine) and luck * 997 % 1 > WHIM and self.routine.tries:
                return [(start, self._idle(start, luck))]
        self._fruitless_searches = 0 if best else self._fruitless_searches + 1
        if best is None and self.noisy and not exhausted and self._fruitless_searches < _SEARCHES_IF_NOISY:
            return [(start, self._any_safe(start, luck))]  # noise may be hiding something just now
        if best is None:
            self._barren.update(range(len(self.yields)))
            return self._way_out(start) if self._hopes_for_a_new_start() and not self._no_way_out else []
        visit, action, prospect = best
        self._training = prospect // 4 == _DOUBTFUL
        return self._steps(start, visit.route(), action)

    def _search(
        self,
        start: State,
        worths: list[float],
        pruning: Pruning | None,
        limit: int,
        luck: float,
    ) -> tuple[Visit, int, int] | None:
        best, best_score, passed = None, 0.0, []
        unmet = {p for p in range(len(worths)) if p // 4 != _DOUBTFUL or self._doubts.open} - self._barren
        hope = max((worths[prospect] for prospect in unmet), default=0)
        for visit, responses in islice(
            visits(self._model(), start, self._graph.dead_ends, pruning, unlikely_too=True), limit
        ):
            passed.append(visit.state)
            over = visit.state[1][ENDED] or (visit.previous and visit.state in self._graph.dead_ends)
            for prospect, actions in () if over else self._prospects(visit.state, responses):
                score = worths[prospect] / (visit.cost + 1)
                if (score > best_score or prospect in unmet) and (
                    actions := actions & ~self._painful(visit.state, responses)
                ):
                    if prospect in unmet:
                        unmet.remove(prospect)
                        hope = max((worths[other] for other in unmet), default=0)
                    if score > best_score:
                        choices = list(bits_of(actions))
                        best, best_score = (visit, choices[int(luck * len(choices))], prospect), score
            if hope / (visit.cost + 1) <= best_score:
                return best
        if best:
            self._barren |= unmet
        elif pruning is None and len(passed) < min(limit, _MOST_SPENT):
            self._searched = set(passed)
        return best

    def _way_out(self, start: State) -> list[tuple[State, int]]:
        """To the end of the episode."""
        for visit, _ in islice(
            visits(self._model(), start, self._graph.dead_ends, self._pruning, unlikely_too=True), _MOST_PRUNED
        ):
            if visit.state[1][ENDED]:
                *route, (action, _) = visit.route()
                self._training = True
                return self._steps(start, route, action)
        self._no_way_out = True
        return []

    @staticmethod
    def _steps(start: State, route: list[tuple[int, State]], last: int) -> list[tuple[State, int]]:
        states = [start, *(state for _, state in route)]
        return list(zip(states, [*(action for action, _ in route), last]))
