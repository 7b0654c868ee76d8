"""What goes wrong in the simulated arm: slack gears, and jaws that miss."""

import math
from typing import Any

import numpy as np

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.so101 import Vector

_TAKE_UP, _EASING = 0.08, 0.25  # N m that take up the slack; the share of the way in one period
_CLOSING, _LOW = 0.03, 0.03  # rad within the open jaw's angle; m


class Backlash:
    """A servo's encoder runs ahead of its link, whichever way it pulls."""

    def __init__(self, degrees: float) -> None:
        self._half, self.lead = math.radians(degrees) / 2, np.zeros(len(so101.JOINTS))

    def pull(self, torques: Vector) -> None:
        if self._half:
            self.lead += _EASING * (self._half * np.tanh(torques / _TAKE_UP) - self.lead)


class Fumbles:
    """At a missed grip the jaws close through the block, which stays where it is."""

    def __init__(self, chance: float, model: Any, blocks: list[int], random: np.random.Generator) -> None:
        self._chance, self._model, self._blocks, self._random = chance, model, blocks, random
        self._was_low = False

    def follow(self, tip_height: float, jaw: float, open_jaw: float) -> None:
        low = tip_height < _LOW
        if low != self._was_low and self._chance:
            missing = low and jaw > open_jaw - _CLOSING and self._random.random() < self._chance
            self._model.geom_conaffinity[self._blocks] = not missing
        self._was_low = low
