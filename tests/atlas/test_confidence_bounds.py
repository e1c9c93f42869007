"""The six confidence bounds against slow twins, and their committed comparison against sums over all samples."""

from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb, factorial, floor, log, prod, sqrt
from statistics import fmean, variance

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from scipy.special import rel_entr
from scipy.stats import beta

import riskbounds as rb
from riskbounds.atlas import confidence_bounds as bounds
from riskbounds.stages.config.named_functions import QUANTITIES
from riskbounds.stages.storage import store

import atlas_bounds_page as page

NAMES = ["hoeffding", "kl", "empirical_bernstein", "anderson", "betting", "gaffke"]
SAMPLES = [[0], [0.3], [1], [1, 1, 1], [0] * 12, [0.5] * 9, [1, 0, 0.1, 0.1, 0, 1, 0.1], [0.7, 0.2, 0.999, 1e-9, 0.45]]
SAMPLES.append([0, 0.25, 0.125] * 8)


def last_true(holds):
    """The point of [0, 1] at which a condition stops holding, by halving."""
    low, high = Fraction(0), Fraction(1)
    for _ in range(42):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return float(high)


def slow_hoeffding(sample, delta):
    return last_true(lambda m: m <= fmean(sample) or np.exp(-2 * len(sample) * (m - fmean(sample)) ** 2) >= delta)


def slow_kl(sample, delta):
    def divergence(m):
        return rel_entr(fmean(sample), float(m)) + rel_entr(1 - fmean(sample), float(1 - m))

    return last_true(lambda m: m <= fmean(sample) or len(sample) * divergence(m) <= -log(delta))


def slow_empirical_bernstein(sample, delta):
    """With the variance as Maurer and Pontil define it, by the differences of all pairs."""
    n = len(sample)
    if n == 1:
        return 1
    by_pairs = sum((x - y) ** 2 for i, x in enumerate(sample) for y in sample[:i]) / (n * (n - 1))
    assert by_pairs == pytest.approx(variance(sample))
    return min(1, fmean(sample) + sqrt(2 * by_pairs * log(2 / delta) / n) + 7 / 3 * log(2 / delta) / (n - 1))


def slow_anderson(sample, delta):
    """A linear programme over the laws on the sample's values and 1, with ε from Birnbaum and Tingey's sum."""
    n = len(sample)

    def smirnov_tail(e):
        shares = [Fraction(j, n) for j in range(floor(n * (1 - e)) + 1)]
        return e * sum(comb(n, j) * (1 - e - s) ** (n - j) * (e + s) ** (j - 1) for j, s in enumerate(shares))

    epsilon = last_true(lambda e: smirnov_tail(e) > delta)
    points = np.unique([*sample, 1.0])
    is_at_most = 1.0 * (points[None, :] <= points[:, None])
    lowest = np.array([fmean(x <= point for x in sample) - epsilon for point in points])
    tolerances = {"dual_feasibility_tolerance": 1e-10, "primal_feasibility_tolerance": 1e-10}
    return -linprog(-points, -is_at_most, -lowest, [np.ones(len(points))], [1], options=tolerances).fun


def slow_betting(sample, delta):
    """The wealth is multiplied out as a polynomial in the stake, and integrated in fractions."""

    def wealth(m):
        coefficients = [Fraction(1)]
        for x in sample:
            gain = (1 - Fraction(x)) / (1 - m) - 1
            coefficients = [a + gain * b for a, b in zip([*coefficients, 0], [0, *coefficients], strict=True)]
        return sum(coefficient / (power + 1) for power, coefficient in enumerate(coefficients))

    return last_true(lambda m: wealth(m) * Fraction(delta) < 1)


def slow_gaffke(sample, delta):
    """The volume of a cut simplex is a divided difference. It is taken in fractions, with ties moved apart."""
    knots = [Fraction(x) - Fraction(i, 2**60) for i, x in enumerate([1, *sample])]
    denominators = [prod(knot - other for other in knots if other != knot) for knot in knots]

    def tail(level):
        return sum(max(knot - level, 0) ** len(sample) / d for knot, d in zip(knots, denominators, strict=True))

    return last_true(lambda level: tail(level) > delta)


@pytest.mark.parametrize("delta", [0.001, 0.05, 0.7])
@pytest.mark.parametrize("name", NAMES)
def test_a_bound_agrees_with_its_slow_twin(name, delta):
    expected = [globals()[f"slow_{name}"](sample, delta) for sample in SAMPLES]
    assert [getattr(bounds, name)(sample, delta) for sample in SAMPLES] == pytest.approx(expected, abs=1e-11, rel=0)


def test_gaffke_is_the_quantile_of_simulated_dirichlet_averages():
    sample = [0.7, 0.2, 0.2, 0, 0.45]
    averages = np.random.default_rng(0).dirichlet(np.ones(6), 200_000) @ [1, *sample]
    assert np.mean(averages > bounds.gaffke(sample)) == pytest.approx(0.05, abs=0.002)


@pytest.mark.parametrize(("n", "ones"), [(1, 0), (10, 0), (10, 3), (10, 9), (100, 50), (1000, 20)])
def test_gaffke_is_clopper_and_pearson_on_zeros_and_ones(n, ones):
    sample = [1] * ones + [0] * (n - ones)
    assert bounds.gaffke(sample) == pytest.approx(beta.ppf(0.95, ones + 1, n - ones), abs=1e-12, rel=0)


@pytest.mark.parametrize("delta", [0.01, 0.05, 0.5])
def test_gaffke_is_the_least_and_hoeffding_is_above_anderson_and_kl(delta):
    rng = np.random.default_rng(1)
    for sample in [*SAMPLES, *(rng.beta(0.3, 1, size) for size in range(1, 40))]:
        value = {name: getattr(bounds, name)(sample, delta) for name in NAMES}
        assert value["gaffke"] <= min(value.values()) + 1e-12
        assert max(value["anderson"], value["kl"]) <= value["hoeffding"] + 1e-12


