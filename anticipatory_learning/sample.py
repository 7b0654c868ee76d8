"""What a roaming robot has been through, as plain data. Sample.msg says what each field means."""

from typing import NamedTuple

EXTERNAL = ("near_ahead", "near_left", "way_ahead", "way_left", "target", "beams", "docked")
LIGHT = ("light", "light_left")
INTERNAL = ("progress", "feeding", "touch")
PERIOD = 0.3
"""Seconds from one sample to the next."""
DOCK = 256
"""Stands for the dock's beams, among the infrared characters of beacons."""
NOTHING = 0


def senses_of(sees_light: bool) -> tuple[str, ...]:
    return (*EXTERNAL, *LIGHT * sees_light, *INTERNAL)


class Place(NamedTuple):
    """Where the odometry puts the robot, and what it senses there."""

    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0
    contacts: tuple[float, ...] = ()
    signs: tuple[int, ...] = ()
    docked: bool = False
    continuous: bool = True


class Sample(NamedTuple):
    before: tuple[float, ...]
    action: tuple[float, ...]
    after: tuple[float, ...]
    place: Place
    pain: float = 0.0
    own: bool = True
    hungry_on_dock: bool = False
    things: tuple[int, ...] = ()
    ages: tuple[float, ...] = ()
    motivation: str = ""
    wanted: int = NOTHING
    explored: bool = False
    satisfaction: float = 0.0
    charge: float = 0.0
    number: int = 0
