import tracemalloc
from contextlib import nullcontext

import numpy as np
import pytest
from gymnasium import spaces

from anticipatory_learning import RuleLearner
from anticipatory_learning.errors import InputError, StorageError
from anticipatory_learning.rules.pursuit import NoRoute, Pursuit
from anticipatory_learning.worlds.eye_hand import Arrangement, EyeHand

BLUE = 2


def live(world, learner, observation, steps):
    for _ in range(steps):
        action = learner.act(observation)
        before, (observation, *_) = observation, world.step(action)
        learner.observe(before, action, observation)
    return observation


def trained(steps=250):
    world = EyeHand()
    learner = RuleLearner(world.observation_space, world.action_space, names=world.names)
    return world, learner, live(world, learner, world.reset(seed=1)[0], steps)


def blue_at(x, y):
    grid = np.full((5, 5), -1)
    grid[y, x] = BLUE
    return {"grid": grid, "touch": 0}


def test_it_starts_empty_and_expects_nothing_to_change():
    _, learner, observation = trained(0)
    assert (learner.rules, learner.finished) == ([], False)
    assert (learner.predict(observation, 1)["grid"] == observation["grid"]).all()
    assert learner.plan(observation, blue_at(2, 0)) is None


def test_rules_are_the_nodes_of_a_graph_with_a_standpoint():
    world, learner, _ = trained()
    east = next(rule for rule in learner.rules if str(rule) == "red at (x,y) / east / red at (x+1,y)")
    assert (east.reliability, 0.02 < east.applicability < 0.5) == (1, True)
    one, two, three = (world.clean_view(Arrangement((x, 0), ((4, 4),))) for x in range(3))
    learner.observe(one, 1, two)
    travelled = learner.edges[east.id, east.id].traversals
    learner.observe(two, 1, three)
    assert learner.standpoint == [east]
    assert learner.edges[east.id, east.id].traversals == travelled + 1


def test_creation_and_training_alternate():
    world, learner, observation = trained(0)
    phases = ""
    for _ in range(100):
        observation = live(world, learner, observation, 1)
        phases += learner.phase[0]
    assert "ct" in phases and "tc" in phases


def test_a_pursuit_replans_when_the_block_is_moved():
    world, learner, _ = trained()
    world.state = Arrangement((0, 0), ((3, 0),))
    pursuit = Pursuit(learner, blue_at(2, 4))
    while (action := pursuit.next_action(world.clean_view(world.state))) is not None:
        world.step(action)
        pursuit.taken()
        if pursuit.steps == 1:
            world.state = world.state._replace(blocks=((1, 2),))
    assert (world.state.blocks, world.state.held) == (((2, 4),), None)
    assert (pursuit.replans, pursuit.steps) == (1, 1 + 2 + 1 + 3 + 1 + 1)


@pytest.mark.parametrize("hidden_for", [2, 99])
def test_a_pursuit_that_loses_sight_of_the_block_looks_for_it_for_a_while(hidden_for):
    world, learner, _ = trained()
    world.state = Arrangement((0, 0), ((4, 4),))
    pursuit = Pursuit(learner, blue_at(2, 4))

    def view():
        return world.clean_view(world.state._replace(blocks=()) if 0 < pursuit.steps <= hidden_for else world.state)

    with pytest.raises(NoRoute, match="in view") if hidden_for > 10 else nullcontext():
        while (action := pursuit.next_action(view())) is not None:
            world.step(action)
            pursuit.taken()
    assert pursuit.steps == 11 if hidden_for > 10 else world.state.blocks == ((2, 4),)


def test_a_pursuit_that_keeps_failing_gives_up():
    world, learner, _ = trained()
    pursuit, stuck = Pursuit(learner, blue_at(2, 4), most_replans=3), world.clean_view(Arrangement((0, 0), ((3, 0),)))
    with pytest.raises(NoRoute, match="3 plans"):
        while pursuit.next_action(stuck) is not None:
            pursuit.taken()


@pytest.mark.parametrize(
    "misuse",
    [
        lambda learner, good: learner.observe(good, 6, good),
        lambda learner, good: learner.observe(good, 0.5, good),
        lambda learner, good: learner.observe(good, 0, good, pain=float("nan")),
        lambda learner, good: learner.observe(good, 0, good | {"touch": 3}),
        lambda learner, good: learner.observe(good | {"touch": -1}, 0, good),
        lambda learner, good: learner.observe(good, 0, good | {"grid": good["grid"][1:]}),
        lambda learner, good: learner.observe(good, 0, good | {"grid": good["grid"] + 0.5}),
        lambda learner, good: learner.act({"grid": good["grid"]}),
        lambda learner, good: learner.act(None),
        lambda learner, good: learner.plan(good, {"grip": 0}),
        lambda learner, good: learner.plan(good, {"touch": 7}),
    ],
)
@pytest.mark.parametrize("steps", [0, 20])
def test_input_outside_the_spaces_is_refused_and_changes_nothing(tmp_path, misuse, steps):
    _, learner, observation = trained(steps)
    learner.save(tmp_path / "before")
    with pytest.raises(InputError):
        misuse(learner, observation)
    learner.save(tmp_path / "after")
    assert (tmp_path / "before").read_bytes() == (tmp_path / "after").read_bytes()


@pytest.mark.parametrize(
    ("observations", "actions"),
    [
        (spaces.Box(0, 1, (3,)), spaces.Discrete(2)),
        (spaces.Discrete(2), spaces.Box(0, 1, (3,))),
        (spaces.MultiDiscrete(np.full((2, 2, 2), 2)), spaces.Discrete(2)),
        (spaces.MultiDiscrete(np.full((500, 500), 2)), spaces.Discrete(2)),
    ],
)
def test_unsuitable_spaces_are_refused(observations, actions):
    with pytest.raises(InputError):
        RuleLearner(observations, actions)


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "model").write_text("{}")
    with pytest.raises(StorageError, match="model is damaged"):
        RuleLearner.load(tmp_path / "model")
    with pytest.raises(StorageError, match="Cannot read"):
        RuleLearner.load(tmp_path / "nothing")


def test_large_pictures_that_never_recur_do_not_pile_up():
    learner = RuleLearner(spaces.MultiDiscrete(np.full((120, 120), 2)), spaces.Discrete(1))
    pictures = np.zeros((1000, 120, 120), np.uint8)
    pictures.reshape(1000, -1)[np.arange(1000), np.arange(1000)] = 1
    learner.observe(pictures[0], 0, pictures[1])
    tracemalloc.start()
    for picture in pictures:
        learner.predict(picture, 0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < pictures.nbytes / 3
