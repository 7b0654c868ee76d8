"""A learner's life in a Gymnasium environment."""

import math
from collections.abc import Iterator
from typing import Any

import gymnasium


def live(
    learner: Any, world: gymnasium.Env[Any, Any], observation: Any, pain_below: float = -math.inf
) -> Iterator[Any]:
    """Takes a step for each observation asked of it. A step hurts if `info["pain"]` or a low reward says so."""
    while True:
        action = learner.act(observation)
        after, reward, terminated, truncated, info = world.step(action)
        pain = max(info.get("pain", 0.0), float(float(reward) < pain_below))
        learner.observe(observation, action, after, terminated, truncated, pain)
        observation = world.reset()[0] if terminated or truncated else after
        yield observation
