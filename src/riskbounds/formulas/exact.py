"""The numbers of the exact re-evaluation: fractions, balls that contain a real number, and the floats ±∞ and NaN.

A fraction stays one for as long as the operations allow. NaN is a value that is undefined, such as 0/0. A ball
without bounds is a value of which nothing is known. Any other ball stands for one real number, so it equals itself.
"""

import math
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpz

from riskbounds.formulas.precision import FOR_ONE_NUMBER, PRECISIONS, working_precision

Number = Any
"""An ``fmpq``, an ``arb``, or a float that is not finite."""

ROUNDED = 1e-12
"""The relative error of a float that a user has computed."""
UNDERFLOW = 1e-300
TIE_DIGITS = 50
ZERO, ONE, UNKNOWN = fmpq(0), fmpq(1), arb(0, math.inf)

_MOST_BITS = 2**20
"""Of one fraction."""
_MOST_BITS_IN_ALL = 3e8


def between(low: float, high: float) -> Number:
    """A number that encloses the interval. It is exact if the ends are equal."""
    if low == high:
        if math.isfinite(low):
            return fmpq(*float(low).as_integer_ratio())
        return float(low)
    if math.isfinite(high - low):
        return arb(float(low)).union(arb(float(high)))
    return UNKNOWN


def limits_of(number: Number) -> tuple[float, float]:
    """Two floats that surely enclose it."""
    if type(number) is float:
        return number, number
    if is_unknown(number):
        return -math.inf, math.inf
    if is_whole(number) and abs(number) < 2**53:
        return float(number), float(number)
    low = high = number
    if is_ball(number):
        with working_precision(64):
            low, high = number.lower(), number.upper()
    below = math.nextafter(to_float(low), 0 if low >= 0 else -math.inf)
    above = math.nextafter(to_float(high), 0 if high <= 0 else math.inf)
    return np.float64(below), np.float64(above)


def hull(*numbers: Number) -> Number:
    """A ball that contains all these numbers, or the number itself if there is only one."""
    if len(numbers) == 1:
        return numbers[0]
    return reduce(arb.union, map(arb, numbers))


def is_undefined(x: Number) -> bool:
    """Whether x is NaN, which stands for no value."""
    return type(x) is float and math.isnan(x)


def is_ball(x: Number) -> bool:
    return type(x) is arb


def is_unknown(x: Number) -> bool:
    """Whether x is a ball that is not finite, and so says nothing."""
    return type(x) is arb and not x.is_finite()


def compare(a: Number, b: Number) -> int:
    """The sign of a − b, and 0 if they cannot be told apart."""
    if type(a) is float or type(b) is float:
        if is_unknown(a) or is_unknown(b):
            return 0
        a, b = (x if type(x) is float else 0.0 for x in (a, b))
    order = int(a > b) - int(a < b)
    if order or type(a) is type(b):
        return order
    ball = a if type(a) is arb else b
    bits = max(FOR_ONE_NUMBER * PRECISIONS[0], 2 * ball.bits())
    with working_precision(bits):  # a fraction that meets a ball is rounded to one
        return int(a > b) - int(a < b)


def are_equal(a: Number, b: Number) -> bool:
    """Whether they surely are."""
    if is_unknown(a) or is_unknown(b):
        return False
    return a is b or (not compare(a, b) and width(a, b).is_zero())


def width(*numbers: Number) -> arb:
    """The sum of their radii."""
    return sum((x.rad() for x in numbers if type(x) is arb), arb(0))


def agree(a: Number, b: Number, factor: Number = 1) -> bool:
    """Whether they overlap, and are known to TIE_DIGITS digits of their own size, and by this factor more closely."""
    if is_unknown(a) or is_unknown(b) or compare(a, b):
        return False
    return bool(width(a, b) * 10**TIE_DIGITS <= arb(a).abs_lower() * factor)


def is_accurate(x: Number) -> bool:
    """Whether it has enough digits to be shown."""
    return type(x) is not arb or x.rel_accuracy_bits() >= 30


