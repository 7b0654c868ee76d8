"""The watchdog of an SO-101."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Sequence

from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.so101 import NAMES
from anticipatory_learning.devices.sts3215 import TRIPS, fault_names
from anticipatory_learning.devices.trajectory import Trajectory
from anticipatory_learning.errors import InputError
from anticipatory_learning.safety.commands import checked_trajectory
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.safety.stall import StallDetector
from anticipatory_learning.safety.variables import Range, Variable, Winding
from anticipatory_learning.safety.watchdog import RESUME, Watchdog, silence

_LONGEST_OUTAGE, _TIME_TO_CLEAR, _VOLTAGE_WINDOW = 1.0, 0.2, 0.1  # s
_UNCONFIRMED = Pain(
    cause="unconfirmed",
    explanation="The arm stays still until you have checked joint directions and table height: "
    "follow docs/rig.md, then set confirmed: true.",
    reflex=Reflex.HOLD,
)


class ArmWatchdog(Watchdog):
    def __init__(self, settings: SafetySettings, steady_clock: Callable[[], float], latch: Pain | None = None) -> None:
        super().__init__(settings, steady_clock, latch)
        self.motors: MotorState | None = None
        self._heard = [-math.inf] * len(NAMES)
        self._all_answered = math.inf
        self._faults: deque[tuple[int, ...]] = deque([(0,) * len(NAMES)] * 3, maxlen=3)
        self._fault: Pain | None = None
        # A servo keeps its trip until the next goal, so one that was there at a resume or a restart is old news.
        self._forgiven_until = math.inf if latch else -math.inf
        self._stall_detector = StallDetector(settings)
        self.windings = [Winding(n, settings.servo_rated_current, settings.servo_most_current, settings) for n in NAMES]
        self._temperatures = [_temperatures(name, settings) for name in NAMES]
        low, high = settings.servo_voltages
        self._voltages = [
            Variable("voltage", "supply", "V", bounds, Reflex.HOLD, f"is {text}: check it", _VOLTAGE_WINDOW)
            for bounds, text in (
                (Range(low + 0.4, low, low + 0.2), f"below {low} V"),
                (Range(high - 0.5, high, high - 0.2), f"above {high} V"),
            )
        ]
        for winding, temperatures in zip(self.windings, self._temperatures):
            self.variables += [*temperatures, *winding.variables]
        self.variables += self._voltages

    def sense(self, motors: MotorState) -> None:
        self.motors, now = motors, self._steady_clock()
        self._advance(motors.time)
        answered = [not math.isnan(position) for position in motors.position.tolist()]
        self._heard = [now if answer else heard for answer, heard in zip(answered, self._heard)]
        self._judge_outage(all(answered))
        if joint := self._stall_detector.stalled(motors):
            self._trip_on("stall", joint, "is blocked")
        for winding, current in zip(self.windings, motors.current.tolist()):
            self._feel_current(winding, current)
        for variables, degrees in zip(self._temperatures, motors.temperature.tolist()):
            for variable in variables:
                variable.read(self.time, degrees)
        if volts := [volts for volts in motors.voltage.tolist() if not math.isnan(volts)]:
            self._voltages[0].read(self.time, min(volts))
            self._voltages[1].read(self.time, statistics.median_low(volts))
        if all(answered) and not any(bits & TRIPS for bits in motors.faults):
            self._forgiven_until = -math.inf  # the old trip has cleared, so the next is a new one
        self._judge_faults(motors.faults)

    def admit(
        self,
        names: Sequence[str],
        times: Sequence[float],
        points: Sequence[Sequence[float]],
        floor: float,
        by_executor: bool = False,
    ) -> Trajectory:
        """The command as the driver may have it, or the reason why not."""
        if self.motors is None or self.pain.reflex is not Reflex.NONE:
            raise InputError(self.pain.explanation)
        trajectory = checked_trajectory(names, times, points, self.motors.goal, floor)
        self._note_commander(by_executor)
        self._forgiven_until = min(self._forgiven_until, self.time + _TIME_TO_CLEAR)
        return trajectory

    def resume(self) -> None:
        super().resume()
        if self.motors is None or any(bits & TRIPS for bits in self.motors.faults):
            self._forgiven_until = math.inf

    def _verdict(self) -> Pain | None:
        motors = self.motors
        # Resting is a motion, so any reason to hold comes first. Going limp is not, and beats them all.
        return (
            self._breached(Reflex.RELAX)
            or self.latch
            or self._trip
            or self._fault
            or self._silence()
            or self._breached(Reflex.HOLD)
            or (_UNCONFIRMED if motors and not motors.confirmed else None)
            or self._breached(Reflex.REST)
            or self._abandoned(bool(motors and motors.busy))
        )

    def _silence(self) -> Pain | None:
        if not self._silent(oldest := min(self._heard)):
            return None
        return silence("" if self._silent(max(self._heard)) else NAMES[self._heard.index(oldest)], "the arm")

    def _judge_outage(self, all_answered: bool) -> None:
        """Somebody may have cut the power to stop the arm, and must not be surprised when it returns."""
        if all_answered:
            self._all_answered = self.time
        elif self.time - self._all_answered > _LONGEST_OUTAGE and not self.latch:
            text = f"A servo stopped answering: check the power supply and the cables, then {RESUME}."
            self.latch = Pain(0, "stale", "", text, Reflex.HOLD, latched=True)

    def _judge_faults(self, faults: tuple[int, ...]) -> None:
        self._faults.append(faults)
        self._fault = None
        for name, first, second, third in zip(NAMES, *self._faults) if any(faults) else ():
            if third & TRIPS and self.time > self._forgiven_until and not self.latch:
                text = f"{name} has cut out on {fault_names(third & TRIPS)}: free it, then {RESUME}."
                self.latch = Pain(1, "fault", name, text, Reflex.HOLD, latched=True)
            elif bits := first & second & third & ~TRIPS:
                text = (
                    f"{name} reports {fault_names(bits)} trouble: check its load and supply, and switch it off and on."
                )
                self._fault = Pain(1, "fault", name, text, Reflex.HOLD)


def _temperatures(name: str, settings: SafetySettings) -> list[Variable]:
    cool, rest, stop = settings.resume_temperature, settings.rest_temperature, settings.stop_temperature
    return [
        Variable("temperature", name, "C", bounds, reflex, f"reached {bounds.limit:.0f} C: it rests until {cool:.0f} C")
        for bounds, reflex in ((Range(cool, rest, cool), Reflex.REST), (Range(rest, stop, cool), Reflex.RELAX))
    ]
