"""Branch and bound on the supremum of a quantity over the laws that meet some conditions."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas.counting import all_counts
from riskbounds.formulas.quantity import Quantity
from riskbounds.proofs.bernstein import corners, shifted
from riskbounds.proofs.enclosures import Enclosures, Unbounded
from riskbounds.proofs.formulas import listed
from riskbounds.proofs.open_law import Condition
from riskbounds.proofs.regions import Regions
from riskbounds.support.arrays import Floats, Ints

_WORK_OF_A_BATCH, _LARGEST_BATCH = 2e7, 2048
_FEW_EDGES, _LARGEST_CUT = 3, 2**40
_ROUNDING = 1e-10
"""A bound that passes 0 by no more than this share of the terms in it is tried again in fractions."""
_PROOF_IN_FRACTIONS, _EVENT_IN_FRACTIONS = 200, 30
"""The evaluations that each counts as."""


class Candidate(NamedTuple):
    """The quantity is at least ``value`` at a vertex of a region, or in the limit towards it from inside."""

    value: float
    vertex: int
    vertices: Ints


class Search:
    """``faces`` are the sets of outcomes that the laws may have mass on.

    With ``proving``, a region is done with once the quantity is at most 0 on it, or below 0 if ``strict``.
    """

    def __init__(
        self,
        quantity: Quantity,
        conditions: Sequence[Condition],
        faces: Sequence[Sequence[int]],
        m: int,
        proving: bool = False,
        strict: bool = False,
    ) -> None:
        self._steps, places = listed([quantity, *(indicator for indicator, _ in conditions)])
        self._place, self._conditions = places[0], list(zip(places[1:], (own for _, own in conditions), strict=True))
        self._proving, self._strict, self._kept = proving, strict, dict[Any, Any]()
        self.with_faces = strict or any(step.kind in ("positive", "largest", "quantile") for step in self._steps)
        if self.with_faces:
            subsets = (own for face in faces for size in range(len(face), 0, -1) for own in combinations(face, size))
            faces = list(dict.fromkeys(subsets))
        start = Regions.faces(m, faces)
        self.regions, self.highs, self._cuts = start[:0], np.empty(0), np.empty((0, 4), np.int64)
        self.best: Candidate | None = None
        self.may_be_undefined = False
        self.evaluations, self.work_of_one, self.scale, self._failed = 0, _WORK_OF_A_BATCH, 0.0, 0
        self._dropped = -np.inf
        """The largest bound of a region that is done with."""
        self._evaluate(start, np.full(len(start), np.inf), -np.inf)

    @property
    def high(self) -> float:
        """No law gives more. It is −∞ if none meets the conditions."""
        return float(self.highs.max(initial=self._dropped))

    @property
    def stuck(self) -> Any:
        """Which regions cannot be cut."""
        return self._cuts[:, 2] == 0

    def keep(self, kept: Any, bounds: Any = None) -> None:
        """The other regions are done with, under their own bounds or these."""
        self._dropped = float(np.max(self.highs[~kept] if bounds is None else bounds, initial=self._dropped))
        self.regions, self.highs, self._cuts = self.regions[kept], self.highs[kept], self._cuts[kept]

    def refine(self, bar: float, most: float) -> bool:
        """Cut the regions with the highest bounds above the bar, within so many evaluations. False if none is cut."""
        self.keep(self.highs > bar)
        open_, count = np.flatnonzero(~self.stuck), int(min(16 * self._batch, most) // (2 + self.with_faces))
        if not len(open_) or count < 1:
            return False
        count = min(count, max(16, len(open_) // 2))
        order = open_[np.lexsort([-self.regions.depths[open_], -self.highs[open_]])]
        chosen = np.zeros(len(self.highs), bool)
        chosen[order[:count]] = True
        children = self.regions[chosen].split(self._cuts[chosen], self.with_faces)
        inherited = np.tile(self.highs[chosen], 2 + self.with_faces)
        self.keep(~chosen, -np.inf)
        self._evaluate(children, inherited, bar)
        return True

    @property
    def _batch(self) -> int:
        return int(np.clip(_WORK_OF_A_BATCH / self.work_of_one, 3, _LARGEST_BATCH))

    def _evaluate(self, regions: Regions, inherited: Floats, bar: float) -> None:
        order, pieces = np.argsort(regions.places, kind="stable"), [(self.regions, self.highs, self._cuts)]
        while len(order):
            own, order = np.split(order, [self._batch])
            pieces.append(self._evaluated(regions[own], inherited[own], bar))
        kept, highs, cuts = zip(*pieces, strict=True)
        self.regions, self.highs, self._cuts = Regions.joined(kept), np.concatenate(highs), np.concatenate(cuts)

    def _evaluated(self, regions: Regions, inherited: Floats, bar: float) -> tuple[Regions, Floats, Ints]:
        """The regions that are not done with, their bounds, and where to cut them."""
        found, count = Enclosures(self._steps, regions, self._kept), len(regions)
        possibly, surely = np.ones((2, count), bool)
        for place, answer in self._conditions:
            can, must = (found[place].bounds[0, :, :, 0, 0] != 0)[:: 1 if answer else -1] == answer
            possibly, surely = possibly & can, surely & must
        bounds, degree = found[self._place]
        bounds = np.broadcast_to(bounds[..., 0, 0], (len(bounds), 2, count))
        highs, lows = np.minimum(bounds[:, 0].max(axis=0), inherited), -bounds[corners(degree, found.m), 1]
        if not self.evaluations:
            sizes = (abs(found[place].bounds) for place in (self._place, *self._steps[self._place].operands))
            self.scale = max(float(own.max(where=own < 1e100, initial=0)) for own in sizes)
        self.evaluations += count + found.in_fractions * _EVENT_IN_FRACTIONS
        self.may_be_undefined |= found.may_be_undefined
        self.work_of_one = max(found.work / count, 1)
        vertex, best = np.unravel_index(np.where(surely, lows, -np.inf).argmax(), lows.shape)
        if surely[best] and lows[vertex, best] > (self.best.value if self.best else -np.inf):
            self.best = Candidate(float(lows[vertex, best]), int(vertex), regions.vertices[best])
        done = self._is_proved(bounds[:, 0]) if self._proving else highs <= bar
        for i in np.flatnonzero(possibly & ~done & self._may_be_rounding(bounds)) if self._proving else ():
            if self._failed < 20 and self._is_proved_in_fractions(regions[i : i + 1]):
                done[i], highs[i] = True, 0
        self._dropped = float(highs.max(where=possibly & done, initial=self._dropped))
        kept = possibly & ~done
        cuts = regions[kept].halves(_bends(bounds[:, :, kept], degree, found.m))
        return regions[kept], highs[kept], _along_edges(cuts, regions[kept], [own[:, :, kept] for own in found.edges])

    def _is_proved(self, coefficients: Any) -> Any:
        return (coefficients <= 0).all(axis=0) & ((coefficients < 0).any(axis=0) | (not self._strict))

    def _may_be_rounding(self, bounds: Any) -> Any:
        return (bounds[:, 0] <= _ROUNDING * max(self.scale, 1e-3)).all(axis=0)

    def _is_proved_in_fractions(self, region: Regions) -> bool:
        self.evaluations, proved = self.evaluations + _PROOF_IN_FRACTIONS, False
        with suppress(Unbounded):
            found = Enclosures.exactly(self._steps, region, self._kept)
            proved = bool(self._is_proved(found[self._place].bounds[:, 0].ravel()))
        self._failed += -1 if proved else 1
        return proved


def _bends(bounds: Any, degree: int, m: int) -> Floats | None:
    """For each region and edge, how far the bend along that edge lifts the largest coefficient above the polynomial.

    It is 0 where the enclosure is wider than all the bends together, so that the region must shrink in every direction.
    """
    if degree < 2:
        return None
    rows, top = np.arange(bounds.shape[2]), bounds[:, 0].argmax(axis=0)
    counts, peak = all_counts(degree, m)[top], bounds[top, 0, rows, None, None]
    with np.errstate(invalid="ignore"):
        drops = peak - bounds[shifted(degree, m)[top], 0, rows[:, None, None]]
        bends = (drops + drops.swapaxes(1, 2)) * counts[:, :, None] * counts[:, None] / degree
        return np.where(bends.sum(axis=(1, 2), keepdims=True) > peak + bounds[top, 1, rows, None, None], bends, 0)


def _along_edges(cuts: Ints, regions: Regions, edges: list[Any]) -> Ints:
    """The same cuts, but along the edge of an event or a kink where only a few cross a region.

    Halving alone stalls where the edges of several events coincide, since every region on them counts them all.
    """
    if not edges or not len(regions):
        return cuts
    above, opposite = np.moveaxis(np.concatenate(edges, axis=3), 1, 0)
    crosses = (above.max(axis=0) > 0.5) & (above.min(axis=0) < -0.5) & (above + opposite < 0.5).all(axis=0)
    region, entry = np.nonzero(crosses)
    planes = np.rint(above[:, region, entry].T).astype(np.int64)
    planes //= np.gcd.reduce(planes, axis=1, keepdims=True)
    marks = abs(planes @ np.sqrt(np.arange(2, 2 + planes.shape[1]) * np.pi))
    order = np.lexsort([marks, region])
    distinct = order[(np.diff(region[order], prepend=-1) != 0) | (np.diff(marks[order], prepend=-1) != 0)]
    distinct = distinct[np.bincount(region[distinct], minlength=len(regions))[region[distinct]] <= _FEW_EDGES]
    region, planes, rows = region[distinct], planes[distinct], np.arange(len(distinct))
    values = planes / regions.totals[region]
    i, j = values.argmax(axis=1), values.argmin(axis=1)
    own = np.column_stack([i, j, -planes[rows, j], planes[rows, i]])
    small = own[:, 2] * 1.0 * regions.totals[region, i] + own[:, 3] * 1.0 * regions.totals[region, j] < _LARGEST_CUT
    cuts[region[small]] = own[small]
    return cuts
