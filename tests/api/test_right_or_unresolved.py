"""Honest claims on which taking a user's code or floats on trust would give a wrong verdict."""

import math
import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
import scipy.special
import scipy.stats
from flint import ctx
from numpy.random import default_rng as another_name
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier

import riskbounds as rb

ONE, CONSTANTS = rb.family("finite", functions=[[0]]), rb.family("finite", functions=[[0], [1]])
TWO_POINTS = rb.law("points", eta=[0.2, 0.9])


def coin(eta):
    return rb.law("points", eta=[eta])


def table(*given, **options):
    return rb.check(*given, **options).table


def verdicts(*given, **options):
    return table(*given, **options)["verdict"].tolist()


# Numbers


def mean_is_median(cell):
    return cell.P(cell.train_error <= cell.best_risk) >= 0.5


@pytest.mark.parametrize("p", [12 / 19, Fraction(12, 19), 1 - 7 / 19])
@pytest.mark.parametrize(
    "case",
    [
        lambda p: ({"name": "one_function", "risk": p}, None),
        lambda p: (coin(p), ONE),
        lambda p: (rb.law("points", eta=[1, 0], mass=[p, 1 - p]), rb.family("finite", functions=[[0, 0]])),
        lambda p: (rb.law("line", pieces=1, noise=p, atoms=3), rb.family("finite", functions=[[0, 0]], breaks=[0.5])),
        lambda p: (rb.law("line", breaks=[p], labels=[1, 0]), rb.family("finite", functions=[[0, 0]], breaks=[0.5])),
        lambda p: (rb.population(lambda: ([0], [p]))(), ONE),
    ],
)
def test_a_fraction_defines_a_law(p, case):
    (row,) = table(mean_is_median, *case(p), 19).itertuples()
    assert (row.left, row.verdict) == (pytest.approx(0.585665, abs=1e-6), "holds")


@pytest.mark.parametrize(
    "case",
    [
        lambda p: ({"name": "one_function", "risk": p}, None),
        lambda p: (coin(p), ONE),
        lambda p: (rb.law("line", pieces=1, noise=p, atoms=3), rb.family("finite", functions=[[0, 0]], breaks=[0.5])),
        lambda p: (rb.law("line", pieces=1, noise=p), rb.family("finite", functions=[[0, 0]], breaks=[0.5])),
    ],
)
def test_a_fraction_that_no_float_stands_for_is_exact_too(case):
    p = Fraction(1, 2) - Fraction(1, 10**30)
    assert verdicts(lambda cell: cell.E(cell.train_error) == p, *case(p), 2) == ["holds"] * 2
    assert verdicts(mean_is_median, *case(p), 2) == ["violated"]


def test_a_break_that_no_float_stands_for_is_refused():
    with pytest.raises(ValueError, match="no float stands for this fraction"):
        rb.law("line", breaks=[Fraction(1, 2) - Fraction(1, 10**30)])


def test_both_sides_of_a_tie_print_alike():
    def same_tail(cell):
        return cell.P(cell.train_error <= cell.best_risk) >= rb.binomial_tail(cell.n, 8231, 8231 / cell.n)

    (row,) = table(same_tail, {"name": "one_function", "risk": 8231 / 12347}, n=12347).itertuples()
    assert (row.verdict, row.tie, row.left) == ("holds", True, row.right)


def test_a_side_that_cancellation_has_left_without_digits_is_computed_again():
    def claims(cell):
        r = np.exp(-cell.n * cell.Ln)
        r = r / r.sum()
        bound = np.sqrt(cell.E((r * np.log(r / cell.E(r))).sum()) / (2 * cell.n))
        return bound <= cell.E(r @ (cell.L - cell.Ln)), bound <= 1e-50

    found = table(claims, coin(0.3), CONSTANTS, 2000)
    assert found["verdict"].tolist() == ["violated"] * 2
    assert [found["left"][0], found["right"][0]] == pytest.approx([4.92583e-40, 2.19158e-78], rel=1e-5, abs=0)
    assert found["left_low"][0] <= found["left"][0] <= found["left_high"][0] < 5e-40


@pytest.mark.parametrize(("n", "verdict"), [(300, "violated"), (10_000, "violated"), (200_000, "unresolved")])
def test_a_probability_next_to_one_is_no_tie_with_one(n, verdict):
    assert verdicts(lambda cell: cell.P(cell.train_error < 1) >= 1, coin(0.5), ONE, n) == [verdict]


