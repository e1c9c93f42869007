"""``rb.worst`` and ``rb.minimax`` against values that are known in closed form, or from another program."""

from fractions import Fraction
from itertools import product
from math import log, sqrt

import numpy as np
import pytest
from known_suprema import ROWS, agrees, bracket, labellings
from scipy.special import ndtr

import riskbounds as rb


def holds(found, value, rounding=1e-12):
    return agrees(found, value, value, rounding)


def on(*values):
    return rb.law("outcomes", y=list(values))


@pytest.mark.parametrize(("quantity", "functions", "n", "low", "high"), ROWS)
def test_the_brackets_of_another_program(quantity, functions, n, low, high):
    assert agrees(bracket(quantity, functions, n), low, high)


@pytest.mark.parametrize("n", [1, 4, 9])
def test_the_mean_under_square_loss(n):
    """The actions hold all values of Hodges and Lehmann's rule, so their grid does not raise the risk. That of the
    comparators could only lower it, and the rule's own worst case is taken against the true mean.
    """
    value, constants = 1 / (4 * (1 + sqrt(n)) ** 2), [[Fraction(j, 48)] for j in range(49)]
    family = rb.family("finite", functions=constants[::2], loss="square")
    assert holds(rb.minimax(family, n, actions=constants), value)

    def risk(cell):
        return cell.E(((n * cell.pn @ cell.y + sqrt(n) / 2) / (n + sqrt(n)) - cell.p @ cell.y) ** 2)

    assert holds(rb.worst(risk, on(0, 0.3, 1), n=n), value)


def test_a_law_on_three_outcomes_under_square_loss():
    """The grid holds the values of Steinhaus's rule at n = 1, so it does not raise the risk."""
    lattice = [np.array([a, b, 6 - a - b]) * Fraction(1, 6) for a in range(7) for b in range(7 - a)]
    brier = [[((q - unit) ** 2).sum() for unit in np.eye(3, dtype=int)] for q in lattice]
    assert holds(rb.minimax(rb.family("finite", losses=brier), 1), (1 - 1 / 3) / 4)

    def risk(cell):
        return cell.E((((4 * cell.pn + 2 / 3) / 6 - cell.p) ** 2).sum())

    assert holds(rb.worst(risk, on(0, 1, 2), n=4), (1 - 1 / 3) / 9)


@pytest.mark.parametrize(("n", "a"), [(1, 0.25), (2, 0.191603)])
def test_the_best_rule_for_a_mean_under_absolute_error(n, a):
    found = rb.worst(lambda cell: cell.E(abs(a + (1 - 2 * a) * (cell.pn @ cell.y) - cell.p @ cell.y)), n=n)
    assert holds(found, a, 1e-6)


@pytest.mark.parametrize(
    ("functions", "n", "value"),
    [
        ("0 1", n, value)
        for n, value in {1: 1 / 8, 2: 1 / 8, 3: 0.087019, 4: 0.087019, 5: 0.070553, 10: 0.054309}.items()
    ]
    + [("00 01 10 11", n, value) for n, value in {1: 1 / 4, 2: 0.170398, 3: 0.136079, 4: 0.118199}.items()],
)
def test_all_labellings_of_one_and_of_two_points(functions, n, value):
    assert holds(rb.minimax(labellings(functions), n), value, 5e-7)


def test_the_limit_of_kontorovich_and_pinelis():
    found = rb.minimax(labellings("0 1"), 300, tolerance=2e-4)
    assert [found.low * sqrt(300), found.high * sqrt(300)] == pytest.approx([0.169971] * 2, rel=1e-3)


@pytest.mark.parametrize(("points", "n"), [(2, 1), (2, 8), (3, 2)])
def test_without_noise_half_of_the_unseen_mass_is_lost(points, n):
    """The worst law is uniform, or else all its points but one are equally rare."""
    rare = np.linspace(0, 1 / points, 100_001)
    rest = 1 - (points - 1) * rare
    value = ((points - 1) * rare * (1 - rare) ** n + rest * (1 - rest) ** n).max() / 2
    family = rb.family("finite", functions=list(product((0, 1), repeat=points)))
    assert holds(rb.minimax(family, n, realizable=True), value, 1e-9)


def test_laplaces_rule():
    m, n = 3, 5

    def divergence(cell):
        return cell.E(rb.kl(cell.p @ cell.y, (n * cell.pn @ cell.y + 1) / (n + 2)))

    def chi_square(cell):
        return cell.E((cell.p**2 / ((n * cell.pn + 1) / (n + m))).sum()) - 1

    assert holds(rb.worst(chi_square, on(*range(m)), n=n), (m - 1) / (n + 1))
    assert holds(rb.worst(divergence, n=n), log((n + 2) / (n + 1)))


@pytest.mark.parametrize(
    ("n", "c", "value"), [(2, 2, 1), (2, 2.25, 4 / 2.25**2), (2, 3, 2 / 3 - 1 / 9), (3, 4, 1 - (3 / 4) ** 3)]
)
def test_the_tail_of_a_sum_of_mean_one(n, c, value):
    """Hoeffding and Shrikhande's bound for two terms, and Feige's for c = n + 1. The outcomes hold the extremal law."""

    def tail(cell):
        return cell.P(n * cell.pn @ cell.y >= c) if cell.p @ cell.y <= 1 else None

    assert holds(rb.worst(tail, on(0, c / 2, c), n=n), value)


@pytest.mark.parametrize(("n", "value"), [(1, 0.3704), (2, 0.3559), (10, 0.4065)])
def test_the_berry_esseen_ratio_of_a_binomial_law(n, value):
    """It is symmetric about ½, and has no value at p = 0."""

    def ratio(cell):
        if not 0.01 <= (p := cell.p @ cell.y) <= 0.5:
            return None
        sigma, distance = np.sqrt(n * p * (1 - p)), 0
        for k in range(n + 1):
            normal, count = ndtr((k - n * p) / sigma), n * cell.pn @ cell.y
            distance = np.maximum(distance, np.maximum(cell.P(count <= k) - normal, normal - cell.P(count < k)))
        return distance * sigma / (p**2 + (1 - p) ** 2)

    assert holds(rb.worst(ratio, n=n), value, 5e-5)
