"""A room for a Create 2: walls, posts, partitions, stairs and a dock."""

import math
from typing import NamedTuple

from anticipatory_learning.devices import open_interface as oi

_CONTACTS, _ASKEW = 0.03, 0.35  # m and rad within which the robot touches the dock's contacts
_BEAM_REACH, _BEAM_WIDTH, _BEAM_OVERLAP, _FIELD_REACH = 2.0, 0.5, 0.03, 0.4
_BEACON_REACH = 1.0
SURFACES = {
    "wood": (1.2, 20.0, 0.0, 0.0),
    "carpet": (3.0, 20.0, 0.0, 0.0),
    "slippery": (0.7, 0.5, 0.0, 0.0),
    "slope": (1.2, 20.0, 0.05, 0.0),
    "payload": (1.2, 20.0, 0.0, 1.5),
}
"""Floor's rolling, traction, the sine of its slope, and payload."""


class Pose(NamedTuple):
    x: float
    y: float
    heading: float

    def ahead(self, distance: float, bearing: float = 0.0) -> tuple[float, float]:
        angle = self.heading + bearing
        return self.x + distance * math.cos(angle), self.y + distance * math.sin(angle)

    def bearing(self, x: float, y: float) -> float:
        return math.remainder(math.atan2(y - self.y, x - self.x) - self.heading, math.tau)


MIDDLE = Pose(1.5, 1.5, 0.0)


class Post(NamedTuple):
    """One that is not `felt`, like the edge of a sofa, passes over the bumper."""

    x: float
    y: float
    radius: float
    felt: bool = True
    beacon: int = 0
    """The infrared character that it sends all round, if any."""


class Partition(NamedTuple):
    """A thin wall between two points, which also hides infrared."""

    start: complex
    end: complex

    def nearest(self, place: complex) -> complex:
        along = ((place - self.start) / (self.end - self.start)).real
        return self.start + min(max(along, 0), 1) * (self.end - self.start)

    def hides(self, one: complex, other: complex) -> bool:
        one, other = ((place - self.start) / (self.end - self.start) for place in (one, other))
        return (
            one.imag * other.imag < 0 <= (one.real * other.imag - other.real * one.imag) / (other.imag - one.imag) <= 1
        )


class Drop(NamedTuple):
    west: float
    south: float
    east: float
    north: float


class Nearest(NamedTuple):
    gap: float
    x: float
    y: float
    felt: bool


class Floor(NamedTuple):
    """The walls enclose (0, 0) to (width, depth). `dock` is the pose of a robot that has docked."""

    width: float = 4.0
    depth: float = 3.0
    posts: tuple[Post, ...] = (Post(2.0, 2.3, 0.15),)
    drops: tuple[Drop, ...] = (Drop(3.2, 0.0, 4.0, 1.2),)
    dock: Pose = Pose(0.2, 1.5, math.pi)
    rolling: float = 1.2
    """N for each wheel; a carpet has 3."""
    traction: float = 20.0
    """N at which a wheel slips; a smooth floor has 7."""
    partitions: tuple[Partition, ...] = ()
    uphill: complex = 0j
    """Its length is the sine of the slope."""
    payload: float = 0.0
    """kg on the robot."""

    def covered_with(self, surface: str, way_up: complex = 1) -> "Floor":
        rolling, traction, slope, payload = SURFACES[surface]
        return self._replace(rolling=rolling, traction=traction, uphill=slope * way_up, payload=payload)

    def over_a_drop(self, x: float, y: float) -> bool:
        return any(west <= x <= east and south <= y <= north for west, south, east, north in self.drops)

    def nearest(self, x: float, y: float) -> Nearest:
        """The obstacle with the least gap to a robot at this place."""
        best = min((x, 0, y), (self.width - x, self.width, y), (y, x, 0), (self.depth - y, x, self.depth))
        distance, felt = best[0], True
        for post in self.posts:
            if (away := math.hypot(post.x - x, post.y - y) - post.radius) < distance:
                distance, best, felt = away, (away, post.x, post.y), post.felt
        for partition in self.partitions:
            point = partition.nearest(complex(x, y))
            if (away := abs(point - complex(x, y))) < distance:
                distance, best, felt = away, (away, point.real, point.imag), True
        return Nearest(distance - oi.RADIUS, best[1], best[2], felt)

    def docked(self, pose: Pose) -> bool:
        return (
            math.hypot(pose.x - self.dock.x, pose.y - self.dock.y) < _CONTACTS
            and abs(math.remainder(pose.heading - self.dock.heading, math.tau)) < _ASKEW
        )

    def beams(self, pose: Pose) -> int:
        """The dock's infrared character there. Facing the dock, green is on the left."""
        source = Pose(*self.dock.ahead(oi.RADIUS), self.dock.heading + math.pi)
        distance, side = math.hypot(pose.x - source.x, pose.y - source.y), source.bearing(pose.x, pose.y)
        bits = oi.FORCE_FIELD * (distance < _FIELD_REACH)
        if distance < _BEAM_REACH and abs(side) < _BEAM_WIDTH:
            bits |= oi.GREEN * (side < _BEAM_OVERLAP) | oi.RED * (side > -_BEAM_OVERLAP)
        return oi.DOCK | bits if bits and self.in_sight(pose, source.x, source.y) else 0

    def beacons(self, pose: Pose) -> list[tuple[int, float]]:
        """The character and the bearing of each that can be heard there."""
        return [
            (beacon, pose.bearing(x, y))
            for x, y, _, _, beacon in self.posts
            if beacon and math.hypot(x - pose.x, y - pose.y) < _BEACON_REACH and self.in_sight(pose, x, y)
        ]

    def in_sight(self, pose: Pose, x: float, y: float) -> bool:
        return not any(partition.hides(complex(pose.x, pose.y), complex(x, y)) for partition in self.partitions)
