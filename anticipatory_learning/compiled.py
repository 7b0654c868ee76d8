"""What the numerical code has in common."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, cast

import numpy as np
import scipy.linalg  # noqa: F401  # its BLAS must be loaded before the threads are counted
from numba import njit
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Array = NDArray[np.float64]
Indices = NDArray[np.int64]
Singles = NDArray[np.float32]
_controller = cache(ThreadpoolController)


def compiled[F: Callable[..., Any]](function: F) -> F:
    return cast(F, njit(cache=True, fastmath=True, error_model="numpy", nogil=True)(function))


def careful[F: Callable[..., Any]](function: F) -> F:
    """Compiled so that it still knows NaN from a number."""
    return cast(F, njit(cache=True)(function))


def one_thread() -> AbstractContextManager[Any]:
    """On matrices this small, BLAS threads only take the cores that a control loop needs."""
    return cast(AbstractContextManager[Any], _controller().limit(limits=1))
