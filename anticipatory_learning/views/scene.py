"""A picture in three dimensions, as plain data. Each layer can be switched off by its name."""

import math
from collections.abc import Sequence
from typing import NamedTuple

Point = tuple[float, float, float]
Colour = tuple[float, float, float, float]
WHITE, GREY, FAINT = (1.0, 1.0, 1.0, 1.0), (0.75, 0.77, 0.8, 1.0), (0.7, 0.72, 0.78, 0.22)
BARE = (0.3, 0.31, 0.35, 1.0)
# From Okabe and Ito's palette, which colour-blind eyes can tell apart.
STANDPOINT, PLAN, HURT = (0.94, 0.89, 0.26, 1.0), (0.0, 0.62, 0.45, 1.0), (0.8, 0.47, 0.65, 1.0)
_UNRELIABLE, _RELIABLE = (0.84, 0.37, 0.0, 1.0), (0.34, 0.71, 0.91, 1.0)
_SHADES = [tuple(low + (high - low) * step / 10 for low, high in zip(_UNRELIABLE, _RELIABLE)) for step in range(11)]


def shade(reliability: float) -> Colour:
    return _SHADES[int(reliability**2 * 10)]  # type: ignore[return-value]


class Shapes(NamedTuple):
    """`kind` is "spheres", "tiles" or "lines", whose points come in pairs. There is a colour for each point."""

    layer: str
    number: int
    kind: str
    size: float
    points: list[Point]
    colours: list[Colour]


class Label(NamedTuple):
    layer: str
    number: int
    text: str
    size: float
    at: Point
    colour: Colour = WHITE


Scene = list[Shapes | Label]
Arrow = tuple[Point, Point, Colour]


def alike(layer: str, number: int, kind: str, size: float, points: Sequence[Point], colour: Colour) -> Shapes:
    return Shapes(layer, number, kind, size, list(points), [colour] * len(points))


def arrows(layer: str, number: int, width: float, given: Sequence[Arrow], upright: bool = False) -> Shapes:
    """Their heads lie level, or if `upright` in the plane that faces along x."""
    points: list[Point] = []
    for start, end, _ in given:
        length = math.dist(start, end) or 1
        x, y, z = ((a - b) / length * min(5 * width, length / 2) for a, b in zip(start, end))
        sx, sy, sz = (0, -z / 2, y / 2) if upright else (-y / 2, x / 2, 0)
        barbs = [(end[0] + x + side * sx, end[1] + y + side * sy, end[2] + z + side * sz) for side in (-1, 1)]
        points += [start, end, barbs[0], end, barbs[1], end]
    return Shapes(layer, number, "lines", width, points, [colour for *_, colour in given for _ in range(6)])


def between(start: Point, end: Point, share: float) -> Point:
    return (
        start[0] + share * (end[0] - start[0]),
        start[1] + share * (end[1] - start[1]),
        start[2] + share * (end[2] - start[2]),
    )
