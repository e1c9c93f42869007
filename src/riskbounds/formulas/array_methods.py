"""A quantity as an array: its entries, and its sums and extremes over the models, functions or outcomes."""

import operator
from collections.abc import Iterator
from copy import copy
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np

from riskbounds.formulas import build, leaves, matrices
from riskbounds.formulas.advice import INSTEAD_OF, NO_INDEX
from riskbounds.formulas.axes import ENTRIES, Axis, Pairs
from riskbounds.formulas.handles import Handle, NoFormula, as_node, as_plain
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.number_methods import NumberMethods
from riskbounds.formulas.selecting import take_columns, transposed


class ArrayMethods(NumberMethods):
    """The methods that a quantity shares with NumPy's arrays. None of them runs over the samples."""

    _view_of: tuple[Any, Any] | None = None
    """The quantity and the index, if this is a row or a slice of one."""

    def _same_kind(self, node: Node) -> Any:
        """Some entries of an event are an event."""
        return self._new(node)

    # Its entries

    @property
    def size(self) -> int:
        if self.node.rows:
            raise TypeError("a variable has no size; len gives its number of models, functions or outcomes")
        return self.node.size

    @property
    def T(self) -> Any:
        if matrices.is_matrix(self.node):
            return self._same_kind(transposed(self.node))
        return self

    def __len__(self) -> int:
        columns = self._columns("len, a loop or an index")
        if isinstance(columns, Pairs):
            return columns.shape[0]
        return self.node.shape[1]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        """Of the models, functions or outcomes, which count from 0. An event is a mask."""
        self._columns("an index")
        index = tuple(map(_plain_index, index)) if isinstance(index, tuple) else _plain_index(index)
        try:
            entries = self._same_kind(matrices.indexed(self.node, index))
        except TypeError:
            if not self.node.is_constant:
                raise
            return as_plain(self)[index]
        parts = index if isinstance(index, tuple) else (index,)
        if entries.node.columns and not any(isinstance(part, list | np.ndarray) for part in parts):
            entries._view_of = self, index
        return entries

    def _as_index(self) -> Any:
        """The integer, or the array of them, that it stands for in an index."""
        if not self.node.is_constant:
            raise TypeError(NO_INDEX)
        if self.shape:
            return np.array(list(map(operator.index, self)), np.int64)
        return operator.index(self)

    def __setitem__(self, index: Any, value: Any) -> None:
        """The handle then stands for another formula. The cell's own stays as it is."""
        layout = self._columns("an index")
        shape_on_a_sample = self.shape[1:] if self.node.rows else self.shape
        places = np.arange(self.node.shape[1]).reshape(shape_on_a_sample)[index]
        entries = [take_columns(self.node, j, None) for j in range(self.node.shape[1])]
        new = as_node(value)
        sources = np.broadcast_to(np.arange(new.shape[1]).reshape(Handle(new).shape), np.shape(places))
        for place, source in zip(np.ravel(places).tolist(), sources.ravel().tolist(), strict=True):
            entries[place] = take_columns(new, source, None) if new.columns else new
        self._become(build.stack(entries, layout))

    def _become(self, node: Node) -> None:
        """A row or a slice passes the change on to what it was taken from, as in NumPy."""
        self.node = node
        if self._view_of is not None:
            whole, index = self._view_of
            whole[index] = self

    def fill(self, value: Any) -> None:
        self[:] = value

    def copy(self) -> Any:
        return copy(self)

    def _columns(self, what: str, advice: str = "") -> Axis:
        """The axis of its columns. Without one, the error names ``what`` was asked, and gives a variable the advice."""
        if self.node.columns is None:
            over = "a whole list of models, or over functions or outcomes"
            raise TypeError(f"{what} runs over {over}{advice if self.node.rows else ''}")
        return self.node.columns

    # Over the columns

    def max(self, axis: int | None = None) -> Any:
        """The largest over the models or functions, on each sample if this is a variable."""
        return self._reduced("max", axis, "; for the largest over the samples, use cell.largest")

    def min(self, axis: int | None = None) -> Any:
        """The least over the models or functions, on each sample if this is a variable."""
        return self._reduced("min", axis, "; for the least over the samples, use cell.least")

    def sum(self, axis: int | None = None) -> Any:
        """The sum over the models or functions, on each sample if this is a variable."""
        return self._reduced("sum", axis, "; for the mean over the samples, use cell.E")

    def _reduced(self, kind: str, axis: int | None, advice: str) -> Any:
        """The ``sum``, ``max`` or ``min`` along an axis, which may never be that of the samples."""
        node = self.node
        if node.columns is None and node.is_constant:
            return self._new(node)
        self._columns(kind, advice)
        if axis is not None and matrices.is_matrix(node):
            return self._new(matrices.reduced_along(kind, node, operator.index(axis)))
        if axis not in (None, -1, self.ndim - 1):
            raise TypeError(f"{kind} has no axis {axis} here{advice if node.rows else ''}")
        return self._new(build.reduced(kind, node))

    def mean(self, axis: int | None = None) -> Any:
        """Of constants, or of a matrix. The mean of a variable is ``cell.E``."""
        columns = self.node.columns
        if not (self.node.is_constant or isinstance(columns, Pairs)):
            raise TypeError(f"a quantity has no mean of its own; {INSTEAD_OF['mean']}")
        count = columns.shape[axis] if isinstance(columns, Pairs) and axis is not None else self.node.shape[1]
        return self.sum(axis) / count

    def prod(self) -> Any:
        return reduce(operator.mul, self._flattened(), self._new(leaves.number(1)))

    def cumsum(self, axis: int | None = None) -> Any:
        """The sums up to each model, function or outcome."""
        if axis not in (None, -1, self.ndim - 1) or matrices.is_matrix(self.node):
            raise NoFormula("cumsum runs over the models, functions or outcomes of a vector")
        columns = self._columns("cumsum")
        count = len(self)
        if not self.node.sums_to_one:
            return self._new(build.stack([total.node for total in accumulate(self)], columns))
        sums = self @ np.triu(np.ones((count, count), np.int64))  # this is known to lie between 0 and 1
        return self._new(take_columns(sums.node, np.arange(count), columns))

    def dot(self, other: Any) -> Any:
        return self @ other if self.ndim and np.ndim(other) else self * other

    def clip(self, min: Any = None, max: Any = None) -> Any:
        clipped: Any = self
        if min is not None:
            clipped = np.maximum(clipped, min)
        if max is not None:
            clipped = np.minimum(clipped, max)
        return clipped

    def any(self, axis: int | None = None) -> Any:
        """For some model or function."""
        return (self != 0).any(axis)

    def all(self, axis: int | None = None) -> Any:
        """For every model or function."""
        return (self != 0).all(axis)

    def argmax(self) -> int:
        return self._first_place(self == self._flattened().max(), "argmax")

    def argmin(self) -> int:
        return self._first_place(self == self._flattened().min(), "argmin")

    def _first_place(self, event: Any, name: str) -> int:
        """The first entry at which the event happens. ``name`` is that of the method, for the error."""
        if not self.node.is_constant:
            raise TypeError(f"a variable has no {name}; {INSTEAD_OF[name]}")
        entries = event._flattened()
        if not (self.node.depends_on_law and self._asked.explores):
            return next(j for j, entry in enumerate(entries) if entry)
        last = len(entries) - 1  # it is not asked about, so that no path is left without a place
        return next((j for j in range(last) if entries[j]), last)

    def _flattened(self) -> Any:
        """A matrix as a vector, row after row. Anything else stays."""
        if not matrices.is_matrix(self.node):
            return self
        return self._same_kind(take_columns(self.node, np.arange(self.node.shape[1]), ENTRIES))


def _plain_index(index: Any) -> Any:
    """One part of an index, with integers or a mask in the place of a quantity."""
    return index._as_index() if isinstance(index, ArrayMethods) else index
