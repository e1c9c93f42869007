"""Statistics and learners that return plain floats, tuples, or decisions on floats that we have rounded."""

import functools
import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
import scipy.optimize
import scipy.stats

import riskbounds as rb

COIN = rb.law("outcomes", y=[0, 1])
TENTHS = rb.law("outcomes", y=[0.1, 0.2, 0.7], mass=[1, 2, 3])


def limits(quantity, *given, **options):
    (row,) = rb.evaluate(quantity, *given, **options).table.itertuples()
    return [row.low, row.high]


def exactly(value):
    return pytest.approx([float(value)] * 2, rel=1e-9, abs=1e-11)


def over_all_samples(function, values, masses, n):
    """The mean of a function of the list of values, in fractions."""
    values, masses = [Fraction(str(y)) for y in values], [Fraction(mass, sum(masses)) for mass in masses]
    samples = itertools.product(range(len(values)), repeat=n)
    return sum(math.prod(masses[j] for j in sample) * function([values[j] for j in sample]) for sample in samples)


def clopper_pearson(s):
    return scipy.stats.binomtest(int(s.y.sum()), s.n).proportion_ci()


def wilson(s, z=1.959963984540054):
    centre = (s.counts[1] + z**2 / 2) / (s.n + z**2)
    half = z * math.sqrt(s.counts[0] * s.counts[1] / s.n + z**2 / 4) / (s.n + z**2)
    return max(0.0, centre - half), min(1.0, centre + half)


def betting(s):
    """It bets 0.9 of its capital against each mean, and excludes those on which the capital has grown tenfold."""

    def upper_end(y):
        def gain(mean):
            return np.log1p(0.9 * (mean - y)).cumsum().max() - np.log(10)

        return 1.0 if gain(1.0) < 0 else scipy.optimize.brentq(gain, 0, 1)

    return np.array([1 - upper_end(1 - s.y), upper_end(s.y)])


def miss_of(interval):
    def miss(cell):
        low, high = cell.of(interval)
        mean = cell.p @ cell.y
        return cell.P((mean < low) | (mean > high))

    return miss


@pytest.mark.parametrize("declared", [{}, {"range": (0, 1)}])
@pytest.mark.parametrize(("interval", "n", "worst"), [(clopper_pearson, 10, 0.038979), (wilson, 20, 0.16340)])
def test_the_worst_coverage_of_an_interval_in_floats(interval, n, worst, declared):
    miss = miss_of(rb.statistic(interval, symmetric=True, **declared))
    found = rb.worst(miss, COIN, n=n)
    assert found.table["closed"].item() and found.low <= worst * 1.0001 and worst <= found.high
    assert rb.prove(lambda cell: miss(cell) <= 1.01 * worst, COIN, n=n).verdict == "proved"


def test_the_worst_coverage_of_a_betting_interval_is_that_of_a_plain_search():
    n, found = 8, rb.worst(miss_of(rb.statistic(betting)), COIN, n=8)
    samples = np.array(list(itertools.product([0, 1], repeat=n)))
    low, high = np.transpose([betting(type("Sample", (), {"y": y})) for y in samples])
    p = np.clip(np.add.outer(np.r_[low, high], [-1e-9, 1e-9]).reshape(-1, 1), 0, 1)
    chances = p ** samples.sum(axis=1) * (1 - p) ** (n - samples.sum(axis=1))
    worst = (chances * ((p < low) | (p > high))).sum(axis=1).max()
    assert found.table["closed"].item() and found.low <= worst * 1.000001 and 0 < worst <= found.high


@pytest.mark.parametrize(
    "misses",
    [
        lambda p, end: p > end,
        lambda p, end: p - end > 0,
        lambda p, end: 2 * (end - p) < 0,
        lambda p, end: np.maximum(p - end, 0) > 0,
        lambda p, end: 1 - p < 1 - end,
    ],
)
def test_an_end_at_one_is_exact_wherever_it_stands_in_the_event(misses):
    high = rb.statistic(lambda s: float(clopper_pearson(s).high), symmetric=True)
    assert rb.prove(lambda cell: cell.P(misses(cell.p[1], cell.of(high))) <= 0.026, COIN, n=6).verdict == "proved"


