"""The leaves of a formula: users' numbers, tables over the samples, estimates, and the masses of the law."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq

from riskbounds.formulas import exact
from riskbounds.formulas.axes import ENTRIES, OUTCOMES, Axis, pairs
from riskbounds.formulas.exact import Number
from riskbounds.formulas.nodes import (
    ESTIMATE,
    FLOAT,
    LAW,
    REPLICATES,
    SAMPLES,
    STATISTIC,
    Free,
    Node,
    NoFloat,
    Table,
    node,
)
from riskbounds.formulas.operations import INF, Span
from riskbounds.formulas.user_floats import is_exact, read, read_limits
from riskbounds.support.arrays import Ints

ANYWHERE = (-INF, INF)
_FLOATS = (float, np.floating)
_PLAIN_NUMBERS = (int, *_FLOATS)


def table(
    floats: Any,
    limits: Span | Callable[[], Span] | None,
    range: Span | None = ANYWHERE,
    exact: Callable[[Ints, Any], Sequence[Number]] | None = None,
    rows: Axis | None = None,
    columns: Axis | None = None,
    rests_on: int = 0,
    is_whole: bool = False,
) -> Node:
    """The arrays have an axis for each of ``rows`` and ``columns`` that is given. ``Table`` explains the rest."""
    floats = np.asarray(floats)
    shape = (floats.shape[0] if rows else 1, floats.shape[-1] if columns else 1)
    ends = limits if limits is None or callable(limits) else lambda: limits
    detail = Table(floats.reshape(shape), ends, exact, range, is_whole)
    return node("table", (), detail, rows, columns, shape, rests_on)


def whole(values: Any, range: Span | None, rows: Axis | None = None, columns: Axis | None = None) -> Node:
    """Whole numbers that floats hold exactly."""
    floats = np.asarray(values, np.float64)

    def numbers(places: Ints, _: Any) -> list[Number]:
        return [fmpq(int(x)) for x in floats.flat[places]]

    return table(floats, None, range, numbers, rows, columns, is_whole=True)


def exactly(number: Number, range: Span | None = None, rests_on: int = 0) -> Node:
    """One exact number."""
    value = np.float64(exact.to_float(number))
    return table(value, lambda: exact.limits_of(number), range, lambda *_: [number], rests_on=rests_on)


def approximately(
    values: Any,
    error: Any,
    range: Span | None,
    rows: Axis | None = None,
    columns: Axis | None = None,
    rests_on: int = 0,
) -> Node:
    """Floats that are off by this error at most. Nothing more is known of them."""
    return table(values, lambda: (values - error, values + error), range, None, rows, columns, rests_on)


def masses(count: int, value: Node | None = None) -> Node:
    """The parameter that stands for the law on so many outcomes. In a check it has a table as its value."""
    return node("masses", (), value, None, OUTCOMES, (1, count), LAW)


def parameter(free: Free, outcomes: int | None = None) -> Node:
    """One number that is left open, or one for each of so many outcomes."""
    return node("parameter", (), free, None, OUTCOMES if outcomes else None, (1, outcomes or 1), LAW)


def value_of_masses(masses: Node) -> Node:
    """Their table on one law."""
    if masses.detail is None:
        raise NoFloat("what depends on the law has no one value over all laws")
    return masses.detail


def interval(value: Any, limits: Span, range: Span, columns: Axis | None = None) -> Node:
    """A confidence interval that has been worked out."""
    return table(value, limits, range, None, None, columns, SAMPLES | ESTIMATE)


def estimate(make: Callable[[], Node], of: Sequence[Node], like: Node | None = None, by_column: bool = False) -> Node:
    """The table that ``make`` works out, once it is needed, from variables on replicates.

    It is one number, or one for each column of the first variable, or has all the axes of ``like``.
    """
    rows = None
    columns = None
    shape = (1, 1)
    if like is not None:
        rows = like.rows
        columns = like.columns
        shape = like.shape
    elif by_column:
        columns = of[0].columns
        shape = (1, of[0].shape[1])
    return node("estimate", of, make, rows, columns, shape, SAMPLES | ESTIMATE, REPLICATES | FLOAT | STATISTIC)


def number(given: Any) -> Node:
    """A user's int, float, fraction or decimal."""
    if isinstance(given, int) and abs(given) < 2**53:
        return _integer(int(given))
    if isinstance(given, _FLOATS):
        return _users_floats(given, np.float64(given), None)
    return exactly(read(given))


def is_number(given: Any) -> bool:
    """Whether ``number`` takes it."""
    return isinstance(given, _PLAIN_NUMBERS) or is_exact(given)


@lru_cache(maxsize=1024)
def _integer(value: int) -> Node:
    """An integer is exact, so all its uses may share one leaf."""
    return whole(value, None)


def array(values: Any, columns: Axis | None = None) -> Node:
    """A user's vector or matrix of integers, truth values or floats. It is copied."""
    values = np.array(values)
    if values.ndim == 2:
        columns = pairs((ENTRIES, ENTRIES), values.shape)
        values = values.ravel()
    floats = values.astype(np.float64)
    columns = columns or ENTRIES
    if values.dtype.kind == "f":
        return _users_floats(values, floats, columns)
    if (abs(floats) < 2**53).all():
        return whole(floats, None, None, columns)

    def numbers(places: Ints, _: Any) -> list[Number]:
        return list(map(read, values[places]))

    return table(floats, lambda: read_limits(floats), None, numbers, None, columns)


def _users_floats(originals: Any, floats: Any, columns: Axis | None) -> Node:
    """``originals`` keeps their precision."""

    def numbers(places: Ints, evaluator: Any) -> list[Number]:
        entries = [originals] if columns is None else originals[places]
        return [read(entry, evaluator.reading.last_digit) for entry in entries]

    return table(floats, lambda: read_limits(originals), None, numbers, None, columns, FLOAT)


def is_users_float(x: Node) -> bool:
    """Whether it is a float, or an array of them, that stands in a claim."""
    return x.kind == "table" and x.rests_on == FLOAT
