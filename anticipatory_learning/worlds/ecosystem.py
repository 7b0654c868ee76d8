"""The ecosystem as a Gymnasium environment."""

from dataclasses import asdict
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from anticipatory_learning.acting.roaming_body import ACTIONS
from anticipatory_learning.checks import checked
from anticipatory_learning.compiled import Array
from anticipatory_learning.errors import InputError
from anticipatory_learning.sample import senses_of
from anticipatory_learning.worlds.arena import Arena
from anticipatory_learning.worlds.arena_settings import ArenaSettings
from anticipatory_learning.worlds.creature import Creature


class Ecosystem(gymnasium.Env[Array, Array]):
    """One Create 2 behind its driver and its watchdog. A step is one sample, and the seed lays out the arena.

    The observation is the robot's senses and then its charge, and the reward its progress less its pain.
    """

    def __init__(self, sees_light: bool = False, **settings: Any) -> None:
        self._settings, self._sees_light = ArenaSettings.named(settings), sees_light
        if self._settings.robots > 1:
            raise InputError("The Gymnasium environment has one robot: launch the ecosystem stack for more.")
        self.senses = (*senses_of(sees_light), "charge")
        self.observation_space = spaces.Box(-1, 1, (len(self.senses),), np.float64)
        self.action_space = spaces.Box(ACTIONS.low, ACTIONS.high, dtype=np.float64)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._settings = ArenaSettings(
            **asdict(self._settings) | {"seed": self._settings.seed if seed is None else seed}
        )
        self.creature = Creature(Arena(self._settings), sees_light=self._sees_light)
        return self._observation(), {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        creature, asked = self.creature, checked("action", action, len(ACTIONS.low)).clip(ACTIONS.low, ACTIONS.high)
        body, robot = creature.body, creature.robot
        while not ((sample := body.sample()) or robot.emulator.asleep):
            creature.run(lambda: body.act(asked.tolist()))
        observation, pain = self._observation(), sample.pain if sample else 0.0
        reward = float(observation[self.senses.index("progress")]) - pain
        ended = bool(robot.body.damage or robot.emulator.asleep or robot.watchdog.latch)
        return observation, reward, ended, False, {"pain": pain, "own": bool(sample and sample.own)}

    def _observation(self) -> Array:
        body = self.creature.body
        return np.array([*body.perception, body.senses.state.battery.share])
