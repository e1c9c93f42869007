import numpy as np
import pandas as pd
import pytest

import riskbounds as rb

import naive

INTERVALS = rb.family("intervals")


def test_errors_are_the_least_possible_and_predict_makes_them():
    rng = np.random.default_rng(0)
    for _ in range(200):
        n = rng.integers(1, 14)
        x, y = rng.integers(9, size=n), (rng.random(n) < rng.choice([0, 0.5, 0.5, 1]))
        path = rb.erm(INTERVALS, x, y)
        for k, errors in enumerate(path.errors, start=1):
            assert errors == (naive.interval_labellings(x, k) != y).sum(axis=1).min()
            assert errors == (path.predict(x, k) != y).sum()


def test_cuts_are_midway_and_the_ends_are_open():
    path = rb.erm(INTERVALS, [0, 2, 6, 7], [1, 0, 0, 1])
    assert path.predict([-1e300, 0.99, 1.01, 6.49, 6.51, 1e300], 2).tolist() == [1, 1, 0, 0, 1, 1]
    assert rb.erm(INTERVALS, [1], [0]).describe(1) == "0 everywhere"


@pytest.mark.parametrize(
    "x",
    [
        1 + np.arange(8) * np.finfo(float).eps,
        np.arange(-4, 4) * 5e-324,
        1.7e9 + np.arange(8),
        np.linspace(-1, 1, 8) * 1.7e308,
    ],
)
def test_extreme_spacing(x):
    y = np.arange(8) % 2
    path = rb.erm(INTERVALS, x, y)
    assert path.errors.tolist() == [3, 2, 1, 0]
    assert path.predict(x, 4).tolist() == y.tolist()


def test_data_frames_are_accepted():
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [False, True, False]}).convert_dtypes()
    assert rb.erm(INTERVALS, frame[["x"]], frame["y"]).errors.tolist() == [0, 0]
