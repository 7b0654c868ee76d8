"""The journal_server node: lets a workstation read the robot's journal."""

import json
from contextlib import closing
from dataclasses import asdict
from typing import Any

from anticipatory_robot import srv

from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.ros.node import StackNode, run_node
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.table import Table

_MOST_ROWS = 200


def common_ground(node: StackNode) -> dict[str, Any]:
    """What both sides must agree on, as it is after a trip through JSON."""
    ground = asdict(node.settings(Table)) | asdict(node.settings(RoamingSettings)) | node.needed_run_directory.rig()
    return dict(json.loads(json.dumps(ground)))


class JournalServerNode(StackNode):
    def __init__(self) -> None:
        super().__init__("journal_server")
        self._ground = json.dumps(common_ground(self))
        self.create_service(srv.ReadJournal, "~/read", self._read)

    def _read(self, request: Any, response: Any) -> Any:
        if (path := self.needed_run_directory.journal).exists():
            with closing(Journal(path)) as journal:
                response.count = len(journal)
                rows = journal.rows(min(request.first, response.count + 1), _MOST_ROWS)
            response.rows = list(map(json.dumps, rows))
        response.ground = self._ground
        return response


def main() -> int:
    return run_node(JournalServerNode, light=True)


if __name__ == "__main__":
    raise SystemExit(main())
