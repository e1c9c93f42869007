"""Ordinary code that floats would get wrong. The result is the exact one, or is left open."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

import riskbounds as rb

COIN = rb.law("outcomes", y=[0, 1], mass=[1, 1])
A_FIFTH_APART = rb.law("outcomes", y=[0.4, 0.6], mass=[1, 1])
"""In floats, 0.6 − 0.4 < 0.2. At n = 5 that also hits the shares of the counts 2 and 3."""
MEAN_OF_015 = rb.law("outcomes", y=[0, 0.1, 0.2], mass=[0, 1, 1])
"""In floats, its mean is above 0.15."""


def limits(quantity, law, n):
    ((low, high),) = rb.evaluate(quantity, law, n=n).table[["low", "high"]].to_numpy()
    return low, high


def is_exactly(truth, limits):
    low, high = limits
    return truth - 1e-9 < low <= truth <= high < truth + 1e-9


def mean_of(function):
    statistic = rb.statistic(symmetric=True)(function)
    return lambda cell: cell.E(cell.of(statistic))


def checked(claim, law, n):
    return rb.check(claim, law, n=n).table["verdict"].replace("vacuous", "holds").tolist()


def proved(claim, law, n):
    return rb.prove(claim, law, n=n, evaluations=2000).verdict


# Statistics


def test_a_statistic_may_replace_nan_by_zero():
    def is_diverse(s):
        with np.errstate(all="ignore"):
            return int(-np.nan_to_num(s.pn * np.log(s.pn)).sum() > 0.5)

    die, chance = rb.law("outcomes", y=[0, 1, 2], mass=[1, 1, 1]), mean_of(is_diverse)
    assert is_exactly(2 / 3, limits(chance, die, 2))
    assert proved(lambda cell: chance(cell) <= 0.1, die, 2) == "refuted"


@pytest.mark.parametrize(
    ("function", "truth"),
    [
        (lambda s: 1.0 if ~(s.pn[1] >= 0.6) else 0.0, 0.5),
        (lambda s: int(~(s.pn[1] >= 0.6)), 0.5),
        (lambda s: int((s.pn[0] >= 0.4) + (s.pn[1] >= 0.4)), 1),
    ],
    ids=["if not", "not", "plus is or"],
)
def test_a_comparison_of_shares_is_a_truth_value_of_numpy(function, truth):
    assert is_exactly(truth, limits(mean_of(function), COIN, 5))


def test_a_negated_comparison_of_shares_proves_nothing_false():
    below = rb.statistic(symmetric=True)(lambda s: 1.0 if ~(s.pn[1] >= 0.6) else 0.0)
    assert proved(lambda cell: cell.P(cell.of(below) > 0) >= cell.P(cell.pn[1] <= 0.6), COIN, 5) == "refuted"


def test_a_statistic_may_look_a_label_up_and_meet_a_tie():
    law, weights = rb.law("outcomes", y=[0.1, 0.3], mass=[1, 1]), {0.1: 1, 0.3: 1}
    lead = mean_of(lambda s: weights[s.y.max()] * int(s.pn[1] - s.pn[0] >= 0.2))
    assert is_exactly(0.5, limits(lead, law, 5))
    assert proved(lambda cell: lead(cell) <= cell.P(cell.pn[1] >= 0.8), law, 5) == "refuted"


@pytest.mark.parametrize(
    "function",
    [
        lambda s: np.exp(s.pn[0]) + (s.pn[1] - s.pn[0] == 0.2),
        lambda s: np.exp(s.pn[0]) + (0.2 <= s.pn[1] - s.pn[0] <= 0.2),
    ],
    ids=["equal", "between"],
)
def test_an_equality_of_shares_holds_beside_an_irrational_term(function):
    mean = mean_of(function)
    assert is_exactly(((1 + math.exp(0.2)) / 2) ** 5 + 10 / 32, limits(mean, COIN, 5))
    assert proved(lambda cell: mean(cell) - cell.E(np.exp(cell.pn[0])) <= 0.01, COIN, 5) == "refuted"


def test_a_tolerance_in_a_statistic_is_not_taken_for_rounding():
    low, high = limits(mean_of(lambda s: int(s.pn[1] > 2 / 3 - 1e-15)), COIN, 3)
    assert low <= 0.5 <= high


def chance_of_more_than_a_trace(function):
    """On the counts 2 and 3, exp(−80 · 2/5) is 1.27e-14."""
    statistic = rb.statistic(symmetric=True)(function)
    return limits(lambda cell: cell.P(cell.of(statistic) > 1e-14), COIN, 5)


def test_a_small_jump_of_a_statistic_is_seen():
    assert is_exactly(
        16 / 32, chance_of_more_than_a_trace(lambda s: np.exp(-80 * s.pn[0]) * (s.pn[1] - s.pn[0] >= 0.2))
    )
    assert is_exactly(6 / 32, chance_of_more_than_a_trace(lambda s: np.exp(-80 * s.pn[0]) * (s.pn[1] - s.pn[0] > 0.2)))


def test_a_small_jump_of_a_statistic_that_takes_a_float_is_right_or_open():
    low, high = chance_of_more_than_a_trace(lambda s: np.exp(-80 * float(s.pn[0])) * (s.pn[1] - s.pn[0] >= 0.2))
    assert low <= 0.5 <= high


# A cell's constants


@pytest.mark.parametrize("share_of", [lambda n: 0.28 * n, lambda n: n * 0.28], ids=["left", "right"])
def test_a_float_times_n_is_exact(share_of):
    """In floats, 0.28 · 25 > 7."""

    def claim(cell):
        count = cell.pn[1] * cell.n
        return cell.P(count >= math.ceil(share_of(cell.n))) <= cell.P(count >= 8)

    assert checked(claim, COIN, 25) == ["violated"]
    assert proved(claim, COIN, 25) == "refuted"


@pytest.mark.parametrize(
    ("tiny", "n"), [(lambda n: 0.5**n, 60), (lambda n: math.exp(-0.5 * n), 80)], ids=["power", "exp"]
)
def test_one_less_a_tiny_function_of_n_is_below_one(tiny, n):
    assert proved(lambda cell: cell.P(cell.pn[1] > 0) <= 1 - tiny(cell.n), COIN, n) == "refuted"


@pytest.mark.parametrize(
    "gap",
    [
        lambda y: np.diff(y)[0],
        lambda y: np.sort(y)[1] - np.sort(y)[0],
        lambda y: (y[:, None] - y[None, :])[1, 0],
        lambda y: y.dot(np.array([-1, 1])),
    ],
    ids=["diff", "sort", "new axis", "dot"],
)
def test_a_gap_between_labels_is_exact(gap):
    assert is_exactly(0.5, limits(lambda cell: cell.E(cell.pn[1]) * (gap(cell.y) >= 0.2), A_FIFTH_APART, 1))


def test_a_gap_between_the_floats_of_labels_is_right_or_open():
    def quantity(cell):
        return cell.E(cell.pn[1]) * (float(cell.y[1]) - float(cell.y[0]) >= 0.2)

    low, high = limits(quantity, A_FIFTH_APART, 1)
    assert low <= 0.5 <= high


def test_a_matrix_of_comparisons_of_labels_is_exact():
    def pairs(cell, t=0.2):
        return cell.E((cell.pn @ (cell.y[:, None] - cell.y[None, :] >= t)) @ cell.pn)

    assert is_exactly(1 / 8, limits(pairs, A_FIFTH_APART, 2))
    assert proved(lambda cell: pairs(cell) <= 0.01, A_FIFTH_APART, 2) == "refuted"


def test_a_plain_array_divided_by_n_is_exact():
    def claim(cell, q=0.4, t=0.2):
        least = int((np.arange(cell.n + 1) / cell.n - q >= t).argmax())
        return cell.P(cell.pn[1] * cell.n >= least) <= cell.P(cell.pn[1] * cell.n >= 4)

    assert proved(claim, COIN, 5) == "refuted"


@pytest.mark.parametrize(
    "mean",
    [lambda p, y: p.dot(y), lambda p, y: np.sum(p * y), lambda p, y: np.sum(p * y, axis=-1)],
    ids=["dot", "sum", "axis"],
)
def test_the_mean_of_the_labels_is_exact(mean):
    def claim(cell):
        expected = cell.E(cell.pn @ cell.y)
        return expected > 0.15 if mean(cell.p, cell.y) > 0.15 else expected <= 0.15

    assert checked(claim, MEAN_OF_015, 1) == ["holds"]
    assert is_exactly(0, limits(lambda cell: cell.E(1) * (mean(cell.p, cell.y) > 0.15), MEAN_OF_015, 1))


def test_comparisons_of_constants_add_up_alike_in_a_check_and_in_a_proof():
    def count(cell):
        return cell.E((cell.p.dot(cell.y) > 0.1) + (cell.p.dot(cell.y) > 0.05))

    def claim(cell):
        return count(cell) >= 2 * cell.E(cell.p @ cell.y > 0.1)

    assert is_exactly(2, limits(count, MEAN_OF_015, 1))
    assert (checked(claim, MEAN_OF_015, 1), proved(claim, MEAN_OF_015, 1)) == (["holds"], "proved")


@pytest.mark.parametrize("module", [math, np], ids=["math", "numpy"])
def test_the_ceiling_and_the_floor_of_a_constant_whose_float_is_whole(module):
    ceil, floor, exp = module.ceil, module.floor, module.exp

    def claim(cell):
        return cell.E(cell.pn[1]) + ceil(exp(cell.n)) - exp(cell.n) >= 0.5

    assert checked(claim, COIN, [40, 41, 42]) == ["holds"] * 3
    assert is_exactly(0, limits(lambda cell: cell.E(cell.pn[1]) * floor(1 - exp(-cell.n * 1000)), COIN, 5))


@pytest.mark.parametrize("times", [lambda x, t: x * t, lambda x, t: t * x], ids=["left", "right"])
def test_a_fraction_times_a_constant_keeps_its_digits(times):
    nearly_one = 1 - Fraction(1, 2**60)

    def with_n(cell):
        return cell.E(cell.pn[1]) <= times(nearly_one, cell.n / 2)

    def with_a_float(cell, t=1.0):
        return cell.E(cell.pn[1]) <= times(nearly_one, t)

    assert proved(with_n, COIN, 2) == "refuted"
    assert proved(with_a_float, COIN, 2) in ("refuted", "open")  # the last digit of a float is in doubt


def test_x_log_x_over_y_has_a_value_where_both_are_negative():
    def quantity(cell):
        is_near = abs(cell.p[0] - 0.35) < 0.05
        x, y = np.where(is_near, cell.p[0] - 2, 1), np.where(is_near, -4, 1)
        return cell.E(0) + x * np.log(x / y)

    law = rb.law("outcomes", y=[0, 1], mass=[35, 65])
    assert limits(quantity, law, 1) == pytest.approx([1.65 * math.log(4 / 1.65)] * 2)
    assert checked(lambda cell: quantity(cell) <= 1, law, 1) == ["violated"]
    assert proved(lambda cell: quantity(cell) <= 1, COIN, 1) == "refuted"
    ((low, high),) = rb.worst(quantity, COIN, n=1, evaluations=2000).table[["low", "high"]].to_numpy()
    assert 1.46 < low <= 1.6 * math.log(4 / 1.6) <= high < 1.47


# A user's objects that use ``math``


def logistic(z):
    return math.log(1 + math.exp(-z))


@dataclass(frozen=True)
class Bound:
    rate: float

    def at(self, n):
        return math.exp(-self.rate * n)


CURVATURE = {logistic: 0.25}
MINE, USUAL = Bound(2), Bound(2)


@pytest.mark.parametrize(
    "claim",
    [
        lambda cell: cell.E(cell.pn[1]) <= CURVATURE.get(logistic, 1),
        lambda cell: cell.E(cell.pn[1]) <= CURVATURE[logistic],
        lambda cell: cell.E(cell.pn[1]) <= (0.25 if MINE == USUAL else 1),
    ],
    ids=["get", "key", "dataclass"],
)
def test_objects_that_use_math_keep_their_identity_and_equality(claim):
    assert checked(claim, COIN, 2) == ["violated"]
    assert proved(claim, COIN, 2) == "refuted"


def test_a_floor_does_not_magnify_the_rounding_of_a_range_on_replicates():
    """100 · 0.29 is below 29 in floats. The sample on which every y is 0.29 is not among the replicates."""

    def claim(cell):
        percent = np.floor(100 * (cell.pn @ cell.y))
        yield cell.P(percent >= 29) <= 0
        yield cell.largest(percent) <= 28.5

    table = rb.check(claim, {"kind": "outcomes", "y": [0, 0.29]}, n=20, enumerate_up_to=0).table
    assert table["verdict"].tolist() == ["unresolved"] * 2


def test_a_proof_takes_the_branch_of_a_comparison_with_nan():
    def claim(cell):
        return cell.p[0] <= (1 if np.sqrt(abs(cell.p[0] - 0.4) - 0.1) >= 0 else 0)

    assert rb.prove(claim, n=2, evaluations=500).verdict == "refuted"


def test_a_floor_of_a_mass_is_followed_to_the_corner():
    assert rb.prove(lambda cell: np.floor(cell.p[1]) <= 0.5, n=1, evaluations=500).verdict == "refuted"


def test_values_of_a_part_that_share_a_float_are_not_taken_as_equal():
    def claim(cell):
        first, second = cell.split(1, 1)
        x = np.where(second.pn[0] >= 0, first.pn @ cell.y, 0)
        return cell.P(x >= cell.largest(x)) >= 1

    law = {"kind": "outcomes", "y": [Fraction(1, 3), Fraction(1, 3) + Fraction(1, 10**25)]}
    assert rb.check(claim, law, n=1).table["verdict"][0] in ("violated", "unresolved")


def test_the_mean_of_a_constant_leaves_a_variable_its_range():
    law = {"kind": "points", "eta": [0.1, 0.8]}
    table = rb.evaluate(
        lambda cell: cell.E(cell.largest(cell.L) - cell.risk), law, "thresholds", n=5, enumerate_up_to=0
    ).table
    assert -1 < table["low"][0] < table["high"][0] < 1