@pytest.mark.parametrize("name", NAMES)
def test_bad_input_is_refused(name):
    for sample in ([], [1.5], [-0.1, 0], [np.nan], [[0, 1]], 0.5):
        with pytest.raises(ValueError, match="sample"):
            getattr(bounds, name)(sample)
    for delta in (0, 1, np.nan):
        with pytest.raises(ValueError, match="delta"):
            getattr(bounds, name)([0.5], delta)


@cache
def all_samples(name, values, n, delta):
    """For each multiset of n values: its counts, its number of orders, and its bound."""
    samples = list(combinations_with_replacement(values, n))
    counts = [[sample.count(value) for value in values] for sample in samples]
    orders = [factorial(n) / prod(map(factorial, row)) for row in counts]
    return np.array(counts), np.array(orders), np.array([getattr(bounds, name)(sample, delta) for sample in samples])


def miss_and_width(name, values, n, laws, delta=0.05):
    """Two vectors with an entry for each law, which is a row of masses."""
    counts, orders, limits = all_samples(name, values, n, delta)
    probabilities = orders * (laws[:, None, :] ** counts).prod(axis=2)
    means = laws @ values
    return (probabilities * (limits < means[:, None] - 1e-13)).sum(axis=1), probabilities @ limits - means


def grid_of_laws(size, steps):
    cuts = np.array(list(combinations_with_replacement(range(steps + 1), size - 1)))
    return np.diff(cuts, prepend=0, append=steps) / steps


@pytest.mark.parametrize("name", NAMES)
def test_the_named_quantities_are_sums_over_all_samples(name):
    law = rb.law("outcomes", y=[0, 0.1, 1], mass=[5, 1, 4])
    quantities = {kind: QUANTITIES[f"{kind}_of_{name}"] for kind in ("miss", "width")}
    for delta in (0.05, 0.6):
        table = rb.evaluate(quantities, law, n=12, at={"delta": delta}).table
        expected = np.ravel(miss_and_width(name, (0, 0.1, 1), 12, np.array([[0.5, 0.1, 0.4]]), delta))
        assert list(table["value"]) == pytest.approx(list(expected), abs=2e-9, rel=0)


@pytest.mark.parametrize("name", ["anderson", "gaffke"])
def test_a_worst_miss_is_found_afresh_where_a_grid_of_laws_has_it(name):
    worst = rb.worst(QUANTITIES[f"miss_of_{name}"], rb.law("outcomes", y=[0, 0.3, 1]), n=4)
    on_grid = miss_and_width(name, (0, 0.3, 1), 4, grid_of_laws(3, 300))[0].max()
    assert 0.97 * worst.low <= on_grid <= worst.high


def name_of(row):
    return row.name.lower().replace(" ", "_")


@pytest.mark.parametrize(("prefix", "kind"), [(page.MISS, 0), (page.WORST_WIDTH, 1)])
def test_a_committed_bracket_is_reached_by_its_law_and_passed_by_no_law_of_a_grid(prefix, kind):
    for row in page.worst_cases(prefix).itertuples():
        values = tuple(float(value) for value in row.scope.partition("y = ")[2].split(", "))
        assert row.label.replace(" and", ",") == row.scope.partition("y = ")[2]
        witness = [float(Fraction(mass)) for mass in row.masses.split(", ")]
        laws = np.vstack([witness, grid_of_laws(len(values), 500 if len(values) == 2 else 20)])
        computed = miss_and_width(name_of(row), values, row.n, laws)[kind]
        assert computed[0] == pytest.approx(row.low, abs=2e-9)
        assert computed.max() <= row.high + 2e-9 <= 1.003 * row.low + 3e-9


def test_the_committed_widths_under_one_law_are_sums_over_all_samples():
    laws = {
        "0.45 or 0.55, equally likely": ((0.45, 0.55), [0.5, 0.5]),
        "A coin with mean 0.05": ((0, 1), [0.95, 0.05]),
        "A coin with mean 0.9": ((0, 1), [0.1, 0.9]),
    }
    for row in page.single_laws().itertuples():
        values, masses = laws[row.label]
        (width,) = miss_and_width(name_of(row), values, row.n, np.array([masses]))[1]
        assert width == pytest.approx(row.value, abs=2e-9)


def test_the_findings_of_the_page_are_those_of_the_reference():
    widths = pd.concat([page.worst_cases(page.WORST_WIDTH), page.single_laws()])
    for _, alike in widths.groupby(["label", "n"]):
        assert alike.query("name == 'Gaffke'")["high"].item() < alike.query("name != 'Gaffke'")["low"].min()
    misses = page.worst_cases(page.MISS)
    uses_its_level = misses["name"].isin(["Gaffke", "kl"])
    assert misses[uses_its_level]["low"].min() > 0.0499 and misses["high"].max() < 0.0501
    assert misses[~uses_its_level]["high"].max() < 0.03
    assert all(sum(mass != "0" for mass in masses.split(", ")) <= 2 for masses in misses["masses"])


def test_a_bracket_is_rounded_outwards():
    assert page.bracket(Fraction("0.94999"), Fraction("0.95001")) == "[0.9499, 0.9501]"
    assert page.bracket(1 - Fraction(1e-20), Fraction(1)) == "[0.9999, 1.0000]"


def test_the_page_has_each_table_of_the_reference():
    assert store.read_table(str(page.REFERENCE), "quantities").num_rows > 0
    text = page.PAGE.read_text()
    assert all(f"<!-- {name} -->" in text for name in page.PARTS)