def test_an_end_that_is_one_rounding_short_of_one_is_left_open_and_named():
    high = rb.statistic(lambda s: math.nextafter(1, 0), range=(0, 1), symmetric=True)
    found = rb.prove(lambda cell: cell.P(cell.p[1] > cell.of(high)) <= 0.5, COIN, n=2, evaluations=300)
    assert found.verdict == "open" and "gives 0.9999999999999999, which may be 1" in repr(found)


@pytest.mark.parametrize(
    "values", [[0, 0.25, 0.5, 1], [0, 0.1, 0.3, 0.7], list(np.linspace(0, 0.9, 4)), np.sqrt([1, 2, 3, 5])]
)
@pytest.mark.parametrize("convert", [float, np.float64, Fraction])
def test_a_float_that_is_an_outcome_stands_for_it(values, convert):
    cut = rb.statistic(lambda s: convert(np.sort(s.y)[math.ceil(0.8 * (s.n + 1)) - 1]), symmetric=True)

    def coverage(cell):
        return cell.E((cell.y <= cell.of(cut)) @ cell.p)

    law = rb.law("outcomes", y=values, mass=[4, 3, 2, 1])
    assert limits(coverage, law, n=9) == pytest.approx([0.8821749] * 2, abs=1e-7)
    assert rb.prove(lambda cell: coverage(cell) >= 0.8, law, n=4).verdict == "proved"


def test_an_interpolated_quantile_is_decided_where_its_last_digit_does_not_matter():
    cut = rb.statistic(lambda s: float(np.quantile(s.y, 0.9)), symmetric=True)
    found = limits(lambda cell: cell.E((cell.y <= cell.of(cut)) @ cell.p), rb.law("outcomes", y=range(8)), n=9)
    assert found == exactly(0.8622229266911745)


def test_a_float_keeps_its_allowance_in_a_mean():
    nearly_one = rb.statistic(lambda s: 1 - math.exp(-40), symmetric=True)
    found = rb.check(lambda cell: cell.E(cell.of(nearly_one)) >= 1, COIN, n=2)
    assert found.table["verdict"].item() == "unresolved"


def share(sample, value):
    return Fraction(sample.count(Fraction(str(value))), len(sample))


DECISIONS = {
    "a difference of shares": (
        lambda s: s.pn[1] - s.pn[0] >= 0.2,
        lambda y: share(y, 0.2) - share(y, 0.1) >= Fraction(1, 5),
    ),
    "an equality": (lambda s: s.pn[1] - s.pn[0] == 0.2, lambda y: share(y, 0.2) - share(y, 0.1) == Fraction(1, 5)),
    "a share": (lambda s: s.pn[1] >= 0.6, lambda y: share(y, 0.2) >= Fraction(3, 5)),
    "shares alone": (lambda s: s.pn[0] + s.pn[1] > 1.5 * s.pn[2], lambda y: share(y, 0.7) < Fraction(2, 5)),
    "several ties": (
        lambda s: (s.pn - 0.2 >= 0.2).sum(),
        lambda y: sum(share(y, v) >= Fraction(2, 5) for v in (0.1, 0.2, 0.7)),
    ),
    "the mean": (lambda s: s.y.mean() >= 0.28, lambda y: sum(y) >= Fraction(14, 10)),
    "a loop": (lambda s: sum(s.y.tolist()) > 0.7, lambda y: sum(y) > Fraction(7, 10)),
    "a floor": (lambda s: math.floor(10 * s.y.sum()), lambda y: 10 * sum(y)),
    "a label": (lambda s: (s.y == 0.7).sum(), lambda y: 5 * share(y, 0.7)),
    "a lookup": (lambda s: sum({0.1: 0, 0.2: 1, 0.7: 0}[y] for y in s.y), lambda y: 5 * share(y, 0.2)),
    "distinct labels": (lambda s: len({y.tobytes() for y in s.y}), lambda y: len(set(y))),
    "the training error": (lambda s: s.Ln[0] - 0.1 >= 0.18, lambda y: sum(y) >= Fraction(14, 10)),
    "the losses": (lambda s: s.losses.sum() <= 0.9, lambda y: sum(y) <= Fraction(9, 10)),
    "the law": (lambda s: s.pn[2] - s.p[2] > 0.1, lambda y: share(y, 0.7) > Fraction(3, 5)),
    "beside a logarithm": (
        lambda s: (s.pn[1] - s.pn[0] >= 0.2) & (np.log(1 + s.pn[2]) < 0.3),
        lambda y: share(y, 0.2) - share(y, 0.1) >= Fraction(1, 5) and share(y, 0.7) < 0.3,
    ),
    "counts": (lambda s: s.counts[1] - s.counts[0] >= 1, lambda y: share(y, 0.2) > share(y, 0.1)),
}


