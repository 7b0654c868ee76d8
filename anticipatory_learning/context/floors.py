"""Telling floors apart by wheel currents and odometry. It starts knowing none, and numbers them as it meets them."""

from typing import Any

import numpy as np
from torch import Tensor

from anticipatory_learning.context.discerner import Discerner
from anticipatory_learning.context.manifold import Manifold
from anticipatory_learning.context.networks import Array
from anticipatory_learning.context.wheel_effort import Efforts, SpeedLoop
from anticipatory_learning.devices.base_state import BaseState
from anticipatory_learning.traction import UNKNOWN, Traction

_CONTEXT = ((0.0, 0.6), (0.0, 0.5), (-0.3, 0.3), (-0.3, 0.3))
_PROBES = ((-1.0, 1.0), (-1.5, 1.5), (-1.0, 1.0), (-1.0, 1.0))
_NOISE, _TRAINING = 0.015, 1200  # A; steps
_ALIKE = np.array([0.01, 0.025, 0.012])  # how much drag, inertia and slope vary on one floor
_HEARD_OUT = 8  # samples
_STRANGE, _SETTLED, _STICKY, _MOST_FLOORS = 12.0, 60, 2.0, 32  # squared spreads; samples; squared spreads


def _current(context: Tensor, x: Tensor) -> Tensor:
    """Traction.current, for x that has been turned so that the wheel runs forwards."""
    return (context[:, 0] + (context[:, 1:] * x[:, 1:]).sum(dim=1))[:, None]


def manifold() -> Manifold:
    return Manifold(_current, _CONTEXT, _PROBES)


class FloorSense:
    """Making one trains its network, which takes a few seconds."""

    def __init__(self, seed: int = 0, state: dict[str, Any] | None = None) -> None:
        self._efforts, self._loop = Efforts(), SpeedLoop()
        self.floors: Array = np.empty((0, len(_ALIKE)))
        """The drag, inertia and steepness of each."""
        self.floor = UNKNOWN
        if state:
            self.discerner = Discerner.restored(state["discerner"], manifold())
            self.discerner.reset()  # the odometry's frame, in which a slope is known, may be another
            self.floors = np.asarray_chkfinite(state["floors"], float).reshape(-1, len(_ALIKE))
            self._loop.sums[:] = np.asarray_chkfinite(state["loop"], float)
        else:
            self.discerner = Discerner(manifold(), _NOISE, seed, _TRAINING)

    @property
    def traction(self) -> Traction:
        return Traction._make((self.floor, *self.discerner.discernment.estimate.tolist(), *self._loop.constants))

    def read(self, state: BaseState) -> None:
        efforts = self._efforts.read(state)
        for effort in efforts:
            x = np.sign(effort.speed) * np.array(
                [1, effort.acceleration, np.cos(effort.heading), np.sin(effort.heading)]
            )
            self.discerner.observe(x, effort.current)
            self._loop.note(effort)
        if efforts:
            self._recognise()

    def state(self) -> dict[str, Any]:
        return {"discerner": self.discerner.state(), "floors": self.floors, "loop": self._loop.sums}

    def _recognise(self) -> None:
        found = self.discerner.discernment
        if found.context is None:
            self.floor = UNKNOWN
            return
        if found.age < _HEARD_OUT:
            return
        mean, covariance = found.estimate, self.discerner.covariance
        # Which way a floor slopes is not part of what it is, so each is tried facing every way.
        ways = np.exp(2j * np.pi * np.arange(24) / 24) * self.floors[:, 2:]
        known = np.stack(np.broadcast_arrays(self.floors[:, :1], self.floors[:, 1:2], ways.real, ways.imag), axis=2)
        spread = np.linalg.inv(covariance + np.diag(_ALIKE[[0, 1, 2, 2]] ** 2))
        strangeness = (((known - mean) @ spread) * (known - mean)).sum(axis=2).min(axis=1, initial=np.inf)
        strangeness -= _STICKY * (np.arange(len(known)) == self.floor)
        sure = found.age >= _SETTLED and (found.spread < _ALIKE[[0, 1, 2, 2]]).all()
        here = np.array([*mean[:2], np.hypot(*mean[2:])])
        if len(known) and strangeness.min() < _STRANGE:
            self.floor = int(strangeness.argmin())
            self.floors[self.floor] += sure * 0.01 * (here - self.floors[self.floor])
        elif sure and len(known) < _MOST_FLOORS:
            self.floor, self.floors = len(known), np.vstack([self.floors, here])
        else:
            self.floor = UNKNOWN
