"""Exact numbers on which a user's code for floats can run.

A plain ``Fraction`` will not do, since ``Fraction(1, 5) >= 0.2`` is false. These read a float operand as the decimal
that it means. Where the code needs a float after all, as ``np.exp`` does, it gets one that is moved a little, so that
two runs show whether the result hangs on it.
"""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any

import numpy as np
from flint import fmpq

from riskbounds.formulas import exact
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.user_floats import fraction_meant, written
from riskbounds.support.arrays import Floats

_MOVE = 2.0**-43
"""Relative, and about 500 roundings: more than a user's sum loses, and less than is allowed for in a user's float."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_INTEGERS = (int, np.integer, np.bool_)
_NEAR = fmpq(1, 10**12)


def moved(floats: Floats, direction: int) -> Floats:
    """Each float by one to two times ``_MOVE``, as its own digits decide.

    So equal floats stay equal, and a + b ≥ c is moved off its tie as well as a ≥ 0.2 is. Whole numbers stay.
    """
    floats = np.asarray(floats, np.float64)
    shares = 1 + (np.atleast_1d(floats).view(np.uint64) * _MIXER).reshape(floats.shape) / 2.0**64
    return np.where(floats % 1 == 0, floats, floats * (1 + direction * _MOVE * shares))


@lru_cache(maxsize=4096)
def _moved_float(value: float, direction: int) -> float:
    return float(moved(np.array(value), direction))


class TooManyFloats(BaseException):
    """It ends a run on exact numbers that has turned into a computation in floats. A user's code must not catch it."""


@dataclass(eq=False)
class ExactRun:
    """One call of a user's function on exact numbers."""

    direction: int
    outcomes: Mapping[float, fmpq]
    """What the floats of the outcomes stand for."""
    most_floats: float = math.inf
    floats: dict[float, fmpq] = field(default_factory=dict)
    """The floats that the function has taken, with their exact values."""
    has_read_a_near_miss: bool = False
    """Whether it has met a float such as 0.30000000000000004, which the two directions read in two ways."""
    has_met_a_tie: bool = False
    """Whether it has decided anything that the rounding of its arithmetic could have decided otherwise."""
    has_left_the_reals: bool = False
    """Whether it has met NaN, which NumPy treats otherwise among objects than among floats."""

    @property
    def needs_confirming(self) -> bool:
        """Whether a run in the other direction could give another result."""
        return bool(self.floats) or self.has_read_a_near_miss

    def array(self, numbers: Any) -> Any:
        """From an array of fractions."""
        return np.frompyfunc(lambda number: Meant(number, self, False), 1, 1)(numbers).view(_MeantArray)

    def as_float(self, number: fmpq) -> float:
        """A float for the number. Unless that is a small integer, it is moved in the run's direction and recorded."""
        value = exact.to_float(number)
        if number.q != 1 or abs(value) >= 2**53:
            value = _moved_float(value, self.direction)
            self.floats[value] = number
            if len(self.floats) > self.most_floats:
                raise TooManyFloats
        return value

    def operand(self, given: Any) -> fmpq | None:
        """None for what is not rational. A float that stands for no simple number stands for itself."""
        if isinstance(given, Meant):
            return given.number
        if isinstance(given, _INTEGERS):
            return fmpq(int(given))
        if not isinstance(given, float):
            fraction = given.fraction() if isinstance(given, Quantity) else given
            if isinstance(fraction, Fraction):
                return fmpq(fraction.numerator, fraction.denominator)
        value = float(given)
        if value in self.floats or not math.isfinite(value):
            return None
        if value in self.outcomes:
            return self.outcomes[value]
        number = written(value)
        if number is not None:
            return number
        number = simple_number(value)
        if number is not None:
            self.has_read_a_near_miss = True
            if self.direction > 0:
                return number
        return fmpq(*value.as_integer_ratio())


@lru_cache(maxsize=4096)
def simple_number(x: float) -> fmpq | None:
    """The short decimal or simple fraction that a few roundings at most have led away from."""
    return written(float(fraction_meant(x))) if math.isfinite(x) else None


class Meant:
    """A rational number, within one ``ExactRun``."""

    __slots__ = ("is_computed", "number", "run")
    __hash__ = None  # type: ignore[assignment]  # a set or a cache would confuse it with its float, or miss that

    def __init__(self, number: fmpq, run: ExactRun, is_computed: bool = True) -> None:
        self.number = number
        self.run = run
        self.is_computed = is_computed

    @property
    def numerator(self) -> int:
        return int(self.number.p)

    @property
    def denominator(self) -> int:
        return int(self.number.q)

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.numerator, self.denominator

    def __float__(self) -> float:
        return self.run.as_float(self.number)

    def __bool__(self) -> bool:
        return bool(operator.ne(self, 0))

    def __neg__(self) -> "Meant":
        return Meant(-self.number, self.run)

    def __abs__(self) -> "Meant":
        return Meant(abs(self.number), self.run)

    def __pos__(self) -> "Meant":
        return self

    conjugate = item = __pos__
    real = property(__pos__)

    def _rounded(self, function: Callable[..., Any], *digits: int | None) -> Any:
        """A floor or the like. It jumps, so the rounding of a computed number could have changed its result."""
        self.run.has_met_a_tie = self.run.has_met_a_tie or self.is_computed
        result = function(Fraction(self.numerator, self.denominator), *digits)
        if isinstance(result, int):
            return result
        return Meant(fmpq(result.numerator, result.denominator), self.run)

    def __floor__(self) -> int:
        return self._rounded(math.floor)

    def __ceil__(self) -> int:
        return self._rounded(math.ceil)

    def __trunc__(self) -> int:
        return self._rounded(math.trunc)

    __int__ = __trunc__

    def __round__(self, digits: int | None = None) -> Any:
        return self._rounded(round, digits)

    def rint(self) -> Any:
        return self._rounded(round, 0)

    def sqrt(self) -> Any:
        return operator.pow(self, 0.5)

    def __getattr__(self, name: str) -> Any:
        """On an array of objects, NumPy's functions call the method of their own name."""
        function = vars(np).get(name)
        if not isinstance(function, np.ufunc):
            raise AttributeError(name)
        return lambda *others: function(float(self), *map(float, others))

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        if function in _SMOOTH and method == "__call__" and not options:
            return function(float(self))
        return _called(function, method, operands, options)

    def __repr__(self) -> str:
        return repr(exact.to_float(self.number))


