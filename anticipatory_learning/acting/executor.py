"""The executor's core: one action at a time, each ending in an experience."""

from collections.abc import Generator
from dataclasses import replace
from typing import Protocol, TypeVar

import numpy as np

from anticipatory_learning.acting.arm_moves import ArmMoves
from anticipatory_learning.acting.settings import ACTIONS, MOVES, ExecutorSettings
from anticipatory_learning.devices import so101
from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.devices.so101 import Vector
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.percept import Experience, Feature, Percept
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.table import Cell, Table

T = TypeVar("T")
Waiting = Generator[None, None, T]
"""A procedure that yields whenever it needs more news."""

STUCK = "a clear way. The arm cannot get above its cell: check for obstacles, table_height and calibration."
_OFF_TARGET = 0.008  # m
_COMMAND_LOST_AFTER = 3.0  # s of robot time
_HOMING_ATTEMPTS, _RETRY_AFTER = 3, 60.0
_MOST_PICTURES = 10  # times settled_pictures; a scene that never settles is taken as it is


class Outlet(Protocol):
    def command(self, trajectory: Trajectory) -> int:
        """Sends it to the watchdog, and returns what the driver will report as its last command."""

    def record(self, experience: Experience) -> None: ...
    def invite(self, percept: Percept) -> None: ...
    def wait_for(self, reason: str) -> None: ...


class _Interrupted(Exception):
    """The motion in progress cannot be finished."""

    def __init__(self, by_the_world: bool) -> None:
        self.by_the_world = by_the_world


