"""Each rule against finite differences of what it is said to descend, and against what it is known to do."""

import numpy as np
import pytest

from anticipatory_learning import AnticipateError, Homeokinesis
from anticipatory_learning.play import learning_rules as rules
from benchmarks.plain_time_loop import PlainTimeLoop

RATE = 1e-6


@pytest.fixture
def loop():
    """Four sensors and three motors, so that a transposed matrix cannot pass."""
    random = np.random.default_rng(0)
    shapes = {"K": (3, 4), "k": 3, "M": (4, 3), "N": (4, 4), "m": 4, "s": 4, "e": 4, "e0": 4, "sent": 3}
    drawn = {name: random.normal(0, 0.02 if name[0] == "e" else 0.4, shape) for name, shape in shapes.items()}
    return type("Loop", (), drawn | {"N": drawn["N"] + np.eye(4)})


def assert_descends(step, cost, *weights):
    slopes = []
    for array in weights:
        for index in np.ndindex(array.shape):
            own, costs = array[index], []
            for array[index] in (own + 1e-6, own - 1e-6):
                costs.append(cost())
            array[index] = own
            slopes.append((costs[0] - costs[1]) / 2e-6)
    before = np.concatenate(weights, axis=None)
    step()
    assert np.abs(slopes).max() > 1e-5
    assert (before - np.concatenate(weights, axis=None)) / RATE == pytest.approx(slopes, rel=2e-3, abs=1e-7)


def commands(x):
    return np.tanh(x.K @ x.s + x.k)


def gain(x):
    return x.M @ np.diag(1 - commands(x) ** 2) @ x.K + x.N


def test_the_time_loop_rule_descends_the_shift_that_explains_the_error(loop):
    x = loop
    cost = lambda: (np.linalg.solve(gain(x), x.e) ** 2).sum() / 2  # noqa: E731
    assert_descends(lambda: rules.time_loop(x.K, x.k, x.M, x.N, x.s, x.e, RATE, False), cost, x.K, x.k)


def test_predictive_information_climbs_the_log_determinant(loop):
    x, S = loop, 0.01 * np.eye(4)

    def cost():
        u = gain(x) @ x.e0 + x.e
        return -np.linalg.slogdet(0.99 * 0.01 * np.eye(4) + 0.01 * np.outer(u, u) + 1e-4 * np.eye(4))[1] / 2

    def step():
        """The rule divides each motor's change by its slope squared, which is undone here."""
        K, k, slope = x.K.copy(), x.k.copy(), 1 - commands(x) ** 2
        rules.predictive_information(K, k, x.M, x.N, S, x.s, commands(x), x.e, x.e0, RATE, 0.0)
        x.K += (K - x.K) * slope[:, np.newaxis] ** 2
        x.k += (k - x.k) * slope**2

    assert_descends(step, cost, x.K, x.k)


def test_the_baseline_descends_the_error(loop):
    x, after = loop, np.full(4, 0.3)

    def error():
        return after - x.M @ commands(x) - x.N @ x.s

    assert_descends(
        lambda: rules.least_error(x.K, x.k, x.M, x.s, error(), RATE), lambda: error() @ error() / 2, x.K, x.k
    )


def test_the_self_model_descends_the_error(loop):
    x, after = loop, np.full(4, 0.3)

    def error():
        return after - x.M @ x.sent - x.N @ x.s - x.m

    def step():
        """Less the anchors, which are all that a step without an error leaves."""
        drifted = [array.copy() for array in (x.M, x.N, x.m)]
        original = [array.copy() for array in drifted]
        rules.learn_model(*drifted, x.s, x.sent, np.zeros(4), RATE, True)
        rules.learn_model(x.M, x.N, x.m, x.s, x.sent, error(), RATE, True)
        for array, now, then in zip((x.M, x.N, x.m), drifted, original):
            array -= now - then

    assert_descends(step, lambda: error() @ error() / 2, x.M, x.N, x.m)


def test_teaching_descends_the_miss_in_the_metric_of_the_loop(loop):
    x, wanted = loop, np.array([0.5, -0.2, 0.1])
    metric, start = x.M.T @ np.linalg.solve(gain(x) @ gain(x).T, x.M), x.K @ x.s + x.k
    pull = (1 - commands(x) ** 2) * (wanted - commands(x))

    def cost():
        miss = pull - (x.K @ x.s + x.k - start)
        return miss @ metric @ miss / 2

    assert_descends(lambda: rules.teach(x.K, x.k, x.M, x.N, x.s, wanted, RATE), cost, x.K, x.k)


