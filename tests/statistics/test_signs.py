"""The patterns of signs stand for all sign vectors."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from riskbounds.statistics.signs import chances, enumerate_signs, multiplicities

COUNTS = np.array([[2, 0, 3], [0, 0, 0], [1, 1, 1], [0, 6, 1]], dtype=np.int8)


def sums_of_all_sign_vectors(counts):
    """How many sign vectors give each tuple of sums."""
    by_kind = [[sum(signs) for signs in product((-1, 1), repeat=count)] for count in counts]
    return Counter(product(*by_kind))


def test_a_pattern_weighs_as_much_as_the_sign_vectors_that_give_it():
    counted = enumerate_signs(COUNTS, multiplicities)
    weighed = enumerate_signs(COUNTS, chances)
    places = np.split(np.arange(len(counted.weights)), counted.starts[1:])
    for counts, patterns in zip(COUNTS.tolist(), places, strict=True):
        listed = [(tuple(counted.sums[:, i]), counted.weights[i]) for i in patterns]
        assert listed == sorted(sums_of_all_sign_vectors(counts).items())
        assert weighed.weights[patterns] * 2 ** sum(counts) == pytest.approx(counted.weights[patterns].tolist())


@pytest.mark.parametrize(("start", "stop"), [(0, 1), (3, 9), (11, 23), (21, 35)])
def test_a_slice_is_that_of_all_patterns(start, stop):
    whole = enumerate_signs(COUNTS, chances)
    part = enumerate_signs(COUNTS, chances, start, stop)
    assert np.array_equal(part.sums, whole.sums[:, start:stop])
    assert np.array_equal(part.weights, whole.weights[start:stop])


def test_multiplicities_stay_exact_beyond_the_floats():
    assert enumerate_signs(np.array([[127, 2]], dtype=np.int8), multiplicities).weights.sum() == 2**129
