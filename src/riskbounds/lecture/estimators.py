"""Estimators that only the lecture's tails need. On an exact cell they are the plain means and probabilities."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from riskbounds.formulas import leaves
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.operations import Span
from riskbounds.formulas.quantity import Event, Quantity
from riskbounds.verdicts.cell import Cell

_MISSED = 0.1
"""The chance that the closer limits on Rₙ miss it, on one side and on one replicate."""


def value_of(x: Any) -> Any:
    """The floats of a cell's quantity, for the words of a witness."""
    return x.answers.law.value(x.node)


def limits_of(x: Any) -> Span:
    """The same for its limits."""
    return x.answers.law.limits(x.node)


class Estimators:
    def __init__(self, cell: Cell) -> None:
        self._cell, self._estimates = cell, cell._trace.estimates
        self._closely = cell._random and self._estimates.law.is_rigorous
        """Whether there are confidence intervals, and a verdict for which the closest ones are worth their time."""

    @classmethod
    def of(cls, cell: Cell) -> "Estimators":
        """The same for all the values of a curve, so that they share their estimates."""
        return cell._trace.cells.setdefault(("estimators", cell), cls(cell))

    @cached_property
    def mean_deviation(self) -> Quantity:
        """E Sₖ, with limits that assume no tail bound: only Var Sₖ ≤ 1/4n, from the Efron–Stein inequality."""
        cell = self._cell
        if not self._closely:
            return cell.E(cell.deviation)
        return cell._handle(self._estimates.mean(cell.deviation.node, variance=1 / (4 * int(cell.n))))

    @cached_property
    def mean_rademacher(self) -> Quantity:
        """E Rₙ, with limits that are closer than those of the cell's own where R̂ hardly varies."""
        cell = self._cell
        if not self._closely:
            return cell.mean_rademacher
        mean = self._estimates.mean(cell.drawn_rademacher.node, variance=cell._rademacher_proxy)
        return cell._handle(mean).within(0, 1)

    def rademacher_tail(self, event: Callable[[Quantity], Event]) -> Quantity:
        """P(event(Rₙ)), for an event that compares Rₙ with a constant.

        Limits on every replicate at once are wide. Closer ones miss Rₙ on the side that matters with a chance of at
        most η, whatever the sample. So by those the event possibly happens with at least 1 − η times its probability.
        """
        cell, law = self._cell, self._estimates.law
        if not self._closely:
            return cell.P(event(cell.rademacher))
        nearly = cell.P(event(self._nearly_rademacher)).node
        usual = cell.P(event(cell.rademacher))

        def closer() -> Node:
            low, high = law.limits(usual.node)
            high = min(high, law.limits(nearly)[1] / (1 - _MISSED))
            return leaves.table(law.value(usual.node), (low, high), (0.0, 1.0))

        tail = cell._handle(leaves.estimate(closer, [usual.node, nearly]))
        tail.chance_of = usual.chance_of
        return tail

    @cached_property
    def _nearly_rademacher(self) -> Quantity:
        return self._cell._around_draws(_MISSED)
