"""Two ways to value both sides of every root split, for a block of draws at once.

Each gives, for a side of each split and for j = 0, 1, …, the best sum of a subtree with at most j + 1 leaves.
``signs`` has bit 0 set for a point with a positive weight in some lane, and bit 1 for a negative one. Points with
no weight at all are passed over.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from riskbounds.families.compiled import kernel
from riskbounds.families.lanes import Block, larger, load, smaller, store, zero
from riskbounds.support.arrays import Floats, Ints

Signs = NDArray[np.uint8]


@njit(nogil=True, inline="always")
def _lift(array: Block, row: int, value: Any) -> None:
    store(array, row, larger(load(array, row), value))


@kernel
def sums_below(w: Floats, ranks: Ints, orders: Ints, splits: int) -> Floats:
    """Depth 1: for weights of shape (points, draws), their sums below each split of each feature in turn."""
    out = np.empty((splits, w.shape[1]))
    split = 0
    for feature in range(len(orders)):
        running = np.zeros(w.shape[1])
        for place in range(len(w) - 1):
            point, following = orders[feature, place], orders[feature, place + 1]
            for draw in range(w.shape[1]):
                running[draw] += w[point, draw]
            if ranks[feature, point] != ranks[feature, following]:
                for draw in range(w.shape[1]):
                    out[split, draw] = running[draw]
                split += 1
    return out


@kernel
def _runs(signs: Signs, ranks: Ints, order: Ints, run: Ints) -> int:
    """Number the runs of a feature's values whose weights all have one sign. No best split lies inside one."""
    runs, seen, start = 0, 0, 0
    while start < len(order):
        stop, own = start, 0
        while stop < len(order) and ranks[order[stop]] == ranks[order[start]]:
            own, stop = own | signs[order[stop]], stop + 1
        if own and seen and own | seen == 3:
            runs, seen = runs + 1, 0
        seen |= own
        for place in range(start, stop):
            run[order[place]] = runs
        start = stop
    return runs + 1


@kernel
def sweep(
    start: Block, step: Block, signs: Signs, ranks: Ints, orders: Ints, sums: Block, tree: Block, out: Block
) -> None:
    """Depth 2 in O(p² n log n): move the root's threshold along feature a, adding each point's step as it passes.

    A lane for a lower side starts empty and gains weights; one for an upper side starts full and loses them.
    A segment tree over feature b holds their sum and its highest and lowest prefix sums, in three rows from 3j
    for node j, whose children are 4j to 4j + 3. A leaf is one row of ``sums``, and the lowest nodes have eight leaves.
    The best split on b keeps either the highest prefix, or all but the lowest.
    """
    n, nothing = len(step), zero(step)
    leaf = np.empty(n, np.int64)
    for b in range(len(ranks)):
        lowest_nodes, runs = 1, _runs(signs, ranks[b], orders[b], leaf)
        while 8 * lowest_nodes < runs:
            lowest_nodes *= 4
        split, occupied = 0, (runs + 7) >> 3
        for row in range(3, 6 * lowest_nodes):  # the nodes beyond the last run stay empty
            store(tree, row, nothing)
        for a in range(len(ranks)):
            for row in range(8 * occupied):
                store(sums, row, nothing)
            for i in range(n):
                store(sums, leaf[i], load(sums, leaf[i]) + load(start, i))
            for j in range(occupied):
                _from_leaves(tree, lowest_nodes + j, sums, 8 * j, nothing)
            level, last = lowest_nodes, lowest_nodes + occupied - 1
            while level := level // 4:
                last >>= 2
                for node in range(level, last + 1):
                    _from_children(tree, node)

            for place in range(n - 1):
                i = orders[a, place]
                if signs[i]:
                    store(sums, leaf[i], load(sums, leaf[i]) + load(step, i))
                    node = lowest_nodes + (leaf[i] >> 3)
                    _from_leaves(tree, node, sums, leaf[i] & ~7, nothing)
                    while node := node >> 2:
                        _from_children(tree, node)
                if ranks[a, i] != ranks[a, orders[a, place + 1]]:
                    store(out, 2 * split, larger(load(tree, 3), nothing))
                    _lift(out, 2 * split + 1, larger(load(tree, 4), load(tree, 3) - load(tree, 5)))
                    split += 1


@njit(nogil=True, forceinline=True)
def _from_leaves(tree: Block, node: int, sums: Block, first: int, nothing: Any) -> None:
    total = highest = lowest = nothing
    for j in range(8):
        total = total + load(sums, first + j)
        highest, lowest = larger(highest, total), smaller(lowest, total)
    _put(tree, node, total, highest, lowest)


@njit(nogil=True, forceinline=True)
def _from_children(tree: Block, node: int) -> None:
    total, highest, lowest = load(tree, 12 * node), load(tree, 12 * node + 1), load(tree, 12 * node + 2)
    for j in range(1, 4):
        child = 12 * node + 3 * j
        highest, lowest = larger(highest, total + load(tree, child + 1)), smaller(lowest, total + load(tree, child + 2))
        total = total + load(tree, child)
    _put(tree, node, total, highest, lowest)


