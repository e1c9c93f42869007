"""The cuts that a search has made, which are the evidence of a proof."""

from typing import Any

from riskbounds.support.arrays import Ints

Cut = list[int]
"""Two vertices of a region, and the whole weight of each in the new vertex."""


class Tree:
    """A region is known by its last step. ``roots`` has that of each face that the search began with."""

    def __init__(self, m: int, roots: dict[tuple[int, ...], int], is_open: bool) -> None:
        self._m = m
        self._roots = roots
        self._is_open = is_open
        self._batches: list[tuple[Ints, Ints, Ints]] = []

    def add(self, regions: Ints, cuts: Ints, pieces: Ints) -> None:
        """``pieces`` has the first piece of each region, then the second of each, and so on."""
        self._batches.append((regions, cuts, pieces))

    def as_cover(self) -> dict[str, Any]:
        """In the form of a proof file."""
        cut_regions: dict[int, tuple[Cut, list[int]]] = {}
        for regions, cuts, pieces in self._batches:
            by_region = pieces.reshape(-1, len(regions)).T
            cut_regions.update(zip(regions.tolist(), zip(cuts.tolist(), by_region.tolist(), strict=True), strict=True))
        trees = {" ".join(map(str, face)): self._listed(face, cut_regions) for face in self._roots}
        return {"open": self._is_open, "trees": trees}

    def _listed(self, face: tuple[int, ...], cut_regions: dict[int, tuple[Cut, list[int]]]) -> list[Cut | None]:
        """Each region and then its pieces. The search repeats a vertex on a face, and the file has it once."""
        listed: list[Cut | None] = []
        pending = [(self._roots[face], [face.index(j) if j in face else 0 for j in range(self._m)])]
        while pending:
            region, vertex_of = pending.pop()
            if region not in cut_regions:
                listed.append(None)
                continue
            (first, second, *weights), pieces = cut_regions[region]
            i, j = vertex_of[first], vertex_of[second]
            listed.append([i, j, *weights])
            merged = [j if v == i else v for v in vertex_of]
            between = [v - (v > i) for v in merged]
            pending += reversed(list(zip(pieces, [vertex_of, vertex_of, between], strict=False)))
        return listed
