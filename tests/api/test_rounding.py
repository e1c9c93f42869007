"""Ordinary claims on which rounding, underflow or broadcasting could give a wrong verdict."""

import copy
import json
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
import scipy.special
import scipy.stats

import riskbounds as rb

FOUR_ATOMS = rb.law("line", breaks=[0.25, 0.5, 0.75], noise=[0.1, 0.2, 0, 0], atoms=4)
TWO_MODELS = {"name": "intervals", "max_k": 2}


def coin(risk):
    return rb.law("points", eta=[risk]), rb.family("finite", functions=[[0]])


def table(function, *given, whole_list=False, **options):
    return rb.check(rb.claim(function, whole_list=whole_list), *given, **options).table


def verdicts(*given, **options):
    return table(*given, **options)["verdict"].replace("vacuous", "holds").tolist()


@pytest.mark.parametrize("family", ["thresholds", TWO_MODELS])
def test_samples_are_not_broadcast_against_models(family):
    def claims(cell):
        return cell.largest(cell.risk.min() - cell.risk) <= 0, cell.least(cell.risk - cell.risk.min()) >= 0.1

    assert verdicts(claims, FOUR_ATOMS, family, 3, whole_list=True) == ["holds", "violated"]


def test_one_model_has_no_regret():
    def regret_is_positive(cell):
        return cell.largest(cell.risk - cell.risk.min()) >= 0.1

    assert verdicts(regret_is_positive, FOUR_ATOMS, "thresholds", 3, whole_list=True) == ["violated"]


def test_a_rare_point_does_not_violate_symmetrisation():
    law = rb.law("points", mass=[1, 3, 1e-9], eta=[0.25, 0.1, 0])
    found = rb.check("symmetrization", law, rb.family("finite", functions=[[1, 0, 0], [1, 0, 1]]), 3).table
    assert found["verdict"].tolist() == ["holds"]
    assert 1 - found["ratio"][0] == pytest.approx(5e-10, rel=1e-3)


@pytest.mark.parametrize("mass", [1, 1e-6, 1e-12])
def test_an_identity_holds_despite_cancellation(mass):
    def variance(cell):
        return cell.Var(cell.risk) == cell.E(cell.risk**2) - cell.E(cell.risk) ** 2

    assert verdicts(variance, rb.law("points", mass=[1, mass], eta=[0.3, 1]), "thresholds", [1, 5]) == ["holds"] * 4


@pytest.mark.parametrize(
    "cell", [("noise_35", {"name": "intervals", "max_k": 1}, 100), (FOUR_ATOMS, "thresholds", 3), (*coin(0.5), 2000)]
)
def test_an_event_is_the_same_after_a_monotone_map(cell):
    def claims(cell):
        return cell.P(cell.risk < 0.9) <= 0.5, cell.P(np.exp(-cell.n * cell.risk) > np.exp(-cell.n * 0.9)) <= 0.5

    assert (
        table(claims, *cell, replicates=40)[["left", "verdict"]].values.tolist() == [[pytest.approx(1), "violated"]] * 2
    )


@pytest.mark.parametrize("n", [100, 150, 200])
def test_a_probability_that_underflows_keeps_its_digits(n):
    def claims(cell):
        chance = cell.P(cell.train_error >= 1)
        return -np.log(chance) / cell.n <= 5, chance <= 0, chance >= 1e-100

    found = table(claims, *coin(0.01), n)
    assert found["verdict"].tolist() == ["holds", "violated", "violated"]
    assert found["left"][0] == pytest.approx(math.log(100), rel=1e-10)
    assert (found["log_left"][2], found["right"][2]) == (pytest.approx(n * math.log(0.01), rel=1e-12), 1e-100)


def test_an_infinite_side_is_violated():
    found = table(lambda cell: cell.largest(cell.risk / cell.train_error) <= 10, FOUR_ATOMS, "thresholds", [2, 3])
    assert found[["left", "log_left", "verdict"]].values.tolist() == [[np.inf, np.inf, "violated"]] * 2


def test_ordinary_expressions_work_on_replicates():
    def claims(cell):
        bound = 2 * cell.mean_rademacher
        bound += 0.1
        yield cell.E(cell.estimation_error) <= bound
        yield cell.E((cell.risk - cell.train_error) ** 3) <= 0.5
        yield cell.E(np.square(cell.risk)) <= 0.5

    def var_excess(cell):
        return cell.Var(cell.excess_risk(np.sqrt(cell.V / cell.n))) <= 0.15

    cell = "one_interval", TWO_MODELS, 30
    assert verdicts(claims, *cell, replicates=60) + verdicts(var_excess, *cell, whole_list=True) == ["holds"] * 4


