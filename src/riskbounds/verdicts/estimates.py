"""Means, probabilities, variances and quantiles from independent replicates, with confidence limits."""

from collections.abc import Callable
from typing import Any

import numpy as np

from riskbounds.formulas.events import Event
from riskbounds.formulas.quantity import IN_FLOATS, Quantity, Undefined
from riskbounds.verdicts import limits


class Estimates:
    """All the limits that it gives are right, except with probability ``level``.

    The j-th estimate gets the share 1/(j(j + 1)) of it, so a claim must ask for the same estimates in the same
    order whatever the samples show. ``more`` forecasts the limits from that many times the replicates and draws.
    """

    def __init__(self, level: float, more: tuple[float, float] = (1, 1)) -> None:
        self._level, self._made = level, 0
        self.more_replicates, self.more_draws = more

    def alpha(self) -> float:
        """The level of each side of the next estimate."""
        self._made += 1
        return self._level / (2 * self._made * (self._made + 1))

    def mean(self, x: Quantity, proxy: float = np.inf, variance: float = np.inf) -> Quantity:
        """By betting, or by the proxy or else the variance, whichever is closer. For a list of models, by the proxy."""
        (floor, ceiling), mean, count = span(x), _defined(x).mean(axis=0), self._count(x)
        alpha, low, high = self.alpha() / np.size(mean) / 2, floor, ceiling
        least, most = (x.nominal, x.nominal) if IN_FLOATS.get() and not x.estimated else x.limits
        if proxy < np.inf:
            margin = limits.margin(proxy / count, alpha)
            low, high = least.mean(axis=0) - margin, most.mean(axis=0) + margin
        elif variance < np.inf:
            low = _near_the_mean(least, floor, variance, count, alpha)
            high = -_near_the_mean(-most, -ceiling, variance, count, alpha)
        if proxy == np.inf or not np.ndim(mean):
            if not np.isfinite([floor, ceiling]).any():
                raise Undefined("replicates give no limits for the mean of a variable without bounds; give it a range")
            low = np.maximum(low, floor + _by_column(least, floor, count, alpha))
            high = np.minimum(high, ceiling - _by_column(-most, -ceiling, count, alpha))
        return _estimate(mean, low, high, floor, ceiling, x)

    def probability(self, event: Event) -> Quantity:
        return self._frequency(event, limits.interval, self.alpha())

    def _frequency(self, event: Event, both_limits: Callable[..., tuple[float, float]], alpha: float) -> Quantity:
        x = event.quantity
        low, high = both_limits(x.limits[0].mean(), x.limits[1].mean(), self._count(x), alpha)
        return Quantity(x.nominal.mean(), (low, high), (0.0, 1.0), estimated=True)

    def variance(self, x: Quantity, proxy: float = np.inf) -> Quantity:
        """As the mean of Y = ½(x − x′)² over disjoint pairs.

        With a proxy v, P(Y > y) ≤ 2 exp(−y/2v). So Y may be cut off at a cap, which narrows its range, for a loss of
        at most 4v·exp(−cap/2v) in its mean.
        """
        (floor, ceiling), alpha, count = span(x), self.alpha(), self._count(x) // 2
        most, pairs = (ceiling - floor) ** 2 / 4, len(_defined(x)) // 2
        if not count:
            return _estimate(0.0, 0.0, most, 0.0, most, x)
        first, second = (
            (slice(pairs), slice(pairs, 2 * pairs)) if pairs else ([0], [0])
        )  # a forecast from one replicate
        Y = (x.taken(first, x.rows, None) - x.taken(second, x.rows, None)) ** 2 / 2
        cap, loss = 2 * most, 0.0
        if (ratio := -2 * count / np.log(alpha)) > 1 and 2 * proxy * np.log(ratio) < cap:
            cap, loss = 2 * proxy * np.log(ratio), 4 * proxy / ratio
        high = cap - _by_column(-Y.limits[1], -cap, count, alpha) + loss
        low, value = _by_column(Y.limits[0], 0, count, alpha), _defined(x).var(ddof=1) if pairs else 0.0
        return _estimate(value, min(low, value), max(high, value), 0.0, most, x)

    def quantile(self, x: Quantity, q: Quantity) -> Quantity:
        alpha, count = self.alpha(), self._count(x)
        low = limits.order_statistic(x.limits[0], q.nominal, count, alpha)
        high = -limits.order_statistic(-x.limits[1], 1 - q.nominal, count, alpha)
        return _estimate(np.quantile(_defined(x), q.nominal, method="inverted_cdf"), low, high, *span(x), x)

    def _count(self, x: Quantity) -> float:
        return self.more_replicates * len(x.nominal)


def span(x: Quantity) -> tuple[float, float]:
    """A range is worked out in floats. Where a sample attains an end, its limits cover the rounding of that."""
    (floor, ceiling), (low, high) = x.spread, x.limits
    if x.estimated or IN_FLOATS.get():
        return floor, ceiling
    return float(low.min(where=low > -np.inf, initial=floor)), float(high.max(where=high < np.inf, initial=ceiling))


def rounded_outwards(x: Quantity, floor: float, ceiling: float) -> tuple[float, float]:
    """The ends of the range of x are floats too. One is exact if it is whole, and was stated and not computed."""
    slack = 2.0**-50 * max((abs(end) for end in (floor, ceiling) if np.isfinite(end)), default=0)
    below, above = (slack * (end % 1 != 0 or x.operation is not None) for end in (float(floor), float(ceiling)))
    return floor - below, ceiling + above


def _defined(x: Quantity) -> Any:
    return x.defined("a variable")


def _estimate(value: Any, low: Any, high: Any, floor: float, ceiling: float, x: Quantity) -> Quantity:
    ends = rounded_outwards(x, floor, ceiling)
    value, low, high = np.broadcast_arrays(np.clip(value, floor, ceiling), np.clip(low, *ends), np.clip(high, *ends))
    return Quantity(value[()], (low[()], high[()]), (floor, ceiling), columns=x.columns, estimated=True)


def _by_column(values: Any, floor: float, count: float, alpha: float) -> Any:
    """A lower limit for the mean distance from the floor. Without a floor there is none."""
    if floor == -np.inf:
        return 0.0
    return np.apply_along_axis(limits.betting, 0, np.clip(values - floor, 0, 1e300), count, alpha)[()]


def _near_the_mean(values: Any, floor: float, variance: float, count: float, alpha: float) -> Any:
    """A lower limit for the mean of each column."""
    return np.apply_along_axis(limits.betting_near_the_mean, 0, values, floor, variance, count, alpha)[()]
