"""The best k intervals for every k in one pass, by the persistence pairs of the prefix sums.

Merge neighbouring weights of one sign into runs. A run that is no larger in size than either neighbour is
a *pair*: to do with one interval fewer, the cheapest way is to give up such a run, by dropping it if it is
positive or bridging it if it is negative, after which it and its neighbours act as one run. The best sum
over at most k intervals is the sum of the sizes of the k largest pairs.
"""

import numpy as np

from riskbounds.families.compiled import kernel
from riskbounds.families.groups import saturated
from riskbounds.support.arrays import Floats, Ints


def best_sums(w: Floats, models: int) -> Floats:
    """For each row of weights, the best sum over at most 1, …, ``models`` intervals."""
    gains = np.zeros((len(w), min(models, (w.shape[1] + 1) // 2)))
    gains = gains[:, : _gains(w, gains)]
    gains.sort(axis=1)
    return saturated(gains[:, ::-1].cumsum(axis=1), models)


def best_flips(w: Floats, models: int) -> Ints:
    """Rows (start, stop): flipping the first k of these slices gives the best k intervals."""
    sizes, places = np.empty((2, len(w) + 2)), np.empty((3, len(w) + 2), np.int64)
    found = _pairs(w, len(w) + 1, sizes, places)
    # A pair is found after those inside it, and must come before them even when they are as large.
    best, flips = sizes[0, :found].argsort(kind="stable")[::-1][:models], np.zeros((models, 2), np.int64)
    flips[: len(best), 0], flips[: len(best), 1] = places[0][best], places[1][best]
    return flips


@kernel
def weights_after_flips(below: Floats, flips: Ints) -> Floats:
    """The weight inside the union after each flip. ``below`` has the weight up to each end of the last union.

    Those ends alternate, opening and closing, and each does the same in every union that has it.
    """
    weights = np.empty(len(flips))
    inside = 0.0
    for k in range(len(flips)):
        low, high = flips[k, 0], flips[k, 1]
        sign = 1 - 2 * (low & 1)
        inside += (below[high] - below[low]) * sign
        weights[k] = inside
    return weights


@kernel
def _gains(w: Floats, out: Floats) -> int:
    """For each row, write the sizes of as many of the largest pairs as fit, unordered. Return the columns in use."""
    count, used = out.shape[1], 1
    sizes, places = np.empty((2, w.shape[1] + 2)), np.empty((3, w.shape[1] + 2), np.int64)
    for draw in range(len(w)):
        found = _pairs(w[draw], count, sizes, places)
        if found > count:
            _largest(sizes[0, :found], count)  # which it moves to the end
        for j in range(min(found, count)):
            out[draw, j] = sizes[0, found - 1 - j]
        used = max(used, min(found, count))
    return used


@kernel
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


@kernel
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
