"""The base driver's core: keeps a Create 2 awake, streaming, and in the right mode to drive or to charge."""

import math
from collections.abc import Callable
from enum import Enum, auto
from typing import Protocol

from anticipatory_learning.devices import open_interface as oi
from anticipatory_learning.devices.base_senses import BaseSenses
from anticipatory_learning.devices.base_state import STILL, BaseState, Velocity
from anticipatory_learning.devices.open_interface import Mode, Opcode
from anticipatory_learning.safety.pain import Reflex

_START = bytes([Opcode.START])
_PADDING = bytes(4)  # ends a command that lost a byte, which would otherwise swallow ours
_REPEAT, _STRAY, _LINGER, _REMIND, _GAVE_UP = 4, 12, 20, 64, 2000  # frames
_RETRY, _WAKE_AFTER, _SULK = 0.5, 1.0, 15.0  # s; a change of mode on a charger can silence it for long
_PULSE, _PULSE_EVERY, _PULSE_RETRY = 1.0, 20.0, 3.0  # s; three short pulses would change the baud rate
_NUDGE_EVERY = 30.0  # s
_ABANDONED = 60.0  # s without a watchdog, after which the robot may sleep
_DRIVEN = (Reflex.NONE, Reflex.BACK_OFF, Reflex.LEAVE_CHARGER)


class Line(Protocol):
    def write(self, data: bytes, /) -> object: ...
    def pulse(self, low: bool, /) -> None: ...


class _Intent(Enum):
    DRIVE = auto()
    SEEK = auto()
    PASSIVE = auto()


