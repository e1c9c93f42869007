import numpy as np
import pandas as pd
import pytest

import riskbounds as rb

F = rb.family("intervals")
FRAME = pd.DataFrame({"t": 2**60 + np.arange(3), "u": 0.5})
TREES = rb.family("trees")
PATH = rb.erm(F, [1, 2, 3], [0, 1, 0])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: rb.family("intervalls"), "did you mean 'intervals'"),
        (lambda: rb.family("intervals", maxk=3), "maxk = 3: unknown key; did you mean 'max_k'"),
        (lambda: rb.family("intervals", max_k=0), "max_k = 0: must be greater than or equal to 1"),
        (lambda: rb.family("intervals", max_k=2.5), "max_k = 2.5"),
        (lambda: rb.family("intervals", max_k=True), "max_k = True"),
        (lambda: F.maximize([1, np.nan], [1, 1]), r"X holds NaN at \[1\]"),
        (lambda: F.maximize([1, 2], [1, np.inf]), "w holds infinity"),
        (lambda: F.maximize([1, 2], [1e308, 1e308]), "overflow"),
        (lambda: F.maximize([1, 2], [1, 2, 3]), "X has 2 rows"),
        (lambda: F.maximize([1], 1.0), "w has shape"),
        (lambda: F.maximize([[1, 2]], [1]), "X has 2 features, but intervals takes 1"),
        (lambda: F.maximize([[1, 2], [1]], [1, 1]), "rows of different lengths"),
        (lambda: F.maximize([], []), "no rows"),
        (lambda: F.maximize(["a"], [1]), "real numbers"),
        (lambda: F.maximize([1, None], [1, 1]), "none missing"),
        (lambda: F.maximize(np.ma.masked_less([1, 2], 2), [1, 1]), "masked"),
        (lambda: F.maximize([2**60, 2**60 + 1], [1, -1]), "equal as 64-bit floats"),
        (lambda: TREES.maximize(FRAME, [1, 1, 1]), "equal as 64-bit floats"),
        (lambda: TREES.maximize([[2**53, 0.5], [2**53 + 1, 0.5]], [1, 1]), "equal as 64-bit floats"),
        (lambda: rb.erm(TREES, FRAME * 1.0, [0, 1, 0]).predict(FRAME[["u", "t"]] * 1.0, 1), "had \\['t', 'u'\\]"),
        (lambda: rb.erm("trees", [1], [0]), "riskbounds.family"),
        (lambda: rb.erm(F, [1, 2], pd.Series([True, None], dtype="boolean")), "none missing"),
        (lambda: rb.erm(F, [1, 2, 3], [0, 1, None]), "none missing"),
        (lambda: rb.erm(F, [1, 2, 3], [0, 1, 2]), "3 classes"),
        (lambda: rb.erm(F, [1, 2], [-1, 1]), "code them 0 and 1"),
        (lambda: rb.erm(F, [1, 2], [0, np.nan]), "y holds NaN"),
        (lambda: rb.erm(F, [1, 2], [0]), "X has 2 rows"),
        (lambda: PATH.predict([1], 0), "k = 0.*from 1 to 2"),
        (lambda: PATH.predict([1], 3), "k = 3"),
        (lambda: PATH.predict([[1, 2]], 1), "2 features"),
        (lambda: rb.rademacher(F, [1, 2], draws=0), "draws = 0"),
        (lambda: rb.rademacher(F, [1, 2], seed=None), "seed = None"),
        (lambda: rb.rademacher(F, [1, 2], absolute=True), "needs y"),
    ],
)
def test_the_error_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
