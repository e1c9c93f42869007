"""How a quantity of all laws was formed, as a list of the few kinds of step that have enclosures."""

from collections.abc import Sequence
from functools import partial, reduce
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas import exact
from riskbounds.formulas.combining import apply
from riskbounds.formulas.denominators import denominator
from riskbounds.formulas.operations import OPERATIONS
from riskbounds.formulas.quantity import Quantity

MOST_DEGREE = 2
"""Of a variable. One of a higher degree is enclosed between planes."""
_MOST_POWER, _MOST_ALTERNATIVES = 4, 64
_NAMES = {operation: name for name, operation in OPERATIONS.items()}
_POLYNOMIAL = ("add", "subtract", "negative", "multiply", "take", "stack", "sum", "mean")
_DIRECT = ("add", "subtract", "negative", "multiply", "maximum", "minimum")


class Step(NamedTuple):
    kind: str
    operands: tuple[int, ...]
    """The places of the steps that it takes."""
    quantity: Quantity


def bare(x: Quantity) -> Quantity:
    """Without the steps that only say something of its range."""
    while x.step == ("same",):
        x = x.operands[0]
    return x


def kind_of(x: Quantity) -> str:
    if x.estimated:
        raise ValueError("an estimate from replicates cannot enter a bound over all laws")
    if not x.over_laws:
        return "constant"
    if x.operation:
        return name if (name := _NAMES.get(x.operation, "")) in _DIRECT else "function"
    if not x.step or x.step[0] == "product":
        raise ValueError("the claim forms a quantity that cannot be bounded over all laws")
    return str(x.step[0])


def listed(results: Sequence[Quantity]) -> tuple[list[Step], list[int]]:
    """The steps, each after those that it takes, and the place of each result."""
    steps, places = list[Step](), dict[tuple[int, bool], int]()
    pending = [(simplified(result), False) for result in results]
    while pending:
        x, in_event = pending[-1]
        operands = _operands(x, in_event)
        if missing := [(operand, inside) for operand, inside in operands if (id(operand), inside) not in places]:
            pending += missing
            continue
        pending.pop()
        if (id(x), in_event) not in places:
            places[id(x), in_event] = len(steps)
            kind = "threshold" if kind_of(x) == "constant" and in_event else kind_of(x)
            steps.append(Step(kind, tuple(places[id(operand), inside] for operand, inside in operands), x))
    return steps, [places[id(simplified(result)), False] for result in results]


def _operands(x: Quantity, in_event: bool) -> list[tuple[Quantity, bool]]:
    """Each with whether it holds a statistic's float that is read as written, as it is in an event on one law."""
    if not x.over_laws:
        return []
    operands = []
    for place, operand in enumerate(map(simplified, x.operands)):
        jumps = kind_of(x) == "positive" or (x.operation is not None and place in x.operation.as_written)
        operands.append((operand, operand.from_statistic and (in_event or jumps)))
    return operands


def simplified(x: Quantity) -> Quantity:
    """The same quantity, with a last step that has closer enclosures."""
    if not x.over_laws:
        return x
    if "simplified" not in (kept := vars(x := bare(x))):
        kept["simplified"] = None if (other := _rewritten(x)) is None else simplified(other)
    return x if kept["simplified"] is None else kept["simplified"]


def _rewritten(x: Quantity) -> Quantity | None:
    name, operands = _NAMES.get(x.operation), x.operands  # type: ignore[arg-type]
    if name == "absolute":
        return apply(OPERATIONS["maximum"], operands[0], -operands[0])
    if name == "divide":
        return operands[0] * (operands[1] ** -1 if operands[1].over_laws else 1 / operands[1])
    if name == "power":
        return _expanded_power(*operands)
    if x.step and x.step[0] == "take" and not x.columns and (stacked := bare(operands[0])).step == ("stack",):
        index = x.step[1]
        one_column = isinstance(index, tuple) and index[0] is ... and not np.ndim(index[1])
        return part if one_column and (part := stacked.operands[index[1]]).rows is x.rows else None
    if x.step and x.step[0] == "exceeds":
        return _positive(operands[0] - operands[1], x.step[1], _MOST_ALTERNATIVES)
    return None


