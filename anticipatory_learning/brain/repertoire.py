"""What deliberation hands over to the executor."""

from dataclasses import dataclass, field

from anticipatory_learning.brain.controller import Habit
from anticipatory_learning.play.curiosity import Interests


@dataclass(frozen=True)
class Repertoire:
    habits: dict[str, Habit] = field(default_factory=dict)
    """By motivation."""
    due_after: dict[int, float] = field(default_factory=dict)
    """While meals are poor, how long a touch of each beacon is good for (s). NOTHING stands for those not met yet."""
    dockings: int = 0
    """How often its own action has put the robot on the dock, or kept it there if that is less."""
    interests: Interests | None = None

    @property
    def evolved(self) -> set[str]:
        """The motivations that have a behaviour."""
        return {name for name, habit in self.habits.items() if habit.controller}
