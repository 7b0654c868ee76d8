"""Where a two-wheeled base is, from encoders that wrap and that cannot sense direction."""

import math

from anticipatory_learning.devices.open_interface import FRAME_PERIOD, METRES_PER_COUNT, TRACK, counts_between

_COASTING_FRAMES = 20
_MOST_COUNTS = 250  # a fifth of a second at top speed; more than that is a restarted counter


def advanced(x: float, y: float, heading: float, left: float, right: float) -> tuple[float, float, float]:
    """The pose after each wheel has rolled this far."""
    distance, turn = (left + right) / 2, (right - left) / TRACK
    x, y = x + distance * math.cos(heading + turn / 2), y + distance * math.sin(heading + turn / 2)
    return x, y, math.remainder(heading + turn, math.tau)


class Wheel:
    """Its encoder counts the way that it is commanded, and upwards when it is commanded to stand."""

    def __init__(self) -> None:
        self.travel, self.command, self.counts = 0.0, 0, 0
        self._encoder: int | None = None
        self._direction = self._coasting = 0

    @property
    def as_told(self) -> bool:
        expected = self.command / 1000 * FRAME_PERIOD / METRES_PER_COUNT
        return abs(self.counts - expected) <= (abs(expected) / 4 + 1 if self.command else 0)

    def allowed(self, speed: int) -> int:
        """A wheel reverses only once it has stopped, since its coasting would be counted the wrong way."""
        return 0 if speed * self._direction < 0 and self.counts else speed

    def drive(self, speed: int) -> None:
        self.command = speed
        if speed:
            self._direction, self._coasting = (1 if speed > 0 else -1), _COASTING_FRAMES

    def count(self, encoder: int) -> float:
        """How far it has rolled since the last reading (m)."""
        counts = 0 if self._encoder is None else counts_between(self._encoder, encoder)
        if abs(counts) > _MOST_COUNTS:
            counts = 0
        if self._direction and not self.command:
            counts = abs(counts) * self._direction
            self._coasting -= 1
            self._direction *= self._coasting > 0
        self._encoder, self.counts = encoder, counts
        self.travel += counts * METRES_PER_COUNT
        return counts * METRES_PER_COUNT

    def hand_over(self) -> None:
        """The robot commands it now, so that it may be turned the other way at once."""
        self._direction = 0

    def lose_count(self) -> None:
        self._encoder = None
