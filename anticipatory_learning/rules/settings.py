"""Settings of the rule learner and of its node."""

from dataclasses import dataclass

from anticipatory_learning.errors import InputError
from anticipatory_learning.play.drives import DRIVE, checked_drive
from anticipatory_learning.settings import Settings, setting


@dataclass(frozen=True)
class RuleSettings(Settings):
    seed: int = setting(0, "Seeds the learner's choices.", 0, 2**53)
    drive: str = setting("progress", DRIVE)
    overlook_screens: bool = setting(True, "Overlook a patch of cells that keeps changing unforeseen.")
    most_rules: int = setting(5000, "The memory budget. Pruning grows greedier as it fills.", 10, 1_000_000)
    memory: int = setting(1024, "Experiences kept for each action, to judge new rules by.", 32, 65_536)
    least_applicability: float = setting(
        0.0, "Birk's forgetting: a rule executed in a smaller share of steps than this is dropped.", 0, 1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        checked_drive(self.drive)


@dataclass(frozen=True)
class LearningSettings(Settings):
    learning_actions: int = setting(
        1_000_000,
        "The robot explores until it has finished, or has taken this many actions in its life.",
        0,
        10**12,
    )
    rest_after_goal: float = setting(
        30.0, "How long a reached goal is left alone before exploring goes on (s).", 0, 10**9
    )
    goal_patience: float = setting(20.0, "A goal is given up when the robot cannot act for this long (s).", 1, 10**9)
    most_replans: int = setting(10, "A goal is given up after this many surprises and steps without a route.", 0, 1000)


@dataclass(frozen=True)
class MapSettings(Settings):
    place_size: float = setting(0.3, "The side of one place on the map (m).", 0.2, 2)
    map_reach: float = setting(6.0, "How far the map goes from where the robot first stood (m).", 1, 20)
    use_map: bool = setting(True, "Plan routes. If false, the robot has only what it senses now.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 5 <= self.map_reach / self.place_size <= 60:
            raise InputError("map_reach must be from 5 to 60 times place_size.")
