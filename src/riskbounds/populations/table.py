"""A table as a population: each row is equally likely, and samples are drawn with replacement."""

from functools import cached_property

import numpy as np

from riskbounds.populations.base import ExactMasses, Partition
from riskbounds.populations.lattice import FiniteLaw
from riskbounds.support.arrays import Floats, Ints


class TableLaw(FiniteLaw):
    """Rows that agree in every feature are one point, so the Bayes risk is that of these features alone."""

    def __init__(self, X: Floats, y: Ints) -> None:
        self.X, self.y = X, y

    def _draw(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        rows = rng.integers(len(self.y), size=n)
        return self.X[rows], self.y[rows]

    @cached_property
    def _parts(self) -> Partition:  # type: ignore[override]
        order = np.lexsort(self.X.T)
        X, y = self.X[order], self.y[order]
        first = np.append(True, (X[1:] != X[:-1]).any(axis=1))
        ones, zeros = (np.bincount(np.cumsum(first) - 1, y == label).astype(np.float64) for label in (1, 0))

        def fractions() -> ExactMasses:
            return ExactMasses(ones.astype(np.int64).astype(object), zeros.astype(np.int64).astype(object), len(y))

        return Partition(X[first], ones, zeros, len(y), fractions)
