"""Quantities as text, and as logarithms where a float would underflow."""

from math import isclose
from typing import TYPE_CHECKING

import numpy as np

from riskbounds.formulas import exact
from riskbounds.formulas.operations import INF
from riskbounds.formulas.precision import working_precision

if TYPE_CHECKING:
    from riskbounds.formulas.quantity import Quantity


def formatted(x: "Quantity", form: str) -> str:
    if x.over_laws:
        return "<a quantity that depends on the law>"
    if x.rows:
        return f"<a variable from {x.nominal.min():{form}} to {x.nominal.max():{form}}, on {axes_words(x)}>"
    if x.columns:
        shown = [formatted(x[i], form) for i in range(min(len(x), 8))]
        return f"[{', '.join(shown + ['…'] * (len(x) > 8))}]"
    value, (low, high) = (x := x.refined()).nominal, x.limits
    if x.estimated or are_apart(low, high):
        return f"{value:{form}} [{low:{form}}, {high:{form}}]"
    return format(value, form) if value or not (log := logarithm(x)) > -INF else from_logarithm(log)


def are_apart(low: float, high: float) -> bool:
    """Whether limits are wide enough to be shown."""
    return not isclose(low, high, rel_tol=1e-4, abs_tol=exact.UNDERFLOW)


def axes_words(x: "Quantity") -> str:
    names = [axis.name for axis in (x.rows, x.columns) if axis]
    return " × ".join(f"{count:,} {name}" for count, name in zip(x.shape, names, strict=True))


def logarithm(x: "Quantity") -> float:
    """Of one number, also where that underflows. NaN for a negative one."""
    x = x.refined()
    if x.estimated or (x.nominal >= exact.UNDERFLOW and x.nominal < INF) or not exact.sign(x.number):
        with np.errstate(all="ignore"):
            return float(np.log(x.nominal))
    with working_precision(64):
        return exact.to_float(exact.log(x.number))


def from_logarithm(log: float, digits: int = 6) -> str:
    """A positive number that no float can hold, as 1.5e-400."""
    exponent = int(np.floor(decimal := log / np.log(10)))
    mantissa, carry = f"{10 ** (decimal - exponent):.{digits - 1}e}".split("e")
    return f"{float(mantissa):g}e{exponent + int(carry):+d}"
