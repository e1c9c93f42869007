"""The Kullback–Leibler divergence between two coins, and its inverse, as operations."""

import math
from typing import Any

import numpy as np
from flint import arb

from riskbounds.formulas import exact
from riskbounds.formulas.exact import ONE, ZERO, Number
from riskbounds.formulas.operations import INF, ULP, Operation, Span, corners
from riskbounds.formulas.precision import PRECISIONS, working_precision

_BELOW_ONE = math.nextafter(1, 0)
_NEWTON_STEPS = 6
"""One more than is needed to reach the rounding error, at any scale."""


def deviance(count: Any, mean: Any, gap: Any) -> Any:
    """count · log(count/mean) − gap, where gap = count − mean. Its error is a few roundings of it and of the gap."""
    ratio = count / mean
    is_representable = (ratio > 1e-300) & (ratio < 1e300)
    log_ratio = np.where(is_representable, np.log(ratio), np.log(count) - np.log(mean))
    is_near_one = 2 * np.abs(gap) < mean
    log_ratio = np.where(is_near_one, np.log1p(gap / mean), log_ratio)
    return np.where(count > 0, count * log_ratio, 0.0) - gap


def as_probability(p: Any) -> Any:
    """NaN outside [0, 1], unless by rounding."""
    is_inside = (p >= -exact.ROUNDED) & (p <= 1 + exact.ROUNDED)
    return np.where(is_inside, np.clip(p, 0, 1), np.nan)


def _kl(p: Any, q: Any) -> Any:
    """It is the sum of two deviances. Neither is negative, so no digits cancel."""
    p, q = as_probability(p), as_probability(q)
    of_ones = deviance(p, q, p - q)
    of_zeros = deviance(1 - p, 1 - q, q - p)
    return np.maximum(of_ones + of_zeros, 0)[()]


def _within_unit(span: Span) -> Span:
    low, high = span
    return np.clip(low, 0, 1), np.clip(high, 0, 1)


def _kl_on_spans(p: Span, q: Span) -> Span:
    """It is convex, and 0 where p = q."""
    p = _within_unit(p)
    q = _within_unit(q)
    low, high = corners(_kl, p, q)
    error = 16 * ULP * np.maximum(p[1] - q[0], q[1] - p[0])
    may_be_equal = (p[0] <= q[1]) & (q[0] <= p[1])
    low = np.where(may_be_equal, 0, np.maximum(low - error, 0))
    return low, high + error


def _kl_of_numbers(p: Number, q: Number) -> Number:
    """NaN if p or q is surely outside [0, 1]."""
    if _is_no_probability(p) or _is_no_probability(q):
        return math.nan
    return exact.total([_term(p, q), _term(1 - p, 1 - q)])


def _is_no_probability(x: Number) -> bool:
    return exact.is_undefined(x) or exact.sign(x) < 0 or exact.compare(x, ONE) > 0


def _term(a: Number, b: Number) -> Number:
    """a log(a/b)."""
    if exact.sign(a):
        return exact.xlogy(a, exact.divide(a, b))
    return _near_zero(a, b)


def _near_zero(a: Number, b: Number) -> Number:
    """a log(a/b), for an a that cannot be told from 0."""
    if not exact.is_ball(a):
        return ZERO
    size = a.abs_upper()
    if exact.sign(b):
        most = size * (abs(size.log()) + abs(arb(b).log()))
        return arb(0, most.upper())
    return exact.UNKNOWN


def _kl_inverse(p: Any, c: Any) -> Any:
    """By Newton's method in u = −log(1 − q), in which kl is convex with the slope (q − p)/q.

    It starts above the root, since kl is at least (q − p)²/(2q) and (q − p)²/(2(1 − p)).
    """
    p = as_probability(p) + 0.0
    root = np.sqrt(c)
    first_gap = c + root * np.sqrt(c + 2 * p)
    second_gap = root * np.sqrt(2 * (1 - p))
    q = np.minimum(p + np.minimum(first_gap, second_gap), _BELOW_ONE)
    for _ in range(_NEWTON_STEPS):
        step = (1 - q) * np.expm1((_kl(p, q) - c) * (q / (q - p)))
        q = np.where(q > p, np.clip(q - step, p, _BELOW_ONE), p)
    q = np.where(c == INF, 1.0, q)
    is_defined = (c >= 0) & ~np.isnan(p)
    return np.where(is_defined, q, np.nan)[()]


def _inverse_of_numbers(p: Number, c: Number) -> Number:
    """By bisection up to 2p + 3c, which is a few times the answer at most."""
    if exact.is_undefined(_kl_of_numbers(p, p)) or exact.is_undefined(c) or exact.sign(c) < 0:
        return math.nan
    if exact.is_unknown(p) or exact.is_unknown(c):
        return exact.UNKNOWN
    if type(c) is float or (not exact.is_ball(p) and p == 1):
        return ONE
    if not exact.is_ball(c) and not c:
        return p
    ends = []
    with working_precision(6 * PRECISIONS[0]):  # 1 − q must keep the digits of a q that is as small as floats go
        for surely in (True, False):
            low = arb(p).lower() if surely else arb(p).upper()
            high = arb(2 * p + 3 * c).min(arb(1)).upper()
            for _ in range(PRECISIONS[0] - 32):
                middle = ((low + high) / 2).mid()
                order = exact.compare(_kl_of_numbers(p, middle), c)
                low, high = (middle, high) if order < 0 or (not order and not surely) else (low, middle)
            ends.append(low if surely else high)
        return ends[0].union(ends[1])


def _inverse_on_spans(p: Span, c: Span) -> Span:
    """It rises with p and with c."""
    least_p, most_p = _within_unit(p)
    low = _kl_inverse(least_p, np.maximum(c[0], 0))
    high = _kl_inverse(most_p, np.maximum(c[1], 0))
    return low, high


_TWO_COINS = {0: (0, 1), 1: (0, 1)}
KL = Operation(_kl, _kl_of_numbers, _kl_on_spans, 16 * ULP, curved_on=_TWO_COINS, domain=_TWO_COINS, name="kl")
KL_INVERSE = Operation(
    _kl_inverse, _inverse_of_numbers, _inverse_on_spans, 1e-13, domain={0: (0, 1), 1: (0, INF)}, name="kl_inverse"
)
