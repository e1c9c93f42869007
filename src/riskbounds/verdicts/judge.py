"""The one place where verdicts are made."""

import math
from typing import Any

import numpy as np

from riskbounds.formulas import exact
from riskbounds.formulas.combining import Aligned
from riskbounds.formulas.events import Comparison
from riskbounds.formulas.ordering import Order, orders
from riskbounds.formulas.precision import reading
from riskbounds.formulas.printing import logarithm
from riskbounds.formulas.quantity import Quantity, Undefined

Row = dict[str, Any]

_WEAKLY_LESS = [Order.LESS, Order.EQUAL, Order.TIE]


def verdict(inequality: Comparison, re_evaluate: bool = False) -> str:
    """With ``re_evaluate``, a violation that the limits show is confirmed by the exact re-evaluation too."""
    return _judged(inequality, re_evaluate)[0]


def verdict_in_floats(inequality: Comparison, tolerance: float) -> str:
    """What the floats suggest, to guide a search. Sides that agree within the relative tolerance are taken as equal."""
    (small, large), left = sides_in_floats(inequality), inequality.left
    floor, ceiling = left.range if left.estimated else left.stated_range
    if (large >= ceiling or (left.impossible and large >= 0)) if "<" in inequality.relation else small <= floor:
        return "vacuous"
    return "violated" if small > large and not math.isclose(small, large, rel_tol=tolerance) else "holds"


def sides_in_floats(inequality: Comparison, refined: bool = False) -> tuple[float, float]:
    """The side that is said to be smaller, and the other. An estimate counts with its limit that is kinder."""
    sides = (inequality.left.refined(), inequality.right.refined()) if refined else (inequality.left, inequality.right)
    small, large = sides if (upper := "<" in inequality.relation) else sides[::-1]
    a = float(small.limits[0] if small.estimated else small.nominal)
    b = float(large.limits[1] if large.estimated else large.nominal)
    if a != a or b != b:
        raise Undefined(f"the {'left' if (a != a) == upper else 'right'} side is NaN")
    return a, b


def _judged(inequality: Comparison, re_evaluate: bool) -> tuple[str, Order]:
    """The verdict, and the order that it rests on. What is not established is unresolved.

    An estimate counts against either answer: the limit that is less favourable to it is used.
    """
    (small, large), strict = ordered(inequality), "=" not in inequality.relation
    holding, failing = ([Order.LESS], [Order.GREATER, Order.EQUAL]) if strict else (_WEAKLY_LESS, [Order.GREATER])
    if small is large:
        at_worst = at_best = Order.EQUAL
    elif small.estimated or large.estimated:
        at_worst, at_best = (_order(_end(small, 1 - j), _end(large, j), strict) for j in (0, 1))
    else:
        at_worst = at_best = _order(small, large, strict, re_evaluate)
    order = at_worst if at_worst == at_best else Order.OPEN
    if at_worst in holding:
        return "vacuous" if _says_nothing(inequality, strict) else "holds", order
    return "violated" if at_best in failing else "unresolved", order


def _end(side: Quantity, upper: int) -> Quantity:
    if not side.estimated:
        return side
    limit = np.float64(side.limits[upper])
    return Quantity(limit, (limit, limit))


def _order(small: Quantity, large: Quantity, strict: bool, re_evaluate: bool = False) -> Order:
    """By the limits if they tell, and else by the exact re-evaluation.

    A float that is a short decimal is taken as written only where that makes the sides of a weak inequality equal.
    Any other finding must stand whatever its last digit, since 1 − exp(−40) is the float 1.0 too.
    """
    if small.limits[1] < large.limits[0]:
        return Order.LESS
    if small.limits[0] > large.limits[1] and not re_evaluate:
        return Order.GREATER

    def exact_order() -> Order:
        return Order(orders(Aligned([small, large]), np.zeros(1, np.int64), "a side is NaN")[0])

    order = exact_order()
    if (small.from_floats or large.from_floats) and (order < Order.TIE if strict else abs(order) == 1):
        with reading(last_digit=True):
            order = order if exact_order() == order else Order.OPEN
    if order == Order.OPEN and small.limits[0] > large.limits[1]:
        return Order.GREATER
    if order == Order.OPEN and not strict and small.limits[1] <= large.limits[0]:  # as at the end of a range
        return Order.LESS
    return order