@pytest.mark.parametrize("name", DECISIONS)
@pytest.mark.parametrize("convert", [int, float])
@pytest.mark.parametrize("symmetric", [True, False])
def test_a_decision_on_what_we_have_rounded_is_made_right(name, convert, symmetric):
    ours, true = DECISIONS[name]
    statistic = rb.statistic(lambda s: convert(ours(s)), symmetric=symmetric)
    expected = over_all_samples(true, [0.1, 0.2, 0.7], [1, 2, 3], 5)
    assert limits(lambda cell: cell.E(cell.of(statistic)), TENTHS, n=5) == exactly(expected)


@pytest.mark.parametrize("convert", [lambda x: x, float])
@pytest.mark.parametrize("shift", [0, 0.2])
def test_a_float_that_we_have_moved_off_a_threshold_is_put_back(convert, shift):
    gap = rb.statistic(lambda s: convert(s.pn[1] - s.pn[0] - shift), symmetric=True)
    assert limits(lambda cell: cell.P(cell.of(gap) >= 0.2 - shift), COIN, n=5) == exactly(0.5)


@pytest.mark.parametrize(
    "decide",
    [lambda a, b: float(a) - float(b) >= 0.2, functools.cache(lambda a, b: a - b >= 0.2)],
    ids=["floats", "a cache"],
)
def test_a_decision_that_exact_numbers_cannot_reach_is_left_open_with_its_cause(decide):
    ahead = rb.statistic(lambda s: int(decide(s.pn[1], s.pn[0])), range=(0, 1), symmetric=True)
    assert limits(lambda cell: cell.E(cell.of(ahead)), COIN, n=5) == pytest.approx([0.1875, 0.5])

    def claim(cell):
        return cell.E(cell.of(ahead)) <= cell.P(cell.pn[1] - cell.pn[0] > 0.2)

    proof = rb.prove(claim, n=5, evaluations=100)
    assert proof.verdict == "open"
    assert all("hangs on the rounding of s.pn" in repr(found) for found in (proof, rb.check(claim, COIN, n=5)))


def test_it_is_made_right_on_replicates_too():
    ahead = rb.statistic(lambda s: int(s.pn[1] - s.pn[0] >= 0.2), range=(0, 1))
    found = rb.evaluate(
        lambda cell: cell.P(cell.of(ahead) != (cell.pn[1] - cell.pn[0] >= 0.2)), COIN, n=5, enumerate_up_to=0
    )
    assert found.table["value"].item() == 0


