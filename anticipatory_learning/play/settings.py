"""Settings of self-organised control, and of a robot that plays."""

from dataclasses import dataclass

from anticipatory_learning.errors import unknown
from anticipatory_learning.settings import Settings, setting

RULES = ("time_loop", "predictive_information", "plasticity", "least_error")
_DITHER = "Noise added to the sensors, without which rest would last for ever."
_LOGARITHMIC = "time_loop: learn as fast from small errors as from large ones."


@dataclass(frozen=True)
class RuleOfPlay(Settings):
    seed: int = setting(0, "Seeds every random choice.", 0, 2**53)
    rule: str = setting("time_loop", f"How the controller learns: {', '.join(RULES)}.")
    learning_rate: float = setting(0.1, "The controller's. With 0 it is frozen, whatever the rule.", 0, 10)
    model_rate: float = setting(0.1, "The self-model's learning rate.", 0, 1)
    first_gain: float = setting(1.0, "Each motor starts as this times its own sensor.", -10, 10)
    dither: float = setting(0.01, _DITHER, 0, 1)
    logarithmic: bool = setting(False, _LOGARITHMIC)
    teaching_rate: float = setting(0.01, "How much a teaching signal counts beside the rule.", 0, 10)
    plastic_gain: float = setting(1.5, "plasticity: the length of each motor's weights.", 0, 100)
    plastic_sign: int = setting(1, "plasticity: 1 if a motor is to follow its sensor, -1 if it is to oppose it.", -1, 1)
    plastic_lag: int = setting(1, "plasticity: the steps between the two velocities that are correlated.", 1, 100)
    plastic_memory: float = setting(10.0, "plasticity: the steps over which they are averaged.", 1, 10_000)
    bias_rate: float = setting(0.0, "plasticity: how fast a motor's bias turns against its command.", 0, 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rule not in RULES:
            raise unknown("rule", self.rule, RULES)


@dataclass(frozen=True)
class PlaySettings(RuleOfPlay):
    kept_behaviours: int = setting(16, "How many discovered behaviours the long-term memory holds.", 1, 256)
    behaviour_steps: int = setting(100, "A behaviour is learned from a stretch of this many steps.", 20, 2000)
    recall_steps: int = setting(10, "On the way to a goal, a behaviour is chosen for this many steps.", 1, 2000)


@dataclass(frozen=True)
class RobotPlaySettings(PlaySettings):
    # Geared servos and wheel encoders are so quiet that the plain rule would take many minutes to wake them.
    dither: float = setting(0.05, _DITHER, 0, 1)
    logarithmic: bool = setting(True, _LOGARITHMIC)
