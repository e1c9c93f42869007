import numpy as np
import pytest

import riskbounds as rb


def inverse_by_bisection(p, c):
    """Over the floats from p to 1, which are ordered as their bits are."""
    low, high = p.view(np.int64), np.ones(p.shape).view(np.int64) + 1
    for _ in range(62):
        middle = low + (high - low) // 2
        inside = rb.kl(p, middle.view(np.float64)) <= c
        low, high = np.where(inside, middle, low), np.where(inside, high, middle)
    return low.view(np.float64)


def test_the_inverse_of_kl_reaches_the_rounding_error_at_every_scale():
    rng, count = np.random.default_rng(1), 4000
    powers = [10 ** rng.uniform(least, 0, count) for least in (-300, -35, -16, -4)]
    p = np.concatenate([np.zeros(count), rng.random(count), *powers, 1 - powers[2], 1 - powers[3]])
    c = rng.choice(np.concatenate([*powers, 1000 * powers[3], 5 * rng.random(count)]), len(p))
    np.testing.assert_allclose(rb.kl_inverse(p, c), inverse_by_bisection(p, c), rtol=4e-15)


@pytest.mark.parametrize(
    ("p", "c", "q"),
    [
        (0, 0, 0),
        (0.3, 0, 0.3),
        (1, 0, 1),
        (1, 2, 1),
        (0, np.inf, 1),
        (0.3, np.inf, 1),
        (1, np.inf, 1),
        (0.3, 1e-90, 0.3),
    ],
)
def test_the_inverse_of_kl_at_the_ends_of_its_range(p, c, q):
    assert rb.kl_inverse(p, c) == q
