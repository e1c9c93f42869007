"""Each operation on quantities three times: on floats, on intervals of floats, and on exact numbers."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import product
from typing import Any

import numpy as np
from flint import arb, fmpq

from riskbounds.formulas import exact
from riskbounds.formulas.exact import ONE, ZERO, Number, increasing
from riskbounds.formulas.precision import FOR_ONE_NUMBER, PRECISIONS, working_precision

Span = tuple[Any, Any]
"""A lower and an upper end, each a float or an array."""

ULP = 2.0**-52
TINY, HUGE = 2.0**-1021, float(np.finfo(np.float64).max)
INF = math.inf
_LEAST_GAMMA = 1.4616321449683623
"""Where the gamma function is least."""


@dataclass(frozen=True, eq=False)
class Operation:
    """A function of one or more numbers. Verdicts and proofs trust all that is stated here."""

    on_floats: Callable[..., Any]
    on_numbers: Callable[..., Number]
    """On fractions, balls and ±∞. It gives NaN outside its domain, and a ball where the value is irrational."""
    on_spans: Callable[..., Span]
    """From an interval for each argument, whose ends may be infinite, to the least and the largest value there.

    ``corners`` gives these for a function that is monotone in each argument, and for no other.
    """
    error: float = 4 * ULP
    """The relative error of ``on_floats``. NumPy's tests hold its elementary functions to 2 ULP, and we take 8."""
    underflows: bool = True
    """Whether a result may be too small for a float."""
    as_written: tuple[int, ...] = ()
    """The arguments in which it jumps at whole numbers. A float there is a threshold, as it is in an event."""
    curved_on: Mapping[int, Span] = field(default_factory=dict)
    """For an argument, where the function is convex in it throughout, or else concave. It makes proofs faster."""
    domain: Mapping[int, Span] = field(default_factory=dict)
    """For an argument, the closed interval outside which it has no value. Each end is whole or infinite."""
    whole_in: tuple[int, ...] = ()
    """The arguments that must be whole numbers."""
    is_defined_on: Callable[..., Any] | None = None
    """From an interval for each argument, to where it surely has a value even outside ``domain``."""
    name: str = ""

    def image(self, *spans: Span) -> Span:
        """The least and largest values on a box, up to rounding."""
        return self.on_spans(*spans)

    def enclosure(self, *spans: Span) -> Span:
        """The same, rounded outwards."""
        low, high = self.image(*spans)
        if not self.error:
            return low, high
        least = least_of(low)
        most = largest_of(high)
        if least > TINY and most < INF:
            return low * (1 - self.error), high * (1 + self.error)
        if most < -TINY and least > -INF:
            return low * (1 + self.error), high * (1 - self.error)
        if not (least > -INF and most < INF):  # from finite inputs, an infinite end may be an overflow
            may_be_finite = [np.less(start, INF) & np.greater(end, -INF) for start, end in spans]
            finite = reduce(np.logical_and, may_be_finite)
            low = np.where(finite, np.minimum(low, HUGE), low)
            high = np.where(finite, np.maximum(high, -HUGE), high)
        low, high = widened((low, high), self.error)
        if self.underflows:  # a result that has underflowed keeps its sign
            negative = np.signbit(low) | reduce(np.logical_or, (np.less(span[0], 0) for span in spans))
            low = np.where((low > 0) & (low < TINY), 0.0, low - TINY * (negative & (low <= 0)))
            high = high + TINY
        return low, high


def least_of(values: Any) -> float:
    """The least entry of an array or a number, or NaN if it has one."""
    if type(values) is np.ndarray and values.size == 1:  # NumPy's reduction takes ten times as long
        return values.item()
    return np.minimum.reduce(values, None, float, initial=INF)


def largest_of(values: Any) -> float:
    """The same for the largest entry."""
    if type(values) is np.ndarray and values.size == 1:
        return values.item()
    return np.maximum.reduce(values, None, float, initial=-INF)


def widened(span: Span, relative: float) -> Span:
    """The span with each end moved outwards by this share of its size."""
    low, high = span
    up = 1 + relative
    down = 1 - relative
    return np.minimum(low * up, low * down), np.maximum(high * up, high * down)


def corners(function: Callable[..., Any], *spans: Span) -> Span:
    """A corner such as ∞ − ∞ lies between the others, so it is left out."""
    distinct_ends = [(low,) if low is high else (low, high) for low, high in spans]
    values = [function(*corner) for corner in product(*distinct_ends)]
    return reduce(np.fmin, values), reduce(np.fmax, values)


