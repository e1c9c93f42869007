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
    log_ratio = np.where(2 * np.abs(gap) < mean, np.log1p(gap / mean), np.log(count) - np.log(mean))
    log_ratio = np.where(
        (2 * np.abs(gap) >= mean) & (count / mean > 1e-300) & (count / mean < 1e300), np.log(count / mean), log_ratio
    )
    return np.where(count > 0, count * log_ratio, 0.0) - gap


def as_probability(p: Any) -> Any:
    """NaN outside [0, 1], unless by rounding."""
    return np.where((p >= -exact.ROUNDED) & (p <= 1 + exact.ROUNDED), np.clip(p, 0, 1), np.nan)


def _kl(p: Any, q: Any) -> Any:
    """It is the sum of two deviances. Neither is negative, so no digits cancel."""
    p, q = as_probability(p), as_probability(q)
    return np.maximum(deviance(p, q, p - q) + deviance(1 - p, 1 - q, q - p), 0)[()]


def _kl_on_spans(p: Span, q: Span) -> Span:
    """It is convex, and 0 where p = q."""
    p, q = ((np.clip(low, 0, 1), np.clip(high, 0, 1)) for low, high in (p, q))
    low, high = corners(_kl, p, q)
    error = 16 * ULP * np.maximum(p[1] - q[0], q[1] - p[0])
    return np.where((p[0] <= q[1]) & (q[0] <= p[1]), 0, np.maximum(low - error, 0)), high + error


def _kl_of_numbers(p: Number, q: Number) -> Number:
    """NaN if p or q is surely outside [0, 1]."""
    if any(exact.is_undefined(x) or exact.sign(x) < 0 or exact.compare(x, ONE) > 0 for x in (p, q)):
        return math.nan
    terms = ((p, q), (1 - p, 1 - q))
    return exact.total(exact.xlogy(a, exact.divide(a, b)) if exact.sign(a) else _near_zero(a, b) for a, b in terms)


def _near_zero(a: Number, b: Number) -> Number:
    """a log(a/b), for an a that cannot be told from 0."""
    if not exact.is_ball(a):
        return ZERO
    size = a.abs_upper()
    if exact.sign(b):
        return arb(0, (size * (abs(size.log()) + abs(arb(b).log()))).upper())
    return exact.UNKNOWN


def _kl_inverse(p: Any, c: Any) -> Any:
    """By Newton's method in u = −log(1 − q), in which kl is convex with the slope (q − p)/q.

    It starts above the root, since kl is at least (q − p)²/(2q) and (q − p)²/(2(1 − p)).
    """
    p = as_probability(p) + 0.0
    root = np.sqrt(c)
    q = np.minimum(p + np.minimum(c + root * np.sqrt(c + 2 * p), root * np.sqrt(2 * (1 - p))), _BELOW_ONE)
    for _ in range(_NEWTON_STEPS):
        step = (1 - q) * np.expm1((_kl(p, q) - c) * (q / (q - p)))
        q = np.where(q > p, np.clip(q - step, p, _BELOW_ONE), p)
    return np.where((c >= 0) & ~np.isnan(p), np.where(c == INF, 1.0, q), np.nan)[()]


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
    low, high = (_kl_inverse(np.clip(p[end], 0, 1), np.maximum(c[end], 0)) for end in (0, 1))
    return low, high


_TWO_COINS = {0: (0, 1), 1: (0, 1)}
KL = Operation(_kl, _kl_of_numbers, _kl_on_spans, 16 * ULP, curved_on=_TWO_COINS, domain=_TWO_COINS, name="kl")
KL_INVERSE = Operation(
    _kl_inverse, _inverse_of_numbers, _inverse_on_spans, 1e-13, domain={0: (0, 1), 1: (0, INF)}, name="kl_inverse"
)
