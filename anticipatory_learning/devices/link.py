"""A driver's end of the wire: it outlives an unplugged cable, and keeps a stopper standing by."""

import contextlib
import math
import termios
import time
from collections.abc import Callable

import serial

from anticipatory_learning.devices.serial_port import open_port
from anticipatory_learning.devices.settings import LinkSettings
from anticipatory_learning.devices.stopper import Stopper
from anticipatory_learning.errors import DeviceError

_RETRY = 0.5  # s


class Link:
    """While the port is broken, writes are lost and reads return nothing, as with a cut wire."""

    def __init__(self, settings: LinkSettings, baud_rate: int, read_timeout: float) -> None:
        self._settings, self._baud_rate, self._read_timeout = settings, baud_rate, read_timeout
        self._port: serial.Serial | None = None
        self._stopper: Stopper
        self._tried_at = -math.inf
        self.trouble = ""
        self._open()

    @property
    def descriptor(self) -> int | None:
        return self._port.fileno() if self._port else None

    def write(self, data: bytes) -> int | None:
        return self._use(lambda port: port.write(data), None)

    def read(self, size: int) -> bytes:
        return self._use(lambda port: port.read(size), b"")

    def reset_input_buffer(self) -> None:
        self._use(lambda port: port.reset_input_buffer(), None)

    def pulse(self, low: bool) -> None:
        """A Create 2's wake-up pin hangs on RTS or on DTR, or on neither, depending on the cable."""
        with contextlib.suppress(OSError):
            if self._port:
                self._port.rts = self._port.dtr = not low

    def entrust(self, last_words: list[bytes]) -> None:
        """These are written when this process ends, however it does, or when it stops calling this."""
        if self._port and not self._stopper.entrust(last_words):
            self._stopper.dismiss()
            self._stopper = Stopper(self._port.fileno(), self._settings.watchdog_timeout)
            self._stopper.entrust(last_words)

    def mend(self) -> bool:
        """True if the port has just been opened again."""
        if self._port or time.monotonic() - self._tried_at < _RETRY:
            return False
        self._tried_at = time.monotonic()
        with contextlib.suppress(DeviceError, OSError, termios.error):
            self._open()
        return self._port is not None

    def close(self, trouble: str = "") -> None:
        port, self._port, self.trouble = self._port, None, trouble
        if port:
            self._stopper.dismiss()
            with contextlib.suppress(OSError):
                port.close()

    def _open(self) -> None:
        port = open_port(self._settings.port, self._baud_rate, self._read_timeout)
        self._stopper = Stopper(port.fileno(), self._settings.watchdog_timeout)
        self._port, self.trouble = port, ""

    def _use[T](self, action: Callable[[serial.Serial], T], otherwise: T) -> T:
        try:
            return action(self._port) if self._port else otherwise
        except (OSError, termios.error):
            self.close(
                f"Port {self._settings.port} has failed, so no stop can reach the robot: "
                "plug its cable back in, or switch it off."
            )
            return otherwise
