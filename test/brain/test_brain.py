import numpy as np
import pytest
from gymnasium import spaces

from anticipatory_learning import AnticipateError, Brain
from benchmarks.teacher import iterations_to_obey

LINE, PUSH = spaces.Box(-1, 1, (1,), float), spaces.Box(-0.3, 0.3, (1,), float)
QUICK = {"generations": 1, "behaviour_generations": 2, "behaviour_population": 24, "horizon": 2, "memory_size": 40}


def wander(brain, steps, hurts_above=np.inf):
    random, place = np.random.default_rng(0), None
    for step in range(steps):
        place = random.uniform(-1, 1, 1) if step % 5 == 0 else place
        after = np.clip(place + (action := brain.act(place)), -1, 1)
        brain.observe(place, action, place := after, pain=float(after[0] > hurts_above))


def resting_place(brain):
    place = np.zeros(1)
    for _ in range(10):
        place = np.clip(place + brain.act(place, explore=False), -1, 1)
    return place[0]


def test_a_behaviour_evolves_becomes_a_reflex_survives_saving_and_gives_way_to_a_new_motivation(tmp_path):
    brain = Brain(LINE, PUSH, **QUICK)
    brain.motivate("right", lambda place: -abs(place[0] - 0.5))
    wander(brain, 420)
    assert brain.reflex and resting_place(brain) == pytest.approx(0.5, abs=0.1)
    brain.save(tmp_path / "brain")
    brain = Brain.load(tmp_path / "brain")
    assert brain.reflex and resting_place(brain) == pytest.approx(0.5, abs=0.1)
    brain.motivate("left", lambda place: -abs(place[0] + 0.5))
    wander(brain, 30)
    assert not brain.reflex and resting_place(brain) == pytest.approx(-0.5, abs=0.15)


def test_pain_keeps_it_from_what_it_wants():
    brain = Brain(LINE, PUSH, **QUICK)
    brain.motivate("right", lambda place: place[0])
    wander(brain, 150, hurts_above=0.3)
    assert -0.4 < resting_place(brain) < 0.3


def test_a_teacher_is_obeyed_again_after_a_remapping_and_at_once_when_it_is_undone():
    _, remapped, mapped_back = iterations_to_obey(102, lesson=60, behaviour_generations=1, generations=2)
    assert remapped <= 50 and mapped_back <= 10


def test_bad_input_is_named():
    for arguments, message in (
        ((spaces.Discrete(3), PUSH), "flat Box"),
        ((LINE, spaces.Box(-np.inf, 0, (1,))), "finite"),
    ):
        with pytest.raises(AnticipateError, match=message):
            Brain(*arguments)
    brain = Brain(LINE, PUSH)
    for step, message in (
        (([0], [0], [0]), "no feeling"),
        (([0], [0], [np.nan], 1), "finite"),
        (([0], [0, 0], [0], 1), "shape"),
    ):
        with pytest.raises(AnticipateError, match=message):
            brain.observe(*step)
    assert brain.mind.world.samples == 0
