"""The values of a free variable at which a claim is judged. They follow from its bound, and never from the samples."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np

from riskbounds.support.ranges import Range
from riskbounds.verdicts import CHANCE

LOOSEST = 0.9
"""The bound with which the grid of a tail begins."""
_FURTHER, FARTHEST_EXACT = 1000, 1e-12
"""A violation is looked for down to a bound so many times less than the least; an exact cell goes down to the other."""
_POINTS, _BEYOND, _POINTS_EXACT = 8, 3, 24
_SCAN, _STEPS, _CLOSE = 5, 24, 1.04


def grid(span: Range, bound: Callable[[float], float], least: float, whole_range: bool) -> list[float]:
    """From the least bound that is to be resolved up to the loosest, and then a few beyond the least.

    With ``whole_range``, as many again are spread evenly over the range.

    ``bound`` is NaN where the claim has no bound on a probability that is known without samples. ``least`` is 0 in an
    exact cell. Unless the bound is monotone, the values are spread over the whole range.
    """
    at_share = cache(lambda share: bound(span.at(share)))
    count = _POINTS if least else _POINTS_EXACT
    scan = np.linspace(0, 1, _SCAN).tolist()
    known = [min(at_share(share), 1) for share in scan if not np.isnan(at_share(share))]
    if len(set(known)) < 2 or known not in (sorted(known), sorted(known)[::-1]):
        return _distinct(span, [span.at(share) for share in np.linspace(0, 1, count).tolist()])
    rising = known[0] < known[-1]
    scan = scan[::-1] if rising else scan
    scan = scan[: 1 + max(i for i, share in enumerate(scan) if not np.isnan(at_share(share)))]
    spaced: Callable[..., np.ndarray] = np.geomspace if rising and span.between[0] > 0 else np.linspace

    def reaching(target: float) -> float:
        """Where the bound has just fallen to the target, or the end of the range."""
        for before, after in pairwise([scan[0], *scan]):
            if at_share(after) <= target:
                crossing = span.at(_crossing(at_share, before, after, target))
                rounded = span.inside(float(f"{crossing:.1g}"))
                if target / _CLOSE <= bound(rounded) <= target:
                    return rounded
                return crossing
        return span.at(scan[-1])

    last = reaching(least or FARTHEST_EXACT)
    beyond = spaced(last, reaching(least / _FURTHER), _BEYOND + 1).tolist() if least else []
    values = [*spaced(last, reaching(LOOSEST), count), *beyond, span.at(scan[-1])]
    values.insert(count, last if least == CHANCE else reaching(CHANCE))
    if whole_range:
        values += [span.at(share) for share in np.linspace(0, 1, count)]
    return _distinct(span, values)


def _crossing(bound: Callable[[float], float], above: float, below: float, target: float) -> float:
    """By bisection, until the bound is close to the target."""
    for _ in range(_STEPS):
        if bound(below) >= target / _CLOSE or above == below:
            break
        middle = (above + below) / 2
        above, below = (above, middle) if bound(middle) <= target else (middle, below)
    return below


def _distinct(span: Range, values: list[float]) -> list[float]:
    """With the four digits that a table shows, so that a value can be judged again on its own."""
    shown = (value if span.whole or value in span.between else float(f"{value:.4g}") for value in values)
    return list(dict.fromkeys(map(span.inside, shown)))
