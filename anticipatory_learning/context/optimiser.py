"""Adam, through torch's function and not its class.

The class imports torch's compiler, which is slow, and with PyPI's torch crashes a process that has loaded OSMesa.
"""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adam import adam

_PLAIN = {"amsgrad": False, "weight_decay": 0.0, "eps": 1e-8, "maximize": False}


class Adam:
    def __init__(self, weights: Iterable[Tensor], memory: float = 0.999) -> None:
        self._weights, self._memory = list(weights), memory
        self._means, self._squares = ([torch.zeros_like(weight) for weight in self._weights] for _ in range(2))
        self._steps = [torch.zeros(()) for _ in self._weights]

    def step(self, rate: float) -> None:
        """Uses up the gradients."""
        slopes = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in self._weights]
        moments = self._means, self._squares, list[Tensor](), self._steps
        with torch.no_grad():
            adam(self._weights, slopes, *moments, fused=True, beta1=0.9, beta2=self._memory, lr=rate, **_PLAIN)  # type: ignore[arg-type]
        for weight in self._weights:
            weight.grad = None
