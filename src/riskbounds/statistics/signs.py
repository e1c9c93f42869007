"""Go through all signs of a sample, for an exact Rademacher complexity.

Points of one kind have the same losses, so only the sum of their signs matters. If j of c such points have the sign +1,
that sum is 2j − c, and (c choose j) of the 2ᶜ sign vectors give it. A *pattern* is one such sum for each kind, so a
sample with the counts c₁, …, cₘ has (c₁ + 1) ⋯ (cₘ + 1) patterns in place of 2ⁿ sign vectors.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from riskbounds.formulas.counting import binomial
from riskbounds.support.arrays import Floats, Ints, counting_floats

Weights = Floats | NDArray[np.object_]
"""Chances as floats, or numbers of sign vectors as Python's integers."""


class SignSums(NamedTuple):
    """The patterns of some samples, one sample after another."""

    sums: NDArray[np.floating]
    """By kind and pattern, the sum of the signs. They are whole numbers."""
    weights: Weights
    """By pattern."""
    starts: Ints
    """By sample, the place of its first pattern among all."""


def enumerate_signs(counts: Ints, weigh: Callable[[int], Weights], start: int = 0, stop: int | None = None) -> SignSums:
    """All patterns of each sample, in lexicographic order.

    ``counts`` has a row for each sample and a column for each kind. ``weigh`` is ``chances`` or ``multiplicities``.
    With ``start`` and ``stop``, only that slice of all the patterns is made.

    >>> signs = enumerate_signs(np.array([[2, 1]]), multiplicities)
    >>> signs.sums.astype(int).tolist()
    [[-2, -2, 0, 0, 2, 2], [-1, 1, -1, 1, -1, 1]]
    >>> signs.weights.tolist()
    [1, 1, 2, 2, 1, 1]
    """
    counts = counts.astype(np.int64)
    patterns = (counts + 1).prod(axis=1)
    ends = patterns.cumsum()
    starts = ends - patterns
    stop = ends[-1] if stop is None else stop
    # By sample, how many of its patterns are asked for.
    taken = np.maximum(np.minimum(ends, stop) - np.maximum(starts, start), 0)

    sums = np.empty((counts.shape[1], stop - start), counting_floats(counts.sum(axis=1).max()))
    weights = weigh(0).repeat(stop - start)
    table, start_in_table = _weights_by_count(counts, weigh)
    # A pattern's place within its sample has a digit for each kind, in the base c + 1: the number of signs +1.
    place = np.arange(start, stop) - starts.repeat(taken)
    digit_value = patterns
    for kind, count in enumerate(counts.T):
        digit_value = digit_value // (count + 1)
        plus, place = np.divmod(place, digit_value.repeat(taken))
        sums[kind] = 2 * plus - count.repeat(taken)
        weights *= table[start_in_table[count].repeat(taken) + plus]
    return SignSums(sums, weights, starts)


@lru_cache(maxsize=512)
def chances(count: int) -> Floats:
    """The probability that 0, …, ``count`` of so many signs are +1. Do not change the result."""
    return binomial(count, 0.5)


def multiplicities(count: int) -> NDArray[np.object_]:
    """The number of ways in which 0, …, ``count`` of so many signs are +1: a row of Pascal's triangle."""
    first_half = [1]
    for plus in range(count // 2):
        first_half.append(first_half[-1] * (count - plus) // (plus + 1))
    return np.array([first_half[min(plus, count - plus)] for plus in range(count + 1)], dtype=object)


def _weights_by_count(counts: Ints, weigh: Callable[[int], Weights]) -> tuple[Weights, Ints]:
    """The weights for each count that occurs, end to end, and by count the place where they start."""
    distinct = np.flatnonzero(np.bincount(counts.ravel()))
    lengths = distinct + 1
    starts = np.zeros(distinct[-1] + 1, np.int64)
    starts[distinct] = np.cumsum(lengths) - lengths
    table = np.concatenate([weigh(count) for count in distinct.tolist()])
    return cast(Weights, table), starts