@pytest.mark.parametrize("beta", [1, 100, 10_000])
def test_a_term_that_is_lost_in_a_sum_makes_no_tie_in_an_event(beta):
    def claim(cell):
        return cell.P(cell.risk_of(rb.gibbs(beta)) > cell.best_risk) <= 0.9

    (row,) = table(claim, coin(0.1), CONSTANTS, 5).itertuples()
    assert row.left_high >= 1 - 1e-9 and row.verdict == ("violated" if beta < 1000 else "unresolved")


@pytest.mark.parametrize(
    ("exp", "far_out"), [(lambda x: np.exp(float(x)), "unresolved"), (math.exp, "holds"), (np.exp, "holds")]
)
def test_a_bound_that_rounds_to_one_violates_nothing(exp, far_out):
    def hoeffding(cell, eps=0.2):
        return cell.P(cell.deviation <= eps) >= 1 - exp(-2 * cell.n * eps**2)

    assert verdicts(hoeffding, coin(0.5), ONE, [100, 500, 1000]) == ["holds", far_out, far_out]


@pytest.mark.parametrize("p", [1e-7, 1e-9, 3e-13])
def test_a_bound_that_has_cancelled_in_plain_floats_violates_nothing(p):
    def claim(cell):
        return cell.P(cell.train_error > 0) == 1 - (1 - p) ** 20

    assert verdicts(claim, coin(p), ONE, 20) == ["unresolved"] * 2


@pytest.mark.parametrize(
    ("claim", "eta", "n"),
    [
        (lambda cell: cell.E(cell.train_error) <= -math.log(1 - cell.best_risk), 1e-9, 1),
        (lambda cell: cell.P(cell.train_error == 0) == math.pow(1 - cell.best_risk, cell.n), 1e-6, 10**5),
        (lambda cell: cell.P(cell.train_error <= 0.1) <= 2 * math.comb(1100, 110) * 0.5**1100, 0.5, 1100),
        (
            lambda cell: (
                cell.P(cell.train_error == 0.5)
                == math.exp(math.lgamma(10_001) - 2 * math.lgamma(5001) - 10_000 * math.log(2))
            ),
            0.5,
            10_000,
        ),
    ],
    ids=["logarithm", "power", "underflow", "factorials"],
)
def test_a_true_claim_in_plain_floats_is_not_violated_by_their_rounding(claim, eta, n):
    assert "violated" not in verdicts(claim, coin(eta), ONE, n)


def test_a_false_claim_in_plain_floats_is_still_violated():
    def claim(cell):
        return cell.E(cell.train_error) >= -math.log(1 - cell.best_risk)

    assert verdicts(claim, coin(1e-6), ONE, 1) == ["violated"]


def test_a_hunt_does_not_refute_a_theorem_by_the_rounding_of_a_constant():
    def theorem(cell):
        if cell.best_risk < 1:
            yield cell.E(cell.train_error) <= -math.log(1 - cell.best_risk)

    laws = {"kind": "points", "eta": [{"between": [1e-12, 1e-8], "log": True}]}
    assert rb.hunt(theorem, population=laws, family=ONE, n=1, evaluations=60).counterexample is None


def test_all_classes_give_the_largest_ratio_where_the_bound_is_vacuous_too():
    assert rb.hunt(lambda cell: cell.mean_rademacher <= cell.V / 2, all_classes=True, n=1).value == 1


def test_a_constant_that_is_not_known_prints_its_limits():
    seen = []
    table(lambda cell: seen.append(f"{cell.V}"), rb.law("checkerboard", side=3), "trees", 2, k=3)
    assert seen == ["4 [4, 13]"]


def test_a_strict_inequality_is_judged_as_written():
    def claims(cell):
        yield cell.E(cell.risk) < cell.E(cell.risk)
        yield cell.P(cell.train_error > 0) > 1 - cell.P(cell.train_error == 0)
        yield cell.P(cell.train_error <= 1) < 1
        yield cell.P(cell.train_error > 1) > 0
        yield cell.P(cell.train_error > 0) < 1
        yield np.sqrt(cell.E(cell.risk)) < np.sqrt(cell.E(cell.risk))
        yield np.sqrt(cell.E(cell.risk)) <= np.sqrt(cell.E(cell.risk))

    found = table(claims, TWO_POINTS, "thresholds", 5)
    assert found["verdict"].tolist() == ["violated"] * 4 + ["holds", "unresolved", "holds"]
    assert found["tie"].tolist() == [False] * 5 + [True] * 2