def _sum(a: Span, b: Span) -> Span:
    return a[0] + b[0], a[1] + b[1]


def _difference(a: Span, b: Span) -> Span:
    return a[0] - b[1], a[1] - b[0]


def _product(a: Span, b: Span) -> Span:
    """0 · ∞ is 0 here, since an infinite end is not attained."""
    if least_of(a[0]) >= 0 and least_of(b[0]) >= 0:
        low, high = np.multiply(a[0], b[0]), np.multiply(a[1], b[1])
    else:
        low, high = corners(np.multiply, a, b)
    if least_of(low) > -INF and largest_of(high) < INF:
        return low, high
    return corners(_product_or_zero, a, b)


def _product_or_zero(x: Any, y: Any) -> Any:
    values = np.multiply(x, y)
    return np.where(np.isnan(values), 0, values)


def _quotient(a: Span, b: Span) -> Span:
    """A divisor that may have either sign leaves the quotient without limits."""
    if least_of(a[0]) >= 0 and least_of(b[0]) > 0 and largest_of(a[1]) < INF:
        return np.divide(a[0], b[1]), np.divide(a[1], b[0])
    split = np.less(b[0], 0) & np.greater_equal(b[1], 0)
    low, high = corners(np.divide, a, (b[0] + 0.0, b[1] + 0.0))  # adding 0 turns −0 into 0
    if split.any():
        return (np.where(split, -INF, low), np.where(split, INF, high))
    return (low, high)


def _size(a: Span) -> Span:
    """The range of the absolute value."""
    low, high = a
    least = np.maximum(0, np.maximum(low, -high))
    return least, np.maximum(-low, high)


def _has_whole_exponent(base: Span, exponent: Span) -> Any:
    """Where the exponent is surely whole, so that any base has a power."""
    low, high = exponent
    return np.equal(low, high) & (np.floor(low) == low)


def _power(base: Span, exponent: Span) -> Span:
    """A base that may be negative needs an exponent that is surely whole, or surely not."""
    least = base[0] + 0.0  # −0 would give a negative power the wrong sign
    most = base[1] + 0.0
    if least_of(least) >= 0:
        return corners(np.power, (least, most), exponent)
    least_exponent, most_exponent = exponent
    is_whole = _has_whole_exponent(base, exponent)
    is_even = is_whole & (np.mod(least_exponent, 2) == 0)

    # An even power is monotone in the size of the base, and a fractional one has a value only from 0 on.
    least_size, most_size = _size((least, most))
    start = np.where(is_whole, least, np.maximum(least, 0))
    start = np.where(is_even, least_size, start)
    end = np.where(is_even, most_size, most)
    low, high = corners(np.power, (start, end), exponent)

    reaches_a_pole = is_whole & ~is_even & np.less(least_exponent, 0) & np.greater_equal(most, 0)
    may_be_whole = ~is_whole & (np.floor(most_exponent) >= least_exponent)
    is_unknown = np.less(least, 0) & (reaches_a_pole | may_be_whole)
    return np.where(is_unknown, -INF, low), np.where(is_unknown, INF, high)


def _entropy(x: Any) -> Any:
    """−x log x, which is 0 at 0."""
    return np.where(x == 0, 0.0, -x * np.log(x))[()]


def _entropy_on_spans(a: Span) -> Span:
    """It is concave, and largest at 1/e."""
    low = np.maximum(a[0], 0.0)
    high = np.maximum(a[1], 0.0)
    return np.minimum(_entropy(low), _entropy(high)), _entropy(np.clip(1 / math.e, low, high))


def _log_gamma(x: Any) -> Any:
    """Near 0 it is −log x to all digits. SciPy takes 1/x there, which may overflow."""
    near_zero = np.less(x, 1e-100)
    return np.where(near_zero, -np.log(x), special("gammaln")(x))[()]


def _log_gamma_on_spans(a: Span) -> Span:
    """It is convex. Near its zeros, at 1 and 2, the error of the floats is absolute."""
    low = np.maximum(a[0], 0.0)
    high = np.maximum(a[1], 0.0)
    return _log_gamma(np.clip(_LEAST_GAMMA, low, high)) - 1e-14, np.maximum(_log_gamma(low), _log_gamma(high)) + 1e-14


