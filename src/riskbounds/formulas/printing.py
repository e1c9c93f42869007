"""Values on one law as text, and as logarithms where a float would underflow."""

from math import isclose

import numpy as np

from riskbounds.formulas import exact
from riskbounds.formulas.evaluators.text import axes_words
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.on_law import OnLaw
from riskbounds.formulas.operations import INF
from riskbounds.formulas.precision import working_precision
from riskbounds.formulas.selecting import take_columns

_SHOWN = 8


def formatted(law: OnLaw, x: Node, form: str) -> str:
    """A variable shows its extremes, a list its first entries, and a number its limits if those are apart."""
    if x.rows:
        values = law.floats(x)
        return f"<a variable from {values.min():{form}} to {values.max():{form}}, on {axes_words(x)}>"
    if x.columns:
        shown = [formatted(law, take_columns(x, j, None), form) for j in range(min(x.size, _SHOWN))]
        return f"[{', '.join(shown + ['…'] * (x.size > _SHOWN))}]"
    law.enclosures.refine(x)
    value = law.value(x)
    low, high = law.limits(x)
    if x.is_estimated or are_apart(low, high):
        return f"{value:{form}} [{low:{form}}, {high:{form}}]"
    log = logarithm(law, x) if value == 0 else -INF
    if log > -INF:
        return from_logarithm(log)
    return format(value, form)


def are_apart(low: float, high: float) -> bool:
    """Whether limits are wide enough to be shown."""
    return not isclose(low, high, rel_tol=1e-4, abs_tol=exact.UNDERFLOW)


def logarithm(law: OnLaw, x: Node) -> float:
    """Of one number, also where that underflows. NaN for a negative one."""
    law.enclosures.refine(x)
    value = law.value(x)
    if law.is_rigorous and not x.is_estimated and not exact.UNDERFLOW <= value < INF:
        number = law.enclosures.exact.number(x)
        if exact.sign(number):
            with working_precision(64):
                return exact.to_float(exact.log(number))
    with np.errstate(all="ignore"):
        return float(np.log(value))


def from_logarithm(log: float, digits: int = 6) -> str:
    """A positive number that no float can hold, as 1.5e-400."""
    decimal = log / np.log(10)
    exponent = int(np.floor(decimal))
    mantissa, carry = f"{10 ** (decimal - exponent):.{digits - 1}e}".split("e")
    return f"{float(mantissa):g}e{exponent + int(carry):+d}"
