"""A battery's essential variables."""

import math

from anticipatory_learning.devices.base_state import Battery, Supply
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import BaseLimits
from anticipatory_learning.safety.variables import Range, Variable

CREATE2_VOLTAGES = (12.5, 13.5, 18.0)
_SAG = 1.0  # s for which a start may pull the voltage down
_SURGE = 0.1  # s
_TRICKLE = 0.05  # capacities per hour, which a full pack takes without harm


class BatteryHealth:
    """`docks` is whether the robot can go to a charger, and leave it, by itself."""

    def __init__(self, limits: BaseLimits, docks: bool) -> None:
        self.battery = Battery()
        self._filled, self._time = 0.0, math.inf
        home, full, hot = limits.home_charge, limits.full_charge, limits.battery_temperature
        hunger = "is low, so the robot goes to its dock and charges" if docks else "is low: charge it"
        leave = "so the robot stops charging: check the charger" if docks else "so take the robot off its charger"
        self._shares = [_battery("charge", "of full", Range((home + full) / 2, home, full), Reflex.GO_CHARGE, hunger)]
        if not docks:
            bounds = Range(home, limits.empty_charge, (home + limits.empty_charge) / 2)
            self._shares.append(_battery("charge", "of full", bounds, Reflex.RELAX, "is empty: charge it"))
        self._voltages = []
        if voltages := limits.battery_voltages or CREATE2_VOLTAGES * docks:
            flat, low, high = voltages
            self._voltages = [
                _battery("voltage", "V", Range(1.04 * low, low, 1.11 * low), Reflex.GO_CHARGE, hunger),
                _battery(
                    "voltage",
                    "V",
                    Range(low, flat, 0.3 * flat + 0.7 * low),
                    Reflex.RELAX,
                    "is flat: charge it" + ", and press Clean" * docks,
                ),
                _overcharge("V", Range(0.98 * high, high, 0.98 * high), f"is above {high} V, {leave}", _SURGE),
            ]
        text = f"has reached {hot:.0f} C: the robot rests, and must not charge, until {hot - 5:.0f} C"
        self._temperature = Variable("temperature", "battery", "C", Range(hot - 5, hot, hot - 5), Reflex.REST, text)
        self._surplus = _overcharge("of full", Range(1, limits.most_charge, 1), f"is full but charges on, {leave}")
        self._fault = _overcharge("fault", Range(0, 1, 0), f"reports a charging fault, {leave}")
        self.variables = [*self._shares, self._temperature, self._surplus, *self._voltages, self._fault]
        self._dangers = [self._surplus, *self._voltages[2:], self._fault, self._temperature]

    @property
    def overcharge(self) -> Pain | None:
        """Why the battery must not be charged now."""
        return next((variable.pain for variable in self._dangers if variable.breached), None)

    @property
    def hot(self) -> bool:
        return self._temperature.breached

    def read(self, time: float, battery: Battery) -> None:
        self._count_charge(min(max(time - self._time, 0), 10), battery)
        self.battery, self._time = battery, time
        for variable in self._shares:
            variable.read(time, battery.share)
        for variable in self._voltages:
            variable.read(time, battery.voltage)
        self._temperature.read(time, battery.temperature)
        self._surplus.read(time, self._filled)
        self._fault.read(time, float(battery.faulty))

    def _count_charge(self, elapsed: float, battery: Battery) -> None:
        """A gauge stops at full, and may stick sooner, so what goes in is counted here."""
        rate = battery.current / battery.capacity if battery.capacity > 0 else math.nan
        if math.isfinite(rate) and not 0 < rate <= _TRICKLE:
            self._filled = max(self._filled + rate * elapsed / 3600, 0)
        share = min(battery.share, self.battery.share)  # of two readings, since one may be wild
        if share > self._filled or (battery.supply is Supply.BATTERY and self._filled < 1 >= share):
            self._filled = share


def _battery(cause: str, unit: str, bounds: Range, reflex: Reflex, text: str) -> Variable:
    return Variable(cause, "battery", unit, bounds, reflex, text, _SAG)


def _overcharge(unit: str, bounds: Range, text: str, window: float = 0.03) -> Variable:
    return Variable("overcharge", "battery", unit, bounds, Reflex.LEAVE_CHARGER, text, window)
