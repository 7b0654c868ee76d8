"""The steps in a rosbag2 recording. This needs no ROS."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader

from anticipatory_learning.errors import InputError, StorageError
from anticipatory_learning.ros.readings import experience_of, sample_of
from anticipatory_learning.sample import senses_of
from anticipatory_learning.views.life import Life

_STACKS = {"anticipatory_robot/msg/Experience": "eye_hand", "anticipatory_robot/msg/Sample": "ecosystem"}


class Bag(Life):
    def __init__(self, path: Path, namespace: str | None) -> None:
        self._path = path
        with self._reading() as reader:
            topics = {
                own.topic: _STACKS[own.msgtype] for own in reader.connections if own.msgtype in _STACKS and own.msgcount
            }
        wanted = [
            topic
            for topic in topics
            if namespace is None or topic.rpartition("/")[0].strip("/") == namespace.strip("/")
        ]
        if not topics:
            raise InputError(f"{path} has no message on experience or sample: record one of those topics.")
        if len(wanted) != 1:
            raise InputError(f"{path} has {', '.join(topics)}: choose one of them by its --namespace.")
        self._topic, self.stack = wanted[0], topics[wanted[0]]
        self.rig, self.parameters, self.actions = {"stack": self.stack, "sim": None}, {}, list[str]()
        if self.stack == "ecosystem":
            self.parameters["/**"] = {"sees_light": len(next(self._messages()).before) == len(senses_of(True))}
        else:
            names = {int(message.action): message.action_name for message in self._messages()}
            self.actions = [names.get(action, f"action {action}") for action in range(min(max(names), 1024) + 1)]

    def steps(self, after: int = 0) -> Iterator[Any]:
        senses = len(senses_of(self.chosen("executor").get("sees_light", False)))
        for message in self._messages():
            yield experience_of(message) if self.stack == "eye_hand" else sample_of(message, senses)

    def _messages(self) -> Iterator[Any]:
        with self._reading() as reader:
            for own, _, data in reader.messages([own for own in reader.connections if own.topic == self._topic]):
                yield reader.deserialize(data, own.msgtype)

    @contextmanager
    def _reading(self) -> Iterator[AnyReader]:
        try:
            with AnyReader([self._path]) as reader:
                yield reader
        except Exception as error:  # each kind of storage and of damage has errors of its own
            raise StorageError(
                f"Cannot read the bag {self._path} ({error}): it must be whole, and from Iron or later."
            ) from error
