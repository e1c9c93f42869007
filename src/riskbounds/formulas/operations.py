"""Each operation on quantities three times: on floats, on intervals of floats, and on exact numbers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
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
    on_floats: Callable[..., Any]
    on_numbers: Callable[..., Number]
    error: float = 4 * ULP
    """The relative error of ``on_floats``."""
    underflows: bool = True
    on_spans: Callable[..., Span] | None = None
    """Needed unless the function is monotone in each argument."""
    as_written: tuple[int, ...] = ()
    """The arguments in which it jumps at whole numbers. A float there is a threshold, as it is in an event."""

    def image(self, *spans: Span) -> Span:
        """The least and largest values on a box, up to rounding."""
        return self.on_spans(*spans) if self.on_spans else corners(self.on_floats, *spans)

    def enclosure(self, *spans: Span) -> Span:
        """The same, rounded outwards."""
        low, high = self.image(*spans)
        if not self.error:
            return low, high
        least, most = np.minimum.reduce(low, None, float, initial=INF), np.maximum.reduce(high, None, initial=0)
        if least > TINY and most < INF:
            return low * (1 - self.error), high * (1 + self.error)
        if np.isinf(low).any() or np.isinf(high).any():  # from finite inputs, that may be an overflow
            finite = reduce(np.logical_and, (np.less(span[0], INF) & np.greater(span[1], -INF) for span in spans))
            low, high = np.where(finite, np.minimum(low, HUGE), low), np.where(finite, np.maximum(high, -HUGE), high)
        low, high = widened((low, high), self.error)
        if self.underflows:  # a result that has underflowed keeps its sign
            negative = np.signbit(low) | reduce(np.logical_or, (np.less(span[0], 0) for span in spans))
            low, high = np.where((low > 0) & (low < TINY), 0.0, low - TINY * (negative & (low <= 0))), high + TINY
        return low, high


def widened(span: Span, relative: float) -> Span:
    (low, high), up, down = span, 1 + relative, 1 - relative
    return np.minimum(low * up, low * down), np.maximum(high * up, high * down)


def corners(function: Callable[..., Any], *spans: Span) -> Span:
    """A corner such as ∞ − ∞ lies between the others, so it is left out."""
    values = [function(*corner) for corner in product(*(span[: 2 - (span[0] is span[1])] for span in spans))]
    return reduce(np.fmin, values), reduce(np.fmax, values)


def _product(a: Span, b: Span) -> Span:
    """0 · ∞ is 0 here, since an infinite end is not attained."""
    low, high = corners(np.multiply, a, b)
    if np.isfinite(low).all() and np.isfinite(high).all():
        return low, high
    return corners(lambda x, y: np.where(np.isnan(z := np.multiply(x, y)), 0, z), a, b)


def _quotient(a: Span, b: Span) -> Span:
    split = np.less(b[0], 0) & np.greater_equal(b[1], 0)
    low, high = corners(np.divide, a, (b[0] + 0.0, b[1] + 0.0))  # adding 0 turns −0 into 0
    return (np.where(split, -INF, low), np.where(split, INF, high)) if split.any() else (low, high)


def _size(a: Span) -> Span:
    return np.maximum(0, np.maximum(a[0], -a[1])), np.maximum(-a[0], a[1])


def _power(a: Span, b: Span) -> Span:
    """A base that may be negative needs an exponent that is surely whole, or surely not."""
    a = a[0] + 0.0, a[1] + 0.0  # −0 would give a negative power the wrong sign
    if np.greater_equal(a[0], 0).all():
        return corners(np.power, a, b)
    whole = np.equal(*b) & (np.floor(b[0]) == b[0])
    even, size = whole & (np.mod(b[0], 2) == 0), _size(a)
    base = np.where(even, size[0], np.where(whole, a[0], np.maximum(a[0], 0))), np.where(even, size[1], a[1])
    low, high = corners(np.power, base, b)
    pole = whole & ~even & np.less(b[0], 0) & np.greater_equal(a[1], 0)
    unknown = np.less(a[0], 0) & (pole | (~whole & (np.floor(b[1]) >= b[0])))
    return np.where(unknown, -INF, low), np.where(unknown, INF, high)


def _entropy(x: Any) -> Any:
    return np.where(x == 0, 0.0, -x * np.log(x))[()]


def _entropy_on_spans(a: Span) -> Span:
    """It is concave, and largest at 1/e."""
    low, high = np.maximum(a[0], 0.0), np.maximum(a[1], 0.0)
    return np.minimum(_entropy(low), _entropy(high)), _entropy(np.clip(1 / math.e, low, high))


def _log_gamma(x: Any) -> Any:
    """Near 0 it is −log x to all digits. SciPy takes 1/x there, which may overflow."""
    near_zero = np.less(x, 1e-100)
    return np.where(near_zero, -np.log(x), special("gammaln")(x))[()]


def _log_gamma_on_spans(a: Span) -> Span:
    """It is convex. Near its zeros, at 1 and 2, the error of the floats is absolute."""
    low, high = np.maximum(a[0], 0.0), np.maximum(a[1], 0.0)
    return _log_gamma(np.clip(_LEAST_GAMMA, low, high)) - 1e-14, np.maximum(_log_gamma(low), _log_gamma(high)) + 1e-14


def _log_gamma_of_number(x: Number) -> Number:
    if exact.is_undefined(x) or exact.sign(x) < 0:
        return math.nan
    if type(x) is float or not exact.sign(x):
        return exact.UNKNOWN if exact.is_ball(x) else INF
    return ZERO if exact.is_whole(x) and x <= 2 else arb(x).lgamma()


def _on_domain(function: Callable[..., Any], start: float, end: float) -> Callable[[Span], Span]:
    return lambda a: (function(np.maximum(a[0], start)), function(np.minimum(a[1], end)))


def _increasing(
    function: Callable[..., Any],
    on_balls: Callable[[Any], Any],
    *anchors: tuple[Number, Number],
    error: float = 8 * ULP,
) -> Operation:
    start, end = (exact.to_float(anchors[i][0]) for i in (0, -1))
    return Operation(function, increasing(on_balls, *anchors), error, on_spans=_on_domain(function, start, end))


def special(name: str) -> Callable[..., Any]:
    """SciPy is imported only if a claim needs it."""

    def function(*inputs: Any) -> Any:
        import scipy.special

        return getattr(scipy.special, name)(*inputs)

    return function


def _normal(x: Any) -> Any:
    return (-x / arb(2).sqrt()).erfc() / 2


def _normal_quantile(p: Any) -> Any:
    return -arb(2).sqrt() * (2 * p).erfcinv()


_HALF, _ORIGIN = fmpq(1, 2), (ZERO, ZERO)
_ONTO = (-INF, -INF), _ORIGIN, (INF, INF)
_SIGMOID = (-INF, ZERO), (ZERO, _HALF), (INF, ONE)
_ODD_SIGMOID = (-INF, -ONE), _ORIGIN, (INF, ONE)
with working_precision(FOR_ONE_NUMBER * PRECISIONS[0]):
    _DOWN, _UP = -arb.pi() / 2, arb.pi() / 2

OPERATIONS: dict[str, Operation] = {
    "add": Operation(np.add, exact.add, ULP, False, lambda a, b: (a[0] + b[0], a[1] + b[1])),
    "subtract": Operation(np.subtract, exact.subtract, ULP, False, lambda a, b: (a[0] - b[1], a[1] - b[0])),
    "multiply": Operation(np.multiply, exact.multiply, 2 * ULP, True, _product),
    "divide": Operation(np.divide, exact.divide, 2 * ULP, True, _quotient),
    "power": Operation(np.power, exact.power, on_spans=_power, as_written=(1,)),
    "negative": Operation(np.negative, lambda x: -x, 0, on_spans=lambda a: (-a[1], -a[0])),
    "absolute": Operation(np.absolute, lambda x: exact.maximum(x, -x), 0, on_spans=_size),
    "maximum": Operation(np.maximum, exact.maximum, 0, on_spans=lambda a, b: (*map(np.maximum, a, b),)),
    "minimum": Operation(np.minimum, exact.minimum, 0, on_spans=lambda a, b: (*map(np.minimum, a, b),)),
    "floor": Operation(np.floor, exact.floor, 0, as_written=(0,)),
    "sqrt": Operation(np.sqrt, lambda x: exact.power(x, _HALF), 2 * ULP, False, _on_domain(np.sqrt, 0, INF)),
    "exp": Operation(np.exp, exact.exp, 8 * ULP),
    "log": Operation(np.log, exact.log, 8 * ULP, False, _on_domain(np.log, 0, INF)),
    "log2": Operation(np.log2, exact.log_to(2), 8 * ULP, False, _on_domain(np.log2, 0, INF)),
    "log10": Operation(np.log10, exact.log_to(10), 8 * ULP, False, _on_domain(np.log10, 0, INF)),
    "expm1": _increasing(np.expm1, arb.expm1, (-INF, -ONE), _ORIGIN, (INF, INF)),
    "log1p": _increasing(np.log1p, arb.log1p, (-ONE, -INF), _ORIGIN, (INF, INF)),
    "sinh": _increasing(np.sinh, arb.sinh, *_ONTO),
    "arcsinh": _increasing(np.arcsinh, arb.asinh, *_ONTO),
    "tanh": _increasing(np.tanh, arb.tanh, *_ODD_SIGMOID),
    "arctanh": _increasing(np.arctanh, arb.atanh, (-ONE, -INF), _ORIGIN, (ONE, INF)),
    "arctan": _increasing(np.arctan, arb.atan, (-INF, _DOWN), _ORIGIN, (INF, _UP)),
    "arcsin": _increasing(np.arcsin, arb.asin, (-ONE, _DOWN), _ORIGIN, (ONE, _UP)),
    "erf": _increasing(special("erf"), arb.erf, *_ODD_SIGMOID, error=1e-14),
    "ndtr": _increasing(special("ndtr"), _normal, *_SIGMOID, error=1e-12),
    "ndtri": _increasing(special("ndtri"), _normal_quantile, (ZERO, -INF), (_HALF, ZERO), (ONE, INF), error=1e-12),
    "gammaln": Operation(_log_gamma, _log_gamma_of_number, 1e-14, on_spans=_log_gamma_on_spans),
    "entr": Operation(_entropy, exact.entropy, 8 * ULP, on_spans=_entropy_on_spans),
    "xlogy": Operation(
        xlogy := special("xlogy"),
        exact.xlogy,
        on_spans=lambda a, b: corners(xlogy, a, (np.maximum(b[0], 0), b[1])),
    ),
}

REWRITTEN: dict[str, Callable[..., Any]] = {
    "positive": lambda x: x,
    "fabs": abs,
    "square": lambda x: x**2,
    "reciprocal": lambda x: 1 / x,
    "float_power": lambda x, y: x**y,
    "fmax": np.maximum,
    "fmin": np.minimum,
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


def _like(quantity: Any, whole: int) -> Any:
    return type(quantity).of(whole)
