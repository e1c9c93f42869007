"""``rb.minimax`` and ``rb.worst``: losses that branch on the law or put the action in a matrix, and the printout."""

import re
from fractions import Fraction

import numpy as np
import pytest

import riskbounds as rb

UNIT = {"between": [0, 1]}


def test_argmax_of_the_law_loses_no_action():
    def loss(cell, a):
        return 0.3 if a == "abstain" else cell.p[np.argmax(cell.p)] - cell.p[a]

    found = rb.minimax(n=3, actions=["abstain", 0, 1], loss=loss, evaluations=3000)
    assert 0.0869 < found.low <= 0.08704 and 0.08702 <= found.high < 0.3


def test_argmax_of_the_law_works_in_a_quantity_and_in_a_condition():
    found = rb.worst(lambda cell: np.argmax(cell.p) * cell.p[0], n=1, evaluations=500)
    assert 0.499 < found.low <= 0.5 <= found.high
    found = rb.worst(lambda cell: cell.p[1], n=1, where=lambda cell: np.argmin(cell.p) == 1, evaluations=500)
    assert 0.499 < found.low <= 0.5 <= found.high


def median(cell):
    return next(j for j in range(2) if cell.p[: j + 1].sum() >= 0.5)


@pytest.mark.parametrize(
    "run",
    [
        lambda: rb.minimax(n=1, actions=["pass", 0], loss=lambda c, a: 0.9 if a == "pass" else median(c)),
        lambda: rb.minimax(n=1, actions=[0, 1], loss=lambda c, a: a, where=lambda c: median(c) == 0),
        lambda: rb.worst(median, n=1),
    ],
)
def test_next_without_a_default_is_refused(run):
    with pytest.raises(ValueError, match="give `next` a default"):
        run()


def test_a_matrix_may_depend_on_the_action():
    def loss(cell, a):
        return ((cell.pn @ ((1 - a) * np.eye(2) + a / 2) - cell.p) ** 2).sum()

    found = rb.minimax(n=2, actions=UNIT, loss=loss)
    assert found.low <= 0.085794 and 0.085780 <= found.high <= 1.001 * found.low


def test_the_printed_prior_is_the_prior():
    def wrong(cell, a):
        return (cell.p[1] > 0.5) != a

    found = rb.minimax(n=2, actions=[0, 1], loss=wrong, where=lambda c: abs(c.p[1] - 0.5) > 0.1, evaluations=500)
    printed = repr(found).split("weight\n")[1].splitlines()
    for line, (_, law) in zip(printed, found.prior, strict=False):
        assert Fraction(line.split()[0]) == Fraction(law["mass"][0], sum(law["mass"]))


def test_the_printed_actions_are_the_actions():
    found = rb.minimax(n=2, actions={"between": [100000, 100001]}, loss=lambda c, a: (a - 100000 - c.p[1]) ** 2)
    printed = repr(found).split("action\n")[1].splitlines()[:3]
    assert [float(Fraction(line.split()[2])) for line in printed] == found.rule["action"].tolist()


def test_what_is_printed_rounded_is_marked():
    text = repr(rb.minimax(rb.family("finite", losses=[[0, 1 / 3], [1, 0]]), n=1))
    assert "≈0.333333" in text and "≈ marks" in text


@pytest.mark.parametrize(("tolerance", "evaluations"), [(1e-3, None), (1e-12, 30)])
def test_the_printed_bracket_holds_the_bracket(tolerance, evaluations):
    found = rb.worst(lambda c: c.p[0] * c.p[1] ** 2 + 1000, n=1, tolerance=tolerance, evaluations=evaluations)
    low, high = map(Fraction, re.search(r"\n +1 +(\S+) +(\S+)", repr(found)).groups())
    assert low <= found.low and found.high <= high
    assert found.table["closed"].item() or high - low <= 2 * (found.high - found.low)


def test_a_huge_lower_end_is_explained():
    found = rb.minimax(n=1, actions=[0, 1], loss=lambda c, a: rb.kl(c.p[1], a), evaluations=200)
    assert "An infinite loss counts as 1e+100" in repr(found)


@pytest.mark.parametrize(
    "arguments", [{"loss": lambda c, a: (c.q[1] - a) ** 2}, {"loss": lambda c, a: a, "where": lambda c: c.q[1] > 0.5}]
)
def test_a_free_second_law_is_refused(arguments):
    with pytest.raises(ValueError, match="test_mass"):
        rb.minimax(n=1, actions=[0, 1], **arguments)


def test_a_constant_action_takes_the_place_of_a_rule_that_may_lose_everything():
    def loss(cell, a):
        if a == "pass":
            return 1
        return np.inf if (cell.p[1] > 0.9 if a == "low" else cell.p[1] < 0.1) else 0

    found = rb.minimax(n=6, actions=["low", "high", "pass"], loss=loss, evaluations=3000)
    assert 0.999 < found.low <= 1 <= found.high < 1.001


def test_an_action_without_a_loss_is_named():
    with pytest.raises(ValueError, match=r"the action at index 1 of the list has no value"):
        rb.minimax(n=1, actions=[7, 0.5], loss=lambda c, a: np.sqrt(a - c.p[1]))


@pytest.mark.parametrize("actions", [[(0, 0.6), (0.4, 1)], {0, 1}])
def test_actions_of_another_kind_are_refused_as_such(actions):
    with pytest.raises(ValueError, match="a list of numbers or names"):
        rb.minimax(n=1, actions=actions, loss=lambda c, a: 0)


def test_a_comparison_with_nan_is_false_whatever_the_sample_makes_the_action():
    def loss(p, a):
        return 1 - 1 * (np.sqrt(a - p) > -1) + a / 2

    found = rb.minimax(n=1, actions=UNIT, loss=lambda cell, a: loss(cell.p[1], a), evaluations=300)
    ones, actions, chances = found.rule[["1", "action", "probability"]].to_numpy().T
    laws = np.linspace(0, 1, 25)[:, None]
    with np.errstate(invalid="ignore"):
        risks = (np.where(ones, laws, 1 - laws) * loss(laws, actions)) @ chances
    assert risks.max() <= found.high


def test_it_is_said_if_the_loss_may_have_no_value():
    def holed(cell, a):
        return (a - cell.p[1]) ** 2 + 0 * np.sqrt(abs(cell.p[1] - 0.37) - 1e-5)

    assert "may have no value" in repr(rb.minimax(n=2, actions=[0, 0.5, 1], loss=holed))
    assert "may have no value" not in repr(rb.minimax(n=2, actions=[0, 0.5, 1], loss=lambda c, a: abs(a - c.p[1])))
