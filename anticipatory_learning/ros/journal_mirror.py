"""The journal_mirror node: keeps a workstation's copy of the robot's journal.

The learners hear the executor only through it, so all that they hear of is in their journal, and is their robot's.
"""

import json
import time
from collections import deque
from functools import partial
from typing import Any

from anticipatory_robot import msg, srv

from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.errors import InputError, StorageError
from anticipatory_learning.ros.journal_server import common_ground
from anticipatory_learning.ros.node import LATCHED, StackNode, run_node
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.storage.samples import RowJournal

_POLL, _ANSWER_LOST, _OVERDUE = 0.5, 2.0, 10.0  # s
_BACKLOG = 100
_RELAYED = {
    "experience": (msg.Experience, _BACKLOG),
    "situation": (msg.Situation, LATCHED),
    "sample": (msg.Sample, _BACKLOG),
}
_SILENT = "The robot's side does not answer: check the link, and that it runs with side:=robot in this namespace."


class JournalMirrorNode(StackNode):
    def __init__(self) -> None:
        super().__init__("journal_mirror")
        kind = RowJournal if self.settings(RoamingSettings).roaming else Journal
        self._journal, self._ground = kind(self.needed_run_directory.journal, writable=True), common_ground(self)
        self._reader = self.create_client(srv.ReadJournal, "journal_server/read")
        self._request: Any = None
        self._asked_at = self._answered_at = time.monotonic()
        self._held: deque[tuple[float, Any, Any]] = deque(maxlen=_BACKLOG)
        for topic, (message, qos) in _RELAYED.items():
            relay = self.create_publisher(message, f"~/{topic}", qos)
            self.create_subscription(message, topic, partial(self._hold, relay), qos)
        self.every(_POLL, self._poll)

    def close(self) -> None:
        self._journal.close()

    def _hold(self, relay: Any, message: Any) -> None:
        self._held.append((time.monotonic(), relay, message))
        self._ask()

    def _poll(self) -> None:
        now = time.monotonic()
        self.warn_once("robot", _SILENT * (now - self._answered_at > _OVERDUE))
        if self._request and now - self._asked_at > _ANSWER_LOST:
            self._reader.remove_pending_request(self._request)
            self._request = None
        self._ask()

    def _ask(self) -> None:
        """From the last row that is here already, which shows whether it is the same life."""
        if self._request is None and self._reader.service_is_ready():
            self._asked_at = time.monotonic()
            self._request = self._reader.call_async(srv.ReadJournal.Request(first=len(self._journal)))
            self._request.add_done_callback(self._receive)

    def _receive(self, request: Any) -> None:
        if request is not self._request:
            return
        self._request, self._answered_at, answer = None, time.monotonic(), request.result()
        self._check_ground(json.loads(answer.ground))
        rows, last = list(map(json.loads, answer.rows)), self._journal.rows(len(self._journal), 1)
        if rows[: len(last)] != last:
            raise StorageError(
                f"{self.needed_run_directory.path} holds another life than the robot's: "
                "start the robot with the run_dir that it had, or give this side a new one."
            )
        with self.storing():
            self._journal.insert(rows[len(last) :])
            behind = len(self._journal) < answer.count
            while not behind and self._held and self._held[0][0] <= self._asked_at:
                _, relay, message = self._held.popleft()
                relay.publish(message)
            if behind or self._held:
                self._ask()

    def _check_ground(self, theirs: dict[str, Any]) -> None:
        for name in ("stack", "sim", *self._ground):
            if theirs.get(name) != self._ground[name]:
                raise InputError(
                    f"{name} is {self._ground[name]} here, but {theirs.get(name)} on the robot: "
                    "give both sides the same arguments and params_file."
                )


def main() -> int:
    return run_node(JournalMirrorNode)


if __name__ == "__main__":
    raise SystemExit(main())
