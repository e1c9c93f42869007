"""Indices, sums and products of vectors and matrices, such as the loss of each function on each outcome.

A matrix is a node whose columns are ``Pairs``: its entries, row after row.
"""

from typing import Any

import numpy as np

from riskbounds.formulas.axes import ENTRIES, Mismatch, Pairs, pairs
from riskbounds.formulas.build import apply, ranged, reduced, stack
from riskbounds.formulas.nodes import Node, node
from riskbounds.formulas.operations import Span
from riskbounds.formulas.selecting import as_line, as_matrix, grid_of, take_columns, transposed


def is_matrix(x: Node) -> bool:
    return isinstance(x.columns, Pairs)


def indexed(x: Node, index: Any) -> Node:
    """``x[index]``, over the columns or over both axes of a matrix. Samples have no numbers."""
    if isinstance(x.columns, Pairs):
        return _of_matrix(x, x.columns, index)
    assert x.columns
    if isinstance(index, tuple) and len(index) == 2 and index[0] is None and index[1] == slice(None):
        return as_line(x, upright=False)
    if isinstance(index, tuple) and len(index) == 2 and index[1] is None and index[0] == slice(None):
        return as_line(x, upright=True)
    places = None if isinstance(index, tuple) else np.arange(x.shape[1])[index]
    if places is None or np.ndim(places) > 1:
        raise TypeError(f"one index, over the {x.columns.name}; samples have no numbers")
    return take_columns(x, places, x.columns if np.ndim(places) else None)


def _of_matrix(matrix: Node, layout: Pairs, index: Any) -> Node:
    """``matrix[index]``. A row or a column keeps the name of the axis that it runs along."""
    places = grid_of(matrix)[index]
    if places.ndim > 2:
        raise TypeError("an index of a matrix may give at most two axes")
    if places.ndim == 2:
        return as_matrix(matrix, places, layout.axes)
    is_one_column = isinstance(index, tuple) and len(index) == 2 and isinstance(index[1], int | np.integer)
    axis = layout.axes[0] if is_one_column else layout.axes[1]
    return take_columns(matrix, places, axis if places.ndim else None)


def reduced_along(kind: str, matrix: Node, axis: int) -> Node:
    """The ``sum``, ``max`` or ``min`` of each row or of each column."""
    assert isinstance(matrix.columns, Pairs)
    lines = np.moveaxis(grid_of(matrix), axis, 1)
    results = [reduced(kind, take_columns(matrix, line, ENTRIES)) for line in lines]
    return stack(results, matrix.columns.axes[1 - axis % 2])


def matmul(a: Node, b: Node) -> Node:
    """``a @ b``. A mean under weights that sum to 1, such as ``pn @ y``, lies within the range of what is averaged."""
    if isinstance(a.columns, Pairs) and isinstance(b.columns, Pairs):
        return _of_two_matrices(a, a.columns, b, b.columns)
    if is_matrix(a) or is_matrix(b):
        vector, matrix = (b, transposed(a)) if is_matrix(a) else (a, b)
        product = _times(vector, matrix)
        if vector.sums_to_one:
            return ranged(product, lambda ranges: ranges_by_column(ranges, matrix))
        return product
    if a.columns is None and b.columns is None:
        raise TypeError("@ runs over a whole list of models, or over functions or outcomes")
    total = reduced("sum", apply("multiply", a, b))
    if not (a.sums_to_one or b.sums_to_one):
        return total
    averaged = b if a.sums_to_one else a
    return ranged(total, lambda ranges: ranges.spread(averaged))


def _of_two_matrices(a: Node, first: Pairs, b: Node, second: Pairs) -> Node:
    """Their product, one row of the first at a time."""
    rows = [matmul(indexed(a, i), b) for i in range(first.shape[0])]
    entries = [indexed(row, j) for row in rows for j in range(second.shape[1])]
    axes = first.axes[0], second.axes[1]
    shape = first.shape[0], second.shape[1]
    return stack(entries, pairs(axes, shape))


def ranges_by_column(ranges: Any, matrix: Node) -> Span:
    """Where the entries of each column of a matrix lie."""
    low, high = ranges.each_column(matrix)
    entries = grid_of(matrix)
    return low[entries].min(axis=0), high[entries].max(axis=0)


def _times(vector: Node, matrix: Node) -> Node:
    """A matrix of constants is multiplied at once, and a matrix of variables one column at a time."""
    assert isinstance(matrix.columns, Pairs)
    inner, outer = matrix.columns.axes
    count, width = matrix.columns.shape
    if vector.columns is None:
        raise TypeError("@ runs over a whole list of models, or over functions or outcomes")
    if vector.shape[1] != count or not (vector.columns is inner or ENTRIES in (vector.columns, inner)):
        sizes = f"{count:,} {inner.name} of a matrix with {vector.shape[1]:,} {vector.columns.name}"
        raise Mismatch(f"cannot combine {sizes}")
    if matrix.rows is not None:
        return by_columns(vector, matrix)
    return node("product", (vector, matrix), None, vector.rows, outer, (vector.shape[0], width))


def by_columns(vector: Node, matrix: Node) -> Node:
    """A product, as the sums that it stands for."""
    assert isinstance(matrix.columns, Pairs)
    columns = [take_columns(matrix, line, vector.columns) for line in grid_of(matrix).T]
    return stack([reduced("sum", apply("multiply", vector, column)) for column in columns], matrix.columns.axes[1])
