"""Sums over counts, against sums over every sequence of atoms and every sign vector; and the families' flags."""

from collections import Counter
from itertools import product
from math import comb

import numpy as np
import pytest

from riskbounds.families import _NAMES
from riskbounds.families.walk import free_rademacher, mean_distance
from riskbounds.formulas.counting import all_counts
from riskbounds.formulas.probabilities import Multinomial
from riskbounds.statistics import rademacher
from riskbounds.statistics.rademacher import all_signs

import naive
from fixed_classes import fixed_class


def multinomial(counts, masses):
    return Multinomial(counts, masses, None).floats


@pytest.mark.parametrize(("n", "atoms"), [(0, 3), (4, 1), (1, 4), (6, 2), (5, 4)])
def test_the_counts_and_their_probabilities_are_those_of_all_sequences(n, atoms):
    masses, expected = np.random.default_rng(0).dirichlet(np.ones(atoms)), Counter()
    for sequence in product(range(atoms), repeat=n):
        expected[tuple(map(sequence.count, range(atoms)))] += masses[list(sequence)].prod()
    counts = all_counts(n, atoms)
    assert sorted(map(tuple, counts.tolist())) == sorted(expected)
    np.testing.assert_allclose(multinomial(counts, masses), [expected[tuple(row)] for row in counts], rtol=1e-12)


def test_the_probabilities_do_not_overflow_at_a_large_n():
    counts = all_counts(20_000, 2)
    chances = multinomial(counts, np.array([0.25, 0.75]))
    assert chances @ (counts[:, 0] - 5000.0) ** 2 == pytest.approx(3750, rel=1e-9)


@pytest.mark.parametrize("absolute", [False, True])
@pytest.mark.parametrize("name", _NAMES)
def test_all_signs_equals_the_mean_over_every_sign_vector(name, absolute, monkeypatch):
    monkeypatch.setattr(rademacher, "_ROWS", 7)
    rng = np.random.default_rng(0)
    for points in (1, 2, 3, 4, 4, 5):
        family, X, models = fixed_class(name, rng, points)
        y, counts = rng.integers(2, size=points), 1 + rng.multinomial(5, np.full(points, 1 / points))
        expected = [naive.rademacher(model.repeat(counts, axis=1), y.repeat(counts), absolute) for model in models]
        np.testing.assert_allclose(all_signs(family.solver(X), y, counts, absolute), expected, rtol=0, atol=1e-13)


def test_the_mean_distance_of_a_walk():
    steps = [7, 0, 1, 2, 3, 4, 1000, 1001]
    expected = [sum(comb(c, j) * abs(2 * j - c) for j in range(c + 1)) / 2**c for c in steps]
    np.testing.assert_allclose(mean_distance(np.array(steps)), expected, rtol=1e-13)
    assert mean_distance(np.array([0])) == [0]


@pytest.mark.parametrize("sizes", [[1], [6], [1, 1, 1], [2, 3, 1, 4], [0, 5, 2]])
def test_rademacher_of_groups_that_are_labelled_freely(sizes):
    labellings = np.repeat(naive.all_signs(len(sizes)) > 0, sizes, axis=1)
    assert free_rademacher(np.array(sizes)) == pytest.approx(naive.rademacher(labellings, np.zeros(sum(sizes))))


@pytest.mark.parametrize("name", _NAMES)
def test_the_flags_of_a_family_are_true(name):
    rng, constants, shattered = np.random.default_rng(0), True, True
    for n in [1, *[7] * 15]:
        family, X, models = fixed_class(name, rng, n)
        constants &= all({0, n} <= set(model.sum(axis=1)) for model in models)
        shattered &= all(len(model) == 2 ** len(np.unique(X, axis=0)) for model in models)
    assert family.shatters_all == shattered
    # Finite sets hold the constant 1 on any sample, but not on a continuous population.
    assert family.has_constants == (constants and not family.negligible)
