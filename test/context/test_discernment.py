import numpy as np
import pytest
import torch
from scipy.linalg import solve_discrete_are

from anticipatory_learning import (
    AnticipateError,
    AwareController,
    ClosedLoop,
    Discerner,
    LearnedManifold,
    Manifold,
    PolicySeeker,
)
from benchmarks import pole_carts as carts
from benchmarks.context import NOISE, POLE_CART, SINES, throw


@pytest.fixture(scope="module")
def discerner():
    return Discerner(POLE_CART, NOISE, steps=400)


def lag(context, x):
    return torch.stack([x[:, 0] + 0.1 * x[:, 1], 1.02 * x[:, 1] + 0.1 * context[:, 0] * x[:, 2]], dim=1)


def test_critic_and_actor_find_the_riccati_answer_in_each_context(tmp_path):
    manifold = Manifold(lag, [(0.5, 2)], [(-1, 1), (-1, 1), (-3, 3)], dynamic=True)
    trained = AwareController(manifold, lambda x, u: (x * x).sum(dim=1) + u[:, 0] ** 2, (1, 1), steps=1500, discount=1)
    trained.save(tmp_path / "controller")
    controller = AwareController.load(tmp_path / "controller", manifold)
    for strength in (0.7, 1.8):
        A, B = np.array([[1, 0.1], [0, 1.02]]), np.array([[0], [0.1 * strength]])
        P = solve_discrete_are(A, B, np.eye(2), 1)
        gains = -np.linalg.solve(1 + B.T @ P @ B, B.T @ P @ A)
        for state in np.eye(2) / 2:
            assert controller.slope(state, [strength]) == pytest.approx(2 * P @ state, rel=0.05)
            assert controller.act(state, [strength]) == pytest.approx(gains @ state, rel=0.05)

    loop, state = ClosedLoop(Discerner(manifold, steps=50), controller, dither=0.05), np.array([1.0, 0])
    for _ in range(150):
        state = manifold.predict([0.7], [[*state, *loop.step(state)]])[0]
    assert np.abs(state).max() < 0.05
    assert loop.discerner.discernment.context == pytest.approx([0.7], abs=0.01)


def test_the_network_alone_learns_to_close_in():
    lines = Manifold(lambda c, x: c[:, :1] * x + c[:, 1:], [(-1, 1), (-1, 1)], [(-2, 2)])
    misses = []
    for steps in (0, 1000):
        discerner = Discerner(lines, steps=steps)
        for x in np.random.default_rng(0).uniform(-2, 2, 30):
            discerner.observe(x, 0.7 * x - 0.5)
        misses.append(np.abs(discerner.guess - (0.7, -0.5)).max())
    assert misses[1] < 0.1 < 0.3 < misses[0]


def test_it_averages_noise_away_and_follows_a_jump(discerner):
    random = np.random.default_rng(100)
    contexts = np.stack([carts.plants(4, random) for _ in range(2)]).repeat(200, axis=0)
    estimates, _, known = carts.discerned(discerner, *carts.balanced(contexts, NOISE, random)[1:], NOISE)
    assert carts.errors(estimates, contexts)[[198, -1]].max() < 0.03
    assert known[[198, -1]].all()


@pytest.mark.parametrize(("plant", "friction"), [((6, 1.5), 0), ((4, 4), 0), ((4, 0.4), 0), ((4, 1.5), 3)])
def test_a_plant_outside_the_range_or_off_the_manifold_is_unknown(discerner, plant, friction):
    run = carts.balanced(np.tile(1 / np.array(plant), (150, 1, 1)), NOISE, np.random.default_rng(100), friction)
    assert carts.discerned(discerner, *run[1:], NOISE)[2][-50:].mean() < 0.2


def test_one_wild_reading_bad_input_and_saving_change_little_or_nothing(tmp_path):
    discerner, truth = Discerner(SINES, 0.005, steps=100), [0.6, 0.9, 0.2]
    xs = np.random.default_rng(0).uniform(-5, 5, (80, 1))
    for x, y in zip(xs, SINES.predict(truth, xs)):
        discerner.observe(x, y)
    assert discerner.observe(0.3, 50).context == pytest.approx(truth, abs=0.01)
    discerner.save(tmp_path / "discerner")
    for x, y in (([1, 2], 0), (1, np.nan), ("a", 0)):
        with pytest.raises(AnticipateError):
            discerner.observe(x, y)
    with pytest.raises(AnticipateError, match="give that manifold again"):
        Discerner.load(tmp_path / "discerner", POLE_CART)
    assert (Discerner.load(tmp_path / "discerner", SINES).observe(1, 0.7)[1] == discerner.observe(1, 0.7)[1]).all()


@pytest.mark.parametrize("function", [lambda c, x: np.sin(x).sum(), lambda c, x: x.log(), lambda c, x: c[:, 5]])
def test_a_function_that_cannot_be_used_is_named(function):
    with pytest.raises(AnticipateError, match="The function"):
        Manifold(function, [(0, 1)], [(-1, 1)])


def test_reward_alone_leads_to_the_right_policy_on_a_learned_manifold(tmp_path):
    random = np.random.default_rng(100)
    experience = [
        (aims, throw(random.uniform(-0.8, 0.8, 2), aims, random)[:, None])
        for aims in random.uniform(-1, 1, (40, 40, 2))
    ]
    Discerner(LearnedManifold(experience, 3, steps=1000), 0.02, steps=100).save(tmp_path / "discerner")
    seeker = PolicySeeker(Discerner.load(tmp_path / "discerner"))
    for wind in np.array([[0.5, -0.4], [-0.5, 0.3]]):
        for _ in range(25):
            seeker.observe(aim := seeker.propose(), throw(wind, aim, random))
        assert seeker.propose(explore=False) == pytest.approx(-wind, abs=0.15)
