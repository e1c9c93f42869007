"""Regions are products of simplices, each of which comes from a whole simplex by moving one vertex at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from riskbounds.proofs.trees import Faces, Tree
from riskbounds.support.arrays import Floats, Ints

LARGEST_TOTAL = 2**51
"""Of the weights of a vertex. Floats hold every whole number that a step needs."""


_SHORT = 0.01
"""The square of an edge, as a share of that of the longest."""


class VertexMoves:
    """All the steps of a search, in the rows that ``bernstein.subdivided`` reads. Row 0 is the whole simplex."""

    def __init__(self) -> None:
        self.rows = np.zeros((256, 6), np.int64)
        self._count = 1

    def add(self, before: Ints, stays: Ints, moves: int, towards: Ints, kept: Ints) -> Ints:
        """Append one step after each of the steps ``before``, and return the numbers of the new rows."""
        numbers = self._count + np.arange(len(before))
        self._count += len(before)
        if self._count > len(self.rows):
            self.rows = np.resize(self.rows, (2 * self._count, 6))
        for column, values in enumerate([before, self.rows[before, 1] + 1, stays, moves, towards, kept]):
            self.rows[self._count - len(before) : self._count, column] = values
        return numbers


@dataclass(frozen=True, eq=False)
class Simplices:
    """One factor of some regions. Vertex j of region r has the whole weights ``vertices[r, j]``.

    A face repeats some vertices.
    """

    steps: VertexMoves
    vertices: Ints
    last: Ints
    """The step that gave each."""
    places: Floats
    """In this order, regions with many steps in common are next to each other."""

    @classmethod
    def faces(cls, m: int, supports: Iterable[Sequence[int]]) -> "Simplices":
        """The laws on each of these sets of outcomes."""
        inside = np.array([[j in support for j in range(m)] for support in supports])
        count = len(inside)
        corners = np.tile(np.eye(m, dtype=np.int64), (count, 1, 1))
        return cls(VertexMoves(), corners, np.zeros(count, np.int64), np.arange(count, dtype=float)).without(~inside)

    @classmethod
    def points(cls, weights: Ints) -> "Simplices":
        """Single laws. The first vertex takes in each outcome's weight in turn, and the others then move onto it."""
        count, m = weights.shape
        simplices = cls.faces(m, [range(m)] * count)
        for j in range(1, m):
            moving = np.outer(weights[:, j] > 0, np.arange(m) == 0)
            so_far = weights * (np.arange(m) <= j)
            simplices = simplices._moved(moving, np.full(count, j), so_far, weights[:, j], weights[:, :j].sum(axis=1))
        return simplices.without(np.tile(np.arange(m) > 0, (count, 1)))

    def __len__(self) -> int:
        return len(self.last)

    def __getitem__(self, index: Any) -> "Simplices":
        return Simplices(self.steps, self.vertices[index], self.last[index], self.places[index])

    @classmethod
    def joined(cls, parts: Sequence["Simplices"]) -> "Simplices":
        arrays = (np.concatenate([getattr(part, name) for part in parts]) for name in ("vertices", "last", "places"))
        return cls(parts[0].steps, *arrays)

    @cached_property
    def totals(self) -> Ints:
        """The sum of the weights of each vertex, with a row for each region."""
        return self.vertices.sum(axis=2)

    @cached_property
    def masses(self) -> Floats:
        """The laws at the vertices, as regions × vertices × outcomes."""
        return self.vertices / self.totals[..., None]

    @property
    def depths(self) -> Ints:
        """The number of steps from the whole simplex to each region."""
        return self.steps.rows[self.last, 1]

    @property
    def supports(self) -> Ints:
        """A bit for each outcome that has mass."""
        return self.vertices.any(axis=1) @ (1 << np.arange(self.vertices.shape[1]))

    @cached_property
    def lengths(self) -> Floats:
        """The square of the length of each edge, as regions × vertices × vertices."""
        return ((self.masses[:, :, None] - self.masses[:, None]) ** 2).sum(axis=3)

    def halves(self, gains: Floats | None) -> Ints:
        """For each region a cut near the middle of an edge: the two ends, and the whole weight of each.

        It is the edge with the largest gain among those that are not short, or else the longest. The weights are 0
        where there is no edge, or one too short to cut.
        """
        m = self.vertices.shape[1]
        rows = np.arange(len(self))
        lengths = self.lengths.reshape(len(self), m * m)
        is_long = lengths > _SHORT * lengths.max(axis=1, keepdims=True)
        gains = np.where(is_long, 0 if gains is None else gains.reshape(-1, m * m), 0)
        edge = np.where(gains.max(axis=1) > 0, gains.argmax(axis=1), lengths.argmax(axis=1))
        i, j = np.divmod(edge, m)
        a = self.totals[rows, i]
        b = self.totals[rows, j]
        possible = (i != j) & (np.maximum(a, b) < LARGEST_TOTAL // 3)
        return np.column_stack([i, j, *(np.maximum((x + y // 2) // y, 1) * possible for x, y in ((b, a), (a, b)))])

    def without(self, is_dropped: Any) -> "Simplices":
        """The face of each that lacks the marked vertices. They move onto the first of the others."""
        stays = is_dropped.argmin(axis=1)
        ones = np.ones(len(self), np.int64)
        return self._moved(is_dropped, stays, self.vertices[np.arange(len(self)), stays], ones, 0 * ones)

    def split(self, cuts: Ints, with_faces: bool) -> "Simplices":
        """The two sides of each cut, and with faces also the cut itself.

        A new vertex lies on an edge. A mixture of the old vertices can trade equal parts of that edge's ends for it,
        until one end is used up. It then lies in the side that lacks that end, or on the cut if both are used up.
        """
        i, j, of_i, of_j = cuts.T
        rows = np.arange(len(self))
        first = self.vertices[rows, i]
        second = self.vertices[rows, j]
        new = of_i[:, None] * first + of_j[:, None] * second
        a = of_i * first.sum(axis=1)
        b = of_j * second.sum(axis=1)
        new //= np.gcd.reduce(new, axis=1, keepdims=True)
        at_first, at_second = ((self.vertices == end[:, None]).all(axis=2) for end in (first, second))
        near_first = self._moved(at_second, i, new, a, b)
        near_second = self._moved(at_first, j, new, b, a)
        sides = [near_first, replace(near_second, places=self.places + 0.5 ** (self.depths + 1.0))]
        if with_faces:
            sides.append(near_first._moved(at_first, j, new, 0 * a + 1, 0 * a))
        return Simplices.joined(sides)

    def _moved(self, moving: Any, stays: Ints, to: Ints, towards: Ints, kept: Ints) -> "Simplices":
        vertices = np.where(moving[..., None], to[:, None], self.vertices)
        last = self.last.copy()
        for vertex in np.flatnonzero(moving.any(axis=0)).tolist():
            rows = np.flatnonzero(moving[:, vertex])
            last[rows] = self.steps.add(last[rows], stays[rows], vertex, towards[rows], kept[rows])
        return Simplices(self.steps, vertices, last, self.places)


@dataclass(frozen=True, eq=False)
class Regions:
    """The first factor is that of the masses. Each region has its number in the ``Tree`` of its search.

    A factor that is open has only the mixtures in which every vertex has some weight, so its faces are regions too.
    One that is closed has its boundary.
    """

    factors: tuple[Simplices, ...]
    is_open: tuple[bool, ...]
    numbers: Ints

    @classmethod
    def faces(cls, sizes: Sequence[int], roots: Sequence[Faces], is_open: Sequence[bool]) -> "Regions":
        """The first regions of a search."""
        factors = tuple(Simplices.faces(m, [root[place] for root in roots]) for place, m in enumerate(sizes))
        return cls(factors, tuple(is_open), np.arange(len(roots)))

    @classmethod
    def whole(cls, sizes: Sequence[int]) -> "Regions":
        """The one region that has every point."""
        return cls.faces(sizes, [tuple(tuple(range(m)) for m in sizes)], [False] * len(sizes))

    @property
    def laws(self) -> Simplices:
        return self.factors[0]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> "Regions":
        return Regions(tuple(factor[index] for factor in self.factors), self.is_open, self.numbers[index])

    @classmethod
    def joined(cls, parts: Sequence["Regions"]) -> "Regions":
        if len(parts) == 1:
            return parts[0]
        factors = tuple(map(Simplices.joined, zip(*(part.factors for part in parts), strict=True)))
        return cls(factors, parts[0].is_open, np.concatenate([part.numbers for part in parts]))

    @property
    def depths(self) -> Ints:
        """The number of steps from the whole to each region."""
        return sum(factor.depths for factor in self.factors)  # type: ignore[return-value]

    def vertices_of(self, region: int) -> tuple[Ints, ...]:
        """Those of each factor."""
        return tuple(factor.vertices[region] for factor in self.factors)

    def split(self, cuts: Ints, tree: Tree) -> tuple["Regions", Ints]:
        """The pieces, and the region that each is of. A cut names its factor, and then is as in ``Simplices``."""
        pieces, parents = [], []
        for place, is_open in enumerate(self.is_open):
            rows = np.flatnonzero(cuts[:, 0] == place)
            if len(rows):
                parents.append(np.tile(rows, 2 + is_open))
                halves = self.factors[place][rows].split(cuts[rows, 1:], is_open)
                factors = (halves if at == place else factor[parents[-1]] for at, factor in enumerate(self.factors))
                numbers = tree.add_cuts(self.numbers[rows], cuts[rows], 2 + is_open)
                pieces.append(Regions(tuple(factors), self.is_open, numbers))
        return Regions.joined(pieces), np.concatenate(parents)

    def without(self, is_dropped: Any, tree: Tree) -> "Regions":
        """The same, or the face that lacks the marked vertices of the law."""
        rows = np.flatnonzero(is_dropped.any(axis=1))
        numbers = self.numbers.copy()
        numbers[rows] = tree.add_faces(numbers[rows], is_dropped[rows])
        return Regions((self.laws.without(is_dropped), *self.factors[1:]), self.is_open, numbers)
