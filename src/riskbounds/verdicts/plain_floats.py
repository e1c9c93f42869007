"""Notice where a claim's own arithmetic in plain floats has magnified the rounding of a constant.

``scipy.stats.norm.ppf(1 - cell.best_risk)`` takes a constant as the nearest float. If the risk is 10⁻¹², that rounding
moves the result in its sixth digit, and nothing in the float that comes back shows it. So a claim that computes floats
is run again with the constants rounded the other ways. That may withdraw a verdict, but it bounds nothing.
"""

from collections.abc import Callable, Collection, Iterator
from math import log
from typing import TypeVar

import numpy as np

from riskbounds.formulas.events import Comparison
from riskbounds.formulas.floats import noting_floats, read_limits, written
from riskbounds.formulas.known import rounded_towards
from riskbounds.verdicts.judge import Row, verdict

T = TypeVar("T")

_COMPUTED = 1e-13
"""Limits that are further apart than this, relatively, show that a computed float may have entered a side."""
_EACH_POINT = 1e-15
"""The relative error, for each n log n, of a formula in logarithms of factorials."""
_CLOSE = 1e-6


def computed(floats: Collection[float]) -> list[float]:
    """Those that are no short decimal or simple fraction."""
    return [x for x in floats if written(x) is None]


def with_other_roundings(trace: Callable[[], T], floats: Collection[float]) -> Iterator[T]:
    """What the claim gives under each other rounding that moves one of its floats by more than is allowed for.

    ``floats`` are those that entered its first run. A whole one may have been computed too, as 1 − 10⁻²⁰ is 1.0.
    """
    if not (computed(floats) or any(x % 1 == 0 for x in floats)):
        return
    for direction in (-1, 1):
        try:
            with rounded_towards(direction), noting_floats() as others:
                traced = trace()
        except (ValueError, ArithmeticError, LookupError):  # the claim needs the very floats, or they left a domain
            continue
        if not _are_allowed_for(others.keys() - floats, floats):
            yield traced


def _are_allowed_for(others: Collection[float], floats: Collection[float]) -> bool:
    """Whether each of the others is within the limits of the float next to it."""
    if not others:
        return True
    ranked, moved = np.sort(list(floats)), np.array(list(others))
    (low, high), after = read_limits(ranked), np.searchsorted(ranked, moved)
    neighbours = np.clip([after - 1, after], 0, len(ranked) - 1)
    return bool(((low[neighbours] <= moved) & (moved <= high[neighbours])).any(axis=0).all())


def allowing_for_plain_floats(row: Row, inequality: Comparison, others: list[Comparison | None], n: int) -> Row:
    """The row with wider limits, and unresolved if the rounding could undo its verdict.

    ``others`` is the same inequality under the other roundings, or None where the claim then does not assert it.
    """
    asserted = [other for other in others if other is not None]
    errors = {name: _error(row, name, inequality, asserted, n) for name in ("left", "right")}
    if not any(errors.values()) and not others:
        return row
    widened = dict(row)
    for name, error in errors.items():
        widened[f"{name}_low"] -= error
        widened[f"{name}_high"] += error
    is_close = any(errors.values()) and not abs(row["left"] - row["right"]) > sum(errors.values())
    verdicts = {one.replace("vacuous", "holds") for one in (row["verdict"], *map(verdict, asserted))}
    if is_close or len(asserted) < len(others) or len(verdicts) > 1:
        widened["verdict"] = "unresolved"
    return widened


def _error(row: Row, name: str, inequality: Comparison, others: list[Comparison], n: int) -> float:
    """Of the left or the right side."""
    side = getattr(inequality, name)
    values = [float(getattr(other, name).nominal) for other in others]
    moved = max((abs(value - float(side.nominal)) for value in values if value != side.nominal), default=0.0)
    gap, size = abs(row["left"] - row["right"]), max(abs(row["left"]), abs(row["right"]))
    is_close = 0 < gap < min(0.7 * size, _CLOSE * max(size, 1))
    has_computed_float = side.from_floats and row[f"{name}_high"] - row[f"{name}_low"] > _COMPUTED * abs(row[name])
    of_factorials = _EACH_POINT * n * log(n) * size if is_close and has_computed_float and not side.estimated else 0.0
    return max(2 * moved if moved == moved else np.inf, of_factorials)
