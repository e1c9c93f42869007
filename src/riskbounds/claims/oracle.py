"""The two oracle inequalities. Each gives a term for every model, and the least term is the right side."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from riskbounds.arrays import Floats


@dataclass(frozen=True, eq=False)
class Models:
    """What the right sides speak of, for k = 1, 2, …"""

    n: int
    approximation_error: Floats
    mean_rademacher: Floats
    vc_dimension: Floats
    vc_constant: float

    @property
    def log_k(self) -> Floats:
        return np.log(np.arange(1, len(self.approximation_error) + 1))


def rademacher_oracle(models: Models) -> Floats:
    """Theorem 2.2."""
    n, log_k = models.n, models.log_k
    price = 5 * models.mean_rademacher + 2 * np.sqrt(log_k / n) + 18 * log_k / n
    return models.approximation_error + price + np.sqrt(2 * np.pi / n) + 18 / n


def vc_oracle(models: Models) -> Floats:
    """Theorem 2.3."""
    n, log_k = models.n, models.log_k
    price = 2 * models.vc_constant * np.sqrt(models.vc_dimension / n) + 2 * np.sqrt(log_k / n)
    return models.approximation_error + price + np.sqrt(2 * np.pi / n)


ORACLE_INEQUALITIES: dict[str, Callable[[Models], Floats]] = {"rademacher": rademacher_oracle, "vc": vc_oracle}
"""By the rule whose choice stands on the left."""
