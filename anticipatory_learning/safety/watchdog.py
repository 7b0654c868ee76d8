"""The watchdog's core: turns telemetry into pain and a reflex."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from anticipatory_learning.devices.motor_state import MotorState
from anticipatory_learning.devices.so101 import NAMES
from anticipatory_learning.devices.sts3215 import Fault
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.safety.stall import StallDetector

_STALL_MEMORY, _LONGEST_OUTAGE = 60.0, 1.0  # s
_READINGS_TO_BELIEVE = 3  # servos do report the odd wild value
_RESUME = "run `anticipate resume` to carry on"
_STOPPED = Pain(0, "stop", "", f"Stopped on request: {_RESUME}.", Reflex.HOLD, latched=True)
_UNCONFIRMED = Pain(
    cause="unconfirmed",
    explanation="The arm stays still until you have checked joint directions and table height: "
    "follow docs/rig.md, then set confirmed: true.",
    reflex=Reflex.HOLD,
)


class Watchdog:
    """Stalls and heat run on the telemetry's robot time; silence on the steady clock."""

    def __init__(self, settings: SafetySettings, steady_clock: Callable[[], float], latch: Pain | None = None) -> None:
        self._settings, self._steady_clock = settings, steady_clock
        self.latch = latch
        self.motors: MotorState | None = None
        self._heard = np.full(len(NAMES), -math.inf)
        self._all_answered = math.inf
        self._recent: deque[MotorState] = deque(maxlen=_READINGS_TO_BELIEVE)
        self._stall_detector = StallDetector(settings)
        self._stall_times: deque[float] = deque(maxlen=settings.stalls_to_latch)
        self._stall: Pain | None = None
        self._heat: Pain | None = None
        self._fault: Pain | None = None

    def sense(self, motors: MotorState) -> None:
        self.motors = motors
        self._heard[~np.isnan(motors.position)] = self._steady_clock()
        self._recent.append(motors)
        self._judge_outage(motors)
        self._judge_stall(motors)
        if len(self._recent) == _READINGS_TO_BELIEVE:
            self._judge_heat()
            self._judge_faults()

    def stop(self) -> None:
        self.latch = _STOPPED

    def resume(self) -> None:
        self.latch = None
        self._stall_times.clear()

    @property
    def pain(self) -> Pain:
        """The gravest of what is wrong now."""
        unconfirmed = _UNCONFIRMED if self.motors and not self.motors.confirmed else None
        holds = [p for p in (self.latch, self._stall, self._fault, self._silence(), unconfirmed) if p]
        # Resting is a motion, so any reason to hold comes first. Going limp is not, and beats them all.
        if self._heat and (self._heat.reflex is Reflex.RELAX or not holds):
            return replace(self._heat, latched=self.latch is not None)
        return holds[0] if holds else Pain()

    def _silence(self) -> Pain | None:
        silent = self._steady_clock() - self._heard > self._settings.telemetry_timeout
        if not silent.any():
            return None
        joint = "" if silent.all() else NAMES[int(silent.argmax())]
        text = f"No telemetry from {joint or 'the arm'}: check the driver, the power supply and the cables."
        return Pain(0, "stale", joint, text, Reflex.HOLD)

    def _judge_outage(self, motors: MotorState) -> None:
        """Somebody may have cut the power to stop the arm, and must not be surprised when it returns."""
        if not np.isnan(motors.position).any():
            self._all_answered = motors.time
        elif motors.time - self._all_answered > _LONGEST_OUTAGE and not self.latch:
            text = f"A servo stopped answering: check the power supply and the cables, then {_RESUME}."
            self.latch = Pain(0, "stale", "", text, Reflex.HOLD, latched=True)

    def _judge_stall(self, motors: MotorState) -> None:
        joint = self._stall_detector.stalled(motors)
        times = self._stall_times
        if self._stall:
            if not times or not 0 <= motors.time - times[-1] < self._settings.stall_pause:
                self._stall = None
        elif joint:
            times.append(motors.time)
            self._stall = Pain(1, "stall", joint, f"{joint} is blocked: clear what is in its way.", Reflex.HOLD)
            if len(times) == times.maxlen and motors.time - times[0] < _STALL_MEMORY and not self.latch:
                text = f"{joint} keeps being blocked: clear what is in its way, then {_RESUME}."
                self.latch = replace(self._stall, explanation=text, latched=True)

    def _judge_heat(self) -> None:
        readings = np.array([motors.temperature for motors in self._recent])
        believed = np.nan_to_num(readings.min(axis=0), nan=-math.inf)
        joint, limits = int(believed.argmax()), self._settings
        degrees = float(believed[joint])
        if degrees >= limits.stop_temperature:
            reflex = Reflex.RELAX
        elif self._heat and not readings.max() < limits.resume_temperature:
            return
        elif degrees >= limits.rest_temperature:
            reflex = Reflex.REST
        else:
            self._heat = None
            return
        if not self._heat or self._heat.reflex is not reflex:
            text = (
                f"{NAMES[joint]} reached {degrees:.0f} C: the arm carries on below {limits.resume_temperature:.0f} C."
            )
            self._heat = Pain(1.0 if reflex is Reflex.RELAX else 0.5, "heat", NAMES[joint], text, reflex)

    def _judge_faults(self) -> None:
        self._fault = None
        for name, (first, second, third) in zip(NAMES, zip(*(motors.faults for motors in self._recent))):
            if bits := first & second & third:
                kinds = " and ".join(str(fault.name).lower() for fault in Fault if bits & fault) or "an unknown"
                text = f"{name} reports {kinds} trouble: check its load and supply, and switch it off and on."
                self._fault = Pain(1, "fault", name, text, Reflex.HOLD)
