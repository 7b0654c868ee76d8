"""Any mobile base, stepping about a grid that its odometry lays on the floor."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace

from anticipatory_learning.acting.body import Body, Interrupted, Waiting
from anticipatory_learning.acting.settings import MOVES, ExecutorSettings
from anticipatory_learning.devices.base_state import STILL, BaseState, Velocity
from anticipatory_learning.percept import Feature, Percept
from anticipatory_learning.table import Cell, Table

_SPEED, _LEAST_SPEED, _TURN, _LEAST_TURN = 0.15, 0.06, 1.0, 0.35  # m/s, rad/s
_AIMED, _ASTRAY = 0.15, 0.6  # rad
_ARRIVED, _CLEAR_OF_THE_DOCK = 0.1, 0.2  # strides, m
_PATIENCE = 12.0  # s without getting nearer, which is ample to turn about in


class BaseBody(Body):
    """It starts in the middle cell, facing north. It turns on the spot and drives forwards, where its sensors are."""

    noun, actions = "base", tuple(MOVES)
    stuck = "a clear way. The base cannot get back to its cell: remove what is in its way, or drive it there."

    def __init__(self, drive: Callable[[Velocity], None], table: Table, settings: ExecutorSettings) -> None:
        self._drive, self._table, self._stride = drive, table, settings.stride
        self._state = BaseState()
        self._places: dict[Cell, complex] = {}
        self._cell: Cell | None = None

    @property
    def lack(self) -> str:
        return "" if self._places else "the base's odometry"

    def sense(self, state: BaseState) -> None:
        self._state, self.time = state, state.running_time
        if not self._places:
            # The grid of a robot that starts on its dock lies behind it.
            north = cmath.rect(self._stride, state.heading)
            middle_x, middle_y = self._table.columns // 2, -1 if state.docked else self._table.rows // 2
            for x, y in self._table.cells():
                self._places[x, y] = self._here + north * complex(middle_y - y, middle_x - x)

    def home(self) -> Waiting[None]:
        self._cell = self._cell or self._nearest()
        if self._state.docked:
            dock, began = self._here, self.time
            while abs(self._here - dock) < _CLEAR_OF_THE_DOCK:
                yield from self._send(Velocity(-_SPEED), began)
        yield from self._go(self._places[self._cell])

    def forget_place(self) -> None:
        self._cell = None

    def perform(self, action: str, seen: Percept | None) -> Waiting[None]:
        x, y = self._cell or self._nearest()
        if (there := (x + MOVES[action][0], y + MOVES[action][1])) in self._places:
            yield from self._go(self._places[there])
            self._cell = there

    def percept(self, seen: Percept | None) -> Percept:
        (x, y), rows, columns = self._nearest(), self._table.rows, self._table.columns
        if seen:
            return replace(seen, features=(*seen.features, Feature("column", columns, x), Feature("row", rows, y)))
        cells = bytes(index == y * columns + x for index in range(rows * columns))
        return Percept(rows, columns, cells, ("floor", "robot"), (), b"\1" * len(cells), self.time)

    @property
    def _here(self) -> complex:
        return complex(self._state.x, self._state.y)

    def _nearest(self) -> Cell:
        return min(self._places, key=lambda cell: abs(self._places[cell] - self._here))

    def _go(self, place: complex) -> Waiting[None]:
        aimed, least, progressed_at = False, math.inf, self.time
        while (distance := abs(place - self._here)) > _ARRIVED * self._stride:
            if distance < least - 0.01:
                least, progressed_at = distance, self.time
            error = math.remainder(cmath.phase(place - self._here) - self._state.heading, math.tau)
            aimed = abs(error) < (_ASTRAY if aimed else _AIMED)
            spin = math.copysign(min(max(2 * abs(error), _LEAST_TURN), _TURN), error)
            speed = min(max(1.5 * distance, _LEAST_SPEED), _SPEED)
            yield from self._send(Velocity(speed, 8 * speed * error) if aimed else Velocity(0, spin), progressed_at)
        self._drive(STILL)

    def _send(self, velocity: Velocity, progressed_at: float) -> Waiting[None]:
        if self.time - progressed_at > _PATIENCE:
            self._drive(STILL)
            raise Interrupted(by_the_world=True)
        self._drive(velocity)
        sent = self.time
        while 0 <= self.time - sent < 0.04:
            yield
