"""The atlas's upper bounds on the risk of the minimiser, side by side on the same samples."""

from typing import Any

import numpy as np
from numpy import inf, log, sqrt

import riskbounds as rb
from riskbounds.atlas.common import Cell, Inequalities, theorem
from riskbounds.atlas.pac_bayes import xi

_MOST_LOG_SIZE = 200
"""For a larger class, a function's share of δ is so small that only Chernoff's bound on the tail can be inverted."""


@rb.learner
def first_half(s: Any) -> Any:
    return rb.erm(s.family, s.X[: s.n // 2], s.y[: s.n // 2]).classifier(s.k)


def _bounds(cell: Cell, delta: float) -> dict[str, Any]:
    """Each holds with probability 1 − δ. The prior is uniform, and the posterior is the minimiser alone."""
    n, Ln, share = cell.n, cell.train_error, float(delta * np.exp(-cell.log_size_bound))

    @rb.statistic(range=(0, 1), symmetric=True)
    def occam(s: Any) -> float:
        return rb.binomial_limit(s.n, rb.erm(s.family, s.X, s.y).errors[s.k - 1], share)

    c = log(4 * cell.growth_bound(2 * n) / delta) / n
    found = {"vc_inequality": Ln + sqrt(8 * c), "relative_deviation": (sqrt(c) + sqrt(c + Ln)) ** 2}
    found["rademacher_bound"] = Ln + 2 * cell.rademacher + 3 * sqrt(log(2 / delta) / (2 * n))
    if cell.log_size_bound < inf:
        found["finite_class"] = Ln + sqrt((cell.log_size_bound + log(2 / delta)) / (2 * n))
        found["pac_bayes_kl"] = rb.kl_inverse(Ln, (cell.log_size_bound + log(xi(n) / delta)) / n)
    return found | ({"occam": cell.of(occam)} if cell.log_size_bound < _MOST_LOG_SIZE else {})


@theorem(
    source="The atlas",
    statement=r"Q_{1/2}\left(L(\hat f)\right) \leq Q_{1/2 + \delta}(\mathrm{bound})",
    left="Median risk",
    everywhere=False,
    needs={"lead": "bounds"},
)
def which_bound(cell: Cell, delta: float = 0.05, *, factor: float = 1) -> Inequalities:
    """A bound that fails with probability δ at most has its (½ + δ)-quantile above the median risk. The test set
    bound holds out half of the sample, and is for the minimiser on the other half."""

    @rb.statistic(range=(0, 1))
    def test_set(s: Any) -> float:
        X, y = s.X[s.n // 2 :], s.y[s.n // 2 :]
        return rb.binomial_limit(len(y), (first_half(s)(X) != y).sum(), delta)

    risk = cell.quantile(cell.risk, 0.5)
    for name, bound in _bounds(cell, delta).items():
        yield (risk <= cell.quantile(factor * bound, 0.5 + delta)).where(name)
    if cell.n > 1:
        bound = cell.quantile(factor * cell.of(test_set), 0.5 + delta)
        yield (cell.quantile(cell.risk_of(first_half), 0.5) <= bound).where("test_set")
