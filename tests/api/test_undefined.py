"""A variable that has no value on some sample gets no verdict, however narrowly it misses the domain."""

from fractions import Fraction

import numpy as np
import pytest
import scipy.special

import riskbounds as rb
from riskbounds.formulas.evaluators.exact import Exact

COIN = {"kind": "outcomes", "y": [0, 1], "mass": [3, 7]}
ON_REPLICATES = {"enumerate_up_to": 0}

# Each function has a value where x is 0, and none where x is just below 0.
AT_AN_EDGE = {
    "sqrt": np.sqrt,
    "power": lambda x: x**0.5,
    "log": lambda x: np.exp(np.log(x)),
    "log1p": lambda x: np.exp(np.log1p(x - 1)),
    "arcsin": lambda x: np.arcsin(1 - x),
    "arctanh": lambda x: np.tanh(np.arctanh(1 - x)),
    "entr": scipy.special.entr,
    "xlogy": lambda x: np.exp(scipy.special.xlogy(2, x)),
    "gammaln": lambda x: np.tanh(scipy.special.gammaln(x)),
    "kl": lambda x: rb.kl(x, 0.5),
    "kl_inverse": lambda x: rb.kl_inverse(1 - x, 0.5),
    "binomial_tail in p": lambda x: rb.binomial_tail(5, 2, 1 - x),
    "binomial_tail in k": lambda x: rb.binomial_tail(5, 2 + x, 0.5),
    "exponent": lambda x: np.tanh((-2) ** (2 + x)),
}
USES = {
    "mean": lambda cell, x: cell.E(x) <= 9,
    "event": lambda cell, x: cell.P(x > 9) <= 0.5,
    "largest": lambda cell, x: cell.largest(x) <= 9,
}


def hidden_zero(cell):
    """It is exactly 0 on every sample, and its floats are all positive."""
    return cell.pn[0] * 0 + 0.1 + 0.2 - 0.3


def verdict(claim, n=10, **options):
    (word,) = rb.check(claim, COIN, n=n, **options).table["verdict"]
    return word


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("name", AT_AN_EDGE)
def test_a_variable_just_outside_a_domain_gets_no_verdict(name, use):
    with pytest.raises(ValueError, match="NaN"):
        verdict(lambda cell: USES[use](cell, AT_AN_EDGE[name](hidden_zero(cell) - 1e-30)))


@pytest.mark.parametrize("name", AT_AN_EDGE)
def test_a_variable_exactly_on_the_edge_keeps_its_verdict(name):
    assert verdict(lambda cell: cell.E(AT_AN_EDGE[name](hidden_zero(cell))) <= 9) in ("holds", "vacuous")


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("gap", [0.1, 1e-30])
def test_nor_does_it_get_one_on_replicates(use, gap):
    with pytest.raises(ValueError, match="NaN"):
        verdict(lambda cell: USES[use](cell, np.sqrt(hidden_zero(cell) - gap)), **ON_REPLICATES)


def test_one_sample_is_enough():
    with pytest.raises(ValueError, match="NaN"):
        verdict(lambda cell: cell.E(np.sqrt(abs(cell.pn[0] - 0.5) + hidden_zero(cell) - 1e-30)) <= 9)


def test_a_gap_that_needs_more_bits_is_found():
    def claim(cell):
        root = np.sqrt(2 + cell.pn[0] * 0)
        return cell.E(np.sqrt(root * root - 2 - Fraction(1, 10**150))) <= 9

    with pytest.raises(ValueError, match="NaN"):
        verdict(claim)


@pytest.mark.parametrize(
    "indeterminate",
    [
        lambda cell, zero: zero / zero,
        lambda cell, zero: 0 / abs(zero),
        lambda cell, zero: 0 * np.log(zero),
        lambda cell, zero: 1 / abs(zero) - 1 / zero**2,
        lambda cell, zero: np.log(zero) / np.log(2 * zero),
        lambda cell, zero: (np.log(zero) * (2 * cell.y - 1)).sum(),
        lambda cell, zero: cell.E(np.log(zero) * (cell.pn[0] - 0.55)),
    ],
)
def test_an_indeterminate_form_that_rounding_hides_gets_no_verdict(indeterminate):
    with pytest.raises(ValueError, match="NaN"):
        verdict(lambda cell: cell.E(np.tanh(indeterminate(cell, hidden_zero(cell)))) <= 9)


def test_a_value_that_is_not_chosen_may_be_undefined():
    def claim(cell):
        x = hidden_zero(cell) - 1e-30
        return cell.E(np.where(x >= 0, np.sqrt(x), cell.pn[0])) <= 0.31

    assert verdict(claim) == "holds"


def gap_to_the_least(cell):
    weights = np.exp(cell.pn)
    return weights - weights.min()


@pytest.mark.parametrize("zeros", [lambda cell: cell.pn - cell.pn, gap_to_the_least])
def test_the_root_of_many_exact_zeros_needs_no_exact_numbers(zeros, monkeypatch):
    """The second term is large, or exact numbers would be needed for the digits that are shown."""
    asked = []
    at = Exact.at

    def counting(self, x, places):
        asked.append(len(places))
        return at(self, x, places)

    monkeypatch.setattr(Exact, "at", counting)
    assert verdict(lambda cell: cell.E(np.sqrt(zeros(cell)).min() + 100 * cell.pn[0]) <= 31, n=2000) == "holds"
    assert max(asked, default=0) < 100
