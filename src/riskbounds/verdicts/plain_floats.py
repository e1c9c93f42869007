"""Notice where a claim's own arithmetic in plain floats has magnified the rounding of a constant.

``scipy.stats.norm.ppf(1 - cell.best_risk)`` takes a constant as the nearest float. If the risk is 10⁻¹², that rounding
moves the result in its sixth digit, and nothing in the float that comes back shows it. So a claim that has taken such
a float is run again with the constants rounded the other ways. That may withdraw a verdict, but it bounds nothing.
"""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from math import isfinite, log
from typing import TypeVar

import numpy as np

from riskbounds.formulas.leaves import is_users_float
from riskbounds.formulas.nodes import FLOAT, Node, in_order
from riskbounds.formulas.quantity import Comparison
from riskbounds.formulas.user_floats import read_limits, written
from riskbounds.verdicts.judge import Row, Sides, verdict

T = TypeVar("T")

_COMPUTED = 1e-13
"""Limits that are further apart than this, relatively, show that a computed float may have entered a side."""
_EACH_POINT = 1e-15
"""The relative error, for each n log n, of a formula in logarithms of factorials."""
_CLOSE = 1e-6


def sides_of(inequalities: Iterable[Comparison]) -> list[Node]:
    """The nodes of the left and the right side of each."""
    return [side.node for inequality in inequalities for side in (inequality.left, inequality.right)]


def computed_floats(formulas: Iterable[Node]) -> list[float]:
    """The user's floats in them that are no short decimal or simple fraction."""
    tables = [x.detail.floats for x in in_order(formulas) if is_users_float(x)]
    floats = [value for table in tables for value in table.ravel().tolist()]
    return [value for value in dict.fromkeys(floats) if isfinite(value) and written(value) is None]


def with_other_roundings(trace: Callable[[int], T], first: T, formulas: Callable[[T], list[Node]]) -> list[T]:
    """What the claim gives under each other rounding that changes its formulas by more than is allowed for.

    ``trace`` runs it with the constants rounded in a direction, and ``first`` is what the nearest floats gave.
    """
    others = []
    for direction in (-1, 1):
        try:
            other = trace(direction)
        except (ValueError, ArithmeticError, LookupError):  # the claim needs the very floats, or they left a domain
            continue
        nodes = zip_longest(in_order(formulas(first)), in_order(formulas(other)))
        if not all(_is_allowed_for(x, moved) for x, moved in nodes):
            others.append(other)
    return others


def _is_allowed_for(x: Node | None, moved: Node | None) -> bool:
    """Whether two nodes are the same step, or tables of which the second is within the limits of the first."""
    if x is None or moved is None or (x.kind, x.shape) != (moved.kind, moved.shape):
        return False
    if x.kind in ("apply", "exceeds"):
        return bool(x.detail == moved.detail)
    if x.kind == "take":
        return all(map(np.array_equal, x.detail, moved.detail))
    if x.kind != "table" or x is moved:
        return True
    low, high = read_limits(x.detail.floats) if is_users_float(x) else (x.detail.floats,) * 2
    floats = moved.detail.floats
    is_within = (low <= floats) & (floats <= high)
    is_unchanged = floats == x.detail.floats
    return bool((is_within | is_unchanged | np.isnan(floats)).all())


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
    verdicts = {word.replace("vacuous", "holds") for word in (row["verdict"], *map(verdict, asserted))}
    if is_close or len(asserted) < len(others) or len(verdicts) > 1:
        widened["verdict"] = "unresolved"
    return widened


def _error(row: Row, name: str, inequality: Comparison, others: list[Comparison], n: int) -> float:
    """Of the left or the right side."""
    side = getattr(inequality, name).node
    moved = 0.0
    if others:
        value, *values = (
            float(Sides(version).law.nearest(getattr(version, name).node)) for version in (inequality, *others)
        )
        moved = max((abs(other - value) for other in values if other != value), default=0.0)
    gap = abs(row["left"] - row["right"])
    size = max(abs(row["left"]), abs(row["right"]))
    is_close = 0 < gap < min(0.7 * size, _CLOSE * max(size, 1))
    is_wide = row[f"{name}_high"] - row[f"{name}_low"] > _COMPUTED * abs(row[name])
    has_computed_float = side.rests_on & FLOAT and is_wide and not side.is_estimated
    of_factorials = _EACH_POINT * n * log(n) * size if is_close and has_computed_float else 0.0
    return max(2 * moved if moved == moved else np.inf, of_factorials)
