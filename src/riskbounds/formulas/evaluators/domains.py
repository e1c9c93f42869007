"""Where a node has no value although its float has one, as in √(0.1 + 0.2 − 0.3 − 10⁻³⁰).

An enclosure covers only the part of its arguments' intervals on which the operation is defined, so it cannot show
this. The limits pick out the few entries that are in doubt, and exact numbers decide those. An argument that even they
cannot tell from the edge of the domain counts as lying on it.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from riskbounds.formulas import exact
from riskbounds.formulas.build import is_applying
from riskbounds.formulas.evaluators.denominators import Denominators
from riskbounds.formulas.evaluators.exact import Exact, Order
from riskbounds.formulas.leaves import number
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.operations import INF, Operation, Span, largest_of, least_of
from riskbounds.formulas.selecting import aligned
from riskbounds.support.arrays import Floats, Ints

_FEW = 16
"""So many entries are worked out exactly without looking for a denominator."""


class Domains:
    """It puts NaN in the place of each float whose exact value is undefined."""

    def __init__(self, evaluator: Exact, denominators: Denominators) -> None:
        self._exact = evaluator
        self._denominators = denominators

    def of_operation(self, x: Node, value: Floats, spans: Sequence[Span], is_bounded: bool) -> Floats:
        """For an ``apply`` node. ``spans`` are the limits of its operands, and ``is_bounded`` says all are finite."""
        operation: Operation = x.detail
        for argument, (start, end) in operation.domain.items():
            low, high = spans[argument]
            if start > -INF and not least_of(low) >= start:
                value = self._at_edge(x, value, spans, argument, start, Order.LESS)
            if end < INF and not largest_of(high) <= end:
                value = self._at_edge(x, value, spans, argument, end, Order.GREATER)
        for argument in operation.whole_in:
            is_fractional = self._is_fractional(x.operands[argument], spans[argument])
            value = self.confirmed(x, value, is_fractional)
        if len(spans) == 2:
            for first, second in _indeterminate_points(operation, is_bounded):
                if not least_of(spans[1][0]) > second:
                    is_in_doubt = _contains(spans[0], first) & _contains(spans[1], second)
                    value = self.confirmed(x, value, is_in_doubt)
        return value

    def confirmed(self, x: Node, value: Floats, is_in_doubt: Any) -> Floats:
        """The floats of x, with NaN at those of the marked entries whose exact value is undefined."""
        places = np.flatnonzero(is_in_doubt & ~np.isnan(value))
        if not len(places):
            return value
        is_undefined = list(map(exact.is_undefined, self._exact.at(x, places)))
        corrected = np.array(value, np.float64)
        corrected.flat[places[is_undefined]] = np.nan
        return corrected

    def _at_edge(
        self, x: Node, value: Floats, spans: Sequence[Span], argument: int, edge: float, outside: Order
    ) -> Floats:
        """For an argument whose limits pass an end of the domain. Comparing it costs less than the operation does."""
        if x.detail.is_defined_on is not None and x.detail.is_defined_on(*spans).all():
            return value
        operand = x.operands[argument]
        if outside == Order.LESS and edge <= 0 and _is_gap(operand):
            return value
        low, high = spans[argument]
        may_be_outside = low < edge if outside == Order.LESS else high > edge
        is_in_doubt = may_be_outside & ~np.isnan(value)
        if not is_in_doubt.any():
            return value
        broadcast_axes = tuple(axis for axis in (0, 1) if operand.shape[axis] == 1)
        places = np.flatnonzero(is_in_doubt.any(axis=broadcast_axes, keepdims=True))
        places = self._unless_equal(operand, (low, high), places, edge)
        if not len(places):
            return value
        sides = aligned([operand, number(int(edge))]).node("exceeds")
        is_outside = np.zeros(operand.shape, bool)
        is_outside.flat[places] = self._exact.orders(sides, places, "a variable is NaN on some sample") == outside
        return self.confirmed(x, value, is_outside & is_in_doubt)

    def _is_fractional(self, operand: Node, span: Span) -> Any:
        """Which of its entries are surely not whole."""
        low, high = span
        nearest = np.rint(low * 1.0)
        places = np.flatnonzero(np.isfinite(nearest) & ((low != nearest) | (high != nearest)))
        places = self._unless_equal(operand, span, places, nearest.flat[places])
        is_fractional = np.zeros(operand.shape, bool)
        if len(places):
            is_fractional.flat[places] = list(map(_is_no_integer, self._exact.at(operand, places)))
        return is_fractional

    def _unless_equal(self, operand: Node, span: Span, places: Ints, whole: Any) -> Ints:
        """Without the places at which it is this whole number. A multiple of 1/d that is within 1/4d of it is."""
        denominator = self._denominators(operand) if len(places) > _FEW else 0
        if not denominator:
            return places
        low, high = span
        distance = np.maximum(whole - low.flat[places], high.flat[places] - whole)
        return places[~(distance < 0.25 / denominator)]


@cache
def _indeterminate_points(operation: Operation, only_finite: bool) -> list[tuple[float, ...]]:
    """The pairs of arguments at which it has the form 0/0, 0 · ∞, ∞ − ∞ or the like."""
    arguments = (0.0, 1.0) if only_finite else (-INF, 0.0, 1.0, INF)
    with np.errstate(all="ignore"):
        return [point for point in product(arguments, repeat=2) if np.isnan(operation.on_floats(*np.array(point)))]


def _is_gap(x: Node) -> bool:
    """Whether it has the form v − v.min() or v.max() − v. It is then never negative, though often 0."""
    if not is_applying(x, "subtract"):
        return False
    first, second = x.operands
    is_above_least = second.kind == "min" and second.operands[0] is first
    is_below_largest = first.kind == "max" and first.operands[0] is second
    return is_above_least or is_below_largest


def _contains(span: Span, point: float) -> Any:
    low, high = span
    return (low <= point) & (point <= high)


def _is_no_integer(x: exact.Number) -> bool:
    """Whether it is surely not whole."""
    if exact.is_ball(x):
        return not x.contains_integer()
    return not exact.is_whole(x)
