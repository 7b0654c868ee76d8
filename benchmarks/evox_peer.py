"""EvoX on the same networks and samples as our genetic algorithm. Runs in an environment of its own."""

import json
import sys
import time
from itertools import pairwise

import torch
from evox.algorithms import DE, PSO, OpenES
from evox.core import Problem
from evox.workflows import StdWorkflow

SIZES = (8, 16, 16, 4)
LENGTH = sum((inputs + 1) * units for inputs, units in pairwise(SIZES))


class Regression(Problem):
    """Batched matrix products, which are faster than EvoX's own vmap of a torch module."""

    def __init__(self, samples):
        super().__init__()
        self.inputs, self.targets = torch.randn(samples, SIZES[0]), torch.randn(samples, SIZES[-1])

    def evaluate(self, genomes):
        signals, start = self.inputs.expand(len(genomes), -1, -1), 0
        for inputs, units in pairwise(SIZES):
            genes = genomes[:, start : (start := start + (inputs + 1) * units)].reshape(-1, inputs + 1, units)
            signals = torch.baddbmm(genes[:, -1:], signals, genes[:, :-1])
            signals = signals.tanh() if start < LENGTH else signals
        return ((signals - self.targets) ** 2).mean(dim=(1, 2))


def rate(make, population, samples, compiled):
    workflow = StdWorkflow(make(population), Regression(samples))
    workflow.init_step()
    step = torch.compile(workflow.step) if compiled else workflow.step
    for _ in range(5):
        step()
    began, count = time.process_time(), 0
    while (spent := time.process_time() - began) < 1:
        step()
        count += 1
    return count / spent


def best_rate(population, samples):
    bounds = -torch.ones(LENGTH), torch.ones(LENGTH)
    algorithms = {
        "DE": lambda count: DE(count, *bounds),
        "PSO": lambda count: PSO(count, *bounds),
        "OpenES": lambda count: OpenES(count, torch.zeros(LENGTH), 0.05, 0.1),
    }
    name = max(algorithms, key=lambda name: rate(algorithms[name], population, samples, False))
    return max((rate(algorithms[name], population, samples, way), name + ", compiled" * way) for way in (False, True))


if __name__ == "__main__":
    torch.set_num_threads(1)
    with torch.no_grad():
        print(json.dumps([best_rate(*job) for job in json.loads(sys.argv[1])]))
