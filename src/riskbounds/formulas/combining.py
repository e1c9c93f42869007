"""One quantity from several, whose axes are matched by name and never by position."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from riskbounds.formulas.axes import ENTRIES, MODELS, Axis, Mismatch
from riskbounds.formulas.exact import Number
from riskbounds.formulas.operations import OPERATIONS, Operation, Span
from riskbounds.formulas.quantity import IN_FLOATS, LARGE, Quantity, quietly
from riskbounds.formulas.tabulated import Tabulated
from riskbounds.support.arrays import Ints

_BLOCK = 2**14
_MULTIPLY, _NEGATIVE, _XLOGY, _ENTROPY = (OPERATIONS[name] for name in ("multiply", "negative", "xlogy", "entr"))
_DIVIDE = OPERATIONS["divide"]
_BASES: dict[Operation | None, int | None] = {OPERATIONS["log"]: None, OPERATIONS["log2"]: 2, OPERATIONS["log10"]: 10}


def as_quantities(given: Sequence[Any]) -> list[Quantity]:
    return [one if type(one) is Quantity else Quantity.of(one) for one in given]


class Aligned:
    """Quantities, with their axes matched by name."""

    def __init__(self, given: Sequence[Any]) -> None:
        self.inputs = as_quantities(given)
        self.rows: Axis | None = None
        self.columns: Axis | None = None
        self._count = 1
        for x in self.inputs:
            if x.rows:
                if self.rows and self.rows is not x.rows:
                    self.inputs = _joined(self.inputs)
                    x = next(one for one in self.inputs if one.rows)
                    self.rows = x.rows
                    break
                self.rows = x.rows
        for x in self.inputs:
            if x.columns:
                named = {self.columns, x.columns} - {None, ENTRIES}
                if self.columns and (len(named) > 1 or self._count != x.shape[-1]):
                    sizes = f"{self._count:,} {self.columns.name} with one over {x.shape[-1]:,} {x.columns.name}"
                    raise Mismatch(f"cannot combine a quantity over {sizes}")
                self.columns, self._count = named.pop() if named else ENTRIES, x.shape[-1]

    def entrywise(self, function: Callable[["Aligned"], Quantity]) -> Quantity:
        """If all the variables are looked up by one index, the function is applied to their tables."""
        if self.rows and self.columns:
            first, *others = (x for x in self.inputs if x.rows)
            if type(first) is Tabulated and all(type(x) is Tabulated and x.index is first.index for x in others):
                tables = Aligned([x.table if type(x) is Tabulated else x for x in self.inputs])
                return Tabulated(function(tables), first.index, self.rows)
        return function(self)

    def _spread(self, x: Quantity, part: Any) -> Any:
        return part[:, None] if self.columns and x.rows and not x.columns else part

    def values(self) -> list[Any]:
        if self.rows and self.columns:
            return [self._spread(x, x.nominal) for x in self.inputs]
        return [x.nominal for x in self.inputs]

    def limits(self) -> list[Span]:
        spans = [(self._spread(x, x.limits[0]), self._spread(x, x.limits[1])) for x in self.inputs]
        return [
            (low, low) if x.limits[0] is x.limits[1] else (low, high)
            for x, (low, high) in zip(self.inputs, spans, strict=True)
        ]

    def enclosure(self, operation: Operation) -> Span:
        spans = self.limits()
        rows = max(len(x.nominal) if x.rows and self.columns else 0 for x in self.inputs)
        if rows * self._count <= LARGE:
            return operation.enclosure(*spans)

        def part(span: Span, block: slice) -> Span:
            low, high = (end[block] if np.ndim(end) == 2 else end for end in span)
            return low, low if span[0] is span[1] else high

        (low, high), step = np.empty((2, rows, self._count)), max(1, _BLOCK // self._count)
        for block in (slice(start, start + step) for start in range(0, rows, step)):
            low[block], high[block] = operation.enclosure(*(part(span, block) for span in spans))
        return low, high

    def exact_at(self, places: Ints) -> list[list[Number]]:
        row, column = np.divmod(places, self._count)
        own = (
            places if x.rows and x.columns else row if x.rows else column if x.columns else 0 * row for x in self.inputs
        )
        return [x.exact_at(at) for x, at in zip(self.inputs, own, strict=True)]


def _joined(inputs: list[Quantity]) -> list[Quantity]:
    parts, *others = {x.rows.parts for x in inputs if x.rows}
    if others or parts is None:
        raise Mismatch("variables of different cells have different samples; take cell.E of each first")
    return parts.joined(inputs)


def apply(operation: Operation, *given: Any) -> Quantity:
    aligned = Aligned(given)
    return aligned.entrywise(lambda own: _applied(operation, own)) if aligned.columns else _applied(operation, aligned)


def _applied(operation: Operation, aligned: Aligned) -> Quantity:
    if (entropy := _as_entropy(operation, *aligned.inputs)) is not None:
        return entropy
    for place in operation.as_written:
        aligned.inputs[place] = aligned.inputs[place].as_written()
    value, in_floats = quietly(operation.on_floats, *aligned.values()), IN_FLOATS.get()

    def limits() -> Span:
        """In floating point only estimates have limits, and nothing is rounded outwards."""
        if not in_floats:
            return aligned.enclosure(operation)
        return operation.image(*aligned.limits()) if any(x.estimated for x in aligned.inputs) else (value, value)

    found = Quantity(
        value,
        limits,
        lambda: operation.image(*(x.range for x in aligned.inputs)),
        lambda at: list(map(operation.on_numbers, *aligned.exact_at(at))),
        aligned.rows,
        aligned.columns,
        aligned.inputs,
    )
    found.operation = operation
    return found


def _as_entropy(operation: Operation, *inputs: Quantity) -> Quantity | None:
    """±x log x and x log(x/y), by entropies. As a product each has no value at 0, and no limits near 0."""
    if operation is _XLOGY and inputs[0] is inputs[1]:
        return -apply(_ENTROPY, inputs[0])
    for factor, logarithm in (inputs, inputs[::-1]) if operation is _MULTIPLY else ():
        if logarithm.operation in _BASES and logarithm.operands:
            negated = factor.operation is _NEGATIVE and factor.operands
            if (x := logarithm.operands[0]) is (factor.operands[0] if negated else factor):
                entropy, base = apply(_ENTROPY, x), _BASES[logarithm.operation]
                return (entropy if negated else -entropy) / (np.log(Quantity.of(base)) if base else 1)
            if x.operation is _DIVIDE and x.operands and x.operands[0] is factor:
                found, base = -apply(_ENTROPY, factor) - apply(_XLOGY, *x.operands), _BASES[logarithm.operation]
                return found / np.log(Quantity.of(base)) if base else found
    return None


def stack(parts: Sequence[Quantity], columns: Axis = MODELS) -> Quantity:
    """One quantity from one for each model."""
    parts = (aligned := Aligned(parts)).inputs
    if aligned.columns:
        raise Mismatch(f"cannot combine a quantity over {aligned.columns.name} with a list")

    def joined(arrays: Any) -> Any:
        return np.stack(np.broadcast_arrays(*arrays), axis=-1)

    def exact_values(at: Ints) -> list[Number]:
        (row, column), found = np.divmod(at, len(parts)), np.empty(len(at), dtype=object)
        for j in np.unique(column):
            found[column == j] = parts[j].exact_at(row[column == j] * bool(parts[j].rows))
        return found.tolist()

    return Quantity(
        joined(x.nominal for x in parts),
        lambda: (joined(x.limits[0] for x in parts), joined(x.limits[1] for x in parts)),
        lambda: (joined(x.range[0] for x in parts), joined(x.range[1] for x in parts)),
        exact_values,
        aligned.rows,
        columns,
        parts,
        step=("stack",),
    )
