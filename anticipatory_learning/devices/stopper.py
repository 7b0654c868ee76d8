"""A small process that shares a driver's port, and writes its last words if it dies or freezes.

This file is also that process's program, so it imports only the standard library.
"""

import contextlib
import marshal
import os
import select
import signal
import socket
import subprocess
import sys
import time

_BETWEEN_WORDS = 0.025  # s, for a robot that is changing its mode
_LONGEST_MESSAGE = 4096


class Stopper:
    def __init__(self, port: int, patience: float) -> None:
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            command = [sys.executable, "-I", "-S", __file__, str(port), str(theirs.fileno()), str(patience)]
            nowhere = subprocess.DEVNULL
            subprocess.run(
                command,
                pass_fds=(port, theirs.fileno()),
                start_new_session=True,
                stdin=nowhere,
                stdout=nowhere,
                stderr=nowhere,
                check=True,
            )

    def entrust(self, words: list[bytes]) -> bool:
        """Also the driver's sign of life. False if the process has gone."""
        try:
            self._socket.send(marshal.dumps(words), socket.MSG_DONTWAIT | socket.MSG_NOSIGNAL)
        except BlockingIOError:
            pass
        except OSError:
            return False
        return True

    def dismiss(self) -> None:
        """Returns once the last words have been written and the port has been let go."""
        with self._socket, contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)
            self._socket.settimeout(1)
            self._socket.recv(1)


def _stand_by(port: int, driver: int, patience: float) -> None:
    words: list[bytes] = []
    while True:
        heard = select.select([driver], [], [], patience if words else None)[0]
        if heard and (message := os.read(driver, _LONGEST_MESSAGE)):
            words = marshal.loads(message)
            continue
        for index, data in enumerate(words):
            time.sleep(_BETWEEN_WORDS * bool(index))
            with contextlib.suppress(OSError):
                os.write(port, data)
        if heard:
            return
        words = []


if __name__ == "__main__":
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    if not os.fork():  # no longer the driver's child, so that killing a tree of processes spares it
        _stand_by(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]))
