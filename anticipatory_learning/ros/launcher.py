"""Runs a stack's nodes as child processes, where there is no `ros2 launch`."""

import os
import signal
import subprocess
import sys
import time
from typing import IO

from anticipatory_learning.errors import AnticipateError
from anticipatory_learning.ros.isolation import PACKAGE
from anticipatory_learning.ros.stacks import Stack


class NodeEnded(AnticipateError):
    """The node has said why."""


class RunningStack:
    """A context manager. Leaving it parks the arm and waits for every process to end."""

    def __init__(self, stack: Stack, output: IO[str] | None = None) -> None:
        self.stack, self._output = stack, output
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> "RunningStack":
        environment = (
            {"RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{severity}] [{name}] {message}"} | os.environ | self.stack.environment
        )
        for program in self.stack.programs:
            own = program.package == PACKAGE
            command = [sys.executable, "-m", f"{__package__}.{program.executable}"] if own else [program.executable]
            self.processes[program.executable] = subprocess.Popen(
                [*command, *program.arguments],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
                # Ctrl-C while a node is still importing would print a traceback.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
            )
        return self

    def check(self) -> None:
        for program in self.stack.programs:
            if program.essential and (status := self.processes[program.executable].poll()) is not None:
                raise NodeEnded(f"{program.executable} has ended with status {status}, so the stack was stopped.")

    def __exit__(self, *_: object) -> None:
        for process in self.processes.values():
            process.terminate()
        deadline = time.monotonic() + self.stack.exit_patience
        for process in self.processes.values():
            while process.poll() is None:
                try:
                    process.wait(max(deadline - time.monotonic(), 0))
                except subprocess.TimeoutExpired:
                    process.kill()
                except KeyboardInterrupt:
                    continue  # the driver has had it too, and is stopping the arm
        self.stack.run.release()
