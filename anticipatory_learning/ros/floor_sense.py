"""The floor_sense node: wheel currents and odometry in, the floor's context out."""

import os
import time

from anticipatory_robot import msg

from anticipatory_learning.context.floors import FloorSense
from anticipatory_learning.ros import base_messages
from anticipatory_learning.ros.node import LATCHED, StackNode, run_node
from anticipatory_learning.ros.telemetry import ANY_SENSOR
from anticipatory_learning.storage.documents import read_document, write_document
from anticipatory_learning.storage.run_directory import FLOORS
from anticipatory_learning.storage.save_pace import SavePace

_NICENESS, _TELL_EVERY = 5, 0.25  # s


class FloorSenseNode(StackNode):
    def __init__(self) -> None:
        super().__init__("floor_sense")
        os.nice(_NICENESS)
        if self.run_directory and self.run_directory.floors.exists():
            with read_document(self.run_directory.floors, FLOORS, compressed=True) as saved:
                self._core = FloorSense(state=saved)
        else:
            self._core = FloorSense()
            self.close()
        self._told_at, self._pace = 0.0, SavePace(time.monotonic())
        self._contexts = self.create_publisher(msg.FloorContext, "floor_context", LATCHED)
        self.create_subscription(msg.BaseState, "base_state", self._sense, ANY_SENSOR)

    def close(self) -> None:
        if self.run_directory:
            with self.storing():
                write_document(self.run_directory.floors, FLOORS, self._core.state(), compressed=True)

    def _sense(self, message: msg.BaseState) -> None:
        core, floor, floors = self._core, self._core.floor, len(self._core.floors)
        core.read(base_messages.base_of(message))
        # Deliberation files its models under a floor's number, so a kill must not free that for another floor.
        if len(core.floors) != floors or self._pace.due(time.monotonic()):
            self.close()
        if core.floor != floor or time.monotonic() - self._told_at > _TELL_EVERY:
            self._told_at, spread = time.monotonic(), core.discerner.discernment.spread.tolist()
            about = {"header": message.header, "floors": len(core.floors), "spread": spread}
            self._contexts.publish(msg.FloorContext(**about, **core.traction._asdict()))


def main() -> int:
    return run_node(FloorSenseNode, light=True)


if __name__ == "__main__":
    raise SystemExit(main())
