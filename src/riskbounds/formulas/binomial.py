"""The distribution function of a binomial count, as an operation."""

import math
from typing import Any

import numpy as np
from flint import arb

from riskbounds.formulas import exact
from riskbounds.formulas.exact import ONE, ZERO, Number
from riskbounds.formulas.kl import as_probability
from riskbounds.formulas.operations import INF, ULP, Operation, Span

_MOST_BITS = 20_000
"""For the exact re-evaluation in fractions, in one term."""
_SMALLEST = 1e-200
"""Below this, SciPy's value may have lost its digits. For k < 39 a factor of it underflows from about 1e-243 on."""


def _whole(x: Any) -> Any:
    """NaN unless it is whole but for rounding, as n · Lₙ is."""
    nearest = np.rint(x)
    tolerance = 1e-9 * np.maximum(np.abs(x), 1)
    return np.where(np.abs(x - nearest) <= tolerance, nearest, np.nan)


def _on_floats(n: Any, k: Any, p: Any) -> Any:
    """P(Bin(n, p) ≤ k) is the incomplete beta function I₁₋ₚ(n − k, k + 1)."""
    from scipy.special import betainc, betaincc

    n = _whole(n)
    k = _whole(k)
    p = as_probability(p)
    tail = betainc(n - k, k + 1, 1 - p)
    tail = np.where(k >= n, 1.0, tail)
    tail = np.where(k < 0, 0.0, tail)
    betaincc(k + 1, n - k, p, out=tail, where=(tail < _SMALLEST) & (k >= 0))  # slower, but keeps its digits further
    return np.where(np.isnan(n + k + p) | (n < 0), np.nan, tail)[()]


def _on_spans(n: Span, k: Span, p: Span) -> Span:
    """It rises with k, and falls with n and p. The ends of p allow for the rounding of 1 − p."""
    least_n, most_n = (np.rint(np.clip(end, 0, 2.0**52)) for end in n)
    least_k, most_k = (np.rint(np.clip(end, -1, 2.0**52)) for end in k)
    least_p = np.clip(p[0] - ULP, 0, 1)
    most_p = np.clip(p[1] + ULP, 0, 1)
    low = _on_floats(most_n, least_k, most_p)
    high = _on_floats(least_n, most_k, least_p)
    return np.where(low < _SMALLEST, 0.0, low), np.maximum(high, _SMALLEST)


def _on_numbers(n: Number, k: Number, p: Number) -> Number:
    """The sum of the first k + 1 terms. A ball that holds exactly one integer stands for that integer."""
    balls = list(filter(exact.is_ball, (n, k)))
    is_too_large = not all(abs(ball) < 2**53 for ball in balls)
    if is_too_large or any(map(exact.is_unknown, (n, k, p))):
        return exact.UNKNOWN
    are_finite = float not in map(type, (n, k, p))
    if not are_finite or not all(ball.contains_integer() for ball in balls):
        return math.nan
    whole = [arb(x).unique_fmpz() for x in (n, k)]
    if None in whole:
        return exact.UNKNOWN if balls else math.nan
    n, k = map(int, whole)
    if n < 0 or exact.sign(p) < 0 or exact.compare(p, ONE) > 0:
        return math.nan
    if not 0 <= k < n:
        return ZERO if k < 0 else ONE
    if not exact.compare(p, ONE):
        return arb(0, (n * abs(1 - p)).upper()) if exact.is_ball(p) else ZERO
    p = arb(p) if not exact.is_ball(p) and p.height_bits() * n > _MOST_BITS else p
    odds = p / (1 - p)
    total = term = (1 - p) ** n
    for j in range(k):
        term = term * odds * (n - j) / (j + 1)
        total = total + term
    return total


BINOMIAL_TAIL = Operation(
    _on_floats,
    _on_numbers,
    _on_spans,
    1e-9,
    as_written=(0, 1),
    domain={0: (0, INF), 2: (0, 1)},
    whole_in=(0, 1),
    name="binomial_tail",
)
