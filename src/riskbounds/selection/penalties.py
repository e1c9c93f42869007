"""The penalties that an oracle inequality covers. Models run along the last axis, from k = 1."""

from typing import Any

import numpy as np

from riskbounds.support.arrays import Floats

VC_CONSTANT = 4.92
"""A value of C in Theorem 2.3 that is valid for every class."""
Values = Any
"""An array, or anything with its arithmetic: the claims pass values that carry confidence limits."""


def rademacher_penalty(n: int, rademacher: Values, k: Values = None, factor: float = 3) -> Values:
    """Theorem 2.2. ``k`` gives the models' places in the list, if they are not 1, 2, …"""
    log_k = _log_k(rademacher) if k is None else np.log(k)
    return factor * rademacher + 2 * np.sqrt(log_k / n) + 18 * log_k / n


def vc_penalty(n: int, vc_dimension: Floats, C: float) -> Floats:
    """Theorem 2.3."""
    return C * np.sqrt(vc_dimension / n) + 2 * np.sqrt(_log_k(vc_dimension) / n)


def tight_penalty(n: int, rademacher: Values, draws: float) -> Values:
    """For a mean of so many sign draws in place of Rₙ. It stays valid where Rₙ is known exactly."""
    return 2 * rademacher + 2 * np.sqrt((1 + 1 / draws) * _log_k(rademacher) / n)


def deviation_bound(n: int, rademacher: Values, draws: float, delta: Floats) -> Values:
    """sup (L − Lₙ) over a model is larger with probability at most δ, and so is sup (Lₙ − L)."""
    return 2 * rademacher + np.sqrt(2 * (1 + 1 / draws) * np.log(1 / delta) / n)


def _log_k(values: Values) -> Floats:
    return np.log(np.arange(1, values.shape[-1] + 1))
