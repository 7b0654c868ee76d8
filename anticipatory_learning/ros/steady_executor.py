"""What the executors that never wait for a learner have in common."""

import math
import queue
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import Any

from anticipatory_robot import srv
from std_srvs.srv import Trigger

from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros.bodies import Bodies
from anticipatory_learning.ros.node import StackNode
from anticipatory_learning.storage.samples import RowJournal

_BACKLOG = 10_000  # rows that are kept in memory while the disk is full


class SteadyExecutorNode(StackNode):
    """A thread numbers and journals what is put in `unwritten`, so that the disk never holds up the motors."""

    def __init__(self) -> None:
        super().__init__("executor")
        self.unwritten: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.bodies, self.journalled, self._user_until = Bodies(self, self._give_way), 0, -math.inf
        self._orders = {order: self.create_client(Trigger, f"watchdog/{order}") for order in ("dock", "undock")}
        self.create_service(srv.Motivate, "~/motivate", self._motivate)

    @property
    def yielding(self) -> bool:
        return time.monotonic() < self._user_until

    def announce(self, row: Any) -> None:
        """Called in the thread, once the row is in the journal."""
        raise NotImplementedError

    def motivate(self, name: str) -> str:
        raise NotImplementedError

    def halt(self) -> None:
        raise NotImplementedError

    def order(self, order: str) -> None:
        if self._orders[order].service_is_ready():
            self._orders[order].call_async(Trigger.Request())

    def run(self, executor: Any) -> None:
        with ThreadPoolExecutor(1) as thread:
            writing = thread.submit(self._write)
            try:
                while not self.stopping and not writing.done():
                    executor.spin_once(timeout_sec=0.1)
            finally:
                self.halt()
                self.unwritten.put(None)
            writing.result()

    def _write(self) -> None:
        with ExitStack() as cleanup:
            run = self.run_directory
            journal = cleanup.enter_context(closing(RowJournal(run.journal, writable=True))) if run else None
            self.journalled = 0 if journal is None else len(journal)
            backlog: deque[Any] = deque(maxlen=_BACKLOG)
            while row := self.unwritten.get():
                backlog.append(row)
                with self.storing():
                    while backlog:
                        row = backlog[0]._replace(number=self.journalled + 1)
                        if journal is not None:
                            journal.extend([row])
                        backlog.popleft()
                        self.journalled += 1
                        self.announce(row)

    def _give_way(self) -> None:
        self._user_until = time.monotonic() + self.settings(ExecutorSettings).user_priority

    def _motivate(self, request: Any, response: Any) -> Any:
        try:
            response.message, response.success = self.motivate(request.name.strip()), True
        except InputError as error:
            response.message = str(error)
        return response