def test_a_mean_is_not_below_itself_in_a_cell_too_large_for_fractions():
    assert verdicts(lambda cell: cell.E(cell.train_error) < cell.E(cell.train_error), coin(0.3), ONE, 20_000) == [
        "violated"
    ]


@pytest.mark.parametrize(
    ("side", "case", "truth"),
    [
        (lambda cell: cell.P(scipy.special.ndtr(cell.n * cell.train_error) < 1), (coin(0.5), ONE, 100), 1),
        (lambda cell: cell.E(np.floor(cell.n * cell.train_error - np.exp(-cell.n))), (coin(0.5), ONE, 200), 99),
        (lambda cell: cell.quantile(cell.train_error, 1 - Fraction(1, 10**90)), (coin(0.3), ONE, 5000), 2176 / 5000),
        (lambda cell: cell.P(np.sqrt(cell.train_error) >= np.sqrt(1 / cell.n)), (coin(0.5), ONE, 2), 0.75),
    ],
    ids=["event", "floor", "quantile", "true tie"],
)
def test_what_jumps_takes_no_tie_for_an_equality(side, case, truth):
    (row,) = table(lambda cell: side(cell) >= Fraction(str(truth)), *case).itertuples()
    assert row.verdict != "violated" and row.left_low <= truth <= row.left_high


def test_the_choice_of_a_model_takes_no_tie_for_an_equality():
    @rb.claim(whole_list=True)
    def claim(cell):
        return cell.largest(cell.excess_risk([np.exp(-200 * cell.n), np.exp(-400 * cell.n)])) <= 0

    family = rb.family("finite", functions=[[0, 0], [0, 1]], members=[[0], [1]])
    assert verdicts(claim, rb.law("points", eta=[0, 1]), family, 3) != ["violated"]


def test_the_logarithm_of_a_power_of_its_base_is_whole():
    assert verdicts(lambda cell: cell.E(np.ceil(np.log2(cell.n))) == 3, coin(0.5), ONE, [5, 8]) == ["holds"] * 4


def test_the_rounded_end_of_a_range_rules_nothing_out():
    def claims(cell):
        x = cell.train_error + np.exp(-cell.n)
        return cell.P(x > 1) <= 0, cell.largest(x) <= 1, cell.least(-x) >= -1, cell.quantile(x, 0.999) <= 1

    assert verdicts(claims, coin(0.9), ONE, 60) == ["violated"] * 4
    assert verdicts(claims, coin(0.7), ONE, 60, enumerate_up_to=0, replicates=20) == ["unresolved"] * 4


@pytest.mark.parametrize("n", [3000, 5000, 40_000])
def test_what_rare_samples_add_to_a_mean_makes_no_tie(n):
    assert verdicts(lambda cell: cell.E(cell.risk) <= cell.best_risk, coin(0.3), CONSTANTS, n) == ["violated"]


def test_an_integer_that_rests_on_the_last_digit_of_a_risk_is_made_right():
    exceeds = rb.statistic(lambda s: int((s.L - s.Ln).max() > 0.1), range=(0, 1), symmetric=True)
    (row,) = table(
        lambda cell: cell.E(cell.of(exceeds)) <= cell.P(cell.deviation > 0.1), coin(0.8), ONE, 10
    ).itertuples()
    assert row.verdict == "holds" and [row.left_low, row.left_high] == pytest.approx([0.120874] * 2, abs=1e-6)


def test_a_claims_own_range_is_not_said_to_be_covered_where_its_grid_is_coarse():
    @rb.claim(along={"t": (0.01, 0.5)})
    def tail(cell, t=0.1):
        return cell.P(cell.deviation > t) <= 1e25 * np.exp(-4 * cell.n * t**2)

    (row,) = table(tail, coin(0.5), ONE, 1000).itertuples()
    assert row.verdict == "holds" and row.covers_to < 0.15
    assert verdicts(tail, coin(0.5), ONE, 1000, at={"t": {"between": [0.01, 0.5]}}) == ["violated"]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_hunt_gives_the_largest_ratio_where_every_bound_is_vacuous(seed):
    found = rb.hunt(lambda cell: cell.E(cell.estimation_error) <= 1, n=2, evaluations=300, seed=seed)
    assert found.value > 0.24


