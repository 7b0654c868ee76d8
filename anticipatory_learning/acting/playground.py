"""A robot as play meets it: sensors and commands from -1 to 1, none of which leads out of a safe space."""

import math

from anticipatory_learning.devices.so101 import Vector

PLAY_PERIOD, ASK_AGAIN_AFTER = 0.1, 3.0  # s


class Playground:
    """`time` is that of the latest telemetry."""

    motors, time, held_up = 0, math.nan, False

    def enter(self) -> str:
        """Does what is needed before play, and says what is still awaited."""
        raise NotImplementedError

    def sense(self) -> tuple[Vector, Vector]:
        """The sensors, and the last command as it really was."""
        raise NotImplementedError

    def command(self, commands: Vector) -> None:
        raise NotImplementedError

    def halt(self) -> None:
        """A motion that is under way may finish."""
