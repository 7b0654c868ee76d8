"""Small drawing programs, and their evolution under Birk's picture distance."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np

from anticipatory_learning.vision.frames import Picture

SIDE = 48
"""Pixels along the square on which a program draws. Its origin is the middle."""
KINDS = {"triangle": 6, "rectangle": 5, "edge": 4}
"""Their numbers are three corners; a middle, two sides and an angle; and two ends."""
_MOST_STROKES, _COST_OF_A_NUMBER = 3, 0.003
_FARTHEST = 6  # pixels; without a cap, one speck would outweigh the shape
_SUBPIXELS = 4


class Stroke(NamedTuple):
    kind: str
    numbers: tuple[float, ...]


Program = tuple[Stroke, ...]


class Figure:
    """A mask with its middle at the origin, and each pixel's distance from it."""

    def __init__(self, mask: Picture) -> None:
        self.mask, self.area = mask, cv2.countNonZero(mask)
        self.distances = np.minimum(cv2.distanceTransform(cv2.bitwise_not(mask), cv2.DIST_L1, 3), _FARTHEST)

    @classmethod
    def of_patch(cls, mask: Picture) -> Self:
        moments = cv2.moments(mask, binaryImage=True)
        x, y = (round(SIDE / 2 - moments[name] / moments["m00"]) for name in ("m10", "m01"))
        return cls(np.asarray(cv2.warpAffine(mask, np.array([[1.0, 0, x], [0, 1, y]]), (SIDE, SIDE))))

    @classmethod
    def of_program(cls, program: Program) -> Self:
        mask = np.zeros((SIDE, SIDE), dtype=np.uint8)
        for kind, numbers in program:
            if kind == "rectangle":
                points = cv2.boxPoints((numbers[:2], numbers[2:4], math.degrees(numbers[4] / 8)))
            else:
                points = np.reshape(numbers, (-1, 2))
            fine = np.rint((points + SIDE / 2) * (1 << _SUBPIXELS)).astype(np.int32)
            if kind == "edge":
                cv2.polylines(mask, [fine], False, (255,), 2, shift=_SUBPIXELS)
            else:
                cv2.fillConvexPoly(mask, fine, (255,), shift=_SUBPIXELS)
        return cls(mask)

    def distance(self, other: "Figure") -> float:
        """The mean Manhattan distance from each one's pixels to the other's nearest, both ways."""
        if not (self.area and other.area):
            return 2 * _FARTHEST
        return float(cv2.mean(self.distances, other.mask)[0] + cv2.mean(other.distances, self.mask)[0])


def random_stroke(size: float, random: np.random.Generator) -> Stroke:
    kind = str(random.choice(list(KINDS)))
    numbers = random.normal(0, size / 2, KINDS[kind])
    if kind == "rectangle":
        numbers[:2] /= 4
        numbers[2:4] += size
    return Stroke(kind, tuple(numbers.tolist()))


def mutated(program: Program, size: float, random: np.random.Generator) -> Program:
    at, luck = int(random.integers(len(program))), random.random()
    others = program[:at] + program[at + 1 :]
    if luck < 0.05 and others:
        return others
    if luck < 0.1 and len(program) < _MOST_STROKES:
        return (*program, random_stroke(size / 2, random))
    kind, numbers = program[at]
    step = random.normal(0, size * random.choice([0.04, 0.15, 0.4]), len(numbers)) * (random.random(len(numbers)) < 0.5)
    return (*others, Stroke(kind, tuple((numbers + step).clip(-SIDE, SIDE).tolist())))


def cost(program: Program, targets: Sequence[Figure]) -> float:
    drawn = Figure.of_program(program)
    length = sum(len(stroke.numbers) for stroke in program)
    return sum(map(drawn.distance, targets)) / len(targets) + _COST_OF_A_NUMBER * length


def evolved(program: Program, targets: Sequence[Figure], generations: int, random: np.random.Generator) -> Program:
    """A (1+1) strategy."""
    size, least = math.sqrt(targets[-1].area), cost(program, targets)
    for _ in range(generations):
        if (tried := cost(child := mutated(program, size, random), targets)) <= least:
            program, least = child, tried
    return program


def invented(target: Figure, random: np.random.Generator) -> Program:
    """The best of several lineages, since a stroke cannot change its kind."""
    lineages = [evolved((random_stroke(math.sqrt(target.area), random),), [target], 60, random) for _ in range(8)]
    return evolved(min(lineages, key=lambda program: cost(program, [target])), [target], 150, random)
