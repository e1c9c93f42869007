"""The engine on laws with a known answer. Run with -s to see the rates of error.

At the boundary the bound is the truth, so `violated` is wrong; a hair below it, `holds` is wrong. A sample counts
as an error if it gets either verdict.
"""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from riskbounds.formulas import leaves
from riskbounds.formulas.axes import MODELS
from riskbounds.formulas.nodes import ESTIMATE
from riskbounds.formulas.quantity import Quantity
from riskbounds.verdicts.judge import verdict

from given_cells import Given, cell_of, unit
from on_one_law import limits, value

LEVEL, HAIR = 0.2, 1e-7


def sampled(level=LEVEL, **given):
    return cell_of(Given(**given), level)


def with_variable(values, level=LEVEL, k=1):
    cell = sampled(level, k=k)
    return cell, unit(cell, values)


def wrong(left, right):
    """Whether either of the two statements at the boundary gets the wrong verdict, for sides that are truly equal."""
    return verdict(left <= right) == "violated" or verdict(left <= right * (1 - HAIR)) == "holds"


def region(rng, replicates, level=LEVEL, n=50, mass=0.3, m=2):
    """All labellings of a region, with m sign draws. A point inside adds 1/2n to a draw, and one outside ±1/2n."""
    inside = rng.binomial(n, mass, (replicates, 1))
    draws = (2 * inside - n + 2 * rng.binomial(n - inside, 0.5, (replicates, m))) / (2 * n)
    stderr = draws.std(axis=1, ddof=1) / np.sqrt(m)
    return sampled(level, n=n, signs=m, drawn_rademacher=draws.mean(axis=1), rademacher_stderr=stderr, draws=m)


# A case draws replicates and returns two sides that are truly equal.


def probability(rng, count, level):
    cell, x = with_variable(rng.random(count), level)
    return cell.P(x <= 0.3), 0.3


def mean(rng, count, level):
    cell, x = with_variable(rng.beta(0.2, 0.8, count), level)
    return cell.E(x), 0.2


def mean_by_proxy(rng, count, level):
    cell, x = with_variable(rng.binomial(20, 0.5, count) / 20, level)
    return cell.E(x, proxy=1 / 80), 0.5


def least_of_many_means(rng, count, level):
    cell, x = with_variable(rng.binomial(20, 0.5, (count, 30)) / 20, level, None)
    return cell.E(x, proxy=1 / 80).min(), 0.5


def variance(rng, count, level):
    cell, x = with_variable(rng.beta(0.2, 0.8, count), level)
    return cell.Var(x), 0.08


def variance_by_proxy(rng, count, level):
    cell, x = with_variable(rng.binomial(100, 0.5, count) / 100, level)
    return cell.Var(x, proxy=1 / 400), 1 / 400


def quantile(rng, count, level):
    cell, x = with_variable(rng.random(count) ** 4, level)
    return cell.quantile(x, 0.8), 0.8**4


def mean_in_a_threshold(rng, count, level):
    """The law is dense about its mean and has far outliers, so the error of the mean decides the event."""
    values = np.where(rng.random(count) < 0.1, rng.integers(2, size=count), rng.uniform(0.49, 0.51, count))
    cell, x = with_variable(values, level)
    return cell.P(x >= cell.E(x) + 0.005), 0.05 + 0.9 / 4


def mean_on_the_right(rng, count, level):
    """The left side is the more precise, so the error of the right decides."""
    cell, x = with_variable(rng.random(20 * count), level)
    return cell.P(x <= 0.4), 2 * cell.E(unit(cell, rng.beta(0.2, 0.8, count)))


def tail_of_drawn_rademacher(rng, count, level):
    """The draws are noisier than Rₙ itself, so their own tail is much heavier."""
    cell = region(rng, count, level)
    return cell.P(cell.rademacher >= 0.2), stats.binom.sf(19, 50, 0.3)


def mean_of_drawn_rademacher(rng, count, level):
    return region(rng, count, level).mean_rademacher, 0.15


def variance_of_drawn_rademacher(rng, count, level):
    return region(rng, count, level).rademacher_variance, 0.3 * 0.7 / 200


CASES = {
    probability: 1000,
    mean: 150,
    mean_by_proxy: 150,
    least_of_many_means: 1000,
    variance: 150,
    variance_by_proxy: 150,
    quantile: 1000,
    mean_in_a_threshold: 150,
    mean_on_the_right: 150,
    tail_of_drawn_rademacher: 300,
    mean_of_drawn_rademacher: 150,
    variance_of_drawn_rademacher: 150,
}


@pytest.mark.parametrize("case", CASES)
def test_wrong_verdicts_at_the_boundary_are_no_more_frequent_than_the_level(case):
    rng = np.random.default_rng(0)
    errors = [wrong(*case(rng, 100, LEVEL)) for _ in range(CASES[case])]
    print(f"{case.__name__}: {sum(errors)} of {len(errors)}")
    assert np.mean(errors) <= LEVEL


@pytest.mark.parametrize("p", [0.003, 0.05, 0.5, 0.97])
@pytest.mark.parametrize("estimate", [lambda cell, x: cell.P(x >= 1), lambda cell, x: cell.E(x)], ids=["P", "E"])
def test_the_first_estimate_errs_with_at_most_half_the_level_by_an_exact_sum(estimate, p):
    errors = [wrong(estimate(*with_variable(np.arange(40) < j)), p) for j in range(41)]
    chance = stats.binom.pmf(np.arange(41), 40, p) @ errors
    print(f"p = {p}: {chance:.4f}")
    assert 0 < chance <= LEVEL / 2


