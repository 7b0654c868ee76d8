"""A rule learner that lives on a robot: it follows the journal, and keeps its model in the run directory."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict

from gymnasium import spaces

from anticipatory_learning.errors import StorageError
from anticipatory_learning.percept import Experience, Percept
from anticipatory_learning.rules import percepts
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.settings import RuleSettings
from anticipatory_learning.storage.journal import Journal
from anticipatory_learning.storage.run_directory import RunDirectory

_SAVE_EVERY = 25  # experiences; those in between are safe in the journal


class Apprentice:
    """Made once the first percept has shown what the robot's senses are."""

    def __init__(
        self, percept: Percept, actions: Sequence[str], settings: RuleSettings, run: RunDirectory | None
    ) -> None:
        self._run, self.actions = run, list(actions)
        self.shape = percepts.shape_of(percept, actions)
        if run and run.rule_model.exists():
            self.learner = RuleLearner.load(run.rule_model, **asdict(settings))
            if self.learner.notes.get("shape") != self.shape:
                raise StorageError(
                    f"{run.rule_model} was learned with other senses or actions: choose another run_dir."
                )
        else:
            space, names = percepts.space_of(percept), percepts.names_of(percept, actions)
            self.learner = RuleLearner(space, spaces.Discrete(len(actions)), names=names, **asdict(settings))
            self.learner.notes = {"shape": self.shape, "experiences": 0, "goal_actions": 0}
        self._saved = self.experiences

    @property
    def experiences(self) -> int:
        """The number of the last experience consumed."""
        return int(self.learner.notes["experiences"])

    @property
    def learning_actions(self) -> int:
        return self.experiences - int(self.learner.notes["goal_actions"])

    @property
    def save_is_due(self) -> bool:
        return self.experiences - self._saved >= _SAVE_EVERY

    def learn(self, experience: Experience) -> None:
        """Each experience counts once, however often it is offered."""
        if experience.number > self.experiences + 1:
            self.catch_up()
        if experience.number > self.experiences:
            self._consume(experience)

    def catch_up(self) -> None:
        if self._run and self._run.journal.exists():
            with closing(Journal(self._run.journal)) as journal:
                for experience in journal.since(self.experiences):
                    self._consume(experience)

    def count_goal_action(self) -> None:
        self.learner.notes["goal_actions"] += 1

    def save(self) -> None:
        self._saved = self.experiences
        if self._run:
            self.learner.save(self._run.rule_model)

    def _consume(self, experience: Experience) -> None:
        if experience.before.unformed or experience.after.unformed:
            self.count_goal_action()  # it was no action of the learner's choosing
        else:
            before, after = percepts.observation_of(experience.before), percepts.observation_of(experience.after)
            self.learner.observe(before, experience.action, after, pain=experience.hurt)
        self.learner.notes["experiences"] = experience.number
