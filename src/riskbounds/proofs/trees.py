"""The cuts that a search has made, which are the evidence of a proof."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from riskbounds.support.arrays import Ints

Faces = tuple[tuple[int, ...], ...]
"""For each factor, the vertices of the whole that a region has."""


class Tree:
    """Regions are numbered as they arise, from the ``roots`` on."""

    def __init__(self, sizes: Sequence[int], roots: Sequence[Faces], is_open: Sequence[bool]) -> None:
        self._sizes = sizes
        self._roots = roots
        self._is_open = is_open
        self._count = len(roots)
        self._cuts: list[tuple[Ints, Ints, Ints]] = []
        self._faces: list[tuple[Ints, Any, Ints]] = []

    def _new_numbers(self, count: int) -> Ints:
        self._count += count
        return np.arange(self._count - count, self._count)

    def add_cuts(self, regions: Ints, cuts: Ints, pieces: int) -> Ints:
        """The numbers of the first piece of each region, then of the second of each, and so on.

        A cut has a factor, two of its vertices, and the whole weight of each in the new vertex.
        """
        numbers = self._new_numbers(pieces * len(regions))
        self._cuts.append((regions, cuts, numbers))
        return numbers

    def add_faces(self, regions: Ints, is_dropped: Any) -> Ints:
        """The numbers of the faces that take the place of these regions. Each lacks the marked vertices of the law."""
        numbers = self._new_numbers(len(regions))
        self._faces.append((regions, is_dropped, numbers))
        return numbers

    def as_cover(self) -> dict[str, Any]:
        """In the form of a proof file."""
        cuts: dict[int, tuple[list[int], list[int]]] = {}
        for regions, of_regions, numbers in self._cuts:
            pieces = numbers.reshape(-1, len(regions)).T.tolist()
            cuts.update(zip(regions.tolist(), zip(of_regions.tolist(), pieces, strict=True), strict=True))
        faces: dict[int, tuple[list[bool], int]] = {}
        for regions, is_dropped, numbers in self._faces:
            faces.update(zip(regions.tolist(), zip(is_dropped.tolist(), numbers.tolist(), strict=True), strict=True))
        trees = {}
        for number, root in enumerate(self._roots):
            name = " | ".join(" ".join(map(str, face)) for face in root)
            trees[name] = self._listed(number, cuts, faces)
        return {"open": list(self._is_open), "trees": trees}

    def _listed(self, root: int, cuts: dict[int, Any], faces: dict[int, Any]) -> list[list[int] | None]:
        """Each region and then its pieces. The search repeats a vertex on a face, and the file has it once."""
        listed: list[list[int] | None] = []
        sizes = zip(self._roots[root], self._sizes, strict=True)
        pending = [(root, [[face.index(v) if v in face else 0 for v in range(size)] for face, size in sizes])]
        while pending:
            region, in_file = pending.pop()
            if region in faces:
                is_dropped, face = faces[region]
                of_law = in_file[0]
                stays = is_dropped.index(False)
                for dropped in sorted({v for v, drops in zip(of_law, is_dropped, strict=True) if drops}, reverse=True):
                    listed.append([0, dropped])
                    of_law = _without(of_law, dropped, of_law[stays])
                pending.append((face, [of_law, *in_file[1:]]))
            elif region in cuts:
                (factor, first, second, *weights), pieces = cuts[region]
                i, j = in_file[factor][first], in_file[factor][second]
                listed.append([factor, i, j, *weights])
                between = [*in_file[:factor], _without(in_file[factor], i, j), *in_file[factor + 1 :]]
                pending += reversed(list(zip(pieces, [in_file, in_file, between], strict=False)))
            else:
                listed.append(None)
        return listed


def _without(in_file: list[int], dropped: int, instead: int) -> list[int]:
    """The file's number of each vertex, once one of them has moved onto another."""
    merged = [instead if v == dropped else v for v in in_file]
    return [v - (v > dropped) for v in merged]
