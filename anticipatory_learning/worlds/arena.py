"""The ecosystem: robots, obstacles, a charging station, and lamp boxes that compete for its supply."""

import cmath
import math
from random import Random
from typing import Any

from anticipatory_learning.devices.open_interface import FRAME_PERIOD, RADIUS
from anticipatory_learning.worlds.arena_settings import ArenaSettings
from anticipatory_learning.worlds.create_body import CreateBody, Pack
from anticipatory_learning.worlds.create_quirks import Quirks
from anticipatory_learning.worlds.floor import SURFACES, Floor, Partition, Pose, Post

_BOX, _DOOR, _ROOM, _LANE = 0.12, 1.2, 0.55, 0.6  # m
_RELIGHTS_IN, _PUSHED = 30.0, 0.003  # s, m
_REVIVED = 0.9  # of the charge, with which a robot that ran flat carries on after a restart
_MISMATCH, _WEAK = 0.003, 0.7


class Arena:
    """A partition with a doorway hides the dock from about half of the floor."""

    def __init__(self, settings: ArenaSettings) -> None:
        self.settings, self._random = settings, Random(settings.seed)
        random, self.bodies = self._random, list[CreateBody]()
        width, depth = random.uniform(4.4, 5.2), random.uniform(3.2, 3.8)
        across, south = width * random.uniform(0.48, 0.56), random.random() < 0.5
        partition = Partition(complex(across, _DOOR * south), complex(across, depth - _DOOR * (not south)))
        dock = Pose(0.2, random.uniform(0.8, depth - 0.8), math.pi)
        self._other_dock = Pose(width - 0.2, random.uniform(0.8, depth - 0.8), 0.0)
        self.floor = Floor(width, depth, (), (), dock, partitions=(partition,))
        for beacon in (*range(1, settings.competitors + 1), 0, 0):
            radius = _BOX if beacon else random.uniform(0.05, 0.2)
            if place := self._free_place(radius + _ROOM):
                post = Post(place.real, place.imag, radius, beacon=beacon)
                self.floor = self.floor._replace(posts=(*self.floor.posts, post))
        self.lamps = [post for post in self.floor.posts if post.beacon]
        self.pushed_at, self.time = [-math.inf] * len(self.lamps), 0.0
        self.quirks = [Quirks(wheel_mismatch=random.uniform(-_MISMATCH, _MISMATCH)) for _ in range(settings.robots)]
        for _ in range(settings.robots):
            place = self._free_place(RADIUS + 0.1) or complex(*dock.ahead(-0.4 * len(self.bodies)))
            pose = Pose(place.real, place.imag, random.uniform(-math.pi, math.pi))
            self.bodies.append(CreateBody(self.floor, pose, Pack(settings.capacity)))
        self.advance()

    def brightness(self, lamp: int) -> float:
        return min(max((self.time - self.pushed_at[lamp] - self.settings.dim_time) / _RELIGHTS_IN, 0), 1)

    def advance(self) -> None:
        """One frame of everything but the robots, which their emulators move."""
        self.time += FRAME_PERIOD
        for body in self.bodies:
            if len(self.bodies) > 1:
                body.floor = self._floor_of(body)
                body.put(body.pose)
            if body.nearest.gap < _PUSHED and any(body.bumpers):
                for index, lamp in enumerate(self.lamps):
                    if (lamp.x, lamp.y) == (body.nearest.x, body.nearest.y):
                        self.pushed_at[index] = self.time
            if body.docked:
                drawn = self.settings.lamp_current * sum(map(self.brightness, range(len(self.lamps))))
                body.supply = max(self.settings.supply - drawn, 0)

    def move_station(self) -> None:
        """To the far side of the partition, or back."""
        self.floor, self._other_dock = self.floor._replace(dock=self._other_dock), self.floor.dock
        self._share_floor()

    def change_floor(self) -> str:
        """To the next of the surfaces, whose name it returns."""
        surfaces = list(SURFACES)
        present = next(name for name in surfaces if self.floor.covered_with(name) == self.floor)
        self.floor = self.floor.covered_with(name := surfaces[(surfaces.index(present) + 1) % len(surfaces)])
        self._share_floor()
        return name

    def weaken_wheel(self) -> None:
        """The first robot's left one."""
        self.bodies[0].left.gain = _WEAK

    def snapshot(self) -> dict[str, Any]:
        robots = [[*body.pose, body.pack.share] for body in self.bodies]
        ages = [self.time - time for time in self.pushed_at]
        return {"robots": robots, "ages": ages, "moved": self.floor.dock.heading == 0}

    def restore(self, snapshot: dict[str, Any]) -> None:
        if snapshot["moved"]:
            self.move_station()
        for body, (x, y, heading, share) in zip(self.bodies, snapshot["robots"], strict=True):
            body.pack.share = float(share) if share > 0.05 else _REVIVED
            body.put(Pose(float(x), float(y), float(heading)))
        self.pushed_at = [self.time - age for age, _ in zip(snapshot["ages"], self.lamps, strict=True)]

    def _share_floor(self) -> None:
        for body in self.bodies:
            body.floor = self._floor_of(body)
            body.put(body.pose)

    def _floor_of(self, body: CreateBody) -> Floor:
        others = (Post(other.pose.x, other.pose.y, RADIUS) for other in self.bodies if other is not body)
        return self.floor._replace(posts=(*self.floor.posts, *others))

    def _free_place(self, room: float) -> complex | None:
        """Clear of everything, and of the way into either place of the dock."""
        floor, robots = self.floor, [complex(*body.pose[:2]) for body in self.bodies]
        docks = [(complex(*dock[:2]), dock.heading) for dock in (floor.dock, self._other_dock)]
        lanes = [Partition(place, place - cmath.rect(_LANE, heading)) for place, heading in docks]
        for _ in range(2000):
            place = complex(self._random.uniform(0, floor.width), self._random.uniform(0, floor.depth))
            gaps = [abs(lane.nearest(place) - place) for lane in lanes] + [abs(r - place) - RADIUS for r in robots]
            if min(floor.nearest(place.real, place.imag).gap + RADIUS, *gaps) > room:
                return place
        return None
