"""Rₙ of all labellings of some groups of points, each of which takes the sign of its sum of signs."""

import numpy as np

from riskbounds.support.arrays import Floats, Ints


def mean_distance(steps: Ints) -> Floats:
    """E|σ₁ + … + σ_c| for each c. It is 2j·C(2j, j)/4ʲ for both c = 2j − 1 and c = 2j."""
    j = np.arange(1, (steps.max() + 1) // 2 + 1)
    return np.append(0, 2 * j * np.cumprod(1 - 0.5 / j))[(steps + 1) // 2]


def free_rademacher(sizes: Ints) -> float:
    """Signed Rₙ when groups of these sizes are labelled freely."""
    return float(mean_distance(sizes).sum() / (2 * sizes.sum()))
