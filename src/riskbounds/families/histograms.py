"""Any labelling of k equal bins on the line, or of 2ᵏ. V is the number of bins. Only the second list is nested."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Self

import numpy as np
from pydantic import model_validator

from riskbounds.families.base import Dimensions, Family, Solver
from riskbounds.families.capacity import ModelCapacity
from riskbounds.families.groups import Groups
from riskbounds.families.ordering import count_below
from riskbounds.families.steps import Steps, ends_of
from riskbounds.families.walk import free_rademacher
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.options import Count, Real, Refused

_MOST_BINS = 2**20


@lru_cache(maxsize=2048)
def _edges(low: float, high: float, bins: int) -> Floats:
    """The floats nearest to the exact edges. In floating point, 1 + 9 · (2/3) would fall short of 7."""
    start, width = Fraction(low), (Fraction(high) - Fraction(low)) / bins
    a, b = start.numerator * width.denominator, width.numerator * start.denominator
    return np.unique(
        [-np.inf, *((a + b * j) / (start.denominator * width.denominator) for j in range(1, bins)), np.inf]
    )


@lru_cache(maxsize=16)
def _all_edges(low: float, high: float, bins: tuple[int, ...]) -> Floats:
    return np.unique(np.concatenate([_edges(low, high, count) for count in bins]))


def _filled_bins(edges: Floats, points: Floats) -> tuple[Ints, Ints]:
    """The bins that hold some of these increasing points, and the first point of each."""
    before = points.searchsorted(edges, "right")
    filled = (before[1:] > before[:-1]).nonzero()[0]
    return filled, before[filled]


class HistogramSolver(Solver):
    """With B bins in all models together, a draw takes O(K · min(n, B) + n) time and O(n) space."""

    def __init__(self, family: "Histograms", x: Floats) -> None:
        self._edges, cuts = family.edges(), family.cuts()
        super().__init__(family, Groups(count_below(cuts, x)), len(self._edges))
        points = cuts[self.groups.values]
        self._filled = [_filled_bins(edges, points) for edges in self._edges]

    def _maxima(self, sums: Floats) -> Floats:
        by_bin = (np.add.reduceat(sums, starts, axis=1) for _, starts in self._filled)
        return np.column_stack([np.maximum(w, 0).sum(axis=1) for w in by_bin])

    def _maximizers(self, sums: Floats) -> Steps:
        ends = []
        for edges, (filled, starts) in zip(self._edges, self._filled, strict=True):
            labels = np.zeros(len(edges) - 1, bool)
            labels[filled] = np.add.reduceat(sums, starts) > 0
            ends.append(ends_of(labels, edges))
        return Steps(ends)

    def exact_rademacher(self, draws: int) -> Floats:
        return np.array([free_rademacher(np.add.reduceat(self.groups.sizes, starts)) for _, starts in self._filled])


class Histograms(Family):
    """Bins hold their right edges, and the outer ones run to infinity. Without ``range``, binding sets it."""

    name = "histograms"
    has_constants = True
    features = 1

    max_k: Count = 10
    dyadic: bool = False
    range: tuple[Real, Real] | None = None

    @model_validator(mode="after")
    def _sensible(self) -> Self:
        if self.range and self.range[0] >= self.range[1]:
            raise Refused(["range"], list(self.range), "must be a lower and a higher number")
        most = _MOST_BINS.bit_length() - 2 if self.dyadic else int((2 * _MOST_BINS) ** 0.5) - 1
        if self.max_k > most:
            raise Refused(["max_k"], self.max_k, f"must be at most {most}, for {_MOST_BINS:,} bins in all")
        return self

    def edges(self) -> list[Floats]:
        """The edges of each model's bins, from −∞ to ∞."""
        low, high = self.range or self.frozen[0]
        return [_edges(float(low), float(high), bins) for bins in self._bins()]

    def models(self, distinct: int) -> int:
        return self.max_k

    @property
    def nested(self) -> bool:
        return self.dyadic or self.max_k <= 2

    def has_formula(self, distinct: bool) -> bool:
        return True

    def dimensions(self, models: int, features: int) -> Dimensions:
        return Dimensions.of(self._bins() if self.unbound else [len(edges) - 1 for edges in self.edges()])

    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        bins = len(_edges(*map(float, self.range or self.frozen[0]), self._bins()[k - 1])) - 1
        return ModelCapacity.exactly(bins, 1 << bins, lambda m: 1 << bins)

    @property
    def countable(self) -> bool:
        return True

    def log_sizes(self, models: int, features: int) -> Floats:
        return np.log(2) * np.array(self._bins())

    def cuts(self) -> Floats:
        return _all_edges(*map(float, self.range or self.frozen[0]), tuple(self._bins())).copy()

    def encoded_size(self, points: int, features: int) -> int:
        return sum(self._bins()) + self.max_k

    def decode(self, numbers: Sequence[Floats]) -> Steps:
        return Steps(numbers)

    @property
    def unbound(self) -> bool:
        return self.range is None and self._frozen is None

    def _learn(self, X: Floats, y: Ints | None) -> list[list[float]]:
        return [[X.min(), X.max()]]

    def _bins(self) -> list[int]:
        return [2**k if self.dyadic else k for k in range(1, self.max_k + 1)]

    def _solver(self, X: Floats, models: int | None) -> HistogramSolver:
        return HistogramSolver(self, X[:, 0])
