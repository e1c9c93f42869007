"""Every limit is confirmed by the binomial tail, which is summed here term by term without SciPy."""

import math

import numpy as np
import pytest

from riskbounds.selection import binomial_tail
from riskbounds.selection.binomial_tail import lower_limit, upper_limit
from riskbounds.verdicts.limits import interval

TERMS = 450
"""Ten standard deviations of a count with a mean of 2,000, beyond which the terms of a tail vanish."""


def log_tails(counts, n, rates, step):
    """log P(Bin(n, rate) ≤ count) for the step −1, and log P(Bin(n, rate) ≥ count) for the step 1."""
    binomial, logs = 1, []
    for j in range(min(n, counts.max() + TERMS) + 1):
        logs.append(math.log(binomial))
        binomial = binomial * (n - j) // (j + 1)
    j = counts[:, None] + step * np.arange(TERMS)
    inside, j = (j >= 0) & (j <= n), j.clip(0, n)
    with np.errstate(divide="ignore"):
        terms = np.array(logs)[j] + j * np.log(rates)[:, None] + (n - j) * np.log1p(-rates)[:, None]
    return terms[:, 0] + np.log((np.exp(terms - terms[:, :1]) * inside).sum(axis=1))


@pytest.mark.parametrize("n", [30, 2_000, 10_090, 70_081, 10**6])
@pytest.mark.parametrize("delta", [0.3, 0.05, 1e-6, 1e-50])
def test_every_limit_leaves_a_tail_just_below_delta(n, delta):
    counts, level = np.arange(min(n, 2000) + 1), math.log(delta)
    upper, lower = upper_limit(counts, n, level), lower_limit(counts, n, level)
    assert (np.diff(upper) >= 0).all() and (np.diff(lower) > 0).all() and lower[0] == 0
    for limits, step, inward in ((upper, -1, 0), (lower, 1, 1)):
        inner = (limits > 0) & (limits < 1)
        assert (log_tails(counts[inner], n, limits[inner], step) < level).all()
        closer = np.nextafter(limits[inner], inward)
        assert (log_tails(counts[inner], n, closer, step) > level - 1e-6).all()
    assert all(n * np.finfo(float).epsneg ** (n - count) > delta * 1e-20 for count in counts[upper == 1])


@pytest.mark.parametrize("level", [-200, -900])
def test_far_out_the_limits_are_safe_and_little_wider(level):
    counts = np.arange(300, 2001)
    for limit, step in ((upper_limit, -1), (lower_limit, 1)):
        tails = log_tails(counts, 10**5, limit(counts, 10**5, level), step)
        assert (tails < level).all() and (tails > level - 8).all()


@pytest.mark.parametrize("factor", [0.2, 1.001, np.nan])
def test_a_wrong_inverse_changes_no_limit(monkeypatch, factor):
    counts, level = np.array([0, 0.4, 7, 99.5, 100]), math.log(0.05)
    right = [limit(counts, 100, level) for limit in (lower_limit, upper_limit)]
    for name in ("betaincinv", "betainccinv"):
        inverse = getattr(binomial_tail, name)
        monkeypatch.setattr(binomial_tail, name, lambda *given, inverse=inverse: factor * inverse(*given))
    np.testing.assert_allclose([limit(counts, 100, level) for limit in (lower_limit, upper_limit)], right, rtol=1e-8)


@pytest.mark.parametrize("n", [10_090, 70_081])
def test_the_engine_has_the_same_limits_for_single_counts(n):
    for count in (0, 998, 999, 1000, 1001, n - 1000, n - 999, n):
        expected = [limit(np.array([count]), n, math.log(0.05))[0] for limit in (lower_limit, upper_limit)]
        assert interval(count / n, count / n, n, 0.05) == pytest.approx(expected, rel=1e-9)
        assert expected[0] <= count / n <= expected[1]
