import pytest

from anticipatory_learning import RuleLearner
from anticipatory_learning.rules.living import live
from anticipatory_learning.worlds.catalogue import make_world


class Subject:
    """A learner in one of our worlds, with the world's names for things."""

    def __init__(self, name, seed=0, settings=None, **options):
        self.world = make_world(name, **options).unwrapped
        spaces = self.world.observation_space, self.world.action_space
        self.learner = RuleLearner(*spaces, seed, names=self.world.names, **settings or {})
        self.world.reset(seed=seed)

    def run(self, steps):
        living = live(self.learner, self.world, self.world.view())
        for _ in range(steps):
            next(living)
        return self

    def do(self, *actions):
        for action in actions:
            before = self.world.view()
            after, _, ended, _, info = self.world.step(action)
            self.learner.observe(before, action, after, ended, pain=info["pain"])

    def show(self, state, action):
        """One step from a state of the test's choosing."""
        self.world.state = state
        self.do(action)

    def texts(self):
        return [str(rule) for rule in self.learner.rules]


@pytest.fixture
def subject():
    return Subject