def test_a_statistic_that_reads_the_environment_is_run_again(monkeypatch):
    exceeds = rb.statistic(lambda s: int(s.y.sum() > int(os.environ["ERRORS"])), range=(0, 1), symmetric=True)

    def tail(cell, m: int = 1):
        monkeypatch.setenv("ERRORS", str(m))
        return cell.E(cell.of(exceeds)) <= 1

    found = table(tail, coin(0.5), ONE, 10, at={"m": [2, 8]})
    assert found["left"].tolist() == pytest.approx(scipy.stats.binom.sf([2, 8], 10, 0.5))


def test_a_classifier_that_repeats_its_random_labels_is_refused():
    with pytest.raises(ValueError, match="gives one point several labels"):
        table(mean_risk(DummyClassifier(strategy="uniform", random_state=0)), TWO_POINTS, "thresholds", 3)


def test_a_long_sum_remembers_its_smallest_term():
    def claim(cell):
        return sum([0] * 45, cell.E(1) - np.exp(-10_000 * cell.n)) >= 1

    assert verdicts(claim, coin(0.5), ONE, 1) in (["violated"], ["unresolved"])


@pytest.mark.parametrize("t", [3 * 0.05, np.float32(0.15), np.float32([0.15])])
def test_a_free_variable_is_the_number_that_its_row_shows(t):
    found = table(lambda cell, t=0: cell.P(cell.train_error >= t) <= 1, coin(0.2), ONE, 20, at={"t": t})
    assert [found["left_low"][0], found["left_high"][0]] == pytest.approx([scipy.stats.binom.sf(2, 20, 0.2)] * 2)


def test_errors_are_counted_exactly_beyond_single_precision():
    assert verdicts(lambda cell: cell.E(cell.train_error) >= cell.best_risk, coin(1), ONE, 2**24 + 1) == ["holds"]


def test_threads_do_not_share_a_precision():
    def tiny(cell):
        return cell.E(np.exp(cell.risk + np.exp(-60 + 0 * cell.bayes_risk))) <= cell.E(np.exp(cell.risk))

    before = ctx.prec
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda n: verdicts(tiny, TWO_POINTS, "thresholds", n), [*range(8, 16)] * 2))
    assert found == [["violated"]] * 16 and ctx.prec == before


def test_a_statistic_that_cancels_refutes_no_theorem():
    excess = rb.statistic(lambda s: s.L[s.Ln.argmin()] - s.L.min(), range=(0, 1), symmetric=True)
    law = rb.law("points", mass=[1, 1.4398797e-09], eta=[0.33441041, 1])
    family = rb.family("finite", functions=[[0, 0], [0, 1]])
    found = verdicts(lambda cell: cell.E(cell.of(excess)) <= 2 * cell.mean_rademacher, law, family, [1, 2, 3])
    assert found == ["unresolved"] * 3


def test_a_statistic_that_gives_fractions_is_exact():
    share = rb.statistic(lambda s: Fraction(int(s.y.sum()), s.n), range=(0, 1), symmetric=True)
    assert verdicts(lambda cell: cell.P(cell.of(share) == cell.train_error) >= 1, coin(0.3), ONE, 7) == ["holds"]


# Estimates


@pytest.mark.parametrize(
    "branch",
    [lambda m: m.value <= 0.5, lambda m: m <= 0.5, lambda m: float(m) <= 0.5, lambda m: max(m, 0.5) is m],
)
def test_a_claim_cannot_branch_on_an_estimate(branch):
    def claim(cell):
        mean = cell.E(cell.of(rb.statistic(lambda s: s.rng.random(), range=(0, 1))))
        return mean <= (1 if branch(mean) else 0)

    with pytest.raises((TypeError, AttributeError), match=r"limits|no truth value"):
        table(claim, coin(0.3), ONE, 2)


def test_a_claim_may_branch_on_an_exact_mean():
    def claim(cell):
        if cell.E(cell.train_error) >= 0.3:
            yield cell.E(cell.risk) <= 0.5

    assert [len(table(claim, coin(eta), ONE, 3)) for eta in (0.3, 0.29)] == [1, 0]


