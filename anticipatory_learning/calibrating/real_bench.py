"""A real arm on its port, and a camera that a thread keeps reading."""

import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

from anticipatory_learning.calibrating.guarded_arm import Wiring
from anticipatory_learning.devices import sts3215
from anticipatory_learning.devices.calibration import read_calibration
from anticipatory_learning.devices.link import Link
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.settings import CONTROL_PERIOD, ArmSettings, LinkSettings
from anticipatory_learning.vision.frames import Picture

Grab = Callable[[], tuple[float, Picture] | None]
"""Waits a little for the next picture, and returns its age in seconds with it."""


class RealBench:
    def __init__(self, values: Mapping[str, Any], grab: Grab) -> None:
        settings = ArmSettings.pick(values)
        calibration = read_calibration(settings.calibration)
        self._link = Link(LinkSettings.pick(values), sts3215.BAUD_RATE, settings.reply_timeout)
        self.wiring = Wiring(ServoBus(self._link), calibration, self._wait)
        self._due = time.monotonic()
        self._newest: tuple[float, Picture | None] = 0.0, None
        self._closing = threading.Event()
        self._reader = threading.Thread(target=self._read, args=[grab], daemon=True)
        self._reader.start()

    def picture(self, since: float) -> Picture | None:
        came, picture = self._newest
        return picture if came >= since else None

    def close(self) -> None:
        self._link.close()
        self._closing.set()
        self._reader.join(2)

    def _wait(self, last_words: list[bytes]) -> float:
        self._link.entrust(last_words)
        self._due = max(self._due + CONTROL_PERIOD, time.monotonic())
        time.sleep(max(self._due - time.monotonic(), 0))
        return time.monotonic()

    def _read(self, grab: Grab) -> None:
        while not self._closing.is_set():
            if grabbed := grab():
                self._newest = time.monotonic() - grabbed[0], grabbed[1]