Rational.register(Meant)


def _power(base: fmpq, exponent: fmpq) -> fmpq | None:
    """None unless the power is rational."""
    result = exact.power(base, exponent)
    return result if type(result) is fmpq else None


def _divided(function: Callable[[fmpq, fmpq], fmpq]) -> Callable[[fmpq, fmpq], fmpq | None]:
    """A division by 0 is left to the floats."""
    return lambda a, b: function(a, b) if b else None


_EXACTLY: dict[str, Callable[[fmpq, fmpq], Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "lt", "le", "gt", "ge", "eq", "ne")},
    "truediv": _divided(operator.truediv),
    "floordiv": _divided(lambda a, b: fmpq((a / b).floor())),
    "mod": _divided(lambda a, b: a - b * (a / b).floor()),
    "pow": _power,
}
_COMPARISONS = ("lt", "le", "gt", "ge", "eq", "ne")
_OPERANDS = (Meant, int, float, np.number, np.bool_, Quantity, Fraction)
_SMOOTH = frozenset({np.exp, np.expm1, np.log, np.log1p, np.log2, np.log10, np.tanh})
"""Functions that take the float of a single number at once, without an array of objects."""


def _operator(name: str, reflected: bool) -> Callable[[Meant, Any], Any]:
    """The method of ``Meant`` for a binary operator. It is exact if it can be, and else works on moved floats."""
    exactly = _EXACTLY[name]
    in_floats = getattr(operator, name)

    def method(self: Meant, other: Any) -> Any:
        if not isinstance(other, _OPERANDS) or (isinstance(other, Quantity) and other.shape):
            return NotImplemented
        run = self.run
        operand = run.operand(other)
        if operand is not None:
            a, b = (operand, self.number) if reflected else (self.number, operand)
            if name in _COMPARISONS:
                is_computed = self.is_computed or (isinstance(other, Meant) and other.is_computed)
                if is_computed and abs(a - b) <= _NEAR * max(abs(a), abs(b), 1):
                    run.has_met_a_tie = True
                return np.True_ if exactly(a, b) else np.False_
            run.has_met_a_tie = run.has_met_a_tie or name in ("floordiv", "mod")
            result = exactly(a, b)
            if result is not None:
                return Meant(result, run)
        floats = np.float64(float(self)), np.float64(float(other))
        result = in_floats(*floats[::-1] if reflected else floats)
        run.has_left_the_reals = run.has_left_the_reals or math.isnan(result)
        return result

    return method


for _name in _EXACTLY:
    setattr(Meant, f"__{_name}__", _operator(_name, False))
    if _name not in _COMPARISONS:
        setattr(Meant, f"__r{_name}__", _operator(_name, True))


class _MeantArray(np.ndarray):
    """An array of ``Meant`` numbers, on which NumPy's functions fall back to floats where they must."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **kwargs: Any) -> Any:
        return _called(ufunc, method, inputs, kwargs)

    def tobytes(self, *_: Any, **__: Any) -> bytes:
        raise TypeError("exact numbers have no bytes")


def _called(function: np.ufunc, method: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """On the objects if NumPy can, and else on their floats."""
    operands = [
        np.asarray(operand) if isinstance(operand, Meant | _MeantArray) else _unhandled(operand)
        for operand in arguments
    ]
    if "out" in options:
        options = options | {"out": tuple(map(np.asarray, options["out"]))}
    try:
        result = getattr(function, method)(*operands, **options)
    except TypeError:
        floats = [
            operand.astype(np.float64) if getattr(operand, "dtype", None) == np.object_ else operand
            for operand in operands
        ]
        return getattr(function, method)(*floats, **options)
    if isinstance(result, np.ndarray) and result.dtype == object:
        return result.view(_MeantArray)
    return result


def _unhandled(operand: Any) -> Any:
    """A cell's constant as a fraction, or else as its floats."""
    if not isinstance(operand, Quantity):
        return operand
    fraction = None if operand.shape else operand.fraction()
    return operand.plain() if fraction is None else fraction


def as_fraction(given: Any) -> Any:
    """A ``Fraction`` in the place of an exact number of a run. Anything else stays."""
    if isinstance(given, Meant):
        return Fraction(given.numerator, given.denominator)
    return given


def as_fractions(given: Any) -> Any:
    """The same for each entry of an array."""
    if given.dtype == object:
        return np.frompyfunc(as_fraction, 1, 1)(np.asarray(given))
    return given
