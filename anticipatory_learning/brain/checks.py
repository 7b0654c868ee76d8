"""Refusing numbers that would poison a memory."""

from typing import Any

import numpy as np

from anticipatory_learning.brain.compiled import Array
from anticipatory_learning.errors import InputError

_LARGEST = 1e100  # its square still fits


def checked(name: str, given: Any, width: int, rows: bool = False) -> Array:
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