def _log_gamma_of_number(x: Number) -> Number:
    """It is exactly 0 at 1 and 2, and is taken to have no value below 0."""
    if exact.is_undefined(x) or exact.sign(x) < 0:
        return math.nan
    if type(x) is float or not exact.sign(x):
        return exact.UNKNOWN if exact.is_ball(x) else INF
    return ZERO if exact.is_whole(x) and x <= 2 else arb(x).lgamma()


def _on_domain(function: Callable[..., Any], start: float, end: float) -> Callable[[Span], Span]:
    """The rule on spans for an increasing function. It covers the part of a span that lies in the domain."""
    return lambda a: (function(np.maximum(a[0], start)), function(np.minimum(a[1], end)))


def _increasing(
    function: Callable[..., Any],
    on_balls: Callable[[Any], Any],
    *anchors: tuple[Number, Number],
    error: float = 8 * ULP,
    curved: bool = False,
) -> Operation:
    """An increasing function. ``anchors`` are points with exact values, and the first and last end its domain.

    ``curved`` says that it is convex throughout, or else concave.
    """
    start, end = (exact.to_float(anchors[i][0]) for i in (0, -1))
    on_numbers = increasing(on_balls, *anchors)
    on_spans = _on_domain(function, start, end)
    domain = {0: (start, end)}
    return Operation(function, on_numbers, on_spans, error, curved_on=domain if curved else {}, domain=domain)


def _concave(function: Callable[..., Any], on_numbers: Callable[..., Number], error: float) -> Operation:
    """A function that is increasing and concave from 0 on, and has no value below."""
    return Operation(
        function, on_numbers, _on_domain(function, 0, INF), error, False, curved_on=_POSITIVE, domain=_POSITIVE
    )


def _xlogy_on_spans(x: Span, y: Span) -> Span:
    """x log y is monotone in each argument while the other is fixed, so its extremes are at corners."""
    return corners(special("xlogy"), x, (np.maximum(y[0], 0), y[1]))


def special(name: str) -> Callable[..., Any]:
    """SciPy is imported only if a claim needs it."""

    def function(*inputs: Any) -> Any:
        import scipy.special

        return getattr(scipy.special, name)(*inputs)

    return function


def _normal(x: Any) -> Any:
    """The distribution function of the standard normal law, on balls."""
    return (-x / arb(2).sqrt()).erfc() / 2


def _normal_quantile(p: Any) -> Any:
    return -arb(2).sqrt() * (2 * p).erfcinv()


_HALF, _ORIGIN = fmpq(1, 2), (ZERO, ZERO)
_ONTO = (-INF, -INF), _ORIGIN, (INF, INF)
_SIGMOID = (-INF, ZERO), (ZERO, _HALF), (INF, ONE)
_ODD_SIGMOID = (-INF, -ONE), _ORIGIN, (INF, ONE)
with working_precision(FOR_ONE_NUMBER * PRECISIONS[0]):
    _DOWN, _UP = -arb.pi() / 2, arb.pi() / 2

_POSITIVE, _ALL = {0: (0, INF)}, {0: (-INF, INF)}