@njit(nogil=True, forceinline=True)
def _put(tree: Block, node: int, total: Any, highest: Any, lowest: Any) -> None:
    store(tree, 3 * node, total)
    store(tree, 3 * node + 1, highest)
    store(tree, 3 * node + 2, lowest)


@kernel
def list_marks(ranks: Ints, feature: Ints, rank: Ints, marks_below: NDArray[np.bool_], count: int) -> tuple[Ints, Any]:
    """Each split *marks* one of its sides. Point i is marked by the splits ``marks[starts[i]:starts[i + 1]]``."""
    starts, marks, at = np.zeros(ranks.shape[1] + 1, np.int64), np.empty(count + 1, np.uint16), 0
    for i in range(ranks.shape[1]):
        for split in range(len(feature)):
            marks[at] = split
            at += (ranks[feature[split], i] <= rank[split]) == marks_below[split]
        starts[i + 1] = at
    return starts, marks


@njit(nogil=True, inline="always")
def _add_pairs(pairs: Block, splits: int, marks: Any, start: int, stop: int, weight: Any) -> None:
    for i in range(start, stop):
        row = np.int64(marks[np.uint64(i)]) * splits
        for j in range(i, stop):
            at = row + np.int64(marks[np.uint64(j)])
            store(pairs, at, load(pairs, at) + weight)


@kernel
def count(w: Block, signs: Signs, starts: Ints, marks: Any, pairs: Block, halves: Block, sides: Block) -> None:
    """Depth 2 or 3 from the weight that each two or three splits mark together; side 1 is the marked one.

    ``pairs[0, a, b]``, for a ≤ b, is the weight marked by both. For depth 3, ``pairs[1]`` holds the same among
    the points marked by one more split, and ``halves[a, b, 2i + j]`` the best half, under any third split, of
    the quarter on side i of a and side j of b. Only marked points are visited, so splits mark their smaller side.
    """
    splits, deep, nothing = len(sides), sides.shape[2] == 4, zero(w)
    total, triples, cursor = nothing, splits * splits, starts.copy()
    for i in range(len(w)):
        if signs[i]:
            total = total + load(w, i)
            _add_pairs(pairs[0], splits, marks, starts[i], starts[i + 1], load(w, i))

    for a in range(splits if deep else 0):
        within = pairs[1]
        for i in range(len(w)):
            if signs[i] and cursor[i] < starts[i + 1] and marks[cursor[i]] == a:
                cursor[i] += 1
                _add_pairs(within, splits, marks, cursor[i], starts[i + 1], load(w, i))
        only_a = load(pairs, a * splits + a)
        for b in range(a + 1, splits):
            ab, only_b = load(pairs, a * splits + b), load(pairs, b * splits + b)
            for c in range(b + 1, splits):
                # The eight parts, named by their sides of a, b and c.
                ac, bc = load(pairs, a * splits + c), load(pairs, b * splits + c)
                s111 = load(pairs, triples + b * splits + c)
                store(pairs, triples + b * splits + c, nothing)
                s110, s101, s011 = ab - s111, ac - s111, bc - s111
                s100, s010 = only_a - ab - s101, only_b - ab - s011
                s001 = load(pairs, c * splits + c) - ac - s011
                s000 = total - only_a - (only_b - ab) - s001
                _lift_quarters(halves, 4 * (a * splits + b), s000, s001, s010, s011, s100, s101, s110, s111)
                _lift_quarters(halves, 4 * (a * splits + c), s000, s010, s001, s011, s100, s110, s101, s111)
                _lift_quarters(halves, 4 * (b * splits + c), s000, s100, s001, s101, s010, s110, s011, s111)

    for a in range(splits):
        for b in range(splits):
            pair = min(a, b) * splits + max(a, b)
            ab, only_a, only_b = load(pairs, pair), load(pairs, a * splits + a), load(pairs, b * splits + b)
            for side in range(2):
                whole, marked = (only_a, ab) if side else (total - only_a, only_b - ab)
                one0, one1 = larger(whole - marked, nothing), larger(marked, nothing)
                row = (2 * a + side) * sides.shape[2]
                store(sides, row, larger(whole, nothing))
                _lift(sides, row + 1, one0 + one1)
                if deep:
                    at, step = (4 * pair + 2 * side, 1) if a < b else (4 * pair + side, 2)
                    two0, two1 = larger(one0, load(halves, at)), larger(one1, load(halves, at + step))
                    _lift(sides, row + 2, larger(one0 + two1, two0 + one1))
                    _lift(sides, row + 3, two0 + two1)


@njit(nogil=True, forceinline=True)
def _lift_quarters(halves: Block, row: int, p: Any, q: Any, r: Any, s: Any, t: Any, u: Any, v: Any, w: Any) -> None:
    _lift(halves, row, larger(p, q))
    _lift(halves, row + 1, larger(r, s))
    _lift(halves, row + 2, larger(t, u))
    _lift(halves, row + 3, larger(v, w))
