"""The ways to place n points on some atoms, and to give them signs."""

from functools import lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from riskbounds.support.arrays import Floats, Ints

_REMEMBERED = 5000


@lru_cache(maxsize=4096)
def placements(n: int, atoms: int) -> float:
    """How many rows ``all_counts`` has; infinite from 10¹⁸ on."""
    if min(n, atoms - 1) > 40:
        return np.inf
    count = comb(n + atoms - 1, n)
    return np.inf if count > 10**18 else count


def all_counts(n: int, atoms: int) -> Ints:
    """Every way to place n points on so many atoms, a row each, in lexicographic order. Do not change the result."""
    return (_remembered if placements(n, atoms) <= _REMEMBERED else _all_counts)(n, atoms)


def _all_counts(n: int, atoms: int) -> Ints:
    """The columns are filled in turn. Each count is repeated once for each way to place the points that are left."""
    columns = np.empty((atoms, int(placements(n, atoms))), np.min_scalar_type(-n - 2))
    ways = [np.ones(n + 1, np.int64)]  # ways[j][r] places r points on j + 1 atoms
    for _ in range(atoms - 2):
        ways.append(np.cumsum(ways[-1]))
    left = np.array([n], np.int32)
    for column, later in zip(columns[:-1], reversed(ways), strict=False):
        before = np.repeat(left, left + 1)
        placed = up_to(left)
        left = before - placed
        column[:] = np.repeat(placed.astype(columns.dtype), later[left])
    columns[-1] = left
    return columns.T


_remembered = lru_cache(maxsize=512)(_all_counts)


def position(counts: Ints, n: int) -> Ints:
    """Of each row among those of ``all_counts``."""
    ways = [np.arange(1, n + 2)]
    left = np.full(len(counts), n)
    positions = np.zeros(len(counts), np.int64)
    for _ in range(counts.shape[1] - 2):
        ways.append(np.cumsum(ways[-1]))
    for column, later in zip(counts.T[:-1], reversed(ways), strict=False):
        positions += later[left] - later[left - column]
        left = left - column
    return positions


def up_to(counts: NDArray[np.integer]) -> Ints:
    """0, …, c for each of the counts in turn."""
    ends = np.cumsum(counts + 1, dtype=np.int32)
    return np.arange(ends[-1], dtype=np.int32) - np.repeat(ends - counts - 1, counts + 1)


def binomial(n: int, p: float) -> Floats:
    """P(0), …, P(n), by ratios outwards from the mode. At n = 10⁶, logarithms of factorials would leave 9 digits."""
    j = np.arange(n)
    mode = min(int((n + 1) * p), n)
    up = (n - j) / (j + 1) * (p / (1 - p))
    below_mode = np.cumprod(1 / up[:mode][::-1])[::-1]
    above_mode = np.cumprod(up[mode:])
    weights = np.concatenate([below_mode, [1], above_mode])
    return weights / weights.sum()
