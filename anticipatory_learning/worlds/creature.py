"""A robot in the arena, in one process, behind its driver and its watchdog."""

from collections.abc import Callable
from contextlib import suppress

from anticipatory_learning.acting.roaming_body import CONTROL_PERIOD, RoamingBody
from anticipatory_learning.devices.base_state import Velocity
from anticipatory_learning.devices.open_interface import FRAME_PERIOD
from anticipatory_learning.errors import InputError
from anticipatory_learning.safety.settings import BaseLimits
from anticipatory_learning.vision.brightness import light_of
from anticipatory_learning.worlds.arena import Arena
from anticipatory_learning.worlds.arena_camera import picture
from anticipatory_learning.worlds.arena_settings import FORAGING_TIME
from anticipatory_learning.worlds.create_robot import CreateRobot


class Creature:
    """One of the arena's robots behind its driver and its watchdog, with no mind of its own."""

    def __init__(self, arena: Arena, index: int = 0, sees_light: bool = False) -> None:
        self.arena, limits = arena, BaseLimits(foraging_time=FORAGING_TIME)
        self.robot = CreateRobot(
            quirks=arena.quirks[index], seed=arena.settings.seed, body=arena.bodies[index], limits=limits
        )
        self.body, self._first, self._sees_light = RoamingBody(self._order, sees_light), index == 0, sees_light
        while self.robot.watchdog.state is None:
            self._frame(None)

    def run(self, control: Callable[[], Velocity]) -> None:
        """One control period. The first robot lets the arena's time pass too."""
        if self._sees_light:
            self.body.senses.light = light_of(picture(self.arena, self.robot.body))
        self._frame(control())
        for _ in range(round(CONTROL_PERIOD / FRAME_PERIOD) - 1):
            self._frame(None)

    def _frame(self, command: Velocity | None) -> None:
        if self._first:
            self.arena.advance()
        self.body.feel(self.robot.tick(command))
        if (state := self.robot.watchdog.state) and state is not self.body.senses.state:
            self.body.sense(state)

    def _order(self, order: str) -> None:
        with suppress(InputError):
            (self.robot.watchdog.dock if order == "dock" else self.robot.watchdog.undock)()
