"""Claims as a theorist writes them, each against a sum over all ordered samples."""

import math
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import riskbounds as rb

from ordered_samples import Problem

FUNCTIONS = [(1, 1, 1), (0, 1, 1), (0, 0, 1), (0, 0, 0)]
THRESHOLDS = rb.family("thresholds")
NOISY = Problem([1, 2, 3], [0.25, 0, 1], [FUNCTIONS])
CLEAN = Problem([1, 2, 3, 4], [0, 1, 1, 0], [])


def only_row(claim, problem, n, **options):
    (row,) = rb.check(claim, problem.law, THRESHOLDS, n, **options).table.itertuples()
    return row


def assert_exactly(variable, truth, problem, n, digits=40):
    """The mean equals this fraction, and does not reach the next one."""

    def claim(cell):
        mean = cell.E(variable(cell))
        return mean == truth, mean >= truth + Fraction(1, 10**digits)

    table = rb.check(claim, problem.law, THRESHOLDS, n).table
    assert table["verdict"].replace("vacuous", "holds").tolist() == ["holds", "holds", "violated"]
    assert set(table["method"]) == {"exact"}


@rb.claim
def relative_deviation(cell, eps=0.3):
    if cell.best_risk > 0:
        worst = cell.sup(lambda L, Ln: (L - Ln) / np.sqrt(L))
        return cell.P(worst > eps) <= 4 * cell.growth(2 * cell.n) * np.exp(-cell.n * eps**2 / 4)
    return None


def test_relative_deviation():
    def happens(sample):
        gaps = {f: NOISY.L(f) - NOISY.Ln(f, sample) for f in FUNCTIONS}
        return any(gap > 0 and gap**2 > Fraction(9, 100) * NOISY.L(f) for f, gap in gaps.items())

    row = only_row(relative_deviation, NOISY, 5)
    assert (row.left, row.right) == pytest.approx((NOISY.E(happens, 5), 4 * 11 * math.exp(-5 * 0.09 / 4)), rel=1e-12)
    assert rb.check(relative_deviation, rb.law("points", eta=[0, 1]), THRESHOLDS, 5).table.empty


@rb.statistic(range=(0, 1), symmetric=True)
def gibbs_risk(s):
    rho = np.exp(-s.n * (s.Ln - s.Ln.min()))
    return rho @ s.L / rho.sum()


def posterior(sample):
    weights = [math.exp(-len(sample) * NOISY.Ln(f, sample)) for f in FUNCTIONS]
    return {f: weight / sum(weights) for f, weight in zip(FUNCTIONS, weights, strict=True)}


@pytest.mark.parametrize("variable", [lambda cell: cell.of(gibbs_risk), lambda cell: cell.risk_of(rb.gibbs())])
def test_the_risk_of_a_gibbs_classifier(variable):
    row = only_row(lambda cell: cell.E(variable(cell)) <= 0.5, NOISY, 4)
    truth = NOISY.E(lambda sample: sum(rho * NOISY.L(f) for f, rho in posterior(sample).items()), 4)
    assert (row.left, row.method, row.verdict) == (pytest.approx(truth, rel=1e-12), "exact", "holds")


@rb.learner
def vote_of_three(s):
    fits = [rb.erm(s.family, s.X[i::3], s.y[i::3]) for i in range(3)]
    return lambda X: sum(fit.predict(X, s.k) for fit in fits) >= 2


@rb.claim
def more_data_helps(cell):
    if cell.n >= 3:
        later = cell.at(n=cell.n + 3)
        return later.E(later.risk_of(vote_of_three)) <= cell.E(cell.risk_of(vote_of_three))
    return None


def test_more_data_helps_a_vote():
    problem = Problem([1, 2, 3], [0, 1, 0], [FUNCTIONS])
    erm = cache(lambda part: problem.erm(THRESHOLDS, part, 1))

    def risk(sample):
        return problem.L(tuple(sum(votes) // 2 for votes in zip(*(erm(sample[i::3]) for i in range(3)), strict=True)))

    row, later, sooner = only_row(more_data_helps, problem, 3), problem.E(risk, 6), problem.E(risk, 3)
    assert (row.left, row.right) == pytest.approx((later, sooner), rel=1e-12)
    assert (row.method, row.verdict) == ("exact", "holds" if later <= sooner else "violated")


@rb.claim
def pac_bayes(cell, delta=0.05, *, slack=1):
    weights = np.exp(-cell.n * cell.Ln)
    rho = weights / weights.sum()
    divergence = (rho * np.log(rho * len(rho))).sum()
    bound = rb.kl_inverse(rho @ cell.Ln, slack * (divergence + np.log(2 * np.sqrt(cell.n) / delta)) / cell.n)
    return cell.P(rho @ cell.L > bound) <= delta


@pytest.mark.parametrize(("slack", "verdict"), [(1, "vacuous"), (0.01, "violated")])
def test_a_pac_bayes_bound(slack, verdict):
    def fails(sample):
        rho = posterior(sample)
        p, q = (sum(rho[f] * risk(f) for f in rho) for risk in (lambda f: NOISY.Ln(f, sample), NOISY.L))
        budget = slack * (sum(x * math.log(4 * x) for x in rho.values()) + math.log(2 * 2 / 0.05)) / 4
        return q > p and p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q)) > budget

    row = only_row(pac_bayes, NOISY, 4, constants={"slack": slack})
    assert (row.left, row.verdict) == (pytest.approx(NOISY.E(fails, 4), rel=1e-12), verdict)


