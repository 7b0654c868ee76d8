"""Small torch networks, in double precision."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from anticipatory_learning.errors import InputError

Array = NDArray[np.float64]
_HIDDEN = 48


def network(inputs: int, outputs: int) -> nn.Module:
    """Two tanh layers. It starts by answering almost nothing."""
    first, second, last = (
        nn.Linear(*ends, dtype=torch.float64) for ends in pairwise((inputs, _HIDDEN, _HIDDEN, outputs))
    )
    last.weight.data *= 0.1
    last.bias.data *= 0
    return nn.Sequential(first, nn.Tanh(), second, nn.Tanh(), last)


class Gains(nn.Module):
    """A matrix that a network makes from the first part of its input, times the other part."""

    def __init__(self, choosers: int, factors: int, outputs: int) -> None:
        super().__init__()
        self._choosers, self.matrix = choosers, network(choosers, outputs * factors)

    def forward(self, rows: Tensor) -> Tensor:
        choosers, factors = rows[:, : self._choosers], rows[:, self._choosers :]
        matrices: Tensor = self.matrix(choosers).reshape(len(rows), -1, factors.shape[1])
        return (matrices * factors[:, None]).sum(dim=2)


class Bowl(Gains):
    """The gradient of a quadratic form that is never negative, since an actor would run after any dip in it."""

    def __init__(self, choosers: int, factors: int) -> None:
        super().__init__(choosers, factors, factors)

    def forward(self, rows: Tensor) -> Tensor:
        choosers, factors = rows[:, : self._choosers], rows[:, self._choosers :, None]
        count = factors.shape[1]
        roots: Tensor = self.matrix(choosers).reshape(-1, count, count) + 0.3 * torch.eye(count)
        return (roots * (roots * factors).sum(dim=1, keepdim=True)).sum(dim=2)


def weights_of(module: nn.Module) -> dict[str, Any]:
    return dict(module.state_dict())


def restore(module: nn.Module, weights: dict[str, Any]) -> None:
    for name, own in module.state_dict().items():
        own.copy_(torch.from_numpy(np.asarray_chkfinite(weights[name], float).reshape(own.shape)))


def between(low: Tensor, high: Tensor, count: int) -> Tensor:
    return low + (high - low) * torch.rand(count, len(low), dtype=torch.float64)


@contextmanager
def training(seed: int, steps: int = 0) -> Iterator[None]:
    """Seeded, and on one thread, which is faster at this size. The caller's generator and threads are put back."""
    if not all(isinstance(number, int | np.integer) and number >= 0 for number in (seed, steps)):
        raise InputError(f"seed and steps must be whole numbers from 0 up, not {seed!r} and {steps!r}.")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]), torch.enable_grad():
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
