"""The functions of ``math``, made to take a cell's constants and quantities as NumPy's functions do."""

import math
import operator
from collections.abc import Callable, Iterable
from functools import reduce
from types import ModuleType
from typing import Any

import numpy as np

from riskbounds.formulas.handles import answers_of
from riskbounds.formulas.operations import special
from riskbounds.formulas.quantity import Quantity, Whole

_LARGEST_FACTORIAL = 170
"""The last that a float holds."""


class _StandIn:
    """On plain numbers it is the function itself."""

    def __init__(self, function: Callable[..., Any], on_a_cells_numbers: Callable[..., Any]) -> None:
        self.__name__ = function.__name__
        self._function = function
        self._on_a_cells_numbers = on_a_cells_numbers

    def __call__(self, *arguments: Any) -> Any:
        for argument in arguments:
            if isinstance(argument, Quantity):
                with np.errstate(all="ignore"):
                    return self._on_a_cells_numbers(*arguments)
        return self._function(*arguments)

    def __reduce__(self) -> Any:
        return getattr, (math, self.__name__)

    def __repr__(self) -> str:
        return repr(self._function)


def _real(x: Any) -> Any:
    """A plain integer is taken exactly too."""
    return Quantity.of(x) if isinstance(x, int) else x


def _log(x: Any, base: Any = None) -> Any:
    if base is None:
        return np.log(_real(x))
    if isinstance(base, int | float | Whole) and float(base) in (2, 10):  # these are exact at the powers of the base
        return np.log2(_real(x)) if base == 2 else np.log10(_real(x))
    return np.log(_real(x)) / np.log(_real(base))


def _lgamma(x: Quantity) -> Any:
    """Ours has no value at negative numbers."""
    if _is_fixed(x) and x < 0:
        return math.lgamma(x)
    if x.node.is_constant and x.node.depends_on_law:  # a proof must not pass over a range's negative numbers
        return np.where(x >= 0, special("gammaln")(x), np.nan)
    return special("gammaln")(x)


def _gamma(x: Quantity) -> Any:
    """At a small whole number it is an exact factorial. At 0 and below, it is left to ``math``."""
    if _is_fixed(x) and x <= 0:
        return math.gamma(x)
    number = x.fraction() if _is_fixed(x) else None
    if number is not None and number.denominator == 1 and number <= _LARGEST_FACTORIAL:
        return Whole(math.factorial(int(number) - 1), x.answers) / 1
    return np.exp(_lgamma(x))


def _is_fixed(x: Quantity) -> bool:
    """Whether it is one number, and the same on every law."""
    return x.node.is_constant and not x.node.depends_on_law and not x.shape


def _hypot(*coordinates: Any) -> Any:
    return np.sqrt(sum(x**2 for x in coordinates))


def _rounding(function: Callable[[Any], Quantity]) -> Callable[[Quantity], Quantity]:
    """The result is a whole number of Python where it is known to be one, and else it stays a formula."""

    def rounded(x: Quantity) -> Quantity:
        result = function(x)
        number = result.fraction() if _is_fixed(result) else None
        return result if number is None else Whole(int(number), x.answers)

    return rounded


def _counting(function: Callable[..., int]) -> Callable[..., Whole]:
    """A function of whole numbers, whose result stays a constant of the cell."""
    return lambda *arguments: Whole(function(*arguments), answers_of(arguments))


def _fsum(terms: Iterable[Any]) -> Any:
    """A sum of quantities is exact already."""
    terms = list(terms)
    if any(isinstance(term, Quantity) for term in terms):
        return reduce(operator.add, terms)
    return math.fsum(terms)


_NUMPYS_NAMES = {name: name for name in ("exp", "exp2", "expm1", "log1p", "log2", "log10", "sqrt", "cbrt", "fabs")}
_NUMPYS_NAMES |= {"sinh": "sinh", "cosh": "cosh", "tanh": "tanh", "pow": "float_power"}
_NUMPYS_NAMES |= {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}

_ON_A_CELLS_NUMBERS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, numpys) for name, numpys in _NUMPYS_NAMES.items()},
    **{name: special(name) for name in ("erf", "erfc")},
    **{name: _counting(getattr(math, name)) for name in ("comb", "perm", "factorial", "isqrt", "gcd", "lcm")},
    "floor": _rounding(np.floor),
    "ceil": _rounding(np.ceil),
    "trunc": _rounding(lambda x: np.sign(x) * np.floor(abs(x))),
    "log": _log,
    "lgamma": _lgamma,
    "gamma": _gamma,
    "hypot": _hypot,
}

STAND_INS: dict[Callable[..., Any], Callable[..., Any]] = {
    getattr(math, name): _StandIn(getattr(math, name), function) for name, function in _ON_A_CELLS_NUMBERS.items()
}
"""For each function of ``math`` that NumPy or SciPy has a rigorous version of."""
STAND_INS[math.fsum] = _fsum

MATH = ModuleType("math")
"""It has what ``math`` has, with the stand-ins in the places of their functions."""
vars(MATH).update(vars(math) | {function.__name__: stand_in for function, stand_in in STAND_INS.items()})
