"""Which drawing programs keep explaining the pictures, and so become things."""

import math
from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anticipatory_learning.vision.parallax import Place
from anticipatory_learning.vision.programs import Figure, Program, evolved, invented

MOST_THINGS = 4
_MOST_CANDIDATES, _EXAMPLES, _GENERATIONS = 12, 8, 25
_PROOF, _TOGETHER, _USUALLY, _OFTEN = 12, 3, 0.7, 0.35  # pictures; shares of the pictures
_SAME_HUE, _MOVED = math.radians(35), 0.4  # cells
LOOSELY = 3.0


class Fragment(NamedTuple):
    """A patch of one colour. It has `changed` if much of it was not there before the arm last moved."""

    figure: Figure
    hue: float
    place: Place
    changed: bool


class Shape:
    def __init__(self, program: Program, hue: float) -> None:
        self.program, self.hue, self.figure = program, hue, Figure.of_program(program)
        self.tried = self.seen = self.moves = self.stays = 0
        self.place: Place | None = None
        self.examples: deque[Figure] = deque(maxlen=_EXAMPLES)
        self.seen_with: Counter[int] = Counter()

    def like_in_hue(self, hue: float) -> bool:
        return abs(math.remainder(hue - self.hue, math.tau)) < _SAME_HUE

    def misfit(self, figure: Figure, hue: float) -> float:
        """Below 1, it explains the figure."""
        allowed = 0.05 + 0.023 * math.sqrt(self.figure.area)
        return self.figure.distance(figure) / allowed if self.like_in_hue(hue) else math.inf


class Discovery:
    """The first thing is the hand: the shape that goes somewhere else whenever the arm moves."""

    def __init__(self, seed: int = 0) -> None:
        self._random = np.random.default_rng(seed)
        self.things: list[Shape] = []
        self._candidates: list[Shape] = []

    def observe(self, fragments: Sequence[Fragment]) -> None:
        """One picture, taken after a motion."""
        shapes, explained = [*self.things, *self._candidates], dict[Shape, Fragment]()
        for fragment in fragments:
            fitting = [shape for shape in shapes if shape.misfit(fragment.figure, fragment.hue) < 1]
            explained |= dict.fromkeys(fitting, fragment)
            if not fitting and fragment.changed and len(self.things) < MOST_THINGS:
                self._candidates.append(shape := Shape(invented(fragment.figure, self._random), fragment.hue))
                explained[shape] = fragment
        for shape in self._candidates:
            self._score(shape, explained)
        self._candidates.sort(key=lambda shape: -(shape.seen + 1) / (shape.tried + 3))
        del self._candidates[_MOST_CANDIDATES:]
        if proven := next(filter(self._proven, self._candidates), None):
            self._candidates.remove(proven)
            self.things.append(proven)

    def _score(self, shape: Shape, explained: dict[Shape, Fragment]) -> None:
        earlier, shape.place, fragment = shape.place, None, explained.get(shape)
        shape.tried += 1
        if not fragment:
            return
        shape.seen, shape.place = shape.seen + 1, fragment.place
        if earlier:
            moved = math.dist(earlier, fragment.place) > _MOVED
            shape.moves, shape.stays = shape.moves + moved, shape.stays + (not moved)
        shape.seen_with.update(
            n for n, thing in enumerate(self.things) if explained.get(thing, fragment) is not fragment
        )
        shape.examples.append(fragment.figure)
        if fragment.changed or shape.seen < _EXAMPLES:
            shape.program = evolved(shape.program, shape.examples, _GENERATIONS, self._random)
            shape.figure = Figure.of_program(shape.program)

    def _proven(self, shape: Shape) -> bool:
        if shape.moves + shape.stays < _PROOF or shape.seen < _OFTEN * shape.tried or len(self.things) == MOST_THINGS:
            return False
        # Two shapes of one colour are two things only if they have been seen side by side.
        apart = all(
            shape.seen_with[n] >= _TOGETHER or not thing.like_in_hue(shape.hue) for n, thing in enumerate(self.things)
        )
        return apart and (shape.stays if self.things else shape.moves) >= _USUALLY * (shape.moves + shape.stays)
