import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple


class Figure(NamedTuple):
    work: str
    measured: str
    peer: str = ""
    target: str = ""
    met: bool | None = None


def pool_of_workers():
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    return ProcessPoolExecutor(len(os.sched_getaffinity(0)), get_context("spawn"))