def test_a_claim_may_be_made_by_a_call():
    def bound(cell):
        return cell.E(cell.risk) <= 0.6

    conjecture = rb.claim(bound)
    assert rb.check(conjecture, FOUR_ATOMS, "thresholds", 2).table[["claim", "verdict"]].values.tolist() == [
        ["bound", "holds"]
    ]


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
@pytest.mark.parametrize(("tenth", "errors"), [(0.1, 1), (1 - 0.9, 1), (0.4 - 0.3, 1), (0.1000000001, 2)])
def test_a_tie_in_an_event_is_one_at_any_scale(scale, tenth, errors):
    found = table(lambda cell: cell.P(scale * cell.train_error >= scale * tenth) <= 1, *coin(0.2), 10)
    assert found["left"][0] == pytest.approx(scipy.stats.binom.sf(errors - 1, 10, 0.2), rel=1e-12)


@pytest.mark.parametrize(
    ("truth", "bound", "verdict"),
    [
        (1 + Fraction(1, 10**60), 1, "violated"),
        (Fraction(3, 10), 0.3, "holds"),
        (Fraction(3, 10) + Fraction(1, 10**60), 0.3, "unresolved"),
        (Fraction(3, 10) + Fraction(1, 10**60), Fraction(3, 10), "violated"),
        (Fraction(3, 10) + Fraction(1, 10**14), 0.3, "violated"),
        (Fraction(1, 3), 1 / 3, "holds"),
        (Fraction(1, 3) * (1 + Fraction(1, 10**13)), 1 / 3, "unresolved"),
        (Fraction(2**0.5) * (1 + Fraction(1, 10**13)), 2**0.5, "unresolved"),
        (Fraction(2**0.5) * (1 + Fraction(1, 10**11)), 2**0.5, "violated"),
        (Fraction(1, 10**10), 1 - math.exp(-1e-10), "unresolved"),
        (Fraction(1, 10), np.float32(0.1), "unresolved"),
        (Fraction(1, 2**70), 0.5**70, "holds"),
        (Fraction(1, 10**400), 0, "violated"),
        (Fraction(1, 10**400), 0.0, "unresolved"),
        (Fraction(1, 10**301), 1e-310, "unresolved"),
        (Fraction(1, 10**17), 1 - (1 - 1e-17), "unresolved"),
        (Fraction(6, 10**16), 1 - (1 - 1.5e-16) ** 4, "unresolved"),
        (Fraction(1, 10**14), 0.0, "violated"),
        (Fraction(37, 40) ** 69, (1 - 0.075) ** 69, "unresolved"),
    ],
)
def test_what_a_users_number_means(truth, bound, verdict):
    assert verdicts(lambda cell: cell.E(2 * cell.train_error) * truth <= bound, *coin(0.5), 3) == [verdict]


def test_a_near_tie_of_a_statistic_in_floats_is_unresolved():
    def claims(cell):
        share, count = cell.of(lambda s: s.y.mean()), cell.of(lambda s: s.y.sum())
        return cell.E(share) <= 0.3, cell.E(share) <= 0.30000001, cell.E(count) <= 0.9

    assert verdicts(claims, *coin(0.3), 3) == ["unresolved", "holds", "holds"]


def test_a_statistic_sees_equal_floats_where_the_risk_equals_the_training_error():
    cell = rb.law("points", eta=[0.1, 0.2, 0.6]), rb.family("finite", functions=[[0, 0, 0]]), 10
    found = table(lambda cell: cell.P(cell.of(lambda s: s.L[0] - s.Ln[0]) > 0) <= 0.5, *cell).iloc[0]
    below = scipy.stats.binom.cdf(2, 10, 0.3)
    assert [found["left_low"], found["left"], found["left_high"]] == pytest.approx([below] * 3)
    assert found["verdict"] == "holds"


def test_a_mean_is_not_lost_behind_terms_that_prove_to_be_zero():
    found = table(
        lambda cell: cell.E(np.maximum(cell.train_error, Fraction(9, 10)) - Fraction(9, 10)) <= 0, *coin(0.1), 5000
    )
    assert found["verdict"][0] == "violated"
    assert found["log_left"][0] == pytest.approx(scipy.stats.binom.logpmf(4501, 5000, 0.1) - math.log(5000), abs=0.1)


def test_the_least_penalty_decides_between_equal_errors():
    family = rb.family("finite", functions=[[0, 0], [0, 1]], members=[[0], [1]])

    def claim(cell):
        return cell.largest(cell.excess_risk([1e-15, 0])) <= 0

    assert verdicts(claim, rb.law("points", eta=[0, 1]), family, 2, whole_list=True) == ["holds"]


