"""The rule learner's public face."""

import math
import operator
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from os import PathLike
from typing import Any, Self

from gymnasium import spaces

from anticipatory_learning.errors import InputError
from anticipatory_learning.rules import applying, planning, saving
from anticipatory_learning.rules.association import Mask, barred_subjects
from anticipatory_learning.rules.flicker import Flicker
from anticipatory_learning.rules.graph import Edge, RuleGraph
from anticipatory_learning.rules.knowledge import Knowledge
from anticipatory_learning.rules.layout import MOST_ACTIONS, Layout, describe
from anticipatory_learning.rules.model import edited, outcomes
from anticipatory_learning.rules.rule import Rule
from anticipatory_learning.rules.settings import RuleSettings
from anticipatory_learning.rules.state import ENDED, State
from anticipatory_learning.rules.wording import Wording
from anticipatory_learning.settings import user_path
from anticipatory_learning.storage.documents import read_document, write_document
from anticipatory_learning.storage.run_directory import RULE_MODEL
from anticipatory_learning.table import Cell

_RECENT, _MOMENTS = 50, 128  # predictions; for each doubling of the steps


class RuleLearner:
    """Learns condition / action / result rules from nothing but the two spaces. See docs/rules.md.

    `names` is for display only, `mask` limits the senses that each action's rules may use, and `settings`
    are those of RuleSettings.
    """

    def __init__(
        self,
        observation_space: Any,
        action_space: Any,
        seed: int | None = 0,
        *,
        names: Mapping[str, Any] | None = None,
        mask: Mask | None = None,
        **settings: Any,
    ) -> None:
        if not isinstance(action_space, spaces.Discrete) or action_space.n > MOST_ACTIONS:
            raise InputError(f"The rule learner needs Discrete actions, at most {MOST_ACTIONS}, not {action_space}.")
        first = int(action_space.start)
        self._begin(
            describe(observation_space),
            range(first, first + int(action_space.n)),
            RuleSettings.seeded(seed, settings),
            names or {},
            mask or {},
        )

    def _begin(self, space: Any, actions: range, settings: RuleSettings, names: Mapping[str, Any], mask: Mask) -> None:
        if settings.most_rules <= len(actions):
            raise InputError(f"most_rules is {settings.most_rules}, but each of {len(actions)} actions needs several.")
        self._layout, self._actions, self._settings = Layout(space), actions, settings
        self._wording = Wording(self._layout, names)
        self._barred, self._flicker = (
            barred_subjects(self._layout, mask, actions),
            Flicker(self._layout.cell_count * settings.overlook_screens),
        )
        self._know_nothing()
        self._mask = [[int(action), list(map(str, senses))] for action, senses in mask.items()]
        self._latest: State | None = None
        self._predictions: deque[bool] = deque(maxlen=_RECENT)
        self.history: list[tuple[int, int, float]] = []
        """The steps, the number of rules and the prediction rate, at a few hundred moments of its life."""
        self.notes: dict[str, Any] = {}
        """Anything that JSON can hold, saved and loaded with the model."""

    def _know_nothing(self) -> None:
        self._graph = RuleGraph(self._layout, self._wording)
        self._knowledge = Knowledge(self._layout, self._graph, self._settings, self._barred)

    def act(self, observation: Any) -> int:
        """The action that it would learn most from, among those not known to hurt."""
        self._layout.settle(observation)
        state = self._latest = self.encode(observation)
        explorer, luck = self._knowledge.explorer, self._luck()
        action = explorer.choose(state, luck)
        return self._actions[explorer.walk(state, luck) if action is None else action]

    def observe(
        self,
        observation: Any,
        action: int,
        next_observation: Any,
        terminated: bool = False,
        truncated: bool = False,
        pain: float = 0.0,
    ) -> None:
        """Learns from one step, whoever chose its action. Any pain above 0 counts as hurting."""
        index = self._index(action)
        if not 0 <= pain < math.inf:
            raise InputError(f"pain is {pain}, but must be a finite number from 0 up.")
        if self._layout.backgrounds is None:
            self._layout.encode(next_observation)  # refused before anything is settled
            self._layout.settle(observation)
        seen, calm = (self._layout.encode(observation), self._layout.encode(next_observation)), self._flicker.calm
        if self._layout.grids and self._flicker.watch(*seen, lambda: self._graph.model().predict(calm(seen[0]), index)):
            self._learn_again()
        before, (cells, features) = map(calm, seen)
        after = cells, (*features[:ENDED], int(bool(terminated)), int(pain > 0))
        self._predictions.append(self._knowledge.learn(before, index, after))
        if not self.steps % (1 << (self.steps // _MOMENTS).bit_length()):
            self.history.append((self.steps, self.rule_count, self.prediction_rate))
        self._latest = None if terminated or truncated else (cells, features)
        if terminated or truncated:
            self._graph.standpoint = []
            self._knowledge.explorer.end_episode()

    @property
    def finished(self) -> bool:
        """Whether nothing reachable is left to try."""
        explorer = self._knowledge.explorer
        if self._latest is None:
            return explorer.expects_nothing_new()
        return explorer.choose(self._latest, self._luck()) is None

    def predict(self, observation: Any, action: int) -> Any:
        """The likeliest next observation."""
        return self._layout.decode(self._graph.model().predict(self.encode(observation), self._index(action)))

    def outcomes(self, observation: Any, action: int) -> list[tuple[Any, float]]:
        """The likeliest next observation and its main alternatives, each with its chance."""
        state = self.encode(observation)
        flags = frozenset({~self._layout.feature_count, ~(self._layout.feature_count + 1)})
        said = self._graph.model(without=flags).respond(state).get(self._index(action), [])
        chances: dict[State, float] = {}
        for edit, chance in outcomes(said, unlikely_too=True):
            after = edited(state, edit)
            chances[after] = chances.get(after, 0) + chance
        return [(self._layout.decode(after), chance) for after, chance in chances.items()]

    def explain(self, observation: Any, action: int) -> list[Rule]:
        """The rules behind a prediction."""
        said = self._graph.model().respond(self.encode(observation)).get(self._index(action), [])
        return list(dict.fromkeys(rule for response, _ in said for rule in response.rules))

    def witnesses(self, rule: Rule) -> list[int]:
        """The remembered steps in which it held."""
        samples = self._knowledge.evidence[rule.action].samples
        return sorted(samples[slot].step for slot in self._knowledge.slots_of(rule))

    def rules_by_cell(
        self, observation: Any, ground: int | None = None, cells: Sequence[Cell] | None = None
    ) -> dict[Cell, list[Rule]]:
        """What would apply if the `mover` stood in each (x, y) of the first grid, with `ground` in its place."""
        return applying.by_cell(self._layout, self._graph, self.encode(observation), ground, cells)

    @property
    def mover(self) -> int | None:
        """The colour that the actions move most often."""
        code = applying.mover(self._graph)
        return self._layout.colour_of(code)[1] if code else None

    def plan(self, observation: Any, goal: Any) -> list[int] | None:
        """The shortest reliable route that avoids pain, or None. In the goal, -1 means anything."""
        start, wanted = self.encode(observation), self._layout.encode_goal(goal)
        known = self._knowledge
        route = planning.plan(self._layout, self._graph, known.movable, known.trust.erratic, start, wanted)
        return None if route is None else [self._actions[action] for action, _ in route]

    def alike(self, one: State, other: State) -> bool:
        """Whether two encoded observations differ only in what changes regardless of the robot."""
        return self._knowledge.novelty.calm(one) == self._knowledge.novelty.calm(other)

    @property
    def rules(self) -> list[Rule]:
        return list(self._graph.rules.values())

    @property
    def rule_count(self) -> int:
        return len(self._graph.rules)

    @property
    def action_names(self) -> list[str]:
        return list(map(self._wording.action, range(len(self._actions))))

    def successors(self, rule: Rule) -> Mapping[int, Edge]:
        """By rule id."""
        return self._graph.successors[rule.id]

    @property
    def edges(self) -> dict[tuple[int, int], Edge]:
        """By the ids of the two rules."""
        return {
            (source, target): edge for source, edges in self._graph.successors.items() for target, edge in edges.items()
        }

    @property
    def standpoint(self) -> list[Rule]:
        """The rules executed in the last step."""
        return list(self._graph.standpoint)

    @property
    def phase(self) -> str:
        """Either "creation", while it seeks what it has not tried, or "training", while it tests what it knows."""
        return "training" if self._knowledge.explorer.training else "creation"

    @property
    def actions(self) -> range:
        return self._actions

    @property
    def steps(self) -> int:
        return self._graph.steps

    @property
    def prediction_rate(self) -> float:
        """The share of the last 50 predictions that held, apart from what changes regardless of the robot."""
        return sum(self._predictions) / len(self._predictions) if self._predictions else math.nan

    @property
    def layout(self) -> Layout:
        """For views, which need to know where a rule's cells are."""
        return self._layout

    def save(self, path: str | PathLike[str]) -> None:
        """Replaces the file atomically, with compressed JSON."""
        content = {
            "space": self._layout.description,
            "actions": [self._actions.start, self._actions.stop],
            "settings": asdict(self._settings),
            "names": self._wording.names,
            "mask": self._mask,
            "notes": self.notes,
            "predictions": list(self._predictions),
            "latest": self._latest and saving.state_as_json(self._latest),
            "history": self.history,
            "flicker": self._flicker.state(),
            "knowledge": saving.as_json(self._knowledge),
        }
        write_document(user_path(path), RULE_MODEL, content, compressed=True)

    @classmethod
    def load(cls, path: str | PathLike[str], **settings: Any) -> Self:
        """Any settings given replace the saved ones."""
        learner = cls.__new__(cls)
        RuleSettings.named(settings)
        with read_document(user_path(path), RULE_MODEL, compressed=True) as content:
            merged = RuleSettings(**content["settings"] | settings)
            learner._begin(
                content["space"], range(*content["actions"]), merged, content["names"], dict(content["mask"])
            )
            learner.notes = dict(content["notes"])
            learner._predictions.extend(content["predictions"])
            learner._latest = content["latest"] and saving.state_from_json(content["latest"])
            learner.history = [(int(step), int(count), float(rate)) for step, count, rate in content["history"]]
            learner._flicker.restore(content["flicker"])
            saving.restore(learner._knowledge, content["knowledge"])
        return learner

    def encode(self, observation: Any) -> State:
        """In the learner's own form, without what it overlooks."""
        return self._flicker.calm(self._layout.encode(observation))

    def _learn_again(self) -> None:
        """From the steps that it remembers, now that it knows what to overlook in them."""
        old, calm = self._knowledge, self._flicker.calm
        steps = [(sample, action) for action, evidence in enumerate(old.evidence) for sample in evidence.samples]
        self._know_nothing()
        self._graph.next_id = old.graph.next_id
        for sample, action in sorted(steps, key=lambda step: step[0].step):
            if self._graph.steps != sample.step - 1:
                self._graph.steps, self._graph.standpoint = sample.step - 1, []
            self._knowledge.learn(calm(sample.before), action, calm(sample.after))
        self._graph.steps = old.graph.steps

    def _index(self, action: Any) -> int:
        try:
            return self._actions.index(operator.index(action))
        except (TypeError, ValueError):
            raise InputError(
                f"The action {action!r} must be from {self._actions.start} to {self._actions[-1]}."
            ) from None

    def _luck(self) -> float:
        """A random number that depends only on the seed and the step, so that asking twice changes nothing."""
        mixed = (self._settings.seed * 0x9E3779B97F4A7C15 + (self.steps + 1) * 0xD1B54A32D192ED03) % 2**64
        for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            mixed = (mixed ^ mixed >> 30) * multiplier % 2**64
        return (mixed >> 11) / 2**53
