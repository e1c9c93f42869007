"""Nodes that take some entries of another, and the alignment of operands, whose axes are matched by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from riskbounds.formulas.axes import COPIES, ENTRIES, Axis, Mismatch, Pairs, pairs
from riskbounds.formulas.nodes import Index, Node, node
from riskbounds.support.arrays import Ints

_BLOCK = 2**15


def take(x: Node, index: Index, rows: Axis | None, columns: Axis | None) -> Node:
    """The entries at an index, which run over these axes."""
    height, width = (x.shape[0], 1) if index.rows is None else index.rows.shape
    other_height, other_width = (1, x.shape[1]) if index.columns is None else index.columns.shape
    shape = other_height if height == 1 else height, other_width if width == 1 else width
    return node("take", (x,), index, rows, columns, shape)


def take_columns(x: Node, places: Any, columns: Axis | None) -> Node:
    """The same columns on every sample. Without an axis, ``places`` is one number."""
    return take(x, Index(None, np.asarray(places, np.int64).reshape(1, -1)), x.rows, columns)


def take_rows(x: Node, places: Any, rows: Axis | None) -> Node:
    """Some samples, with all their columns. Without an axis, ``places`` is one number."""
    taken = take(x, Index(np.asarray(places).reshape(-1, 1), None), rows, x.columns)
    return replace(taken, sums_to_one=True) if x.sums_to_one else taken


def take_by_sample(x: Node, places: Ints, rows: Axis, columns: Axis | None = None) -> Node:
    """On each sample, its own entry or entries of a list of constants."""
    return take(x, Index(None, places.reshape(len(places), -1)), rows, columns)


def lookup(values: Node, index: Ints, rows: Axis) -> Node:
    """A variable that takes few values in each column: ``values[index[i, j], j]``, of which each occurs.

    Arithmetic with constants is done on those values, so it costs nothing for each sample.
    """
    return node("lookup", (values,), Index(index, None), rows, values.columns, index.shape)


def folded(function: np.ufunc, values: Any, index: Ints) -> Any:
    """The sum or an extreme over the columns of a ``lookup`` with these values, without writing it out.

    The samples are taken in blocks, so that the steps stay within the processor's cache.
    """
    if len(index) > _BLOCK:
        result = np.empty((*values.shape[:-2], len(index), 1), values.dtype)
        for start in range(0, len(index), _BLOCK):
            block = slice(start, start + _BLOCK)
            result[..., block, :] = folded(function, values, index[block])
        return result
    result = values[..., 0].take(index[:, 0], axis=-1)
    for column in range(1, index.shape[1]):
        function(result, values[..., column].take(index[:, column], axis=-1), out=result)
    return result[..., None]


def flat_places(x: Node, places: Ints) -> Ints:
    """For some flattened places of a ``take`` or a ``lookup``, those of its operand."""
    index = x.detail
    _, width = x.operands[0].shape
    row, column = np.divmod(places, x.shape[1])
    if index.rows is None:
        source_row = row * (x.operands[0].shape[0] > 1)
    else:
        source_row = np.broadcast_to(index.rows, x.shape)[row, column].astype(np.int64)
    if index.columns is None:
        return source_row * width + column * (width > 1)
    return source_row * width + np.broadcast_to(index.columns, x.shape)[row, column]


def taken(values: Any, index: Index) -> Any:
    """The same on an array whose last two axes are a grid."""
    rows, columns = index
    if rows is None and columns is not None and len(columns) == 1:
        return values[..., columns[0]]
    if rows is None and values.shape[-2] == 1:
        return values[..., 0, columns]
    if columns is None and rows is not None and rows.shape[1] == 1:
        return values[..., rows[:, 0], :]
    rows = np.arange(values.shape[-2])[:, None] if rows is None else rows
    return values[..., rows, np.arange(values.shape[-1]) if columns is None else columns]


@dataclass(slots=True)
class Aligned:
    """Operands that can be broadcast together, with the axes and the shape of their result."""

    operands: Sequence[Node]
    rows: Axis | None
    columns: Axis | None
    shape: tuple[int, int]

    def node(self, kind: str, detail: Any = None, dropping: int = 0) -> Node:
        """The node of this kind on these operands."""
        return node(kind, self.operands, detail, self.rows, self.columns, self.shape, 0, dropping)


def aligned(operands: Sequence[Node]) -> Aligned:
    """Samples are never matched with models, nor models with outcomes, however equal their numbers are."""
    rows = None
    columns = None
    height = 1
    width = 1
    for x in operands:
        if x.rows is not None:
            if rows is not None and x.rows is not rows:
                return aligned(_on_joint_samples(operands))
            rows, height = x.rows, x.shape[0]
        if x.columns is None:
            continue
        if columns is None:
            columns, width = x.columns, x.shape[1]
        elif x.columns is not columns and (isinstance(x.columns, Pairs) or isinstance(columns, Pairs)):
            return aligned(_as_equal_matrices(operands))
        elif width != x.shape[1] or (x.columns is not columns and ENTRIES not in (x.columns, columns)):
            sizes = f"{width:,} {columns.name} with one over {x.shape[1]:,} {x.columns.name}"
            raise Mismatch(f"cannot combine a quantity over {sizes}")
        elif columns is ENTRIES:
            columns = x.columns
    return Aligned(operands, rows, columns, (height, width))


def entrywise(operands: Sequence[Node], build: Callable[[Aligned, Any], Node], detail: Any) -> Node:
    """The node that ``build`` makes of the aligned operands and the detail.

    If all the variables are looked up by one index, it is built on their few values.
    """
    together = aligned(operands)
    if together.rows is not None and together.columns is not None:
        first, *others = (x for x in together.operands if x.rows is not None)
        if first.kind == "lookup" and all(x.kind == "lookup" and x.detail.rows is first.detail.rows for x in others):
            values = [x.operands[0] if x.rows is not None else x for x in together.operands]
            return lookup(build(aligned(values), detail), first.detail.rows, together.rows)
    return build(together, detail)


def _on_joint_samples(operands: Sequence[Node]) -> list[Node]:
    """Bring variables of independent parts onto one axis. Those of unrelated cells are refused."""
    parts, *others = {x.rows.parts for x in operands if x.rows}
    if others or parts is None:
        raise Mismatch("variables of different cells have different samples; take cell.E of each first")
    return parts.joined(operands)


# Matrices


def grid_of(matrix: Node) -> Ints:
    """The column of the node that holds each entry of the matrix."""
    assert isinstance(matrix.columns, Pairs)
    return np.arange(matrix.shape[1]).reshape(matrix.columns.shape)


def as_matrix(x: Node, places: Ints, axes: tuple[Axis, Axis]) -> Node:
    """The matrix whose entries are these columns of x."""
    return take_columns(x, places, pairs(axes, places.shape))


def transposed(matrix: Node) -> Node:
    assert isinstance(matrix.columns, Pairs)
    first, second = matrix.columns.axes
    return as_matrix(matrix, grid_of(matrix).T, (second, first))


def as_line(x: Node, upright: bool) -> Node:
    """A vector as a matrix of one column, or of one row."""
    places = np.arange(x.shape[1])
    axis = x.columns or ENTRIES
    if upright:
        return as_matrix(x, places[:, None], (axis, COPIES))
    return as_matrix(x, places[None], (COPIES, axis))


def _as_equal_matrices(operands: Sequence[Node]) -> list[Node]:
    """Matrices are broadcast as in NumPy. A vector runs along the axis of its name, and else along the rows."""
    leading = next(x.columns for x in operands if isinstance(x.columns, Pairs))
    matrices = [_beside(x, leading) for x in operands]
    layouts = [x.columns for x in matrices if isinstance(x.columns, Pairs)]
    try:
        shape = np.broadcast_shapes(*(layout.shape for layout in layouts))
    except ValueError:
        raise Mismatch(f"cannot combine the shapes {' and '.join(str(layout.shape) for layout in layouts)}") from None
    common = pairs((_common_axis(layouts, 0), _common_axis(layouts, 1)), shape)
    return [take_columns(x, np.broadcast_to(grid_of(x), shape), common) if x.columns else x for x in matrices]


def _beside(x: Node, leading: Pairs) -> Node:
    """An operand as a matrix that lies as the leading one does. A single number stays."""
    first, second = leading.axes
    if x.columns is None:
        return x
    if isinstance(x.columns, Pairs):
        are_named = first is not second and not {COPIES, ENTRIES} & {first, second}
        return transposed(x) if are_named and x.columns.axes == (second, first) else x
    fits_a_row = second in (x.columns, COPIES) or (second is ENTRIES and leading.shape[1] == x.shape[1])
    return as_line(x, upright=x.columns is first and first is not ENTRIES and not fits_a_row)


def _common_axis(layouts: list[Pairs], place: int) -> Axis:
    """The name that the matrices agree on for their first or second axis."""
    named = {layout.axes[place] for layout in layouts} - {ENTRIES, COPIES}
    if len(named) > 1:
        raise Mismatch(f"cannot combine {' with '.join(sorted(axis.name for axis in named))} in a matrix")
    return named.pop() if named else ENTRIES
