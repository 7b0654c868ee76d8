"""A regulator whose gains a network makes from the context."""

from collections.abc import Callable
from os import PathLike
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from anticipatory_learning.checks import checked
from anticipatory_learning.context import dhp
from anticipatory_learning.context.discerner import Discerner
from anticipatory_learning.context.manifold import Manifold, middle_and_reach
from anticipatory_learning.context.networks import Array, Bowl, Gains, between, restore, training, weights_of
from anticipatory_learning.context.stored import manifold_state, stored_manifold
from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import user_path
from anticipatory_learning.storage.documents import read_document, write_document

Cost = Callable[[Tensor, Tensor], Tensor]
_KIND, _BATCH, _RATE, _LOOKAHEAD, _TYPICAL_HORIZON = "context-aware controller", 256, 0.005, 4, 100


class AwareController:
    """Holds a dynamic manifold's state at zero, in any context. Making one trains it. See docs/context.md.

    `cost(states, actions)` gives one number for each row, and `reach` is how far each part of the state usually strays.
    """

    def __init__(
        self,
        manifold: Manifold,
        cost: Cost,
        reach: Any,
        seed: int = 0,
        steps: int = 6000,
        discount: float = 0.999,
    ) -> None:
        size, state = manifold.size, manifold.outputs
        if not manifold.dynamic or manifold.inputs == state:
            raise InputError("A controller needs a dynamic manifold, whose x has an action after the state.")
        self.manifold, self._reach = manifold, checked("reach", reach, state)
        if not (self._reach > 0).all() or not 0 <= discount <= 1:
            raise InputError("reach must be above 0, and discount from 0 to 1.")
        self._context, self._limits = middle_and_reach(manifold.context), manifold.probes[state:].T
        self._strength = np.ptp(self._limits, axis=0) / 2
        with training(seed, steps):
            self._actor, self._critic = Gains(size, state, manifold.inputs - state), Bowl(size, state)
            self._cost_unit = 1.0
            if steps:
                problem = _Regulating(manifold, cost, torch.from_numpy(self._reach), torch.from_numpy(self._strength))
                dhp.train(problem, self._actor, self._critic, steps, discount, _RATE, _LOOKAHEAD)
                self._cost_unit = problem.unit

    def act(self, state: Any, context: Any) -> Array:
        """Within the range of the manifold's probes."""
        return np.asarray((self._strength * self._ask(self._actor, state, context)).clip(*self._limits))

    def slope(self, state: Any, context: Any) -> Array:
        """The critic's answer: the gradient of the cost to go."""
        return self._cost_unit * self._ask(self._critic, state, context) / self._reach

    def save(self, path: str | PathLike[str]) -> None:
        own = {"manifold": manifold_state(self.manifold), "reach": self._reach, "unit": self._cost_unit}
        networks = {"actor": weights_of(self._actor), "critic": weights_of(self._critic)}
        write_document(user_path(path), _KIND, own | networks, compressed=True)

    @classmethod
    def load(cls, path: str | PathLike[str], manifold: Manifold | None = None) -> Self:
        with read_document(user_path(path), _KIND, compressed=True) as content:
            controller = cls(stored_manifold(content["manifold"], manifold, path), torch.mul, content["reach"], steps=0)
            restore(controller._actor, content["actor"])
            restore(controller._critic, content["critic"])
            controller._cost_unit = float(content["unit"])
        return controller

    def _ask(self, network: Gains, state: Any, context: Any) -> Array:
        coordinates = (checked("context", context, self.manifold.size) - self._context[0]) / self._context[1]
        view = np.concatenate([coordinates.clip(-1, 1), checked("state", state, len(self._reach)) / self._reach])
        with torch.inference_mode():
            return np.asarray(network.forward(torch.from_numpy(view)[None])[0])


class ClosedLoop:
    """A discerner and a controller together. A plant that is held still shows nothing, so give it some `dither`."""

    def __init__(self, discerner: Discerner, controller: AwareController, dither: float = 0.0, seed: int = 0) -> None:
        self.discerner, self._controller, self._random = discerner, controller, np.random.default_rng(seed)
        self._dither = abs(float(checked("dither", dither, 1)[0]))
        self._last: Array | None = None

    def step(self, state: Any) -> Array:
        """The next action. For an unknown plant it is that of the nearest known one."""
        discerner, manifold = self.discerner, self.discerner.manifold
        now = checked("state", state, manifold.outputs)
        found = discerner.discernment if self._last is None else discerner.observe(self._last, now)
        action = self._controller.act(now, found.estimate)
        action = (action + self._random.uniform(-self._dither, self._dither, len(action))).clip(
            *manifold.probes[len(now) :].T
        )
        self._last = np.concatenate([now, action])
        return np.asarray(action)


class _Regulating:
    """States are in reaches, and actions in half their range. Neither is limited."""

    def __init__(self, manifold: Manifold, cost: Cost, reach: Tensor, strength: Tensor) -> None:
        self._manifold, self._cost, self._reach, self._strength = manifold, cost, reach, strength
        try:
            costs = cost(self.draw() * reach, between(-strength, strength, _BATCH) / 3)
        except Exception as error:  # it is the user's code
            raise InputError(f"cost has failed on rows of float64 states and actions ({error!r}).") from error
        if not (isinstance(costs, Tensor) and costs.shape == (_BATCH,) and 0 < costs.mean() < torch.inf):
            raise InputError("cost must give a tensor with one number for each row, finite and mostly above 0.")
        self.unit = _TYPICAL_HORIZON * float(costs.mean())

    def draw(self) -> Tensor:
        self._coordinates = self._manifold.draw_coordinates(_BATCH)
        return between(-self._reach, self._reach, _BATCH) / self._reach

    def view(self, states: Tensor) -> Tensor:
        return torch.hstack([self._coordinates, states])

    def step(self, states: Tensor, view: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        real = states * self._reach, actions * self._strength
        return self._cost(*real) / self.unit, self._manifold(self._coordinates, torch.hstack(real)) / self._reach