@rb.statistic(range=lambda n: (0, n), symmetric=True)
def left_out_errors(s):
    fits = (rb.smallest_interval.fit(np.delete(s.X, i, axis=0), np.delete(s.y, i)) for i in range(s.n))
    return sum(int(fit(s.X[[i]])[0] != s.y[i]) for i, fit in enumerate(fits))


@rb.claim
def leave_one_out(cell):
    later, risk = cell.at(n=cell.n + 1), cell.E(cell.risk_of(rb.smallest_interval))
    yield risk == later.E(later.of(left_out_errors)) / later.n
    yield risk <= 2 / (cell.n + 1)


def smallest_interval(sample):
    ones = [x for x, y in sample if y]
    return tuple(int(bool(ones) and min(ones) <= x <= max(ones)) for x in range(4))


def test_leave_one_out_for_the_smallest_interval():
    table = rb.check(leave_one_out, CLEAN.law, THRESHOLDS, 4).table
    assert table["verdict"].tolist() == ["holds"] * 3
    truth = CLEAN.E(lambda sample: CLEAN.L(smallest_interval(sample)), 4)
    assert_exactly(lambda cell: cell.risk_of(rb.smallest_interval), truth, CLEAN, 4)


def test_a_scikit_learn_classifier_is_a_learner():
    """With three neighbours among three points, it predicts the majority."""
    problem = Problem([1, 3], [0.25, 1], [])
    truth = problem.E(lambda sample: problem.L((sum(y for _, y in sample) // 2,) * 2), 3)
    assert_exactly(lambda cell: cell.risk_of(KNeighborsClassifier(3)), truth, problem, 3)


def test_a_classifier_that_draws_random_numbers_is_run_on_replicates():
    tree = DecisionTreeClassifier(splitter="random")
    assert only_row(lambda cell: cell.E(cell.risk_of(tree)) <= 1, NOISY, 3, replicates=5).method == "monte_carlo"


def test_a_randomised_learner_is_run_on_replicates():
    def copy_one_label(s):
        label = s.rng.choice(s.y)
        return lambda X: np.full(len(X), label)

    row = only_row(lambda cell: cell.E(cell.risk_of(copy_one_label)) <= 0.6, NOISY, 3)
    assert (row.method, row.verdict) == ("monte_carlo", "holds")
    assert row.left_low < NOISY.E(lambda sample: NOISY.L((sample[0][1],) * 3), 1) < row.left_high


def test_a_learner_may_give_probabilities():
    def smoothed(s):
        return lambda X: np.full(len(X), (s.y.sum() + 1) / 5)

    truth = NOISY.E(lambda sample: NOISY.L((Fraction(sum(y for _, y in sample) + 1, 5),) * 3), 3)
    assert_exactly(lambda cell: cell.risk_of(smoothed), truth, NOISY, 3, digits=14)


def test_a_statistic_may_depend_on_the_order():
    def rises(s):
        return int((np.diff(s.X[:, 0]) > 0).sum() * s.y[-1])

    def true(sample):
        count = sum(sample[i][0] < sample[i + 1][0] for i in range(3)) * sample[-1][1]
        return count * min(NOISY.Ln(f, sample) for f in FUNCTIONS) + count

    assert_exactly(lambda cell: cell.of(rises) * (cell.train_error + 1), NOISY.E(true, 4), NOISY, 4)


def test_erm_with_the_worst_tie():
    truth = NOISY.E(lambda sample: NOISY.L(max(FUNCTIONS, key=lambda f: (-NOISY.Ln(f, sample), NOISY.L(f)))), 4)
    assert_exactly(lambda cell: cell.risk_of(rb.worst_erm), truth, NOISY, 4)


def test_the_smallest_box():
    points = list(product(range(3), repeat=2))
    positive = [point for point in points if min(point) > 0]

    @rb.population
    def corner():
        return points, [int(point in positive) for point in points]

    def missed(sample):
        seen = [point for point in sample if point in positive]
        return sum(not all(point[j] in {one[j] for one in seen} for j in (0, 1)) for point in positive)

    truth = Fraction(sum(map(missed, product(points, repeat=3))), 9**4)
    table = rb.check(lambda cell: cell.E(cell.risk_of(rb.smallest_box)) == truth, corner, "boxes", 3).table
    assert table[["verdict", "method"]].values.tolist() == [["holds", "exact"]] * 2


def test_a_step_function_on_a_continuous_line():
    """The least of n uniform points has the mean 1/(n + 1), and all labels are 1."""

    def from_the_first_point(s):
        return rb.step_function([s.X.min()], [0, 1])

    law = rb.law("line", pieces=1, labels=[1])
    table = rb.check(lambda cell: cell.E(cell.risk_of(from_the_first_point)) <= 0.2, law, THRESHOLDS, 9).table
    assert table["left_low"][0] < 1 / 10 < table["left_high"][0] < 0.2
    assert rb.law("line", breaks=[0.5], noise=0.1).risk(rb.step_function([0.7], [0, 1])) == pytest.approx(0.26)
