"""The claims of Birk's paper on Stimulus Response Learning."""

import numpy as np
import pytest
from gymnasium import spaces

from anticipatory_learning import RuleLearner
from anticipatory_learning.errors import InputError
from anticipatory_learning.worlds.eye_hand import Arrangement

NORTH, EAST, SOUTH, WEST, GRIP, RELEASE = range(6)
NAMES = {"colours": ["table", "red", "blue", "white"], "actions": ["motor 1", "motor 2"]}


def picture(**things):
    grid = np.zeros((7, 7), dtype=int)
    for colour, (x, y) in things.items():
        grid[y, x] = NAMES["colours"].index(colour)
    return grid


def blank(**settings):
    return RuleLearner(spaces.MultiDiscrete(np.full((7, 7), 4)), spaces.Discrete(2), names=NAMES, **settings)


def about(learner, word):
    return [str(rule) for rule in learner.rules if word in str(rule)]


def test_a_rule_about_a_glint_dies_of_low_reliability():
    learner, calm = blank(), picture(red=(4, 5))
    learner.observe(calm, 0, picture(red=(4, 5), white=(1, 1)))
    (rule,) = [rule for rule in learner.rules if "white appears" in str(rule)]
    for _ in range(30):
        learner.observe(calm, 0, calm)
    assert rule.reliability < 0.6
    assert rule not in learner.rules
    assert not about(learner, "white")


def test_a_rule_that_waits_for_a_rare_glint_dies_of_low_applicability():
    learner = blank(least_applicability=0.05)
    learner.observe(picture(red=(4, 5), white=(1, 1)), 0, picture(red=(4, 5)))
    (rare,) = [rule for rule in learner.rules if "no white" in str(rule)]
    for _ in range(100):
        learner.observe(picture(red=(4, 5)), 0, picture(red=(5, 5)))
        learner.observe(picture(red=(5, 5)), 1, picture(red=(4, 5)))
    assert (rare.reliability, rare.applicability < 0.01, rare in learner.rules) == (1, True, False)
    assert len(about(learner, "/ red at")) == 2


def test_a_rule_that_needs_the_block_gives_way_to_one_that_does_not():
    learner = blank()
    learner.observe(picture(red=(4, 5), blue=(2, 3)), 0, picture(red=(5, 5), blue=(2, 3)))
    learner.observe(picture(red=(4, 5), blue=(0, 0)), 0, picture(red=(4, 5), blue=(0, 0)))
    assert all("blue at (" in text for text in about(learner, "/ red at"))
    # That one failure was a slip: the hand moves wherever the block is.
    for block in [(0, 0), (6, 1), (0, 0), (1, 6), (0, 0), (3, 0)] * 2:
        learner.observe(picture(red=(4, 5), blue=block), 0, picture(red=(5, 5), blue=block))
    (survivor,) = about(learner, "/ red at")
    assert "blue" not in survivor


@pytest.mark.parametrize("seed", range(3))
def test_the_magic_lamp_stays_in_the_condition_where_it_matters(subject, seed):
    life = subject("eye_hand", seed, magic_lamp=True).run(1500)
    moves = {action: [text for text in life.texts() if f"/ {action} / red at" in text] for action in ("east", "west")}
    assert moves["east"] and all("lamp" in text for text in moves["east"])
    assert moves["west"] and not any("lamp" in text for text in moves["west"])
    for lamp in (True, False):
        predicted = life.learner.predict(life.world.clean_view(Arrangement((1, 2), ((4, 4),), lamp=lamp)), EAST)
        assert predicted["grid"][2, 1 + lamp] == 1


def knows_gripping(life):
    above = life.world.clean_view(Arrangement((2, 2), ((2, 2),)))
    return life.learner.predict(above, GRIP)["touch"] == 2


def wander(life, steps):
    """Among the cells of the top row, away from the block."""
    life.world.state = Arrangement((0, 0), ((2, 2),))
    life.do(*[EAST, SOUTH, NORTH, WEST] * (steps // 4))


@pytest.mark.parametrize("goals", [False, True])
def test_with_the_papers_forgetting_gripping_is_kept_only_if_goals_call_for_it(subject, goals):
    life = subject("eye_hand", settings={"least_applicability": 0.01}).run(150)
    assert knows_gripping(life)
    goal = {"touch": 2}
    for _ in range(25):
        wander(life, 48)
        if goals:
            life.world.state = Arrangement((2, 2), ((2, 2),))
            life.do(*life.learner.plan(life.world.view(), goal))
    assert knows_gripping(life) == goals
    assert "red at (x,y) / east / red at (x+1,y)" in life.texts()


def test_by_default_an_unused_skill_is_kept(subject):
    life = subject("eye_hand").run(150)
    wander(life, 8000)
    assert knows_gripping(life)


def test_a_full_budget_drops_the_least_used_rules_and_never_those_about_pain():
    learner = RuleLearner(spaces.Discrete(100), spaces.Discrete(1), most_rules=20)
    successors = np.random.default_rng(0).permutation(100).tolist()
    learner.observe(99, 0, 99, pain=1)
    for state in range(60):
        for busy in (0, state, state):
            learner.observe(busy, 0, successors[busy])
        assert len(learner.rules) <= 20
    assert learner.predict(0, 0) == successors[0]
    assert sum(learner.predict(state, 0) == successors[state] for state in range(60)) < 30
    assert about(learner, "pain")


def test_an_action_with_no_known_result_has_a_rule_without_one(subject):
    life = subject("eye_hand")
    life.do(RELEASE)
    assert life.texts() == ["otherwise / release"]


def test_the_mask_keeps_a_sense_out_of_an_actions_rules(subject):
    life = subject("eye_hand", settings={"mask": {EAST: ["grid"]}}).run(300)
    assert [text for text in life.texts() if "/ east /" in text]
    assert not [text for text in life.texts() if "/ east" in text and "touch" in text]
    assert [text for text in life.texts() if "/ west" in text and "touch" in text]
    with pytest.raises(InputError, match="did you mean 'touch'"):
        subject("eye_hand", settings={"mask": {EAST: ["tuoch"]}})
