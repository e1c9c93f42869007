"""Clopper and Pearson's one-sided confidence limits for a probability, from a binomial count.

SciPy's inverse of the beta function misses its root at some parameters, so it only proposes a limit. The proposal
stands if the tail there is just below δ, and otherwise the limit is found by bisection on the tail. Counts need not be
whole. The level is given as log δ, since a share of δ can be too small for a float.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import betainc, betaincc, betainccinv, betaincinv, xlog1py, xlogy

from riskbounds.support.arrays import Floats, as_integer

_MARGIN = 1e-9
"""The log of the tail must be so far below log δ, which allows for the rounding in the tail itself."""
_MOST_UNUSED = 1e-7
"""A proposal whose tail is further below δ than this, relatively, is safe but needlessly wide."""
_LEAST_LOG_DELTA = -200
"""Further out SciPy's tail may underflow. Chernoff's bound takes its place, and gives a slightly wider limit."""


def binomial_limit(n: int, k: int, delta: float) -> float:
    """Compute Clopper and Pearson's upper confidence limit for a probability.

    It takes plain numbers, as a statistic has them. For the quantities of a cell, use ``rb.binomial_tail``.

    Parameters
    ----------
    n : int
        The number of trials.
    k : int
        The number of successes, from 0 to n.
    delta : float
        The largest probability that the limit is too low, strictly between 0 and 1.

    Returns
    -------
    float
        The largest p with P(Bin(n, p) ≤ k) ≥ δ, rounded up.

    Examples
    --------
    After 10 errors on 100 held-out points, the risk is below 16.4% with 95% confidence:

    >>> import riskbounds as rb
    >>> round(rb.binomial_limit(100, 10, 0.05), 6)
    0.163718
    """
    if not 0 < delta < 1:
        raise ValueError(f"delta = {delta!r}; it must be between 0 and 1")
    return float(upper_limit(as_integer(k, "k", 0, as_integer(n, "n", 1)), int(n), np.log(float(delta))))


def upper_limit(count: Any, n: Any, log_delta: Any) -> Any:
    """The rate above which a count of at most ``count`` in n trials has a probability below δ, rounded up.

    >>> upper_limit(np.array([0, 10, 100]), 100, np.log(0.05)).round(6)
    array([0.029513, 0.163718, 1.      ])
    """
    return _limit(count, n, log_delta, count + 1, n - count, betaincc, betainccinv, safe_end=1.0)


def lower_limit(count: Any, n: Any, log_delta: Any) -> Any:
    """The rate below which a count of at least ``count`` in n trials has a probability below δ, rounded down."""
    return _limit(count, n, log_delta, count, n - count + 1, betainc, betaincinv, safe_end=0.0)


def _limit(count: Any, n: Any, log_delta: Any, a: Any, b: Any, tail: Any, inverse: Any, safe_end: float) -> Any:
    """The tail at the rate p is ``tail(a, b, p)``, and it falls to 0 as p goes to ``safe_end``."""
    allowed = np.exp(log_delta - _MARGIN)
    limit = inverse(a, b, allowed * (1 - _MARGIN))
    found = tail(a, b, limit)
    confirmed = (found <= allowed) & (found >= allowed * (1 - _MOST_UNUSED)) & (log_delta > _LEAST_LOG_DELTA)
    if confirmed.all():
        return limit
    limit = np.where(confirmed, limit, safe_end)
    if (sought := ~confirmed & (a > 0) & (b > 0)).any():
        count, n, log_delta, a, b = (np.broadcast_to(x, limit.shape)[sought] for x in (count, n, log_delta, a, b))
        far, level = log_delta <= _LEAST_LOG_DELTA, log_delta - _MARGIN

        def is_safe(p: Floats) -> Any:
            safe = tail(a, b, p, out=np.ones_like(p), where=~far) <= np.exp(level)
            return safe | (far & (_log_chernoff(count, n, p, safe_end) <= level)) if far.any() else safe

        limit[sought] = _bisect(is_safe, np.full(len(a), safe_end))
    return limit[()]


def _log_chernoff(count: Floats, n: Floats, p: Floats, safe_end: float) -> Floats:
    """−n · kl(count/n, p) where p lies between count/n and the safe end, and 0 elsewhere."""
    rate = count / n
    at_p, at_rate = (xlogy(count, x) + xlog1py(n - count, -x) for x in (p, rate))
    return np.where((p > rate) == bool(safe_end), at_p - at_rate, 0.0)


def _bisect(is_safe: Callable[[Floats], Any], safe_end: Floats) -> Floats:
    """The safe float that is furthest from the safe end. Floats in [0, 1] are in the order of their bit patterns."""
    safe, unsafe = safe_end.view(np.int64), (1 - safe_end).view(np.int64)
    while (np.abs(safe - unsafe) > 1).any():
        middle = (safe + unsafe) // 2
        passed = is_safe(middle.view(np.float64))
        safe, unsafe = np.where(passed, middle, safe), np.where(passed, unsafe, middle)
    return safe.view(np.float64)
