"""A manifold learned from experience: one network with fixed weights, whose last layer the context mixes."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from anticipatory_learning.checks import checked, checked_count
from anticipatory_learning.context.manifold import MOST_CONTEXT, Manifold, middle_and_reach
from anticipatory_learning.context.networks import Array, Gains, restore, training, weights_of
from anticipatory_learning.context.optimiser import Adam
from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import user_path
from anticipatory_learning.storage.documents import read_document, write_document

_KIND, _BATCH, _RATE, _MARGIN, _EXAMPLES = "learned manifold", 512, 0.01, 1.15, 2000
_ARRAYS = ("_examples", "_x_scaling", "_y_scaling", "_mixing", "error")


class LearnedManifold(Manifold):
    """`recordings` are (xs, ys), each from one unchanging plant. The context has `size` numbers, from -1 to 1."""

    def __init__(
        self, recordings: Sequence[tuple[Any, Any]], size: int, dynamic: bool = False, seed: int = 0, steps: int = 6000
    ) -> None:
        size = checked_count("size", size)
        if size > MOST_CONTEXT:
            raise InputError(f"size is {size}, and the limit is {MOST_CONTEXT}.")
        x, y, plants = _gathered(recordings, size, dynamic)
        checked_count("The width of xs or ys", max(x.shape[1], y.shape[1]))
        self.dynamic, changes = bool(dynamic), y - x[:, : y.shape[1]] if dynamic else y
        self._x_scaling, self._y_scaling = _scaling(x), _scaling(changes)
        with training(seed, steps):
            self._examples = x[torch.randint(len(x), (_EXAMPLES,))]
            self._network = Gains(x.shape[1], size + 1, y.shape[1])
            codes = self._fit(x, (changes - self._y_scaling[0]) / self._y_scaling[1], plants, size, steps)
        # The context is turned to the codes' own axes, and spans them with a little to spare.
        axes = torch.linalg.svd(codes - codes.mean(dim=0), full_matrices=False)[2]
        along = codes @ axes.T
        middle, reach = map(torch.from_numpy, middle_and_reach(np.stack([along.amin(0), along.amax(0)], axis=1)))
        self._mixing = torch.vstack([_MARGIN * reach[:, None] * axes, middle @ axes])
        self.contexts: Array = ((along - middle) / (_MARGIN * reach + 1e-12)).numpy()
        """That of each recording."""
        self._begin()
        with torch.no_grad():
            some = np.random.default_rng(seed).permutation(len(x))[: 50 * _EXAMPLES]
            self.error = (self._model(torch.from_numpy(self.contexts)[plants[some]], x[some]) - y[some]).std(0).numpy()

    def draw_probes(self, count: int) -> Tensor:
        return self._examples[torch.randint(len(self._examples), (count,))]

    def state(self) -> dict[str, Any]:
        own = {"dynamic": self.dynamic, "contexts": self.contexts, "weights": weights_of(self._network)}
        return own | {name: getattr(self, name) for name in _ARRAYS}

    @classmethod
    def restored(cls, state: dict[str, Any]) -> Self:
        manifold = cls.__new__(cls)
        for name in _ARRAYS:
            setattr(manifold, name, torch.from_numpy(np.asarray_chkfinite(state[name], float)))
        manifold.dynamic, manifold.contexts = bool(state["dynamic"]), np.array(state["contexts"], float)
        manifold._network = Gains(manifold._examples.shape[1], len(manifold._mixing), manifold._y_scaling.shape[1])
        restore(manifold._network, state["weights"])
        manifold._begin()
        manifold.error = checked("error", state["error"], manifold.outputs)
        return manifold

    def save(self, path: str | PathLike[str]) -> None:
        write_document(user_path(path), _KIND, self.state(), compressed=True)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        with read_document(user_path(path), _KIND, compressed=True) as content:
            return cls.restored(content)

    def _begin(self) -> None:
        self._network.requires_grad_(False)
        probes = np.stack([self._examples.amin(0), self._examples.amax(0) + 1e-6 * self._x_scaling[1]], axis=1)
        super().__init__(self._model, [(-1, 1)] * (len(self._mixing) - 1), probes, self.dynamic)

    def _scaled_output(self, codes: Tensor, x: Tensor) -> Tensor:
        scaled = (x - self._x_scaling[0]) / (2 * self._x_scaling[1])
        return self._network.forward(torch.hstack([scaled, codes, torch.ones_like(x[:, :1])]))

    def _model(self, context: Tensor, x: Tensor) -> Tensor:
        scaled = self._scaled_output(context @ self._mixing[:-1] + self._mixing[-1], x)
        y = self._y_scaling[0] + self._y_scaling[1] * scaled
        return y + x[:, : y.shape[1]] if self.dynamic else y

    def _fit(self, x: Tensor, targets: Tensor, plants: Tensor, size: int, steps: int) -> Tensor:
        """The weights, and a code for each plant, together."""
        codes = (0.1 * torch.randn(int(plants[-1]) + 1, size, dtype=torch.float64)).requires_grad_()
        optimiser = Adam([codes, *self._network.parameters()])
        for step in range(steps):
            some = torch.randint(len(x), (_BATCH,))
            squares = (self._scaled_output(codes[plants[some]], x[some]) - targets[some]).square().mean(dim=0)
            torch.autograd.backward(squares.sqrt().sum() + 1e-3 * codes.square().mean())
            optimiser.step(_RATE * (1 - step / steps))
        return codes.detach()


def _scaling(rows: Tensor) -> Tensor:
    spread = rows.std(dim=0)
    return torch.vstack([rows.mean(dim=0), torch.where(spread > 0, spread, 1)])


def _gathered(recordings: Any, size: int, dynamic: bool) -> tuple[Tensor, Tensor, Tensor]:
    """Every x, every y, and the plant of each."""
    try:
        pairs = [(np.asarray(xs), np.asarray(ys)) for xs, ys in recordings]
        widths = [part.shape[1] for part in pairs[0]]
    except (TypeError, ValueError, IndexError):
        raise InputError("recordings must be a list of (xs, ys), each a table with one row for each sample.") from None
    if len(pairs) <= size or not all(len(xs) == len(ys) > 1 for xs, ys in pairs):
        raise InputError(f"Give more than {size} recordings, each with two samples or more, and a y for every x.")
    if dynamic and widths[1] > widths[0]:
        raise InputError("A dynamic model's x must begin with the state, of which y is the next.")
    x, y = (
        torch.from_numpy(np.vstack([checked(name, pair[part], widths[part], rows=True) for pair in pairs]))
        for part, name in enumerate(("xs", "ys"))
    )
    return x, y, torch.arange(len(pairs)).repeat_interleave(torch.tensor([len(xs) for xs, _ in pairs]))
