"""Where a formula lies whatever the samples are, on one law. It is worked out in floats, with no allowance for those.

A range tells whether a bound is vacuous. A confidence interval rests on ``SureRanges``, which rounds outwards. Each
end is a number, or has one entry for each column.
"""

from typing import Any, Protocol

import numpy as np

from riskbounds.formulas.build import end_of
from riskbounds.formulas.evaluators.base import Evaluator
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.operations import INF, OPERATIONS, ULP, Span, widened
from riskbounds.formulas.selecting import grid_of

_UNIT = (0.0, 1.0)


class _OnOneLaw(Protocol):
    """What a range needs of the evaluator of its law."""

    def floats(self, x: Node) -> Any: ...

    def limits(self, x: Node) -> Span: ...

    def table_of(self, x: Node) -> Node: ...


class Ranges(Evaluator[Span]):
    """Interval arithmetic, from the ranges that the tables state."""

    def __init__(self, law: _OnOneLaw) -> None:
        super().__init__()
        self._law = law

    def evaluated(self, x: Node) -> Span:
        """The range of a constant is its value, unless it is a table that states another."""
        if x.is_constant and x.kind not in ("table", "bounded", "ranged"):
            low, high = self._of_constant(x)
            return _by_column(x, low, np.min), _by_column(x, high, np.max)
        with np.errstate(all="ignore"):
            low, high = super().evaluated(x)
        return _by_column(x, np.fmax(low, -INF), np.min), _by_column(x, np.fmin(high, INF), np.max)

    def _of_constant(self, x: Node) -> Span:
        """The range of a node that is the same on every sample."""
        values = self._law.floats(x)
        return values, values

    def spread(self, x: Node) -> tuple[float, float]:
        """Its range over all columns."""
        low, high = self(x)
        return float(np.min(low, initial=INF)), float(np.max(high, initial=-INF))

    def each_column(self, x: Node) -> Span:
        """Its range as two vectors, with an entry for each column."""
        low, high = (np.broadcast_to(end, (1, x.shape[1]))[0] for end in self(x))
        return low, high

    def rule_table(self, x: Node) -> Span:
        if x.detail.range is None:
            return self._of_constant(x)
        return x.detail.range

    def rule_estimate(self, x: Node) -> Span:
        return self(self._law.table_of(x))

    def rule_apply(self, x: Node) -> Span:
        return x.detail.image(*map(self, x.operands))

    def rule_exceeds(self, _: Node) -> Span:
        return _UNIT

    rule_opposite = rule_probability = rule_ever = rule_exceeds

    def rule_where(self, x: Node) -> Span:
        """Either branch may be taken."""
        then, otherwise = map(self, x.operands[1:])
        return np.minimum(then[0], otherwise[0]), np.maximum(then[1], otherwise[1])

    def rule_take(self, x: Node) -> Span:
        """Where the sample chooses the column, any column may be chosen."""
        operand = x.operands[0]
        columns = x.detail.columns
        if columns is None:
            return self(operand)
        if len(columns) > 1 or (operand.rows is None and x.rows is not None):
            return self.spread(operand)
        low, high = self.each_column(operand)
        return low[columns], high[columns]

    def rule_stack(self, x: Node) -> Span:
        low, high = np.transpose([self.spread(part) for part in x.operands])
        return low, high

    def rule_sum(self, x: Node) -> Span:
        low, high = self.each_column(x.operands[0])
        return low.sum(), high.sum()

    def rule_max(self, x: Node) -> Span:
        low, high = self(x.operands[0])
        return np.max(low), np.max(high)

    rule_largest = rule_max

    def rule_min(self, x: Node) -> Span:
        low, high = self(x.operands[0])
        return np.min(low), np.min(high)

    def rule_product(self, x: Node) -> Span:
        low, high = self._terms(x)
        return low.sum(axis=0), high.sum(axis=0)

    def _terms(self, x: Node) -> Span:
        """Of a product: each entry of the vector times its row of the matrix."""
        vector, matrix = x.operands
        low, high = self.each_column(vector)
        least, most = (end[grid_of(matrix)] for end in self.each_column(matrix))
        return OPERATIONS["multiply"].image((low[:, None], high[:, None]), (least, most))

    def rule_choice(self, x: Node) -> Span:
        """Any column may be chosen."""
        return self.spread(x.operands[1])

    def rule_as_written(self, x: Node) -> Span:
        return self(x.operands[0])

    rule_lookup = rule_pooled = rule_as_written

    def rule_bounded(self, x: Node) -> Span:
        """The stated ends replace the operand's range, or narrow it."""
        floor, _ = self._of_constant(end_of(x.detail.floor))
        _, ceiling = self._of_constant(end_of(x.detail.ceiling))
        if not x.detail.narrows:
            return floor, ceiling
        low, high = self(x.operands[0])
        return np.maximum(low, floor), np.minimum(high, ceiling)

    def rule_ranged(self, x: Node) -> Span:
        return x.detail(self)

    def rule_mean(self, x: Node) -> Span:
        """A mean, or a quantile, lies within the range of its variable."""
        return self.spread(x.operands[0])

    rule_quantile = rule_mean

    def rule_variance(self, x: Node) -> Span:
        """By Popoviciu's inequality."""
        low, high = np.array(self.spread(x.operands[1]))
        return 0.0, (high - low) ** 2 / 4


class SureRanges(Ranges):
    """The same, rounded outwards at each step, since a floor or a root may magnify what one step has lost."""

    def _of_constant(self, x: Node) -> Span:
        return self._law.limits(x)

    def rule_table(self, x: Node) -> Span:
        return super().rule_table(x) if x.detail.range is None else _stated(x.detail.range)

    def rule_bounded(self, x: Node) -> Span:
        """The mean of a constant is that constant."""
        return self._of_constant(x) if x.operands[0].is_constant else super().rule_bounded(x)

    def rule_ranged(self, x: Node) -> Span:
        return _stated(super().rule_ranged(x))

    def rule_apply(self, x: Node) -> Span:
        return x.detail.enclosure(*map(self, x.operands))

    def rule_sum(self, x: Node) -> Span:
        return _summed(*self.each_column(x.operands[0]))

    def rule_product(self, x: Node) -> Span:
        return _summed(*self._terms(x))


def _stated(span: Span) -> Span:
    """An end that is stated as a float is exact if it is whole."""
    floor, ceiling = span
    below, above = widened(span, 4 * ULP)
    low = np.where(np.mod(floor, 1) == 0, floor, below)
    high = np.where(np.mod(ceiling, 1) == 0, ceiling, above)
    return low, high


def _summed(low: Any, high: Any) -> Span:
    """Over the first axis. Each of m terms costs at most one rounding of the sum of their sizes."""
    slack = ULP * (len(low) + 2)
    return (low - slack * abs(low)).sum(axis=0), (high + slack * abs(high)).sum(axis=0)


def _by_column(x: Node, end: Any, extreme: Any) -> Any:
    """An end as one number, or as a row."""
    end = np.asarray(end, np.float64)
    if end.size == 1:
        return end.ravel()[0]
    if end.size == x.shape[1]:
        return end.reshape(1, -1)
    return extreme(end.reshape(-1, x.shape[1]), axis=0)[None]


def stated_range(x: Node) -> tuple[float, float]:
    """The range of one number if that takes no working out, and else the whole line."""
    if x.kind == "probability":
        return _UNIT
    is_stated = x.kind == "bounded" and not (x.detail.narrows or callable(x.detail.floor) or callable(x.detail.ceiling))
    return (x.detail.floor, x.detail.ceiling) if is_stated else (-INF, INF)
