"""The one place where verdicts are made."""

import math
from typing import Any

import numpy as np

from riskbounds.formulas import exact, leaves
from riskbounds.formulas.answers import Answers
from riskbounds.formulas.evaluators.exact import Order
from riskbounds.formulas.evaluators.ranges import stated_range
from riskbounds.formulas.handles import as_node
from riskbounds.formulas.nodes import ESTIMATE, FLOAT, SAMPLES, Node, Undefined
from riskbounds.formulas.on_law import OnLaw
from riskbounds.formulas.operations import INF
from riskbounds.formulas.printing import logarithm
from riskbounds.formulas.quantity import Comparison, Quantity, Rate
from riskbounds.formulas.user_floats import read
from riskbounds.support.lazy import cached_property
from riskbounds.verdicts.possible import is_impossible

Row = dict[str, Any]

_WEAKLY_LESS = [Order.LESS, Order.EQUAL, Order.TIE]


class Sides:
    """An inequality on one law. ``small`` is the side that is said to be smaller, and ``large`` is the other."""

    def __init__(self, inequality: Comparison) -> None:
        self.inequality = inequality
        self.law = (inequality.answers or Answers()).law
        self.left = inequality.left.node
        self.right = inequality.right.node
        if self.left.plain_shape or self.right.plain_shape:
            raise ValueError("each side must be one number: take a mean, a probability or an extreme")
        self.is_upper_bound = "<" in inequality.relation
        self.is_strict = "=" not in inequality.relation
        self.small, self.large = (self.left, self.right) if self.is_upper_bound else (self.right, self.left)

    @property
    def is_estimated(self) -> bool:
        return self.left.is_estimated or self.right.is_estimated

    @cached_property
    def is_of_impossible_event(self) -> bool:
        """Whether the left side is the probability of one."""
        chance_of = self.inequality.left.chance_of
        return chance_of is not None and is_impossible(self.law, chance_of.event.node)

    @property
    def range(self) -> tuple[float, float]:
        """Where the left side lies whatever the samples are. A constant has a range only if that was stated."""
        left = self.left
        if left.is_constant and (left.kind != "table" or left.detail.range is None):
            return stated_range(left)
        return self.law.range(left)

    @property
    def quick_range(self) -> tuple[float, float]:
        """The same for a search, which does not work out that of an exact side."""
        if self.law.is_rigorous or self.left.is_estimated:
            return self.range
        return stated_range(self.left)

    def floats(self) -> tuple[float, float]:
        """Of the small and the large side. An estimate counts with its limit that is kinder to the claim."""
        law = self.law
        small = float(law.limits(self.small)[0] if self.small.is_estimated else law.value(self.small))
        large = float(law.limits(self.large)[1] if self.large.is_estimated else law.value(self.large))
        if math.isnan(small) or math.isnan(large):
            raise Undefined(f"the {'left' if math.isnan(small) == self.is_upper_bound else 'right'} side is NaN")
        return small, large

    def refine(self) -> None:
        """Give both sides back the digits that cancellation or underflow has cost them."""
        self.law.enclosures.refine(self.left)
        self.law.enclosures.refine(self.right)


def verdict(inequality: Comparison, re_evaluate: bool = False) -> str:
    """With ``re_evaluate``, a violation that the limits show is confirmed by the exact evaluator too."""
    word, _ = _judged(Sides(inequality), re_evaluate)
    return word


def verdict_in_floats(sides: Sides, tolerance: float) -> str:
    """What the floats suggest, to guide a search. Sides that agree within the relative tolerance are taken as equal."""
    small, large = sides.floats()
    floor, ceiling = sides.quick_range
    if sides.is_upper_bound and (large >= ceiling or (large >= 0 and sides.is_of_impossible_event)):
        return "vacuous"
    if not sides.is_upper_bound and small <= floor:
        return "vacuous"
    if small > large and not math.isclose(small, large, rel_tol=tolerance):
        return "violated"
    return "holds"


def _judged(sides: Sides, re_evaluate: bool) -> tuple[str, Order]:
    """The verdict, and the order that it rests on. What is not established is unresolved.

    An estimate counts against either answer: the limit that is less favourable to it is used.
    """
    law = sides.law
    small = sides.small
    large = sides.large
    strict = sides.is_strict
    _require_value(law, sides.left, "left")
    _require_value(law, sides.right, "right")
    if small is large:
        at_worst = at_best = Order.EQUAL
    elif sides.is_estimated:
        at_worst = _order(law, _end(law, small, upper=True), _end(law, large, upper=False), strict)
        at_best = _order(law, _end(law, small, upper=False), _end(law, large, upper=True), strict)
    else:
        at_worst = at_best = _order(law, small, large, strict, re_evaluate)
    order = at_worst if at_worst == at_best else Order.OPEN
    if at_worst in ([Order.LESS] if strict else _WEAKLY_LESS):
        return "vacuous" if _says_nothing(sides) else "holds", order
    if at_best == Order.GREATER or (strict and at_best == Order.EQUAL):
        return "violated", order
    return "unresolved", order


def _require_value(law: OnLaw, side: Node, name: str) -> None:
    """Raise ``Undefined`` if the side is NaN, unless only rounding has made it so."""
    if side.is_estimated or not np.isnan(law.value(side)):
        return
    law.enclosures.refine(side)
    if np.isnan(law.value(side)):
        raise Undefined(f"the {name} side is NaN")