def ordered(inequality: Comparison) -> tuple[Quantity, Quantity]:
    """The side that is said to be smaller, and the other."""
    for name, side in {"left": inequality.left, "right": inequality.right}.items():
        if side.shape:
            raise ValueError("each side must be one number: take a mean, a probability or an extreme")
        if np.isnan(side.nominal) and not side.estimated and np.isnan(side.refined().nominal):
            raise Undefined(f"the {name} side is NaN")
    return (inequality.left, inequality.right) if "<" in inequality.relation else (inequality.right, inequality.left)


def _says_nothing(inequality: Comparison, strict: bool) -> bool:
    """Of one that holds: whether the bound is outside the range of the left side, or the event is impossible."""
    left, right, upper = inequality.left, inequality.right, "<" in inequality.relation
    if left.impossible and upper:
        return True
    bound, end = (right := right.refined()).nominal, left.range[upper]
    if right.estimated or not right.limits[0] <= end <= right.limits[1]:
        beyond = int(bound > end) - int(bound < end)
    elif exact.is_accurate(right.number):
        beyond = exact.compare(right.number, Quantity.of(float(end)).number)
    else:
        beyond = 0 if right.limits[not upper] == end else -1 if upper else 1
    return beyond * (1 if upper else -1) >= strict


def described(inequality: Comparison, re_evaluate: bool = False) -> Row:
    """The columns of the verdicts' table that follow from the inequality alone."""
    (found, order), lower_bound = _judged(inequality, re_evaluate), ">" in inequality.relation
    left, right = inequality.left.refined(), inequality.right.refined()
    if left.limits[0] <= right.limits[1] and right.limits[0] <= left.limits[1]:  # the floats might be out of order
        left, right = (side if side.estimated else side.nearest(side.range) for side in (left, right))
    row: Row = {name: getattr(inequality, name) for name in ("case", "parameters", "witness", "rate")}
    ratio = _ratio(*(left, right)[:: -1 if lower_bound else 1])
    for name, side in {"left": left, "right": right, "ratio": ratio}.items():
        low, high = map(float, side.limits)
        row |= {name: min(max(float(side.nominal), low), high), f"{name}_low": low, f"{name}_high": high}
    row |= {"log_left": logarithm(left), "log_right": logarithm(right)}
    if order in (Order.EQUAL, Order.TIE):
        row |= {"right": row["left"], "log_right": row["log_left"]}
    return row | {
        "trivial": float(left.range[not lower_bound]),
        "tie": order == Order.TIE,
        "verdict": found,
        "relation": inequality.relation,
    }


def _ratio(small: Quantity, large: Quantity) -> Quantity:
    """Above 1 exactly when small > large, whatever their signs."""
    estimated = small.estimated or large.estimated
    if large.limits[0] == np.inf and np.isfinite(small.limits).all():
        return Quantity.of(0)
    if large.nominal < 0:
        return (abs(large) / abs(np.minimum(small, 0))).refined()
    if small.nominal == large.nominal and (np.isinf(small.nominal) or not small.nominal):
        if not estimated and np.isfinite([logarithm(small), logarithm(large)]).any():
            return (small / abs(large)).refined() if logarithm(large) > -np.inf else Quantity.of(np.inf)
        open_ended = estimated and any([*small.limits, *large.limits])
        return Quantity(1.0, (0.0, np.inf) if open_ended else (1.0, 1.0), (0.0, np.inf), estimated=estimated)
    return (small / abs(large)).refined()
