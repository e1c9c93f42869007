"""One-sided confidence limits that hold at every sample size. Each errs with probability at most ``alpha``.

Each rises with every observation, so it may be fed a lower bound in place of an observation that is not known.
``count`` is the number of observations; a larger one forecasts the limit that more of the same would give.
"""

import math
from collections.abc import Callable

import numpy as np

from riskbounds.support.arrays import Floats

_STAKES = 0.7 ** np.arange(24)
_LOG_SHARES = -np.log(np.arange(1, 25) * np.arange(2, 26))


def clopper_pearson(frequency: float, count: float, alpha: float) -> float:
    """A lower limit for a probability."""
    from riskbounds.selection.binomial_tail import lower_limit  # an exact cell does without SciPy's slow import

    if frequency:
        return float(lower_limit(frequency * count, count, _log(alpha)))
    return 0.0


def _clopper_pearson_above(frequency: float, count: float, alpha: float) -> float:
    """An upper limit for a probability. One minus a lower limit could be rounded to the unsafe side."""
    from riskbounds.selection.binomial_tail import upper_limit

    if frequency < 1:
        return float(upper_limit(frequency * count, count, _log(alpha)))
    return 1.0


def _log(alpha: float) -> float:
    return math.log(alpha) if alpha else -math.inf


def interval(surely: float, possibly: float, count: float, alpha: float) -> tuple[float, float]:
    """Both limits for a probability, from the frequencies with which the event surely and possibly happened."""
    return clopper_pearson(surely, count, alpha), _clopper_pearson_above(possibly, count, alpha)


def band(surely: float, possibly: float, count: float, alpha: float) -> tuple[float, float]:
    """The same, for all events of a nested family at once.

    Let u be the upper limit for i occurrences. If any event of probability above u occurs at most i times, so does the
    smallest such event. So the level is split among the counts and not among the events, and small counts get most.
    """
    fewest = surely * count
    most = possibly * count
    low = clopper_pearson(surely, count, alpha / max(fewest * (fewest + 1), 2))
    return low, _clopper_pearson_above(possibly, count, alpha / ((most + 1) * (most + 2)))


def betting(values: Floats, count: float, alpha: float) -> float:
    """A lower limit for the mean of a variable that is never negative.

    If μ is the mean, the capital Π (1 − λ + λ·value/μ) of each stake λ has mean 1, and so has a mixture of them.
    By Markov's inequality it reaches 1/α with probability at most α. It falls as μ grows.
    """
    return _largest_rejected(lambda means: values / means, len(values), 0.0, float(values.mean()), count, alpha)


def betting_near_the_mean(values: Floats, floor: float, variance: float, count: float, alpha: float) -> float:
    """A lower limit for the mean of a variable with at most this variance, which may lie far above its floor.

    If μ is the mean, max(value − μ + a, 0) is never negative, and by Scarf's inequality its mean is at most
    (a + √(a² + variance))/2. The bets are on that, with the a that is best if all values are alike.
    """
    a = np.sqrt(variance * count / (4 * np.log(1 / alpha)))
    most = (a + np.sqrt(a * a + variance)) / 2
    width = max(float(values.mean()) - floor, 0)
    return _largest_rejected(
        lambda means: np.maximum(values - means + a, 0) / most, len(values), floor, width, count, alpha
    )


def _largest_rejected(
    ratios: Callable[[Floats], Floats], size: int, low: float, width: float, count: float, alpha: float
) -> float:
    """The ``ratios`` of so many values fall as the supposed mean grows. At the true mean their own is at most 1."""
    bits = 4 if size <= 16 else 1  # of the limit, in each round; few values cost no more at 15 means than at one
    for _ in range(32 // bits if width else 0):
        width /= 2**bits
        means = low + width * np.arange(1, 2**bits)
        with np.errstate(divide="ignore"):
            gains = _STAKES[:, None] * (ratios(means[:, None, None]) - 1)  # means × stakes × values
            growth = np.log1p(gains).sum(axis=2)
        rejected = np.logaddexp.reduce(_LOG_SHARES + count / size * growth, axis=1) >= -np.log(alpha)
        low = float(means[rejected].max(initial=low))
    return low


def order_statistic(values: Floats, q: float, count: float, alpha: float) -> float:
    """A lower limit for the q-quantile, and for the upper end of it if it is an interval; −∞ if none can be had.

    An observation is at most the quantile with probability q or more, so the r-th smallest lies above it only if
    fewer than r are.
    """
    from scipy.special import betainc

    low, high = 0, round(count) + 1
    while high - low > 1:
        rank = (low + high) // 2
        low, high = (rank, high) if betainc(round(count) - rank + 1.0, rank, 1 - q) <= alpha else (low, rank)
    if low:
        return float(np.sort(values)[int(np.ceil(low * len(values) / round(count))) - 1])
    return -np.inf


def margin(proxy: float, alpha: float) -> float:
    """How far a sub-Gaussian variable with this variance proxy can be from its mean, on one side."""
    return float(np.sqrt(2 * proxy * np.log(1 / alpha)))
