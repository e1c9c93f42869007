"""The laws in closed form, against SciPy and against every sample of a tiny population."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import stats

import riskbounds as rb
from riskbounds.formulas.counting import binomial
from riskbounds.lecture.examples import Kolmogorov, OneFunction, RandomTarget, Region, Shattered, TwoPoint
from riskbounds.lecture.lower_bound import moment_ratio, normal_distance
from riskbounds.populations.kolmogorov import kolmogorov_cdf, kolmogorov_quantile

import naive
from given_cells import cell_of
from on_one_law import value


def samples(masses, n):
    """Every sequence of n atoms, and its probability."""
    drawn = np.array(list(product(range(len(masses)), repeat=n)))
    return drawn, np.asarray(masses)[drawn].prod(axis=1)


def labellings(atoms):
    return np.array(list(product([0, 1], repeat=atoms)))


def law(chances, *variables):
    found = Counter()
    for chance, *values in zip(chances, *variables, strict=True):
        found[tuple(np.round(values, 9))] += chance
    return dict(found)


def probabilities(problem):
    return problem.evaluator.enclosures.chances(problem.chances)


def assert_joint_law(problem, chances, **variables):
    own = law(probabilities(problem).floats, *(value(getattr(cell_of(problem), name)) for name in variables))
    assert own == pytest.approx(law(chances, *variables.values()), rel=1e-10)


def test_one_function():
    errors, chances = samples([0.7, 0.3], 7)
    assert_joint_law(OneFunction(risk=0.3).problem(7), chances, deviation=0.3 - errors.mean(axis=1))


@pytest.mark.parametrize("n", [5, 6, 9])
def test_two_point(n):
    masses = np.array([0.5 - n**-0.5, 0.5 + n**-0.5])  # function j errs on atom j alone, so they are the risks too
    drawn, chances = samples(masses, n)
    errors = np.eye(2)[drawn].mean(axis=1)
    risk, deviation = masses[errors.argmin(axis=1)], np.abs(errors - masses).max(axis=1)
    assert_joint_law(TwoPoint().problem(n), chances, risk=risk, absolute_deviation=deviation)


def test_region():
    inside, chances = samples([0.8, 0.2], 5)
    R = [naive.rademacher(labellings(5) * row, np.zeros(5)) for row in inside]
    assert_joint_law(Region(mass=0.2).problem(5), chances, rademacher=R)


@pytest.mark.parametrize(("n", "atoms"), [(1, None), (2, 5), (3, None), (3, 7)])
def test_shattered(n, atoms):
    problem, losses = Shattered(atoms=atoms).problem(n), labellings(atoms or 2 * n)
    drawn, chances = samples(np.full(losses.shape[1], 1 / losses.shape[1]), n)
    gaps = losses.mean(axis=1)[:, None] - losses[:, drawn].mean(axis=2)
    assert_joint_law(problem, chances, deviation=gaps.max(axis=0), absolute_deviation=np.abs(gaps).max(axis=0))
    assert float(cell_of(problem).unseen_mass) == pytest.approx(gaps.max(axis=0).min())
    R = [naive.rademacher(losses[:, row], np.zeros(n)) for row in drawn]
    assert value(cell_of(problem).mean_rademacher) == pytest.approx(chances @ R, rel=1e-12)


@pytest.mark.parametrize(("n", "atoms"), [(1, 2), (2, 4), (2, 5)])
def test_random_target(n, atoms):
    points, family = np.arange(atoms), rb.family("finite_sets")
    pairs = product(labellings(atoms), product(points, repeat=n))
    risk = [(rb.erm(family, x, target[list(x)]).predict(points, 1) != target).mean() for target, x in pairs]
    assert_joint_law(RandomTarget(atoms=atoms).problem(n), np.full(len(risk), 1 / len(risk)), risk=risk)


@pytest.mark.parametrize(("n", "atoms"), [(10, 20), (300, 600), (50, 6000)])
def test_the_best_mean_risk_on_a_random_target(n, atoms):
    cell = cell_of(RandomTarget(atoms=atoms).problem(n))
    assert value(cell.E(cell.risk)) == pytest.approx((1 - 1 / atoms) ** n / 2, rel=1e-11)


@pytest.mark.parametrize("n", [1, 2, 3, 10, 57, 140])
def test_kolmogorov_equals_scipy_where_that_is_exact(n):
    cell = cell_of(Kolmogorov().problem(n))
    for q in (0.01, 0.1, 0.5, 0.9, 0.95, 0.999):
        d = stats.kstwo.ppf(q, n)
        assert kolmogorov_cdf(n, d) == pytest.approx(q, rel=1e-8)
        assert value(cell.quantile(cell.absolute_deviation, q)) == pytest.approx(d, rel=1e-8)


def test_kolmogorov_at_a_large_n_is_near_the_asymptotic_series():
    assert kolmogorov_quantile(3000, 0.95) == pytest.approx(stats.kstwo.ppf(0.95, 3000), rel=1e-6)


@pytest.mark.parametrize(("n", "p"), [(0, 0.5), (1, 0.3), (9, 0.5), (40, 0.999), (1000, 1e-4), (10**6, 0.499)])
def test_binomial(n, p):
    np.testing.assert_allclose(binomial(n, p), stats.binom.pmf(np.arange(n + 1), n, p), rtol=1e-10, atol=1e-200)


@pytest.mark.parametrize(("n", "atoms"), [(1, 3), (2, 5), (4, 8), (4, 9)])
def test_the_number_of_distinct_atoms_has_its_law_in_floats_and_in_fractions(n, atoms):
    drawn, chances = samples(np.full(atoms, 1 / atoms), n)
    expected = np.bincount([len(set(row)) for row in drawn], chances, minlength=n + 1)[1:]
    found = probabilities(Shattered(atoms=atoms).problem(n))
    np.testing.assert_allclose(found.floats, expected, atol=1e-14)
    fractions = [weight / found.scale for weight in found.weights(np.arange(n), bits=64)]
    assert [chance * atoms**n for chance in fractions] == [round(p * atoms**n) for p in expected]


@pytest.mark.parametrize(("n", "p"), [(1, 0.5), (7, 0.1), (7, 0.9), (60, 0.419)])
def test_the_distance_from_the_normal_law_and_the_moment_ratio(n, p):
    count, t = stats.binom(n, p), np.add.outer(np.arange(n + 1), [-1e-9, 0, 0.25, 0.5]).ravel()
    gaps = np.abs(count.cdf(t) - stats.norm(count.mean(), count.std()).cdf(t))
    assert value(normal_distance(n, p)[0]) == pytest.approx(gaps.max(), abs=1e-8)
    one = stats.bernoulli(p)
    assert moment_ratio(p) == pytest.approx(one.expect(lambda x: abs(x - p) ** 3) / one.std() ** 3)


@pytest.mark.parametrize("q", [0.01, 1 / 16, 0.3, 5 / 16, 0.5, 15 / 16, 0.99])
def test_an_exact_cell_has_the_moments_and_least_quantiles_of_its_law(q):
    cell, count = cell_of(OneFunction(risk=0.5).problem(4)), stats.binom(4, 0.5)
    x = 4 * cell.deviation + 2
    assert [value(cell.E(x)), value(cell.Var(x)), value(cell.quantile(x, q))] == pytest.approx([2, 1, count.ppf(q)])
    assert [value(cell.P(event)) * 16 for event in (x < 1, x <= 1, x > 1, x >= 1)] == pytest.approx([1, 5, 11, 15])
