"""Each claim in a cell whose two sides were worked out beforehand, with a false twin; and the lecture's errata."""

import csv
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from riskbounds.formulas.counting import binomial
from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.lecture.examples import Kolmogorov, OneFunction, RandomTarget, Region, Shattered, TwoPoint
from riskbounds.lecture.lower_bound import C0, moment_ratio, normal_distance
from riskbounds.verdicts.rows import judge

from given_cells import Given, cell_of
from on_one_law import value

REFERENCE = list(csv.DictReader(Path(__file__).with_name("two_point_reference.csv").read_text().splitlines()))


def rows(name, problem, **arguments):
    return judge(partial(CLAIMS[name], **arguments), problem)


def printed(name, version, problem):
    (row,) = judge(CLAIMS[name].errata[version], problem)
    return row


def both_sides(row):
    """The smaller and the larger side, as the theorem has them."""
    return (row["right"], row["left"]) if ">" in row["relation"] else (row["left"], row["right"])


def two_functions(n):
    """Of risks 0.47475 and 0.52525."""
    return TwoPoint(gap=0.0505).problem(n)


@pytest.mark.parametrize("reference", REFERENCE, ids=lambda row: row["n"])
def test_the_two_point_reference_is_reproduced_to_nine_digits(reference):
    n = int(reference["n"])
    problem = TwoPoint().problem(n)
    p, (lower,), (normal,) = (
        float(cell_of(problem).best_risk),
        rows("erm_lower_bound", problem),
        rows("berry_esseen", problem),
    )
    found = {
        "p_strictly_wrong": [lower["left"]],
        "p_tie": [0 if n % 2 else binomial(n, p)[n // 2]],
        "variance": [printed("erm_lower_bound", "variance", problem)["left"]],
        "sqrt_n_kolmogorov_distance": [normal["left"] * n**0.5, value(normal_distance(n, p)[0]) * n**0.5],
        "third_moment_ratio": [normal["right"] * n**0.5 / C0, moment_ratio(p)],
    }
    for name, values in found.items():
        np.testing.assert_allclose(values, float(reference[name]), rtol=1e-9, err_msg=name)


REGION = Region(mass=0.05).problem
# The claim, its problem, n, the free variables, both sides to the digits that are known, and the control.
DECIDING = [
    ("uniform_convergence", Kolmogorov().problem, 1000, {"delta": 0.05}, "0.0428 0.199", {"C": 0.1}),
    ("uniform_convergence", Shattered().problem, 100, {}, "0.500000 0.500000", {"floor": 0.501}),
    ("erm_deviation", TwoPoint().problem, 101, {}, "1.905 2.000", {"factor": 1.9}),
    ("no_free_lunch", RandomTarget().problem, 10, {}, "0.2500 0.2994", {"mean": 1 / 3}),
    ("erm_lower_bound", TwoPoint().problem, 1000, {}, "0.0076 0.02097", {"c0": 0}),
    ("berry_esseen", OneFunction(risk=0.419).problem, 1000, {}, "0.01347 0.01542", {"c0": 0.409}),
    ("rademacher_variance", REGION, 1000, {}, "4.75e-05 5.00e-05", {"factor": 0.9}),
    ("symmetrization", Shattered(atoms=1000).problem, 20, {}, "0.9802 0.9906", {"factor": 1.95}),
    ("bounded_differences", OneFunction(risk=0.5).problem, 1000, {"t": 0.1}, "1.4e-10 2.1e-09", {"exponent": 2.5}),
]


@pytest.mark.parametrize(("name", "problem", "n", "at", "sides", "control"), DECIDING, ids=[one[0] for one in DECIDING])
def test_the_claim_holds_and_its_control_is_violated(name, problem, n, at, sides, control):
    row = rows(name, problem(n), **at)[0]
    for found, text in zip(both_sides(row), sides.split(), strict=True):
        digits = len(text.split("e")[0].partition(".")[2])
        assert f"{found:.{digits}{'e' if 'e' in text else 'f'}}" == text
    assert (row["verdict"], row["method"]) == ("holds", "exact")
    assert rows(name, problem(n), **at, **control)[0]["verdict"] == "violated"


@pytest.mark.parametrize(
    ("name", "epsilon", "left", "u", "exponent"),
    [
        ("rademacher_upper_tail", 0.03, stats.binom.sf(79, 1000, 0.05), 7.5, 1.5),
        ("rademacher_lower_tail", 0.02, stats.binom.cdf(30, 1000, 0.05), 4, 2),
    ],
)
def test_the_tails_of_a_region_are_binomial_and_include_their_threshold(name, epsilon, left, u, exponent):
    (row,) = rows(name, REGION(1000), epsilon=epsilon)
    assert both_sides(row) == pytest.approx((left, np.exp(-u)), rel=1e-10)
    assert row["verdict"] == "holds"
    assert rows(name, REGION(1000), epsilon=epsilon, exponent=exponent)[0]["verdict"] == "violated"


@pytest.mark.parametrize("name", ["rademacher_upper_tail", "rademacher_lower_tail"])
def test_z_puts_the_threshold_where_the_bound_is_that_of_a_normal_tail(name):
    (by_z,) = rows(name, REGION(1000), z=3)
    (given,) = rows(name, REGION(1000), epsilon=float(by_z["parameters"].split(" = ")[1]))
    assert by_z["right"] == pytest.approx(np.exp(-4.5))
    assert both_sides(given) == pytest.approx(both_sides(by_z), rel=3e-3)


def test_no_free_lunch_also_bounds_a_probability():
    problem = RandomTarget().problem(1)  # one of two atoms is unseen, and is guessed wrong half the time
    mean, chance = rows("no_free_lunch", problem)
    assert [*both_sides(mean), *both_sides(chance)] == pytest.approx([1 / 4, 1 / 4, 1 / 7, 1 / 2])
    assert [row["verdict"] for row in rows("no_free_lunch", problem, chance=0.51)] == ["holds", "violated"]


def test_two_functions_are_learned_at_the_agnostic_n_and_not_at_the_noise_free_n():
    """Each n is the least that its formula allows for ε = δ = 0.05."""
    (row,) = rows("pac_learning", two_functions(21_714), delta=0.05)
    assert (f"{row['left']:.0e}", row["right"], row["verdict"]) == ("5e-14", 0.05, "holds")
    n = next(n for n in range(160, 10_000) if 2 * (2 * np.e * n) * 2 ** (-0.05 * n / 2) <= 0.05)
    assert rows("pac_learning", two_functions(n), delta=0.05, ignore_noise=True)[0]["verdict"] == "violated"


def test_pac_learning_takes_the_least_epsilon_that_n_allows():
    problem = Given(1000, 1, probability=[0.9, 0.1], risk=[0, 0.2], best_risk=0, bayes_risk=0, vc_dimension=3)
    found = {row["case"]: float(row["parameters"].split()[2][:-1]) for row in rows("pac_learning", problem, delta=0.05)}
    assert (4.92 * 3**0.5 + (2 * np.log(20)) ** 0.5) ** 2 / found["agnostic"] ** 2 == pytest.approx(1000, rel=1e-3)
    assert 2 * (2 * np.e * 1000 / 3) ** 3 * 2 ** (-found["noise-free"] * 500) == pytest.approx(0.05, rel=1e-2)


def test_penalty_tail_counts_the_samples_that_pass_their_own_penalty():
    n, delta, R = 1000, 0.02, np.array([0.01, 0.02, 0.03])
    S = 3 * R + 2 * np.sqrt(np.log(2) / n) + 18 * np.log(2) / n + 2 * delta + [-1e-6, 0, -1e-6]
    problem = Given(n, 1, probability=[0.5, 0.125, 0.375], drawn_rademacher=R, deviation=S)
    (row,) = rows("penalty_tail", problem, delta=delta, place=2)
    assert both_sides(row) == pytest.approx((0.125, 0.139), abs=5e-4)
    assert rows("penalty_tail", problem, delta=delta, place=2, shrink=1.001)[0]["verdict"] == "violated"


@pytest.mark.parametrize(
    ("name", "penalty", "price", "remainder"),
    [
        ("rademacher_oracle", 0.03 + 0.016651 + 0.001248, 0.1 + 0.016651 + 0.001248, 0.025066 + 0.0018),
        ("vc_oracle", 0.0492 + 0.016651, 0.1968 + 0.016651, 0.025066),
        ("tight_oracle", 0.02 + 0.016651, 0.04 + 0.016651, 0.02062),
    ],
)
def test_an_oracle_inequality_selects_by_its_penalty_and_pays_its_price(name, penalty, price, remainder):
    """The second model saves a little more than its extra penalty on one sample, and a little less on the other."""
    law = {"train_error": [[0.4, 0.4 - penalty - 1e-5], [0.4, 0.4 - penalty + 1e-5]], "risk": [[0.5, 0.12]] * 2}
    law |= {"best_risk": [[0.5, 0.11]], "drawn_rademacher": [[0.01, 0.02]] * 2, "vc_dimension": [[1, 4]]}
    (row,) = rows(name, Given(10_000, None, probability=[0.9, 0.1], bayes_risk=0.1, **law))
    assert both_sides(row) == pytest.approx((0.9 * 0.02 + 0.1 * 0.4, 0.01 + price + remainder), abs=2e-6)
    assert (row["verdict"], row["trivial"]) == ("holds", 0.8)


def test_the_tight_oracle_pays_for_three_sign_draws():
    """As above, on ten replicates. Only there are signs drawn."""
    penalty, price, remainder = 0.02 + 0.019227, 0.04 + 0.019227, 0.023810
    law = {"train_error": [[0.4, 0.4 - penalty - 1e-5]] * 9 + [[0.4, 0.4 - penalty + 1e-5]], "risk": [[0.5, 0.12]] * 10}
    law |= {"best_risk": [[0.5, 0.11]], "drawn_rademacher": [[0.01, 0.02]] * 10, "vc_dimension": [[1, 4]]}
    (row,) = rows("tight_oracle", Given(10_000, None, signs=3, bayes_risk=0.1, **law))
    assert both_sides(row) == pytest.approx((0.9 * 0.02 + 0.1 * 0.4, 0.01 + price + remainder), abs=2e-6)


# Errata


def test_a_fixed_model_does_not_obey_the_oracle_inequality():
    law = {
        "train_error": [[0.1, 0]],
        "risk": [[0.1, 0.5]],
        "best_risk": [[0.1, 0.1]],
        "drawn_rademacher": [[0.01, 0.5]],
    }
    problem = Given(10_000, None, probability=1, bayes_risk=0.1, vc_dimension=[[1, np.inf]], **law)
    row = printed("rademacher_oracle", "fixed_model", problem)
    assert (row["verdict"], row["witness"], row["left"]) == ("violated", "k = 2", pytest.approx(0.4))
    assert rows("rademacher_oracle", problem)[0]["verdict"] == "holds"


def test_the_printed_variance_is_too_large():
    row = printed("erm_lower_bound", "variance", TwoPoint().problem(100))
    assert (row["verdict"], row["witness"]) == ("violated", "σ² = 0.96, not 0.9975")


def test_the_display_without_sigma_fails_at_these_n_alone():
    problems = [TwoPoint().problem(n) for n in range(5, 300)]
    failing = [one.n for one in problems if printed("berry_esseen", "no_sigma", one)["verdict"] == "violated"]
    assert failing == [*range(5, 33), 34]
    assert "violated" not in {rows("berry_esseen", problem)[0]["verdict"] for problem in problems}


def test_the_variance_is_not_bounded_sample_by_sample():
    row = printed("rademacher_variance", "no_mean", Region(mass=0.5).problem(1))
    assert (row["verdict"], row["left"], row["right"]) == ("violated", 0.25, 0)
    assert row["witness"] == "Rₙ = 0 with probability 0.5"


def test_the_sum_of_the_tails_suffices_from_681():
    found = {n: printed("penalty_tail", "sum_of_tails", Given(n, probability=1)) for n in range(1, 1000)}
    assert [row["verdict"] for row in found.values()] == ["violated"] * 680 + ["holds"] * 319
    assert both_sides(found[100]) == pytest.approx((0.502, 0.431), abs=5e-4)


def test_the_lower_bound_is_positive_from_456():
    found = [rows("erm_lower_bound", TwoPoint().problem(n))[0]["verdict"] for n in range(5, 600)]
    assert found == ["vacuous"] * 451 + ["holds"] * 144


def test_the_printed_lower_bound_says_nothing_below_120711():
    """(0.469/Φ(−3))² = 120,710.14."""
    found = [printed("erm_lower_bound", "large_enough_n", TwoPoint().problem(n))["verdict"] for n in (120_710, 120_711)]
    assert found == ["vacuous", "holds"]
