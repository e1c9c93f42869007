"""A cell's constants. They are Python's and NumPy's own numbers, fit for any use, and remember their exact values.

So ``if cell.best_risk > 0`` is decided exactly, and ``1 - np.exp(-cell.n)`` does not become 1. What cannot keep the
exact value, such as ``float(x)``, gives a plain float, which then counts as a user's number.

A comparison of constants is an event like any other: it counts as 0 or 1 in arithmetic, where NumPy would take the
sum of two truth values for their "or".
"""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

import numpy as np
from flint import fmpq

from riskbounds.formulas import exact
from riskbounds.formulas.events import RELATIONS, Event, where
from riskbounds.formulas.operations import OPERATIONS, REWRITTEN
from riskbounds.formulas.quantity import IN_FLOATS, Quantity, takes_over

PLAIN = ContextVar("plain", default=False)
"""Whether constants are handed out without their exact values, as in a floating-point evaluation."""

_DIRECTION = ContextVar("direction", default=0)


@contextmanager
def rounded_towards(direction: int) -> Iterator[None]:
    """Hand out a float just below or above each constant that no float holds. Its exact value stays the same."""
    token = _DIRECTION.set(direction)
    try:
        yield
    finally:
        _DIRECTION.reset(token)


def _without_exact_values() -> bool:
    return IN_FLOATS.get() or PLAIN.get()


def known(given: Any) -> Any:
    """From a quantity that no sample enters, or from a user's number. Anything else is returned as it is."""
    if type(given) is tuple:
        return tuple(map(known, given))
    if not isinstance(given, Quantity):
        if _without_exact_values() or type(given) not in (int, float, np.float64):
            return given
        return KnownInt(given) if isinstance(given, int) else known(Quantity.of(given, noted=False))
    if given.over_laws:
        return given
    if _without_exact_values():
        return given.nominal.copy().view(KnownArray) if given.shape else KnownFloat(given.nominal)
    given = given.nearest()
    floats = _rounded_otherwise(given) if _DIRECTION.get() else given.nominal
    number: Any = np.array(floats).view(KnownArray) if given.shape else KnownFloat(floats)
    number.quantity = given
    return number


def _rounded_otherwise(constant: Quantity) -> Any:
    """Each float moves by one to three steps, as its own digits decide, so that differences move too."""
    floats = np.array(constant.nominal, np.float64).ravel()
    numbers = constant.exact_at(np.arange(floats.size))
    is_held = [exact.are_equal(number, exact.between(x, x)) for number, x in zip(numbers, floats, strict=True)]
    steps = _DIRECTION.get() * (1 + floats.view(np.uint64) % 3).astype(np.float64)
    with np.errstate(invalid="ignore"):
        moved = floats + steps * np.spacing(abs(floats))
    return np.where(np.array(is_held, bool) | ~np.isfinite(floats), floats, moved).reshape(constant.shape)[()]


def plain(given: Any) -> Any:
    """The same as a number or an array of Python or NumPy."""
    if not isinstance(given, _Known):
        return given
    if isinstance(given, np.ndarray):
        return given.view(np.ndarray)
    return int(given) if isinstance(given, int) else np.float64(given)  # type: ignore[arg-type]


def _wrapped(result: Any) -> Any:
    """What was computed from constants in plain arithmetic. Comparisons of it will be events."""
    if not isinstance(result, np.ndarray | np.generic):
        return result
    kind = result.dtype.kind
    if kind == "b":
        return np.asarray(result).view(Truth)
    if kind == "i" and not result.ndim:
        return Count(result)
    if kind == "i" and result.ndim == 1:
        counts: Any = result.view(KnownArray)
        if not _without_exact_values():
            counts.quantity = Quantity.of(result)
        return counts
    if result.dtype == np.float64 and _without_exact_values():
        return result.view(KnownArray) if result.ndim else KnownFloat(result)
    return result