def least_magnitude(numbers: Iterable[Number]) -> arb:
    """Of those that are surely not 0, and of 1."""
    sizes = (arb(x).abs_lower() for x in numbers if type(x) is not float)
    return min([arb(1), *(size for size in sizes if size > 0)])


def has_narrowed(width: arb, before: arb | None) -> bool:
    """Whether more bits may help. They do not if the width comes from a float."""
    return before is None or not width.is_finite() or bool(4 * width < before)


def affords_more_bits(numbers: int, bits: int) -> bool:
    """Whether so many numbers may be computed again, at the precision after this one."""
    return 4 * bits * numbers <= _MOST_BITS_IN_ALL


def sign(x: Number) -> int:
    """1 or −1 if x is surely positive or negative, and else 0."""
    return compare(x, ZERO)


def to_float(x: Number) -> float:
    """A ball that contains 0 gives 0."""
    if type(x) is float or is_unknown(x):
        return x if type(x) is float else math.nan
    try:
        return float(x) if sign(x) else 0.0
    except OverflowError:
        return sign(x) * math.inf


def is_whole(x: Number) -> bool:
    """Whether x is exactly an integer. A ball never is."""
    return type(x) is fmpq and x.q == 1


def _finite(*inputs: Number) -> bool:
    """Whether none is ±∞ or NaN, which are the only floats among exact numbers."""
    return float not in map(type, inputs)


def _by_signs(function: Callable[..., Any], *inputs: Number) -> Number:
    """For an operation with an infinite input or a division by 0, in which only the signs of the others matter."""
    if not any(map(is_undefined, inputs)) and any(type(x) is arb and not sign(x) for x in inputs):
        return UNKNOWN
    with np.errstate(all="ignore"):
        result = float(function(*(x if type(x) is float else float(sign(x)) for x in inputs)))
    return ZERO if result == 0 else result


def add(a: Number, b: Number) -> Number:
    """a + b. If either is not finite, the finite one does not matter."""
    if _finite(a, b):
        return a + b
    return sum(x for x in (a, b) if type(x) is float)


def subtract(a: Number, b: Number) -> Number:
    """a − b. A finite ball less itself is exactly 0, since both stand for the same number."""
    if a is b and is_ball(a) and not is_unknown(a):
        return ZERO
    return add(a, -b)


def total(terms: Iterable[Number]) -> Number:
    return reduce(add, terms, ZERO)


def multiply(a: Number, b: Number) -> Number:
    """a · b. An exact 0 times any ball is exactly 0, and 0 · ∞ is undefined."""
    if not _finite(a, b):
        return _by_signs(np.multiply, a, b)
    return ZERO if any(type(x) is fmpq and not x for x in (a, b)) else a * b


def divide(a: Number, b: Number) -> Number:
    """a / b, which is unknown if b is a ball that contains 0."""
    if not _finite(a, b) or (type(b) is fmpq and not b):
        return _by_signs(np.divide, a, b)
    return multiply(a, 1 / b) if sign(b) else UNKNOWN


def maximum(a: Number, b: Number, direction: int = 1) -> Number:
    """The larger of a and b, or the smaller if ``direction`` is −1."""
    if is_undefined(a) or is_undefined(b):
        return math.nan
    infinite = [x for x in (a, b) if type(x) is float]
    if infinite:
        if infinite[0] * direction > 0:
            return infinite[0]
        return b if infinite[0] is a else a
    order = compare(a, b)
    if order or a is b or arb not in (type(a), type(b)):
        return a if direction * order >= 0 else b
    extreme = arb.max if direction > 0 else arb.min
    return extreme(arb(a), arb(b))


def minimum(a: Number, b: Number) -> Number:
    return maximum(a, b, -1)


