"""A family of models, in which a few numbers, the context, pick out one."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from anticipatory_learning.checks import checked, checked_count
from anticipatory_learning.context.networks import Array, between, training
from anticipatory_learning.errors import InputError

MOST_CONTEXT = 16
_SURVEY = 2000


class Manifold:
    """`function(context, x)` gives y, for rows of float64 tensors. `context` and `probes` are (low, high) pairs.

    If the model is `dynamic`, y is the next state, and x is the state followed by the action.
    """

    def __init__(
        self, function: Callable[[Tensor, Tensor], Tensor], context: Any, probes: Any, dynamic: bool = False
    ) -> None:
        self._function, self.dynamic = function, bool(dynamic)
        self.context, self.probes = _ranges("context", context), _ranges("probes", probes)
        self.size, self.inputs = len(self.context), len(self.probes)
        if self.size > MOST_CONTEXT:
            raise InputError(f"The context has {self.size} numbers, and the limit is {MOST_CONTEXT}.")
        self._middle, self._reach = (torch.from_numpy(part) for part in middle_and_reach(self.context))
        with training(0):
            x = self.draw_probes(_SURVEY)
            one, other = (self._surveyed(x) for _ in range(2))
        self.outputs = one.shape[1]
        if self.dynamic and self.outputs > self.inputs:
            raise InputError("A dynamic model's x must begin with the state, of which y is the next.")
        self.scale: Array = (one - other).std(dim=0).numpy() + 1e-9
        """By how much each output differs between two contexts."""
        self.error = np.zeros(self.outputs)
        """What even the right context leaves unexplained, as a standard deviation."""

    def __call__(self, coordinates: Tensor, x: Tensor) -> Tensor:
        """Coordinates run from -1 to 1 over the context's range."""
        return self._function(self._middle + self._reach * coordinates, x)

    def predict(self, context: Any, x: Any) -> Array:
        """For one context and rows of x."""
        rows = torch.from_numpy(checked("x", x, self.inputs, rows=True))
        with torch.no_grad():
            return self._function(
                torch.from_numpy(checked("context", context, self.size)).expand(len(rows), -1), rows
            ).numpy()

    def draw_coordinates(self, count: int) -> Tensor:
        return 2 * torch.rand(count, self.size, dtype=torch.float64) - 1

    def draw_probes(self, count: int) -> Tensor:
        low, high = torch.from_numpy(self.probes).T
        probes = between(low, high, count)
        if self.dynamic:  # a plant spends most of its time far from the ends of its range
            middle = (low + high) / 2
            probes = middle + (probes - middle) * torch.rand(count, len(low), dtype=torch.float64) ** 3
        return probes

    def _surveyed(self, x: Tensor) -> Tensor:
        try:
            y = self(self.draw_coordinates(len(x)).requires_grad_(), x)
        except Exception as error:  # it is the user's code
            raise InputError(f"The function has failed on float64 rows, which need gradients ({error!r}).") from error
        if not (
            isinstance(y, Tensor) and y.ndim == 2 and len(y) == len(x) and y.dtype == x.dtype and y.isfinite().all()
        ):
            raise InputError(
                "The function must give a float64 tensor with one row of finite numbers for each row of x."
            )
        checked_count("The length of y", y.shape[1])
        return y.detach()


def middle_and_reach(ranges: Array) -> tuple[Array, Array]:
    return ranges.mean(axis=1), np.ptp(ranges, axis=1) / 2


def _ranges(name: str, given: Any) -> Array:
    ranges = checked(name, given, 2, rows=True)
    checked_count(f"The length of {name}", len(ranges))
    if not (ranges[:, 0] < ranges[:, 1]).all():
        raise InputError(f"{name} must be pairs of a low end and a higher one.")
    return ranges
