"""Each confidence limit errs no more often than its level: by exact sums where the law has few values."""

import numpy as np
import pytest
from scipy import stats

from riskbounds.verdicts.limits import betting, clopper_pearson, margin, order_statistic

CHANCES = np.linspace(0.001, 0.999, 999)


def worst_error(limits):
    """The greatest probability, over p, that the limit for a binomial count is above p."""
    n = len(limits) - 1
    chances = stats.binom.pmf(np.arange(n + 1)[:, None], n, CHANCES)
    return (chances * (np.array(limits)[:, None] > CHANCES)).sum(axis=0).max()


@pytest.mark.parametrize(("errors", "limit"), [(0, 0.029513), (10, 0.163718), (100, 1)])
def test_clopper_pearson_has_its_textbook_values(errors, limit):
    assert 1 - clopper_pearson(1 - errors / 100, 100, 0.05) == pytest.approx(limit, abs=5e-7)


@pytest.mark.parametrize("n", [1, 7, 60])
def test_clopper_pearson_uses_its_level_and_no_more(n):
    assert 0.098 < worst_error([clopper_pearson(j / n, n, 0.1) for j in range(n + 1)]) <= 0.1 + 1e-12


@pytest.mark.parametrize("n", [1, 7, 60])
@pytest.mark.parametrize("scale", [1, 1e6])
def test_betting_covers_every_law_on_two_values_however_skewed(n, scale):
    limits = [betting(scale * (np.arange(n) < j), n, 0.1) / scale for j in range(n + 1)]
    assert 0.01 < worst_error(limits) <= 0.1


@pytest.mark.parametrize("law", [stats.lognorm(2), stats.pareto(1.5), stats.beta(5, 0.2)], ids=lambda x: x.dist.name)
def test_betting_covers_skewed_continuous_laws(law):
    samples = law.rvs((150, 30), random_state=np.random.default_rng(0))
    assert (np.array([betting(sample, 30, 0.2) for sample in samples]) > law.mean()).mean() <= 0.2


@pytest.mark.parametrize("alpha", [0.1, 1e-6])
def test_the_betting_limit_is_where_the_mixed_capital_is_one_over_alpha(alpha):
    values, j = np.random.default_rng(0).exponential(size=60), np.arange(1, 25)
    stakes = 0.7 ** (j[:, None] - 1)
    capitals = (1 - stakes + stakes * values / betting(values, 60, alpha)).prod(axis=1)
    assert 1 <= alpha * (capitals / (j * (j + 1))).sum() < 1 + 1e-6


def test_betting_gains_from_a_small_variance():
    values = np.random.default_rng(0).uniform(0.49, 0.51, 2000)
    assert 0 < values.mean() - betting(values, 2000, 0.001) < margin(0.25 / 2000, 0.001) / 10


def test_the_limits_rise_with_every_observation():
    rng = np.random.default_rng(0)
    for _ in range(30):
        values = rng.exponential(size=20)
        raised = values + (np.arange(20) == 0) * 10 ** rng.uniform(-1, 3)
        assert betting(raised, 20, 0.1) >= betting(values, 20, 0.1) - 1e-7
        assert order_statistic(raised, 0.5, 20, 0.1) >= order_statistic(values, 0.5, 20, 0.1)


def test_a_larger_count_gives_the_limit_of_the_same_values_repeated():
    values = np.random.default_rng(0).exponential(size=20)
    assert betting(values, 140, 0.01) == pytest.approx(betting(np.tile(values, 7), 140, 0.01))
    assert order_statistic(values, 0.8, 140, 0.01) == order_statistic(np.tile(values, 7), 0.8, 140, 0.01)


@pytest.mark.parametrize("n", [1, 5, 40, 1000])
@pytest.mark.parametrize("q", [0.02, 0.5, 0.95])
def test_the_order_statistic_is_the_highest_that_keeps_the_level(n, q):
    """The r-th smallest of n uniform variables has a beta law."""
    ranks = np.arange(1.0, n + 1)
    expected = ranks[stats.beta.sf(q, ranks, n + 1 - ranks) <= 0.1].max(initial=-np.inf)
    assert order_statistic(np.random.default_rng(0).permutation(ranks), q, n, 0.1) == expected


@pytest.mark.parametrize("law", [stats.geom(0.5), stats.poisson(0.7), stats.lognorm(3)], ids=lambda x: x.dist.name)
def test_the_order_statistic_covers_laws_with_ties_and_skew(law):
    samples = law.rvs((3000, 25), random_state=np.random.default_rng(0))
    assert (np.array([order_statistic(sample, 0.75, 25, 0.2) for sample in samples]) > law.ppf(0.75)).mean() <= 0.2


def test_the_margin_is_hoeffdings():
    assert np.exp(-2 * 100 * margin(0.25 / 100, 0.05) ** 2) == pytest.approx(0.05)
