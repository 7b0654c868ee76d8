"""Refusing numbers that would poison a memory."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.errors import InputError

MOST_NUMBERS = 256
_LARGEST = 1e100  # its square still fits


def checked(name: str, given: Any, width: int, rows: bool = False) -> NDArray[np.float64]:
    """A copy of one sample, or of `rows` of them."""
    try:
        if np.iscomplexobj(given):
            raise TypeError
        numbers = np.array(given, float, ndmin=1)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be real numbers, {width} for each sample.") from None
    if numbers.ndim != 1 + rows or numbers.shape[-1] != width:
        raise InputError(f"{name} has the shape {numbers.shape}, but needs ({'n, ' * rows}{width}{',' * (not rows)}).")
    if not (np.abs(numbers) < _LARGEST).all():
        raise InputError(f"{name} must be finite numbers, below {_LARGEST:.0e}.")
    return numbers


def checked_count(name: str, given: Any) -> int:
    try:
        if 1 <= (count := operator.index(given)) <= MOST_NUMBERS:
            return count
    except TypeError:
        pass
    raise InputError(f"{name} is {given!r}, but must be a whole number from 1 to {MOST_NUMBERS}.")
