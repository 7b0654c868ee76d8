"""What both drivers do: own a port and a namespace, and listen to the watchdog alone."""

import time

from anticipatory_learning.devices.link import Link
from anticipatory_learning.devices.serial_port import is_emulated
from anticipatory_learning.devices.settings import LinkSettings
from anticipatory_learning.ros import isolation
from anticipatory_learning.ros.node import StackNode
from anticipatory_learning.settings import user_path


class DriverNode(StackNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.wiring = self.settings(LinkSettings)
        self._claim = isolation.claim_namespace(self.get_namespace())
        deadline = time.monotonic() + self.wiring.port_patience
        while not user_path(self.wiring.port).exists() and time.monotonic() < deadline and not self.stopping:
            time.sleep(0.02)
        self._emulated = is_emulated(self.wiring.port)

    def connect(self, baud_rate: int, read_timeout: float) -> Link:
        return Link(self.wiring, baud_rate, read_timeout)

    @property
    def beside_a_simulator(self) -> bool:
        """A simulation's commands must never reach a real robot."""
        return not self._emulated and any(
            name.endswith("_simulator") and namespace == self.get_namespace()
            for name, namespace in self.get_node_names_and_namespaces()
        )
