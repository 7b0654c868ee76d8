"""What the learner does beyond the paper, with colours and actions shuffled wherever exactness is scored."""

import re
from itertools import islice
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from anticipatory_learning import RuleLearner
from anticipatory_learning.rules.living import live
from anticipatory_learning.worlds.eye_hand import Arrangement, EyeHand
from benchmarks import tasks
from benchmarks.rules import ours, swap_motors

NORTH, EAST, SOUTH, WEST = range(4)


@pytest.mark.parametrize(
    ("name", "options", "steps"),
    [
        ("eye_hand", {}, 150),
        ("eye_hand", {"size": 9}, 200),
        ("eye_hand", {"size": 3, "blocks": 2}, 1500),
        ("eye_hand", {"glints": 0.2}, 1000),
        ("eye_hand", {"shadows": 0.3}, 1000),
        ("eye_hand", {"distractors": 4}, 1000),
        ("eye_hand", {"twisted": 0.5}, 1500),
        ("crates", {}, 1500),
        ("key_door", {}, 800),
        ("safe", {}, 800),
        ("patrol", {}, 1500),
        ("painter", {}, 1500),
        ("hanoi", {}, 1000),
    ],
)
def test_the_model_becomes_exact_and_stays_so(name, options, steps):
    assert ours(tasks.own_task(name, 11, **options), 11).until_exact(steps)[0] <= steps


@pytest.mark.parametrize(("name", "decode", "steps"), [("CliffWalking-v1", False, 400), ("Taxi-v4", True, 1500)])
def test_gymnasiums_own_worlds_become_exact(name, decode, steps):
    assert ours(tasks.toy_text_task(name, 11, decode), 11).until_exact(steps)[0] <= steps


@pytest.mark.parametrize(
    ("name", "options"),
    [("eye_hand", {"size": 4}), ("eye_hand", {"size": 3, "glints": 0.1}), ("key_door", {}), ("safe", {})],
)
def test_it_knows_when_it_has_finished_and_is_exact_by_then(name, options):
    life = ours(tasks.own_task(name, 5, **options), 5)
    while not life.learner.finished:
        life.run(1)
        assert life.steps < 5000
    assert tasks.is_exact(life.learner, life.task.truth)


def test_what_is_learned_in_one_cell_holds_in_all(subject):
    life = subject("eye_hand", size=20)
    life.show(Arrangement((3, 3), ((0, 0),)), EAST)
    assert life.learner.predict(life.world.clean_view(Arrangement((17, 12), ((5, 9),))), EAST)["grid"][12, 18] == 1


def test_a_rule_about_a_fixed_cell_wins_where_that_is_simpler(subject):
    assert [text for text in subject("patrol").run(600).texts() if text.endswith("/ walker at (0,0)")]


@pytest.mark.parametrize("seed", range(3))
def test_after_two_motors_are_swapped_the_model_follows(seed):
    life = ours(tasks.own_task("eye_hand", seed), seed)
    life.run(1000)
    truth = swap_motors(life, seed)
    assert not tasks.is_exact(life.learner, truth)
    assert life.until_exact(1400, truth)[0] <= 1400


def test_a_door_that_closes_for_good_is_believed():
    learner = RuleLearner(spaces.Discrete(5), spaces.Discrete(1))
    for state in [0, 1, 2, 3] * 50:
        learner.observe(state, 0, state + 1)
    for _ in range(3):
        learner.observe(2, 0, 2)
    assert [learner.predict(state, 0) for state in range(4)] == [1, 2, 2, 4]


def test_pain_is_generalised_avoided_and_never_forgotten(subject):
    life, hurt = subject("key_door", settings={"least_applicability": 0.002}), []
    hurts = life.world.hurts
    life.world.hurts = lambda state, action: hurts(state, action) and not hurt.append(action)
    life.run(6000)
    # Four fires can be walked into in eleven ways.
    assert 4 <= len(hurt) <= 8
    assert sum("fire" in text and text.endswith("/ pain") for text in life.texts()) >= 4


def test_plans_go_round_what_hurts():
    world = gymnasium.make("CliffWalking-v1")
    learner = RuleLearner(world.observation_space, world.action_space)
    list(islice(live(learner, world, world.reset(seed=0)[0], pain_below=-50), 600))
    assert learner.plan(36, 47) == [0, *[1] * 11, 2]
    assert learner.plan(34, 36) == [*[3] * 10, 2]  # falling off would get there in one step


def test_random_outcomes_keep_their_frequencies():
    learner, chance = RuleLearner(spaces.Discrete(4), spaces.Discrete(1)), np.random.default_rng(0)
    for outcome in chance.choice([1, 2, 3], size=3000, p=[0.5, 0.3, 0.2]):
        learner.observe(0, 0, outcome)
    assert dict(learner.outcomes(0, 0)) == pytest.approx({1: 0.5, 2: 0.3, 3: 0.2}, abs=0.06)


@pytest.mark.parametrize(("slip", "route"), [(0.6, [SOUTH, SOUTH, *[EAST] * 4, NORTH, NORTH]), (0.05, [EAST] * 4)])
def test_plans_prefer_the_reliable_route(subject, slip, route):
    life = subject("ice", slip=slip).run(3000)
    assert life.learner.plan(life.world.clean_view((0, 0)), life.world.clean_view((4, 0))) == route


def test_it_explores_and_plans_where_every_move_may_slip():
    world = gymnasium.make("FrozenLake-v1")
    learner = RuleLearner(world.observation_space, world.action_space)
    list(islice(live(learner, world, world.reset(seed=0)[0]), 8000))
    assert dict(learner.outcomes(4, 1)) == pytest.approx({4: 1 / 3, 8: 1 / 3, 5: 1 / 3}, abs=0.15)
    assert len(learner.plan(0, 15)) >= 6


def test_the_learners_code_knows_no_task():
    sources = list((Path(__file__).parents[2] / "anticipatory_learning/rules").glob("*.py"))
    assert len(sources) > 10
    assert [path.name for path in sources if re.search(r"\b(hand|blocks?|touch|grip\w*)\b", path.read_text())] == []


@pytest.mark.parametrize("misread", [3, 6, 9, 12])
def test_one_misread_picture_early_in_life_does_not_make_it_give_up(misread):
    world = EyeHand()
    learner, seen = RuleLearner(world.observation_space, world.action_space), world.reset(seed=0)[0]
    for step in range(150):
        action = learner.act(seen)
        assert not learner.finished
        after = world.step(action)[0]
        if step >= misread and (after["grid"] != seen["grid"]).any():
            after, misread = seen, 150
        learner.observe(seen, action, seen := after)


def test_a_result_whose_rule_is_lost_when_the_picture_turns_noisy_is_tried_again():
    space = spaces.Dict(grid=spaces.MultiDiscrete(np.full((3, 3), 2)), door=spaces.Discrete(2))
    learner, wait, push = RuleLearner(space, spaces.Discrete(2)), 0, 1
    shut, opened = ({"grid": np.zeros((3, 3), int), "door": door} for door in (0, 1))
    for before, action, after in [(opened, wait, opened), (opened, push, opened), (shut, push, opened)]:
        learner.observe(before, action, after)
    assert learner.predict(shut, push)["door"] == 1
    glint = shut | {"grid": np.diag([1, 0, 0])}
    for after in (shut, glint, *[shut] * 8):
        learner.observe(shut, wait, after)
    assert learner.predict(shut, push)["door"] == 0
    assert not learner.finished and learner.act(shut) == push
