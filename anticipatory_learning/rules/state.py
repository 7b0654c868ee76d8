"""The learner's own form of an observation, and of a step."""

import math
from typing import NamedTuple

State = tuple[bytes, tuple[int, ...]]
"""The cells of every grid, row by row inside a border, and then the features.

The last two features are flags that only a step's outcome can raise: the episode ended, and it hurt.
"""

BACKGROUND, OUTSIDE = 0, 255
ENDED, HURT = -2, -1
REACH = 2
"""How far from a thing a relative rule can look and act, in steps along rows and columns."""
MOST_ALIKE = 12
"""A colour that fills more cells than this is scenery: rules look at it, but are not relative to it."""
_MOST_CACHED, _MOST_CACHED_CELLS = 4096, 2**21

Variable = int
"""A cell's index, or the complement (~i) of a feature's."""
Subject = int
"""What a change is about: a colour, or the complement of a feature's index."""


class Sample(NamedTuple):
    before: State
    after: State
    step: int


def most_cached(state: State) -> int:
    """How many states of this size a cache may hold. A robot's map is large, and is seldom the same twice."""
    return min(_MOST_CACHED, _MOST_CACHED_CELLS // (len(state[0]) + 1))


def value_of(state: State, variable: Variable) -> int:
    return state[0][variable] if variable >= 0 else state[1][~variable]


def places(cells: bytes, colour: int) -> list[int]:
    """Where the things of a colour are; nowhere, if it is scenery."""
    found: list[int] = []
    place = cells.find(colour)
    while place >= 0:
        if len(found) == MOST_ALIKE:
            return []
        found.append(place)
        place = cells.find(colour, place + 1)
    return found


def differences(one: State, other: State) -> list[Variable]:
    found = []
    # One large XOR finds the few cells that differ faster than a loop over them all.
    bits = int.from_bytes(one[0], "little") ^ int.from_bytes(other[0], "little") if one[0] != other[0] else 0
    while bits:
        place = (bits.bit_length() - 1) // 8
        found.append(place)
        bits &= (1 << 8 * place) - 1
    if one[1] != other[1]:
        found += [~index for index, (old, new) in enumerate(zip(one[1], other[1])) if old != new]
    return found


def changes(before: State, after: State) -> dict[Subject, list[Variable]]:
    """A changed cell is about the colour that came, or about the one that left it empty."""
    found: dict[Subject, list[Variable]] = {}
    for variable in differences(before, after):
        subject = variable if variable < 0 else after[0][variable] or before[0][variable]
        found.setdefault(subject, []).append(variable)
    return found


def movements(before: State, after: State, changed: dict[Subject, list[Variable]], width: int) -> dict[int, int]:
    """Where each thing that left its cell has gone, taking the nearest arrival of its colour to be it."""
    found: dict[int, int] = {}
    for colour, cells in changed.items():
        if colour > 0:
            sources = [cell for cell in places(before[0], colour) if after[0][cell] != colour]
            pairs = [(source, arrival) for source in sources for arrival in cells if after[0][arrival]]
            for source, arrival in sorted(
                pairs, key=lambda p: (math.dist(divmod(p[0], width), divmod(p[1], width)), p)
            ):
                if source not in found and arrival not in found.values():
                    found[source] = arrival
    return found


def disagreements(before: State, one: State, other: State) -> set[Subject]:
    """The subjects on which two outcomes of the same step differ."""
    found = set()
    for variable in differences(one, other):
        if variable < 0:
            found.add(variable)
        else:
            old = before[0][variable]
            found.update(new or old for new in (one[0][variable], other[0][variable]) if new != old)
    return found
