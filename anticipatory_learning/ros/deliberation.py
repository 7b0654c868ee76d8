"""The deliberation node: evolves models and behaviours with whatever time the other nodes leave."""

import os

from anticipatory_robot import msg

from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.brain.deliberation import Deliberation
from anticipatory_learning.brain.settings import DeliberationSettings
from anticipatory_learning.ros import roaming_messages
from anticipatory_learning.ros.node import LATCHED, run_node
from anticipatory_learning.ros.sample_follower import SampleFollower
from anticipatory_learning.sample import Sample
from anticipatory_learning.storage.documents import read_document, write_document
from anticipatory_learning.storage.run_directory import BRAIN
from anticipatory_learning.traction import UNKNOWN

_NICENESS = 10


class DeliberationNode(SampleFollower):
    def __init__(self) -> None:
        super().__init__("deliberation")
        os.nice(_NICENESS)  # of this thread alone, so that DDS stays prompt
        self._core = Deliberation(self.settings(DeliberationSettings), self.settings(RoamingSettings))
        self._floor = UNKNOWN
        self._repertoires = self.create_publisher(msg.Repertoire, "repertoire", LATCHED)
        self.create_subscription(
            msg.FloorContext, "floor_context", lambda told: setattr(self, "_floor", told.floor), LATCHED
        )
        if self.run_directory and self.run_directory.brain.exists():
            with read_document(self.run_directory.brain, BRAIN, compressed=True) as saved:
                self._core.restore(saved)
                self.feed.consumed = int(saved["notes"]["experiences"])
        self._introduced = False

    def learn(self, samples: list[Sample]) -> None:
        if not self._introduced:  # only now is it sure whose brain this is, and the first thought takes long
            self._introduced = True
            self._hand_over()
        evolved = self._core.repertoire.evolved
        self._core.learn(samples)
        if self.feed.caught_up:  # or samples from the last floor would be learned as this one's
            self._core.be_on(self._floor)
        self._core.think()
        if self._core.repertoire.evolved != evolved:  # the journal would not bring the same behaviour back after a kill
            self.store()
        self._hand_over()

    def save(self) -> None:
        if self.run_directory:
            content = self._core.state() | {"notes": {"experiences": self.feed.consumed}}
            write_document(self.run_directory.brain, BRAIN, content, compressed=True)

    def _hand_over(self) -> None:
        message, mind = roaming_messages.repertoire_message(self._core.repertoire), self._core.mind
        message.header, message.samples = self.header, self.feed.consumed
        message.contexts = [mind.world.context, mind.internal.context]
        message.errors = [mind.world.error, mind.internal.error]
        self._repertoires.publish(message)


def main() -> int:
    return run_node(DeliberationNode)


if __name__ == "__main__":
    raise SystemExit(main())
