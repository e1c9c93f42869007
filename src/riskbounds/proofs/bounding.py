"""Branch and bound on the supremum of a quantity over the laws that meet some conditions."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas.build import is_applying
from riskbounds.formulas.counting import all_counts
from riskbounds.formulas.nodes import Node, in_order
from riskbounds.proofs.bernstein import corners, shifted
from riskbounds.proofs.on_regions import InFractions, OnRegions, Unbounded
from riskbounds.proofs.regions import Regions
from riskbounds.proofs.simplifying import Simplified
from riskbounds.proofs.trees import Tree
from riskbounds.support.arrays import Floats, Ints
from riskbounds.verdicts.tracing import Condition

_WORK_OF_A_BATCH, _LARGEST_BATCH = 2e7, 2048
_FEW_EDGES, _LARGEST_CUT = 3, 2**40
_ROUNDING = 1e-10
"""A bound that passes 0 by no more than this share of the terms in it is tried again in fractions."""
_PROOF_IN_FRACTIONS, _EVENT_IN_FRACTIONS = 200, 30
"""The evaluations that each counts as."""
_MOST_FAILURES = 20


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
        formulas: Simplified,
        quantity: Node,
        conditions: Sequence[Condition],
        faces: Sequence[Sequence[int]],
        m: int,
        proving: bool = False,
        strict: bool = False,
    ) -> None:
        self._formulas = formulas
        self._quantity = formulas(quantity)
        self._conditions = [Condition(formulas(event), happens) for event, happens in conditions]
        self._proving = proving
        self._strict = strict
        self._kept = dict[Any, Any]()
        self.with_faces = strict or _may_jump([self._quantity, *(event for event, _ in self._conditions)])
        """Whether the faces need regions of their own. A weak inequality of continuous sides carries over to them."""
        if self.with_faces:
            subsets = (part for face in faces for size in range(len(face), 0, -1) for part in combinations(face, size))
            faces = list(dict.fromkeys(subsets))
        start = Regions.faces(m, faces)
        self.tree = Tree(m, dict(zip(map(tuple, faces), start.last.tolist(), strict=True)), self.with_faces)
        self.regions = start[:0]
        self.highs = np.empty(0)
        self._cuts = np.empty((0, 4), np.int64)
        self.best: Candidate | None = None
        self.may_be_undefined = False
        self.evaluations = 0
        self.work_of_one = _WORK_OF_A_BATCH
        self.scale = 0.0
        self._failed = 0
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
        self.regions = self.regions[kept]
        self.highs = self.highs[kept]
        self._cuts = self._cuts[kept]

    def refine(self, bar: float, most: float) -> bool:
        """Cut the regions with the highest bounds above the bar, within so many evaluations. False if none is cut."""
        self.keep(self.highs > bar)
        open_ = np.flatnonzero(~self.stuck)
        count = int(min(16 * self._batch, most) // (2 + self.with_faces))
        if not len(open_) or count < 1:
            return False
        count = min(count, max(16, len(open_) // 2))
        order = open_[np.lexsort([-self.regions.depths[open_], -self.highs[open_]])]
        chosen = np.zeros(len(self.highs), bool)
        chosen[order[:count]] = True
        children = self.regions[chosen].split(self._cuts[chosen], self.with_faces)
        self.tree.add(self.regions.last[chosen], self._cuts[chosen], children.last)
        inherited = np.tile(self.highs[chosen], 2 + self.with_faces)
        self.keep(~chosen, -np.inf)
        self._evaluate(children, inherited, bar)
        return True

    @property
    def _batch(self) -> int:
        return int(np.clip(_WORK_OF_A_BATCH / self.work_of_one, 3, _LARGEST_BATCH))

    def _evaluate(self, regions: Regions, inherited: Floats, bar: float) -> None:
        order = np.argsort(regions.places, kind="stable")
        pieces = [(self.regions, self.highs, self._cuts)]
        while len(order):
            batch, order = np.split(order, [self._batch])
            pieces.append(self._evaluated(regions[batch], inherited[batch], bar))
        kept, highs, cuts = zip(*pieces, strict=True)
        self.regions, self.highs, self._cuts = Regions.joined(kept), np.concatenate(highs), np.concatenate(cuts)

    def _evaluated(self, regions: Regions, inherited: Floats, bar: float) -> tuple[Regions, Floats, Ints]:
        """The regions that are not done with, their bounds, and where to cut them."""
        on_regions = OnRegions(self._formulas, regions, self._kept)
        count = len(regions)
        possibly, surely = self._meeting_the_conditions(on_regions)
        bounds, degree = on_regions(self._quantity)
        bounds = np.broadcast_to(bounds[..., 0, 0], (len(bounds), 2, count))
        highs = np.minimum(bounds[:, 0].max(axis=0), inherited)  # no polynomial passes its largest coefficient
        if not self.evaluations:
            self.scale = self._size_of_terms(on_regions)
        self.evaluations += count + on_regions.in_fractions * _EVENT_IN_FRACTIONS
        self.may_be_undefined |= on_regions.may_be_undefined
        self.work_of_one = max(on_regions.work / count, 1)
        self._note_best(regions, np.where(surely, -bounds[corners(degree, on_regions.m), 1], -np.inf))
        done = self._is_proved(bounds[:, 0]) if self._proving else highs <= bar
        if self._proving:
            for i in np.flatnonzero(possibly & ~done & self._may_be_rounding(bounds)):
                if self._failed < _MOST_FAILURES and self._is_proved_in_fractions(regions[i : i + 1]):
                    done[i], highs[i] = True, 0
        self._dropped = float(highs.max(where=possibly & done, initial=self._dropped))
        kept = possibly & ~done
        halves = regions[kept].halves(_bends(bounds[:, :, kept], degree, on_regions.m))
        cuts = _along_edges(halves, regions[kept], [edge[:, :, kept] for edge in on_regions.edges])
        return regions[kept], highs[kept], cuts

    def _meeting_the_conditions(self, on_regions: OnRegions) -> tuple[Any, Any]:
        """For each region, whether some of its laws may meet them, and whether all do."""
        possibly, surely = np.ones((2, len(on_regions.regions)), bool)
        for event, happens in self._conditions:
            can_happen, must_happen = on_regions(event).bounds[0, :, :, 0, 0] != 0
            possibly = possibly & (can_happen if happens else ~must_happen)
            surely = surely & (must_happen if happens else ~can_happen)
        return possibly, surely

    def _size_of_terms(self, on_regions: OnRegions) -> float:
        """That of the quantity and of its operands, beside which a bound counts as small."""
        operands = self._quantity.operands if self._quantity.depends_on_law else ()
        sizes = [abs(on_regions(x).bounds) for x in (self._quantity, *operands)]
        return max(float(size.max(where=size < 1e100, initial=0)) for size in sizes)

    def _note_best(self, regions: Regions, lows: Floats) -> None:
        """``lows`` has a lower bound at each vertex of each region."""
        vertex, region = np.unravel_index(lows.argmax(), lows.shape)
        if lows[vertex, region] > (self.best.value if self.best else -np.inf):
            self.best = Candidate(float(lows[vertex, region]), int(vertex), regions.vertices[region])

    def _is_proved(self, coefficients: Any) -> Any:
        """On an open region every term of the basis is positive, so one negative coefficient makes the sum negative."""
        return (coefficients <= 0).all(axis=0) & ((coefficients < 0).any(axis=0) | (not self._strict))

    def _may_be_rounding(self, bounds: Any) -> Any:
        return (bounds[:, 0] <= _ROUNDING * max(self.scale, 1e-3)).all(axis=0)

    def _is_proved_in_fractions(self, region: Regions) -> bool:
        self.evaluations = self.evaluations + _PROOF_IN_FRACTIONS
        proved = False
        with suppress(Unbounded):
            bounds, _ = InFractions(self._formulas, region, self._kept)(self._quantity)
            proved = bool(self._is_proved(bounds[:, 0].ravel()))
        self._failed += -1 if proved else 1
        return proved


def _may_jump(formulas: list[Node]) -> bool:
    """Whether one of them may be discontinuous where a mass reaches 0."""
    nodes = in_order(formulas, enters=lambda x: x.depends_on_law)
    jumping = (x for x in nodes if x.kind in ("positive", "largest", "quantile") or is_applying(x, "floor"))
    return any(x.depends_on_law for x in jumping)


def _bends(bounds: Any, degree: int, m: int) -> Floats | None:
    """For each region and edge, how far the bend along that edge lifts the largest coefficient above the polynomial.

    It is 0 where the enclosure is wider than all the bends together, so that the region must shrink in every direction.
    """
    if degree < 2:
        return None
    rows = np.arange(bounds.shape[2])
    top = bounds[:, 0].argmax(axis=0)
    counts = all_counts(degree, m)[top]
    peak = bounds[top, 0, rows, None, None]
    with np.errstate(invalid="ignore"):
        drops = peak - bounds[shifted(degree, m)[top], 0, rows[:, None, None]]
        bends = (drops + drops.swapaxes(1, 2)) * counts[:, :, None] * counts[:, None] / degree
        all_bends = bends.sum(axis=(1, 2), keepdims=True)
        width = peak + bounds[top, 1, rows, None, None]
        return np.where(all_bends > width, bends, 0)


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
    edges_in_region = np.bincount(region[distinct], minlength=len(regions))
    distinct = distinct[edges_in_region[region[distinct]] <= _FEW_EDGES]
    region = region[distinct]
    planes = planes[distinct]
    rows = np.arange(len(distinct))
    values = planes / regions.totals[region]
    i = values.argmax(axis=1)
    j = values.argmin(axis=1)
    along = np.column_stack([i, j, -planes[rows, j], planes[rows, i]])
    small = along[:, 2] * 1.0 * regions.totals[region, i] + along[:, 3] * 1.0 * regions.totals[region, j] < _LARGEST_CUT
    cuts[region[small]] = along[small]
    return cuts
