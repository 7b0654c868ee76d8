"""Properties that must hold in any world. The worlds here are random."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from gymnasium import spaces
from hypothesis import given, settings
from hypothesis import strategies as st

from anticipatory_learning import RuleLearner
from anticipatory_learning.rules import rule as kinds
from benchmarks.tasks import same

ACTIONS = 3


class RandomWorld:
    """Some random observations, joined at random. With noise, a step may lead anywhere."""

    def __init__(self, space, seed, noise):
        space.seed(seed)
        self.space, self.random, self.noise = space, np.random.default_rng(seed), noise
        self.views = []
        for view in (space.sample() for _ in range(12)):
            if not any(same(view, other) for other in self.views):
                self.views.append(view)
        self.table = self.random.integers(len(self.views), size=(len(self.views), ACTIONS))
        self.state = 0

    def teach(self, learner, steps):
        seen = set()
        for _ in range(steps):
            action = learner.act(self.views[self.state])
            slipped = self.random.random() < self.noise
            after = self.random.integers(len(self.views)) if slipped else self.table[self.state, action]
            learner.observe(self.views[self.state], action, self.views[after])
            seen.add((self.state, action))
            self.state = after
        return seen


shapes = st.tuples(st.integers(1, 2), st.integers(1, 3))
leaves = st.one_of(
    st.builds(lambda n, start: spaces.Discrete(n, start=start), st.integers(1, 9), st.integers(0, 3)),
    st.builds(spaces.MultiDiscrete, st.lists(st.integers(1, 6), min_size=1, max_size=4)),
    st.builds(lambda shape, n: spaces.MultiDiscrete(np.full(shape, n)), shapes, st.integers(1, 3)),
)
any_space = leaves | st.builds(spaces.Dict, st.dictionaries(st.sampled_from("ab"), leaves, min_size=1))
seeds = st.integers(0, 10_000)


def taught(space, seed, noise=0.0, steps=40):
    world, learner = RandomWorld(space, seed, noise), RuleLearner(space, spaces.Discrete(ACTIONS), seed)
    return world, learner, world.teach(learner, steps)


def applies(layout, genes, state, place):
    """Matching, the slow and obvious way."""

    def passes(tests):
        return all(kinds.read(layout, state, place, kind, which) == value for kind, which, value in tests)

    return passes(genes.tests) and not any(map(passes, genes.exceptions)) and genes.result.write(layout, state, place)


@given(any_space, seeds)
@settings(max_examples=60)
def test_a_rule_is_behind_a_prediction_only_if_it_matches_and_none_that_matches_is_overlooked(space, seed):
    world, learner, _ = taught(space, seed)
    layout = learner.layout
    plain = [r for r in learner.rules if r.genes and all(test[0] != kinds.ENTERS for test in r.genes.all_tests())]
    for view in [*world.views, space.sample(), space.sample()]:
        state = layout.encode(view)
        for action in range(ACTIONS):
            behind = learner.explain(view, action)
            for rule in (rule for rule in plain if rule.action == action):
                writes = {
                    applies(layout, rule.genes, state, place) for place in kinds.anchors(state, rule.genes.anchor)
                } - {None, False}
                # Of several rules that say the same, one is named.
                assert bool(writes) == (rule in behind) or (
                    writes and any(r.genes.result.subject == rule.genes.result.subject for r in behind)
                )


@given(any_space, seeds)
@settings(max_examples=100)
def test_in_a_lawful_world_it_predicts_every_step_that_it_has_taken(space, seed):
    world, learner, seen = taught(space, seed, steps=120)
    for state, action in seen:
        assert same(world.views[world.table[state, action]], learner.predict(world.views[state], action))


@given(any_space, seeds, st.sampled_from([0.0, 0.3]))
@settings(max_examples=60)
def test_a_loaded_model_is_the_saved_one_and_predicting_changes_nothing(space, seed, noise):
    world, learner, _ = taught(space, seed, noise)
    with tempfile.TemporaryDirectory() as folder:
        first, second, third = (Path(folder, name) for name in "123")
        learner.save(first)
        loaded = RuleLearner.load(first)
        loaded.save(second)
        for view in world.views:
            for action in range(ACTIONS):
                assert same(learner.predict(view, action), loaded.predict(view, action))
                assert space.contains(learner.predict(view, action))
        assert learner.plan(world.views[0], world.views[-1]) == loaded.plan(world.views[0], world.views[-1])
        learner.save(third)
        assert first.read_bytes() == second.read_bytes() == third.read_bytes()
    assert list(map(str, learner.rules)) == list(map(str, loaded.rules))
    world.teach(loaded, 20)
    assert loaded.steps == 60


@given(any_space, seeds)
@settings(max_examples=60)
def test_a_plan_obeys_the_rules_and_is_no_longer_than_any_route_that_was_walked(space, seed):
    world, learner, seen = taught(space, seed, steps=120)
    lengths, queue = {0: 0}, [0]
    for state in queue:
        for after in (world.table[state, action] for action in range(ACTIONS) if (state, action) in seen):
            if after not in lengths:
                lengths[after] = lengths[state] + 1
                queue.append(after)
    for goal, length in lengths.items():
        view, route = world.views[0], learner.plan(world.views[0], world.views[goal])
        for action in route:
            view = learner.predict(view, action)
        assert same(world.views[goal], view)
        assert len(route) <= length


@pytest.mark.parametrize("seed", range(12))
def test_it_also_predicts_every_step_taken_in_a_crowded_lawful_grid(seed):
    world, learner, seen = taught(spaces.MultiDiscrete(np.full((4, 4), 4)), seed, steps=120)
    for state, action in seen:
        assert same(world.views[world.table[state, action]], learner.predict(world.views[state], action))
