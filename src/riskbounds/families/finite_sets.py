"""The indicators of all finite sets. They shatter any points, so V is infinite and nothing is learned."""

from collections.abc import Sequence

import numpy as np

from riskbounds.families.base import Classifiers, Dimensions, Family, Solver
from riskbounds.families.capacity import ModelCapacity
from riskbounds.families.groups import equal_rows
from riskbounds.families.walk import free_rademacher
from riskbounds.support.arrays import Floats, Ints


class PointSet(Classifiers):
    """Encoded as the number of features, then the points' coordinates."""

    def __init__(self, points: Floats) -> None:
        self._points = points

    def __len__(self) -> int:
        return 1

    def predict(self, X: Floats, k: int) -> Ints:
        index = equal_rows(np.concatenate([X, self._points])).index
        return np.minimum(np.bincount(index[len(X) :], minlength=len(index)), 1)[index[: len(X)]]

    def describe(self, k: int) -> str:
        points = [repr(row[0] if len(row) == 1 else tuple(row)) for row in self._points.tolist()]
        return f"1 on {{{', '.join(points)}}}, else 0" if points else "0 everywhere"

    def encode(self) -> Sequence[Floats]:
        return [np.append(self._points.shape[1], self._points)]

    def cuts(self) -> Floats:
        return self._points[:, 0]


class SetSolver(Solver):
    """After sorting, a draw takes O(n) time and space."""

    def __init__(self, family: Family, X: Floats) -> None:
        super().__init__(family, equal_rows(X), 1)
        self._X = X

    def _maxima(self, sums: Floats) -> Floats:
        return np.maximum(sums, 0).sum(axis=1, keepdims=True)

    def _maximizers(self, sums: Floats) -> PointSet:
        return PointSet(self._X[self.groups.members[sums > 0]])

    def exact_rademacher(self, draws: int) -> Floats:
        return np.array([free_rademacher(self.groups.sizes)])


class FiniteSets(Family):
    name = "finite_sets"
    negligible = True
    shatters_all = True

    def has_formula(self, distinct: bool) -> bool:
        return True

    def dimensions(self, models: int, features: int) -> Dimensions:
        return Dimensions.of([np.inf])

    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        return ModelCapacity.exactly(np.inf)

    def encoded_size(self, points: int, features: int) -> int:
        return 1 + points * features

    def decode(self, numbers: Sequence[Floats]) -> PointSet:
        return PointSet(numbers[0][1:].reshape(-1, int(numbers[0][0])))

    def _solver(self, X: Floats, models: int | None) -> SetSolver:
        return SetSolver(self, X)
