"""Each estimate errs with the share of the level that is its own, and the shares sum to no more than the level.

The j-th estimate of a trace has level/(j(j + 1)), and each of its sides half of that. The tests go both ways, so they
fail if a limit takes more than its share, and also if it wastes some.
"""

import numpy as np
import pytest
from scipy import stats

import riskbounds as rb
from riskbounds.formulas.on_law import Rigorous
from riskbounds.verdicts.estimates import Estimates
from riskbounds.verdicts.limits import betting

from given_cells import Given, cell_of, unit
from on_one_law import limits, value

LEVEL = 0.2
PLACES = pytest.mark.parametrize("j", [1, 2, 5])
VALUES = np.random.default_rng(0).beta(2, 3, 400)


def share(j, level=LEVEL):
    """Of one side of the j-th estimate."""
    return level / (j * (j + 1)) / 2


def before_estimate(j, **given):
    """A cell whose next estimate is the j-th."""
    cell = cell_of(Given(**given), LEVEL)
    for _ in range(j - 1):
        cell.P(unit(cell, [1]) > 0)
    return cell


def limits_of(estimate, j, values):
    cell = before_estimate(j)
    return limits(estimate(cell, unit(cell, values)))


def worst_errors(estimate, j, count):
    """For a variable that is 0 or 1, the greatest chance over p that the lower limit is above p; and the upper below.

    It is approached as p goes to a limit from outside.
    """
    ones = np.arange(count + 1)
    low, high = np.array([limits_of(estimate, j, np.arange(count) < i) for i in ones]).T
    too_high = [stats.binom.pmf(ones, count, p) @ (low >= p) for p in low[low > 0]]
    too_low = [stats.binom.pmf(ones, count, p) @ (high <= p) for p in high[high < 1]]
    return max(too_high), max(too_low)


def binomial_tails(frequency, ends, count):
    """The chance of a frequency so far out, if the probability is at either limit."""
    ones = round(frequency * count)
    return [stats.binom.sf(ones - 1, count, ends[0]), stats.binom.cdf(ones, count, ends[1])]


def gaussian_tails(centre, ends, proxy):
    return np.exp(-((np.array(ends) - centre) ** 2) / (2 * proxy))


def by_betting(values, ceiling, alpha):
    return betting(values, len(values), alpha), ceiling - betting(ceiling - values, len(values), alpha)


def halved_squares(values):
    return np.subtract(*np.split(values, 2)) ** 2 / 2


def extreme_ranks(count, q, alpha):
    """The r-th smallest of uniform variables has a beta law."""
    ranks = np.arange(1, count + 1)
    law = stats.beta(ranks, count + 1 - ranks)
    return ranks[law.sf(q) <= alpha].max(), ranks[law.cdf(q) <= alpha].min()


def test_both_sides_of_all_estimates_together_have_the_level():
    estimates = Estimates(Rigorous(), LEVEL)
    assert 0.9998 * LEVEL < 2 * sum(estimates.alpha() for _ in range(10_000)) <= LEVEL


@PLACES
def test_each_side_of_a_probability_errs_with_its_share_by_an_exact_sum(j):
    assert worst_errors(lambda cell, x: cell.P(x >= 1), j, 30) == pytest.approx((share(j), share(j)), rel=1e-8)


@PLACES
def test_each_side_of_a_mean_by_betting_errs_with_at_most_half_its_share_by_an_exact_sum(j):
    errors = worst_errors(lambda cell, x: cell.E(x), j, 30)
    assert share(j) / 20 < min(errors) <= max(errors) <= share(j) / 2


@PLACES
@pytest.mark.parametrize("proxy", [np.inf, 100])
def test_a_mean_bets_with_half_its_share(j, proxy):
    found = limits_of(lambda cell, x: cell.E(x, proxy), j, VALUES)
    assert found == pytest.approx(by_betting(VALUES, 1, share(j) / 2), rel=1e-8)


@PLACES
def test_a_mean_gives_the_other_half_to_its_proxy(j):
    found = limits_of(lambda cell, x: cell.E(x, proxy=1e-3), j, VALUES)
    assert gaussian_tails(VALUES.mean(), found, 1e-3 / len(VALUES)) == pytest.approx(share(j) / 2)


@PLACES
def test_a_variance_bets_on_pairs_with_its_share(j):
    found = limits_of(lambda cell, x: cell.Var(x), j, VALUES)
    assert found == pytest.approx(by_betting(halved_squares(VALUES), 0.5, share(j)), rel=1e-8)


@PLACES
def test_a_variance_with_a_proxy_bets_below_a_cap_and_pays_for_what_is_cut_off(j):
    proxy, values = 1 / 400, np.random.default_rng(0).binomial(100, 0.5, 400) / 100
    squares, cap = halved_squares(values), 2 * proxy * np.log(400 / np.log(1 / share(j)))
    high = by_betting(np.minimum(squares, cap), cap, share(j))[1] + 4 * proxy * np.exp(-cap / (2 * proxy))
    found = limits_of(lambda cell, x: cell.Var(x, proxy), j, values)
    assert found == pytest.approx((betting(squares, 200, share(j)), high), rel=1e-8)


