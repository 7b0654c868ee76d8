"""What the robot senses and what it has been through, as plain data."""

from dataclasses import dataclass, field, replace

BENEATH, CARRIED = COLOUR_FEATURES = ("beneath", "carried")
"""The features whose values are colour numbers."""
UNFORMED = ("unformed",)
"""The colours of a percept from a vision that is still finding out what things there are."""


@dataclass(frozen=True)
class Feature:
    name: str
    size: int
    value: int


@dataclass(frozen=True)
class Percept:
    """Two percepts are equal when a learner cannot tell them apart."""

    rows: int
    columns: int
    cells: bytes
    colours: tuple[str, ...]
    features: tuple[Feature, ...]
    seen: bytes = field(default=b"", compare=False)
    time: float = field(default=0.0, compare=False)
    off_centre: tuple[float, float] = field(default=(0.0, 0.0), compare=False)
    """How far the thing beneath the marker lies from its cell's centre, in cells."""

    @property
    def unformed(self) -> bool:
        return self.colours == UNFORMED

    def with_feature(self, feature: Feature) -> "Percept":
        return replace(self, features=(*self.features, feature))


@dataclass(frozen=True)
class Experience:
    before: Percept
    action: int
    after: Percept
    completed: bool = True
    pain: float = 0.0
    pain_cause: str = ""
    number: int = 0

    @property
    def hurt(self) -> float:
        """The pain that speaks against the action. An ache, such as a warm motor's, would ban every action."""
        return 0.0 if self.completed else self.pain
