"""Claims on which an underflow, a float in the place of an exact number, or a default could give a wrong result."""

import math
from fractions import Fraction

import numpy as np
import pytest
import scipy.special

import riskbounds as rb

COIN, ONE = rb.law("outcomes", y=[0, 1]), rb.family("finite", functions=[[0]])


def verdict(claim, *given, **options):
    return rb.check(claim, *given, **options).table["verdict"].item().replace("vacuous", "holds")


def opposite_parts(cell):
    """At p = ½ it is 2 · 4⁻ⁿ."""
    a, b = cell.split(cell.n, cell.n)
    return cell.P(abs(a.pn @ cell.y - b.pn @ cell.y) >= 1)


def test_a_weight_below_the_smallest_float_is_not_zero():
    def tail(cell, *, c=1.5):
        return opposite_parts(cell) <= np.exp(-c * cell.n)

    assert rb.prove(tail, n=600, evaluations=12).verdict == "refuted"
    found = rb.worst(lambda cell: opposite_parts(cell) ** (1 / cell.n), n=600, evaluations=12)
    assert found.high >= 2 ** (1 / 600) / 4


def test_a_mean_whose_terms_underflow_is_not_zero():
    def claim(cell):
        return cell.E(cell.train_error * Fraction(1, 10**200)) * 1e250 * 1e250 <= 1

    assert verdict(claim, rb.law("points", eta=[1e-200]), ONE, n=1) == "violated"


@pytest.mark.parametrize(
    ("options", "tiny"),
    [
        ({"y": [0, Fraction(1, 10**400)]}, lambda cell: cell.E(cell.pn @ cell.y)),
        (
            {"y": [0, 1], "test_mass": [1, Fraction(1, 10**400)]},
            lambda cell: cell.E(cell.pn @ cell.q - cell.pn[0] * cell.q[0]),
        ),
        ({"y": [0, 1], "test_mass": [1, Fraction(1, 10**400)]}, lambda cell: cell.E(cell.pn[1] * cell.q[1])),
    ],
)
def test_a_number_of_the_law_that_underflows_is_not_zero(options, tiny):
    def claim(cell):
        return tiny(cell) * 1e300 * 1e300 <= 1

    assert verdict(claim, rb.law("outcomes", **options), n=1) != "holds"
    assert rb.prove(claim, rb.law("outcomes", **options), n=1, evaluations=50).verdict != "proved"


@pytest.mark.parametrize(("power", "supremum"), [(2, 1 / 12), (4, 1 / 48)])
def test_a_computed_exponent_is_its_exact_value(power, supremum):
    """In floats, 0.7 − 0.2 is less than ½."""
    law, family = rb.law("outcomes", y=[0.2, 0.7]), rb.family("finite", functions=[[0.2]], loss="absolute")

    def moment(cell):
        return cell.E((cell.pn[0] - cell.p[0]) ** (2 * power * cell.loss.max()))

    found = rb.worst(moment, law, family, n=3)
    expected = rb.worst(lambda cell: cell.E((cell.pn[0] - cell.p[0]) ** power), law, family, n=3)
    assert found.low <= expected.high and expected.low <= found.high and found.high >= supremum / 2
    assert rb.prove(lambda cell: moment(cell) <= 0.7 * expected.low, law, family, n=3).verdict == "refuted"


def test_a_sum_of_events_counts_them_in_a_check_a_proof_and_a_hunt():
    def claim(cell, *, most=2):
        return cell.E((cell.p[0] > 0.4) + (cell.p[1] > 0.4) - (cell.p[0] > 2)) <= most

    assert rb.evaluate(lambda cell: claim(cell).left, COIN, n=2).table["value"].item() == 2
    assert rb.prove(claim, n=2, constants={"most": 1}).verdict == "refuted"
    coins = {"kind": "outcomes", "y": [0, 1], "mass": {"between": [0, 1], "shape": [2]}}
    assert rb.hunt(lambda cell: claim(cell, most=1.5), population=coins, n=2, evaluations=100).counterexample


def test_an_event_is_a_mask_as_an_index():
    def heavy(cell):
        return cell.y[cell.p > 0.3].sum() * 1 + cell.E(0)

    values = rb.law("outcomes", y=[1, 2, 4], mass=[4, 2, 4])
    assert rb.evaluate(heavy, values, n=1).table["value"].item() == 5
    assert rb.worst(heavy, values, n=1).low == pytest.approx(7)


