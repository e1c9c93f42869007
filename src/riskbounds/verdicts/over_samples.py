"""What a cell takes over its samples: means, probabilities, variances, quantiles and extremes.

Each is a sum if the samples are all listed, and an estimate if they are replicates.
"""

from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from riskbounds.formulas import build, means
from riskbounds.formulas.handles import as_node
from riskbounds.formulas.nodes import Node, in_order
from riskbounds.formulas.quantity import Event, Quantity, is_event
from riskbounds.formulas.selecting import take_columns
from riskbounds.samples.stopping import Ever
from riskbounds.support.lazy import cached_property
from riskbounds.verdicts.cell_base import CellBase


class ChanceOf(NamedTuple):
    """What a probability is of."""

    cell: "OverSamples"
    event: Event


class OverSamples(CellBase):
    """The methods of a ``Cell`` that turn a variable into a number."""

    @cached_property
    def _means(self) -> WeakValueDictionary[Node, Node]:
        """The mean of each variable, for as long as the claim holds it."""
        return WeakValueDictionary()

    def E(self, x: Any, proxy: float = np.inf) -> Quantity:
        """Return the mean of the variable ``x``: exactly, or with a confidence interval on simulated samples.

        ``proxy`` is a sub-Gaussian variance proxy of x, if one is known. It may narrow the interval.
        """
        if isinstance(x, Event | Ever):
            return self.P(x)
        variable = self._own(x)
        if not variable.rows:
            return self._handle(variable if variable.is_estimated else means.of_constant(variable))
        chances = self._chances_of(variable)
        if chances is None:
            return self._handle(self._trace.estimates.mean(variable, float(proxy)))
        return self._handle(self._mean(variable, chances))

    def _mean(self, variable: Node, chances: Node) -> Node:
        """Asked for twice it is one node, and so is known to equal itself."""
        return self._means.get(variable) or self._means.setdefault(variable, means.mean(variable, chances))

    def P(self, event: Any) -> Quantity:
        """Return the probability of an ``event``, such as ``cell.risk > 0.1``."""
        if isinstance(event, Ever):
            return self._probability(event.chance, event.chances)
        if not is_event(event):
            raise TypeError("cell.P takes an event, such as x > 0.1; for the mean of a variable, write cell.E")
        indicator = self._own(event)
        if not indicator.rows:
            return self._handle(means.of_constant(indicator, 0, 1))
        if indicator.columns:
            return self._by_column(indicator, lambda column: self.P(Event(column.node)))
        return self._probability(event, self._chances_of(indicator))

    def _probability(self, event: Event, chances: Node | None) -> Quantity:
        """A sum under these chances, or an estimate without them. It remembers its event, for the judge."""
        if chances is None:
            probability = self._handle(self._trace.estimates.probability(event.node))
        else:
            probability = self._handle(means.probability(event.node, chances))
        probability.chance_of = ChanceOf(self, event)
        return probability

    def Var(self, x: Any, proxy: float = np.inf) -> Quantity:
        """Return the variance of the variable ``x``. ``proxy`` is a sub-Gaussian variance proxy, as in ``E``."""
        variable = self._own(x)
        if not variable.rows:
            return self.E(0)
        if variable.columns:
            return self._by_column(variable, lambda column: self.Var(column, proxy))
        chances = self._chances_of(variable)
        if chances is None:
            return self._handle(self._trace.estimates.variance(variable, float(proxy)))
        return self._handle(means.variance(variable, self._mean(variable, chances)))

    def quantile(self, x: Any, q: Any) -> Quantity:
        """Return the quantile of the variable ``x`` at the probability ``q``: the least t with P(x ≤ t) ≥ q."""
        is_number = not np.ndim(q) and isinstance(q, Real) and not isinstance(q, bool) and as_node(q).is_constant
        if is_number and any(below.kind == "parameter" for below in in_order([as_node(q)])):
            raise ValueError("the level of cell.quantile cannot run over a range; compare cell.P(x > t) with 1 − q")
        level = self._answers.law.rough.value(as_node(q)) if is_number else np.nan
        if not 0 <= level <= 1:
            raise ValueError(f"q = {q!r}; cell.quantile takes a probability from 0 to 1, such as 0.95")
        variable = self._own(x)
        if not variable.rows:
            return self.E(x)
        if variable.columns:
            return self._by_column(variable, lambda column: self.quantile(column, q))
        if level in (0, 1) and q == int(level):
            return self.largest(x) if level else self.least(x)
        if self._problem.has_closed_form("quantile"):
            return self._handle(self._problem.constant("quantile")(variable, float(level)))
        chances = self._chances_of(variable)
        if chances is None:
            return self._handle(self._trace.estimates.quantile(variable, as_node(q)))
        return self._handle(means.quantile(variable, chances, as_node(q)))

    def largest(self, x: Any, computed: bool = False) -> Quantity:
        """Return the largest value of the variable ``x``, over all samples that can occur and over its entries.

        With ``computed``, only the samples that were simulated count, where they are not all enumerated.
        """
        variable = self._own(x)
        if not variable.rows:
            return self.E(self._handle(variable).max() if variable.columns else x)
        chances = self._chances_of(variable)
        if chances is None and not computed:
            return self._handle(self._trace.estimates.largest(variable))
        return self._handle(means.largest(variable, chances))

    def least(self, x: Any, computed: bool = False) -> Quantity:
        """Return the least value of the variable ``x``, over all samples that can occur and over its entries.

        With ``computed``, only the samples that were simulated count, where they are not all enumerated.
        """
        return -self.largest(-Quantity(self._own(x)), computed)

    def _by_column(self, x: Node, function: Callable[[Quantity], Quantity]) -> Quantity:
        """The function of each column of x, side by side."""
        assert x.columns
        results = [function(self._handle(take_columns(x, j, None))) for j in range(x.shape[1])]
        return self._handle(build.stack([result.node for result in results], x.columns))
