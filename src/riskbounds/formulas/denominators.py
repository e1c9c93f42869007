"""A whole number that makes every value of a quantity whole. Two such values are equal if they are close enough."""

from collections.abc import Iterable
from functools import reduce
from math import lcm, prod

import numpy as np
from flint import fmpq

from riskbounds.formulas.exact import Number
from riskbounds.formulas.operations import OPERATIONS
from riskbounds.formulas.precision import reading
from riskbounds.formulas.quantity import Quantity

_LARGEST, _MOST_CONSTANTS = 2**50, 50_000
_KEEPING = {OPERATIONS[name] for name in ("add", "subtract", "negative", "absolute", "maximum", "minimum")}
_SELECTING = ("same", "take", "stack", "sum", "max", "min")


def denominator(x: Quantity) -> int:
    """0 if none is known. Floats count as written.

    For a quantity of all laws, it says that x is piecewise linear in the masses, with slopes that it makes whole.
    """
    if "denominator" not in (kept := vars(x)):
        found = _denominator(x)
        kept["denominator"] = found if found <= _LARGEST else 0
    return int(kept["denominator"])


def _denominator(x: Quantity) -> int:
    kind, operands = x.step[0] if x.step else None, x.operands
    if kind in ("whole", "law"):
        return 1
    if not (x.rows or x.over_laws):
        return _common(int(number.q) if type(number) is fmpq else 0 for number in _numbers(x))
    if not operands:
        return 0
    if kind in _SELECTING or x.operation in _KEEPING or (kind in ("where", "not") and not operands[0].over_laws):
        return lcm(*map(denominator, operands))
    if all(one.over_laws for one in operands):
        return 0
    if kind == "product" or x.operation is OPERATIONS["multiply"]:
        return prod(map(denominator, operands))
    if x.operation not in (OPERATIONS["divide"], OPERATIONS["power"]) or operands[1].rows or operands[1].over_laws:
        return 0
    numbers = _numbers(operands[1])
    if not all(type(number) is fmpq for number in numbers):
        return 0
    if x.operation is OPERATIONS["divide"]:
        return denominator(operands[0]) * _common(int(number.p) for number in numbers)
    whole = not x.over_laws and all(number.q == 1 and 0 <= number <= 8 for number in numbers)
    return denominator(operands[0]) ** int(max(numbers)) if whole else 0


def _common(factors: Iterable[int]) -> int:
    return reduce(lambda a, b: found if (found := lcm(a, b)) <= _LARGEST else 0, set(factors), 1)


def _numbers(x: Quantity) -> list[Number]:
    if x.estimated or np.size(x.nominal) > _MOST_CONSTANTS:
        return [None]
    with reading(last_digit=False):
        return x.exact_at(np.arange(np.size(x.nominal)))
