"""What has been tried: each action in each context, from broad contexts to narrow ones."""

from collections.abc import Iterable
from itertools import combinations

from anticipatory_learning.rules.layout import Layout
from anticipatory_learning.rules.model import Responses
from anticipatory_learning.rules.state import BACKGROUND, OUTSIDE, State, Subject, most_cached, places

Context = tuple[int, ...]
"""Its first number is its breadth, and its second says what kind it is."""
BROAD, TOUCHING, BESIDE, PLACED, NARROW = range(5)
"""TOUCHING is BESIDE, on a side that the action's rules already look at or write to."""
_MOST_CONTEXTS = 200_000
_MOST_PAIRED, _MOST_TRIPLED = 12, 6
_MOST_REPEATS = 6
_VALUE, _PRESENCE, _THING, _SIDE, _LINE, _PLACE, _VALUES = range(7)


class Novelty:
    def __init__(self, layout: Layout) -> None:
        self._layout, self.has_grid = layout, bool(layout.grids)
        self.tried: dict[Context, int] = {}
        """A bit for each action that needs no more trying there."""
        self.owed: dict[tuple[Context, int], tuple[int, int]] = {}
        """Where noise makes a surprise worth repeating: the tries so far, and how many are wanted."""
        self.focus(set(), frozenset())

    def focus(self, movable: set[int], erratic: frozenset[Subject]) -> None:
        """Erratic subjects count only on their own: in combination they would make every state new."""
        self._colours = sorted(movable - erratic)
        self._erratic = erratic
        self._steady = [index for index in range(self._layout.feature_count) if ~index not in erratic]
        self._calming = bytes(BACKGROUND if code in erratic else code for code in range(256))
        self._groups: list[tuple[int, tuple[int, ...]]] = []
        if not self._layout.grids:
            every = range(self._layout.feature_count)
            if len(every) <= _MOST_PAIRED:
                self._groups += [(BESIDE, pair) for pair in combinations(every, 2) if not erratic >= {~i for i in pair}]
            if 3 < len(self._steady) <= _MOST_TRIPLED:
                self._groups += [(PLACED, triple) for triple in combinations(self._steady, 3)]
        self._cache: dict[State, list[tuple[int, list[Context]]]] = {}

    def calm(self, state: State) -> State:
        """The state without its erratic parts."""
        if not self._erratic:
            return state
        return state[0].translate(self._calming), tuple(
            [0 if ~i in self._erratic else v for i, v in enumerate(state[1])]
        )

    def mode(self, state: State) -> tuple[int, ...]:
        """The steady features, and which colours are in the picture."""
        picture, features = state
        return sum([1 << colour for colour in self._colours if colour in picture]), *[features[i] for i in self._steady]

    def contexts(self, state: State) -> list[tuple[int, list[Context]]]:
        """Those of the whole state, under place 0, and those around each thing."""
        found = self._cache.get(state)
        if found is None:
            if len(self._cache) >= most_cached(state):
                self._cache.clear()
            mode = self.mode(state)
            found = self._cache[state] = [(0, self._overall(state, mode))]
            picture = state[0].translate(self._calming)
            for colour in self._colours:
                found += [(place, self._around(picture, place, mode)) for place in places(picture, colour)]
        return found

    def active_contexts(self, state: State, responses: Responses) -> list[Context]:
        """Of the things in the picture, only those that some rule can act on here count, if there are any."""
        grouped = self.contexts(state)
        active = {place for said in responses.values() for _, place in said}
        everything = len(grouped) <= 2 or active.isdisjoint(place for place, _ in grouped[1:])
        return [context for place, group in grouped if everything or not place or place in active for context in group]

    def mark(self, contexts: Iterable[Context], action: int, repeat: bool = False) -> None:
        """With `repeat`, the action is to be tried again here, up to a limit."""
        for context in contexts:
            owed = self.owed.get((context, action))
            if repeat or owed:
                tries, wanted = owed or (0, 0)
                tries, wanted = tries + 1, min(tries + 3, _MOST_REPEATS) if repeat else wanted
                self.owed[context, action] = min(tries, _MOST_REPEATS), wanted
                if tries < wanted:
                    self.tried[context] = self.tried.get(context, 0) & ~(1 << action)
                    continue
            self.tried[context] = self.tried.get(context, 0) | 1 << action
        if len(self.tried) + len(self.owed) > _MOST_CONTEXTS:
            for context in sorted(self.tried, key=lambda context: context[0] < PLACED)[: _MOST_CONTEXTS // 4]:
                del self.tried[context]
            self.owed.clear()

    def forget(self, action: int) -> None:
        self.tried = {context: actions & ~(1 << action) for context, actions in self.tried.items()}
        self.owed = {key: owed for key, owed in self.owed.items() if key[1] != action}

    def _overall(self, state: State, mode: tuple[int, ...]) -> list[Context]:
        features = state[1]
        found: list[Context] = [(BROAD, _VALUE, index, features[index]) for index in range(self._layout.feature_count)]
        found += [(breadth, _VALUES, *group, *[features[i] for i in group]) for breadth, group in self._groups]
        found.append((BROAD if self._layout.grids else NARROW, _PRESENCE, *mode))
        return found

    def _around(self, picture: bytes, place: int, mode: tuple[int, ...]) -> list[Context]:
        colour = picture[place]
        found: list[Context] = [(BROAD, _THING, colour, *mode), (PLACED, _PLACE, colour, place)]
        for side in self._layout.sides:
            neighbour = picture[place + side]
            found.append((BESIDE, _SIDE, side, colour, neighbour, *mode))
            if neighbour not in (BACKGROUND, OUTSIDE) and neighbour in self._colours:
                found.append((BESIDE, _LINE, 0, colour, side, neighbour, picture[place + 2 * side], *mode))
        found.append((NARROW, _PLACE, colour, place, *mode))
        return found


def side_of(context: Context) -> int:
    """The offset of the neighbour that a context is about, or 0."""
    return context[2] if context[1] == _SIDE else 0
