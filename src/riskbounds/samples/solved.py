"""The leaf for what a family's solver has computed in floats."""

from collections.abc import Callable
from typing import Any

import numpy as np

from riskbounds.formulas import leaves
from riskbounds.formulas.axes import Axis
from riskbounds.formulas.exact import Number
from riskbounds.formulas.nodes import LAW, Node
from riskbounds.formulas.operations import Span
from riskbounds.formulas.quantity import Quantity
from riskbounds.support.arrays import Ints

_UNIT = (0.0, 1.0)


def solved(
    values: Any,
    error: float,
    denominator: Callable[[], int],
    otherwise: Callable[[], Quantity | None],
    rows: Axis | None = None,
    columns: Axis | None = None,
    rests_on: int = LAW,
) -> Quantity:
    """A solver's floats, with a bound on their error.

    Their exact values are the nearest multiples of 1/denominator, if those are further apart than the error. Else they
    are those of the formula that ``otherwise`` gives, if any.
    """
    looked_up: list[Node] = []

    def formula() -> Node:
        common = denominator()
        if 0 < common < 0.25 / error:
            return (Quantity(leaves.whole(np.rint(values * common), _UNIT, rows, columns)) / common).node
        other = otherwise()
        if other is None:
            return leaves.approximately(values, error, _UNIT, rows, columns)
        return other.node

    def numbers(places: Ints, evaluator: Any) -> list[Number]:
        if not looked_up:
            looked_up.append(formula())
        return evaluator.at(looked_up[0], places)

    def limits() -> Span:
        return values - error, values + error

    return Quantity(leaves.table(values, limits, None, numbers, rows, columns, rests_on))
