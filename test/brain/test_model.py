import gzip
import json

import numpy as np
import pytest

from anticipatory_learning import AnticipateError, EvolvingModel

QUERIES = np.random.default_rng(99).uniform(-1, 1, (200, 3))


def law(xs, context=0):
    return np.column_stack([np.sin(2 * xs[:, 0] + 1.3 * context) * xs[:, 1], xs[:, 1] * (1 + context)])


def teach(model, count, context=0, seed=0):
    random = np.random.default_rng(seed)
    for x in random.uniform(-1, 1, (count, 3)):
        model.observe(x, law(x[np.newaxis], context)[0] + random.normal(0, 0.01, 2))
    return model


def error(model, context=0):
    return np.sqrt(((model.predict(QUERIES) - law(QUERIES, context)) ** 2).mean())


@pytest.mark.parametrize(("method", "most"), [("least_squares", 0.03), ("pbga", 0.2)])
def test_it_learns_from_few_samples(method, most):
    assert error(teach(EvolvingModel(3, 2, method=method), 50)) < most


def test_it_finds_its_own_scaling_and_copes_with_constants():
    model, random = EvolvingModel(3, 2), np.random.default_rng(0)
    for x in random.uniform(-1, 1, 25):
        model.observe([1e-6 * x, 1e9, 0], [1e7 + 1e4 * x**2, 0.1])
    assert model.predict([[5e-7, 1e9, 0]])[0] == pytest.approx([1e7 + 2500, 0.1], rel=2e-6)


def test_an_old_context_is_recalled_in_a_few_samples_but_not_without_the_long_term_memory():
    errors = {}
    for contexts in (8, 0):
        model = teach(teach(EvolvingModel(3, 2, contexts=contexts, generations=2), 45), 45, context=1, seed=1)
        assert (model.context, error(model, 1) < 0.05) == (bool(contexts), bool(contexts))
        errors[contexts] = error(teach(model, 8, seed=2))
    assert errors[8] < 0.04 < 0.2 < errors[0]


def test_the_long_term_memory_keeps_its_size_and_a_wild_sample_is_no_change_of_context():
    model = teach(EvolvingModel(3, 2, contexts=2, generations=1), 45)
    model.observe([0.1, 0.2, 0.3], [5, -5])
    assert teach(model, 10, seed=9).context == 0
    for context in (1, 2):
        teach(model, 45, context, seed=context)
    assert (model.context, len(model.contexts)) == (2, 2)


@pytest.mark.parametrize("salient", [True, False])
def test_the_short_term_memory_keeps_what_is_general_while_the_robot_stands_still(salient):
    model = teach(EvolvingModel(3, 2, memory_size=40, salient_memory=salient, generations=2), 40)
    standing = np.random.default_rng(0).normal(0.5, 0.001, (100, 3))
    model.remember(standing, law(standing))
    model.evolve()
    assert (model.memory.size, error(model) < 0.05) == (40, salient)


def test_a_noisy_memory_keeps_the_chance_of_a_rare_outcome():
    model, random = EvolvingModel(1, 1, memory_size=20, least_noise=0.1, contexts=0), np.random.default_rng(0)
    for _ in range(30):
        model.remember(random.uniform(-1, 1, (20, 1)), random.random((20, 1)) < 0.1)
        model.evolve(1)
    assert model.predict(QUERIES[:, :1]).mean() == pytest.approx(0.1, abs=0.05)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([0, np.nan, 0], [0, 0], "finite"),
        ([0, 0, 0], [np.inf, 0], "finite"),
        ([0, 0, 1e200], [0, 0], "finite"),
        ([0, 0], [0, 0], r"needs \(3,\)"),
        ([[0, 0, 0]], [0, 0], "shape"),
        ([0, 0, 0], None, "shape"),
        (["a", 0, 0], [0, 0], "real numbers"),
        ([1j, 0, 0], [0, 0], "real numbers"),
    ],
)
def test_a_bad_sample_is_refused_and_changes_nothing(x, y, message):
    model, twin = teach(EvolvingModel(3, 2), 3), teach(EvolvingModel(3, 2), 3)
    with pytest.raises(AnticipateError, match=message):
        model.observe(x, y)
    assert (teach(model, 2, seed=1).predict(QUERIES) == teach(twin, 2, seed=1).predict(QUERIES)).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"inputs": 0}, "inputs"), ({"outputs": 2.5}, "outputs"), ({"methd": 1}, "'method'"), ({"method": "gp"}, "pbga")],
)
def test_bad_settings_are_named(arguments, message):
    with pytest.raises(AnticipateError, match=message):
        EvolvingModel(**{"inputs": 1, "outputs": 1} | arguments)


@pytest.mark.parametrize("method", ["least_squares", "pbga"])
def test_a_saved_model_carries_on_as_if_it_had_never_stopped(tmp_path, method):
    model = teach(teach(EvolvingModel(3, 2, method=method, generations=1), 40), 12, context=1)
    model.save(tmp_path / "model")
    loaded = EvolvingModel.load(tmp_path / "model")
    for one in (model, loaded):
        teach(one, 8, seed=3)
    assert loaded.context == model.context and np.allclose(loaded.predict(QUERIES), model.predict(QUERIES), atol=1e-6)


def test_a_misshapen_file_is_named(tmp_path):
    teach(EvolvingModel(3, 2), 3).save(path := tmp_path / "model")
    path.write_bytes(
        gzip.compress(json.dumps(json.loads(gzip.decompress(path.read_bytes())) | {"shape": [4, 2]}).encode())
    )
    with pytest.raises(AnticipateError, match="damaged"):
        EvolvingModel.load(path)
