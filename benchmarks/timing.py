"""Clocks for the benchmarks."""

import time
import tracemalloc
from collections.abc import Callable, Iterator

import numpy as np

Rows = Iterator[tuple[str, str, str]]
"""What was measured, the figure, and its target."""


def seconds(*calls: Callable[[], object], repeats: int = 5) -> list[float]:
    """The median time of each call. They take turns, so a busy spell slows them alike."""
    times = np.empty((repeats, len(calls)))
    for repeat, which in np.ndindex(times.shape):
        start = time.perf_counter()
        calls[which]()
        times[repeat, which] = time.perf_counter() - start
    return np.median(times, axis=0).tolist()


def peak_bytes(call: Callable[[], object]) -> int:
    """The most memory that Python, NumPy and numba hold for the call."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
