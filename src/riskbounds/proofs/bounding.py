"""Branch and bound on the supremum of a quantity over the points of a domain that meet some conditions."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas.build import is_applying
from riskbounds.formulas.nodes import Node, in_order
from riskbounds.proofs import cutting
from riskbounds.proofs.bernstein import corners, is_negative
from riskbounds.proofs.domain import Candidate, Domain
from riskbounds.proofs.on_regions import InFractions, OnRegions, Shared, Unbounded, UpperBounds
from riskbounds.proofs.regions import Regions
from riskbounds.proofs.simplifying import Simplified
from riskbounds.proofs.trees import Faces, Tree
from riskbounds.support.arrays import Floats, Ints
from riskbounds.verdicts.tracing import Condition

_WORK_OF_A_BATCH, _LARGEST_BATCH = 2e7, 2048
_WORK_OF_A_NODE, _WORK_OF_A_REGION, _WORK_OF_A_WEIGHT, _WORK_OF_A_FRACTION = 3e4, 3e3, 5, 150
"""Of a node's rule on any batch; of cutting a region; of keeping a vertex's weight; and of a step in fractions."""
_ROUNDING = 1e-10
"""A bound that passes 0 by no more than this share of the terms in it is tried again in fractions."""
_PROOF_IN_FRACTIONS, _EVENT_IN_FRACTIONS = 200, 30
"""The evaluations that each counts as."""
_MOST_FAILURES = 20
LARGEST_SLOPE = 2**11
"""Of a plane. Its value at any vertex then fits in a machine's integer."""


class Plane(NamedTuple):
    """The condition that Σ slopeⱼ pⱼ is positive, or with ``or_zero`` that it is not negative."""

    slopes: tuple[int, ...]
    or_zero: bool

    @property
    def opposite(self) -> "Plane":
        return Plane(tuple(-slope for slope in self.slopes), not self.or_zero)


class Goal(NamedTuple):
    """With ``proving``, a region is done with once the quantity is at most 0 on it, or below 0 if ``strict``."""

    proving: bool = False
    strict: bool = False


