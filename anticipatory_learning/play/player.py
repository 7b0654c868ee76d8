"""Play with a long-term memory, and with guidance towards a goal."""

import operator
from dataclasses import asdict
from os import PathLike
from typing import Any, Self

import numpy as np

from anticipatory_learning.checks import checked, checked_count
from anticipatory_learning.compiled import Array
from anticipatory_learning.errors import InputError
from anticipatory_learning.play.echoes import BehaviourMemory
from anticipatory_learning.play.homeokinesis import Homeokinesis
from anticipatory_learning.play.selection import Selector
from anticipatory_learning.play.settings import PlaySettings, RuleOfPlay
from anticipatory_learning.settings import user_path
from anticipatory_learning.storage.documents import read_document, write_document
from anticipatory_learning.storage.run_directory import PLAYER


class Player:
    """In each step call `play`, `replay` or `pursue`. See docs/play.md. `settings` are those of PlaySettings."""

    def __init__(self, sensors: int, motors: int, seed: int | None = 0, **settings: Any) -> None:
        self.settings = own = PlaySettings.seeded(seed, settings)
        self.controller = Homeokinesis(sensors, motors, **asdict(RuleOfPlay.pick(asdict(own))))
        self.memory = BehaviourMemory(sensors, motors, own.kept_behaviours, own.behaviour_steps, own.seed)
        self.recalled: int | None = None
        """The behaviour that gave the last commands, if play did not."""
        self._selector: Selector | None = None
        self._chosen_in: Array | None = None
        self._rewards: list[float] = []

    def play(self, sensors: Any, applied: Any = None, **guidance: Any) -> Array:
        """As Homeokinesis.step, and what it discovers is remembered."""
        commands, known = self.controller.step(sensors, applied, **guidance), list(self.memory.echoes)
        self.memory.sense(np.asarray(sensors, float))
        self.memory.watch(commands)
        if len(known) != len(self.memory) or any(map(operator.is_not, known, self.memory.echoes)):
            self._selector = None  # it chose among other behaviours
        self.recalled = self._chosen_in = None
        return commands

    def replay(self, sensors: Any, number: int) -> Array:
        if number not in range(len(self.memory)):
            raise InputError(f"There is no behaviour {number}: play has found {len(self.memory)}, numbered from 0.")
        self.memory.sense(checked("sensors", sensors, self.memory.sensors))
        self.controller.reset()
        self.memory.interrupt()
        self.recalled = int(number)
        return self.memory.replay(self.recalled)

    def pursue(self, sensors: Any, situation: Any, reward: float, explore: bool = True) -> Array:
        """Recalls the behaviours that bring most reward. `reward` is that of the last step."""
        if not self.memory:
            raise InputError("No behaviour is stored yet: let it play first.")
        width = self._selector.width if self._selector else checked_count("The situation's length", np.size(situation))
        now, felt = checked("situation", situation, width), float(checked("reward", reward, 1)[0])
        checked("sensors", sensors, self.memory.sensors)
        selector = self._selector = self._selector or Selector(width, len(self.memory), self.settings.seed)
        self._rewards.append(felt)
        if self.recalled is None or self._chosen_in is None or len(self._rewards) >= self.settings.recall_steps:
            if explore and self.recalled is not None and self._chosen_in is not None:
                selector.learn(self._chosen_in, self.recalled, float(np.mean(self._rewards)), now)
            self.recalled, self._chosen_in, self._rewards = selector.choose(now, explore), now, []
        return self.replay(sensors, self.recalled)

    def reset(self) -> None:
        """The body or the goal has jumped: the next step does not follow from the last."""
        self.controller.reset()
        self.memory.interrupt()
        self._chosen_in = None

    def state(self) -> dict[str, Any]:
        selector = self._selector and [self._selector.width, self._selector.state()]
        made = {"shape": [self.memory.sensors, self.memory.motors], "settings": asdict(self.settings)}
        return made | {"controller": self.controller.state(), "memory": self.memory.state(), "selector": selector}

    def save(self, path: str | PathLike[str]) -> None:
        """Replaces the file atomically, with compressed JSON."""
        write_document(user_path(path), PLAYER, self.state(), compressed=True)

    @classmethod
    def load(cls, path: str | PathLike[str], **settings: Any) -> Self:
        """Any settings given replace the saved ones."""
        PlaySettings.named(settings)
        with read_document(user_path(path), PLAYER, compressed=True) as content:
            player = cls(*content["shape"], **content["settings"] | settings)
            player.controller.restore(content["controller"])
            player.memory.restore(content["memory"])
            if content["selector"]:
                player._selector = Selector(content["selector"][0], len(player.memory), player.settings.seed)
                player._selector.restore(content["selector"][1])
        if len(player.memory) > player.settings.kept_behaviours:
            raise InputError(f"{path} holds {len(player.memory)} behaviours: kept_behaviours must not be less.")
        player.reset()
        return player
