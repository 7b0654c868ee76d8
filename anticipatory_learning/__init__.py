"""A robot that starts knowing nothing, learns to anticipate what its actions do, and plans with that."""

from importlib import import_module
from typing import Any

# Imported on first use, so that a driver does not pay for OpenCV or Gymnasium.
_HOMES = {
    "AnticipateError": "errors",
    "AwareController": "context.controller",
    "Brain": "brain.brain",
    "ClosedLoop": "context.controller",
    "Curiosity": "play.curiosity",
    "Discerner": "context.discerner",
    "EvolvingModel": "brain.model",
    "GridVision": "vision.grid",
    "Homeokinesis": "play.homeokinesis",
    "LearnedManifold": "context.learned",
    "Manifold": "context.manifold",
    "Motivation": "acting.motivations",
    "Player": "play.player",
    "PolicySeeker": "context.seeking",
    "RuleLearner": "rules.learner",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
