"""Dual heuristic programming: the critic learns the gradient of the cost to go, and the actor descends it."""

from typing import Protocol

import torch
from torch import Tensor, nn

from anticipatory_learning.context.optimiser import Adam
from anticipatory_learning.errors import InputError

_ACTOR_SHARE, _CRITIC_FIRST = 0.3, 0.015  # of the critic's rate; of the steps


class Problem(Protocol):
    """A batch of states, each in a situation that the problem keeps for itself. All of it is differentiable."""

    def draw(self) -> Tensor:
        """The states to learn from next."""

    def view(self, states: Tensor) -> Tensor:
        """What actor and critic are shown."""

    def step(self, states: Tensor, view: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        """The costs, and the next states."""


def train(
    problem: Problem, actor: nn.Module, critic: nn.Module, steps: int, discount: float, rate: float, lookahead: int = 1
) -> None:
    """One backward pass gives both the actor's signal and the critic's target, with every path through the actor.

    The critic is asked after `lookahead` steps. One is the plain method; more suit a slow plant.
    """
    judging, acting = (Adam(part.parameters(), memory=0.99) for part in (critic, actor))
    for step in range(steps):
        states = first = problem.draw().detach().requires_grad_()
        view = first_view = problem.view(states)
        total = torch.zeros(len(states), dtype=states.dtype)
        # An actor that is still unstable has no finite cost, so the horizon grows only as it learns.
        gamma = min(discount, 1 - 0.1 * 1e-4 ** (step / steps))
        for ahead in range(lookahead):
            costs, states = problem.step(states, view, actor(view))
            total, view = total + gamma**ahead * costs, problem.view(states)
        with torch.no_grad():
            slopes = critic(view)
        weights = 1 / (1 + slopes.norm(dim=1))  # or the costliest states would drown the rest
        (weights * (total + gamma**lookahead * (slopes * states).sum(dim=1))).sum().backward()
        if first.grad is None or not first.grad.isfinite().all():
            raise InputError("Training has met a number that is not finite: check the function over its whole range.")
        (weights[:, None] * critic(first_view.detach()) - first.grad).square().sum().backward()
        left = rate * (1 - step / steps)
        judging.step(left)
        acting.step(_ACTOR_SHARE * left * (step >= _CRITIC_FIRST * steps))
