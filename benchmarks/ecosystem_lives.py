"""Lives in the arena, in one process, judged by the simulator's own state."""

import math
from collections import Counter
from typing import NamedTuple

from anticipatory_learning.safety.pain import Reflex
from anticipatory_learning.worlds.arena import Arena
from anticipatory_learning.worlds.arena_settings import ArenaSettings

SCARCE = {"supply": 1.7}
"""With both lamps lit, a robot on the dock loses charge."""
_CELL, _REGROWS = 0.35, 60.0  # m; s
_COLLISIONS = ("bump", "cliff", "stall", "current")


class Stretch(NamedTuple):
    """From one full meal to the next. `search` is from growing hungry to the dock, if the beams were out of sight."""

    seconds: float
    metres: float
    ground: float
    pains: int
    rescued: bool
    search: float


class Observer:
    """Ground is the area of the cells that the robot enters, of those in which it has not been for a minute."""

    def __init__(self, creature):
        self.creature, self.stretches, self._counts = creature, [], Counter()
        self._left_at, self._last, self._reflex = {}, creature.robot.body.pose, Reflex.NONE
        self._began, self._hungry_at, self._hidden, self._search = 0.0, None, False, math.nan

    def look(self):
        robot, counts, now = self.creature.robot, self._counts, self.creature.arena.time
        body, pain, pose = robot.body, robot.pain, robot.body.pose
        cell = pose.x // _CELL, pose.y // _CELL
        counts["ground"] += _CELL**2 * (now - self._left_at.get(cell, -math.inf) > _REGROWS)
        counts["metres"] += math.dist(pose[:2], self._last[:2])
        counts["pains"] += self._reflex is Reflex.NONE and pain.reflex is not Reflex.NONE and pain.cause in _COLLISIONS
        counts["rescued"] |= pain.reflex is Reflex.GO_CHARGE and pain.cause != "dock" and not body.docked
        self._left_at[cell], self._last, self._reflex = now, pose, pain.reflex
        if self._hungry_at is None and body.pack.share < 0.55:
            source = complex(*body.floor.dock[:2])
            self._hungry_at, self._hidden = now, body.floor.partitions[0].hides(complex(*pose[:2]), source)
        if self._hidden and body.docked:
            self._search, self._hidden = now - self._hungry_at, False
        if self._hungry_at is not None and body.pack.share > 0.79:
            self.end_stretch()

    def end_stretch(self):
        counts, now = self._counts, self.creature.arena.time
        totals = counts["metres"], counts["ground"], counts["pains"], bool(counts["rescued"])
        self.stretches.append(Stretch(now - self._began, *totals, self._search))
        self._counts, self._began, self._hungry_at, self._search = Counter(), now, None, math.nan


class Life(NamedTuple):
    stretches: list
    damage: set
    latched: bool


def live(make, seed, world=None, cycles=math.inf, seconds=math.inf, change=None, change_at=math.inf, skip=0.0):
    """`make` gives a creature with a `tick`. Nothing before `skip` is counted, and a dead robot's time runs on."""
    arena = Arena(ArenaSettings(seed=seed, **(world or {})))
    creature = make(arena)
    observer, robot = Observer(creature), creature.robot
    while arena.time < seconds and len(observer.stretches) < cycles and not robot.body.damage:
        creature.tick()
        observer.look()
        if arena.time >= change_at:
            change_at = math.inf
            change(arena)
        if skip and arena.time >= skip:
            observer.end_stretch()
            observer.stretches, skip = [], 0.0
        if robot.emulator.asleep and not robot.body.docked:
            break
    if seconds < math.inf:
        observer.end_stretch()
    dead = robot.emulator.asleep and not robot.body.docked
    damage = {harm.name for harm in robot.body.damage} | ({"ASLEEP"} if dead else set())
    return Life([] if skip else observer.stretches, damage, bool(robot.watchdog.latch))
