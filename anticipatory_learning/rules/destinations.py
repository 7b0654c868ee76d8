"""Choosing a place to go to. The route to it comes from the rules."""

import cmath
import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from anticipatory_learning.rules.places import Chart
from anticipatory_learning.table import Cell

Places = NDArray[np.bool_]
_HEARD = 0.3
_STALE, _NEAREST, _IN_SIGHT, _FAR = 200.0, 0.8, 2.2, 4.0  # s; m
_WORTH_CROSSING, _SEARCHED = 0.5, 0.1


def where_heard(chart: Chart, sign: int, reachable: Places) -> Cell | None:
    """In the thick of the places at which the sign is heard."""
    heard = chart.signs.get(sign, np.zeros(reachable.shape))
    return _best(ndimage.uniform_filter(heard, 3), reachable & (heard > _HEARD))


def fresh_ground(chart: Chart, here: complex, heading: float, reachable: Places) -> Cell | None:
    """Straight over ground that has not been covered lately if there is any, and else to the nearest large patch."""
    stale = np.minimum(chart.time - chart.visited_at, _STALE) / _STALE * reachable
    if not chart.dock:  # which cannot be where the robot has been
        stale *= np.where(np.isinf(chart.visited_at), 1, _SEARCHED)
    cells, start = np.indices(reachable.shape), np.reshape(chart.cell(here), (2, 1, 1, 1))
    offsets = (chart.point(cells) - here) * cmath.rect(1, -heading)
    candidates, turns = reachable & (np.abs(offsets) > _NEAREST), np.abs(np.angle(offsets)) / math.pi
    on_the_way = tuple(np.rint(start + (cells[..., np.newaxis] - start) * np.linspace(0.2, 1, 10)).astype(int))
    crossed, around = stale[on_the_way].mean(axis=-1), ndimage.uniform_filter(stale, 5)
    straight = reachable[on_the_way].all(axis=-1) & (np.abs(offsets) < _IN_SIGHT) & (crossed > _WORTH_CROSSING)
    return _best(crossed + around / 2 - turns / 2 + np.abs(offsets) / _FAR / 2, candidates & straight) or _best(
        around - _steps_from(chart.cell(here), reachable) * chart.size / _FAR / 2, candidates
    )


def _best(merits: NDArray[np.float64], candidates: Places) -> Cell | None:
    return divmod(int(np.where(candidates, merits, -np.inf).argmax()), merits.shape[1]) if candidates.any() else None


def _steps_from(start: Cell, passable: NDArray[np.bool_]) -> NDArray[np.int_]:
    reached, steps = np.zeros_like(passable), np.zeros(passable.shape, int)
    reached[start] = True
    while (passable & (wider := ndimage.maximum_filter(reached, 3)) & ~reached).any():
        steps += ~reached
        reached |= wider & passable
    return steps