def test_a_bound_is_not_vacuous_because_the_replicates_have_not_shown_its_event():
    """The event happens when no label is 1, with the probability 2⁻¹²."""

    def claim(cell):
        return cell.P(cell.risk > cell.train_error + 0.45) <= 1e-6

    assert verdicts(claim, coin(0.5), ONE, 12) == ["violated"]
    assert verdicts(claim, coin(0.5), ONE, 12, enumerate_up_to=0, replicates=20) == ["unresolved"]


# Users' code


def test_a_learner_is_run_again_when_an_object_that_it_reads_has_changed():
    knn = KNeighborsClassifier()
    neighbours = rb.learner(lambda s: clone(knn).fit(s.X, s.y))

    def good(cell, m: int = 1):
        knn.set_params(n_neighbors=int(m))
        return cell.E(cell.risk_of(neighbours)) <= 0.3

    found = table(good, rb.law("points", eta=[0, 1]), "thresholds", 3, at={"m": [1, 3]})
    assert found["left"].tolist() == pytest.approx([0.125, 0.5])


@pytest.mark.parametrize("held", [None, threading.Lock()], ids=["it can be pickled", "it cannot"])
def test_a_statistic_is_run_again_when_a_setting_has_changed(held):
    settings = {"held": held}
    exceeds = rb.statistic(lambda s: int(s.Ln[0] > settings["t"]), range=(0, 1), symmetric=True)

    def tail(cell, t=0.1):
        settings["t"] = float(t)
        return cell.E(cell.of(exceeds)) <= 1

    found = table(tail, coin(0.5), ONE, 20, at={"t": [0.52, 0.77]})
    assert found["left"].tolist() == pytest.approx(scipy.stats.binom.sf([10, 15], 20, 0.5))


def test_a_statistic_that_holds_its_cell_or_counts_its_calls_is_run_once_for_all_values():
    calls = []

    def claim(cell, t=0.1):
        share = cell.of(rb.statistic(lambda s: calls.append(1) or s.Ln[0] * cell.n, symmetric=True))
        return cell.P(share > t) <= 1

    table(claim, coin(0.5), ONE, 20, at={"t": 0.5})
    for_one_value = len(calls)
    table(claim, coin(0.5), ONE, 20, at={"t": [0.5, 1.5, 2.5]})
    assert len(calls) == 2 * for_one_value >= 42


def test_an_array_that_changes_later_does_not_change_a_side():
    def claims(cell):
        weights = np.zeros(2)
        for weights[0] in (0.5, 0.25):
            yield cell.E(weights @ cell.Ln) == Fraction(3, 10) * Fraction(weights[0])

    assert verdicts(claims, coin(0.3), CONSTANTS, 3) == ["holds"] * 4


def test_a_law_keeps_its_own_copy():
    laws = [rb.law("line", eta=lambda x: np.where(x > 0.5, 1 - noise, noise)) for noise in (0.4, 0.0)]  # noqa: B023
    X, y = laws[0].sample(4000)
    assert (laws[0].bayes_risk, laws[0].margin) == pytest.approx((0.4, 0.2))
    assert np.mean(y != (X[:, 0] > 0.5)) == pytest.approx(0.4, abs=0.04)
    eta = np.array([0.2, 0.9])
    law = rb.population(lambda: ([0, 1], eta))()
    eta[:] = 0.5
    assert table(lambda cell: cell.E(cell.risk) <= 1, law, "thresholds", 3)["left"][0] == pytest.approx(0.300825)


def test_a_narrow_bump_of_eta_is_found():
    law = rb.law("line", eta=lambda x: np.where(abs(x - 0.40005) < 5e-6, 0.4, 0))
    assert law.bayes_risk == pytest.approx(4e-6, rel=1e-4)


def majority(tie):
    def learner(s):
        ones = int(s.y.sum())
        label = int(tie(s)) if 2 * ones == s.n else int(2 * ones > s.n)
        return lambda X: np.full(len(X), label)

    return learner


def mean_risk(learner):
    return lambda cell: cell.E(cell.risk_of(learner)) <= 0.33


GENERATOR, LEGACY, PYTHONS = np.random.default_rng(1), np.random.RandomState(1), random.Random(1)


