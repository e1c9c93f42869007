"""Estimators that only the lecture's tails need. On an exact cell they are the plain means and probabilities."""

from collections.abc import Callable
from functools import cached_property

from riskbounds.formulas.events import Event
from riskbounds.formulas.quantity import IN_FLOATS, Quantity
from riskbounds.verdicts.cell import Cell

_MISSED = 0.1
"""The chance that the closer limits on Rₙ miss it, on one side and on one replicate."""


class Estimators:
    def __init__(self, cell: Cell) -> None:
        self._cell = cell
        self._closely = cell._random and not (cell._trial.probing or IN_FLOATS.get())
        """Whether there are confidence limits, and a verdict for which the closest ones are worth their time."""

    @classmethod
    def of(cls, cell: Cell) -> "Estimators":
        """The same for all the values of a curve, so that they share their estimates."""
        return cell._trial.cells.setdefault(("estimators", cell), cls(cell))

    @cached_property
    def mean_deviation(self) -> Quantity:
        """E Sₖ, with limits that assume no tail bound: only Var Sₖ ≤ 1/4n, from the Efron–Stein inequality."""
        cell, x = self._cell, self._cell.deviation
        return cell._estimates.mean(x, variance=1 / (4 * int(cell.n))) if self._closely else cell.E(x)

    @cached_property
    def mean_rademacher(self) -> Quantity:
        """E Rₙ, with limits that are closer than those of the cell's own where R̂ hardly varies."""
        if not self._closely:
            return self._cell.mean_rademacher
        cell = self._cell
        return cell._estimates.mean(cell.drawn_rademacher, variance=cell._rademacher_proxy).within(0, 1)

    def rademacher_tail(self, event: Callable[[Quantity], Event]) -> Quantity:
        """P(event(Rₙ)), for an event that compares Rₙ with a constant.

        Limits on every replicate at once are wide. Closer ones miss Rₙ on the side that matters with a chance of at
        most η, whatever the sample. So by those the event possibly happens with at least 1 − η times its probability.
        """
        cell = self._cell
        if not self._closely:
            return cell.P(event(cell.rademacher))
        high = cell.P(event(self._nearly_rademacher)).limits[1] / (1 - _MISSED)
        found = cell.P(event(cell.rademacher))
        closer = Quantity(found.nominal, (found.limits[0], min(found.limits[1], high)), found.range, estimated=True)
        closer.impossible, closer.chance_of = found.impossible, found.chance_of
        return closer

    @cached_property
    def _nearly_rademacher(self) -> Quantity:
        return self._cell._around_draws(_MISSED)
