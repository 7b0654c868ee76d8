import numpy as np
import pytest

from anticipatory_learning.brain.networks import gene_ends, outputs_of, squared_errors
from anticipatory_learning.brain.pbga import Population


def by_hand(genome, sizes, signals):
    genes = np.split(genome.astype(float), gene_ends(sizes)[:-1])
    for depth, units in enumerate(sizes[1:], 1):
        layer, genes = np.array(genes[:units]), genes[units:]
        signals = layer[:, :-2] @ signals + layer[:, [-2]]
        if depth < len(sizes) - 1:
            signals = signals.clip(-1.5, 1.5)
            signals = (signals - 4 / 27 * signals**3) * (layer[:, [-1]] > 0)
    return signals


@pytest.mark.parametrize(("sizes", "samples"), [((1, 1), 1), ((7, 8, 3), 5), ((9, 17, 3, 2), 300)])
def test_networks_compute_what_their_genes_say(sizes, samples):
    random = np.random.default_rng(0)
    population = Population(sizes, 6, random)
    inputs, targets = (random.standard_normal((size, samples), np.float32) for size in (sizes[0], sizes[-1]))
    expected = np.array([by_hand(genome, sizes, inputs) for genome in population.genomes])
    assert np.allclose(
        outputs_of(population.genomes, population.sizes, np.tile(inputs, (6, 1, 1))), expected, atol=1e-4
    )
    errors = squared_errors(population.genomes, population.sizes, inputs, targets)
    assert np.allclose(errors, ((expected - targets) ** 2).mean(axis=(1, 2)), rtol=1e-3)


def test_evolution_fits_a_curve_and_never_loses_its_best():
    population, inputs = (
        Population((1, 8, 1), 64, np.random.default_rng(0)),
        np.linspace([-2], [2], 30, dtype="f").T.copy(),
    )
    history = []
    for _ in range(300):
        history.append((errors := squared_errors(population.genomes, population.sizes, inputs, np.cos(inputs))).min())
        population.breed(errors)
    assert history[-1] < 0.005 and (np.diff(history) <= 1e-7).all()


def test_a_silent_gene_is_inherited_unchanged_and_may_come_back():
    population = Population((2, 3, 1), 200, np.random.default_rng(0))
    population.genomes[:] = population.genomes[0]
    population.genomes[:, 3] = 0
    silent, others = population.genomes[0, :3].copy(), population.genomes[0, 4:].copy()
    population.breed(np.zeros(200))
    assert (population.genomes[:, :3] == silent).all() and (population.genomes[:, 4:] != others).any()
    for _ in range(5):
        population.breed(-population.genomes[:, 3])
    assert population.genomes[:, 3].mean() > 0.5


def test_without_promoters_every_gene_stays_expressed():
    population = Population((2, 5, 1), 100, np.random.default_rng(0), promoters=False)
    for _ in range(20):
        population.breed(np.zeros(100))
    assert (population.genomes[:, gene_ends((2, 5, 1)) - 1] == 1).all()
