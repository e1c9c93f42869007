"""Each short way through a rule gives what the long way does."""

from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from riskbounds.formulas.operations import OPERATIONS, corners
from riskbounds.formulas.selecting import folded
from riskbounds.support.arrays import grouped

ENDS = [-np.inf, -3.0, -1e-320, 0.0, 1e-320, 0.7, 1e308, np.inf]
SPANS = [(low, high) for low, high in combinations_with_replacement(ENDS, 2) if low < np.inf and high > -np.inf]


@pytest.mark.parametrize("name", ["multiply", "divide"])
def test_the_limits_of_a_product_or_a_quotient_cover_its_corners(name):
    operation = OPERATIONS[name]
    for a, b in product(SPANS, repeat=2):
        first, second = (tuple(np.full((1, 1), end) for end in span) for span in (a, b))
        with np.errstate(all="ignore"):
            low, high = operation.enclosure(first, second)
            least, most = corners(operation.on_floats, first, second)
        assert not low > least and not high < most, (a, b)


@pytest.mark.parametrize("laws", [(), (2,)])
@pytest.mark.parametrize("samples", [5, 70_000])
def test_a_sum_over_a_lookup_is_that_of_its_entries(laws, samples):
    rng = np.random.default_rng(0)
    values = rng.integers(100, size=(*laws, 7, 3)) * 1.0
    index = rng.integers(7, size=(samples, 3), dtype=np.int8)
    entries = values[..., index, np.arange(3)]
    assert np.array_equal(folded(np.add, values, index), entries.sum(axis=-1, keepdims=True))


def test_rows_are_grouped_by_their_labels():
    groups = grouped(np.array([2, 0, 1, 2, 0]))
    assert [groups.rows(label).tolist() for label in range(3)] == [[1, 4], [2], [0, 3]]
    assert groups.reduced(np.add, np.arange(5.0)).tolist() == [5, 2, 3]