def test_whole_steps_agree_with_plain_numpy():
    compiled, plain = Homeokinesis(5, 5, dither=0), PlainTimeLoop(5)
    for sensors in np.random.default_rng(0).normal(0, 0.3, (40, 5)):
        assert compiled.step(sensors) == pytest.approx(plain.step(sensors), abs=1e-7)
    assert np.abs(plain.K - np.eye(5)).max() > 0.05


def run(controller, steps=6000, **guidance):
    """The later commands on a loop that is a lag with noise."""
    random, sensors, sent = np.random.default_rng(1), np.zeros(2), []
    for _ in range(steps):
        sent.append(controller.step(sensors, **guidance))
        sensors = 0.5 * sensors + 0.5 * sent[-1] + random.normal(0, 0.05, 2)
    return np.array(sent[steps // 2 :])


@pytest.mark.parametrize("rule", ["time_loop", "predictive_information", "plasticity"])
def test_play_wakes_a_quiet_loop_that_error_minimisation_leaves_quiet(rule):
    assert run(Homeokinesis(2, 2, first_gain=0.1, rule="least_error")).std(axis=0).max() < 0.1
    assert run(Homeokinesis(2, 2, first_gain=0.1, rule=rule, bias_rate=0.05)).std(axis=0).min() > 0.3


def test_motors_that_teach_each_other_move_together():
    alone, taught = (run(Homeokinesis(2, 2, partners=p, teaching_rate=0.1)) for p in (None, {0: [1], 1: [0]}))
    assert abs(np.corrcoef(alone.T)[0, 1]) < 0.4 < 0.7 < np.corrcoef(taught.T)[0, 1]


@pytest.mark.parametrize("signal", ["teach", "wanted"])
def test_a_teaching_signal_draws_the_commands_towards_it(signal):
    sent = run(Homeokinesis(2, 2, teaching_rate=0.3), **{signal: [0.4, -0.4]})
    assert (sent.mean(axis=0) * (1, -1) > 0.25).all()


def test_reward_slows_learning_and_punishment_speeds_it():
    def change(reward):
        controller = Homeokinesis(2, 2, first_gain=0.5, learning_rate=0.001)
        run(controller, 200, reward=reward)
        return np.abs(controller.weights.K - 0.5 * np.eye(2)).sum()

    assert 4 * change(5) < change(0) < change(-5) / 1.5


@pytest.mark.parametrize("bad", [[np.nan, 0], np.array([np.inf, 0]), np.array([0, np.nan]), [1e3, 0], [1], "ab", None])
def test_bad_numbers_are_refused_and_change_nothing(bad):
    used, spared = Homeokinesis(2, 2), Homeokinesis(2, 2)
    for controller in (used, spared):
        run(controller, 30)
    for arguments in ([bad], [[0, 0], bad] if bad is not None else [bad]):
        with pytest.raises(AnticipateError, match=r"sensors|applied"):
            used.step(*arguments)
    assert (run(used, 30) == run(spared, 30)).all()


@pytest.mark.parametrize("rule", ["time_loop", "predictive_information", "plasticity", "least_error"])
@pytest.mark.parametrize(("sensors", "motors"), [(3, 5), (5, 3)])
def test_dead_stuck_and_wild_sensors_leave_the_weights_finite(rule, sensors, motors):
    controller, random = Homeokinesis(sensors, motors, rule=rule, dither=0), np.random.default_rng(0)
    for scale in (0, 100, 1e-9, 100):
        for _ in range(2000):
            assert np.abs(controller.step(scale * random.uniform(-1, 1, sensors))).max() <= 1
    assert all(np.isfinite(array).all() for array in controller.weights)


def test_a_loaded_controller_carries_on_exactly(tmp_path):
    controller = Homeokinesis(2, 2, partners={0: [1]})
    run(controller, 100)
    controller.save(tmp_path / "controller")
    assert (run(Homeokinesis.load(tmp_path / "controller"), 100) == run(controller, 100)).all()