def power(a: Number, b: Number) -> Number:
    """aᵇ, as a fraction if it is one of moderate size. A negative base needs a whole exponent."""
    if not _finite(a, b):
        if any(type(x) is fmpq and x == unit for x, unit in ((a, ONE), (b, ZERO))):
            return ONE
        if sign(a) < 0 and is_whole(b):
            return multiply(fmpq(1 - 2 * (b.p % 2)), power(-a, b))
        return exp(multiply(b, log(a)))
    if type(b) is fmpq and b < 0:
        return divide(ONE, power(a, -b))
    if is_whole(b):
        if type(a) is fmpq and a.height_bits() * b < _MOST_BITS:
            return a ** int(b)
        if sign(a):
            return arb(a) ** b.p
    elif sign(a):
        if a < 0:
            return UNKNOWN if type(b) is arb and b.contains_integer() else math.nan
        return ONE if a == 1 else _whole_root(a, b) or arb(a) ** arb(b)
    if type(a) is fmpq:
        return {1: ZERO, -1: math.inf, 0: UNKNOWN}[sign(b)]
    if sign(b) > 0:
        return arb(0, (a.abs_upper() ** arb(b)).upper())
    return ONE if is_whole(b) else UNKNOWN


def _whole_root(a: Number, b: Number) -> Number | None:
    """aᵇ if it is a fraction, as √(1/4) is."""
    if type(a) is not fmpq or type(b) is not fmpq or b.q > 4:
        return None
    degree = int(b.q)
    root = fmpq(fmpz(a.p).root(degree), fmpz(a.q).root(degree))
    if root**degree != a:
        return None
    return power(root, fmpq(b.p))


def increasing(function: Callable[[Any], Any], *anchors: tuple[Number, Number]) -> Callable[[Number], Number]:
    """An increasing function of balls, for all numbers. ``anchors`` are points with exact values: the ends of its
    domain first and last, and any others between them.
    """
    start, _ = anchors[0]
    end, _ = anchors[-1]

    def on_numbers(x: Number) -> Number:
        if is_undefined(x) or compare(x, start) < 0 or compare(x, end) > 0:
            return math.nan
        for point, value in anchors:
            if type(x) is not arb and not compare(x, point):
                return value
        y = function(arb(x))
        return y if y.is_finite() else UNKNOWN

    return on_numbers


exp = increasing(arb.exp, (-math.inf, ZERO), (ZERO, ONE), (math.inf, math.inf))
log = increasing(arb.log, (ZERO, -math.inf), (ONE, ZERO), (math.inf, math.inf))


def log_to(base: int) -> Callable[[Number], Number]:
    """It is exact at the powers of the base, where a floor or a ceiling would jump."""

    def on_numbers(x: Number) -> Number:
        logarithm = divide(log(x), log(fmpq(base)))
        whole = logarithm.unique_fmpz() if type(x) is fmpq and is_ball(logarithm) else None
        if whole is not None and fmpq(base) ** int(whole) == x:
            return fmpq(whole)
        return logarithm

    return on_numbers


def floor(x: Number) -> Number:
    """⌊x⌋. For a ball across a jump, it is a ball that contains every possible value."""
    if type(x) is not arb:
        return x if type(x) is float else fmpq(x.floor())
    if is_unknown(x):
        return x
    if not abs(x) < arb(2) ** _MOST_BITS:  # no integer of so many digits is written out
        return x.union(x - 1)
    low, high = (fmpq(end.floor().unique_fmpz()) for end in (x.lower(), x.upper()))
    return high if low == high else hull(low, high)


def entropy(x: Number) -> Number:
    """−x log x, which is 0 at 0."""
    if is_ball(x) and not sign(x) and x.abs_upper() < 0.25:
        if width(x) > 0:
            return arb(0, (x.abs_upper() * x.abs_upper().log()).abs_upper())
        return ZERO
    return -xlogy(x, x)


def xlogy(x: Number, y: Number) -> Number:
    """x log y, which is 0 if x is exactly 0 and y has a value."""
    if type(x) is fmpq and not x and not is_undefined(y):
        return ZERO
    return multiply(x, log(y))