@pytest.mark.parametrize(
    "tie",
    [
        lambda s: GENERATOR.integers(2),
        lambda s: LEGACY.randint(2),
        lambda s: PYTHONS.random() < 0.5,
        lambda s: random.random() < 0.5,
        lambda s: scipy.stats.bernoulli.rvs(0.5),
        lambda s: np.random.default_rng().integers(2),
        lambda s: another_name().integers(2),
        lambda s: random.Random().random() < 0.5,
    ],
)
def test_random_numbers_that_are_drawn_only_at_a_tie_are_noticed(tie):
    with pytest.raises(ValueError, match=r"from s\.rng"):
        table(mean_risk(rb.learner(majority(tie), symmetric=True)), coin(0.3), CONSTANTS, 10)


def test_a_generator_with_a_seed_makes_a_fixed_learner():
    learner = rb.learner(majority(lambda s: np.random.default_rng(0).integers(1, 2)), symmetric=True)
    assert table(mean_risk(learner), coin(0.3), CONSTANTS, 2)["left"][0] == pytest.approx(0.49 * 0.3 + 0.51 * 0.7)


@pytest.mark.parametrize("n", [2, 6, 10, 40])
@pytest.mark.parametrize("place", [0, -1, 1])
def test_an_order_that_matters_only_at_a_tie_is_noticed(n, place):
    with pytest.raises(ValueError, match="is not symmetric"):
        table(mean_risk(rb.learner(majority(lambda s: s.y[place]), symmetric=True)), coin(0.3), CONSTANTS, n)


@pytest.mark.parametrize("n", [24, 32, 40, 48])
def test_an_order_that_sorting_hides_is_noticed(n):
    learner = rb.learner(majority(lambda s: s.y[::2].sum() > s.y[1::2].sum()), symmetric=True)
    with pytest.raises(ValueError, match="is not symmetric"):
        table(mean_risk(learner), coin(0.3), CONSTANTS, n)


@pytest.mark.parametrize("n", [4, 7, 12])
def test_an_order_that_reversing_keeps_is_noticed(n):
    alternates = rb.statistic(lambda s: int((s.y[1:] != s.y[:-1]).all()), range=(0, 1), symmetric=True)
    with pytest.raises(ValueError, match="is not symmetric"):
        table(lambda cell: cell.E(cell.of(alternates)) <= 0, coin(0.5), ONE, n)


def test_without_the_declaration_that_learner_is_summed_over_ordered_samples():
    (row,) = table(mean_risk(majority(lambda s: s.y[0])), coin(0.3), CONSTANTS, 10).itertuples()
    assert (row.left, row.verdict, row.method) == (pytest.approx(0.339523464), "violated", "exact")


def test_a_classifier_that_draws_when_it_predicts_is_judged_on_replicates():
    found = table(mean_risk(DummyClassifier(strategy="uniform")), rb.law("points", eta=[0.1, 0.9]), "thresholds", 6)
    assert found["method"][0] == "monte_carlo" and 0.33 < found["left_low"][0] < 0.5 < found["left_high"][0]


@pytest.mark.parametrize("learner", [KNeighborsClassifier(5), lambda s: {}[s.n]])
def test_a_learner_that_raises_shows_the_sample(learner):
    with pytest.raises((ValueError, KeyError), match=r"on the sample X = \[..., ...\], y = \[., .\]"):
        table(mean_risk(learner), TWO_POINTS, "thresholds", 2)


# Sizes


@pytest.mark.parametrize(
    "call",
    [
        lambda: table("symmetrization", TWO_POINTS, "thresholds", 10**9),
        lambda: table("symmetrization", "noise_20", "thresholds", 10, replicates=10**9),
        lambda: table("symmetrization", "noise_20", "thresholds", 10, draws=10**9),
        lambda: table("symmetrization", "noise_20", "histograms", 10, bind_n=10**9),
        lambda: table("symmetrization", TWO_POINTS, "thresholds", range(1, 10**9)),
        lambda: table(lambda cell: cell.at(n=10**9), TWO_POINTS, "thresholds", 1),
        lambda: TWO_POINTS.sample(10**9),
        lambda: rb.rademacher(rb.family("thresholds"), range(100), draws=10**9),
        lambda: rb.hunt("symmetrization", n=10**9),
        lambda: rb.hunt("symmetrization", n=(1, 10**9)),
        lambda: rb.hunt("symmetrization", replicates=10**9),
        lambda: rb.hunt("symmetrization", confirm=10**9),
    ],
)
def test_a_billion_is_refused(call):
    with pytest.raises(ValueError, match=r"must be .*(10,?000,?000|100,000)"):
        call()
