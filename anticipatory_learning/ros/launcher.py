"""Runs a stack's nodes as child processes, where there is no `ros2 launch`."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import IO, Self

from anticipatory_learning.errors import AnticipateError
from anticipatory_learning.ros.isolation import PACKAGE
from anticipatory_learning.ros.program import RESPAWN_DELAY, Need, Program
from anticipatory_learning.ros.stacks import Stack


class NodeEnded(AnticipateError):
    """The node has said why."""


class RunningStack:
    """A context manager. Leaving it parks the arm and waits for every process to end."""

    def __init__(self, stack: Stack, output: IO[str] | None = None) -> None:
        self.stack, self._output = stack, output
        self.processes: list[subprocess.Popen[bytes]] = []
        self._started_at = [time.monotonic()] * len(stack.programs)
        self._ended_at: dict[int, float] = {}

    def __enter__(self) -> Self:
        self.processes = [self._start(program) for program in self.stack.programs]
        return self

    def check(self) -> None:
        """Call it often: it starts again whatever has ended."""
        for index, program in enumerate(self.stack.programs):
            if program.need is Need.VIEWER or (status := self.processes[index].poll()) is None:
                continue
            now = time.monotonic()
            ended_at = self._ended_at.setdefault(index, now)
            if program.ends_the_stack(status, ended_at - self._started_at[index]):
                raise NodeEnded(f"{program.executable} has ended with status {status}, so the stack was stopped.")
            if now - ended_at > RESPAWN_DELAY:
                news = f"{program.executable} ended with status {status}, and is started again."
                with suppress(OSError):  # the log may be on a full disk
                    print(news, file=self._output or sys.stderr, flush=True)
                self.processes[index], self._started_at[index] = self._start(program), now
                del self._ended_at[index]

    def command(self, program: Program) -> list[str]:
        own = program.package == PACKAGE
        return [sys.executable, "-m", f"{__package__}.{program.executable}"] if own else [program.executable]

    def _start(self, program: Program) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [*self.command(program), *program.arguments],
            env={"RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{severity}] [{name}] {message}"}
            | os.environ
            | self.stack.environment,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            # Ctrl-C while a node is still importing would print a traceback.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
        )

    def __exit__(self, *_: object) -> None:
        for process in self.processes:
            process.terminate()
        deadline = time.monotonic() + self.stack.exit_patience
        for process in self.processes:
            while process.poll() is None:
                try:
                    process.wait(max(deadline - time.monotonic(), 0))
                except subprocess.TimeoutExpired:
                    process.kill()
                except KeyboardInterrupt:
                    continue  # the driver has had it too, and is stopping the arm
        self.stack.run.release()
