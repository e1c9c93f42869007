"""The guide: the score that a search climbs, for one law or for many at once.

It is the logarithm of the ratio of the two sides, changed wherever that ratio would lead a search astray.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

TIED = 1e-9
"""Sides whose logarithms are so close in floats are mostly a degenerate case, which leads nowhere."""
_PENALTY_OF_A_TIE = 5
_INFINITE, _VACUOUS, _NOTHING = 1000.0, -1500.0, -3000.0
"""About the guides of an infinite ratio, of a bound that is vacuous, and of a smaller side that is not positive."""


class Arithmetic(NamedTuple):
    """The functions that the guide is written in. On a single float, NumPy's would take ten times as long."""

    where: Callable[..., Any]
    minimum: Callable[..., Any]
    maximum: Callable[..., Any]
    log: Callable[..., Any]
    """It gives −∞ for a number that is not positive."""


ON_ONE_LAW = Arithmetic(
    where=lambda condition, if_true, if_false: if_true if condition else if_false,
    minimum=min,
    maximum=max,
    log=lambda x: math.log(x) if x > 0 else -math.inf,
)
ON_MANY_LAWS = Arithmetic(np.where, np.minimum, np.maximum, log=lambda x: np.log(np.maximum(x, 0)))


def log_of_ratio(small: Any, large: Any, arithmetic: Arithmetic) -> Any:
    """Return the logarithm of the ratio of the sides. It is positive where ``small`` is larger, whatever the signs."""
    where, _, _, log = arithmetic
    return where(large >= 0, log(small) - log(large), log(-large) - log(-small))


def guide_without_ratio(small: Any, arithmetic: Arithmetic) -> Any:
    """Return the guide of an inequality whose smaller side is not positive. It rises as that side nears 0."""
    return _NOTHING + arithmetic.maximum(arithmetic.minimum(small, 0), -1)


def guide_of_ratio(
    small: Any, large: Any, log_ratio: Any, is_vacuous: Any, is_chance: bool, tied: float, arithmetic: Arithmetic
) -> Any:
    """Return the guide of an inequality whose sides have a positive ratio.

    ``is_chance`` says that its left side lies in [0, 1]. Sides tie if ``log_ratio`` is within ``tied`` of 0.
    """
    where, minimum, maximum, log = arithmetic
    gap = minimum(maximum(small - large, 1e-300), 1e300)
    score = where(log_ratio < math.inf, log_ratio, _INFINITE + log(gap))
    if is_chance:
        are_near_one = (minimum(small, large) > 0.5) & (maximum(small, large) <= 1)
        by_distance_from_one = log(maximum(1 - large, 1e-12) / maximum(1 - small, 1e-12))
        score = where(are_near_one, by_distance_from_one, score)
    score = where(abs(log_ratio) <= tied, minimum(score, 0) - _PENALTY_OF_A_TIE, score)
    return where(is_vacuous, _VACUOUS + maximum(log_ratio, -1000), score)