def _expanded_power(base: Quantity, exponent: Quantity) -> Quantity | None:
    """Write x², x³ and x⁴ as products, whose enclosures are exact polynomials."""
    if exponent.over_laws or exponent.shape:
        return None
    power = exponent.number
    if not exact.is_whole(power) or not 1 <= power <= _MOST_POWER:
        return None
    return reduce(mul, [base] * int(power))


def _positive(x: Quantity, weak: bool, most: int) -> Quantity:
    """The indicator of x > 0, or of x ≥ 0. That of a maximum of planes is taken plane by plane, to show its edges."""
    if not x.over_laws:
        return (x >= 0 if weak else x > 0).quantity
    if denominator(x) and (found := alternatives(x)) and len(found[1]) <= most:
        each = [_positive(one, weak, most // len(found[1])) for one in found[1]]
        return reduce(partial(apply, OPERATIONS["maximum" if found[0] else "minimum"]), each)
    return Quantity(np.zeros(x.shape), (0.0, 1.0), (0.0, 1.0), None, x.rows, x.columns, [x], step=("positive", weak))


def alternatives(x: Quantity) -> tuple[bool, list[Quantity]] | None:
    """Whether x is a maximum or a minimum, and of what."""
    if not x.over_laws:
        return None
    if "alternatives" not in (kept := vars(x := bare(x))):
        kept["alternatives"] = _find_alternatives(x)
    return kept["alternatives"]


def _find_alternatives(x: Quantity) -> tuple[bool, list[Quantity]] | None:
    name, operands = _NAMES.get(x.operation) or (x.step or [""])[0], list(x.operands)  # type: ignore[arg-type]
    if name in ("max", "min", "maximum", "minimum", "absolute"):
        parts = list(operands[0]) if name in ("max", "min") else operands + [-operands[0]] * (name == "absolute")
        return name[:3] != "min", parts
    for place, own in enumerate(
        operands if name in ("take", "add", "subtract", "negative", "multiply", "divide") else ()
    ):
        if not (found := alternatives(own)):
            continue
        if name == "take":
            whole = all(one.shape == own.shape for one in found[1])
            return (found[0], [one.taken(x.step[1], x.rows, x.columns) for one in found[1]]) if whole else None
        if name in ("multiply", "divide") and not _keeps_order(name, place, operands[1 - place]):
            return None
        assert x.operation
        flipped = name == "negative" or (name == "subtract" and place == 1)
        return found[0] != flipped, [
            apply(x.operation, *operands[:place], one, *operands[place + 1 :]) for one in found[1]
        ]
    return None


def _keeps_order(name: str, place: int, other: Quantity) -> bool:
    return (name == "multiply" or place == 0) and not other.over_laws and bool(np.all(other.limits[0] > 0))


def degree(x: Quantity) -> int | None:
    """Of a polynomial in the masses, if it is one whose enclosure on the whole simplex loses only rounding."""
    if not (x := simplified(x)).over_laws:
        return 0
    if "degree" not in (kept := vars(x)):
        kept["degree"] = _degree(x)
    return kept["degree"]


def _degree(x: Quantity) -> int | None:
    if (kind := kind_of(x)) == "law":
        return 1
    if kind not in (*_POLYNOMIAL, "where") or (kind == "where" and x.operands[0].over_laws):
        return None
    if None in (degrees := list[Any](map(degree, x.operands))):
        return None
    found = sum(degrees) if kind == "multiply" else max(degrees) + (x.step[1].n if kind == "mean" else 0)
    cheap = kind == "mean" or all(own < 2 or found - own < 2 for own in degrees)
    return found if found <= MOST_DEGREE or (cheap and not x.rows) else None
