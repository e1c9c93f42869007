"""A variable that takes few values in each column, as the share of an outcome or a number of errors does.

Arithmetic with constants is done on the table of those values, so it costs nothing for each sample.
"""

from typing import Any

import numpy as np

from riskbounds.formulas.axes import Axis
from riskbounds.formulas.exact import Number
from riskbounds.formulas.operations import ULP, Span
from riskbounds.formulas.quantity import Quantity
from riskbounds.support.arrays import Ints
from riskbounds.support.lazy import cached_property


class Tabulated(Quantity):
    """On sample i, column j has the value ``table[index[i, j], j]``. Every entry of the table occurs on some sample."""

    def __init__(self, table: Quantity, index: Ints, rows: Axis) -> None:
        def exact_values(at: Ints) -> list[Number]:
            row, column = np.divmod(at, len(table))
            return table.exact_at(index[row, column].astype(np.int64) * len(table) + column)

        step = "take", (index, np.arange(len(table)))
        super().__init__(None, (), lambda: table.range, exact_values, rows, table.columns, [table], step=step)  # type: ignore[arg-type]
        del self.nominal
        self.table, self.index, self._ranks = table, index, dict[np.ufunc, tuple[Ints, Ints]]()

    @classmethod
    def shares(cls, counts: Ints, n: int, rows: Axis, columns: Axis) -> Quantity:
        """counts/n. If these are all the samples, each column of counts is constant or takes every value up to n."""
        if not rows.weighted or len(counts) <= 4 * (n + 1):
            return Quantity.whole(counts, (0, n), rows, columns) / n
        grid = np.clip(np.arange(n + 1)[:, None], counts.min(axis=0), counts.max(axis=0))
        return cls(Quantity.whole(grid, (0, n), Axis("counts"), columns) / n, counts, rows)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.index.shape

    @cached_property
    def nominal(self) -> Any:
        return self._looked_up(self.table.nominal)

    @cached_property
    def limits(self) -> Span:
        low, high = self.table.limits
        return (found := self._looked_up(low)), found if low is high else self._looked_up(high)

    def _settle(self) -> None:
        """Its table cuts its own chain short."""

    def _looked_up(self, table: Any) -> Any:
        found = np.empty(self.shape[::-1])
        for own, column, index in zip(found, table.T, self.index.T, strict=True):
            column.take(index, out=own, mode="clip")
        return found.T

    def _folded(self, function: np.ufunc, table: Any) -> Any:
        found = table[:, 0].take(self.index[:, 0])
        for column, index in zip(table.T[1:], self.index.T[1:], strict=True):
            function(found, column.take(index), out=found)
        return found

    def _reduced(self, function: np.ufunc, end: int | None) -> Any:
        values = self.table.nominal if end is None else self.table.limits[end]
        if function is np.add:
            return self._folded(
                np.add, values if end is None else values + (2 * end - 1) * ULP * (1 + len(self)) * abs(values)
            )
        order, best = self._ranked(function)
        outer = end == (function is np.maximum)  # that limit must cover the entries of lower rank too
        return (function.accumulate(values.ravel()[order]) if outer else values.ravel()[order]).take(best)

    def _ranked(self, function: np.ufunc) -> tuple[Ints, Ints]:
        """The table's entries in order, with the extreme one last, and the highest rank on each sample."""
        if function not in self._ranks:
            order = np.argsort(self.table.nominal * (1 if function is np.maximum else -1), axis=None)
            ranks = np.empty(len(order), np.min_scalar_type(len(order)))
            ranks[order] = np.arange(len(order))
            self._ranks[function] = order, self._folded(np.maximum, ranks.reshape(self.table.shape))
        return self._ranks[function]

    def _limits_of_rows(self, at: Ints) -> Span:
        low, high = (end[self.index[at], np.arange(len(self))] for end in self.table.limits)
        return low, high
