"""What a roaming robot's two learners have in common."""

import time
from typing import Any

from anticipatory_robot import msg
from std_msgs.msg import Header

from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros import readings
from anticipatory_learning.ros.node import StackNode
from anticipatory_learning.sample import Sample, senses_of
from anticipatory_learning.storage.samples import SampleFeed
from anticipatory_learning.storage.save_pace import SavePace

_MOST_QUEUED = 100  # messages


class SampleFollower(StackNode):
    """Set `feed.consumed` to that of a model that was loaded."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.feed, self.header = SampleFeed(self.run_directory.journal if self.run_directory else None, 0), Header()
        self._senses, self._heard = len(senses_of(self.settings(RoamingSettings).sees_light)), 0
        self.create_subscription(msg.Sample, "sample", self._hear, _MOST_QUEUED)

    def learn(self, samples: list[Sample]) -> None:
        raise NotImplementedError

    def save(self) -> None:
        raise NotImplementedError

    def run(self, executor: Any) -> None:
        pace, busy = SavePace(time.monotonic()), False
        while not self.stopping:
            heard = self._heard
            executor.spin_once(timeout_sec=0.0 if busy else 0.1)
            busy = self._heard != heard
            if not busy and (samples := self.feed.take()):  # all that has queued up is learned together
                self.learn(samples)
                busy = True
                if pace.due(time.monotonic()):  # the samples in between are safe in the journal
                    self.store()
        self.store()

    def store(self) -> None:
        with self.storing():
            self.save()

    def _hear(self, message: msg.Sample) -> None:
        self._heard += 1
        try:
            self.feed.hear(readings.sample_of(message, self._senses))
            self.header = message.header
        except InputError as error:
            self.warn_once("sample", f"Sample refused. {error}")
