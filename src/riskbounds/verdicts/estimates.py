"""Means, probabilities, variances and quantiles from independent replicates, with confidence intervals.

Each takes its share of the level when the claim asks for it, and is worked out when its value is needed.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from riskbounds.formulas import build, leaves
from riskbounds.formulas.axes import Axis
from riskbounds.formulas.leaves import estimate
from riskbounds.formulas.nodes import Node, Undefined
from riskbounds.formulas.on_law import OnLaw
from riskbounds.formulas.operations import ULP, Span
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.selecting import take_rows
from riskbounds.verdicts import limits
from riskbounds.verdicts.possible import could_happen, is_impossible

_UNIT = (0.0, 1.0)


class Estimates:
    """All the intervals that it gives are right, except with probability ``level``.

    The j-th estimate gets the share 1/(j(j + 1)) of it, so a claim must ask for the same estimates in the same
    order whatever the samples show. ``more`` forecasts the intervals from that many times the replicates and draws.
    """

    def __init__(self, law: OnLaw, level: float, more: tuple[float, float] = (1, 1)) -> None:
        self.law = law
        self._level = level
        self._made = 0
        self.more_replicates, self.more_draws = more

    def alpha(self) -> float:
        """The level of each side of the next estimate."""
        self._made += 1
        return self._level / (2 * self._made * (self._made + 1))

    def mean(self, x: Node, proxy: float = np.inf, variance: float = np.inf) -> Node:
        """By betting, or by the proxy or else the variance, whichever is closer. For a list of models, by the proxy."""
        law = self.law
        count = self._count(x)
        alpha = self.alpha() / x.shape[1] / 2
        return estimate(lambda: _mean(law, x, proxy, variance, count, alpha), [x], by_column=True)

    def probability(self, event: Node) -> Node:
        """With Clopper and Pearson's interval."""
        return self._frequency(event, limits.interval, self.alpha())

    def _frequency(self, event: Node, interval: Callable[..., tuple[float, float]], alpha: float) -> Node:
        """The estimate of a probability, with the limits that ``interval`` gives from the frequency of the event."""
        law, count = self.law, self._count(event)

        def frequency() -> Node:
            surely, possibly = law.limits(event)
            ends = interval(surely.mean(), possibly.mean(), count, alpha)
            if is_impossible(law, event) and not could_happen(law, event, surely=True):
                ends = 0.0, 0.0
            return leaves.table(law.floats(event).mean(), ends, _UNIT)

        return estimate(frequency, [event])

    def variance(self, x: Node, proxy: float = np.inf) -> Node:
        """By betting on the squared differences within disjoint pairs of replicates."""
        law = self.law
        count = self._count(x)
        alpha = self.alpha()
        return estimate(lambda: _variance(law, x, proxy, count // 2, alpha), [x])

    def quantile(self, x: Node, q: Node) -> Node:
        """With order statistics as its limits."""
        law = self.law
        count = self._count(x)
        alpha = self.alpha()
        return estimate(lambda: _quantile(law, x, float(law.nearest(q)), count, alpha), [x, q])

    def largest(self, x: Node) -> Node:
        """Over all samples, it is between the largest on the replicates and the end of the range."""
        law = self.law

        def between() -> Node:
            least, _ = law.limits(x)
            _, most = _span(law, x)
            stated = law.ranges.rule_max(build.reduced("max", x))
            return leaves.table(_defined(law, x).max(), (least.max(), most), stated)

        return estimate(between, [x])

    def _count(self, x: Node) -> float:
        """The number of replicates that the interval is to assume."""
        return self.more_replicates * x.shape[0]


def _mean(law: OnLaw, x: Node, proxy: float, variance: float, count: float, alpha: float) -> Node:
    """The table for ``Estimates.mean``. Each of up to two methods errs with probability α on each side."""
    floor, ceiling = _span(law, x)
    least, most = law.limits(x)
    mean = _defined(law, x).mean(axis=0)
    low = floor
    high = ceiling
    if proxy < np.inf:
        margin = limits.margin(proxy / count, alpha)
        low = least.mean(axis=0) - margin
        high = most.mean(axis=0) + margin
    elif variance < np.inf:
        low = _near_the_mean(least, floor, variance, count, alpha)
        high = -_near_the_mean(-most, -ceiling, variance, count, alpha)
    if proxy == np.inf or not x.columns:
        if not np.isfinite([floor, ceiling]).any():
            raise Undefined("replicates give no limits for the mean of a variable without bounds; give it a range")
        low = np.maximum(low, floor + _by_betting(least, floor, count, alpha))
        high = np.minimum(high, ceiling - _by_betting(-most, -ceiling, count, alpha))
    return _interval(mean, low, high, (floor, ceiling), law.range(x), x.columns)


def _variance(law: OnLaw, x: Node, proxy: float, count: float, alpha: float) -> Node:
    """As the mean of Y = ½(x − x′)² over so many disjoint pairs.

    With a proxy v, P(Y > y) ≤ 2 exp(−y/2v). So Y may be cut off at a cap, which narrows its range, for a loss of
    at most 4v·exp(−cap/2v) in its mean.
    """
    values = _defined(law, x)
    floor, ceiling = _span(law, x)
    most = (ceiling - floor) ** 2 / 4
    pairs = len(values) // 2
    span = 0.0, most * (1 + 4 * ULP)
    stated = 0.0, float(np.diff(law.range(x))[0]) ** 2 / 4
    if not count:
        return _interval(0.0, *span, span, stated)
    firsts = np.arange(max(pairs, 1))  # a forecast may come from one replicate
    differences = Quantity(take_rows(x, firsts, x.rows)) - Quantity(take_rows(x, firsts + pairs, x.rows))
    least_Y, most_Y = law.limits((differences**2 / 2).node)
    cap = 2 * most
    loss = 0.0
    ratio = -2 * count / np.log(alpha)
    if ratio > 1 and 2 * proxy * np.log(ratio) < cap:
        cap = 2 * proxy * np.log(ratio)
        loss = 4 * proxy / ratio
    low = _by_betting(least_Y, 0, count, alpha)
    high = cap - _by_betting(-most_Y, -cap, count, alpha) + loss
    value = values.var(ddof=1) if pairs else 0.0
    return _interval(value, min(low, value), max(high, value), span, stated)


def _quantile(law: OnLaw, x: Node, q: float, count: float, alpha: float) -> Node:
    """The table for ``Estimates.quantile``. The upper limit is the lower one of −x, at the level 1 − q."""
    least, most = law.limits(x)
    low = limits.order_statistic(least, q, count, alpha)
    high = -limits.order_statistic(-most, 1 - q, count, alpha)
    value = np.quantile(_defined(law, x), q, method="inverted_cdf")
    return _interval(value, low, high, _span(law, x), law.range(x))


def _span(law: OnLaw, x: Node) -> tuple[float, float]:
    """Where it surely lies on every sample. The limits of the replicates lie there too, if they are finite."""
    floor, ceiling = law.sure_ranges.spread(x)
    if x.is_estimated:
        return floor, ceiling
    low, high = law.limits(x)
    least = low.min(where=low > -np.inf, initial=floor)
    most = high.max(where=high < np.inf, initial=ceiling)
    return float(least), float(most)


def _defined(law: OnLaw, x: Node) -> Any:
    """The floats of a variable on the replicates. Raises ``Undefined`` if it has no value on one."""
    return law.enclosures.defined_values(x, "a variable").reshape(x.plain_shape)


def _interval(value: Any, low: Any, high: Any, span: Span, range: Span, columns: Axis | None = None) -> Node:
    """The table of an estimate that surely lies in the span. The range is that span without allowance for rounding."""
    value, low, high = np.broadcast_arrays(*(np.clip(x, *span) for x in (value, low, high)))
    return leaves.table(value, (low, high), range, columns=columns)


def _by_betting(values: Any, floor: float, count: float, alpha: float) -> Any:
    """A lower limit for the mean distance of each column from the floor. Without a floor there is none."""
    if floor == -np.inf:
        return 0.0
    return np.apply_along_axis(limits.betting, 0, np.clip(values - floor, 0, 1e300), count, alpha)[()]


def _near_the_mean(values: Any, floor: float, variance: float, count: float, alpha: float) -> Any:
    """A lower limit for the mean of each column."""
    return np.apply_along_axis(limits.betting_near_the_mean, 0, values, floor, variance, count, alpha)[()]
