"""The functions of ``math``, made to take a cell's constants and quantities as NumPy's functions do."""

import math
import operator
from collections.abc import Callable, Iterable
from functools import reduce
from types import ModuleType
from typing import Any

import numpy as np

from riskbounds.formulas.events import Event
from riskbounds.formulas.known import KnownFloat, KnownInt, Truth
from riskbounds.formulas.operations import special
from riskbounds.formulas.quantity import Quantity

_OF_A_CELL = KnownFloat, KnownInt, Truth, Quantity, Event
_LARGEST_FACTORIAL = 170
"""The last that a float holds."""


class _StandIn:
    """On plain numbers it is the function itself."""

    def __init__(self, function: Callable[..., Any], on_a_cells_numbers: Callable[..., Any]) -> None:
        self.__name__ = function.__name__
        self._function, self._on_a_cells_numbers = function, on_a_cells_numbers

    def __call__(self, *given: Any) -> Any:
        for argument in given:
            if isinstance(argument, _OF_A_CELL):
                with np.errstate(all="ignore"):
                    return self._on_a_cells_numbers(*given)
        return self._function(*given)

    def __reduce__(self) -> Any:
        return getattr, (math, self.__name__)

    def __repr__(self) -> str:
        return repr(self._function)


def _real(x: Any) -> Any:
    """NumPy's functions would keep a whole number whole, or refuse one that has over 64 bits."""
    return KnownInt(x) / 1 if isinstance(x, int) else x


def _of_reals(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *given: function(*map(_real, given))


def _log(x: Any, base: Any = None) -> Any:
    if base is None:
        return np.log(_real(x))
    if not isinstance(base, Quantity | Event) and base in (2, 10):  # these are exact at the powers of the base
        return np.log2(_real(x)) if base == 2 else np.log10(_real(x))
    return np.log(_real(x)) / np.log(_real(base))


def _lgamma(x: Any) -> Any:
    if isinstance(x, int | float) and x < 0:
        return math.lgamma(x)
    return special("gammaln")(_real(x))


def _gamma(x: Any) -> Any:
    is_constant = isinstance(x, int | float)
    if is_constant and x <= 0:
        return math.gamma(x)
    if is_constant and x <= _LARGEST_FACTORIAL and x == math.floor(x):
        return _real(KnownInt(math.factorial(math.floor(x) - 1)))
    return np.exp(_lgamma(x))


def _hypot(*coordinates: Any) -> Any:
    return np.sqrt(sum(_real(x) ** 2 for x in coordinates))


def _rounding(function: Callable[..., int], on_quantities: Callable[..., Any]) -> Callable[[Any], Any]:
    return lambda x: on_quantities(x) if isinstance(x, Quantity | Event) else KnownInt(function(x * 1))


def _counting(function: Callable[..., int]) -> Callable[..., KnownInt]:
    return lambda *given: KnownInt(function(*given))


def _fsum(terms: Iterable[Any]) -> Any:
    terms = list(terms)
    if any(isinstance(term, _OF_A_CELL) for term in terms):
        return _real(reduce(operator.add, terms))
    return math.fsum(terms)


_NUMPYS_NAMES = {name: name for name in ("exp", "exp2", "expm1", "log1p", "log2", "log10", "sqrt", "cbrt", "fabs")}
_NUMPYS_NAMES |= {"sinh": "sinh", "cosh": "cosh", "tanh": "tanh", "pow": "power"}
_NUMPYS_NAMES |= {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}

_ON_A_CELLS_NUMBERS: dict[str, Callable[..., Any]] = {
    **{name: _of_reals(getattr(np, numpys)) for name, numpys in _NUMPYS_NAMES.items()},
    **{name: _of_reals(special(name)) for name in ("erf", "erfc")},
    **{name: _counting(getattr(math, name)) for name in ("comb", "perm", "factorial", "isqrt", "gcd", "lcm")},
    "floor": _rounding(math.floor, np.floor),
    "ceil": _rounding(math.ceil, np.ceil),
    "trunc": _rounding(math.trunc, lambda x: np.sign(x) * np.floor(abs(x))),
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
