"""Signs of polynomials of degree at most k on the line: the labellings with at most k changes. V = k + 1.

With at most 2j changes, either the ones or the zeros form at most j intervals. With at most 2j + 1, they form
a prefix and at most j more: that is j + 1 intervals, after a weight in front that is too large to leave out.
So four passes of the interval solver give every k.
"""

from collections.abc import Sequence

import numpy as np

from riskbounds.families.base import Dimensions, Family, Solver
from riskbounds.families.capacity import ModelCapacity, with_few_changes
from riskbounds.families.groups import Groups, cuts_around
from riskbounds.families.interval_kernels import best_flips, best_sums
from riskbounds.families.steps import Steps, ends_of
from riskbounds.support.arrays import Floats
from riskbounds.support.options import Count


class Signs(Steps):
    def describe(self, k: int) -> str:
        ends = self.ends(k)
        roots = ends[np.isfinite(ends)].tolist()
        if not roots:
            return f"{int(len(ends) > 0)} everywhere"
        product = "".join(f"(x {'+' if root < 0 else '−'} {abs(root)!r})" for root in roots)
        return f"1 where {product} {'>' if ends[-1] == np.inf else '<'} 0, else 0; a root goes with its left"


class PolynomialSolver(Solver):
    """After one sort, a draw takes O(n + K log n · log K) time and O(n) space. The minimisers take O(nK) time."""

    def _maxima(self, sums: Floats) -> Floats:
        return self._by_label(sums).max(axis=0)

    def _maximizers(self, sums: Floats) -> Signs:
        labels, cuts = self._by_label(sums[None])[:, 0].argmax(axis=0), cuts_around(self.groups.values)
        passes = [[_passes(sign * sums[None])[odd][0] for odd in (0, 1)] for sign in (-1, 1)]
        flips = [[best_flips(w, (self.models + 1) // 2) for w in pair] for pair in passes]
        ends = []
        for k, label in enumerate(labels, start=1):
            changes = flips[label][k % 2][: (k + 1) // 2].ravel()
            inside = np.cumsum(np.bincount(changes, minlength=len(sums) + 2)) % 2
            ends.append(ends_of(inside[k % 2 :][: len(sums)] == label, cuts))
        return Signs(ends)

    def _by_label(self, sums: Floats) -> Floats:
        """The maxima when the intervals hold the zeros, and when they hold the ones."""
        out = np.empty((2, len(sums), self.models + self.models % 2))
        for label, w in enumerate([-sums, sums]):
            plain, prefixed = _passes(w)
            out[label, :, 0::2] = best_sums(prefixed, out.shape[2] // 2) - prefixed[:, :1]
            out[label, :, 1::2] = best_sums(plain, out.shape[2] // 2)
        out[0] += sums.sum(axis=1, keepdims=True)
        return out[:, :, : self.models]


def _passes(w: Floats) -> tuple[Floats, Floats]:
    return w, np.column_stack([2 * np.abs(w).sum(axis=1), w])


class Polynomials(Family):
    name = "polynomials"
    has_constants = True
    features = 1

    max_k: Count = 10

    def models(self, distinct: int) -> int:
        return self.max_k

    def dimensions(self, models: int, features: int) -> Dimensions:
        return Dimensions.of(np.arange(2, models + 2))

    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        return ModelCapacity.exactly(k + 1, growth=lambda m: with_few_changes(m, k))

    def encoded_size(self, points: int, features: int) -> int:
        return self.max_k * (min(self.max_k, points) + 2)

    def decode(self, numbers: Sequence[Floats]) -> Signs:
        return Signs(numbers)

    def _solver(self, X: Floats, models: int | None) -> PolynomialSolver:
        return PolynomialSolver(self, Groups(X[:, 0]), self.max_k)
