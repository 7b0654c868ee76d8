"""The MuJoCo rig as a Gymnasium environment, with the real driver, watchdog, vision and executor inside."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from anticipatory_learning.acting.settings import ACTIONS
from anticipatory_learning.percept import Percept
from anticipatory_learning.rules import percepts
from anticipatory_learning.worlds.rig_robot import RigRobot
from anticipatory_learning.worlds.rig_settings import RigSettings


class RigWorld(gymnasium.Env[Any, Any]):
    """A reset builds a new rig, since nothing may move the block by hand. `settings` are RigSettings'."""

    def __init__(self, **settings: Any) -> None:
        self._settings = settings
        self.robot = RigRobot(RigSettings(**settings))
        percept = self.robot.percept()
        self.observation_space, self.action_space = percepts.space_of(percept), spaces.Discrete(len(ACTIONS))
        self.names = percepts.names_of(percept, ACTIONS)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.close()
        self.robot = RigRobot(RigSettings.pick(self._settings | {"seed": int(self.np_random.integers(2**32))}))
        return _observation(self.robot.percept()), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        experience = self.robot.step(int(action))
        return _observation(experience.after), 0.0, False, False, {"pain": experience.hurt}

    def close(self) -> None:
        self.robot.rig.close()


def _observation(percept: Percept) -> dict[str, Any]:
    return {key: values.astype(np.int64) for key, values in percepts.observation_of(percept).items()}
