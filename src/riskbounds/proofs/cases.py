"""Take cases on what depends on the law alone, so that each case has a simpler formula and its own search.

A maximum or a minimum equals one of its operands, and an event happens or does not. A tail of the estimation error is
then a fixed polynomial on a polytope, for each best function and each set of bad ones.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from riskbounds.formulas import build, leaves
from riskbounds.formulas.build import is_applying
from riskbounds.formulas.nodes import Node, in_order
from riskbounds.formulas.operations import INF
from riskbounds.formulas.selecting import take_columns
from riskbounds.proofs.bounding import LARGEST_SLOPE, Goal, Plane, Search
from riskbounds.proofs.domain import Domain
from riskbounds.proofs.on_regions import OnRegions, Shared
from riskbounds.proofs.regions import Regions
from riskbounds.proofs.simplifying import Simplified, with_operands
from riskbounds.proofs.trees import Tree
from riskbounds.support.arrays import Ints
from riskbounds.verdicts.tracing import Condition

_MOST_CASES, _LEAST_OUTCOMES = 300, 4
_MOST_ENTRIES = 1e6
"""Of an event whose planes are looked at."""


class Cases(NamedTuple):
    """The evidence for each operand of a maximum or a minimum, or for a plane's condition and then its opposite."""

    on: Node | Plane
    branches: "list[Cases | Tree]"


@dataclass(eq=False)
class Splitter:
    """It starts the searches that bound a formula under some conditions, and collects them in ``searches``."""

    formulas: Simplified
    domain: Domain
    conditions: Sequence[Condition]
    goal: Goal

    def __post_init__(self) -> None:
        self.searches: list[Search] = []
        self._planes: list[Plane] = []
        self._other_conditions: list[Condition] = []
        for event, happens in self.conditions:
            planes = self._as_planes(self.formulas(event), happens)
            if planes is None:
                self._other_conditions.append(Condition(self.formulas(event), happens))
            else:
                self._planes += planes

    def _as_planes(self, event: Node, happens: bool) -> list[Plane] | None:
        """A hypothesis as a list of planes, if it says that the masses lie in a polytope."""
        if event.kind == "opposite":
            return self._as_planes(event.operands[0], not happens)
        if event.kind == "positive":
            slopes = self._slopes(event.operands[0])
            planes = [] if slopes is None else [Plane(tuple(row), event.detail) for row in slopes[0].tolist()]
            return [plane if happens else plane.opposite for plane in planes] or None
        if event.kind != ("min" if happens else "max") and not is_applying(event, "minimum" if happens else "maximum"):
            return None
        of_operands = [self._as_planes(operand, happens) for operand in event.operands]
        return [plane for planes in of_operands for plane in planes or ()] if all(of_operands) else None

    def split(self, x: Node) -> Cases | Tree:
        """The evidence for an upper bound on a formula as it was traced."""
        return self._by_events(x) or self._by_terms(x) or self._searched(self.formulas(x), [])

    def _searched(self, simplified: Node, planes: Sequence[Plane]) -> Tree:
        planes = [*self._planes, *planes]
        self.searches.append(Search(self.formulas, self.domain, simplified, self._other_conditions, planes, self.goal))
        return self.searches[-1].tree

    # A maximum of terms

    def _by_terms(self, x: Node) -> Cases | None:
        """A maximum of two terms, or of polynomials such as a mean risk less each risk, is bounded term by term.

        It must stand only once in the formula, for a proof file replaces it wherever it stands.
        """
        formulas = self.formulas
        alternatives = formulas.alternatives(formulas(x))
        if alternatives is None or not alternatives.is_largest or alternatives.source.size > 1:
            return None
        terms = alternatives.parts
        if len(terms) > 2 and any(formulas.degree(term) == INF for term in terms):
            return None
        traced = next((below for below in _varying(x) if formulas.values.get(below) is alternatives.source), None)
        if traced is None or any(alternatives.source in _varying(term) for term in terms):
            return None
        return Cases(traced, [self._searched(term, []) for term in terms])

    # Events of the law alone

    def _by_events(self, x: Node) -> Cases | Tree | None:
        """If each event of the formula is one of a few planes, once a least risk in it has been replaced by a risk."""
        events = [below for below in _varying(x) if below.kind == "exceeds"]
        has_mean = any(below.kind == "multinomial" for below in in_order([x]))
        if self.domain.sizes[0] < _LEAST_OUTCOMES or not events or not has_mean:
            return None
        extremes = {below for event in events for below in _varying(event) if _is_extreme(below)}
        if len(extremes) > 1:
            return None
        extreme = next(iter(extremes), None)
        operands = _operands(extreme) if extreme else [x]
        branches = []
        for operand in operands:
            simplified = self.formulas(_replaced(x, extreme, operand) if extreme else x)
            planes = self._planes_of_events(simplified)
            conditions = self._is_extreme_at(extreme, operand, operands) if extreme else []
            if planes is None or conditions is None or len(operands) * 2 ** len(_distinct(planes)) > 2 * _MOST_CASES:
                return None
            branches.append((simplified, planes, conditions))
        evidence = [self._by_planes(*branch, {}) for branch in branches]
        return Cases(extreme, evidence) if extreme else evidence[0]

    def _is_extreme_at(self, extreme: Node, operand: Node, operands: list[Node]) -> list[Plane] | None:
        """The conditions under which this operand is the largest, or the least."""
        sign = -1 if extreme.kind == "min" or is_applying(extreme, "minimum") else 1
        planes = []
        for other in (other for other in operands if other is not operand):
            slopes = self._slopes(self.formulas(build.apply("subtract", operand, other)))
            if slopes is None:
                return None
            planes.append(Plane(tuple((sign * slopes[0, 0]).tolist()), True))
        return planes

    def _slopes(self, x: Node) -> Ints | None:
        """If each entry of x is linear in the masses: its whole slopes in lowest terms, as rows × columns × masses.

        The masses sum to 1, so a constant is part of each slope, and the slopes are the values at the corners.
        """
        formulas = self.formulas
        denominator = formulas.slopes(x)
        m = self.domain.sizes[0]
        if formulas.degree(x) > 1 or not 0 < denominator < 2**30 or x.size * m > _MOST_ENTRIES:
            return None
        bounds, _ = OnRegions(Shared(formulas, self.domain, {}), Regions.whole(self.domain.sizes))(x)
        whole = np.broadcast_to(bounds[::-1, :, 0], (m, 2, *x.shape[::-1])).T * denominator
        if not (whole.sum(axis=2) < 0.25).all():  # the enclosure of each must hold one whole number only
            return None
        slopes = np.rint(whole[:, :, 0]).astype(np.int64)
        slopes //= np.maximum(np.gcd.reduce(slopes, axis=2, keepdims=True), 1)
        return slopes if abs(slopes).max() < LARGEST_SLOPE else None

    def _planes_of_events(self, x: Node) -> "dict[Node, _Planes] | None":
        """None if some event is no plane, or if two planes are parallel, as the edges of a deviation's tail are."""
        planes = {}
        for event in (below for below in _varying(x) if below.kind == "positive"):
            slopes = self._slopes(event.operands[0])
            if slopes is None:
                return None
            rows = slopes.reshape(event.size, -1)
            _, firsts, index = np.unique(rows @ _marks(rows.shape[1]), return_index=True, return_inverse=True)
            if len(firsts) > _MOST_CASES or (rows != rows[firsts][index]).any():
                return None
            planes[event] = _Planes([Plane(tuple(row), event.detail) for row in rows[firsts].tolist()], index)
        directions = [_direction(plane) for plane in _distinct(planes) if len(set(plane.slopes)) > 1]
        return planes if len(set(directions)) == len(directions) else None

    def _by_planes(
        self, x: Node, planes: "dict[Node, _Planes]", conditions: list[Plane], assumed: dict[Plane, bool]
    ) -> Cases | Tree:
        """Both cases of each plane on which nothing is assumed yet."""
        taken = [plane if happens else plane.opposite for plane, happens in assumed.items()]
        if taken and (max(taken[-1].slopes) < 0 or (max(taken[-1].slopes) == 0 and not taken[-1].or_zero)):
            return self._searched(leaves.number(0), taken[-1:])  # no law is in this case
        plane = next((plane for plane in _distinct(planes) if plane not in assumed), None)
        if plane:
            return Cases(plane, [self._by_planes(x, planes, conditions, assumed | {plane: b}) for b in (True, False)])
        tables = {}
        for event, (of_event, index) in planes.items():
            happens = np.array([assumed[plane] for plane in of_event])[index].reshape(event.plain_shape)
            tables[event] = leaves.whole(happens, (0, 1), event.rows, event.columns)
        return self._searched(self.formulas.replaced(x, tables), [*conditions, *taken])