@pytest.mark.parametrize(
    "learner",
    [
        lambda s: [int(s.pn[1] - s.pn[0] >= 0.2)],
        lambda s: lambda X: np.full(len(X), s.Ln[0] - s.Ln[1] >= 0.2),
        lambda s: rb.mixture(np.arange(2) == np.argmin(s.Ln[::-1] + np.array([0.2, 0])) ^ 1),
    ],
)
def test_a_learner_that_decides_on_what_we_have_rounded_is_made_right(learner):
    constants, law = rb.family("finite", functions=[[0], [1]]), rb.law("points", eta=[0.5])
    assert limits(lambda cell: cell.E(cell.predictions_of(learner)[0]), law, constants, n=5) == exactly(0.5)


def test_a_learner_that_exact_numbers_cannot_reach_is_left_open():
    constants, law = rb.family("finite", functions=[[0], [1]]), rb.law("points", eta=[1 / 3])
    learner = rb.learner(lambda s: [int(float(s.pn[1]) - float(s.pn[0]) >= 0.2)], symmetric=True)
    low, high = limits(lambda cell: cell.E(cell.risk_of(learner)), law, constants, n=5)
    assert low < 1 / 3 + scipy.stats.binom.sf(2, 5, 1 / 3) / 3 <= high < 0.6


def test_a_vector_has_its_range_on_each_entry_and_combines_with_the_outcomes():
    smoothed = rb.statistic(lambda s: (s.counts + 1) / (s.n + 3), range=(0, 1), symmetric=True)
    expected = (4 * 2.6 / 6 + 1) / 7
    assert limits(lambda cell: cell.E(cell.of(smoothed) @ cell.y), TENTHS, n=4) == exactly(expected)
    low, high = limits(lambda cell: cell.E(cell.of(smoothed)) @ cell.y, TENTHS, n=4, enumerate_up_to=0)
    assert low < expected < high < low + 0.2


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda s: (0.5, 1.5), "gives 1.5, outside its range"),
        (lambda s: np.zeros(s.counts[0] + 2), "as many numbers on every sample"),
        (lambda s: (0.5, "high"), "a tuple or a vector of numbers"),
        (lambda s: (), "a tuple or a vector of numbers"),
    ],
)
def test_a_bad_vector_is_refused(function, words):
    with pytest.raises(ValueError, match=words):
        rb.evaluate(lambda cell: cell.E(cell.of(rb.statistic(function, range=(0, 1)))[0]), COIN, n=2)


def test_the_worst_minimiser_has_predictions():
    functions, mass = np.vstack([np.eye(4, dtype=int), np.zeros((1, 4), int)]), [0.1, 0.1, 0.2, 0.6]

    def vote(cell):
        votes = sum(part.predictions_of(rb.worst_erm) for part in cell.split(4, 4, 4))
        return cell.E(np.where(votes >= 2, 1 - cell.y, cell.y) @ cell.p)

    law = rb.law("outcomes", x=range(4), y=[0] * 4, mass=mass)
    assert limits(vote, law, rb.family("finite", functions=functions), n=12) == exactly(0.11483021967360003)


def test_the_worst_minimisers_losses_give_its_risk_on_every_law():
    steps = rb.family("finite", functions=[[0, 0], [0, 1], [1, 1]])
    by_losses = rb.worst(
        lambda c: c.E(c.losses_of(rb.worst_erm) @ c.p) - c.best_risk, family=steps, n=2, tolerance=0.05
    )
    by_risk = rb.worst(lambda c: c.E(c.risk_of(rb.worst_erm)) - c.best_risk, family=steps, n=2)
    assert by_losses.low <= by_risk.high and by_risk.low <= by_losses.high


def test_a_declared_symmetry_is_tested_where_replicates_rely_on_it():
    first_label = rb.learner(lambda s: [s.y[0]], symmetric=True)
    with pytest.raises(ValueError, match="is not symmetric"):
        rb.evaluate(
            lambda cell: cell.E(cell.leave_one_out(first_label)),
            *(rb.law("points", eta=[0.5]), rb.family("finite", functions=[[0], [1]]), 6),
            enumerate_up_to=0,
        )
