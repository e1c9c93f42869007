"""Optimal trees on ranked points, for every number of leaves at once.

A tree is a root split and a subtree on each side, so all depths come down to one table: the best sum on each side
of each split, by leaves. Depth 1 is a cumulative sum. The kernels give depth 2, and depth 3 when splits are few.
Beyond that, a side's subtree is the same problem one level lower, with the other side's weights set to zero.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskbounds.families import lanes, tree_kernels
from riskbounds.families.groups import Groups
from riskbounds.support.arrays import Floats, Ints

Table = NDArray[Any]

MOST_COUNTED = 1200  # splits; counting holds six rows of lanes for each two


def cheapest(points: int, levels: Sequence[int], depth: int) -> tuple[float, str]:
    """The steps that one block of draws takes if no bound helps, and the method that needs fewest."""
    features, splits = len(levels), float(sum(levels) - len(levels))
    if depth <= 1:
        return float(points) * features, "cumulate"
    ways = []
    if depth == 2:
        ways.append((2.0 * features * points * sum(np.log2(2 * np.array(levels))), "sweep"))
    else:
        ways.append((2 * splits * cheapest(points, levels, depth - 1)[0], "bound"))
    if depth <= 3 and splits <= MOST_COUNTED:
        marks = sum(size**2 // 4 / size for size in levels)
        ways.append(((points * marks**depth + 20 * splits**depth) / (2 if depth == 2 else 6), "count"))
    return min(ways)


def join(below: Table, above: Table) -> Table:
    """From both sides' best sums, with a column for each number of leaves, to the whole's for 2, 3, … leaves."""
    half = below.shape[-1]
    joined = np.full((2 * half - 1, len(below)), -np.inf)
    for i, j in np.ndindex(half, half):
        np.maximum(joined[i + j], below[:, i] + above[:, j], out=joined[i + j])
    return joined.T


class TreeSearch:
    """Split s sends below it the points whose rank in ``feature[s]`` is at most ``rank[s]``."""

    def __init__(self, columns: Sequence[Groups]) -> None:
        self.levels, self._columns = [len(column) for column in columns], columns
        self.ranks = np.array([column.index for column in columns])
        self._first = np.cumsum([0, *self.levels]) - np.arange(len(columns) + 1)
        self.feature = np.repeat(np.arange(len(columns)), np.diff(self._first))
        self.rank = np.arange(len(self.feature)) - self._first[self.feature]

    def below(self, splits: Ints | int) -> NDArray[np.bool_]:
        return self.ranks[self.feature[splits]] <= self.rank[splits, None]

    def like(self, other: "TreeSearch") -> Ints:
        """For each split of a search on some of these points, one of ours that parts those points in the same way."""
        pairs = zip(self._first[:-1], self._columns, other._columns, strict=True)
        return np.concatenate([first + ours.values.searchsorted(theirs.values[:-1]) for first, ours, theirs in pairs])

    def values(self, w: Floats, depth: int) -> Floats:
        """From weights of shape (draws, points) to the best sums, of shape (draws, 2^depth)."""
        out = np.repeat(np.maximum(w.sum(axis=1, keepdims=True), 0), 2**depth, axis=1)
        if depth and len(self.feature):
            done = 0
            for block, used in lanes.blocks(w):
                sides = self.sides(block, used, depth)
                for i, j in np.ndindex(sides.shape[2], sides.shape[2]):
                    best = (sides[:, 0, i] + sides[:, 1, j]).max(axis=0)
                    np.maximum(out[done : done + used, i + j + 1], best, out=out[done : done + used, i + j + 1])
                done += used
        return np.maximum.accumulate(out, axis=1)

    def sides(self, block: Table, used: int, depth: int) -> Table:
        """The table, of shape (splits, 2, 2^(depth − 1), used). A split that cannot win may be left at 0."""
        method = cheapest(len(block), self.levels, depth)[1]
        if method == "cumulate":
            below = self._sums_below(block[:, :used])
            return np.maximum(np.stack([below, block[:, :used].sum(axis=0) - below], axis=1), 0)[:, :, None]
        if method == "bound":
            return np.stack([self._bound(w.astype(np.float64), depth) for w in block.T[:used]], axis=-1)
        signs = np.asarray((block > 0).any(axis=1) + np.uint8(2) * (block < 0).any(axis=1))
        return self._sweep(block, used, signs) if method == "sweep" else self._count(block, signs, depth)[..., :used]

    def _sweep(self, block: Table, used: int, signs: Table) -> Table:
        """Each draw takes two lanes, one for either side."""
        half = block.shape[1] // 2
        parts: list[Table] = []
        space = [lanes.zeros(block, rows * max(2, *self.levels)) for rows in (4, 3)]
        for w in np.hsplit(block, 2)[: -(-used // half)]:
            out = lanes.zeros(block, len(self.feature), 2)
            tree_kernels.sweep(np.hstack([0 * w, w]), np.hstack([w, -w]), signs, self.ranks, self._orders, *space, out)
            parts.append(out.reshape(-1, 2, 2, half).T[: used - half * len(parts)].copy())  # splits now contiguous
        return np.concatenate(parts).transpose(3, 1, 2, 0)

    def _count(self, block: Table, signs: Table, depth: int) -> Table:
        splits, (marks_below, starts, marks) = len(self.feature), self._marks
        pairs, halves = (lanes.zeros(block, copies, splits, splits) for copies in (depth - 1, 4 * (depth - 2)))
        sides = lanes.zeros(block, splits, 2, 2 ** (depth - 1))
        tree_kernels.count(block, signs, starts, marks, pairs, halves, sides)
        sides[marks_below] = sides[marks_below, ::-1]
        return sides

    def _bound(self, w: Floats, depth: int) -> Floats:
        """Bisect each feature's splits, dropping the ranges in which no root can beat the best trees so far.

        A side's *shortfall*, its best sum less its positive weight, can only worsen as the side grows. So in a
        range of splits, the lower side does no better than at the split before it, the upper than at the one after.
        """
        half, positive = 2 ** (depth - 1), np.maximum(w, 0)
        sides, gain_below = np.zeros((len(self.feature), 2, half)), self._sums_below(positive)
        best = np.full(2 * half - 1, max(w.sum(), 0) - positive.sum())
        start, stop = self._first[:-1], self._first[1:]
        before = after = np.zeros((len(start), half))
        while (open_ := (start < stop) & (join(before, after) > best).any(axis=1)).any():
            start, stop, before, after = start[open_], stop[open_], before[open_], after[open_]
            middle = (start + stop) // 2
            for at in range(0, len(middle), lanes.MOST):
                splits = np.sort(middle)[at : at + lanes.MOST]
                for side, mask in enumerate([self.below(splits), ~self.below(splits)]):
                    sides[splits, side] = self.values(w * mask, depth - 1)
            lower = sides[middle, 0] - gain_below[middle, None]
            upper = sides[middle, 1] - (positive.sum() - gain_below[middle, None])
            best = np.maximum(best, join(lower, upper).max(axis=0))
            start, stop = np.append(start, middle + 1), np.append(middle, stop)
            before, after = np.concatenate([before, lower]), np.concatenate([upper, after])
        return sides

    def _sums_below(self, w: Table) -> Table:
        """For weights of shape (points, …), their sums below each split. A float holds any sum of integer lanes."""
        rows = np.array(w, np.float64, order="C").reshape(len(w), -1)
        sums = tree_kernels.sums_below(rows, self.ranks, self._orders, len(self.feature))
        return sums.reshape(len(sums), *w.shape[1:])

    @cached_property
    def _orders(self) -> Ints:
        return np.array([column.order for column in self._columns])

    @cached_property
    def _marks(self) -> tuple[NDArray[np.bool_], Ints, Table]:
        below = np.concatenate([column.stops[:-1] for column in self._columns])
        above = self.ranks.shape[1] - below
        count = np.minimum(below, above).sum()
        return below < above, *tree_kernels.list_marks(self.ranks, self.feature, self.rank, below < above, count)