@PLACES
@pytest.mark.parametrize("q", [0.1, 0.5, 0.8])
def test_a_quantile_lies_between_the_closest_ranks_that_keep_its_share(j, q):
    found = limits_of(lambda cell, x: cell.quantile(x, q), j, VALUES)
    assert list(found) == [np.sort(VALUES)[rank - 1] for rank in extreme_ranks(len(VALUES), q, share(j))]


@PLACES
@pytest.mark.parametrize(("k", "models"), [(1, 1), (None, 7)])
@pytest.mark.parametrize(("convention", "step"), [("signed", 1), ("absolute", 2)])
def test_the_limits_on_drawn_rademacher_divide_their_share_among_replicates_and_models(j, k, models, convention, step):
    """One of the nm signs moves R̂ by step/nm, so McDiarmid's proxy is step²/4nm."""
    n, m, shape = 50, 40, (30, models)
    cell = before_estimate(j, n=n, k=k, signs=m, drawn_rademacher=np.full(shape, 0.3), draws=np.full(shape, m))
    cell.convention = convention
    tails = gaussian_tails(0.3, limits(cell.rademacher), step**2 / (4 * n * m))
    assert tails.reshape(2, -1).sum(axis=1) == pytest.approx(share(j))


@PLACES
def test_mean_rademacher_pays_for_the_sample_and_the_signs_with_half_its_share(j):
    n, m, count, models = 50, 2, 100, 6
    cell = before_estimate(j, n=n, k=None, signs=m, drawn_rademacher=np.full((count, models), 0.2))
    tails = gaussian_tails(0.2, limits(cell.mean_rademacher), (1 / (16 * n) + 1 / (4 * n * m)) / count)
    assert tails.sum(axis=1) == pytest.approx(share(j) / 2)


@PLACES
def test_the_means_of_several_models_divide_one_share(j):
    values = VALUES.reshape(-1, 4)
    expected = np.transpose([by_betting(column, 1, share(j) / 2 / 4) for column in values.T])
    np.testing.assert_allclose(limits_of(lambda cell, x: cell.E(x), j, values), expected, rtol=1e-8)
    found = limits_of(lambda cell, x: cell.E(x, proxy=0.05), j, values)
    assert gaussian_tails(values.mean(axis=0), found, 0.05 / len(values)).sum(axis=1) == pytest.approx(share(j) / 2)


@pytest.mark.parametrize(
    "estimate",
    [lambda cell, x: cell.P(x > 0.4), lambda cell, x: cell.Var(x), lambda cell, x: cell.quantile(x, 0.5)],
    ids=["P", "Var", "quantile"],
)
def test_any_other_estimate_of_several_models_is_one_estimate_for_each(estimate):
    values = VALUES.reshape(-1, 4)
    expected = np.transpose([limits_of(estimate, 2 + i, column) for i, column in enumerate(values.T)])
    np.testing.assert_array_equal(limits_of(estimate, 2, values), expected)


@pytest.mark.parametrize(
    "earlier",
    [
        lambda cell: cell.E(cell.train_error),
        lambda cell: cell.Var(cell.train_error),
        lambda cell: cell.quantile(cell.train_error, 0.5),
        lambda cell: cell.rademacher,
        lambda cell: cell.at(n=60).E(cell.at(n=60).train_error),
        lambda cell: cell.at(k=2).E(cell.at(k=2).train_error),
    ],
    ids=["E", "Var", "quantile", "rademacher", "at n", "at k"],
)
def test_every_estimate_of_a_trace_uses_up_one_share(earlier):
    values = VALUES.reshape(-1, 2)
    cell = before_estimate(1, signs=4, train_error=values, drawn_rademacher=values / 2, draws=0 * values + 4)
    earlier(cell)
    found = cell.P(cell.train_error > 0.4)
    assert binomial_tails(value(found), limits(found), len(values)) == pytest.approx([share(2)] * 2)


def tails_of_a_check(claim, **arguments):
    law = rb.law("line", pieces=2, noise=0.3)
    table = rb.check(claim, law, "thresholds", replicates=40, level=LEVEL, **arguments).table
    return np.array([binomial_tails(row.left, (row.left_low, row.left_high), 40) for row in table.itertuples()])


def test_the_cells_of_one_claim_share_the_level():
    def three_sizes(cell):
        for other in (cell, cell.at(n=11), cell.at(n=11).at(n=12)):
            yield other.P(other.train_error > 0.22) <= 0.999

    np.testing.assert_allclose(tails_of_a_check(three_sizes, n=10), [[share(j)] * 2 for j in (1, 2, 3)])


def test_a_check_divides_its_level_among_its_sizes_and_free_variables():
    def tail(cell, t=0.2):
        return cell.P(cell.train_error > t) <= 0.999

    found = tails_of_a_check(tail, n=[10, 11, 12], at={"t": [0.15, 0.22]})
    np.testing.assert_allclose(found, np.full((6, 2), share(1, LEVEL / 6)))