def test_a_comparison_of_constants_that_cannot_be_decided_counts_both_ways():
    def claim(cell):
        return cell.P(1 - np.exp(-(10**6) * cell.n) < 1) <= 0.5

    assert verdict(claim, COIN, n=1) == "unresolved"


@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        (lambda cell: int(2 * cell.p[0]), 0),
        (lambda cell: math.ceil(2 * cell.p[1]), 2),
        (lambda cell: int(cell.p.argmax()), 1),
        (lambda cell: int(bool((cell.p[1] - cell.p[0]) ** 20)), 1),
        (lambda cell: int(Fraction(1, 2) <= cell.p[0]), 0),
        (lambda cell: int(2 * cell.p[0] % 1 > 0.5), 1),
        (lambda cell: int(np.clip(cell.p, 0, 0.5).sum() < 1), 1),
        (lambda cell: int(np.dot(cell.p, cell.y) > 0.5), 1),
    ],
)
def test_no_decision_on_a_constant_reads_its_float(decision, expected):
    law = rb.law("outcomes", y=[0, 1], mass=[10**30 - 1, 10**30 + 1])
    assert rb.evaluate(lambda cell: cell.E(decision(cell)), law, n=1).table["value"].item() == expected


def test_a_users_loss_gets_the_exact_label():
    law = rb.law("outcomes", y=[1, 1 + Fraction(1, 10**30)])
    family = rb.family("finite", functions=[[1]], loss=lambda a, y: a != y)
    assert rb.evaluate(lambda cell: cell.E(cell.train_error), law, family, n=1).table["value"].item() == 0.5


@pytest.mark.parametrize("call", [rb.worst, rb.evaluate])
@pytest.mark.parametrize("law", [rb.law("points", eta=[0.5] * 3), rb.law("outcomes", x=[0, 1], y=[0.5, 1])])
@pytest.mark.parametrize("name", ["estimation_error", "best_risk", "rademacher", "deviation"])
def test_a_class_on_labelled_points_needs_a_family(call, law, name):
    with pytest.raises(ValueError, match="give a family"):
        call(lambda cell: cell.E(getattr(cell, name)), law, n=2)
    assert call(lambda cell: cell.E(cell.pn @ cell.y), law, n=2).table["high"].item() >= 0.5


def test_the_default_class_of_a_variable_is_named():
    assert "No family was given" in repr(rb.worst(lambda cell: cell.E(cell.estimation_error), n=2))


@pytest.mark.parametrize("weights", [(1, 2, 3), [1, 2, 3], np.array([1, 2, 3])])
def test_a_counterexample_and_a_witness_keep_a_vector_whole(weights):
    def mean(cell, w=weights):
        return cell.E(cell.pn @ list(w))

    def claim(cell, w=weights):
        return mean(cell, w) <= 2

    values = rb.law("outcomes", y=[0, 0.5, 1])
    assert verdict(claim, **rb.prove(claim, values, n=2).counterexample) == "violated"
    assert rb.evaluate(mean, **rb.worst(mean, values, n=2, at={"w": weights}).witness).table["value"].item() == 3


@pytest.mark.parametrize("rounded", [np.floor, np.ceil, lambda x: x // 3])
def test_the_floor_of_a_huge_number_is_not_written_out(rounded):
    def claim(cell):
        return cell.E(cell.pn[0]) <= np.log(np.log(rounded(np.exp(np.exp(cell.n))))) / 59

    assert verdict(claim, COIN, n=30) == "holds"


@pytest.mark.parametrize("exponent", [-200, -309, -320, -400])
def test_the_logarithm_of_gamma_is_finite_next_to_zero(exponent):
    def log_gamma(cell):
        return cell.E(scipy.special.gammaln((1 + cell.pn[0]) * Fraction(10) ** exponent))

    (row,) = rb.evaluate(log_gamma, COIN, n=1).table.itertuples()
    assert row.low <= -exponent * math.log(10) - math.log(2) / 2 + 1e-9 and row.value < 1000
    assert rb.prove(lambda cell: log_gamma(cell) >= 1000, n=1, evaluations=50).verdict == "refuted"
