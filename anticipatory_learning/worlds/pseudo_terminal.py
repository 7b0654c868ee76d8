"""A pseudo-terminal with an emulated device at its far end."""

import contextlib
import os
import select
import termios
import time
import tty
from collections.abc import Callable
from pathlib import Path

from anticipatory_learning.errors import DeviceError

_BAUD_RATES = {getattr(termios, f"B{rate}"): rate for rate in (9600, 19_200, 57_600, 115_200, 1_000_000)}


class PseudoTerminal:
    """`answer` gets the bytes that a driver wrote, and returns the reply."""

    def __init__(self, answer: Callable[[bytes], bytes], link: Path | None = None) -> None:
        self._answer, self._link = answer, link
        self._master, slave = os.openpty()
        tty.setraw(slave)
        self.device = os.ttyname(slave)
        os.close(slave)  # so that a driver's going away can be told
        os.set_blocking(self._master, False)
        self.connected = False
        self._handle = os.open(self.device, os.O_PATH)
        if link:
            try:
                if link.is_symlink() and link.readlink().match("/proc/*/fd/*") and not link.exists():
                    link.unlink()
                # This way dies with the process, where the device's number would soon be somebody else's terminal.
                link.symlink_to(f"/proc/{os.getpid()}/fd/{self._handle}")
            except OSError as error:
                raise DeviceError(f"Cannot make the port {link} ({error.strerror}): choose a free path.") from error

    def serve(self, timeout: float) -> None:
        """Answers whatever arrives first within the time."""
        if not select.select([self._master], [], [], max(timeout, 0))[0]:
            self.connected = True
            return
        try:
            request = os.read(self._master, 4096)
        except OSError:
            self.connected = False
            time.sleep(min(max(timeout, 0), 0.005))
            return
        self.connected = True
        self.send(self._answer(request))

    def send(self, data: bytes) -> None:
        """What nobody reads is lost, as on a real wire."""
        with contextlib.suppress(OSError):
            if data and self.connected:
                os.write(self._master, data)

    @property
    def baud_rate(self) -> int:
        """As the driver has set it, or 0 for an unusual one."""
        return _BAUD_RATES.get(termios.tcgetattr(self._master)[4], 0)

    def close(self) -> None:
        if self._link:
            self._link.unlink(missing_ok=True)
        os.close(self._handle)
        os.close(self._master)