class Executor:
    """Give it each piece of news; it answers through the outlet."""

    def __init__(self, outlet: Outlet, table: Table, motion: MotionSettings, settings: ExecutorSettings) -> None:
        self._outlet, self._motion, self._settings = outlet, motion, settings
        self._moves = ArmMoves(table, motion, settings)
        self._motors: MotorState | None = None
        self._pain: Pain | None = None
        self._worst = Pain()
        self._percept: Percept | None = None
        self._agreeing: list[float] = []  # the times of the latest percepts that are all alike
        self._user_until = self._retry_at = -np.inf
        self._failed_homings = 0
        self._chosen: int | None = None
        self._reason: str | None = None
        self._cell: Cell | None = None
        self._life = self._live()
        next(self._life)

    def sense(self, motors: MotorState) -> None:
        if not np.isnan(motors.position).any():
            if motors.busy and motors.time < self._user_until:
                self._user_until = motors.time + self._settings.user_priority
            self._motors = motors
            next(self._life)

    def feel(self, pain: Pain) -> None:
        self._pain = pain
        self._worst = max(self._worst, pain, key=lambda felt: felt.level)
        next(self._life)

    def see(self, percept: Percept | None) -> None:
        """None means that the camera has fallen silent."""
        if percept is None or percept != self._percept:
            self._agreeing = []
        if percept is not None:
            self._agreeing = [*self._agreeing, percept.time][-self._settings.settled_pictures :]
        self._percept = percept
        next(self._life)

    def give_way(self) -> None:
        """Somebody else has commanded the arm."""
        if self._motors:
            self._user_until = self._motors.time + self._settings.user_priority
            next(self._life)

    def choose(self, action: int) -> None:
        """Ignored unless the executor is waiting for an action."""
        if self._reason == "" and 0 <= action < len(ACTIONS):
            self._chosen = action
            next(self._life)

    @property
    def _arm(self) -> MotorState:
        assert self._motors is not None  # nothing asks before _obstacle has seen telemetry
        return self._motors

    def _live(self) -> Waiting[None]:
        step: Experience | None = None
        while True:
            try:
                while obstacle := self._obstacle() or self._blindness():
                    self._report(obstacle)
                    yield
                self._report("the arm to reach its place")
                cell = yield from self._home()
                while True:
                    percept = yield from self._look()
                    if step:
                        worst = self._worst
                        self._outlet.record(replace(step, after=percept, pain=worst.level, pain_cause=worst.cause))
                        step = None
                    percept, action = yield from self._await_action(percept)
                    self._report(f"{ACTIONS[action]} to finish")
                    step, self._worst = Experience(percept, action, percept), Pain()
                    self._cell = cell = yield from self._perform(ACTIONS[action], cell)
            except _Interrupted as interruption:
                # Only a step that the world itself cut short says anything about the action.
                cut_short = step and (interruption.by_the_world or not step.completed)
                step = replace(step, completed=False) if step and cut_short else None
                if not step:
                    self._cell = None
                yield

    def _obstacle(self) -> str:
        if self._pain is None:
            return "the watchdog"
        if self._pain.reflex is not Reflex.NONE:
            return f"the watchdog. {self._pain.explanation}"
        if self._motors is None:
            return "the arm's driver"
        if self._motors.time < self._retry_at:
            return STUCK
        return "the user to finish commanding the arm" if self._motors.time < self._user_until else ""

    def _blindness(self) -> str:
        return "the camera" if self._percept is None else ""

    def _report(self, reason: str) -> None:
        if reason != self._reason:
            self._reason = reason
            self._outlet.wait_for(reason)

    def _pause(self) -> Waiting[None]:
        yield
        if self._obstacle():
            raise _Interrupted(by_the_world=self._pain is not None and self._pain.cause == "stall")

    def _home(self) -> Waiting[Cell]:
        """To the cell where a cut-short step began, or else the nearest."""
        self._cell = cell = self._cell or self._moves.nearest_cell(self._arm.position)
        try:
            yield from self._move(self._moves.home(self._arm.goal, cell, self._arm.holding))
        except _Interrupted:
            self._failed_homings += not self._obstacle()
            if self._failed_homings >= _HOMING_ATTEMPTS:
                self._retry_at = self._arm.time + _RETRY_AFTER
            raise
        self._failed_homings = 0
        return cell

    def _look(self) -> Waiting[Percept]:
        """A percept that several pictures taken after the motion agree on."""
        since, needed = self._arm.time, self._settings.settled_pictures
        taken: set[float] = set()
        while True:
            if self._percept is None:
                self._report(self._blindness())
            elif self._percept.time >= since:
                taken.add(self._percept.time)
                if (self._settled() and self._agreeing[0] >= since) or len(taken) >= _MOST_PICTURES * needed:
                    return self._with_grip(self._percept)
            yield from self._pause()

    def _settled(self) -> bool:
        return len(self._agreeing) == self._settings.settled_pictures

    def _with_grip(self, percept: Percept) -> Percept:
        return percept.with_feature(Feature("grip", 2, int(self._arm.holding)))

    def _await_action(self, percept: Percept) -> Waiting[tuple[Percept, int]]:
        self._chosen, self._reason = None, ""
        self._outlet.invite(percept)
        while self._chosen is None:
            yield from self._pause()
            if self._percept is None:
                raise _Interrupted(by_the_world=False)
            if self._chosen is None and self._settled() and self._with_grip(self._percept) != percept:
                percept = self._with_grip(self._percept)
                self._outlet.invite(percept)
        return percept, self._chosen

    def _perform(self, action: str, cell: Cell) -> Waiting[Cell]:
        """An action that is impossible here moves nothing."""
        moves, holding = self._moves, self._arm.holding
        if action in MOVES:
            there = cell[0] + MOVES[action][0], cell[1] + MOVES[action][1]
            if moves.table.contains(there):
                yield from self._move(moves.step(cell, there, holding))
                return there
        elif action == "grip" and not holding:
            yield from self._move(moves.grasp(cell, self._percept.off_centre if self._percept else (0, 0)))
            yield from self._move(moves.close(self._arm.goal))
            yield from self._move(moves.lift(self._arm.goal, cell, self._arm.holding))
        elif action == "release" and holding:
            yield from self._move(moves.set_down(cell))
            yield from self._move(moves.lift(self._arm.goal, cell, holding=False))
        return cell

    def _move(self, poses: list[Vector]) -> Waiting[None]:
        sent = self._arm.time
        command = self._outlet.command(Trajectory.through(self._arm.goal, poses, self._motion.joint_speed))
        while self._arm.last_command != command:
            if self._arm.time - sent > _COMMAND_LOST_AFTER:
                raise _Interrupted(by_the_world=False)
            yield from self._pause()
        while self._arm.busy:
            yield from self._pause()
        if np.linalg.norm(so101.tip(self._arm.position) - so101.tip(poses[-1])) > _OFF_TARGET:
            # An arm that its driver stopped has had its goal moved; one that met something has not.
            aimed_there = np.linalg.norm(so101.tip(self._arm.goal) - so101.tip(poses[-1])) <= _OFF_TARGET
            raise _Interrupted(by_the_world=bool(aimed_there))
