"""The power of n that a quantity follows."""

from collections.abc import Sequence

import numpy as np

from riskbounds.formulas.on_law import Rigorous
from riskbounds.formulas.quantity import Quantity


def fitted_rate(n: Sequence[int], values: Sequence[Quantity]) -> tuple[float, float, float] | None:
    """The least-squares slope of log value against log n, and its limits. None without two sizes, or with a value of 0.

    The slope is linear in the logarithms, so the values' own limits give its limits, at no further cost in level.
    """
    law = Rigorous()
    x = np.log(n) - np.log(n).mean()
    if len(set(n)) < 2 or min(law.value(value.node) for value in values) <= 0:
        return None
    weights = x / (x @ x)
    terms = [weight * np.log(value) for weight, value in zip(weights, values, strict=True) if abs(weight) > 1e-12]
    slope = sum(terms, Quantity.of(0)).node
    low, high = law.limits(slope) if slope.is_estimated else (law.value(slope),) * 2
    return float(law.value(slope)), float(low), float(high)
