"""Unions of at most k intervals on the line. V = 2k, and the empty set is in every model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from riskbounds.arrays import Bits, Floats, Ints
from riskbounds.families import interval_formula, interval_kernels
from riskbounds.families.base import Classifiers, Family, Solver
from riskbounds.options import Count


@dataclass(frozen=True, eq=False)
class Unions(Classifiers):
    """Nested cuts: function k is function k − 1 with its values flipped on (low[k − 1], high[k − 1]].

    The whole path therefore takes O(models) space. Past saturation the flipped interval is empty.
    """

    low: Floats
    high: Floats

    def __len__(self) -> int:
        return len(self.low)

    def predict(self, X: Floats, k: int) -> Ints:
        return np.searchsorted(self._ends(k), X[:, 0]) % 2

    def describe(self, k: int) -> str:
        pairs = self._ends(k).reshape(-1, 2).tolist()
        pieces = [f"({low!r}, {high!r}{']' if high < np.inf else ')'}" for low, high in pairs]
        return f"1 on {' ∪ '.join(pieces)}, else 0" if pieces else "0 everywhere"

    def encode(self) -> Sequence[Floats]:
        return list(np.column_stack([self.low, self.high]))

    def cuts(self) -> Floats:
        return self._ends(len(self))

    def weigh(self, X: Floats, w: Floats) -> Floats:
        # The final cuts alternate, opening and closing, and each does the same in every model that has it.
        ends = self.cuts()
        pieces = np.bincount(np.searchsorted(ends, X[:, 0]), w, minlength=len(ends) + 1)
        below = np.cumsum(pieces)
        low, high = np.searchsorted(ends, self.low), np.searchsorted(ends, self.high)
        return np.cumsum((below[high] - below[low]) * (1 - 2 * (low % 2)))

    def _ends(self, k: int) -> Floats:
        low, high = self.low[:k], self.high[:k]
        return np.sort(np.concatenate([low[low < high], high[low < high]]))


class IntervalSolver(Solver):
    """After one sort, a draw takes O(n + K log n · log K) time for all K models together, and O(n) space."""

    def __init__(self, x: Floats, family: Family, models: int | None) -> None:
        self.n = len(x)
        self._x = x
        ordered = np.sort(x)
        self._stops = np.append(np.flatnonzero(ordered[1:] != ordered[:-1]) + 1, self.n)
        self._values = ordered[self._stops - 1]
        self.models = models or family.models(len(self._values))

    @cached_property
    def _group(self) -> Ints:
        """The rank of each point among the distinct values. Signs do without it."""
        group = np.empty(self.n, np.int64)
        group[np.argsort(self._x)] = np.repeat(np.arange(len(self._stops)), np.diff(self._stops, prepend=0))
        return group

    def maxima(self, w: Floats) -> Floats:
        return self._add_up(interval_kernels.weight_gains(w, self._group, len(self._stops), self._gains))

    def sign_maxima(self, bits: Bits) -> Floats:
        return self._add_up(interval_kernels.sign_gains(bits, self._stops, self._gains))

    def maximizers(self, w: Floats) -> Unions:
        size, start, stop = interval_kernels.all_pairs(np.bincount(self._group, w).astype(np.float64))
        # A pair is found after those inside it, and must come before them even when they are as large.
        best = np.argsort(size, kind="stable")[::-1][: self.models]
        cuts = np.concatenate([[-np.inf], midpoints(self._values), [np.inf]])
        low, high = np.zeros((2, self.models))
        low[: len(best)], high[: len(best)] = cuts[start[best]], cuts[stop[best]]
        return Unions(low, high)

    def exact_rademacher(self, draws: int) -> Floats | None:
        if len(self._values) < self.n or not interval_formula.is_cheaper(self.n, draws):
            return None
        return interval_formula.rademacher(self.n, self.models).copy()

    @property
    def _gains(self) -> int:
        return min(self.models, (len(self._values) + 1) // 2)

    def _add_up(self, gains: Floats) -> Floats:
        gains.sort(axis=1)
        return np.pad(np.cumsum(gains[:, ::-1], axis=1), [(0, 0), (0, self.models - self._gains)], "edge")


class Intervals(Family):
    """Model k holds the unions of at most k intervals. Without ``max_k`` the list is endless."""

    name = "intervals"
    features = 1

    max_k: Count | None = None

    def models(self, distinct: int) -> int:
        return self.max_k or (distinct + 1) // 2

    def vc_dimensions(self, models: int) -> Ints:
        return 2 * np.arange(1, models + 1)

    def decode(self, numbers: Sequence[Floats]) -> Unions:
        return Unions(*np.stack(numbers).T)

    def _solver(self, X: Floats, models: int | None) -> IntervalSolver:
        return IntervalSolver(X[:, 0], self, models)


def midpoints(values: Floats) -> Floats:
    """A cut c with a ≤ c < b between each two increasing values: the midpoint, unless that rounds up to b."""
    a, b = values[:-1], values[1:]
    middle = a / 2 + b / 2
    return np.where((a <= middle) & (middle < b), middle, a)