def _end(law: OnLaw, side: Node, upper: bool) -> Node:
    """One end of an estimate's interval. Any other side stays."""
    if side.is_estimated:
        return leaves.table(np.float64(law.limits(side)[upper]), None)
    return side


def _order(law: OnLaw, small: Node, large: Node, strict: bool, re_evaluate: bool = False) -> Order:
    """By the limits if they tell, and else by the exact evaluator.

    A float that is a short decimal is taken as written only where that makes the sides of a weak inequality equal.
    Any other finding must stand whatever its last digit, since 1 − exp(−40) is the float 1.0 too.
    """
    small_low, small_high = law.limits(small)
    large_low, large_high = law.limits(large)
    if small_high < large_low:
        return Order.LESS
    if small_low > large_high and not re_evaluate:
        return Order.GREATER
    order = law.enclosures.exact.order(small, large)
    must_stand = order < Order.TIE if strict else order in (Order.LESS, Order.GREATER)
    if must_stand and (small.rests_on | large.rests_on) & FLOAT:
        in_doubt = law.enclosures.exact.under(last_digit=True).order(small, large)
        order = order if in_doubt == order else Order.OPEN
    if order == Order.OPEN and small_low > large_high:
        return Order.GREATER
    if order == Order.OPEN and not strict and small_high <= large_low:  # as at the end of a range
        return Order.LESS
    return order


def _says_nothing(sides: Sides) -> bool:
    """Of one that holds: whether the bound is outside the range of the left side, or the event is impossible."""
    law = sides.law
    right = sides.right
    upper = sides.is_upper_bound
    if upper and sides.is_of_impossible_event:
        return True
    law.enclosures.refine(right)
    end = sides.range[upper]
    bound = law.value(right)
    low, high = law.limits(right)
    if right.is_estimated or not low <= end <= high:
        beyond = int(bound > end) - int(bound < end)
    elif exact.is_accurate(law.enclosures.exact.number(right)):
        beyond = exact.compare(law.enclosures.exact.number(right), read(float(end)))
    elif (low if upper else high) == end:
        beyond = 0
    else:
        beyond = -1 if upper else 1
    return (beyond if upper else -beyond) >= sides.is_strict


def described(inequality: Comparison, re_evaluate: bool = False) -> Row:
    """The columns of the verdicts' table that follow from the inequality alone."""
    sides = Sides(inequality)
    law = sides.law
    left = sides.left
    right = sides.right
    word, order = _judged(sides, re_evaluate)
    sides.refine()
    left_low, left_high = law.limits(left)
    right_low, right_high = law.limits(right)
    may_be_out_of_order = left_low <= right_high and right_low <= left_high
    for side in (left, right):
        if may_be_out_of_order or side.is_constant:
            law.enclosures.round(side)
    row = _labels(inequality, law)
    for name, x in {"left": left, "right": right, "ratio": _ratio(law, sides.small, sides.large)}.items():
        low, high = map(float, law.limits(x))
        row |= {name: min(max(float(law.value(x)), low), high), f"{name}_low": low, f"{name}_high": high}
    row |= {"log_left": logarithm(law, left), "log_right": logarithm(law, right)}
    if order in (Order.EQUAL, Order.TIE):
        row |= {"right": row["left"], "log_right": row["log_left"]}
    return row | {
        "trivial": float(sides.range[sides.is_upper_bound]),
        "tie": order == Order.TIE,
        "verdict": word,
        "relation": inequality.relation,
    }


def _labels(inequality: Comparison, law: OnLaw) -> Row:
    """What ``where`` has said of it."""
    witness = inequality.witness() if callable(inequality.witness) else inequality.witness
    rate = inequality.rate() if callable(inequality.rate) else inequality.rate
    parameters = [f"{name} = {law.value(as_node(x)):.4g}" for name, x in inequality.parameters.items()]
    if rate is not None:
        rate = Rate(rate.name, detached(law, rate.quantity.node), rate.exponent)
    return {"case": inequality.case, "parameters": ", ".join(parameters), "witness": str(witness), "rate": rate}


def detached(law: OnLaw, x: Node) -> Quantity:
    """The same floats, limits and range, without the formula and all the arrays that it would keep alive."""
    law.enclosures.refine(x)
    rests_on = x.rests_on & (SAMPLES | ESTIMATE)
    return Quantity(leaves.table(law.value(x), law.limits(x), law.range(x), None, x.rows, x.columns, rests_on))


def _ratio(law: OnLaw, small: Node, large: Node) -> Node:
    """Above 1 exactly when small > large, whatever their signs."""
    a, b = law.value(small), law.value(large)
    if law.limits(large)[0] == INF and np.isfinite(law.limits(small)).all():
        return leaves.number(0)
    if b < 0:
        ratio = abs(Quantity(large)) / abs(np.minimum(Quantity(small), 0))
    elif a != b or (np.isfinite(a) and a):
        ratio = Quantity(small) / abs(Quantity(large))
    elif small.is_estimated or large.is_estimated:
        is_open = any([*law.limits(small), *law.limits(large)])
        return leaves.table(1.0, (0.0, INF) if is_open else None)
    elif not np.isfinite([logarithm(law, small), logarithm(law, large)]).any():
        return leaves.number(1)
    elif logarithm(law, large) > -INF:  # both floats have underflowed, or overflowed
        ratio = Quantity(small) / abs(Quantity(large))
    else:
        return leaves.number(INF)
    law.enclosures.refine(ratio.node)
    return ratio.node
