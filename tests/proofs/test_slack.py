"""How much a proof shows: its slack against closed forms and a grid of laws, and the outcomes that it tells apart."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.stats import multinomial

import riskbounds as rb

STEPS = rb.family("finite", functions=[[0, 0], [0, 1], [1, 1]])
THREE = rb.law("outcomes", y=[0, 0.5, 1])


def hoeffding(cell, t=0.2, *, c=2):
    return cell.P(cell.pn @ cell.y - cell.p @ cell.y >= t) <= np.exp(-c * cell.n * t**2)


def variance(cell, *, c=0.5):
    return cell.Var(cell.pn @ cell.y) <= c / cell.n


def only_row(found):
    (row,) = found.table.itertuples()
    return row


def test_the_slack_of_a_variance_is_that_of_the_fair_coin():
    found = rb.prove(variance, THREE, n=6)
    assert found.slack == pytest.approx(2)
    assert (only_row(found).outcomes, only_row(found).slack_at) == (
        3,
        "the masses 1/2, 0, 1/2, where it says 0.0417 ≤ 0.0833",
    )


def test_the_slack_of_a_lower_bound_is_its_larger_side_over_its_smaller():
    found = rb.prove(lambda cell: cell.P(cell.pn[0] <= 0.5) >= (1 - cell.p[0]) / 2, THREE, n=2)
    assert found.slack == pytest.approx(2, rel=0.002)


@pytest.mark.parametrize("n", [4, 7])
def test_the_slack_of_a_tail_is_attained_at_its_law_and_no_law_of_a_grid_has_less(n):
    samples = np.array([counts for counts in product(range(n + 1), repeat=3) if sum(counts) == n])

    def ratio(masses):
        mean = masses[1] / 2 + masses[2]
        happens = [Fraction(int(b + 2 * c), 2 * n) - mean >= Fraction(1, 5) for _, b, c in samples]
        tail = multinomial.pmf(samples[happens], n, list(map(float, masses))).sum()
        return np.exp(-2 * n * 0.04) / tail if tail else np.inf

    row = only_row(rb.prove(hoeffding, THREE, n=n))
    masses = list(map(Fraction, row.slack_at.removeprefix("the masses ").split(", ")[:3]))
    assert row.slack == pytest.approx(ratio(masses))
    grid = [[Fraction(a, 16), Fraction(b, 16), Fraction(16 - a - b, 16)] for a in range(17) for b in range(17 - a)]
    assert row.slack <= 1.002 * min(map(ratio, grid))


def test_the_slack_is_found_just_inside_a_strict_event():
    found = rb.prove(lambda cell: cell.P(cell.risk_of(rb.worst_erm) > 0.4) <= 0.05, family=STEPS, n=10, realizable=True)
    assert found.slack == pytest.approx(0.05 / 0.6**10, rel=0.02)


def test_the_slack_names_the_free_values_that_give_it():
    any_two = {"kind": "outcomes", "y": {"between": [0, 1], "shape": [2]}}

    def scaled(cell, t=1):
        return cell.Var(cell.pn @ cell.y) <= t / cell.n

    row = only_row(rb.prove(scaled, any_two, n=3, at={"t": {"between": [0.3, 2]}}))
    assert row.slack == pytest.approx(1.2)
    assert row.slack_at == "the masses 1/2, 1/2; the values 0, 1; t = 0.3, where it says 0.0833 ≤ 0.1"


def test_a_law_at_which_the_bound_is_vacuous_or_a_side_is_0_does_not_count():
    vacuous = rb.prove(lambda cell: cell.P(cell.pn[0] > 0.5) <= 1.5, THREE, n=3)
    zero = rb.prove(lambda cell: cell.E(0 * cell.pn[0]) <= 0.5, THREE, n=3)
    assert (vacuous.slack, zero.slack) == (None, None)

    def tight_only_where_vacuous(cell):
        return cell.P(cell.pn[0] > 0) <= np.where(cell.p[0] > 0.2, 1, 0.9)

    assert rb.prove(tight_only_where_vacuous, THREE, n=2).slack == pytest.approx(0.9 / 0.36, rel=0.002)


def test_a_bound_that_says_something_at_rare_laws_alone_is_not_called_vacuous():
    def rarely(cell):
        return cell.P(cell.pn[0] - cell.p[0] > 0.9) <= 0.5

    row = only_row(rb.prove(rarely, THREE, n=8))
    assert not row.vacuous and row.slack == pytest.approx(0.5 / 0.1**8, rel=0.01)


def test_the_slack_is_that_of_the_claim_as_it_was_proved():
    results = []
    for C in (3, 2, 1.1):
        results.append(rb.prove(lambda cell: cell.Var(cell.pn @ cell.y) <= C / (4 * cell.n), n=10))  # noqa: B023
    assert [only_row(found).slack for found in results] == pytest.approx([3, 2, 1.1])


def test_the_slack_is_found_although_the_bound_is_vacuous_where_the_sides_come_closest():
    def unseen(cell):
        return cell.E((cell.pn[1] == 0) * cell.p[1]) <= 0.2

    # The mean p(1 − p)¹⁰ is largest at p = 1/11. But the variable is at most p, so only p > 0.2 counts.
    assert rb.prove(unseen, n=10).slack == pytest.approx(1 / 0.8**10, rel=0.002)


def test_a_refuted_claim_has_no_slack():
    found = rb.prove(variance, THREE, n=6, constants={"c": 0.2})
    assert (found.verdict, found.slack, only_row(found).outcomes) == ("refuted", None, 3)


@pytest.mark.parametrize(
    ("claim", "space", "outcomes"),
    [
        (hoeffding, {"population": rb.law("outcomes", x=[0, 1, 2], y=[0, 0, 1])}, 2),
        (lambda cell: cell.E(cell.deviation) <= 0.9, {"family": STEPS}, 4),
        (lambda cell: cell.E(cell.deviation) <= 0.9, {"family": rb.family("finite", functions=[[0, 0], [1, 1]])}, 2),
        (lambda cell: cell.E(cell.risk) <= 0.9, {"family": STEPS, "realizable": True}, 2),
        (lambda cell: cell.E(abs(cell.pn - cell.p).sum()) <= 1.5, {"population": THREE}, 3),
        (lambda cell: 1e-30 * cell.E(cell.pn @ cell.y) <= 2e-30, {"population": THREE}, 3),
        (lambda cell: cell.E(cell.pn[0]) <= 2, {"population": THREE, "where": lambda cell: cell.p.min() > 0}, 2),
        (hoeffding, {"population": THREE, "where": lambda cell: cell.p.min() >= 0.1}, 3),
        (hoeffding, {"population": THREE, "where": lambda cell: cell.p[1] == 0}, 2),
        (lambda cell: abs(cell.E(cell.pn @ cell.y) - cell.p @ cell.y) <= 0.5, {"population": THREE}, 1),
        (lambda cell: cell.E(cell.pn[0] ** 2) <= 2, {"population": THREE}, 2),
    ],
)
def test_outcomes_that_a_claim_treats_alike_count_once(claim, space, outcomes):
    assert only_row(rb.prove(claim, **space, n=4)).outcomes == outcomes