def _handed_out(result: Quantity | Event) -> Any:
    """The constant for a quantity, or the truth value for an event."""
    if isinstance(result, Quantity):
        return known(result)
    truth = np.asarray(result.quantity.nominal == 1).view(Truth)
    if np.any(result.quantity.limits[0] != result.quantity.limits[1]):
        truth.undecided = result
    return truth


def _is_variable(given: Any) -> bool:
    return isinstance(given, Quantity | Event) or takes_over(given)


class _Known:
    def __array_ufunc__(self, function: np.ufunc, method: str, *given: Any, **options: Any) -> Any:
        if any(map(_is_variable, given)):
            return NotImplemented
        name, is_call = function.__name__, method == "__call__" and not options
        if is_call and any(isinstance(one, Truth) and one.undecided is not None for one in given):
            return _handed_out(function(*map(_as_operand, given)))
        if name not in _LOGICAL and method == "__call__":
            given = tuple(_wrapped(plain(one).astype(np.int64)) if isinstance(one, Truth) else one for one in given)
        if is_call and not _without_exact_values() and _keep_track(name, given):
            return _handed_out(function(*map(_as_operand, given)))
        if "out" in options:
            options["out"] = tuple(map(plain, options["out"]))
        result = getattr(function, method)(*map(plain, given), **options)
        only_sizes = all(type(one) is KnownInt or not isinstance(one, _Known) for one in given)
        return result if only_sizes or "out" in options else _wrapped(result)


def _as_operand(given: Any) -> Any:
    if isinstance(given, Truth):
        return Event(Quantity.of(given))
    return given if np.ndim(given) == 2 else Quantity.of(given)


def _keep_track(name: str, given: tuple[Any, ...]) -> bool:
    """A plain array is followed only beside one that is known."""
    shapes = {one.shape for one in given if isinstance(one, KnownArray) and one.quantity is not None}
    arrays = [np.asarray(one) if not isinstance(one, int | Fraction) else np.zeros(()) for one in given]
    whole = all(isinstance(one, int) or array.dtype.kind in "biu" for one, array in zip(given, arrays, strict=True))
    if whole and (name in RELATIONS or name in _STAY_WHOLE):
        return False
    if name == "matmul":
        return bool(shapes) and all(one.ndim in (1, 2) and one.dtype.kind in "biufO" for one in arrays)
    if name not in OPERATIONS and name not in REWRITTEN and name not in RELATIONS:
        return False
    if not all(one.dtype.kind in "biuf" and (not one.ndim or one.shape in shapes) for one in arrays):
        return False
    return not any(np.isnan(one).any() for one in arrays)