def test_the_level_covers_all_the_estimates_of_a_cell_together():
    rng, errors = np.random.default_rng(0), []
    for cell in (sampled() for _ in range(400)):
        errors.append(any(wrong(cell.P(unit(cell, x) <= 0.3), 0.3) for x in rng.random((8, 100))))
    print(f"eight probabilities: {sum(errors)} of {len(errors)}")
    assert 0 < np.mean(errors) <= LEVEL


def test_the_limits_of_drawn_rademacher_hold_on_all_replicates_at_once():
    """One function has Rₙ = 0, and its draws attain the variance proxy."""
    rng, errors = np.random.default_rng(0), []
    for _ in range(1000):
        cell = sampled(signs=4, draws=4, drawn_rademacher=rng.binomial(200, 0.5, 100) / 200 - 0.5)
        errors.append(verdict(cell.largest(cell.rademacher) <= 0) == "violated")
    print(f"largest Rₙ: {sum(errors)} of {len(errors)}")
    assert 0 < np.mean(errors) <= LEVEL / 4


def test_the_margin_of_mean_rademacher_pays_for_the_sample_the_signs_and_every_model():
    """By McDiarmid's inequality: each of n points moves R̂ by 1/2n, and each of nm signs by 1/nm."""
    n, m, replicates, models = 50, 2, 100, 30
    cell = sampled(k=None, n=n, signs=m, drawn_rademacher=np.full((replicates, models), 0.2))
    low, high = limits(cell.mean_rademacher)
    tails = np.exp(-2 * replicates * np.append(0.2 - low, high - 0.2) ** 2 / (1 / (4 * n) + 1 / (n * m)))
    assert LEVEL / 10 < tails.sum() <= LEVEL / 2


def test_rademacher_by_a_formula_has_no_margin():
    cell = sampled(signs=4, draws=[0, 4], drawn_rademacher=[0.2, 0.2])
    low, high = limits(cell.rademacher)
    assert [low[0], high[0]] == pytest.approx([0.2, 0.2], rel=2e-12)
    assert low[1] < 0.19 < 0.21 < high[1]


@pytest.mark.parametrize(
    "case", [case for case in CASES if case not in (tail_of_drawn_rademacher, variance_of_drawn_rademacher)]
)
def test_clear_statements_are_settled(case):
    left, right = case(np.random.default_rng(0), 5000, 1e-6)
    assert verdict(left <= right / 10) == "violated"
    assert verdict(left <= right * (1.9 if case is not mean_in_a_threshold else 3.5)) == "holds"


def test_clear_statements_about_rademacher_are_settled_by_enough_draws():
    cell = region(np.random.default_rng(0), 4000, 1e-6, m=200)
    tail, spread = cell.P(cell.rademacher >= 0.15), cell.rademacher_variance
    assert [verdict(tail <= bound) for bound in (0.1, 0.95)] == ["violated", "holds"]
    assert [verdict(spread <= bound * 0.21 / 200) for bound in (0.5, 2)] == ["violated", "holds"]


def test_the_noise_of_the_draws_is_not_taken_for_variance_of_rademacher():
    spread = region(np.random.default_rng(0), 5000, 1e-6).rademacher_variance
    assert value(spread) == pytest.approx(0.21 / 200, rel=0.2)
    assert verdict(spread <= 0.21 / 200) == "unresolved"


def test_the_excess_risk_covers_every_model_that_the_penalty_could_select():
    rng = np.random.default_rng(0)
    train, risk, penalty = rng.uniform(0.1, 0.5, (3, 200, 4))
    cell = sampled(k=None, train_error=train, risk=risk, best_risk=[[0.1] * 4], bayes_risk=0.1)
    span, axes = (penalty - 0.05, penalty + 0.05), {"rows": cell.risk.node.rows, "columns": MODELS}
    excess = cell.excess_risk(Quantity(leaves.table(penalty, span, (0.0, 1.0), rests_on=ESTIMATE, **axes)))
    shifts = [0, *product([-0.05, 0.05], repeat=4)]
    possible = np.array([risk[np.arange(200), (train + penalty + shift).argmin(axis=1)] - 0.1 for shift in shifts])
    np.testing.assert_array_equal(value(excess), possible[0])
    np.testing.assert_allclose(limits(excess), [possible.min(0), possible.max(0)], rtol=0, atol=1e-11)


def test_the_largest_of_some_samples_is_only_a_lower_limit():
    cell, x = with_variable(np.linspace(0.2, 0.6, 100))
    found = [cell.largest(x) <= 0.5, cell.largest(x) <= 0.7, cell.largest(x) >= 0.7, cell.largest(x, True) <= 0.7]
    assert list(map(verdict, found)) == ["violated", "unresolved", "unresolved", "holds"]


def test_min_runs_over_the_models_and_never_over_the_samples():
    errors = np.array([[0.1, 0.5], [0.7, 0.3]])
    cell = sampled(k=None, train_error=errors)
    assert value(cell.E((2 * cell.train_error).min())) == pytest.approx(0.4)
    with pytest.raises(TypeError, match=r"use cell\.least"):
        sampled(train_error=errors).train_error.min()
    assert value(cell.P(cell.train_error <= 0.2)).tolist() == [0.5, 0]


def test_a_nan_is_no_outcome():
    cell, x = with_variable([0, 0.5])
    with pytest.raises(ValueError, match="NaN on some sample"):
        verdict(cell.P(x / x <= 2) <= 0.5)


def test_an_error_inside_an_attribute_of_the_cell_is_not_taken_for_a_misspelt_name():
    problem = Given(risk=[0.5])
    del problem.draws
    with pytest.raises(AttributeError, match="'Given' object has no attribute 'draws'"):
        _ = cell_of(problem).draws
