"""The ground that a base has just driven over, which is all that it may reverse onto."""

import math
from collections import deque

from anticipatory_learning.devices.base_state import BaseState, Velocity
from anticipatory_learning.devices.odometry import advanced

_SPACING, _TOLERANCE, _LENGTH = 0.01, 0.015, 1.0  # m
_RUN_IN = 0.025  # m forwards before ground counts, or to and fro could inch past the trail's end
_TRUSTED_FOR = 3.0  # m of wheel travel, since odometry drifts
_BEHIND_A_DOCK = 0.3  # m
_STOPPING_TIME = 0.15  # s


class Trail:
    def __init__(self) -> None:
        self._points: deque[tuple[float, float, float]] = deque(maxlen=round(_LENGTH / _SPACING))
        self._odometer = self._unmarked = 0.0
        self._last: BaseState | None = None

    def follow(self, state: BaseState) -> None:
        last, self._last, points = self._last, state, self._points
        if last is None or state.lifted or state.slipping or state.running_time < last.running_time:
            self.forget()
        else:
            left, right = state.left_travel - last.left_travel, state.right_travel - last.right_travel
            self._odometer += max(abs(left), abs(right))
            self._unmarked = max(self._unmarked + (left + right) / 2, -_RUN_IN)
            if self._unmarked >= _SPACING:
                self._unmarked = 0.0
                points.append((state.x, state.y, self._odometer))
            elif left + right < 0 and state.left_command + state.right_command < 0:
                self._unmarked = -_RUN_IN + _SPACING
        while points and self._odometer - points[0][2] > _TRUSTED_FOR:
            points.popleft()
        if state.docked and not (last and last.docked and points):  # it came from there, or was put there to leave
            points.clear()
            for step in range(round(_BEHIND_A_DOCK / _SPACING)):
                x, y, _ = advanced(state.x, state.y, state.heading, -step * _SPACING, -step * _SPACING)
                points.appendleft((x, y, self._odometer))

    def doubt(self) -> None:
        """The wheels may have slipped a little."""
        self._odometer += _TRUSTED_FOR / 3

    def forget(self) -> None:
        self._points.clear()
        self._unmarked = -_RUN_IN + _SPACING

    def allows(self, state: BaseState, velocity: Velocity) -> bool:
        """Whether the base, stopped now, would come to rest on the trail."""
        left, right = velocity.wheels
        x, y, _ = advanced(state.x, state.y, state.heading, left * _STOPPING_TIME, right * _STOPPING_TIME)
        return any(math.hypot(x - px, y - py) <= _TOLERANCE for px, py, _ in reversed(self._points))
