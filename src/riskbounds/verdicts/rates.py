"""The power of n that a quantity follows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from riskbounds.formulas.quantity import Quantity


def fitted_rate(n: Sequence[int], values: Sequence[Any]) -> Quantity | None:
    """The least-squares slope of log value against log n, if there are two sizes and no value is 0.

    The slope is linear in the logarithms, so the values' own limits give its limits, at no further cost in level.
    """
    x = np.log(n) - np.log(n).mean()
    if len(set(n)) < 2 or min(one.nominal for one in values) <= 0:
        return None
    terms = (weight * np.log(one) for weight, one in zip(x / (x @ x), values, strict=True) if abs(weight) > 1e-12)
    return sum(terms, Quantity.of(0))
