"""The rule learner on a mobile robot: it learns how moves change its place, and plans routes with those rules."""

import cmath
import math
from pathlib import Path

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from scipy import ndimage

from anticipatory_learning.acting.settings import MOVES
from anticipatory_learning.rules.destinations import fresh_ground, where_heard
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.places import Chart, Reckoning
from anticipatory_learning.rules.settings import MapSettings
from anticipatory_learning.sample import NOTHING, Place
from anticipatory_learning.storage.documents import read_document
from anticipatory_learning.storage.run_directory import RULE_MODEL
from anticipatory_learning.table import Cell

COLOURS = ("closed", "robot", "floor")
CLOSED, ROBOT, FLOOR = range(3)
_STEPS = [(down, across) for across, down in MOVES.values()]
_ARRIVED, _LOOK_AHEAD, _PATIENCE = 0.35, 6, 14.0  # m, places, s without headway
_DOUBTS, _ENOUGH = 10, 0.7  # times; of the places sought
_REMEMBERED = 128  # moves of each kind, which is ample for so few rules, and is full within a quarter of an hour
_RETRY, _DARING = 2.0, 4  # s; places


class Navigator:
    def __init__(self, settings: MapSettings, seed: int) -> None:
        self._settings = settings
        self.chart, self.reckoning = self._new_chart(), Reckoning()
        self.shelved: Chart | None = None
        """The chart of a robot that has lost its place, until it finds the dock again."""
        space = spaces.MultiDiscrete(np.full(self.chart.touches.shape, len(COLOURS)))
        names = {"actions": list(MOVES), "colours": COLOURS}
        self.learner = RuleLearner(space, spaces.Discrete(len(MOVES)), seed, names=names, memory=_REMEMBERED)
        self.route: list[Cell] = []
        self._passable = self.chart.passable(0)
        self._wanted, self._deadline, self._retry_at, self._docked = NOTHING, 0.0, 0.0, False
        self._goal: Cell | None = None
        self._shortest = math.inf

    def learn(self, place: Place) -> None:
        reckoning, earlier = self.reckoning, self.chart.cell(self.reckoning.here)
        reckoning.follow(place)
        jumped = not place.continuous or not self.chart.holds(reckoning.here, margin=2)
        if jumped:
            self.shelved, self.chart = self.chart if self.chart.dock else self.shelved, self._new_chart()
            reckoning.arrive(0j, 0.0, measured=False)
        if place.docked and (jumped or not self._docked):
            self._anchor()
            jumped = True
        self._docked, chart = place.docked, self.chart
        chart.note(reckoning.here, reckoning.heading, place)
        self._survey()
        if jumped:
            self.route, self._goal, self._retry_at = [], None, 0.0
        else:
            self._teach(earlier, chart.cell(reckoning.here), place)

    def waypoint(self, wanted: int) -> complex | None:
        """In the odometry's frame: the next point on the way to this sign, or to ground not covered lately."""
        chart, here = self.chart, self.reckoning.here
        if not self._settings.use_map or self._docked:
            return None
        if self._goal and chart.time > self._deadline:
            for cell in self.route[1:3] or [self._goal]:
                chart.bar(cell)
            self._survey()
            self.route, self._shortest, self._deadline = [], math.inf, chart.time + _PATIENCE
        elif self._goal and abs(chart.point(self._goal) - here) < _ARRIVED and wanted == NOTHING:
            chart.visited_at[self._goal], self._goal, self.route = chart.time, None, []
        if wanted != self._wanted or (self._goal and not self._worth_going(self._goal)):
            self._wanted, self._goal, self.route = wanted, None, []
            self._survey()
        nearest = min(range(len(self.route)), key=lambda index: abs(chart.point(self.route[index]) - here), default=0)
        self.route = self.route[nearest:]
        if 0 < len(self.route) < self._shortest:
            self._shortest, self._deadline = len(self.route), chart.time + _PATIENCE
        astray = not self.route or abs(chart.point(self.route[0]) - here) > 2 * chart.size
        if (astray or not all(self._passable[cell] for cell in self.route)) and chart.time >= self._retry_at:
            self._plan()
        ahead = [chart.point(cell) for cell in self.route[1 : _LOOK_AHEAD + 1]] or list(map(chart.point, self.route))
        point = next((point for point in reversed(ahead) if self._clear(here, point)), ahead[0] if ahead else None)
        return None if point is None else self.reckoning.in_odometry(point)

    def visit(self, point: complex) -> bool:
        """Makes for this point of the odometry's frame, if it is known ground and nothing else is wanted."""
        origin = self.reckoning.in_odometry(0)
        place = (point - origin) / (self.reckoning.in_odometry(1) - origin)
        if willing := self._wanted == NOTHING and self.chart.holds(place) and self._worth_going(self.chart.cell(place)):
            self._goal, self.route, self._retry_at = self.chart.cell(place), [], 0.0
            self._shortest, self._deadline = math.inf, self.chart.time + _PATIENCE
        return willing

    def save(self, path: Path, consumed: int) -> None:
        """In one file with the rules, and with the number of the last sample."""
        charts = [chart.state() for chart in (self.chart, self.shelved) if chart]
        whereabouts = {"charts": charts, "reckoning": self.reckoning.state(), "docked": self._docked}
        self.learner.notes = {"experiences": consumed, **whereabouts}
        self.learner.save(path)

    def load(self, path: Path) -> int:
        self.learner = RuleLearner.load(path)
        with read_document(path, RULE_MODEL, compressed=True) as content:
            notes = content["notes"]
            self.shelved = self._new_chart() if notes["charts"][1:] else None
            for chart, state in zip(filter(None, (self.chart, self.shelved)), notes["charts"], strict=True):
                chart.restore(state)
            self.reckoning.restore(notes["reckoning"])
            self._docked = bool(notes["docked"])
            self._survey()
            return int(notes["experiences"])

    def picture(self, cell: Cell) -> NDArray[np.uint8]:
        grid = np.where(self._passable, FLOOR, CLOSED).astype(np.uint8)
        grid[cell] = ROBOT
        return grid

    def _survey(self) -> None:
        """On its way to something, the robot keeps to ground that it knows."""
        self._passable = self.chart.passable(1.5 if self._wanted in self.chart.signs else _DARING)
        self._passable[self.chart.cell(self.reckoning.here)] = True

    def _new_chart(self) -> Chart:
        return Chart(self._settings.place_size, self._settings.map_reach)

    def _anchor(self) -> None:
        """The dock is the one place that is known for certain. If it is far from where it was, it has been moved."""
        reckoning, lost = self.reckoning, self.shelved is not None
        self.chart, self.shelved = self.shelved or self.chart, None
        if self.chart.dock and (lost or reckoning.knows_again(*self.chart.dock)):
            reckoning.arrive(*self.chart.dock, measured=not lost)
        else:
            self.chart.dock = reckoning.here, reckoning.heading
            reckoning.arrive(*self.chart.dock, measured=False)

    def _teach(self, before: Cell, after: Cell, place: Place) -> None:
        step = after[0] - before[0], after[1] - before[1]
        if step == (0, 0) and place.contacts:
            towards = cmath.rect(1, self.reckoning.heading + place.contacts[0])
            step = max(_STEPS, key=lambda step: step[0] * towards.imag + step[1] * towards.real)
            if self._passable[before[0] + step[0], before[1] + step[1]]:
                return  # what it touched lies in some other place
        if step in _STEPS:
            self.learner.observe(self.picture(before), _STEPS.index(step), self.picture(after))

    def _worth_going(self, goal: Cell) -> bool:
        return bool(self._passable[goal]) and goal != self.chart.cell(self.reckoning.here)

    def _plan(self) -> None:
        chart, start = self.chart, self.chart.cell(self.reckoning.here)
        reachable = self._reachable(start)
        fresh = not (self._goal and reachable[self._goal])
        if fresh:
            reachable[start] = False
            heard, reachable[start] = where_heard(chart, self._wanted, reachable), True
            self._goal = heard or fresh_ground(chart, self.reckoning.here, self.reckoning.heading, reachable)
        goal = self._goal
        wanted = np.full(reachable.shape, -1)
        wanted[goal] = ROBOT
        actions = self.learner.plan(self.picture(start), wanted) if goal else None
        if not actions:
            self.route, self._goal, self._retry_at = [], None, chart.time + _RETRY
            return
        self.route = [
            tuple(cell) for cell in np.cumsum([start, *(_STEPS[action] for action in actions)], axis=0).tolist()
        ]
        if fresh:
            self._shortest, self._deadline = math.inf, chart.time + _PATIENCE

    def _reachable(self, start: Cell) -> NDArray[np.bool_]:
        """The robot got here somehow, so walls that cut it off from what it knows are doubted until they give way."""
        chart = self.chart
        for _ in range(_DOUBTS):
            regions = ndimage.label(self._passable)[0]
            reachable = regions == regions[start]
            sought = chart.signs.get(self._wanted, np.isfinite(chart.visited_at)) * self._passable
            if (sought * reachable).sum() >= _ENOUGH * sought.sum():
                break
            chart.doubt()
            self._survey()
        return np.asarray(reachable)

    def _clear(self, start: complex, end: complex) -> bool:
        count = math.ceil(3 * abs(end - start) / self.chart.size)
        return all(self._passable[self.chart.cell(start + (end - start) * (step + 1) / count)] for step in range(count))
