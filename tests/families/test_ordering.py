import numpy as np
import pytest

from riskbounds.families.ordering import argsort, count_below

KEYS = {
    "even": lambda rng, n: rng.random((n, 2))[:, 0],
    "tied": lambda rng, n: rng.integers(3, size=n).astype(np.uint8),
    "equal": lambda rng, n: np.full(n, -2.5),
    "skewed": lambda rng, n: rng.lognormal(0, 8, n),
    "one far off": lambda rng, n: np.append(rng.random(n), 1e15),
    "neighbouring floats": lambda rng, n: 1 + rng.integers(5, size=n) * 2.0**-52,
    "tiny": lambda rng, n: rng.integers(-5, 5, n) * 5e-324,
    "huge integers": lambda rng, n: 2**60 + rng.permutation(n),
    "not finite": lambda rng, n: rng.choice([-np.inf, -1e308, 0, 1e308, np.inf, np.nan], n),
    "one NaN": lambda rng, n: np.append(rng.random(n), np.nan),
}


@pytest.mark.parametrize("kind", KEYS)
def test_the_order_sorts_any_keys(kind):
    rng = np.random.default_rng(0)
    for n in [0, 1, *range(495, 515), 5000]:
        order = argsort(keys := KEYS[kind](rng, n))
        assert sorted(order) == list(range(len(keys)))
        np.testing.assert_array_equal(keys[order], np.sort(keys))


@pytest.mark.parametrize("kind", KEYS)
def test_the_ends_below_each_key_are_counted_as_by_numpy(kind):
    rng = np.random.default_rng(0)
    keys = KEYS[kind](rng, 200).astype(np.float64)
    for size in [*range(10), 63, 64, 65]:
        ends = np.sort(rng.choice(keys[~np.isnan(keys)], size))
        np.testing.assert_array_equal(count_below(ends, keys), ends.searchsorted(keys))
