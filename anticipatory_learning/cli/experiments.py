"""Several lives side by side, through whichever backend joblib has been given."""

import io
from argparse import Namespace
from collections.abc import Callable
from contextlib import redirect_stdout

import joblib
import numpy as np

from anticipatory_learning.errors import InputError

Life = Callable[[Namespace], dict[str, float]]
_MOST_SEEDS = 10_000


def compare(live: Life, options: Namespace) -> None:
    if not 1 < options.seeds <= _MOST_SEEDS:
        raise InputError(f"--seeds is {options.seeds}, but must be from 1 to {_MOST_SEEDS}.")
    if options.model or options.video:
        raise InputError("--model and --video are for one life: leave them out, or leave out --seeds.")
    seeds = range(options.seed, options.seed + options.seeds)
    lives = joblib.Parallel(n_jobs=-1)(joblib.delayed(_quietly)(live, vars(options) | {"seed": seed}) for seed in seeds)
    print(f"Seeds {seeds[0]} to {seeds[-1]}: the median, the middle half, and the range")
    for name in lives[0]:
        median, *ends = np.percentile([float(life[name]) for life in lives], (50, 25, 75, 0, 100))
        print(f"{name:<24}{median:<10.4g}" + "{:.4g} to {:.4g}, {:.4g} to {:.4g}".format(*ends))


def _quietly(live: Life, options: dict[str, object]) -> dict[str, float]:
    with redirect_stdout(io.StringIO()):
        return live(Namespace(**options))
