"""The watchdog of a Create 2, which also feels currents, bumps and cliffs, and sees to its own charging."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from anticipatory_learning.devices.base_state import CLIFF_SENSORS, STILL, BaseState, Supply, Velocity
from anticipatory_learning.devices.open_interface import BEAMS
from anticipatory_learning.errors import InputError
from anticipatory_learning.safety.base_watchdog import WHEELS, BaseWatchdog
from anticipatory_learning.safety.pain import Pain, Reflex
from anticipatory_learning.safety.settings import BaseLimits, BodySettings, SafetySettings
from anticipatory_learning.safety.trail import Trail
from anticipatory_learning.safety.variables import Winding
from anticipatory_learning.safety.wheel_stall import WheelStall

_REVERSE, _CREEP = 0.1, 0.03  # m/s
_FROM_A_BUMP, _FROM_A_CLIFF, _FROM_THE_DOCK = 0.03, 0.08, 0.2  # m
_RESPONSE, _FLINCH, _SLIP, _LONGEST_RETREAT, _SHUN, _CONTACT = 0.03, 0.15, 1.0, 6.0, 60.0, 60.0  # s
_INRUSH, _FRUITLESS_SEARCH, _OWN_SEARCH, _ABANDONED = 0.3, 30.0, 60.0, 1.0  # s
_LIFTED = Pain(1, "lifted", "", "A wheel is off the ground: put the robot back on the floor.", Reflex.HOLD)
_SENT_HOME = Pain(0, "dock", "", "Going to the dock on request.", Reflex.GO_CHARGE)
_UNDOCKING = Pain(0, "dock", "", "Leaving the dock.", Reflex.BACK_OFF)
_STRANDED = Pain(1, "cliff", "", "The robot is at a drop, with unknown ground behind it: move it by hand.", Reflex.HOLD)
_ASLEEP = "The robot has fallen silent on its charger, and does not wake: press Clean, and check the cable."
_NO_CONTACT = "The robot is on its charger, but no current flows: check the dock's supply and contacts."


class _Retreat(NamedTuple):
    pain: Pain
    begins: float
    until_travel: float


class CreateWatchdog(BaseWatchdog):
    docks = True

    def __init__(
        self, settings: SafetySettings, limits: BaseLimits, steady_clock: Callable[[], float], latch: Pain | None = None
    ) -> None:
        super().__init__(settings, limits, BodySettings(), steady_clock, latch)
        self._stalls = [WheelStall(limits, _RESPONSE, limits.wheel_stall_time) for _ in WHEELS]
        self.windings = [Winding(n, limits.wheel_rated_current, limits.wheel_most_current, settings) for n in WHEELS]
        self.variables += [variable for winding in self.windings for variable in winding.variables[:2]]
        self._trail = Trail()
        self._retreat: _Retreat | None = None
        self._overcharge: Pain | None = None
        self._overcharged_at = self._eased_at = self._gripped_at = self._fed_at = self._forages_until = -math.inf
        self._hopeful_at = math.inf
        self._sent_home = self._rescued = False
        self.refusal = ""
        """Why the present command is not followed, where no reflex says so."""

    @property
    def missing(self) -> list[str]:
        return []

    def sense(self, state: BaseState) -> None:
        earlier, trip = self.state or BaseState(), self._trip
        if self._silent(self._heard) or state.running_time < earlier.running_time:
            self._trail.forget()
            self._gripped_at = self._fed_at = state.running_time
            if not state.docked or state.running_time < earlier.running_time:  # leaving a dock can silence it
                self._retreat = None
        super().sense(state)
        self._trail.follow(state)
        self._health.read(self.time, state.battery)
        self._feel_wheels(state)
        if self._trip and not trip:
            self._retreat = None
            if state.left_command > 0 < state.right_command:
                self._back_off(self._trip, _FROM_A_BUMP, self._settings.trip_pause)
        if not state.seeking:  # the robot's own search avoids these, and leaves it to nobody else
            self._feel_obstacles(state, earlier)
        self._mind_charger(state)
        if (retreat := self._retreat) and self.time >= retreat.begins:
            far_enough = _travel(state) <= retreat.until_travel or self.time > retreat.begins + _LONGEST_RETREAT
            if far_enough or self._reversing(state, Velocity(-_REVERSE)) == STILL:
                self._retreat = None

    def command(self, velocity: Velocity) -> None:
        super().command(velocity)
        if self._rescued and self._wish != STILL and self.pain.reflex is Reflex.NONE:
            self.undock()  # a reflex brought it here, so its behaviour may not know the way out

    def dock(self) -> None:
        self._require_freedom(Reflex.GO_CHARGE)
        self._sent_home = True

    def undock(self) -> None:
        """Also calls off a search for the dock that was asked for."""
        self._sent_home = False
        self._require_freedom(Reflex.NONE)
        self._rescued = False
        if self.state and self.state.plugged_in:
            raise InputError("The charger's cable is plugged in: pull it out first.")
        if self.state and self.state.docked:
            self._back_off(_UNDOCKING, _FROM_THE_DOCK)

    def stop(self) -> None:
        super().stop()
        self._sent_home, self._retreat = False, None

    def velocity(self, pain: Pain) -> Velocity:
        state, self.refusal = self.state, ""
        if state is None:
            return STILL
        if state.plugged_in:
            self.refusal = "The charger's cable is plugged in."
            return STILL
        if pain.reflex in (Reflex.BACK_OFF, Reflex.LEAVE_CHARGER):
            return self._reversing(state, Velocity(-_REVERSE)) if self._retreat and not self._held() else STILL
        wish = super().velocity(pain)
        if wish == STILL:
            return STILL
        if state.docked or state.cliffs:
            place = "On the dock" if state.docked else "At a drop"
            wish, self.refusal = Velocity(min(wish.speed, 0)), f"{place} the robot moves only straight back."
        elif state.bumpers and wish.speed > 0:
            wish, self.refusal = Velocity(0, wish.turn), "The bumper is pressed."
        if wish.speed < 0 and (wish := self._reversing(state, wish)) == STILL:
            self.refusal = "Nothing senses a drop behind, so the robot reverses only the way that it has just come."
        return wish

    def _reversing(self, state: BaseState, wish: Velocity) -> Velocity:
        for most in (min(_REVERSE, self._limits.max_speed), _CREEP):
            share = min(most / -wish.speed, 1)
            if self._trail.allows(state, slowed := Velocity(wish.speed * share, wish.turn * share)):
                return slowed
        return STILL

    def _require_freedom(self, allowed: Reflex) -> None:
        if (pain := self.pain).reflex not in (Reflex.NONE, allowed):
            raise InputError(pain.explanation)

    def _feel_wheels(self, state: BaseState) -> None:
        self._feel_current(self.windings[0], state.left_current)
        self._feel_current(self.windings[1], state.right_current)
        if state.overcurrent:
            self._trip_on("current", WHEELS[not state.overcurrent & 1], "is overloaded")
        if not min(state.left_current, state.right_current) > self._limits.wheel_rated_current:
            self._eased_at = self.time
        elif self.time - self._eased_at > _INRUSH:  # it may be pushing something, on wheels that slip
            self._trail.forget()
        if not state.slipping:
            self._gripped_at = self.time
        elif self.time - self._gripped_at >= _SLIP:
            self._trip_on("stall", "base", "spins its wheels without moving")

    def _feel_obstacles(self, state: BaseState, earlier: BaseState) -> None:
        if state.cliffs and (not earlier.cliffs or earlier.seeking):
            side = CLIFF_SENSORS[(state.cliffs & 15).bit_length() - 1]
            self._back_off(Pain(1, "cliff", side, f"There is a drop at the {side}."), _FROM_A_CLIFF, _FLINCH)
        elif state.bumpers and not earlier.bumpers and not state.docked:
            side = ("left", "right", "front")[(state.bumpers & 3) - 1]
            self._trail.doubt()
            self._back_off(Pain(0.5, "bump", side, f"The robot has bumped its {side}."), _FROM_A_BUMP, _FLINCH)

    def _back_off(self, pain: Pain, distance: float, after: float = 0.0) -> None:
        if self.state and not self.latch:
            reflex = Reflex.LEAVE_CHARGER if pain.reflex is Reflex.LEAVE_CHARGER else Reflex.BACK_OFF
            self._retreat = _Retreat(replace(pain, reflex=reflex), self.time + after, _travel(self.state) - distance)

    def _mind_charger(self, state: BaseState) -> None:
        on_charger = state.on_charger
        if on_charger and (danger := self._health.overcharge):
            self._overcharge, self._overcharged_at = replace(danger, reflex=Reflex.LEAVE_CHARGER), self.time
        elif not 0 <= self.time - self._overcharged_at < _SHUN:
            self._overcharge = None
        if self._overcharge and state.docked and not self._retreat:
            self._back_off(self._overcharge, _FROM_THE_DOCK)
        self._sent_home &= not on_charger
        self._rescued = state.docked and (self._rescued or self._breached(Reflex.GO_CHARGE) is not None)
        if state.battery.supply is not Supply.WAITING:
            self._fed_at = self.time
        elif state.docked and self.time - max(self._fed_at, self._forages_until) > _CONTACT:
            self._forages_until = self.time + self._limits.foraging_time
        beams = (state.infrared, state.infrared_left, state.infrared_right)
        if not state.seeking or any(character in BEAMS for character in beams):
            self._hopeful_at = self.time
        elif self.time - self._hopeful_at > _FRUITLESS_SEARCH:  # a wall may hold up the robot's own search for good
            self._hopeful_at, self._forages_until = self.time, self.time + min(self._limits.foraging_time, _OWN_SEARCH)
        if state.battery.supply is Supply.CHARGING or self._forages_until - self.time > self._limits.foraging_time + 1:
            self._forages_until = -math.inf

    def _silence(self) -> Pain | None:
        pain = super()._silence()
        asleep = pain and self.state and self.state.on_charger
        return replace(pain, explanation=_ASLEEP) if pain and asleep else pain

    def _held(self) -> Pain | None:
        return self.latch or self._trip or self._silence() or (_LIFTED if self.state and self.state.lifted else None)

    def _hunger(self, state: BaseState) -> Pain | None:
        driven = state.docked or self._steady_clock() - self._commanded_at < _ABANDONED
        spared = state.battery.supply is Supply.FULL or (self.time < self._forages_until and driven and not self.latch)
        hunger = None if spared else self._breached(Reflex.GO_CHARGE)
        if hunger and self.time - self._fed_at > _CONTACT:
            return replace(hunger, explanation=_NO_CONTACT)
        return hunger or (_SENT_HOME if self._sent_home else None)

    def _verdict(self) -> Pain | None:
        state, retreat = self.state, self._retreat
        if state is None:
            return self._held()
        leaving = retreat and retreat.pain.reflex is Reflex.LEAVE_CHARGER
        flat, hunger = self._breached(Reflex.RELAX), self._hunger(state)
        # Holding off a charger drains the pack, so a flat one is let have a little unless it is hot.
        may_charge = flat and not self._health.hot
        if self._overcharge and (state.on_charger or leaving) and not may_charge:
            return self._overcharge
        if flat:
            return flat
        stranded = (
            state.cliffs
            and not state.seeking
            and not state.lifted
            and self._reversing(state, Velocity(-_CREEP)) == STILL
        )
        if hunger and (self.latch or stranded):  # it may not go to charge, so it had better sleep
            return replace(self.latch or _STRANDED, reflex=Reflex.RELAX)
        if pain := self._held() or self._breached(Reflex.REST):
            return pain
        if retreat:
            return retreat.pain if self.time >= retreat.begins else replace(retreat.pain, reflex=Reflex.HOLD)
        if hunger:
            return replace(self._overcharge, reflex=Reflex.REST) if self._overcharge else hunger
        return _STRANDED if stranded else None


def _travel(state: BaseState) -> float:
    return (state.left_travel + state.right_travel) / 2
