"""The inspector node: shows a saved model in rviz without a robot, and steps through its growth."""

from functools import partial
from typing import Any

from std_msgs.msg import UInt64
from std_srvs.srv import Trigger

from anticipatory_learning.ros.node import StackNode, run_node
from anticipatory_learning.ros.parameters import InspectorSettings
from anticipatory_learning.ros.watching import Watching
from anticipatory_learning.views.growth import Growth
from anticipatory_learning.views.life import Life
from anticipatory_learning.views.scene import Scene


class InspectorNode(StackNode):
    def __init__(self) -> None:
        super().__init__("inspector")
        self._growth = Growth(Life(self.settings(InspectorSettings).shown_run))
        self._watching = Watching(self, self._draw)
        self.create_subscription(UInt64, "~/step", lambda message: self._growth.go_to(message.data), 1)
        for name, way in (("forwards", 1), ("backwards", -1)):
            self.create_service(Trigger, f"~/{name}", partial(self._turn, way))

    def _turn(self, way: int, _: Any, response: Any) -> Any:
        self._growth.turn(way)
        response.success, response.message = True, self._growth.where
        return response

    def _draw(self) -> tuple[Scene, str]:
        return self._growth.scene(self._watching.layout, self._watching.click), self._growth.frame


def main() -> int:
    return run_node(InspectorNode)


if __name__ == "__main__":
    raise SystemExit(main())