def test_a_learner_made_in_a_loop_keeps_its_own_values():
    def claims(cell):
        for label, risk in [(0, 1e-20), (1, 1 - Fraction(1, 10**20))]:
            yield cell.E(cell.risk_of(lambda s: lambda X: np.full(len(X), label))) == risk  # noqa: B023

    assert verdicts(claims, *coin(1e-20), 1) == ["holds"] * 4


def test_a_tiny_risk_of_a_classifier_that_gives_probabilities_is_not_zero():
    def claim(cell):
        return cell.P(cell.risk_of(lambda s: lambda X: 1 - 0.3 * X[:, 0]) > 0) >= 1

    assert verdicts(claim, rb.law("points", mass=[1, 1e-12], eta=[1, 1]), "thresholds", 1) == ["holds"]


def test_the_rounding_of_a_range_does_not_decide_on_replicates():
    """The risk is 0.3 on every sample, and a little more in floats."""

    def claims(cell):
        x = cell.risk - 0.3
        yield from (cell.E(x) <= 0, cell.quantile(x, 0.5) <= 0, cell.least(-x) >= 0, cell.E(np.sqrt(-x)) <= 0)

    cell = rb.law("points", eta=[0.1, 0.2, 0.6]), rb.family("finite", functions=[[0, 0, 0]]), 5
    assert verdicts(claims, *cell, enumerate_up_to=0) == ["unresolved"] * 4


def test_an_example_keeps_the_digits_of_a_risk_near_one():
    example = {"name": "one_function", "risk": 0.999999}
    assert verdicts(lambda cell: cell.P(cell.train_error < 1) == 1e-6, example, None, 1) == ["holds"] * 2


def constants(law=FOUR_ATOMS):
    seen = []
    table(lambda cell, eps=0.29: seen.append((cell, eps)), law, TWO_MODELS, 100, whole_list=True)
    return seen[0]


def test_constants_are_decided_exactly():
    cell, eps = constants(rb.law("points", mass=[1, 1e-20], eta=[1, 0.5]))
    assert cell.best_risk[0] > 0
    assert cell.best_risk.min() == Fraction(1, 2 * 10**20 + 2)
    assert math.sqrt(cell.best_risk[0]) == pytest.approx(0.5**0.5 * 1e-10, rel=1e-15, abs=0)
    assert 1 - np.exp(-cell.n) < 1
    assert int(cell.n * eps) == np.floor(cell.n * eps) == 29


@pytest.mark.parametrize(
    "use",
    [
        lambda n, x, xs: [scipy.stats.binom.cdf(2, n, x), scipy.stats.beta.ppf(x, n, 2), scipy.special.comb(n, 2)],
        lambda n, x, xs: [round(x, 1), math.log(n), math.comb(n, 2), n // 3, n % 3, x * 1j, 2**-n, abs(-x)],
        lambda n, x, xs: np.array([x, x]),
        lambda n, x, xs: np.arange(n) / n + np.linspace(0, x, n),
        lambda n, x, xs: np.full(n, n) * n,
        lambda n, x, xs: f"{n:d} {x:.3f} {x} {json.dumps([int(n), float(x)])} {n * Fraction(1, 3)}",
        lambda n, x, xs: [*pickle.loads(pickle.dumps([n, x])), *copy.deepcopy([n, x]), {100: 1}[n]],
        lambda n, x, xs: [xs @ xs, xs.mean(), np.min(xs), xs.argmin(), *np.cumsum(xs), *xs[xs > 0], *xs[::-1]],
        lambda n, x, xs: xs[:, None] * xs + rb.kl(xs, x),
        lambda n, x, xs: np.fmax(x, np.nan),
    ],
)
def test_constants_behave_as_plain_numbers(use):
    cell, eps = constants()
    ours, plain = (np.asarray(use(*one)) for one in [(cell.n, eps, cell.best_risk), (100, 0.29, cell.best_risk.copy())])
    assert ours.dtype == plain.dtype
    assert ours == (plain if plain.dtype.kind == "U" else pytest.approx(plain, rel=1e-14))


def test_changing_an_array_of_constants_changes_nothing_else():
    cell, _ = constants()
    V, best = cell.V, cell.best_risk
    before = V.tolist(), best.tolist()
    V += 1
    best.fill(2)
    assert (cell.V.tolist(), cell.best_risk.tolist()) == before
    assert (best + 1).tolist() == [3, 3]
