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


class Moves:
    """All the steps of a search, in the rows that ``bernstein.subdivided`` reads. Row 0 is the whole simplex."""

    def __init__(self) -> None:
        self.rows, self._count = np.zeros((256, 6), np.int64), 1

    def add(self, before: Ints, stays: Ints, moves: int, towards: Ints, kept: Ints) -> Ints:
        numbers = self._count + np.arange(len(before))
        self._count += len(before)
        if self._count > len(self.rows):
            self.rows = np.resize(self.rows, (2 * self._count, 6))
        self.rows[numbers] = np.column_stack(
            [before, self.rows[before, 1] + 1, stays, 0 * stays + moves, towards, kept]
        )
        return numbers


@dataclass(frozen=True, eq=False)
class Regions:
    """Vertex j of region r is the law with the whole weights ``vertices[r, j]``. A face repeats some vertices.

    A region is open: it has the mixtures in which every vertex has some weight. A search whose quantity is continuous
    takes each with its boundary, and needs no regions for the faces.
    """

    steps: Moves
    vertices: Ints
    last: Ints
    """The step that gave each."""
    places: Floats
    """In this order, regions with many steps in common are next to each other."""

    @classmethod
    def faces(cls, m: int, supports: Iterable[Sequence[int]]) -> "Regions":
        """The laws on each of these sets of outcomes."""
        inside = np.array([np.isin(np.arange(m), support) for support in supports])
        count, first, unit = len(inside), inside.argmax(axis=1), np.eye(m, dtype=np.int64)
        whole = cls(Moves(), np.tile(unit, (count, 1, 1)), np.zeros(count, np.int64), np.arange(count, dtype=float))
        return whole._moved(~inside, first, unit[first], np.ones(count, np.int64), np.zeros(count, np.int64))

    def __len__(self) -> int:
        return len(self.last)

    def __getitem__(self, index: Any) -> "Regions":
        return Regions(self.steps, self.vertices[index], self.last[index], self.places[index])

    @classmethod
    def joined(cls, parts: Sequence["Regions"]) -> "Regions":
        arrays = (np.concatenate([getattr(one, name) for one in parts]) for name in ("vertices", "last", "places"))
        return cls(parts[0].steps, *arrays)

    @cached_property
    def totals(self) -> Ints:
        return self.vertices.sum(axis=2)

    @cached_property
    def masses(self) -> Floats:
        return self.vertices / self.totals[..., None]

    @property
    def depths(self) -> Ints:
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
        m, rows = self.vertices.shape[1], np.arange(len(self))
        lengths = ((self.masses[:, :, None] - self.masses[:, None]) ** 2).sum(axis=3).reshape(len(self), m * m)
        gains = np.where(
            lengths > _SHORT * lengths.max(axis=1, keepdims=True), 0 if gains is None else gains.reshape(-1, m * m), 0
        )
        i, j = np.divmod(np.where(gains.max(axis=1) > 0, gains.argmax(axis=1), lengths.argmax(axis=1)), m)
        a, b = self.totals[rows, i], self.totals[rows, j]
        possible = (i != j) & (np.maximum(a, b) < LARGEST_TOTAL // 3)
        return np.column_stack([i, j, *(np.maximum((x + y // 2) // y, 1) * possible for x, y in ((b, a), (a, b)))])

    def split(self, cuts: Ints, with_faces: bool) -> "Regions":
        """The two sides of each cut, and with faces also the cut itself."""
        (i, j, of_i, of_j), rows = cuts.T, np.arange(len(self))
        first, second = self.vertices[rows, i], self.vertices[rows, j]
        new, a, b = of_i[:, None] * first + of_j[:, None] * second, of_i * first.sum(axis=1), of_j * second.sum(axis=1)
        new //= np.gcd.reduce(new, axis=1, keepdims=True)
        at_first, at_second = ((self.vertices == end[:, None]).all(axis=2) for end in (first, second))
        near_first, near_second = self._moved(at_second, i, new, a, b), self._moved(at_first, j, new, b, a)
        sides = [near_first, replace(near_second, places=self.places + 0.5 ** (self.depths + 1.0))]
        return Regions.joined([*sides, near_first._moved(at_first, j, new, 0 * a + 1, 0 * a)] if with_faces else sides)

    def _moved(self, moving: Any, stays: Ints, to: Ints, towards: Ints, kept: Ints) -> "Regions":
        vertices, last = np.where(moving[..., None], to[:, None], self.vertices), self.last.copy()
        for vertex, own in enumerate(moving.T):
            last[own] = self.steps.add(last[own], stays[own], vertex, towards[own], kept[own])
        return Regions(self.steps, vertices, last, self.places)
