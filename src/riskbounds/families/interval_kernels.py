"""The best k intervals for every k in one pass, by the persistence pairs of the prefix sums.

Merge neighbouring weights of one sign into runs. A run that is no larger in size than either neighbour is
a *pair*: to do with one interval fewer, the cheapest way is to give up such a run, by dropping it if it is
positive or bridging it if it is negative, after which it and its neighbours act as one run. The best sum
over at most k intervals is the sum of the sizes of the k largest pairs.

Kernels that call each other stay in this one file, because numba's cache does not notice a change elsewhere.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

from riskbounds.arrays import Bits, Floats, Ints


@njit(cache=True, nogil=True)
def _pairs(w: Floats, keep: int, sizes: Floats, places: Ints) -> int:
    """Write pairs that include the ``keep`` largest, and return how many.

    Pair j has size ``sizes[0, j]`` and covers ``w[places[0, j]:places[1, j]]``. The last rows of ``sizes``
    and ``places`` are the stack: runs of falling size, and where each starts. An endless negative run
    stands before and after ``w``.

    Once ``keep`` pairs are known, none below their smallest (the floor) matters. A run then goes on through
    any setback up to the floor, so that nearly every weight costs one addition and a predictable branch.
    Runs are summed on their own, not read off prefix sums, so a huge weight does not swamp distant ones.
    """
    found, due, depth = 0, keep, 0
    floor, tolerated = 0.0, 0.0
    sign, run, setback = -1.0, np.inf, 0.0
    start, extreme = 0, 0
    i, end = 0, len(w)
    while True:
        while i < end and setback <= tolerated:
            setback -= sign * w[i]
            i += 1
            extreme = i if setback < 0 else extreme
            run, setback = run - min(setback, 0.0), max(setback, 0.0)
        if setback <= tolerated:  # w is used up, and the endless run follows
            if sign < 0:
                run = np.inf
            setback = np.inf
        while depth > 1 and sizes[1, depth - 1] <= run:
            size = sizes[1, depth - 1]
            if size > floor:
                sizes[0, found], places[0, found], places[1, found] = size, places[2, depth - 1], start
                found += 1
            depth -= 2
            run, start = sizes[1, depth] - size + run, places[2, depth]
        if setback == np.inf and sign < 0:
            return found
        sizes[1, depth], places[2, depth] = run, start
        depth += 1
        if found >= due:
            floor, due = _largest(sizes[0, :found].copy(), keep)[0], found + max(keep, found // 4)
        # A setback may be passed over only if it is also no larger than the run that it interrupts.
        tolerated = min(floor, setback)
        sign, run, setback, start, extreme = -sign, setback, 0.0, extreme, i


@njit(cache=True, nogil=True)
def _largest(values: Floats, count: int) -> Floats:
    """Reorder ``values`` by quickselect and return the ``count`` largest, their smallest first."""
    at = len(values) - count
    low, high = 0, len(values) - 1
    while low < high:
        pivot, i, j = values[(low + high) // 2], low, high
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        if j < at:
            low = i
        if at < i:
            high = j
    return values[at:]


@njit(cache=True, nogil=True)
def _scratch(groups: int) -> tuple[Floats, Ints]:
    return np.empty((2, groups + 2)), np.empty((3, groups + 2), np.int64)


@njit(cache=True, nogil=True)
def _gains(w: Floats, out: Floats, sizes: Floats, places: Ints) -> None:
    found = _pairs(w, len(out), sizes, places)
    best = _largest(sizes[0, :found], min(found, len(out)))
    for j in range(len(best)):
        out[j] = best[j]


def all_pairs(w: Floats) -> tuple[Floats, Ints, Ints]:
    """The size, start and stop of every pair, inner ones first."""
    sizes, places = _scratch(len(w))
    found = _pairs(w, len(w) + 1, sizes, places)
    return sizes[0, :found], places[0, :found], places[1, :found]


@njit(cache=True, nogil=True)
def weight_gains(weights: Floats, group: Ints, groups: int, count: int) -> Floats:
    """For each row of weights, the sizes of the ``count`` largest pairs, unordered and filled up with 0."""
    out, w = np.zeros((len(weights), count)), np.empty(groups)
    sizes, places = _scratch(groups)
    for draw in range(len(weights)):
        w[:] = 0.0
        for i in range(len(group)):
            w[np.uint64(group[i])] += weights[draw, i]
        _gains(w, out[draw], sizes, places)
    return out


@intrinsic
def _popcount(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, args: builder.ctpop(args[0])


@njit(cache=True, nogil=True)
def sign_gains(bits: Bits, stops: Ints, count: int) -> Floats:
    """``weight_gains`` for packed signs on the sorted points, whose groups of ties end before ``stops``."""
    out, w = np.zeros((len(bits), count)), np.empty(len(stops))
    sizes, places = _scratch(len(stops))
    before = np.zeros(bits.shape[1] + 1, np.int64)
    for draw in range(len(bits)):
        words = bits[draw]
        for j in range(len(words)):
            before[j + 1] = before[j] + _popcount(words[j])
        previous = 0
        for g in range(len(stops)):
            last = np.uint64(stops[g] - 1)
            at = last >> np.uint64(6)
            height = 2 * (before[at] + _popcount(words[at] << (~last & np.uint64(63)))) - stops[g]
            w[g], previous = height - previous, height
        _gains(w, out[draw], sizes, places)
    return out
