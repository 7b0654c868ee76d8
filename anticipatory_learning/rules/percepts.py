"""A robot's percepts, in the form that the learner takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.percept import COLOUR_FEATURES, Feature, Percept

_GRID, _FEATURES = "cells", "features"


def shape_of(percept: Percept, actions: Sequence[str]) -> list[Any]:
    """What must stay the same for a model to go on learning from these percepts."""
    features = [[feature.name, feature.size] for feature in percept.features]
    return [percept.rows, percept.columns, list(percept.colours), features, list(actions)]


def space_of(percept: Percept) -> spaces.Dict:
    parts: dict[str, spaces.Space[Any]] = {
        _GRID: spaces.MultiDiscrete(np.full((percept.rows, percept.columns), len(percept.colours)))
    }
    if percept.features:
        parts[_FEATURES] = spaces.MultiDiscrete([feature.size for feature in percept.features])
    return spaces.Dict(parts)


def names_of(percept: Percept, actions: Sequence[str]) -> dict[str, Any]:
    coloured = [feature.name for feature in percept.features if feature.name in COLOUR_FEATURES]
    return {
        "actions": actions,
        "colours": percept.colours,
        "features": [feature.name for feature in percept.features],
        "values": {name: ["nothing", *percept.colours[1:]] for name in coloured},
    }


def observation_of(percept: Percept) -> dict[str, Any]:
    cells = np.frombuffer(percept.cells, dtype=np.uint8).reshape(percept.rows, percept.columns)
    return {
        _GRID: cells,
        _FEATURES: np.array([feature.value for feature in percept.features], dtype=np.int64),
    }


def percept_like(model: Percept, observation: dict[str, Any]) -> Percept:
    values = observation.get(_FEATURES, ())
    features = tuple(Feature(feature.name, feature.size, int(value)) for feature, value in zip(model.features, values))
    cells = observation[_GRID].astype(np.uint8).tobytes()
    return Percept(model.rows, model.columns, cells, model.colours, features, bytes(len(cells)), model.time)


def goal_of(percept: Percept, colour: str, x: int, y: int) -> dict[str, Any]:
    """That the cell shows this colour, whatever else is so."""
    name = colour.strip().lower()
    known = [listed.lower() for listed in percept.colours]
    if name not in known[1:]:
        raise unknown("colour", colour, percept.colours[1:])
    if not (0 <= x < percept.columns and 0 <= y < percept.rows):
        raise InputError(
            f"Cell ({x}, {y}) is off the table: choose x from 0 to {percept.columns - 1} "
            f"and y from 0 to {percept.rows - 1}."
        )
    cells = np.full((percept.rows, percept.columns), -1)
    cells[y, x] = known.index(name)
    return {_GRID: cells}


def written_goal(percept: Percept, words: Sequence[str]) -> dict[str, Any]:
    colour, *cell = words
    if not all(part.isdecimal() and len(part) < 10 for part in cell):
        raise InputError(f"{' '.join(words)!r} is no goal: give a colour, a column and a row, such as blue 4 2.")
    return goal_of(percept, colour, *map(int, cell))
