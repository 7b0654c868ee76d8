"""What the executor needs of a robot."""

from abc import ABC, abstractmethod
from collections.abc import Generator

from anticipatory_learning.percept import Percept

type Waiting[T] = Generator[None, None, T]
"""A procedure that yields whenever it needs more news."""


class Interrupted(Exception):
    """The motion in progress cannot be finished."""

    def __init__(self, by_the_world: bool) -> None:
        self.by_the_world = by_the_world


class Body(ABC):
    """Its procedures are abandoned when a reflex or the user takes over."""

    noun: str
    actions: tuple[str, ...]
    stuck: str
    """What it waits for when it cannot get to its place."""
    time = 0.0
    busy = False
    """Whether it is still following a command, which may be the user's."""

    @property
    @abstractmethod
    def lack(self) -> str:
        """What it is waiting for before it can act, or nothing."""

    @abstractmethod
    def home(self) -> Waiting[None]:
        """To the place where a cut-short step began, or else the nearest."""

    @abstractmethod
    def forget_place(self) -> None: ...

    @abstractmethod
    def perform(self, action: str, seen: Percept | None) -> Waiting[None]:
        """An action that is impossible here moves nothing."""

    @abstractmethod
    def percept(self, seen: Percept | None) -> Percept:
        """Its own senses, joined to the camera's percept if there is a camera."""
