"""Matrices of quantities, such as the loss of each function on each outcome, and products with them."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from riskbounds.formulas import exact
from riskbounds.formulas.axes import ENTRIES, Axis, Mismatch
from riskbounds.formulas.combining import as_quantities, stack
from riskbounds.formulas.events import Event, is_event
from riskbounds.formulas.operations import OPERATIONS, TINY, ULP, Span
from riskbounds.formulas.quantity import Quantity
from riskbounds.support.arrays import Ints

_REPEATED = Axis("copies")


class Matrix(NDArrayOperatorsMixin):
    """``flat`` is a quantity or an event over all entries, row after row. Its two axes are matched by name."""

    takes_over = True

    def __init__(self, flat: Any, axes: tuple[Axis, Axis], shape: tuple[int, int]) -> None:
        self.flat, self.axes, self.shape = flat, axes, shape

    @classmethod
    def of(cls, given: Any) -> "Matrix":
        if isinstance(given, Matrix):
            return given
        array = np.asarray(given)
        return cls(Quantity.of(array.ravel()), (ENTRIES, ENTRIES), array.shape)

    @classmethod
    def of_line(cls, x: Quantity, upright: bool) -> "Matrix":
        """One column, or one row, which is repeated to fit another operand."""
        flat, shape = x.taken((..., np.arange(len(x))), x.rows, ENTRIES, lambda: x.range), (len(x), 1)
        axes = x.columns or ENTRIES, _REPEATED
        return cls(flat, axes, shape) if upright else cls(flat, axes[::-1], shape[::-1])

    @property
    def T(self) -> "Matrix":
        return Matrix(self.flat[self._places.T.ravel()], self.axes[::-1], self.shape[::-1])

    @property
    def _places(self) -> Ints:
        return np.arange(self.shape[0] * self.shape[1]).reshape(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        places = self._places[index]
        if places.ndim == 2:
            return Matrix(self.flat[places.ravel()], self.axes, places.shape)
        one_column = isinstance(index, tuple) and len(index) == 2 and isinstance(index[1], int | np.integer)
        return self._line(places, self.axes[not one_column]) if places.ndim else self.flat[places]

    def _line(self, places: Ints, axis: Axis) -> Any:
        flat = Quantity.of(self.flat)
        found = flat.taken((..., places), flat.rows, axis, lambda: flat.range_at(places))
        return Event(found) if isinstance(self.flat, Event) else found

    def sum(self, axis: int | None = None) -> Any:
        return self._reduced("sum", axis)

    def mean(self, axis: int | None = None) -> Any:
        return self.sum(axis) / (self._places.size if axis is None else self.shape[axis])

    def max(self, axis: int | None = None) -> Any:
        return self._reduced("max", axis)

    def min(self, axis: int | None = None) -> Any:
        return self._reduced("min", axis)

    def any(self, axis: int | None = None) -> Event:
        return Event(self.max(axis))

    def all(self, axis: int | None = None) -> Event:
        return Event(self.min(axis))

    def _reduced(self, name: str, axis: int | None) -> Any:
        flat = Quantity.of(self.flat)
        if axis is None:
            return getattr(flat, name)()
        lines = np.moveaxis(self._places, axis, 1)
        return stack([getattr(flat[line], name)() for line in lines], self.axes[1 - axis % 2])

    def _entrywise(self, function: Callable[..., Any], given: Any, options: Any) -> "Matrix":
        """Matrices are broadcast as in NumPy. A quantity runs along the axis of its name, and else along the rows."""
        operands = list(map(self._as_matrix, given))
        matrices = [one for one in operands if isinstance(one, Matrix)]
        try:
            height, width = np.broadcast_shapes(*(one.shape for one in matrices))
        except ValueError:
            raise Mismatch(f"cannot combine the shapes {' and '.join(str(one.shape) for one in matrices)}") from None
        axes = [{one.axes[i] for one in matrices} - {ENTRIES, _REPEATED} or {ENTRIES} for i in (0, 1)]
        if clash := [own for own in axes if len(own) > 1]:
            raise Mismatch(f"cannot combine {' with '.join(sorted(axis.name for axis in clash[0]))} in a matrix")
        flat = (one._repeated((height, width)) if isinstance(one, Matrix) else one for one in operands)
        return Matrix(function(*flat, **options), (axes[0].pop(), axes[1].pop()), (height, width))

    def _as_matrix(self, given: Any) -> Any:
        """A single number is left as it is."""
        if isinstance(given, Matrix):
            return given.T if given.axes == self.axes[::-1] != self.axes and _REPEATED not in self.axes else given
        if given is None or not (
            (isinstance(given, np.ndarray) and given.ndim == 2) or (x := Quantity.of(given)).columns
        ):
            return given
        if isinstance(given, np.ndarray) and given.ndim == 2:
            found = Matrix.of(given)
        else:
            found = Matrix.of_line(
                x, upright=x.columns is self.axes[0] is not ENTRIES and self.axes[1] not in (x.columns, _REPEATED)
            )
        return Matrix(Event(found.flat), found.axes, found.shape) if is_event(given) else found

    def _repeated(self, shape: tuple[int, int]) -> Any:
        return self.flat if shape == self.shape else self._line(np.broadcast_to(self._places, shape).ravel(), ENTRIES)

    def _require_rows(self, x: Quantity) -> None:
        own, count = self.axes[0], self.shape[0]
        if len(x) != count or not (x.columns is own or ENTRIES in (x.columns, own)):
            raise Mismatch(f"cannot combine {count:,} {own.name} of a matrix with {len(x):,} {x.columns.name}")  # type: ignore[union-attr]

    def __array_ufunc__(self, function: np.ufunc, method: str, *given: Any, out: Any = None, **options: Any) -> Any:
        if function is np.matmul:
            return matmul(*given)
        return self._entrywise(getattr(function, method), given, options)

    def __array_function__(self, function: Callable[..., Any], types: Any, given: Any, options: Any) -> Any:
        if (name := function.__name__.replace("amax", "max").replace("amin", "min")) == "dot":
            return matmul(*given)
        if name in ("sum", "mean", "max", "min", "any", "all"):
            return getattr(self, name)(*given[1:], **options)
        if name not in ("where", "clip"):
            raise TypeError(f"np.{name} has no rigorous version for a cell's matrix; write it with @, sum, max or min")
        return self._entrywise(function, given, options)

    def __array__(self, *_: Any, **__: Any) -> Any:
        if (flat := Quantity.of(self.flat)).rows or flat.estimated or flat.over_laws:
            raise TypeError("only a matrix of constants is an array")
        return flat.nominal.reshape(self.shape).astype(bool if isinstance(self.flat, Event) else float)

    def __bool__(self) -> bool:
        raise TypeError("a matrix has no truth value; write .any() or .all()")

    def __repr__(self) -> str:
        if not ((flat := Quantity.of(self.flat)).rows or flat.estimated or flat.over_laws):
            return repr(np.asarray(self))
        return f"<a matrix of {self.shape[0]:,} {self.axes[0].name} × {self.shape[1]:,} {self.axes[1].name}>"


def matmul(a: Any, b: Any) -> Any:
    """A mean under a law, such as ``pn @ y``, lies within the range of what is averaged."""
    first, second = (isinstance(x, Matrix) or (isinstance(x, np.ndarray | list) and np.ndim(x) == 2) for x in (a, b))
    if first and second:
        a, b = Matrix.of(a), Matrix.of(b)
        lines = [matmul(line, b) for line in a]
        return Matrix(stack([x for line in lines for x in line], ENTRIES), (a.axes[0], b.axes[1]), (len(a), b.shape[1]))
    if first or second:
        x, matrix = (Quantity.of(b), Matrix.of(a).T) if first else (Quantity.of(a), Matrix.of(b))
        matrix._require_rows(x)
        found, flat = _times(x, matrix), Quantity.of(matrix.flat)

        def ends() -> Span:
            low, high = (np.broadcast_to(end, len(flat)).reshape(matrix.shape) for end in flat.range)
            return low.min(axis=0), high.max(axis=0)

        return found.ranged(ends) if x.sums_to_one else found
    x, y = as_quantities([a, b])
    found, other = (x * y).sum(), y if x.sums_to_one else x
    return found.ranged(lambda: other.spread) if x.sums_to_one or y.sums_to_one else found


def _times(x: Quantity, matrix: Matrix) -> Quantity:
    """x @ matrix. Finite constants are multiplied at once, and anything else one column at a time."""
    flat, (count, width) = Quantity.of(matrix.flat), matrix.shape
    if (
        flat.rows
        or flat.over_laws
        or x.over_laws
        or not (np.isfinite(flat.nominal).all() and np.isfinite(x.nominal).all())
    ):
        lines = (matrix._line(line, x.columns or ENTRIES) for line in matrix._places.T)
        return stack([(x * line).sum() for line in lines], matrix.axes[1])
    W = flat.nominal.reshape(count, width)
    value = x.nominal @ W

    def limits() -> Span:
        own, other = (np.maximum(y.limits[1] - y.nominal, y.nominal - y.limits[0]) for y in (x, flat))
        other = other.reshape(W.shape)
        error = own @ (abs(W) + other) + abs(x.nominal) @ (other + ULP * (count + 2) * abs(W))
        error = error * (1 + ULP * (count + 4)) + TINY
        return value - error, value + error

    def span() -> Span:
        own = [np.broadcast_to(end, count)[:, None] for end in x.range]
        other = [np.broadcast_to(end, len(flat)).reshape(W.shape) for end in flat.range]
        low, high = OPERATIONS["multiply"].image((own[0], own[1]), (other[0], other[1]))
        return low.sum(axis=0), high.sum(axis=0)

    def exact_values(at: Ints) -> list[exact.Number]:
        inner = np.arange(count)
        pairs = ((x.exact_at(i * count + inner), flat.exact_at(inner * width + j)) for i, j in np.c_[divmod(at, width)])
        return [exact.total(map(exact.multiply, *pair)) for pair in pairs]

    return Quantity(value, limits, span, exact_values, x.rows, matrix.axes[1], [x, flat], step=("product",))
