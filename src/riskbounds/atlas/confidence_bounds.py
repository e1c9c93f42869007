"""Six upper confidence bounds for the mean μ of a variable in [0, 1], and the quantities that compare them.

A bound takes a sample X₁, …, Xₙ and δ. It is meant to be at least μ with probability 1 − δ, and is never above 1.
X̄ is the sample's mean. The functions ``miss_of_…`` and ``width_of_…`` are those that a config can name.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, wraps
from math import ceil, log, sqrt
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

import riskbounds as rb
from riskbounds.atlas.common import Cell

Vector = NDArray[np.float64]
Bound = Callable[[ArrayLike, float], float]

_ROOT_TOLERANCE = 1e-14
_STEPS_IN_ONE = 10**9
"""In the comparison, a bound is rounded up to a whole number of these steps."""


def hoeffding(sample: ArrayLike, delta: float = 0.05) -> float:
    """X̄ + √(log(1/δ)/2n), from Hoeffding 1963, Theorem 1.

    >>> round(hoeffding([0, 0, 0.5, 0.5]), 4)
    0.8619
    """
    values = _sorted_values(sample, delta)
    radius = sqrt(log(1 / delta) / (2 * len(values)))
    return min(float(values.mean()) + radius, 1.0)


def kl(sample: ArrayLike, delta: float = 0.05) -> float:
    """The largest m with n kl(X̄‖m) ≤ log(1/δ), from Hoeffding 1963, Theorem 1. Its claim is ``hoeffding_kl``.

    >>> round(kl([0, 0, 0.5, 0.5]), 4)
    0.8135
    """
    values = _sorted_values(sample, delta)
    return float(rb.kl_inverse(values.mean(), log(1 / delta) / len(values)))


def empirical_bernstein(sample: ArrayLike, delta: float = 0.05) -> float:
    """X̄ + √(2Vₙ log(2/δ)/n) + 7 log(2/δ)/(3(n − 1)), from Maurer and Pontil 2009, Theorem 4.

    Vₙ is the sample's unbiased variance. One point has none, and gets the bound 1. Its claim is ``maurer_pontil``.

    >>> round(empirical_bernstein([0, 0, 0.5, 0.5] * 10), 4)
    0.5794
    """
    values = _sorted_values(sample, delta)
    n = len(values)
    if n == 1:
        return 1.0
    variance_term = sqrt(2 * values.var(ddof=1) * log(2 / delta) / n)
    range_term = 7 * log(2 / delta) / (3 * (n - 1))
    return min(float(values.mean()) + variance_term + range_term, 1.0)


def anderson(sample: ArrayLike, delta: float = 0.05) -> float:
    """The largest mean of a law whose distribution function is at least Fₙ − ε, from Anderson 1969.

    That is 1 − Σᵢ (X₍ᵢ₊₁₎ − X₍ᵢ₎) max(i/n − ε, 0), where X₍₁₎ ≤ … ≤ X₍ₙ₎ and X₍ₙ₊₁₎ = 1. Here ε is the exact
    (1 − δ)-quantile of the one-sided Kolmogorov–Smirnov statistic. For δ ≤ ½ it is at most √(log(1/δ)/2n), which many
    texts put in its place.

    >>> round(anderson([0, 0, 0.5, 0.5]), 4)
    0.7826
    """
    values = _sorted_values(sample, delta)
    n = len(values)
    empirical_distribution = np.arange(1, n + 1) / n
    lowest_distribution = np.maximum(empirical_distribution - _smirnov_quantile(n, delta), 0)
    gaps = np.diff(values, append=1)
    return float(1 - gaps @ lowest_distribution)


def betting(sample: ArrayLike, delta: float = 0.05) -> float:
    """The m at which the mean wealth of all constant bets against "μ ≥ m" is 1/δ.

    That wealth is W(m) = ∫₀¹ Πᵢ (1 − b + b(1 − Xᵢ)/(1 − m)) db, where b is the share that is staked on each point. It
    is Kaplan's martingale, as in Stark 2020, for 1 − X. It rises with m, and W(μ) has the mean 1. So the bound is valid
    by Markov's inequality, and by Ville's it is valid at all n at once. It does not depend on the order of the sample.

    >>> round(betting([0, 0, 0.5, 0.5]), 4)
    0.7495
    """
    values = _sorted_values(sample, delta)
    stakes, weights = _quadrature(len(values))

    def log_wealth_over_goal(mean: float) -> float:
        payoffs = (1 - values) / (1 - mean)
        log_wealths = np.log1p(np.outer(stakes, payoffs - 1)).sum(axis=1)
        largest = log_wealths.max()
        return float(largest + log(weights @ np.exp(log_wealths - largest)) + log(delta))

    # At m = 0 no payoff is above 1, so the wealth is below its goal.
    almost_one = 1 - _ROOT_TOLERANCE
    if log_wealth_over_goal(almost_one) <= 0:
        return 1.0
    return _root(log_wealth_over_goal, 0, almost_one)


def gaffke(sample: ArrayLike, delta: float = 0.05) -> float:
    """The (1 − δ)-quantile of D₀ + Σᵢ DᵢXᵢ, where the sample is fixed and (D₀, …, Dₙ) is uniform on the simplex.

    It inverts a test of Gaffke 2005, and is the bound of Learned-Miller and Thomas 2019, who conjectured that it is
    valid. The preprint Vlassis and Thomas 2026 gives a proof, which we have not checked. On the values 0 and 1 it is
    Clopper and Pearson's bound. No random numbers are drawn, and the time grows as n².

    >>> round(gaffke([0, 0, 0.5, 0.5]), 4)
    0.6656
    """
    values = _sorted_values(sample, delta).tolist()
    if values[0] == 1:
        return 1.0
    return _root(lambda level: _dirichlet_tail([*values, 1.0], level) - delta, values[0], 1)


def _dirichlet_tail(values: list[float], level: float) -> float:
    """P(Σ Dᵢ valueᵢ > level), for D uniform on the simplex.

    D is a vector of independent exponentials over their sum. So the event is that a queue of exponential times, whose
    means are the excesses over the level, outlasts one whose means are the shortfalls. Such times have no memory, so
    the first shortfall ends before the first excess with probability excess/(excess + shortfall), and the race then
    starts afresh. Each step is an average of two probabilities, so nothing cancels, and values may be tied.
    """
    excesses = [value - level for value in values if value > level]
    shortfalls = [level - value for value in values if value < level]
    # Entry j is the probability that j excesses outlast the shortfalls that were taken so far.
    outlasts = [0.0] + [1.0] * len(excesses)
    for shortfall in shortfalls:
        for j, excess in enumerate(excesses, 1):
            outlasts[j] = (excess * outlasts[j] + shortfall * outlasts[j - 1]) / (excess + shortfall)
    return outlasts[-1]


def _sorted_values(sample: ArrayLike, delta: float) -> Vector:
    """Refuse what no bound is valid for."""
    values = np.asarray(sample, dtype=float)
    if values.ndim != 1 or len(values) == 0 or not ((values >= 0) & (values <= 1)).all():
        raise ValueError("sample: must be a list of one or more numbers in [0, 1]")
    if not 0 < delta < 1:
        raise ValueError(f"delta: must be above 0 and below 1, and is {delta}")
    return np.sort(values)


def _root(function: Callable[[float], float], low: float, high: float) -> float:
    return float(scipy.optimize.brentq(function, low, high, xtol=_ROOT_TOLERANCE))


@cache
def _smirnov_quantile(n: int, delta: float) -> float:
    return float(scipy.special.smirnovi(n, delta))


@cache
def _quadrature(degree: int) -> tuple[Vector, Vector]:
    """Gauss's points and weights on [0, 1], which integrate a polynomial of this degree exactly."""
    points, weights = scipy.special.roots_legendre(degree // 2 + 1)
    return (points + 1) / 2, weights / 2


@cache
def _statistic(bound: Bound, delta: float) -> Any:
    """The bound, rounded up to nine decimals. A fraction is compared with μ exactly, which a float is not."""

    @wraps(bound, assigned=["__name__"])  # A proof file shows this name.
    def rounded_bound(s: Any) -> Fraction:
        return Fraction(ceil(bound(s.y, delta) * _STEPS_IN_ONE), _STEPS_IN_ONE)

    return rb.statistic(range=(0, 1), symmetric=True)(rounded_bound)


def _miss(cell: Cell, bound: Bound, delta: float) -> Any:
    """P(bound < μ), which is 1 less the coverage."""
    return cell.P(cell.of(_statistic(bound, float(delta))) < cell.p @ cell.y)


def _width(cell: Cell, bound: Bound, delta: float) -> Any:
    """E(bound − μ)."""
    return cell.E(cell.of(_statistic(bound, float(delta)))) - cell.p @ cell.y


def miss_of_hoeffding(cell: Cell, delta: float = 0.05) -> Any:
    return _miss(cell, hoeffding, delta)


def miss_of_kl(cell: Cell, delta: float = 0.05) -> Any:
    return _miss(cell, kl, delta)


def miss_of_empirical_bernstein(cell: Cell, delta: float = 0.05) -> Any:
    return _miss(cell, empirical_bernstein, delta)


def miss_of_anderson(cell: Cell, delta: float = 0.05) -> Any:
    return _miss(cell, anderson, delta)


def miss_of_betting(cell: Cell, delta: float = 0.05) -> Any:
    return _miss(cell, betting, delta)


def miss_of_gaffke(cell: Cell, delta: float = 0.05) -> Any:
    return _miss(cell, gaffke, delta)


def width_of_hoeffding(cell: Cell, delta: float = 0.05) -> Any:
    return _width(cell, hoeffding, delta)


def width_of_kl(cell: Cell, delta: float = 0.05) -> Any:
    return _width(cell, kl, delta)


def width_of_empirical_bernstein(cell: Cell, delta: float = 0.05) -> Any:
    return _width(cell, empirical_bernstein, delta)


def width_of_anderson(cell: Cell, delta: float = 0.05) -> Any:
    return _width(cell, anderson, delta)


def width_of_betting(cell: Cell, delta: float = 0.05) -> Any:
    return _width(cell, betting, delta)


def width_of_gaffke(cell: Cell, delta: float = 0.05) -> Any:
    return _width(cell, gaffke, delta)
