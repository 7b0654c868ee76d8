"""Where a roaming robot is, and what it has found at each place."""

import cmath
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from anticipatory_learning.sample import PERIOD, Place
from anticipatory_learning.table import Cell

_BEYOND = 0.27  # m from the robot's middle to where its middle cannot go, when something is near
_SURE, _SOLID, _FADES_IN = 3.0, 0.3, 1500.0  # touches; s
_BARRED_FOR = 90.0  # s
_SAME_DOCK, _SAME_HEADING = 1.5, 1.5  # m, rad
_SAFE_TRIP = 120.0  # m
_FIRST_GUESS = 10.0**2  # m squared of travel that the belief in no drift is worth


class Reckoning:
    """Odometry, less its drift. Each return to the dock shows how far the heading strays in a metre."""

    def __init__(self) -> None:
        self.here, self.heading, self.drift = 0j, 0.0, 0.0
        self._odometry = Place()
        self._travelled, self._evidence = 0.0, _FIRST_GUESS

    def follow(self, place: Place) -> None:
        earlier, self._odometry = self._odometry, place
        if place.continuous:
            step = complex(place.x - earlier.x, place.y - earlier.y) * cmath.rect(1, -earlier.heading)
            self.here += step * cmath.rect(1, self.heading)
            self.heading = math.remainder(
                self.heading + place.heading - earlier.heading + self.drift * step.real, math.tau
            )
            self._travelled += step.real

    def arrive(self, here: complex, heading: float, measured: bool) -> None:
        if measured and self._travelled < _SAFE_TRIP + 3 * math.sqrt(self._evidence):  # or the error may have wrapped
            self._evidence += self._travelled**2
            self.drift += math.remainder(heading - self.heading, math.tau) * self._travelled / self._evidence
        self.here, self.heading, self._travelled = here, heading, 0.0

    def in_odometry(self, point: complex) -> complex:
        odometry = self._odometry
        return complex(odometry.x, odometry.y) + (point - self.here) * cmath.rect(1, odometry.heading - self.heading)

    def state(self) -> list[Any]:
        return [
            self.here.real,
            self.here.imag,
            self.heading,
            self.drift,
            self._travelled,
            self._evidence,
            self._odometry[:3],
        ]

    def restore(self, state: list[Any]) -> None:
        x, y, self.heading, self.drift, self._travelled, self._evidence = map(float, state[:-1])
        self.here, self._odometry = complex(x, y), Place._make([*map(float, state[-1]), *Place()[3:]])

    def knows_again(self, here: complex, heading: float) -> bool:
        return (
            abs(here - self.here) < _SAME_DOCK + self._travelled / 100
            and abs(math.remainder(heading - self.heading, math.tau)) < _SAME_HEADING
        )


class Chart:
    """Square places, indexed by (y, x). What is touched or heard fades, since things move and odometry strays."""

    def __init__(self, size: float, reach: float) -> None:
        self.size, self._middle = size, math.ceil(reach / size)
        shape = (2 * self._middle + 1,) * 2
        self.touches, self.visited_at = np.zeros(shape), np.full(shape, -np.inf)
        self.barred_until = np.zeros(shape)
        """Places that the robot could not get through just now, although it may have been in them."""
        self.signs: dict[int, NDArray[np.float64]] = {}
        self.dock: tuple[complex, float] | None = None
        self.time = 0.0

    def cell(self, point: complex) -> Cell:
        return round(point.imag / self.size) + self._middle, round(point.real / self.size) + self._middle

    def point(self, cell: Any) -> Any:
        return (cell[1] - self._middle + 1j * (cell[0] - self._middle)) * self.size

    def holds(self, point: complex, margin: int = 0) -> bool:
        return all(margin <= along <= 2 * self._middle - margin for along in self.cell(point))

    def note(self, here: complex, heading: float, place: Place) -> None:
        self.time += PERIOD
        self.touches *= 1 - PERIOD / _FADES_IN * (not place.docked)
        for bearing in place.contacts:
            if self.holds(point := here + cmath.rect(_BEYOND, heading + bearing)):
                cell = self.cell(point)
                self.touches[cell] = min(self.touches[cell] + 1 / len(place.contacts), _SURE)
        cell = self.cell(here)
        self.touches[cell], self.visited_at[cell] = 0, self.time
        for sign in {*self.signs, *place.signs}:
            heard = self.signs.setdefault(sign, np.zeros_like(self.touches))
            heard[cell] += ((sign in place.signs) - heard[cell]) / 2

    @property
    def solid(self) -> NDArray[np.bool_]:
        return (self.touches >= _SOLID) | (self.barred_until > self.time)

    def bar(self, cell: Cell) -> None:
        self.barred_until[cell] = self.time + _BARRED_FOR

    def doubt(self) -> None:
        self.touches *= np.where(np.isinf(self.visited_at), 0.9, 0.4)
        self.barred_until -= _BARRED_FOR / 4

    def passable(self, daring: float) -> NDArray[np.bool_]:
        """Within so many places of where it has been, and nearer to that than to anything that it has touched."""
        solid = np.pad(self.solid[1:-1, 1:-1], 1, constant_values=True)
        unknown = ndimage.distance_transform_edt(np.isinf(self.visited_at) | solid)
        return np.asarray((unknown <= daring) & (unknown < ndimage.distance_transform_edt(~solid)))

    def state(self) -> dict[str, Any]:
        dock = self.dock and [self.dock[0].real, self.dock[0].imag, self.dock[1]]
        layers = {"touches": self.touches, "visited_at": self.visited_at, "signs": self.signs}
        return layers | {"dock": dock, "time": self.time}

    def restore(self, state: dict[str, Any]) -> None:
        def layer(rows: Any) -> NDArray[np.float64]:
            return np.array(rows, float).reshape(self.touches.shape)

        self.touches, self.visited_at, self.time = (
            layer(state["touches"]),
            layer(state["visited_at"]),
            float(state["time"]),
        )
        self.signs = {int(sign): layer(rows) for sign, rows in state["signs"].items()}
        self.dock = state["dock"] and (complex(*state["dock"][:2]), float(state["dock"][2]))
