"""One-sided thresholds on the line, 1 where x > t, with the empty set and the whole line. V = 1."""

from collections.abc import Sequence

import numpy as np

from riskbounds.families.base import Dimensions, Family, Solver
from riskbounds.families.capacity import ModelCapacity
from riskbounds.families.groups import Groups, cuts_around
from riskbounds.families.steps import Steps, ends_of
from riskbounds.support.arrays import Floats


class ThresholdSolver(Solver):
    """After one sort, a draw takes O(n) time and space."""

    def _maxima(self, sums: Floats) -> Floats:
        return np.cumsum(sums[:, ::-1], axis=1).max(axis=1, initial=0, keepdims=True)

    def _maximizers(self, sums: Floats) -> Steps:
        ones = np.append(0, np.cumsum(sums[::-1])).argmax()
        return Steps([ends_of(np.arange(len(sums)) >= len(sums) - ones, cuts_around(self.groups.values))])


class Thresholds(Family):
    name = "thresholds"
    has_constants = True
    features = 1

    def dimensions(self, models: int, features: int) -> Dimensions:
        return Dimensions.of([1])

    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        return ModelCapacity.exactly(1)

    def decode(self, numbers: Sequence[Floats]) -> Steps:
        return Steps(numbers)

    def _solver(self, X: Floats, models: int | None) -> ThresholdSolver:
        return ThresholdSolver(self, Groups(X[:, 0]), 1)
