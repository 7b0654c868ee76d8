"""Learning again from recorded steps, without the robot."""

from collections.abc import Mapping, Sequence
from typing import Any

from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.percept import Experience, Percept
from anticipatory_learning.rules.apprentice import Apprentice
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.navigation import Navigator
from anticipatory_learning.rules.settings import MapSettings, RuleSettings
from anticipatory_learning.sample import PERIOD, Sample
from anticipatory_learning.storage.documents import write_document
from anticipatory_learning.storage.run_directory import BRAIN, RunDirectory

_THINKS_EVERY = 150  # samples


class Relearning:
    """Give it Experiences or Samples. The brain learns too, if it is given its parameters."""

    def __init__(
        self, actions: Sequence[str], parameters: Mapping[str, Any], brain: Mapping[str, Any] | None = None
    ) -> None:
        self._actions, self._rules, self._map = actions, RuleSettings.pick(parameters), MapSettings.pick(parameters)
        self._apprentice: Apprentice | None = None
        self.navigator: Navigator | None = None
        self.percept: Percept | None = None
        self.steps, self.robot_time = 0, 0.0
        self._deliberation, self._unread = None, list[Sample]()
        if brain is not None:
            from anticipatory_learning.brain.deliberation import Deliberation  # which takes a second
            from anticipatory_learning.brain.settings import DeliberationSettings

            self._deliberation = Deliberation(DeliberationSettings.pick(brain), RoamingSettings.pick(brain))

    @property
    def learner(self) -> RuleLearner | None:
        keeper = self._apprentice or self.navigator
        return keeper.learner if keeper else None

    def learn(self, step: Experience | Sample) -> None:
        self.steps += 1
        if isinstance(step, Sample):
            self.navigator = navigator = self.navigator or Navigator(self._map, self._rules.seed)
            navigator.learn(step.place)
            navigator.waypoint(step.wanted)
            self.robot_time += PERIOD
            self._unread.append(step)
            if len(self._unread) >= _THINKS_EVERY:
                self._think()
            return
        self.robot_time += max(step.after.time - step.before.time, 0)
        if not step.after.unformed:
            self.percept = step.after
            self._apprentice = self._apprentice or Apprentice(step.after, self._actions, self._rules, None)
            self._apprentice.learn(step)

    def save(self, run: RunDirectory) -> None:
        self._think()
        if self.navigator:
            self.navigator.save(run.rule_model, self.steps)
        elif self.learner:
            self.learner.save(run.rule_model)
        if self._deliberation:
            write_document(
                run.brain, BRAIN, self._deliberation.state() | {"notes": {"experiences": self.steps}}, compressed=True
            )

    def _think(self) -> None:
        if self._deliberation and self._unread:
            self._deliberation.learn(self._unread)
            self._deliberation.think()
        self._unread = []
