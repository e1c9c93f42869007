"""How many replicates would settle an inequality that is unresolved."""

from collections.abc import Callable

import numpy as np

from riskbounds.formulas.events import Comparison
from riskbounds.verdicts.judge import Row, verdict
from riskbounds.verdicts.source import Source

_MOST_TIMES = 2.0**20


def needed(forecast: Callable[[tuple[float, float]], Comparison], source: Source) -> Row:
    """More replicates alone if they can settle it, and else as many times the sign draws too."""
    times = times_needed(lambda times: forecast((times, 1)))
    if times < np.inf:
        return {"replicates_needed": np.ceil(times * source.replicates)}
    times = times_needed(lambda times: forecast((times, times)))
    return {"replicates_needed": np.ceil(times * source.replicates), "draws_needed": np.ceil(times * source.draws)}


def times_needed(forecast: Callable[[float], Comparison]) -> float:
    """By what factor, to within a tenth, the cell must grow to settle an inequality if the samples go on as they were.

    Infinite if a million times would not do.
    """
    low, high = 1.0, _MOST_TIMES
    if verdict(forecast(high)) == "unresolved":
        return np.inf
    while high > 1.1 * low:
        middle = np.sqrt(low * high)
        low, high = (middle, high) if verdict(forecast(middle)) == "unresolved" else (low, middle)
    return float(high)
