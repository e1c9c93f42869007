"""Simplices of laws, each of which comes from the whole simplex by moving one vertex at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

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
class Regions:
    """Vertex j of region r is the law with the whole weights ``vertices[r, j]``. A face repeats some vertices.

    A region is open: it has the mixtures in which every vertex has some weight. A search whose quantity is continuous
    takes each with its boundary, and needs no regions for the faces.
    """

    steps: VertexMoves
    vertices: Ints
    last: Ints
    """The step that gave each."""
    places: Floats
    """In this order, regions with many steps in common are next to each other."""

    @classmethod
    def faces(cls, m: int, supports: Iterable[Sequence[int]]) -> "Regions":
        """The laws on each of these sets of outcomes."""
        inside = np.array([[j in support for j in range(m)] for support in supports])
        count = len(inside)
        first = inside.argmax(axis=1)
        unit = np.eye(m, dtype=np.int64)
        whole = cls(
            VertexMoves(), np.tile(unit, (count, 1, 1)), np.zeros(count, np.int64), np.arange(count, dtype=float)
        )
        return whole._moved(~inside, first, unit[first], np.ones(count, np.int64), np.zeros(count, np.int64))

    def __len__(self) -> int:
        return len(self.last)

    def __getitem__(self, index: Any) -> "Regions":
        return Regions(self.steps, self.vertices[index], self.last[index], self.places[index])

    @classmethod
    def joined(cls, parts: Sequence["Regions"]) -> "Regions":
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

    def halves(self, gains: Floats | None) -> Ints:
        """For each region a cut near the middle of an edge: the two ends, and the whole weight of each.

        It is the edge with the largest gain among those that are not short, or else the longest. The weights are 0
        where there is no edge, or one too short to cut.
        """
        m = self.vertices.shape[1]
        rows = np.arange(len(self))
        lengths = ((self.masses[:, :, None] - self.masses[:, None]) ** 2).sum(axis=3).reshape(len(self), m * m)
        is_long = lengths > _SHORT * lengths.max(axis=1, keepdims=True)
        gains = np.where(is_long, 0 if gains is None else gains.reshape(-1, m * m), 0)
        edge = np.where(gains.max(axis=1) > 0, gains.argmax(axis=1), lengths.argmax(axis=1))
        i, j = np.divmod(edge, m)
        a = self.totals[rows, i]
        b = self.totals[rows, j]
        possible = (i != j) & (np.maximum(a, b) < LARGEST_TOTAL // 3)
        return np.column_stack([i, j, *(np.maximum((x + y // 2) // y, 1) * possible for x, y in ((b, a), (a, b)))])

    def split(self, cuts: Ints, with_faces: bool) -> "Regions":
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
        return Regions.joined(sides)

    def _moved(self, moving: Any, stays: Ints, to: Ints, towards: Ints, kept: Ints) -> "Regions":
        vertices = np.where(moving[..., None], to[:, None], self.vertices)
        last = self.last.copy()
        for vertex in np.flatnonzero(moving.any(axis=0)).tolist():
            rows = np.flatnonzero(moving[:, vertex])
            last[rows] = self.steps.add(last[rows], stays[rows], vertex, towards[rows], kept[rows])
        return Regions(self.steps, vertices, last, self.places)