class _Planes(NamedTuple):
    """Those of an event, and which of them each of its entries has."""

    distinct: list[Plane]
    index: Ints  # type: ignore[assignment]


def _distinct(planes: dict[Node, _Planes]) -> list[Plane]:
    return list(dict.fromkeys(plane for of_event in planes.values() for plane in of_event.distinct))


def _marks(m: int) -> Ints:
    """Rows that differ are very likely to differ in their products with these."""
    return np.random.default_rng(0).integers(2**47, size=m)


def _direction(plane: Plane) -> tuple[float, ...]:
    """The same for parallel planes that face the same way."""
    slopes = np.array(plane.slopes)
    return tuple(((slopes - slopes.min()) / np.ptp(slopes)).round(9))


def _varying(x: Node) -> Iterator[Node]:
    """The nodes of a formula that depend on the law."""
    return (below for below in in_order([x], enters=lambda below: below.depends_on_law) if below.depends_on_law)


def _is_extreme(x: Node) -> bool:
    """Whether it is one maximum or minimum, the same on every sample."""
    return not x.plain_shape and (x.kind in ("max", "min") or is_applying(x, "maximum", "minimum"))


def _operands(extreme: Node) -> list[Node]:
    if extreme.kind == "apply":
        return list(extreme.operands)
    (vector,) = extreme.operands
    return [take_columns(vector, j, None) for j in range(vector.shape[1])]


def _replaced(x: Node, old: Node, new: Node) -> Node:
    """A traced formula with one node in the place of another. A range that was stated above it may no longer hold."""
    rebuilt = {old: new}
    for below in _varying(x):
        if any(operand in rebuilt for operand in below.operands):
            operands = [rebuilt.get(operand, operand) for operand in below.operands]
            rebuilt[below] = operands[0] if below.kind in ("bounded", "ranged") else with_operands(below, operands)
    return rebuilt.get(x, x)
