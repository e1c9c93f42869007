"""How many replicates would settle an inequality that is unresolved."""

from collections.abc import Callable

import numpy as np

from riskbounds.formulas.quantity import Comparison
from riskbounds.samples.closed_form import AnyProblem
from riskbounds.verdicts.judge import Row, verdict

_MOST_TIMES = 2.0**20


def needed(forecast: Callable[[tuple[float, float]], Comparison], problem: AnyProblem) -> Row:
    """More replicates alone if they can settle it, and else as many times the sign draws too."""
    times = times_needed(lambda times: forecast((times, 1)))
    if times < np.inf:
        return {"replicates_needed": np.ceil(times * problem.replicates)}
    times = times_needed(lambda times: forecast((times, times)))
    return {"replicates_needed": np.ceil(times * problem.replicates), "draws_needed": np.ceil(times * problem.draws)}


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
