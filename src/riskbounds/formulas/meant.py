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
from riskbounds.formulas.floats import fraction_meant, written
from riskbounds.formulas.known import KnownFloat
from riskbounds.formulas.quantity import Quantity
from riskbounds.support.arrays import Floats

_MOVE = 2.0**-43
"""Relative, and about 500 roundings: more than a user's sum loses, and less than is allowed for in a user's float."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_NEAR = fmpq(1, 10**12)


def moved(floats: Floats, direction: int) -> Floats:
    """Each float by one to two times ``_MOVE``, as its own digits decide.

    So equal floats stay equal, and a + b ≥ c is moved off its tie as well as a ≥ 0.2 is. Whole numbers stay.
    """
    floats = np.asarray(floats, np.float64)
    shares = 1 + (np.atleast_1d(floats).view(np.uint64) * _MIXER).reshape(floats.shape) / 2.0**64
    return np.where(floats % 1 == 0, floats, floats * (1 + direction * _MOVE * shares))


@dataclass(eq=False)
class ExactRun:
    """One call of a user's function on exact numbers."""

    direction: int
    outcomes: Mapping[float, fmpq]
    """What the floats of the outcomes stand for."""
    floats: dict[float, fmpq] = field(default_factory=dict)
    """The floats that the function has taken, with their exact values."""
    has_met_a_tie: bool = False
    """Whether it has decided anything that rounding could have decided otherwise."""

    def array(self, numbers: Any) -> Any:
        """From an array of fractions."""
        return np.frompyfunc(lambda number: Meant(number, self), 1, 1)(numbers).view(_MeantArray)

    def as_float(self, number: fmpq) -> float:
        value = exact.to_float(number)
        if number.q != 1 or abs(value) >= 2**53:
            value = float(moved(value, self.direction))  # type: ignore[arg-type]
            self.floats[value] = number
        return value

    def operand(self, given: Any) -> fmpq | None:
        """None for a float that stands for no simple number."""
        if isinstance(given, Meant):
            return given.number
        if isinstance(given, int | np.integer | np.bool_):
            return fmpq(int(given))
        if isinstance(given, Fraction):
            return fmpq(given.numerator, given.denominator)
        if isinstance(given, KnownFloat) and given.quantity is not None:
            number = given.quantity.as_written().number
            return number if type(number) is fmpq else None
        if (value := float(given)) in self.floats:
            return None
        return self.outcomes[value] if value in self.outcomes else simple_number(value)


@lru_cache(maxsize=4096)
def simple_number(x: float) -> fmpq | None:
    """The short decimal or simple fraction that a few roundings at most have led away from."""
    return written(float(fraction_meant(x))) if math.isfinite(x) else None


class Meant:
    """A rational number, within one ``ExactRun``."""

    __slots__ = ("number", "run")
    __hash__ = None  # type: ignore[assignment]  # a set or a cache would confuse it with its float, or miss that

    def __init__(self, number: fmpq, run: ExactRun) -> None:
        self.number, self.run = number, run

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
        self.run.has_met_a_tie = True
        result = function(Fraction(self.numerator, self.denominator), *digits)
        return result if isinstance(result, int) else Meant(fmpq(result.numerator, result.denominator), self.run)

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
        if not isinstance(function := vars(np).get(name), np.ufunc):
            raise AttributeError(name)
        return lambda *others: function(float(self), *map(float, others))

    def __array_ufunc__(self, function: np.ufunc, method: str, *given: Any, **options: Any) -> Any:
        return _called(function, method, given, options)

    def __repr__(self) -> str:
        return repr(exact.to_float(self.number))


Rational.register(Meant)


def _power(base: fmpq, exponent: fmpq) -> fmpq | None:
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


def _operator(name: str, reflected: bool) -> Callable[[Meant, Any], Any]:
    exactly, in_floats = _EXACTLY[name], getattr(operator, name)

    def method(self: Meant, other: Any) -> Any:
        if not isinstance(other, Meant | int | float | Fraction | np.number | np.bool_):
            return NotImplemented
        run = self.run
        if (operand := run.operand(other)) is not None:
            a, b = (operand, self.number) if reflected else (self.number, operand)
            if name in _COMPARISONS:
                run.has_met_a_tie = run.has_met_a_tie or abs(a - b) <= _NEAR * max(abs(a), abs(b), 1)
                return exactly(a, b)
            run.has_met_a_tie = run.has_met_a_tie or name in ("floordiv", "mod")
            if (result := exactly(a, b)) is not None:
                return Meant(result, run)
        floats = np.float64(float(self)), np.float64(float(other))
        return in_floats(*floats[::-1] if reflected else floats)

    return method


for _name in _EXACTLY:
    setattr(Meant, f"__{_name}__", _operator(_name, False))
    if _name not in _COMPARISONS:
        setattr(Meant, f"__r{_name}__", _operator(_name, True))


class _MeantArray(np.ndarray):
    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **kwargs: Any) -> Any:
        return _called(ufunc, method, inputs, kwargs)

    def tobytes(self, *_: Any, **__: Any) -> bytes:
        raise TypeError("exact numbers have no bytes")


def _called(function: np.ufunc, method: str, given: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """On the objects if NumPy can, and else on their floats."""
    operands = [np.asarray(one) if isinstance(one, Meant | _MeantArray) else one for one in given]
    if "out" in options:
        options = options | {"out": tuple(map(np.asarray, options["out"]))}
    try:
        result = getattr(function, method)(*operands, **options)
    except TypeError:
        floats = [one.astype(np.float64) if getattr(one, "dtype", None) == np.object_ else one for one in operands]
        return getattr(function, method)(*floats, **options)
    return result.view(_MeantArray) if isinstance(result, np.ndarray) and result.dtype == object else result


def fractions_of(constants: Quantity) -> Any:
    """The exact values of a list of constants, as an array. It is an error if one is not rational."""
    numbers = constants.as_written().exact_at(np.arange(len(constants)))
    if not all(type(number) is fmpq for number in numbers):
        raise ArithmeticError("some of these numbers are not fractions")
    return np.array(numbers, dtype=object)


def as_fraction(given: Any) -> Any:
    """A ``Fraction`` in the place of an exact number of a run. Anything else stays."""
    return Fraction(given.numerator, given.denominator) if isinstance(given, Meant) else given


def as_fractions(given: Any) -> Any:
    """The same for each entry of an array."""
    return np.frompyfunc(as_fraction, 1, 1)(np.asarray(given)) if given.dtype == object else given
