"""A robot that starts knowing nothing, learns to anticipate what its actions do, and plans with that."""

from importlib import import_module
from typing import Any

# Imported on first use, so that a driver does not pay for OpenCV or Gymnasium.
_HOMES = {
    "AnticipateError": "errors",
    "Brain": "brain.brain",
    "Curiosity": "play.curiosity",
    "EvolvingModel": "brain.model",
    "GridVision": "vision.grid",
    "Homeokinesis": "play.homeokinesis",
    "Motivation": "acting.motivations",
    "Player": "play.player",
    "RuleLearner": "rules.learner",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