class Base:
    """Give it every byte that arrives, and call `tick` often. Nothing is acknowledged, so it is checked."""

    def __init__(self, line: Line, steady_clock: Callable[[], float], timeout: float, nudge: bool = True) -> None:
        self._line, self._steady_clock, self._timeout, self._nudge = line, steady_clock, timeout, nudge
        self.reader, self._senses = oi.StreamReader(), BaseSenses()
        self.state: BaseState | None = None
        self.mode = Mode.OFF
        self.streaming = False
        self._mode_offset: int | None = None
        self._reflex, self._velocity = Reflex.HOLD, STILL
        self._reflex_at = self._frame_at = self._nudged_at = steady_clock()
        self._velocity_at = self._greeted_at = self._pulsed_at = self._mode_set_at = -math.inf
        self._pulsing = self._safe_fails = False
        self._intent: _Intent | None = None
        self._unheeded = _REPEAT
        self._asked_at: int | None = None
        self._told_at = self._leaving_until = self._rolling_for = self._standing_for = 0

    @property
    def on_charger(self) -> bool:
        return bool(self.state and self.state.on_charger)

    @property
    def watched(self) -> bool:
        return self._steady_clock() - self._reflex_at <= self._timeout

    @property
    def last_words(self) -> list[bytes]:
        """What leaves the robot standing and able to charge, unless charging is what it must not do."""
        if self._reflex is Reflex.LEAVE_CHARGER and self.on_charger:
            return [bytes([Opcode.FULL if self._safe_fails else Opcode.SAFE]) + oi.drive(0, 0), oi.drive(0, 0)]
        if self.on_charger and self._intent is _Intent.PASSIVE and self.mode is Mode.PASSIVE:
            return [oi.PAUSE_STREAM]
        return [oi.HALT, _PADDING + oi.HALT, oi.PAUSE_STREAM + _START]

    def obey(self, reflex: Reflex) -> None:
        self._reflex, self._reflex_at = reflex, self._steady_clock()
        if reflex not in _DRIVEN:
            self._velocity = STILL
        self._steer()

    def drive(self, velocity: Velocity) -> None:
        self._velocity = velocity if all(map(math.isfinite, velocity)) else STILL
        self._velocity_at = self._steady_clock()
        self._steer()

    def receive(self, data: bytes) -> list[BaseState]:
        states = []
        for sensors in self.reader.feed(data):
            if self._unheeded:  # a stream that was already running may show the mode from before our Start
                self._unheeded -= self._greeted_at > -math.inf
                continue
            self.state = self._senses.read(sensors, self._intent is _Intent.SEEK)
            states.append(self.state)
            self._note_mode(sensors.mode)
            rolling = self._senses.left.counts or self._senses.right.counts
            self._rolling_for, self._standing_for = (
                (self._rolling_for + 1, 0) if rolling else (0, self._standing_for + 1)
            )
        if states:
            self.streaming, self._frame_at = True, self._steady_clock()
            self._steer()
        return states

    def tick(self) -> None:
        now = self._steady_clock()
        if self.streaming and now - self._frame_at > self._timeout:
            self._lose_stream()
        if not self.streaming and now - self._greeted_at >= _RETRY:
            self._greeted_at = now
            halt = self._halt() if now - self._frame_at < _WAKE_AFTER else _PADDING
            self._line.write(halt + _START * (now - self._mode_set_at > _SULK) + oi.START_STREAM)
        self._keep_awake(now)
        self._steer()

    def _halt(self) -> bytes:
        """On a charger the mode is left alone, since a change of it may be why the robot is silent."""
        return _PADDING + (oi.drive(0, 0) if self.on_charger or not self.state else oi.HALT)

    def _lose_stream(self) -> None:
        self._line.write(self._halt())
        self.streaming, self._greeted_at = False, self._steady_clock()
        if not self.on_charger:
            self._intent = None
        for wheel in (self._senses.left, self._senses.right):
            wheel.drive(0)
            wheel.lose_count()

    def _note_mode(self, reported: int) -> None:
        """Some robots report every mode one too high. The first frame follows a Start, so its mode is known."""
        if self._mode_offset is None or reported in (Mode.PASSIVE, Mode.FULL + 1):
            self._mode_offset = int(reported > Mode.PASSIVE)
        self.mode = Mode(min(max(reported - self._mode_offset, Mode.OFF), Mode.FULL))

    def _keep_awake(self, now: float) -> None:
        fed = bool(self.state and self.state.battery.current > 0)
        needed = fed or not self._may_sleep()
        if not (self.on_charger and self._intent is _Intent.PASSIVE and self._nudge and needed):
            self._nudged_at = now
        elif now - self._nudged_at >= _NUDGE_EVERY and self.streaming and self.watched:
            self._nudged_at = now  # the pulse fails on many cables, and a robot that sleeps charges unwatched
            self._line.write(bytes([Opcode.SAFE]) + _START)
        since = now - self._pulsed_at
        if self._pulsing:
            if since >= _PULSE:
                self._pulsing = False
                self._line.pulse(False)
        elif needed:
            lost = not self.streaming and now - self._frame_at > _WAKE_AFTER
            if since >= _PULSE_RETRY if lost else since >= _PULSE_EVERY and self.mode is Mode.PASSIVE:
                self._pulsing, self._pulsed_at = True, now
                self._line.pulse(True)

    def _may_sleep(self) -> bool:
        """Safe mode never sleeps, and would run the battery flat."""
        return self._reflex is Reflex.RELAX or self._steady_clock() - self._reflex_at > _ABANDONED

    def _wanted_speeds(self, state: BaseState) -> tuple[int, int]:
        fresh = self._steady_clock() - self._velocity_at <= self._timeout
        if self._velocity == STILL or self._reflex not in _DRIVEN or not fresh or not self.watched or state.lifted:
            return 0, 0
        speed, turn = (min(max(part, -100), 100) for part in self._velocity[:2])
        left, right = Velocity(speed, turn).wheels
        # Asking for Safe again would undo the robot's own cliff stop, and Full has none.
        if (state.cliffs or self.on_charger) and not left == right < 0:
            return 0, 0
        scale = min(1000, oi.TOP_SPEED / max(abs(left), abs(right), 1e-3))
        return round(left * scale), round(right * scale)

    def _steer(self) -> None:
        if not (self.streaming and self.state):
            return
        left, right, frames = self._senses.left, self._senses.right, self._senses.frames
        wanted = self._wanted_speeds(self.state)
        speeds = left.allowed(wanted[0]), right.allowed(wanted[1])
        if speeds != wanted or (self.on_charger and self.mode <= Mode.PASSIVE):
            speeds = 0, 0
        intent, earlier = self._choose(any(wanted)), self._intent
        # Every byte sent is a risk, since one flipped bit makes another command.
        obeyed = intent is _Intent.DRIVE and self.mode is Mode.SAFE and left.as_told and right.as_told
        due = frames - self._told_at >= (_REMIND if obeyed else _REPEAT)
        if intent is earlier and speeds == (left.command, right.command) and not due:
            return
        self._intent, self._told_at = intent, frames
        left.drive(speeds[0])
        right.drive(speeds[1])
        if intent is not _Intent.DRIVE or not self.on_charger:
            self._asked_at, self._safe_fails = None, False
        if intent is _Intent.DRIVE:
            # A command that lost a byte would take a wild speed from what follows, so a second one sets it right.
            self._line.write(self._active_mode(earlier) + oi.drive(*speeds) + oi.RESUME_STREAM + oi.drive(*speeds))
        elif intent is _Intent.SEEK:
            self._seek(earlier)
        else:
            self._go_passive(earlier)

    def _choose(self, moving: bool) -> _Intent:
        if self.on_charger:  # it charges in Passive alone
            if moving or self._reflex is Reflex.LEAVE_CHARGER:
                self._leaving_until = self._senses.frames + _LINGER
            return _Intent.DRIVE if self._senses.frames < self._leaving_until else _Intent.PASSIVE
        if self._reflex is Reflex.GO_CHARGE and self.watched:
            return _Intent.SEEK
        return _Intent.PASSIVE if self._may_sleep() else _Intent.DRIVE

    def _active_mode(self, earlier: _Intent | None) -> bytes:
        """Full is used only on a charger that has been seen to throw the robot out of Safe."""
        if not self.on_charger:
            futile = self.mode is Mode.SAFE or bool(self.state and self.state.lifted)
            return bytes([Opcode.SAFE]) * (earlier is not _Intent.DRIVE or not futile)
        asked_at, frames = self._asked_at, self._senses.frames
        if asked_at is not None and (self.mode > Mode.PASSIVE or frames - asked_at < _REPEAT):
            return b""
        self._safe_fails, self._asked_at, self._mode_set_at = asked_at is not None, frames, self._steady_clock()
        return bytes([Opcode.FULL if self._safe_fails else Opcode.SAFE])

    def _seek(self, earlier: _Intent | None) -> None:
        """A second Seek Dock would pause the first, so any search is ended before one begins."""
        if earlier is not _Intent.SEEK or self._standing_for > _GAVE_UP:
            self._standing_for = 0
            self._senses.left.hand_over()
            self._senses.right.hand_over()
            self._line.write(oi.HALT + bytes([Opcode.SEEK_DOCK]))

    def _go_passive(self, earlier: _Intent | None) -> None:
        if earlier is not _Intent.PASSIVE:
            self._rolling_for = 0
            if earlier is _Intent.DRIVE or not self.on_charger:
                self._line.write(oi.HALT)
        elif self._rolling_for > _STRAY:  # a button, or noise on the line, has set it off
            self._rolling_for = 0
            self._line.write(oi.HALT)
        elif self.mode is not Mode.PASSIVE:
            self._line.write(oi.drive(0, 0) + _START)
