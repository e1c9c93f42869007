"""Time and memory of a call of ``rademacher`` at ten times the rows, beside the order in the solver's docstring."""

from functools import partial

import numba
import numpy as np
from timing import Rows, peak_bytes, seconds

import riskbounds as rb

ORDERS = {
    "n": lambda n: n,
    "n log n": lambda n: n * np.log(n),
    "n² log n": lambda n: n * n * np.log(n),
}
SIXTEEN = [lambda X, t=t: X[:, 0] > t for t in np.linspace(0, 1, 16)]
CASES = [  # the family, its features and their values, the smaller n, draws, and the order of the time
    (rb.family("thresholds"), 1, 10**9, 10**5, 256, "n"),
    (rb.family("polynomials"), 1, 10**9, 10**5, 64, "n"),
    (rb.family("histograms"), 1, 10**9, 10**5, 256, "n"),
    (rb.family("finite", functions=SIXTEEN), 1, 10**9, 10**5, 256, "n"),
    (rb.family("finite_sets"), 2, 10**9, 10**5, 256, "n"),
    (rb.family("prunings", max_leaves=256), 5, 10**9, 10**5, 256, "n"),
    (rb.family("boxes"), 2, 10**9, 300, 64, "n² log n"),
    (rb.family("halfplanes"), 2, 10**9, 300, 64, "n² log n"),
    (rb.family("trees", max_depth=1), 5, 10**9, 5000, 64, "n"),
    (rb.family("trees", max_depth=2), 5, 10**9, 500, 64, "n log n"),
    (rb.family("trees", max_depth=2), 5, 10**9, 5000, 64, "n log n"),
    (rb.family("trees", max_depth=2), 3, 10**9, 50_000, 16, "n log n"),
    (rb.family("trees", max_depth=3), 50, 2, 5000, 64, "n"),
]


def measure() -> Rows:
    numba.set_num_threads(1)
    rng = np.random.default_rng(0)
    for unbound, features, values, n, draws, order in CASES:
        small, large, other = (rng.integers(values, size=(rows, features)) / values for rows in (n, 10 * n, 5000))
        family = unbound.bind(other, rng.integers(2, size=5000))
        calls = [partial(rb.rademacher, family, X, draws=draws) for X in (small, large)]
        calls[0]()
        (short, long), (little, much) = seconds(*calls, repeats=3), map(peak_bytes, calls)
        name = f"trees(max_depth={family.max_depth})" if family.name == "trees" else family.name
        figure = f"{long / short:.1f}× the time, {much / little:.1f}× the memory"
        yield f"`{name}`, from n = {n:,}", figure, f"{order}: {ORDERS[order](10 * n) / ORDERS[order](n):.0f}×"
