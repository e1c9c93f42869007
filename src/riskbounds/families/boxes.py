"""Boxes in the plane with sides along the axes, the empty set and the whole plane included. V = 4.

For each left side, the solver sweeps the right side over a segment tree.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, permutations
from math import comb

import numpy as np

from riskbounds.families import lanes
from riskbounds.families.base import Classifiers, Dimensions, Family, Solver
from riskbounds.families.capacity import Between, ModelCapacity
from riskbounds.families.compiled import kernel
from riskbounds.families.groups import Groups, cuts_around, equal_rows
from riskbounds.families.lanes import Block, larger, load, store, zero
from riskbounds.families.steps import interval_text
from riskbounds.support.arrays import Floats, Ints

_MOST_ARRANGED = 8


class Box(Classifiers):
    """(a, b] × (c, d], encoded as a, b, c, d."""

    def __init__(self, sides: Floats) -> None:
        self._sides = sides.reshape(2, 2)

    def __len__(self) -> int:
        return 1

    def predict(self, X: Floats, k: int) -> Ints:
        low, high = self._sides.T
        return np.asarray(((low < X) & (high >= X)).all(axis=1), dtype=np.int64)

    def describe(self, k: int) -> str:
        sides = [interval_text(low, high) for low, high in self._sides.tolist() if low < high]
        return f"1 on {' × '.join(sides)}, else 0" if len(sides) == 2 else "0 everywhere"

    def encode(self) -> Sequence[Floats]:
        return [self._sides.ravel()]


class BoxSolver(Solver):
    """A draw takes O(n² log n) time and O(n) space."""

    def __init__(self, family: Family, X: Floats) -> None:
        groups = equal_rows(X)
        self._x, self._y = (Groups(column) for column in X[groups.members].T)
        super().__init__(family, groups, 1, [len(self._x), len(self._y)])

    def _by_left_side(self, sums: Floats) -> Floats:
        parts = []
        for block, used in lanes.blocks(sums):
            best, tree = (lanes.zeros(block, len(self._x)), lanes.zeros(block, 8 << (len(self._y) - 1).bit_length()))
            _sweep(block, self._x.stops, self._y.index, tree, best)
            parts.append(best.T[:used])
        return np.concatenate(parts, dtype=np.float64)

    def _maxima(self, sums: Floats) -> Floats:
        return self._by_left_side(sums).max(axis=1, keepdims=True)

    def _maximizers(self, sums: Floats) -> Box:
        left, starts = int(self._by_left_side(sums[None]).argmax()), np.append(0, self._x.stops)
        rows, best, corners = np.zeros(len(self._y) + 1), 0.0, (0, 0, 0, 0)
        for right in range(left + 1, len(starts)):
            column = slice(starts[right - 1], starts[right])
            rows[self._y.index[column] + 1] += sums[column]
            prefix = np.cumsum(rows)
            rise = prefix - np.minimum.accumulate(prefix)
            if rise[top := int(rise.argmax())] > best:
                best, corners = rise[top], (left, right, int(prefix[:top].argmin()), top)
        return Box(np.append(cuts_around(self._x.values)[[*corners[:2]]], cuts_around(self._y.values)[[*corners[2:]]]))


@kernel
def _sweep(w: Block, stops: Ints, height: Ints, tree: Block, best: Block) -> None:
    """For each left side, move the right side outwards, and keep the best run of heights in a segment tree.

    The points are sorted by x, whose ties end at ``stops``. Node j has four rows from 4j: the sum of its
    heights, and the best sum of a prefix, of a suffix and of any run.
    """
    leaves, nothing = len(tree) // 8, zero(w)
    for left in range(len(stops)):
        tree.fill(0)
        found, i = nothing, stops[left - 1] if left else 0
        for right in range(left, len(stops)):
            while i < stops[right]:
                node = leaves + height[i]
                total = load(tree, 4 * node) + load(w, i)
                prefix = suffix = run = larger(total, nothing)
                while True:
                    store(tree, 4 * node, total)
                    store(tree, 4 * node + 1, prefix)
                    store(tree, 4 * node + 2, suffix)
                    store(tree, 4 * node + 3, run)
                    if node == 1:
                        break
                    node >>= 1
                    a, b = 8 * node, 8 * node + 4
                    total = load(tree, a) + load(tree, b)
                    prefix = larger(load(tree, a + 1), load(tree, a) + load(tree, b + 1))
                    suffix = larger(load(tree, b + 2), load(tree, b) + load(tree, a + 2))
                    run = larger(larger(load(tree, a + 3), load(tree, b + 3)), load(tree, a + 2) + load(tree, b + 1))
                i += 1
            found = larger(found, load(tree, 7))
        store(best, left, found)


@lru_cache(maxsize=64)
def _growth(m: int) -> Between:
    """A labelling is known by the points that span its least box: up to two, three that are not monotone, or four of
    which each is outermost in one direction. Ties gain nothing, so a few points are tried in every order of heights.

    For more, some order does as well as a random one, in which 2/3 of the triples and 1/6 of the quadruples count.
    """
    small = 1 + m + comb(m, 2)
    if m > _MOST_ARRANGED:
        return small + (4 * comb(m, 3) + comb(m, 4) + 5) // 6, np.inf
    heights = np.array(list(permutations(range(m))), np.int8).T
    a, b, c = heights[np.array(list(combinations(range(m), 3))).T]
    triples = ((a < b) != (b < c)).sum(axis=0)
    a, b, c, d = heights[np.array(list(combinations(range(m), 4))).T]
    quadruples = (((b < a) != (c < a)) & ((b < d) != (c < d))).sum(axis=0)
    return (count := small + int((triples + quadruples).max())), count


class Boxes(Family):
    name = "boxes"
    has_constants = True
    features = 2
    side_by_side = lanes.MOST

    def dimensions(self, models: int, features: int) -> Dimensions:
        return Dimensions.of([4])

    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        return ModelCapacity((4, 4), (np.inf, np.inf), _growth)

    def work(self, points: int, levels: Sequence[int]) -> float:
        return float(points) * levels[0] * np.log2(2 * levels[1])

    def decode(self, numbers: Sequence[Floats]) -> Box:
        return Box(numbers[0])

    def _solver(self, X: Floats, models: int | None) -> BoxSolver:
        return BoxSolver(self, X)
