"""The order of points on a line, in linear time where they are spread about evenly or tied.

Every fit starts with it, and NumPy's sort takes three times as long on some processors.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskbounds.families.compiled import kernel
from riskbounds.support.arrays import Floats, Ints

_POINTS = range(500, 2**18)
"""Fewer are not worth the call, and the buckets of more would not fit the processor's cache."""
_MOST_MOVES = 8
"""For each point, before the keys count as too uneven."""


def argsort(keys: NDArray[Any]) -> Ints:
    """As NumPy's, which serves where the buckets do not."""
    if len(keys) in _POINTS and _by_buckets(keys.astype(np.float64), order := np.empty(len(keys), np.int64)):
        return order
    return keys.argsort()


def count_below(ends: Floats, keys: Floats) -> Ints:
    """For each key, how many of the increasing ends are less than it, as ``ends.searchsorted(keys)``.

    NumPy branches at each step of the search, and on keys in no order the processor guesses half of those wrong.
    """
    return _count_below(np.array(ends, np.float64), np.array(keys, np.float64))  # copies, so one version is compiled


@kernel
def _count_below(ends: Floats, keys: Floats) -> Ints:
    """All keys take each step of the bisection together. A key's answer lies from its count to ``width`` more."""
    counts = np.zeros(len(keys), np.int64)
    width = len(ends)
    while width:
        step = (width + 1) // 2
        for i in range(len(keys)):
            end = ends[np.uint64(counts[i] + step - 1)]
            counts[i] += step * (not keys[i] <= end)  # NaN comes last
        width -= step
    return counts


@kernel
def _by_buckets(keys: Floats, order: Ints) -> bool:
    """Deal the keys into n buckets of one width, and finish by insertion. Only the speed rests on the buckets."""
    n, low, high = len(keys), np.inf, -np.inf
    for key in keys:
        if not abs(key) < 2.0**53:  # NaN, or an integer that may have been rounded
            return False
        low, high = min(low, key), max(high, key)
    scale = (n - 1) / (high - low) if high > low else 1.0
    if scale == np.inf:
        return False
    starts, ordered = np.zeros(n + 1, np.int32), np.empty(n)
    for key in keys:
        starts[int((key - low) * scale) + 1] += 1
    for j in range(n):
        starts[j + 1] += starts[j]
    for i in range(n):
        bucket = int((keys[i] - low) * scale)
        order[starts[bucket]], ordered[starts[bucket]] = i, keys[i]
        starts[bucket] += 1
    moves = 0
    for i in range(1, n):
        key, point, j = ordered[i], order[i], i
        while j and ordered[j - 1] > key:
            ordered[j], order[j], j = ordered[j - 1], order[j - 1], j - 1
        ordered[j], order[j] = key, point
        moves += i - j
        if moves > _MOST_MOVES * n:
            return False
    return True
