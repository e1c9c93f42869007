"""Halfplanes, with the empty set and the whole plane. V = 3.

Any halfplane can be moved until one of its points, the pivot, is on its edge, and then turned until the edge is
about to meet another. A maximiser is kept in that form, as two training points: between neighbouring floats
there may be no room for a line with floating-point coefficients.
"""

from collections.abc import Sequence

import numpy as np

from riskbounds.families.base import Classifiers, Dimensions, Family, Solver
from riskbounds.families.capacity import ModelCapacity
from riskbounds.families.groups import equal_rows
from riskbounds.families.halfplane_kernels import by_pivot, by_slope, sides
from riskbounds.support.arrays import Floats, Ints


class Halfplane(Classifiers):
    """Encoded as a constant label, or as points p and q and a side, 1 for left and −1 for right.

    The function is 1 on that side of the line from p to q. On the line it is 1 at p, and on one ray from p:
    towards q for the right side, away from q for the left. So it is a halfplane turned very slightly about p.
    """

    def __init__(self, numbers: Floats) -> None:
        self._numbers = numbers

    def __len__(self) -> int:
        return 1

    def predict(self, X: Floats, k: int) -> Ints:
        if len(self._numbers) == 1:
            return np.full(len(X), int(self._numbers[0]))
        p, q, side = self._numbers[:2], self._numbers[2:4], self._numbers[4]
        axis = int(p[0] == q[0])
        ray = X[:, axis] >= p[axis] if (q[axis] > p[axis]) == (side < 0) else X[:, axis] <= p[axis]
        found = sides(np.array(X, order="C"), np.array(self._numbers))
        return np.where(found == 0, ray, found == side).astype(np.int64)

    def describe(self, k: int) -> str:
        if len(self._numbers) == 1:
            return f"{self._numbers[0]:.0f} everywhere"
        px, py, qx, qy, side = self._numbers.tolist()
        where, ray = ("left", "away from") if side > 0 else ("right", "towards")
        return f"1 {where} of the line from p = {px, py} to q = {qx, qy}, and on it from p {ray} q, else 0"

    def encode(self) -> Sequence[Floats]:
        return [self._numbers]


class HalfplaneSolver(Solver):
    """A draw takes O(n²) time and O(n) space, after O(n² log n) comparisons that a call's draws share."""

    def __init__(self, family: Family, X: Floats) -> None:
        groups = equal_rows(X)
        self._X = np.ascontiguousarray(X[groups.members])
        super().__init__(family, groups, 1, [len(groups)] * 2)

    def _maxima(self, sums: Floats) -> Floats:
        return by_pivot(self._X, sums.T.copy()).max(axis=0, initial=0)[:, None]

    def _maximizers(self, sums: Floats) -> Halfplane:
        values = by_pivot(self._X, sums[:, None].copy())[:, 0]
        pivot = int(values.argmax())
        if values[pivot] <= max(0, sums.sum()):
            return Halfplane(np.array([float(sums.sum() > 0)]))
        order, last = by_slope(self._X, pivot)
        left = (sums[pivot + 1 :].sum() + np.cumsum(np.where(order > pivot, -1, 1) * sums[order]))[last]
        right, place = divmod(int(np.append(sums[pivot] + left, sums.sum() - left).argmax()), len(left))
        other = order[last][place]
        side = (1 - 2 * right) * (1 if other > pivot else -1)
        return Halfplane(np.array([*self._X[pivot], *self._X[other], side]))


class Halfplanes(Family):
    name = "halfplanes"
    has_constants = True
    features = 2
    side_by_side = 128

    def dimensions(self, models: int, features: int) -> Dimensions:
        return Dimensions.of([3])

    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        return ModelCapacity.exactly(3, growth=lambda m: m * m - m + 2)

    def work(self, points: int, levels: Sequence[int]) -> float:
        return float(points) ** 2 * (4 * np.log2(points) + 20)

    def decode(self, numbers: Sequence[Floats]) -> Halfplane:
        return Halfplane(numbers[0])

    def _solver(self, X: Floats, models: int | None) -> HalfplaneSolver:
        return HalfplaneSolver(self, X)
