"""Settings of the executor."""

from dataclasses import dataclass

from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import Settings, setting

MOVES = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
ACTIONS = (*MOVES, "grip", "release")


@dataclass(frozen=True)
class ExecutorSettings(Settings):
    finger_clearance: float = setting(0.004, "Gap between the fixed finger and a block, going down (m).", 0, 0.02)
    settled_pictures: int = setting(2, "This many percepts in a row must agree after a motion.", 1, 30)
    user_priority: float = setting(5.0, "How long the executor waits after somebody else's motion (s).", 0.5, 3600)
    stride: float = setting(0.3, "From one cell to the next, for a base (m).", 0.1, 10)
    joint_stops: int = setting(5, "How many positions each joint of another arm steps between.", 2, 50)
    use_camera: bool = setting(False, "A base, or another arm, waits for percepts too. An SO-101 always does.")


@dataclass(frozen=True)
class RoamingSettings(Settings):
    roaming: bool = setting(False, "Run a Create 2 on evolved behaviours and a map, in place of steps on a grid.")
    motivations: tuple[str, ...] = setting(("roam", "feed", "prod"), "Built-in ones, or your own as module:Class.")
    hungry_below: float = setting(0.55, "The robot wants to feed below this share of its charge.", 0.05, 0.95)
    sated_above: float = setting(0.95, "It has fed enough at this share.", 0.1, 1)
    senses_floor: bool = setting(True, "Tell floors apart, and adapt to each. Its node takes up to 630 MB.")
    sees_light: bool = setting(False, "Also sense where image_raw is brightest. It needs a camera that looks ahead.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hungry_below >= self.sated_above:
            raise InputError("hungry_below must be less than sated_above.")
        if not self.motivations:
            raise InputError("motivations is empty: name at least one, such as roam.")


@dataclass(frozen=True)
class PlaygroundSettings(Settings):
    playing: bool = setting(False, "Let an SO-101 or a Create 2 play, in place of obeying a learner.")
    play_limits: tuple[float, ...] = setting(
        (-0.6, 0.6, -0.7, 0.0, -0.6, 0.1, -0.6, 0.6, 0.8, 2.2, 0.1, 0.8),
        "The low and the high end of each of the arm's joints in play, from the base up (rad).",
        -3,
        3,
        12,
    )
    play_radius: float = setting(
        0.75, "How far a base goes from where it began to play, by its odometry (m).", 0.1, 100
    )


@dataclass(frozen=True)
class WhimSettings(Settings):
    seed: int = setting(0, "Seeds a roaming robot's random actions.", 0, 2**53)
    odom_frame: str = setting("odom", "The frame of the odometry.")
