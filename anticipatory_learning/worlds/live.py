"""Emulated robots that run at real speed behind a pseudo-terminal."""

import time
from collections.abc import Callable
from pathlib import Path

from anticipatory_learning.devices.open_interface import FRAME_PERIOD
from anticipatory_learning.worlds.create_emulator import CreateEmulator
from anticipatory_learning.worlds.pseudo_terminal import PseudoTerminal

_MOST_BEHIND = 0.1  # s that are caught up after a hiccup


class Live:
    """`advance` lets one period pass, and returns whatever the device sends unasked."""

    def __init__(
        self,
        answer: Callable[[bytes], bytes],
        advance: Callable[[], bytes | None],
        period: float,
        link: Path | None = None,
    ) -> None:
        self.terminal, self._advance, self._period = PseudoTerminal(answer, link), advance, period
        self._due = time.monotonic()

    def step(self) -> None:
        self._due = max(self._due + self._period, time.monotonic() - _MOST_BEHIND)
        while True:
            self.terminal.serve(self._due - time.monotonic())
            if time.monotonic() >= self._due:
                break
        if data := self._advance():
            self.terminal.send(data)


def live_create(emulator: CreateEmulator, link: Path | None = None) -> Live:
    def answer(data: bytes) -> bytes:
        emulator.line_baud_rate = live.terminal.baud_rate
        return emulator.answer(data)

    live = Live(answer, emulator.advance, FRAME_PERIOD, link)
    return live
