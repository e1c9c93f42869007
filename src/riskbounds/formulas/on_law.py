"""The evaluators of one law, behind one interface. The caller chooses: ``Rigorous`` for verdicts, ``Rough`` for search.

What they return has the plain shape of the node, without the axes that it does not run over.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from riskbounds.formulas import build, exact
from riskbounds.formulas.evaluators.enclosures import Enclosure, Enclosures
from riskbounds.formulas.evaluators.exact import Exact
from riskbounds.formulas.evaluators.floats import InFloats
from riskbounds.formulas.evaluators.ranges import Ranges, SureRanges
from riskbounds.formulas.leaves import table
from riskbounds.formulas.nodes import REPLICATES, SAMPLES, Index, Node
from riskbounds.formulas.operations import Span
from riskbounds.formulas.selecting import take
from riskbounds.support.arrays import Ints
from riskbounds.support.lazy import cached_property


class OnLaw(ABC):
    """It keeps what it has worked out of a node for as long as the node lives."""

    is_rigorous: bool

    @property
    @abstractmethod
    def enclosures(self) -> Enclosures:
        """The evaluator that gives its limits."""

    @abstractmethod
    def floats(self, x: Node) -> Any:
        """The values of x, as a grid."""

    @abstractmethod
    def denominator(self, x: Node) -> int:
        """A whole number that makes every value of x whole, or 0."""

    @abstractmethod
    def nearest(self, x: Node) -> Any:
        """The floats of a constant, as closely as this evaluator has them."""

    def table_of(self, x: Node) -> Node:
        """The table that a parameter or an estimate stands for."""
        return self.enclosures.table_of(x)

    def value(self, x: Node) -> Any:
        """It has no limits, so no verdict and no branch of a claim may rest on it."""
        return _in_plain_shape(self.floats(x), x)

    def limits(self, x: Node) -> Span:
        """Where the true value lies, unless one of the estimates behind it has failed."""
        _, low, high = self.enclosures(x)
        lower = _in_plain_shape(low, x)
        return lower, lower if high is low else _in_plain_shape(high, x)

    @cached_property
    def ranges(self) -> Ranges:
        return Ranges(self)

    @cached_property
    def sure_ranges(self) -> Ranges:
        return SureRanges(self)

    def range(self, x: Node) -> tuple[float, float]:
        """Where it lies whatever the samples are, over all its columns."""
        return self.ranges.spread(x)

    def numbers(self, x: Node) -> list[exact.Number]:
        """The exact values of its entries, with its floats read as an event reads them."""
        return self.enclosures.exact.all(build.as_written(x))

    def tabled(self, x: Node) -> Node:
        """The same values as a leaf, which no evaluator need work out again. Without samples it is a constant."""
        rests_on = x.rests_on if x.rows else x.rests_on & ~(SAMPLES | REPLICATES)

        def numbers(places: Ints, evaluator: Exact) -> list[exact.Number]:
            return evaluator.at(x, places)

        return table(self.value(x), self.limits(x), None, numbers, x.rows, x.columns, rests_on)

    def entry(self, x: Node, place: int) -> Node:
        """One entry of a variable, as a constant."""
        row, column = np.reshape(divmod(place, x.shape[1]), (2, 1, 1))
        return self.tabled(take(x, Index(row, column), None, None))

    @cached_property
    def rough(self) -> "Rough":
        """An evaluator of floats, for a number on which no verdict rests."""
        return Rough()


def _in_plain_shape(grid: Any, x: Node) -> Any:
    """The grid without the axes that x does not run over."""
    if x.rows is None and x.columns is None:
        return grid[0, 0]
    return grid.reshape(x.plain_shape)


class Rigorous(OnLaw):
    """The evaluator on one law whose limits are enclosures."""

    is_rigorous = True

    @cached_property
    def enclosures(self) -> Enclosures:
        return Enclosures()

    def floats(self, x: Node) -> Any:
        return self.enclosures(x).value

    def denominator(self, x: Node) -> int:
        return self.enclosures.denominators(x)

    def nearest(self, x: Node) -> Any:
        self.enclosures.round(x)
        return self.value(x)

    def number(self, x: Node) -> exact.Number:
        """The exact value of one number."""
        return self.enclosures.exact.number(x)


class Rough(OnLaw):
    """Floats alone decide, and only an estimate has limits."""

    is_rigorous = False

    @cached_property
    def in_floats(self) -> InFloats:
        return InFloats()

    @cached_property
    def enclosures(self) -> Enclosures:
        return _AroundFloats(self.in_floats)

    def floats(self, x: Node) -> Any:
        if x.is_estimated:
            return self.enclosures(x).value
        values = self.in_floats.values.get(x)
        if values is None:
            with np.errstate(all="ignore"):
                values = self.in_floats(x)
        return values[0]

    def denominator(self, x: Node) -> int:
        """Only that of small whole numbers can be seen in floats."""
        values = self.floats(x)
        return int(not (values % 1).any() and abs(values).max(initial=0) < 2**20)

    def nearest(self, x: Node) -> Any:
        return self.value(x)


class _AroundFloats(Enclosures):
    """It takes the floats for the true values of all that no estimate has entered."""

    def __init__(self, in_floats: InFloats) -> None:
        super().__init__()
        self._in_floats = in_floats

    def enters(self, x: Node) -> bool:
        return x.is_estimated

    def evaluated(self, x: Node) -> Enclosure:
        if x.is_estimated:
            return super().evaluated(x)
        with np.errstate(all="ignore"):
            values = self._in_floats(x)[0]
        return Enclosure(values, values, values)

    def round(self, x: Node, bits: int = 0) -> None:
        """Floats are all that it has."""

    def refine(self, x: Node) -> None:
        """The same."""
