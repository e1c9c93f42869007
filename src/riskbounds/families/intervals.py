"""Unions of at most k intervals on the line. V = 2k, and the empty set is in every model."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from riskbounds.families import interval_formula
from riskbounds.families.base import Dimensions, Family, Solver
from riskbounds.families.capacity import ModelCapacity
from riskbounds.families.groups import Groups, cuts_around
from riskbounds.families.interval_kernels import best_flips, best_sums, weights_after_flips
from riskbounds.families.ordering import count_below
from riskbounds.families.steps import Steps
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.lazy import cached_property
from riskbounds.support.options import Count


class Unions(Steps):
    """Nested cuts: function k is function k − 1 with its values flipped on the k-th interval (a, b].

    The whole path therefore takes O(models) space. Past saturation the flipped interval is empty.
    """

    def ends(self, k: int) -> Floats:
        flips = np.asarray(self._numbers[:k])
        return np.sort(flips.compress(flips[:, 0] < flips[:, 1], axis=0), axis=None)

    @cached_property
    def _last_ends(self) -> Floats:
        return self.ends(len(self))

    @cached_property
    def _places(self) -> Ints:
        """For each model, the places of its flip's two ends among the last function's."""
        return count_below(self._last_ends, np.ravel(self._numbers)).reshape(-1, 2)

    def cuts(self) -> Floats:
        return self._last_ends

    def weigh(self, X: Floats, w: Floats) -> Floats:
        ends = self._last_ends
        below = np.bincount(count_below(ends, X[:, 0]), w, len(ends) + 1).cumsum()
        return weights_after_flips(below, self._places)

    def changes(self, X: Floats) -> Ints:
        return np.cumsum(np.isfinite(self._numbers).sum(axis=1))


class IntervalSolver(Solver):
    """After one sort, a draw takes O(n + K log n · log K) time for all K models together, and O(n) space."""

    def _maxima(self, sums: Floats) -> Floats:
        return best_sums(sums, self.models)

    def _maximizers(self, sums: Floats) -> Unions:
        return Unions(cuts_around(self.groups.values)[best_flips(sums, self.models)])

    def exact_rademacher(self, draws: int) -> Floats | None:
        if len(self.groups) < self.n or not interval_formula.is_cheaper(self.n, draws):
            return None
        return interval_formula.rademacher(self.n, self.models).copy()


class Intervals(Family):
    """Without ``max_k`` the list is endless."""

    name = "intervals"
    has_constants = True
    features = 1

    max_k: Count | None = None

    def models(self, distinct: int) -> int:
        return self.max_k or (distinct + 1) // 2

    def first(self, k: int) -> Self:
        return self.model_copy(update={"max_k": min(self.max_k or k, k)})

    def has_formula(self, distinct: bool) -> bool:
        return distinct

    def dimensions(self, models: int, features: int) -> Dimensions:
        return Dimensions.of(2 * np.arange(1, models + 1))

    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        return ModelCapacity.exactly(2 * k)

    def decode(self, numbers: Sequence[Floats]) -> Unions:
        return Unions(np.stack(numbers))

    def _solver(self, X: Floats, models: int | None) -> IntervalSolver:
        groups = Groups(X[:, 0])
        return IntervalSolver(self, groups, models or self.models(len(groups)))
