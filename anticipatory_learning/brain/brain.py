"""The brain's public face, for a world that waits while it thinks."""

from collections.abc import Callable
from dataclasses import asdict
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from gymnasium import spaces

from anticipatory_learning.brain.controller import Actions
from anticipatory_learning.brain.mind import Mind, Pairs
from anticipatory_learning.brain.settings import BrainSettings
from anticipatory_learning.checks import checked, checked_count
from anticipatory_learning.compiled import Array, one_thread
from anticipatory_learning.errors import InputError
from anticipatory_learning.settings import user_path
from anticipatory_learning.storage.documents import read_document, write_document

if TYPE_CHECKING:
    from anticipatory_learning.play.player import Player

Feeling = Callable[[Array], float]
_KIND, _FIRST = "brain", "reward"
_FEW_ACTIONS, _RECENT, _MOST_MOTIVATIONS = 64, 200, 256


class Brain:
    """Learns what its actions do and what satisfies it, and evolves behaviours on that. See docs/brain.md.

    The last `internal` numbers of an observation are internal senses. `settings` are those of BrainSettings.
    """

    def __init__(
        self, observation_space: Any, action_space: Any, seed: int | None = 0, *, internal: int = 0, **settings: Any
    ) -> None:
        if not isinstance(observation_space, spaces.Box) or len(observation_space.shape) != 1:
            raise InputError(f"The brain needs observations in a flat Box, not {observation_space}.")
        if not isinstance(internal, int | np.integer) or internal not in range(observation_space.shape[0]):
            raise InputError(f"internal is {internal!r}, but must leave at least one external sense.")
        bounds = np.array([observation_space.low, observation_space.high], float)
        self._begin(bounds, int(internal), _parts(action_space), BrainSettings.seeded(seed, settings))

    def _begin(self, bounds: Array, internal: int, parts: list[Any], settings: BrainSettings) -> None:
        self._shape: dict[str, Any] = {
            "bounds": bounds,
            "internal": internal,
            "parts": parts,
            "settings": asdict(settings),
        }
        self._actions, self._senses = Actions.of(*parts), bounds.shape[1]
        checked_count("The number of senses and parts of an action", self._senses + len(parts))
        self.mind: Mind = Mind(bounds[:, : self._senses - internal], internal, self._actions, settings)
        self._random = np.random.default_rng(settings.seed + 1)
        self._recent = np.empty((0, self._senses + 1))
        self._feelings: dict[str, Feeling] = {}
        self._explored: Array | None = None
        self.motivation: str = _FIRST

    def motivate(self, name: str, feeling: Feeling | None = None) -> None:
        """Changes the motivation. `feeling` gives the satisfaction of an observation, where `observe` is told none."""
        if not isinstance(name, str):
            raise InputError(f"A motivation's name must be text, not {name!r}.")
        if name not in self.mind.drives and len(self.mind.drives) >= _MOST_MOTIVATIONS:
            raise InputError(f"A brain keeps at most {_MOST_MOTIVATIONS} motivations: use one of their names again.")
        if feeling and not self.mind.drive(name).satisfaction.samples and len(self._recent):
            felt = checked("satisfaction", [feeling(row[:-1]) for row in self._recent], len(self._recent))
            self.mind.appraise(name, self._recent, felt)
            self.mind.evolve_models(name)
        if feeling:
            self._feelings[name] = feeling
        self.motivation = name

    def adopt(self, player: "Player") -> None:
        """Takes what play has discovered as seeds for the present motivation's behaviour."""
        memory = player.memory
        if not memory or (memory.sensors, memory.motors) != (self.mind.world.outputs, len(self._actions.low)):
            raise InputError("The player must have stored a behaviour, with this brain's external senses and actions.")
        self.mind.adopt(self.motivation, memory.examples())

    def act(self, observation: Any, explore: bool = True) -> Any:
        """A few discrete actions are weighed one by one on the models. Others come from the behaviour."""
        now, actions = np.append(checked("observation", observation, self._senses), 0), self._actions
        habit, chance = self.mind.habit(self.motivation), self._random.random() if explore else 1
        few = self._discrete and actions.high[0] - actions.low[0] < _FEW_ACTIONS
        self._explored, external = None, now[: self.mind.world.outputs]
        if few and self.mind.drive(self.motivation).satisfaction.samples:
            choices = np.arange(actions.low[0], actions.high[0] + 1)
            with one_thread():
                action = self._weighed(now, np.reshape(choices, (-1, 1)), explore and not habit.reflex)
        elif habit.controller and chance >= habit.exploration:
            action = habit.controller.act(external)
        else:
            action = self._explored = actions.to_try(external, self.mind.curiosity.interests, self._random)
        return int(action[0]) if self._discrete else action.astype(np.float32).clip(*_inner_bounds(actions))

    def observe(
        self, observation: Any, action: Any, next_observation: Any, satisfaction: float | None = None, pain: float = 0.0
    ) -> None:
        """Learns from one step, whoever chose its action, and deliberates for a few generations."""
        before, after = (checked("observation", given, self._senses) for given in (observation, next_observation))
        done, hurt = checked("action", action, len(self._actions.low)), checked("pain", pain, 1)
        if self._discrete and (done[0] % 1 or not self._actions.low[0] <= done[0] <= self._actions.high[0]):
            raise InputError(f"The action {action!r} is none of the action space's.")
        if hurt[0] < 0:
            raise InputError(f"pain is {pain}, but must be from 0 up.")
        if satisfaction is None and self.motivation not in self._feelings:
            raise InputError(f"The motivation {self.motivation!r} has no feeling: give observe a satisfaction.")
        felt = self._feelings[self.motivation](after.copy()) if satisfaction is None else satisfaction
        explored = self._explored is not None and np.allclose(done, self._explored, atol=1e-6)
        rows = np.append(before, 0), done, np.append(after, hurt), checked("satisfaction", felt, 1)[0], explored
        pairs = Pairs(*(np.array([row]) for row in rows))
        self._recent = np.vstack([self._recent, pairs.after])[-_RECENT:]
        self.mind.remember(self.motivation, pairs)
        self.mind.evolve_models(self.motivation)
        self.mind.evolve_behaviour(self.motivation)

    @property
    def reflex(self) -> bool:
        """Whether the present motivation's behaviour has become one."""
        return self.mind.habit(self.motivation).reflex

    def suits(self, observation_space: Any, action_space: Any) -> bool:
        same_actions = [tuple(part) for part in self._shape["parts"]] == _parts(action_space)
        return bool(same_actions and observation_space.shape == (self._senses,))

    def save(self, path: str | PathLike[str]) -> None:
        """Replaces the file atomically. Feelings are code, so `motivate` must be given them again."""
        own = {"motivation": self.motivation, "recent": self._recent, "random": self._random.bit_generator.state}
        write_document(user_path(path), _KIND, self._shape | own | {"mind": self.mind.state()}, compressed=True)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        brain = cls.__new__(cls)
        with read_document(user_path(path), _KIND, compressed=True) as content:
            bounds, settings = np.array(content["bounds"], float), BrainSettings.named(content["settings"])
            brain._begin(bounds, content["internal"], content["parts"], settings)
            brain.mind.restore(content["mind"])
            brain.motivation, brain._random.bit_generator.state = content["motivation"], content["random"]
            brain._recent = np.array(content["recent"], float).reshape(-1, brain._senses + 1)
        return brain

    @property
    def _discrete(self) -> bool:
        return bool(self._actions.discrete.tolist() == [True])

    def _weighed(self, now: Array, choices: Array, hopeful: bool) -> Array:
        imagination, horizon = self.mind.imagination(self.motivation), self.mind.settings.horizon
        after, worth = imagination.promise(now, choices)
        if not hopeful:
            worth = imagination.satisfaction.predict(after)[:, 0]
        if horizon > 1 and (controller := self.mind.habit(self.motivation).controller):
            worth += (horizon - 1) * np.concatenate(
                [imagination.worth(controller, row[None], horizon - 1) for row in after]
            )
        best = np.flatnonzero(worth >= worth.max() - 1e-9)
        return np.asarray(choices[self._random.choice(best) if hopeful else best[0]])


def _inner_bounds(actions: Actions) -> tuple[Any, Any]:
    """In single precision, which every Box accepts, and which may round outwards."""
    low, high = actions.low.astype(np.float32), actions.high.astype(np.float32)
    return np.where(low < actions.low, np.nextafter(low, high), low), np.where(
        high > actions.high, np.nextafter(high, low), high
    )


def _parts(space: Any) -> list[tuple[float, float, bool]]:
    if isinstance(space, spaces.Discrete):
        return [(int(space.start), int(space.start + space.n) - 1, True)]
    if isinstance(space, spaces.Box) and len(space.shape) == 1 and space.is_bounded():
        return [(low, high, False) for low, high in zip(space.low.tolist(), space.high.tolist())]
    raise InputError(f"The brain needs Discrete actions, or a flat Box with finite bounds, not {space}.")
