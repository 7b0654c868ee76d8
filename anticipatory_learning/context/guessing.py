"""The context-discerning network: from a context, a probe and the error there, to a better context."""

import torch
from torch import Tensor

from anticipatory_learning.context import dhp
from anticipatory_learning.context.manifold import Manifold, middle_and_reach
from anticipatory_learning.context.networks import network, training

_BATCH, _REDRAWN, _DISCOUNT, _RATE, _FARTHEST = 128, 0.08, 0.5, 3e-3, 1.1


class Guesser:
    def __init__(self, manifold: Manifold, seed: int) -> None:
        self._manifold, self._seed = manifold, seed
        self._middle, self._reach = map(torch.from_numpy, middle_and_reach(manifold.probes))
        self._scale = torch.from_numpy(manifold.scale)
        with training(seed):
            self.actor, self._critic = (
                network(manifold.size + manifold.inputs + manifold.outputs, manifold.size) for _ in range(2)
            )

    def train(self, steps: int) -> None:
        with training(self._seed, steps):
            dhp.train(_Discerning(self._manifold, self), self.actor, self._critic, steps, _DISCOUNT, _RATE)

    def view(self, guesses: Tensor, x: Tensor, errors: Tensor) -> Tensor:
        return torch.hstack([guesses, (x - self._middle) / self._reach, errors / self._scale])

    def improved(self, guesses: Tensor, x: Tensor, errors: Tensor) -> Tensor:
        return _moved(guesses, self.actor(self.view(guesses, x, errors)))


def _moved(guesses: Tensor, corrections: Tensor) -> Tensor:
    return (guesses + corrections).clamp(-_FARTHEST, _FARTHEST)


class _Discerning:
    """The state is the guess, and the action its correction. Now and then the true context jumps."""

    def __init__(self, manifold: Manifold, guesser: Guesser) -> None:
        self._manifold, self._guesser = manifold, guesser
        self._guesses, self._truths = manifold.draw_coordinates(_BATCH), manifold.draw_coordinates(_BATCH)

    def draw(self) -> Tensor:
        jumps = torch.rand(_BATCH, 1) < _REDRAWN
        self._truths = torch.where(jumps, self._manifold.draw_coordinates(_BATCH), self._truths)
        return self._guesses

    def view(self, states: Tensor) -> Tensor:
        x = self._manifold.draw_probes(_BATCH)
        with torch.no_grad():
            observed = self._manifold(self._truths, x)
        return self._guesser.view(states, x, observed - self._manifold(states, x))

    def step(self, states: Tensor, view: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        self._guesses = _moved(states.detach(), actions.detach())
        return view[:, -self._manifold.outputs :].square().sum(dim=1) / 2, states + actions
