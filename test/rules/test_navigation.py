"""The map, fed by a point that walks where it is told, with drifting odometry."""

import cmath

import pytest

from anticipatory_learning.rules.navigation import Navigator
from anticipatory_learning.rules.settings import MapSettings
from anticipatory_learning.sample import DOCK, Place

STEP = 0.06


class Walker:
    """In a room of 4 x 3 m, with the dock at the origin and a wall from (2, -1.5) to (2, 0.5)."""

    def __init__(self, drift=0.0):
        self.navigator, self.drift = Navigator(MapSettings(), 0), drift
        self.here = self.odometry = 0j
        self.heading = self.error = 0.0
        self.tell(continuous=False)

    def tell(self, contacts=(), docked=False, continuous=True):
        signs, odometry = (DOCK,) * (abs(self.here) < 0.7), self.odometry
        self.navigator.learn(
            Place(odometry.real, odometry.imag, self.heading + self.error, contacts, signs, docked, continuous)
        )

    def step(self, heading):
        self.heading, ahead = heading, self.here + cmath.rect(0.15, heading)
        if not (-0.5 < ahead.real < 3.5 and abs(ahead.imag) < 1.5) or (abs(ahead.real - 2) < 0.2 and ahead.imag < 0.5):
            return self.tell((0.0,))
        self.here += cmath.rect(STEP, heading)
        self.odometry += cmath.rect(STEP, heading + self.error)
        self.error += self.drift * STEP
        return self.tell()

    def walk(self, *corners):
        for corner in corners:
            while abs(corner - self.here) > STEP:
                self.step(cmath.phase(corner - self.here))

    def follow(self, wanted, steps):
        for _ in range(steps):
            if wanted == DOCK and abs(self.here) < 0.7:
                return True
            point = self.navigator.waypoint(wanted)
            self.step(self.heading + 1 if point is None else cmath.phase(point - self.odometry) - self.error)
        return False

    def dock(self):
        self.walk(0)
        self.heading = 3.14
        self.tell(docked=True)


def test_it_plans_round_a_wall_to_a_dock_that_it_cannot_see_also_after_saving(tmp_path):
    walker = Walker()
    walker.walk(1, 1 + 1j, 1j, 0, 1 + 1j, 3 + 1j, 3 - 1j)
    walker.navigator.save(tmp_path / "map", 7)
    walker.navigator = Navigator(MapSettings(), 0)
    assert walker.navigator.load(tmp_path / "map") == 7
    assert walker.follow(DOCK, 200)
    assert any("robot at (x+1,y)" in str(rule) for rule in walker.navigator.learner.rules)


def test_the_dock_shows_how_the_odometry_drifts():
    walker = Walker(drift=0.01)
    for _ in range(4):
        walker.dock()
        walker.walk(*[1j, 3 + 1j, 1j, -1j] * 3)
    assert walker.navigator.reckoning.drift == pytest.approx(-0.01, abs=0.001)


def test_a_robot_that_has_lost_its_place_gets_its_map_back_at_the_dock():
    walker = Walker()
    walker.dock()
    walker.walk(1j, 3 + 1j, 1j)
    chart = walker.navigator.chart
    walker.odometry, walker.error = 5 + 5j, 2.0
    walker.tell(continuous=False)
    assert walker.navigator.chart is not chart
    walker.dock()
    walker.walk(1j)
    assert walker.navigator.chart is chart and abs(walker.navigator.reckoning.here - walker.here) < 0.15
