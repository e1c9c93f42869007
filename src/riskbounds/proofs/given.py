"""The numbers of a proof file that its checker cannot compute: users' tables, and values of special functions."""

from fractions import Fraction
from itertools import count
from math import isfinite
from typing import Any

import numpy as np
from flint import fmpq

from riskbounds.formulas import build, exact
from riskbounds.formulas.nodes import STATISTIC, Node
from riskbounds.formulas.on_law import Rigorous
from riskbounds.formulas.operations import INF, ULP, Operation
from riskbounds.formulas.precision import PRECISIONS, working_precision

Entry = str | list[str]
"""An exact number, or the two ends of an interval."""


def written(value: float) -> str:
    """A float as the fraction that it is."""
    return str(Fraction(value)) if isfinite(value) else str(value)


def _entry(number: exact.Number, low: float, high: float) -> Entry:
    """``low`` and ``high`` are its enclosure, which may be narrower than its ball."""
    if type(number) is fmpq or type(number) is float:
        return str(number)
    least, most = exact.limits_of(number)
    return [written(float(np.fmax(low, least))), written(float(np.fmin(high, most)))]


class Given:
    """Those of one result. No table gets one of the ``reserved`` names."""

    def __init__(self, reserved: set[str]) -> None:
        self._reserved = reserved
        self._evaluator = Rigorous()
        self._tables: list[dict[str, Any]] = []
        self._functions: dict[str, dict[str, list[Entry]]] = {}

    def content(self, steps: list[dict[str, Any]]) -> dict[str, Any]:
        """The tables and functions that these steps use. The steps get their new places."""
        functions = [{"name": name, "rows": list(rows.values())} for name, rows in self._functions.items()]
        content = {}
        for operation, key, listed in (("table", "tables", self._tables), ("given", "functions", functions)):
            places: dict[int, int] = {}
            for step in steps:
                if step["op"] == operation:
                    step[operation] = places.setdefault(step[operation], len(places))
            content[key] = [listed[place] for place in places]
        return content

    def floats(self, x: Node) -> Any:
        return self._evaluator.floats(x)

    def entries(self, x: Node, in_event: bool) -> list[list[Entry]]:
        """The grid of a node that does not depend on the law."""
        if in_event and x.rests_on & STATISTIC:
            x = build.as_written(x)
        enclosures = self._evaluator.enclosures
        _, low, high = (np.broadcast_to(grid, x.shape).ravel().tolist() for grid in enclosures(x))
        entries = list(map(_entry, enclosures.exact.all(x), low, high))
        width = x.shape[1]
        return [entries[start : start + width] for start in range(0, len(entries), width)]

    def has_exact_value(self, x: Node) -> bool:
        """Whether it does not depend on the law, and is rational somewhere."""
        return not x.depends_on_law and any(type(number) is fmpq for number in self._evaluator.numbers(x))

    def is_rational(self, x: Node) -> bool:
        """Whether it does not depend on the law, and is rational everywhere."""
        return not x.depends_on_law and all(type(number) is fmpq for number in self._evaluator.numbers(x))

    def table(self, name: str, values: list[Entry], sample: int | None, is_ordered: bool) -> int:
        """The place of a new table, unless the same exact one is there. A name that is taken gets a number."""
        table = {"name": name, "sample": sample, "ordered": is_ordered, "values": values}
        if table in self._tables and (sample is None or all(isinstance(value, str) for value in values)):
            return self._tables.index(table)
        taken = {other["name"] for other in self._tables} | self._reserved
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
        self._tables.append(table | {"name": next(name for name in names if name not in taken)})
        return len(self._tables) - 1

    def function(self, x: Node, in_event: bool) -> int:
        """The place of the table of the function that x applies, to which x's entries are added."""
        rows = self._functions.setdefault(x.detail.name, {})
        if not x.depends_on_law:
            grids = [self.entries(operand, in_event) for operand in x.operands]
            for i, j in np.ndindex(x.shape):
                arguments = [grid[i % len(grid)][j % len(grid[0])] for grid in grids]
                if repr(arguments) not in rows:
                    box = list(map(_widened, arguments))
                    rows[repr(arguments)] = [*box, _value_on(x.detail, box)]
        return list(self._functions).index(x.detail.name)


def _as_float(end: str) -> float:
    return float(end if end.endswith(("inf", "nan")) else Fraction(end))


def _widened(argument: Entry) -> Entry:
    """The checker's own interval for an argument must fit within that of the table."""
    if isinstance(argument, str):
        return argument
    low, high = map(_as_float, argument)
    margin = high - low + 4 * ULP * max(abs(low), abs(high)) if isfinite(high - low) else 0
    return [written(low - margin), written(high + margin)]


def _value_on(operation: Operation, box: list[Entry]) -> Entry:
    """It holds the function's value at all arguments in the box."""
    numbers = []
    for argument in box:
        if isinstance(argument, list):
            numbers.append(exact.between(*map(_as_float, argument)))
        else:
            numbers.append(float(argument) if argument.endswith(("inf", "nan")) else fmpq(argument))
    with working_precision(PRECISIONS[0]), np.errstate(all="ignore"):
        return _entry(operation.on_numbers(*numbers), -INF, INF)
