"""The watchdog of any mobile base: speed limits, stale commands, stalls and the battery."""

import math
from collections.abc import Callable
from dataclasses import replace

from anticipatory_learning.devices.base_state import STILL, BaseState, Battery, Supply, Velocity
from anticipatory_learning.errors import InputError
from anticipatory_learning.safety.battery_health import BatteryHealth
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import BaseLimits, BodySettings, SafetySettings
from anticipatory_learning.safety.watchdog import Watchdog, silence
from anticipatory_learning.safety.wheel_stall import WheelStall

WHEELS = ("left wheel", "right wheel")
_ABSURD = Velocity(20, 100, 20)
_COARSE_WINDOW = 0.2  # s, for odometry that is filtered or seldom sent


class BaseWatchdog(Watchdog):
    """Give it every command; `velocity` is what may go to the motors now."""

    docks = False

    def __init__(
        self,
        settings: SafetySettings,
        limits: BaseLimits,
        body: BodySettings,
        steady_clock: Callable[[], float],
        latch: Pain | None = None,
    ) -> None:
        super().__init__(settings, steady_clock, latch)
        self._limits, self._battery_timeout = limits, body.battery_timeout
        self.state: BaseState | None = None
        self._health = BatteryHealth(limits, self.docks)
        self.variables += self._health.variables
        self._stalls = [
            WheelStall(limits, body.response_time, max(limits.wheel_stall_time, _COARSE_WINDOW)) for _ in WHEELS
        ]
        self._wish = STILL
        self._heard = self._commanded_at = -math.inf
        self._battery_heard = math.inf

    @property
    def missing(self) -> list[str]:
        battery = self._health.battery
        lacks = {
            "motor current and heat": True,
            "bumps and cliffs, also in reverse": True,
            "going to a charger and leaving it": True,
            "a stop if the watchdog itself dies (give the base a command time-out)": True,
            "low charge (no percentage on battery_state)": math.isnan(battery.share),
            "battery voltage (none on battery_state)": math.isnan(battery.voltage),
            "battery voltage (set battery_voltages)": battery.voltage > 0 and not self._limits.battery_voltages,
            "battery temperature": math.isnan(battery.temperature),
        }
        return [protection for protection, lacking in lacks.items() if lacking]

    def sense(self, state: BaseState) -> None:
        self.state, self._heard = state, self._steady_clock()
        self._advance(state.running_time)
        left = self._stalls[0].stalled(self.time, state.left_travel, state.left_command, state.left_current)
        right = self._stalls[1].stalled(self.time, state.right_travel, state.right_command, state.right_current)
        if left or right:
            self._trip_on("stall", WHEELS[not left] if self.docks else "base", "is blocked")

    def sense_battery(self, time: float, battery: Battery) -> None:
        self._battery_heard = self._steady_clock()
        self._health.read(time, battery)

    def command(self, velocity: Velocity) -> None:
        """One that makes no sense also ends the command before it."""
        self._wish, self._commanded_at = STILL, self._steady_clock()
        if not all(abs(part) <= most for part, most in zip(velocity, _ABSURD)):
            raise InputError("Its speeds must be finite numbers, in m/s and rad/s.")
        self._wish = self._limited(velocity)

    def velocity(self, pain: Pain) -> Velocity:
        """`pain` is the present one."""
        fresh = self._steady_clock() - self._commanded_at <= self._settings.command_timeout
        return self._wish if fresh and pain.reflex is Reflex.NONE else STILL

    def _limited(self, velocity: Velocity) -> Velocity:
        """Slowed as a whole, so that its path keeps its shape."""
        speed = max(map(abs, velocity.wheels)) if self.docks else math.hypot(velocity.speed, velocity.sideways)
        excess = max(speed / self._limits.max_speed, abs(velocity.turn) / self._limits.max_turn, 1)
        return Velocity(velocity.speed / excess, velocity.turn / excess, velocity.sideways / excess * (not self.docks))

    def _silence(self) -> Pain | None:
        if self._silent(self._heard):
            return silence("", "the base")
        return silence("battery", "") if self._steady_clock() - self._battery_heard > self._battery_timeout else None

    def _verdict(self) -> Pain | None:
        charging = self._health.battery.supply is not Supply.BATTERY
        # Whatever takes this base to its charger, or away, needs its commands to pass.
        advice = (self._health.overcharge if charging else None) or self._breached(Reflex.GO_CHARGE)
        return (
            self.latch
            or self._trip
            or self._silence()
            or self._breached(Reflex.RELAX)
            or (None if charging else self._breached(Reflex.REST))
            or (advice and replace(advice, reflex=Reflex.NONE))
        )
