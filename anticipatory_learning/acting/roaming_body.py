"""A Create 2 under continuous control, whose life is cut into action-perception pairs."""

from collections.abc import Callable, Sequence

import numpy as np

from anticipatory_learning.acting.roaming_senses import RoamingSenses
from anticipatory_learning.brain.controller import Actions
from anticipatory_learning.compiled import Array
from anticipatory_learning.devices.base_state import STILL, BaseState, Supply, Velocity
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.sample import DOCK, EXTERNAL, INTERNAL, PERIOD, Sample

CONTROL_PERIOD = 0.045
TOP_SPEED, TOP_TURN = 0.2, 1.5
_LONGEST = {"dock": 40.0, "undock": 8.0}  # s
_OUT_OF_THE_BEAMS, _UNHEEDED = 6.0, 1.0  # s
_CREEP, _PRESSING = 0.03, 0.5  # m/s; pain
_AT_REST = (Reflex.NONE, Reflex.GO_CHARGE)
_HURTS = ("bump", "cliff", "stall", "current", "heat")
_BEAMS, _DOCKED = EXTERNAL.index("beams"), EXTERNAL.index("docked")


def _effect(senses: Array, actions: Array) -> Array:
    """Docking means nothing outside the beams, and steering nothing on the dock or on the way onto it."""
    dock = actions[:, 2] * np.maximum(senses[:, _BEAMS], senses[:, _DOCKED])
    return np.column_stack([actions[:, :2] * (1 - np.maximum(dock, senses[:, _DOCKED]))[:, np.newaxis], dock])


ACTIONS = Actions.of((0.0, TOP_SPEED, False), (-TOP_TURN, TOP_TURN, False), (0, 1, True))._replace(effect=_effect)
"""Speed, turn, and whether to be on the dock."""


class RoamingBody:
    """`order` asks the watchdog to "dock" or "undock". Either is one long action, which the robot finishes itself."""

    def __init__(self, order: Callable[[str], None], sees_light: bool = False) -> None:
        self._order, self._sees_light = order, sees_light
        self.senses, self.pain = RoamingSenses(), Pain(reflex=Reflex.HOLD)
        self.yielding = False
        """Set while somebody else commands the robot."""
        self._internal = [0.0] * len(INTERNAL)
        self._before: tuple[float, ...] = ()
        self._action: tuple[float, ...] = ()
        self._errand, self._ticks = "", 0
        self._began = self._sampled_at = self._in_beams_at = self._worst = 0.0
        self._own = False

    def sense(self, state: BaseState) -> None:
        self.senses.read(state)

    def feel(self, pain: Pain) -> None:
        inrush = pain.cause == "current" and pain.reflex is Reflex.NONE  # every start aches a little
        if pain.cause in _HURTS and self.pain.reflex is Reflex.NONE and not inrush:
            self._worst = max(self._worst, pain.level)
            if pain.cause == "stall":
                self.senses.blocked()
        elif pain.reflex is not Reflex.NONE and not self._worst and pain.cause != "dock":
            self._own = False
        self.pain = pain

    @property
    def external(self) -> list[float]:
        return [*self.senses.external(), *self.senses.light * self._sees_light]

    @property
    def perception(self) -> tuple[float, ...]:
        return (*self.external, *self._internal)

    @property
    def between_actions(self) -> bool:
        return not self._action

    def act(self, action: Sequence[float]) -> Velocity:
        """A sample records the mean action. Only its first can dock or undock."""
        senses, (speed, turn, dock) = self.senses, action
        free = self.pain.reflex is Reflex.NONE and not self.yielding and not senses.state.plugged_in
        if self.between_actions:
            self._before, self._action, self._own = self.perception, (speed, turn, float(dock > 0.5)), free
            self._began, self._in_beams_at, self._worst = senses.time, senses.time, 0.0
            senses.gained, senses.touched, self._ticks = 0.0, False, 0
            if free and senses.state.docked != (dock > 0.5) and (senses.state.docked or senses.hears(DOCK)):
                self._errand = "undock" if senses.state.docked else "dock"
                self._order(self._errand)
        self._own &= not self.yielding
        if free and not self._errand:
            if senses.state.bumpers and speed > _CREEP and not senses.state.docked:  # the watchdog refuses this
                self._worst = max(self._worst, _PRESSING)
            self._ticks += 1
            means = (mean + (part - mean) / self._ticks for mean, part in zip(self._action, (speed, turn)))
            self._action = (*means, self._action[2])
        return Velocity(speed, turn) if free and not self._errand and not senses.state.docked else STILL

    def sample(self) -> Sample | None:
        """One every period. Those in the middle of docking tell only of the place."""
        senses = self.senses
        if not self._action or senses.time - self._sampled_at < PERIOD - CONTROL_PERIOD / 2:
            return None
        self._sampled_at, action, ended = senses.time, self._action, self._errand_over()
        if ended:
            progress = senses.gained / TOP_SPEED / max(senses.time - self._began, PERIOD)
            self._internal = [min(max(progress, -1), 1), senses.feeding, float(senses.touched)]
            self._action, self._errand = (), ""
        hungry = (
            self.pain.reflex in _AT_REST
            and not self._errand
            and senses.state.docked
            and senses.state.battery.supply in (Supply.CHARGING, Supply.WAITING)
        )
        ages = senses.ages
        place = senses.place()
        parts = self._before, action, self.perception, place, self._worst * ended, self._own and ended, hungry
        return Sample(*parts, tuple(ages), tuple(ages.values()))

    def _errand_over(self) -> bool:
        senses, state, errand = self.senses, self.senses.state, self._errand
        taken = senses.time - self._began
        unheeded = self.pain.cause != "dock" and taken > _UNHEEDED and not state.docked
        if errand != "dock":
            return not errand or unheeded or taken > _LONGEST[errand]
        self._in_beams_at = senses.time if senses.hears(DOCK) else self._in_beams_at
        if state.docked:
            return state.battery.supply is not Supply.WAITING or taken > _UNHEEDED
        if given_up := unheeded or taken > _LONGEST[errand] or senses.time - self._in_beams_at > _OUT_OF_THE_BEAMS:
            self._order("undock")
        return given_up
