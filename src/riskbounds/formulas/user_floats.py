"""What a user's number means. An integer or a fraction is exact. A float may have been written, or computed."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any

import numpy as np
from flint import arb, fmpq

from riskbounds.formulas.exact import ROUNDED, UNDERFLOW, Number, between
from riskbounds.formulas.operations import ULP, Span

_SHORT = 10
"""Significant digits. About one computed float in a million has so few by chance."""
_SIMPLE, _VERY_SIMPLE = 2**42, 10**9
"""The largest product of the numerator and the denominator. The first admits every share of two million points."""
_LAST_DIGIT = 2 * ULP


def is_exact(x: Any) -> bool:
    """Whether x is an integer, a fraction, a decimal or a truth value."""
    return isinstance(x, Rational | Decimal | np.bool_)


def read(x: Any, last_digit: bool = False) -> Number:
    """A float that looks written is that number, unless its last digit is in doubt. Any other is a ball."""
    if is_exact(x):
        return fmpq(*map(int, Fraction(int(x) if isinstance(x, np.generic) else x).as_integer_ratio()))
    if not math.isfinite(x):
        return float(x)
    number = None if _is_single(x) or last_digit else written(float(x))
    if number is not None:
        return number
    if 0 < abs(x) < UNDERFLOW:
        return between(*read_limits(x))
    return arb(float(x), float(_error(x)))


@lru_cache(maxsize=4096)
def written(x: float) -> fmpq | None:
    """The short decimal, simple fraction or power of two that rounds to x, if there is one."""
    if not UNDERFLOW <= abs(x) < math.inf:
        return None if x else fmpq(0)
    if _digits(x, _SHORT):
        return fmpq(*Decimal(repr(x)).as_integer_ratio())
    if abs(math.frexp(x)[0]) == 0.5:
        return fmpq(*x.as_integer_ratio())
    simple = _nearest_fraction(x, _SIMPLE)
    if float(simple) == x and abs(x) < 2**53:
        return fmpq(*simple.as_integer_ratio())
    return None


def _nearest_fraction(x: float, complexity: int) -> Fraction:
    """Of those whose numerator times denominator is at most about ``complexity``."""
    return Fraction(x).limit_denominator(max(1, int(math.sqrt(complexity) / math.sqrt(abs(x)))))


def fraction_meant(x: Any) -> Fraction:
    """A number that defines a law is taken as one fraction, so that a verdict speaks of one law.

    That is the number as written, or the one that a few roundings have led away from, as in 1 − 0.7 and 3 · 0.1.
    Failing that it is the decimal that Python prints.
    """
    if is_exact(x):
        return _as_fraction(read(x))
    x = float(x)
    printed = Fraction(Decimal(repr(x)))
    if _digits(x, _SHORT):
        return printed
    near = _nearest_fraction(x, _VERY_SIMPLE)
    on_purpose = near.denominator == 1 or (_digits(x, 15) and _digits(float(near), _SHORT))  # as 0.500000000000001
    if abs(near - printed) <= 2e-15 * abs(x) and not on_purpose:
        return near
    if 1 - (1 - x) == x and abs(x) < 0.5:
        rest = _nearest_fraction(1 - x, _VERY_SIMPLE)
        if rest != 1 and float(rest) == 1 - x:
            return 1 - rest
    number = written(x)
    return printed if number is None else _as_fraction(number)


def _digits(x: float, most: int) -> bool:
    """Whether a decimal with at most so many significant digits rounds to x."""
    return float(f"{x:.{most}g}") == x


def _as_fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _is_single(x: Any) -> bool:
    """Whether x has floats of less than double precision."""
    return getattr(x, "itemsize", 8) < 8 and x.dtype.kind == "f"


def relative_error(x: Any) -> float:
    """Of a float that was computed in the precision of x."""
    return 64 * float(np.finfo(x.dtype).eps) if _is_single(x) else ROUNDED


def _is_short(x: Any) -> bool:
    """Whether x is one float that a short decimal rounds to, and neither 0 nor tiny."""
    return isinstance(x, float) and UNDERFLOW <= abs(x) < math.inf and _digits(x, _SHORT)


def _error(x: Any) -> Any:
    """Cancellation leaves a multiple of 2⁻⁵³, as in 1 − exp(−t). The error of such a small float is absolute."""
    if _is_short(x):
        return _LAST_DIGIT * abs(x)
    size = np.abs(x, dtype=np.float64)
    steps = np.minimum(size, 1) * 2.0**53
    error = relative_error(x) * np.where(np.floor(steps) == steps, np.clip(size, 1, 1e308), size)
    return np.where(size == 0, _LAST_DIGIT, error)


def read_limits(x: Any) -> Span:
    """Floats that enclose every reading of a user's float, or of each in an array."""
    if _is_short(x):
        return x - 2 * _error(x), x + 2 * _error(x)
    value = np.asarray(x, np.float64)
    error = 2 * _error(x)
    small = (np.abs(value) < UNDERFLOW) & (value != 0)
    low = np.where(small, -UNDERFLOW * (value < 0), value - error)
    return low[()], np.where(small, UNDERFLOW * (value > 0), value + error)[()]
