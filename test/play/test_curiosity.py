import numpy as np
import pytest
from gymnasium import spaces

from anticipatory_learning import AnticipateError, Brain, Curiosity, RuleLearner
from anticipatory_learning.brain.controller import Actions
from benchmarks.curiosity_world import explore, with_regions, without_regions
from benchmarks.tasks import Life, is_exact, own_task


@pytest.mark.parametrize("way", [with_regions, without_regions])
def test_each_drive_has_its_known_character(way):
    assert explore(way, "least_error", 100, 1500)[1] > 0.85
    assert explore(way, "most_error", 100, 1500)[2] > 0.85
    steps, _, at_noise = explore(way, "progress", 100)
    assert steps < explore(with_regions, None, 100)[0] / 1.5
    assert at_noise < 0.3


def test_bad_input_is_refused_and_a_loaded_drive_chooses_alike(tmp_path):
    curiosity, points = Curiosity(1), np.random.default_rng(0).random((200, 1))
    for point in points:
        curiosity.note(point, 0.1, 0.1 + (point[0] > 0.5))
    for call in (lambda: curiosity.note([0.5], -1, 0), lambda: curiosity.choose([[np.nan]]), lambda: Curiosity(1, "x")):
        with pytest.raises(AnticipateError):
            call()
    curiosity.save(tmp_path / "curiosity")
    choices, again = (
        [own.choose([[0.2], [0.8]]) for _ in range(50)] for own in (curiosity, Curiosity.load(tmp_path / "curiosity"))
    )
    assert choices == again
    assert sum(choices) > 40


def life(drive="progress", **options):
    task = own_task("eye_hand", 100, **options)
    return Life(RuleLearner(task.world.observation_space, task.world.action_space, drive=drive), task)


@pytest.mark.parametrize("beside", [False, True])
def test_the_rule_learner_overlooks_a_screen_and_finishes(beside, tmp_path):
    lived = life(screen=2, screen_beside=beside)
    finished = False
    for _ in range(15):
        lived.run(100)
        finished |= lived.learner.finished  # a later doubt may open it up again for a while
    assert finished
    lived.learner.save(tmp_path / "model")
    assert is_exact(RuleLearner.load(tmp_path / "model"), lived.task.truth)


def test_a_view_that_scrolls_is_not_taken_for_a_screen():
    ground, place = np.random.default_rng(0).integers(2, size=(400, 400)), np.array([200, 200])
    learner, views = RuleLearner(spaces.MultiDiscrete(np.full((5, 5), 2)), spaces.Discrete(2)), []
    for step in range(40):
        place[step % 2] += 1
        views.append(ground[place[0] :, place[1] :][:5, :5])
        if step:
            learner.observe(views[-2], step % 2, views[-1])
    assert learner.encode(views[-1]) == learner.layout.encode(views[-1])


def test_a_rule_learner_that_seeks_least_error_learns_little():
    lives = [life("progress"), life("least_error")]
    for lived in lives:
        lived.run(150)
    assert [is_exact(lived.learner, lived.task.truth) for lived in lives] == [True, False]


def test_the_brain_is_captured_by_a_noisy_sensor_only_if_it_seeks_error():
    def share_at_noise(drive):
        random, box, actions = np.random.default_rng(0), spaces.Box(-3, 3, (1,)), []
        brain = Brain(box, spaces.Box(-1, 1, (1,)), drive=drive, generations=1, behaviour_generations=1, horizon=1)
        for _ in range(300):
            actions.append(Actions.of((-1, 1, False)).to_try(np.zeros(1), brain.mind.curiosity.interests, random))
            effect = random.normal() if actions[-1][0] > 0 else np.sin(6 * actions[-1][0])
            brain.observe([0], actions[-1], [effect], 0)
        return np.mean(np.array(actions[100:]) > 0)

    assert share_at_noise("progress") < 0.65 < 0.75 < share_at_noise("most_error")
