"""Turn a line about each point, deciding every side of a line exactly."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from riskbounds.families.compiled import kernel
from riskbounds.support.arrays import Floats, Ints

_DIGIT = 26
_MASK = (1 << _DIGIT) - 1


@njit(nogil=True, inline="always")
def _on_lattice(x: float, y: float) -> bool:
    return abs(x) + abs(y) < 2**24 and x == np.floor(x) and y == np.floor(y)


@kernel
def turn(px: float, py: float, qx: float, qy: float, rx: float, ry: float) -> int:
    """1 if r is to the left of the line from p to q, −1 if to the right, and 0 if exactly on it."""
    a, b = (qx - px) * (ry - py), (qy - py) * (rx - px)
    # Rounding moves a − b by less than 4 · 2⁻⁵³(|a| + |b|), plus underflow. Overflow fails the test too.
    if abs(a - b) > 1e-15 * (abs(a) + abs(b)) + 1e-300:
        return 1 if a > b else -1
    if _on_lattice(px, py) and _on_lattice(qx, qy) and _on_lattice(rx, ry):  # then nothing was rounded
        return int(a > b) - int(a < b)
    return _exact_sign((px, qx, rx, -py, -qy, -ry), (qy, ry, py, qx, rx, px))


@kernel
def _exact_sign(a: tuple[float, ...], b: tuple[float, ...]) -> int:
    """The sign of Σ aᵢbᵢ, by long arithmetic in base 2²⁶. Each float is a 53-bit integer times a power of 2."""
    low, high = 2**20, -(2**20)
    for i in range(len(a)):
        exponent = math.frexp(a[i])[1] + math.frexp(b[i])[1]
        low, high = min(low, exponent), max(high, exponent)
    digits = np.zeros((high - low) // _DIGIT + 4, np.int64)
    for i in range(len(a)):
        (u, e), (v, f) = math.frexp(a[i]), math.frexp(b[i])
        m, n = int(u * 2.0**53), int(v * 2.0**53)
        at, shift = divmod(e + f - low, _DIGIT)
        m0, m1, n0, n1 = m & _MASK, m >> _DIGIT, n & _MASK, n >> _DIGIT
        for j, part in enumerate((m0 * n0, m0 * n1 + m1 * n0, m1 * n1)):
            digits[at + j] += (part & _MASK) << shift
            digits[at + j + 1] += (part >> _DIGIT) << shift
    carry, rest = 0, 0
    for j in range(len(digits)):
        digit = int(digits[j])
        carry, rest = (carry + digit) >> _DIGIT, rest | ((carry + digit) & _MASK)
    return -1 if carry < 0 else int(carry > 0 or rest > 0)


@kernel
def sides(X: Floats, line: Floats) -> Ints:
    """``turn`` for each row of X, and the line through (line[0], line[1]) and (line[2], line[3])."""
    out = np.empty(len(X), np.int64)
    for i in range(len(X)):
        out[i] = turn(line[0], line[1], line[2], line[3], X[i, 0], X[i, 1])
    return out


@kernel
def by_slope(X: Floats, pivot: int) -> tuple[Ints, NDArray[np.bool_]]:
    """The other points by the slope of their line through the pivot, and whether each is the last on its line.

    The points are distinct and in lexicographic order, so those after the pivot lie to its right or above it.
    """
    size, px, py = len(X) - 1, X[pivot, 0], X[pivot, 1]

    def steeper(i: int, j: int) -> bool:
        side = turn(px, py, X[j, 0], X[j, 1], X[i, 0], X[i, 1])
        return side == (1 if (i > pivot) == (j > pivot) else -1)

    order, merged, last = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.bool_)
    for i in range(size):
        order[i] = i + (i >= pivot)
    width = 1
    while width < size:  # merge sort, since numba's sorts take no comparison
        for start in range(0, size, 2 * width):
            middle, stop = min(start + width, size), min(start + 2 * width, size)
            i, j = start, middle
            for place in range(start, stop):
                if i == middle or (j < stop and steeper(order[i], order[j])):
                    merged[place], j = order[j], j + 1
                else:
                    merged[place], i = order[i], i + 1
        order, merged, width = merged, order, 2 * width
    for i in range(size):
        last[i] = i == size - 1 or steeper(order[i + 1], order[i])
    return order, last


@kernel
def by_pivot(X: Floats, w: Floats) -> Floats:
    """The best sum of a halfplane that holds each point, with that point on its edge. ``w`` is (points, draws)."""
    draws = w.shape[1]
    out, total, after = np.empty_like(w), np.zeros(draws), np.zeros(draws)
    for i in range(len(X)):
        for d in range(draws):
            total[d] += w[i, d]
    for pivot in range(len(X) - 1, -1, -1):
        order, last = by_slope(X, pivot)
        left, most, least = after.copy(), after.copy(), after.copy()
        for place, i in enumerate(order):
            sign = -1.0 if i > pivot else 1.0  # as the line turns, it passes points out of or into its left side
            for d in range(draws):
                left[d] += sign * w[i, d]
            if last[place]:
                for d in range(draws):
                    most[d], least[d] = max(most[d], left[d]), min(least[d], left[d])
        for d in range(draws):
            out[pivot, d] = max(w[pivot, d] + most[d], total[d] - least[d])
            after[d] += w[pivot, d]
    return out
