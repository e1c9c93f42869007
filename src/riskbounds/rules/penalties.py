"""The penalties of Theorems 2.2 and 2.3. Models run along the last axis, from k = 1."""

import numpy as np

from riskbounds.arrays import Floats


def rademacher_penalty(n: int, rademacher: Floats) -> Floats:
    """Theorem 2.2."""
    log_k = np.log(np.arange(1, rademacher.shape[-1] + 1))
    return 3 * rademacher + 2 * np.sqrt(log_k / n) + 18 * log_k / n


def vc_penalty(n: int, vc_dimension: Floats, C: float) -> Floats:
    """Theorem 2.3."""
    log_k = np.log(np.arange(1, vc_dimension.shape[-1] + 1))
    return C * np.sqrt(vc_dimension / n) + 2 * np.sqrt(log_k / n)
