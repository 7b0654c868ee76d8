"""When a model that changes all the time is saved."""

_SHORTEST = 2.0  # s


class SavePace:
    """Soon after the start, then twice as far apart each time, so that a process killed young keeps its work."""

    def __init__(self, began: float, longest: float = 60.0) -> None:
        self._last, self._wait, self._longest = began, _SHORTEST, longest

    def due(self, now: float) -> bool:
        """True once for each save."""
        if now - self._last < self._wait:
            return False
        self._last, self._wait = now, min(2 * self._wait, self._longest)
        return True
