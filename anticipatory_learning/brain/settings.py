"""Settings of the brain and its models."""

from dataclasses import dataclass

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.play.drives import DRIVE, checked_drive
from anticipatory_learning.settings import Settings, setting

METHODS = ("least_squares", "pbga")
_MOST_IMAGINED = 2_000_000
_NOISE = "A model takes at least this share of an output for noise, however exactly it could fit."
_PATIENCE = "A change of context needs about five different surprises in a row, times this."


@dataclass(frozen=True)
class ModelSettings(Settings):
    seed: int = setting(0, "Seeds every random choice.", 0, 2**32)
    method: str = setting("least_squares", "least_squares evolves a model's structure only; pbga its weights too.")
    generations: int = setting(4, "How many generations a model evolves for on each sample.", 1, 1000)
    promoters: bool = setting(True, "Let evolution silence genes.")
    memory_size: int = setting(200, "How many samples a short-term memory holds.", 10, 2000)
    salient_memory: bool = setting(True, "Keep general and salient samples. If false, the newest are kept.")
    contexts: int = setting(8, "How many contexts a long-term memory holds. 0 switches it off.", 0, 64)
    patience: int = setting(1, _PATIENCE, 1, 100)
    least_noise: float = setting(0.0, _NOISE, 0, 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.method not in METHODS:
            raise unknown("method", self.method, METHODS)


@dataclass(frozen=True)
class BrainSettings(ModelSettings):
    drive: str = setting("progress", DRIVE)
    behaviour_population: int = setting(48, "How many controllers compete for each motivation.", 8, 4096)
    behaviour_generations: int = setting(6, "How many generations they evolve for in one round of thought.", 1, 1000)
    behaviour_neurons: int = setting(8, "The hidden neurons of a controller.", 1, 256)
    horizon: int = setting(6, "For how many steps a controller is tried on the models.", 1, 100)
    pain_weight: float = setting(13.0, "How much satisfaction full pain takes away.", 0, 1000)

    def __post_init__(self) -> None:
        super().__post_init__()
        checked_drive(self.drive)
        if self.behaviour_population * self.behaviour_generations * self.horizon > _MOST_IMAGINED:
            raise InputError(
                f"behaviour_population x behaviour_generations x horizon must be at most {_MOST_IMAGINED}: lower one."
            )


@dataclass(frozen=True)
class DeliberationSettings(BrainSettings):
    # A robot's samples come in runs, and each new situation is a run of surprises.
    patience: int = setting(8, _PATIENCE, 1, 100)
    least_noise: float = setting(0.1, _NOISE, 0, 1)