class Search:
    """The quantity and the conditions are simplified formulas. ``planes`` are further conditions, those of a case."""

    def __init__(
        self,
        formulas: Simplified,
        domain: Domain,
        quantity: Node,
        conditions: Sequence[Condition],
        planes: Sequence[Plane],
        goal: Goal,
    ) -> None:
        self._shared = Shared(formulas, domain, {})
        self._quantity = quantity
        self._conditions = conditions
        self._slopes = np.array([plane.slopes for plane in planes], np.int64).reshape(-1, domain.sizes[0]).T
        self._or_zero = np.array([plane.or_zero for plane in planes], bool)
        self._goal = goal
        formulas_used = [quantity, *(event for event, _ in conditions)]
        used = _factors_of(frozenset().union(*map(formulas.parameters, formulas_used)), domain)
        self.used = sorted({*used, 0} if planes or not used else used)
        """The factors that it may cut."""
        opened = self.used if goal.strict else _factors_with_jumps(formulas, formulas_used, domain)
        is_open = [place in opened for place in range(len(domain.sizes))]
        roots = _roots(domain, is_open)
        self.tree = Tree(domain.sizes, roots, is_open)
        start = Regions.faces(domain.sizes, roots, is_open)
        self.regions = start[:0]
        self.highs = np.empty(0)
        self._cuts = np.empty((0, 5), np.int64)
        self.best: Candidate | None = None
        self.may_be_undefined = False
        self.evaluations = 0
        self.work = 0.0
        """About the number of arithmetic operations so far."""
        self.work_of_one = _WORK_OF_A_BATCH
        self.scale = 0.0
        self._failed = 0
        self._dropped = -np.inf
        """The largest bound of a region that is done with."""
        self._evaluate(start, np.full(len(start), np.inf), -np.inf)

    @property
    def high(self) -> float:
        """No point gives more. It is −∞ if the bounds show that none meets the conditions."""
        return float(self.highs.max(initial=self._dropped))

    def keep(self, kept: Any, bounds: Any = None) -> None:
        """The other regions are done with, under their own bounds or these."""
        if kept.all():
            return
        self._dropped = float(np.max(self.highs[~kept] if bounds is None else bounds, initial=self._dropped))
        self.regions = self.regions[kept]
        self.highs = self.highs[kept]
        self._cuts = self._cuts[kept]

    def refine(self, bar: float, most: float) -> bool:
        """Cut the regions with the highest bounds above the bar, within so many evaluations. False if none is cut."""
        self.keep(self.highs > bar)
        open_ = np.flatnonzero(self._cuts[:, 3])
        count = int(min(16 * self._batch, most) // (2 + any(self.regions.is_open)))
        if not len(open_) or count < 1:
            return False
        count = min(count, max(16, len(open_) // 2))
        order = open_[np.lexsort([-self.regions.depths[open_], -self.highs[open_]])]
        chosen = np.zeros(len(self.highs), bool)
        chosen[order[:count]] = True
        children, parents = self.regions[chosen].split(self._cuts[chosen], self.tree)
        inherited = self.highs[chosen][parents]
        self.work += _WORK_OF_A_WEIGHT * self._weights_of_one * (len(self.highs) + 20 * len(children))
        self.keep(~chosen, -np.inf)
        self._evaluate(children, inherited, bar)
        return True

    @property
    def _weights_of_one(self) -> int:
        """In the vertices of a region."""
        return sum(m * m for m in self._shared.domain.sizes)

    @property
    def _batch(self) -> int:
        return int(np.clip(_WORK_OF_A_BATCH / self.work_of_one, 3, _LARGEST_BATCH))

    def _evaluate(self, regions: Regions, inherited: Floats, bar: float) -> None:
        if len(self._or_zero):
            regions, inherited = self._within_planes(regions, inherited)
        order = np.argsort(regions.laws.places, kind="stable")
        pieces = [(self.regions, self.highs, self._cuts)]
        while len(order):
            batch, order = np.split(order, [self._batch])
            pieces.append(self._evaluated(regions[batch], inherited[batch], bar))
        kept, highs, cuts = zip(*pieces, strict=True)
        self.regions, self.highs, self._cuts = Regions.joined(kept), np.concatenate(highs), np.concatenate(cuts)

    def _within_planes(self, regions: Regions, inherited: Floats) -> tuple[Regions, Floats]:
        """Without those on the wrong side of a plane. A closed one that touches it is narrowed to that face.

        An open one that touches it lies wholly on the wrong side, since each of its points weights every vertex.
        """
        while True:
            values = regions.laws.vertices @ self._slopes
            highest = values.max(axis=1)
            touches = (highest == 0) & (values.min(axis=1) < 0)
            fails = (highest < 0) | ((highest == 0) & ~self._or_zero) | (touches & regions.is_open[0])
            kept = ~fails.any(axis=1)
            regions, inherited = regions[kept], inherited[kept]
            touches = touches[kept]
            if not touches.any():
                return regions, inherited
            of_first = values[kept][np.arange(len(regions)), :, touches.argmax(axis=1)]
            regions = regions.without((of_first < 0) & touches.any(axis=1, keepdims=True), self.tree)

    def _evaluated(self, regions: Regions, inherited: Floats, bar: float) -> tuple[Regions, Floats, Ints]:
        """The regions that are not done with, their bounds, and where to cut them."""
        on_regions = OnRegions(self._shared, regions)
        count = len(regions)
        possibly, surely = self._meeting_the_conditions(on_regions)
        bounds, degree = on_regions(self._quantity)
        bounds = np.broadcast_to(bounds[..., 0, 0], (len(bounds), 2, count))
        highs = np.minimum(bounds[:, 0].max(axis=0), inherited)  # no polynomial passes its largest coefficient
        if not self.evaluations:
            self.scale = self._size_of_terms(on_regions)
        self._count(on_regions)
        self.may_be_undefined |= on_regions.may_be_undefined
        self._note_best(regions, np.where(surely, -bounds[corners(degree, on_regions.sizes), 1], -np.inf))
        done = self._is_proved(bounds[:, 0], degree) if self._goal.proving else highs <= bar
        if self._goal.proving:
            for i in np.flatnonzero(possibly & ~done & self._may_be_rounding(bounds)):
                if self._failed < _MOST_FAILURES and self._is_proved_in_fractions(regions[i : i + 1]):
                    done[i], highs[i] = True, 0
        self._dropped = float(highs.max(where=possibly & done, initial=self._dropped))
        kept = possibly & ~done
        return regions[kept], highs[kept], self._cuts_of(on_regions, UpperBounds(bounds, degree), kept, bar)

    def _count(self, on_regions: OnRegions) -> None:
        count = len(on_regions.regions)
        self.evaluations += count + on_regions.in_fractions * _EVENT_IN_FRACTIONS
        self.work_of_one = max(on_regions.work / count, 1)
        overhead = _WORK_OF_A_NODE * (len(on_regions.values) + 20) * (1 + on_regions.in_fractions)
        in_fractions = _WORK_OF_A_FRACTION * self.work_of_one * on_regions.in_fractions
        self.work += on_regions.work + _WORK_OF_A_REGION * count + overhead + in_fractions

    def _cuts_of(self, on_regions: OnRegions, bounds: UpperBounds, kept: Any, bar: float) -> Ints:
        if not kept.any():
            return self._cuts[:0]
        regions = on_regions.regions[kept]
        bounds = UpperBounds(bounds.bounds[:, :, kept], bounds.degree)
        edges = [edge._replace(values=edge.values[:, :, kept]) for edge in on_regions.edges]
        cuts = cutting.halves(on_regions, kept, self.used, bounds, 0 if self._goal.proving else bar)
        cuts = cutting.along_edges(cuts, regions, edges)
        if len(self._or_zero):
            return cutting.along_conditions(cuts, regions, regions.laws.vertices @ self._slopes, bounds)
        return cuts

    def _meeting_the_conditions(self, on_regions: OnRegions) -> tuple[Any, Any]:
        """For each region, whether some of its points may meet them, and whether all do."""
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
        """``lows`` has a lower bound at each corner of each region. A corner counts if the case holds close to it."""
        if len(self._or_zero):
            values = regions.laws.vertices @ self._slopes
            is_met = ((values > 0) | (values.min(axis=1, keepdims=True) >= 0)).all(axis=2)
            lows = np.where(is_met.T.reshape(-1, *[1] * (lows.ndim - 2), len(regions)), lows, -np.inf)
        *corner, region = map(int, np.unravel_index(lows.argmax(), lows.shape))
        low = float(lows.max())
        if low > (self.best.value if self.best else -np.inf):
            self.best = Candidate(low, tuple(corner), regions.vertices_of(region))

    def _is_proved(self, coefficients: Any, degree: tuple[int, ...]) -> Any:
        is_never_positive = (coefficients <= 0).all(axis=0)
        if not self._goal.strict:
            return is_never_positive
        return is_never_positive & is_negative(coefficients, degree, self._shared.domain.sizes, self.regions.is_open)

    def _may_be_rounding(self, bounds: Any) -> Any:
        return (bounds[:, 0] <= _ROUNDING * min(max(self.scale, 1e-3), self._fixed_side)).all(axis=0)

    @cached_property
    def _fixed_side(self) -> float:
        """The size of a side that is a constant other than 0. The other side is as small where the two are close."""
        sides = self._quantity.operands if is_applying(self._quantity, "subtract") else ()
        constants = self._shared.formulas.constants
        return min((abs(float(constants.value(x))) or np.inf for x in sides if not x.depends_on_law), default=np.inf)

    def _is_proved_in_fractions(self, region: Regions) -> bool:
        self.evaluations += _PROOF_IN_FRACTIONS
        in_fractions = InFractions(self._shared, region)
        proved = False
        with suppress(Unbounded):
            bounds, degree = in_fractions(self._quantity)
            proved = bool(self._is_proved(bounds[:, 0].reshape(-1, 1), degree)[0])
        self.work += _WORK_OF_A_FRACTION * in_fractions.work + _WORK_OF_A_NODE * len(in_fractions.values)
        self._failed += -1 if proved else 1
        return proved


def _factors_of(parameters: frozenset[Node | None], domain: Domain) -> set[int]:
    return {place for x in parameters for place in domain.places_of(x or domain.parameters[0])}


def _factors_with_jumps(formulas: Simplified, roots: list[Node], domain: Domain) -> set[int]:
    """Those whose faces need regions of their own, since a formula may jump on one.

    An event of several parameters seldom has its edge on a face, so it is bounded on closed regions.
    """
    factors = set()
    for x in in_order(roots, enters=lambda x: x.depends_on_law):
        if x.kind in ("largest", "quantile"):
            factors.add(0)
        elif (x.kind == "positive" or is_applying(x, "floor")) and len(formulas.parameters(x)) == 1:
            factors |= _factors_of(formulas.parameters(x), domain)
    return factors


def _roots(domain: Domain, is_open: Sequence[bool]) -> list[Faces]:
    """A closed factor begins with its largest faces, and an open one with all faces of those."""
    of_factors = []
    for place, m in enumerate(domain.sizes):
        faces = [tuple(face) for face in (domain.faces if place == 0 else [range(m)])]
        if is_open[place]:
            subsets = (part for face in faces for size in range(len(face), 0, -1) for part in combinations(face, size))
            faces = list(dict.fromkeys(subsets))
        of_factors.append(faces)
    return list(product(*of_factors))