_LOGICAL = {f"{kind}_{name}" for kind in ("logical", "bitwise") for name in ("and", "or", "xor", "not")}
_LOGICAL |= {"invert", "maximum", "minimum"}
_STAY_WHOLE = {"add", "subtract", "multiply", "matmul", "floor_divide", "remainder"}
_STAY_WHOLE |= {"maximum", "minimum", "absolute", "negative", "square"}
_FUNCTIONS = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "truediv": np.divide, "pow": np.power}
_FUNCTIONS |= {"floordiv": np.floor_divide, "mod": np.remainder}
_COMPARISONS = {"lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal}
_COMPARISONS |= {"eq": np.equal, "ne": np.not_equal}


class _KnownEntries(_Known, np.ndarray):  # type: ignore[misc]
    def __array_function__(self, function: Callable[..., Any], types: Any, given: Any, options: Any) -> Any:
        if any(map(_is_variable, given)):
            return NotImplemented
        if function is np.where and len(given) == 3:
            return _chosen(*given)
        if function is np.dot and not options and all(np.ndim(one) in (1, 2) for one in given):
            return np.matmul(*given)
        return super().__array_function__(function, types, given, options)

    def __iter__(self) -> Any:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return repr(plain(self)[()])

    def __str__(self) -> str:
        return str(plain(self))


def _chosen(condition: Any, then: Any, otherwise: Any) -> Any:
    """``np.where`` on constants."""
    result = np.where(plain(condition), plain(then), plain(otherwise))
    is_undecided = isinstance(condition, Truth) and condition.undecided is not None
    is_real = result.dtype.kind == "f" or any(isinstance(one, Fraction) for one in (then, otherwise))
    fits = result.ndim < 2 and all(np.shape(one) in ((), result.shape) for one in (condition, then, otherwise))
    if _without_exact_values() or not fits or not (is_real or (is_undecided and result.dtype.kind == "i")):
        return _wrapped(result)
    return known(
        where(Event(Quantity.of(condition if isinstance(condition, Truth) else condition != 0)), then, otherwise)
    )


class Truth(_KnownEntries):
    """A comparison of constants, or an array of them. In ``if``, and as an index, it is NumPy's truth value."""

    undecided: Event | None = None
    """The event, if the sides could not be told apart. They then count as equal in ``if``, and either way in a sum."""

    @property
    def quantity(self) -> Quantity | None:
        return None if self.undecided is None else self.undecided.quantity

    def __getitem__(self, index: Any) -> Any:
        entries = plain(self)[index]
        if self.undecided is None or isinstance(index, tuple) or np.ndim(entries) > self.ndim:
            return _wrapped(entries)
        return _handed_out(self.undecided[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        plain(self)[index] = value
        self.undecided = None

    def sum(self, *given: Any, **options: Any) -> Any:
        if self.undecided is None or not self.ndim or _has_options(given, options):
            return _wrapped(plain(self).sum(*given, **options))
        return known(self.undecided.sum())

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(plain(self)[()])


for _name in ("add", "sub", "mul", "truediv", "and", "or", "xor"):  # ``x += y`` makes a new number
    setattr(Truth, f"__i{_name}__", getattr(Truth, f"__{_name}__"))


class KnownArray(_KnownEntries):
    """One for each model or outcome. A copy is an array like any other, and so is one that has been changed."""

    _quantity: Quantity | None = None

    @property
    def quantity(self) -> Quantity | None:
        return self._quantity if self._quantity is not None and self.tobytes() == self._as_handed_out else None

    @quantity.setter
    def quantity(self, given: Quantity) -> None:
        self._quantity, self._as_handed_out = given, self.tobytes()

    @property
    def _is_real(self) -> bool:
        """Whether its entries have exact values other than their floats or integers."""
        return self.dtype.kind == "f" and self.quantity is not None

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Event):
            index = index.as_mask()
        listed = isinstance(index, list | np.ndarray) and np.ndim(index) == 1
        if self._is_real and (listed or isinstance(index, int | np.integer | slice)):
            return known(self._quantity[index])  # type: ignore[index]
        return _wrapped(plain(self)[index])


def _has_options(given: tuple[Any, ...], options: dict[str, Any]) -> bool:
    return bool(given) or any(value is not None for value in options.values())


def _reduction(name: str, exactly: Callable[[Any], Any]) -> Callable[..., Any]:
    def method(self: KnownArray, *given: Any, **options: Any) -> Any:
        if self._is_real and len(self) and not _has_options(given, options):
            return exactly(self)
        return _wrapped(getattr(plain(self), name)(*given, **options))

    return method


_REDUCTIONS: dict[str, Callable[[Any], Any]] = {
    "min": lambda x: known(x.quantity.min()),
    "max": lambda x: known(x.quantity.max()),
    "sum": lambda x: known(x.quantity.sum()),
    "cumsum": lambda x: known(x.quantity.cumsum()),
    "mean": lambda x: x.sum() / len(x),
    "prod": lambda x: reduce(operator.mul, x),
    "argmin": lambda x: plain(x == x.min()).argmax(),
    "argmax": lambda x: plain(x == x.max()).argmax(),
}
for _name, _exactly in _REDUCTIONS.items():
    setattr(KnownArray, _name, _reduction(_name, _exactly))


class KnownFloat(np.float64, _Known):  # type: ignore[misc]
    """NumPy takes the dtype from the first base."""

    quantity: Quantity | None = None
    __hash__ = np.float64.__hash__

    def __neg__(self) -> Any:
        return np.negative(self)

    def __abs__(self) -> Any:
        return np.absolute(self)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def _fraction(self) -> Fraction:
        """Its exact value if that is rational, and else a number that is on the same side of every whole one."""
        nearest = Fraction(float(self))
        if self.quantity is None:
            return nearest
        number = self.quantity.as_written().number
        if type(number) is fmpq:
            return Fraction(int(number.p), int(number.q))
        side = exact.compare(number, fmpq(nearest.numerator, nearest.denominator))
        return nearest + side * Fraction(math.ulp(self)) / 4 if abs(nearest) < 2**52 else nearest

    def as_integer_ratio(self) -> tuple[int, int]:
        """A ``Fraction`` compares itself with a float through this."""
        return self._fraction().as_integer_ratio()

    def __floor__(self) -> int:
        return math.floor(self._fraction())

    def __ceil__(self) -> int:
        return math.ceil(self._fraction())

    def __trunc__(self) -> int:
        return math.trunc(self._fraction())

    __int__ = __trunc__

    def __repr__(self) -> str:
        return repr(float(self))

    def __reduce__(self) -> Any:
        return float, (float(self if self.quantity is None else self.quantity.nominal),)

    def __deepcopy__(self, _: object) -> Any:
        return self


def _clip(x: Any, min: Any = None, max: Any = None, out: Any = None, **options: Any) -> Any:
    """The method that ``np.clip`` calls."""
    if out is not None or options:
        return plain(x).clip(min, max, out, **options)
    raised = x if min is None else np.maximum(x, min)
    return raised if max is None else np.minimum(raised, max)


KnownFloat.clip = KnownArray.clip = _clip  # type: ignore[method-assign, assignment]


class KnownInt(_Known, int):
    """A size, or another whole number that does not depend on the law. Its comparisons are Python's own."""

    @cached_property
    def quantity(self) -> Quantity:
        return Quantity.of(int(self))

    def __neg__(self) -> "KnownInt":
        return type(self)(-int(self))

    def __reduce__(self) -> Any:
        return int, (int(self),)


class Count(KnownInt):
    """A whole number that was computed from comparisons. Its own comparisons are events."""

    __hash__ = int.__hash__


def _operator(name: str, function: np.ufunc, reflected: bool) -> Callable[[Any, Any], Any]:
    special = f"__{'r' * reflected}{name}__"

    def method(self: Any, other: Any) -> Any:
        if isinstance(other, Quantity | Event):
            return NotImplemented
        is_fraction = isinstance(self, float) and isinstance(other, Fraction)
        if not (is_fraction or isinstance(other, int | float | np.generic | np.ndarray)):
            return getattr(plain(self), special)(other)
        a, b = (other, self) if reflected else (self, other)
        if isinstance(a, int) and isinstance(b, int) and name != "truediv" and (name != "pow" or b >= 0):
            result = getattr(operator, name)(int(a), int(b))
            if name in _COMPARISONS:
                return _wrapped(np.bool_(result))
            return Count(result) if isinstance(a, Count) or isinstance(b, Count) else KnownInt(result)
        if isinstance(other, int | float) and _without_exact_values() and name not in _COMPARISONS:
            return KnownFloat(function(float(a), float(b)))
        return _Known.__array_ufunc__(self, function, "__call__", a, b)

    return method


for _name, _function in _FUNCTIONS.items():
    for _kind in (KnownFloat, KnownInt):
        setattr(_kind, f"__{_name}__", _operator(_name, _function, False))
        setattr(_kind, f"__r{_name}__", _operator(_name, _function, True))
for _name, _function in _COMPARISONS.items():
    for _kind in (KnownFloat, Count):
        setattr(_kind, f"__{_name}__", _operator(_name, _function, False))