_ROWS: dict[str, Operation] = {
    "add": Operation(np.add, exact.add, _sum, ULP, underflows=False),
    "subtract": Operation(np.subtract, exact.subtract, _difference, ULP, underflows=False),
    "multiply": Operation(np.multiply, exact.multiply, _product, 2 * ULP),
    "divide": Operation(np.divide, exact.divide, _quotient, 2 * ULP),
    "power": Operation(
        np.power,
        exact.power,
        _power,
        as_written=(1,),
        curved_on=_POSITIVE,
        domain=_POSITIVE,
        is_defined_on=_has_whole_exponent,
    ),
    "negative": Operation(np.negative, lambda x: -x, lambda a: (-a[1], -a[0]), 0),
    "absolute": Operation(np.absolute, lambda x: exact.maximum(x, -x), _size, 0),
    "maximum": Operation(np.maximum, exact.maximum, lambda a, b: (*map(np.maximum, a, b),), 0),
    "minimum": Operation(np.minimum, exact.minimum, lambda a, b: (*map(np.minimum, a, b),), 0),
    "floor": Operation(np.floor, exact.floor, partial(corners, np.floor), 0, as_written=(0,)),
    "sqrt": _concave(np.sqrt, lambda x: exact.power(x, _HALF), 2 * ULP),
    "exp": Operation(np.exp, exact.exp, lambda a: (*map(np.exp, a),), 8 * ULP, curved_on=_ALL),
    "log": _concave(np.log, exact.log, 8 * ULP),
    "log2": _concave(np.log2, exact.log_to(2), 8 * ULP),
    "log10": _concave(np.log10, exact.log_to(10), 8 * ULP),
    "expm1": _increasing(np.expm1, arb.expm1, (-INF, -ONE), _ORIGIN, (INF, INF), curved=True),
    "log1p": _increasing(np.log1p, arb.log1p, (-ONE, -INF), _ORIGIN, (INF, INF), curved=True),
    "sinh": _increasing(np.sinh, arb.sinh, *_ONTO),
    "arcsinh": _increasing(np.arcsinh, arb.asinh, *_ONTO),
    "tanh": _increasing(np.tanh, arb.tanh, *_ODD_SIGMOID),
    "arctanh": _increasing(np.arctanh, arb.atanh, (-ONE, -INF), _ORIGIN, (ONE, INF)),
    "arctan": _increasing(np.arctan, arb.atan, (-INF, _DOWN), _ORIGIN, (INF, _UP)),
    "arcsin": _increasing(np.arcsin, arb.asin, (-ONE, _DOWN), _ORIGIN, (ONE, _UP)),
    "erf": _increasing(special("erf"), arb.erf, *_ODD_SIGMOID, error=1e-14),
    "ndtr": _increasing(special("ndtr"), _normal, *_SIGMOID, error=1e-12),
    "ndtri": _increasing(special("ndtri"), _normal_quantile, (ZERO, -INF), (_HALF, ZERO), (ONE, INF), error=1e-12),
    "gammaln": Operation(_log_gamma, _log_gamma_of_number, _log_gamma_on_spans, 1e-14, domain=_POSITIVE),
    "entr": Operation(_entropy, exact.entropy, _entropy_on_spans, 8 * ULP, curved_on=_POSITIVE, domain=_POSITIVE),
    "xlogy": Operation(special("xlogy"), exact.xlogy, _xlogy_on_spans, curved_on={1: (0, INF)}, domain={1: (0, INF)}),
}
OPERATIONS = {name: replace(operation, name=name) for name, operation in _ROWS.items()}
"""By the names of NumPy's and SciPy's functions. One row here serves checks, hunts and proofs."""

REWRITTEN: dict[str, Callable[..., Any]] = {
    "positive": lambda x: x,
    "fabs": abs,
    "square": lambda x: x**2,
    "reciprocal": lambda x: 1 / x,
    "float_power": lambda x, y: x**y,
    "fmax": lambda x, y: np.maximum(_unless_nan(x, y), _unless_nan(y, x)),
    "fmin": lambda x, y: np.minimum(_unless_nan(x, y), _unless_nan(y, x)),
    "ceil": lambda x: -np.floor(-x),
    "floor_divide": lambda x, y: np.floor(x / y),
    "remainder": lambda x, y: x - y * np.floor(x / y),
    "sign": lambda x: (x > 0) * 1 - (x < 0),
    "cbrt": lambda x: np.sign(x) * abs(x) ** (_like(x, 1) / 3),
    "exp2": lambda x: 2**x,
    "cosh": lambda x: np.sqrt(1 + np.sinh(x) ** 2),
    "arccosh": lambda x: 2 * np.arcsinh(np.sqrt((x - 1) / 2)),
    "arccos": lambda x: 2 * np.arcsin(np.sqrt((1 - x) / 2)),
    "hypot": lambda x, y: np.sqrt(x**2 + y**2),
    "logaddexp": lambda x, y: np.maximum(x, y) + np.log1p(np.exp(-abs(x - y))),
    "rel_entr": lambda x, y: -special("entr")(x) - special("xlogy")(x, y),
    "betaln": lambda x, y: special("gammaln")(x) + special("gammaln")(y) - special("gammaln")(x + y),
    "expit": lambda x: 1 / (1 + np.exp(-x)),
    "logit": lambda x: -np.log(1 / x - 1),
    "erfc": lambda x: 2 * special("ndtr")(-x * np.sqrt(_like(x, 2))),
    "log_ndtr": lambda x: np.log(special("ndtr")(x)),
}
"""Functions of NumPy and SciPy that are written with those above. They get quantities."""


def _unless_nan(x: Any, other: Any) -> Any:
    """The other quantity, where x is a given number that is NaN."""
    is_nan = x.node.kind == "table" and x.node.is_constant and np.isnan(x.node.detail.floats).any()
    return np.where(x == x, x, other) if is_nan else x


def _like(quantity: Any, whole: int) -> Any:
    """The whole number as a quantity, so that what is computed from it stays exact."""
    return quantity.of(whole)
