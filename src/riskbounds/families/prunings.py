"""The subtrees with at most k leaves of one fixed tree, with any labels on their leaves.

The solver is a knapsack from the leaves up.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Annotated

import numpy as np
from flint import fmpz_poly
from numpy.typing import ArrayLike
from pydantic import Field

from riskbounds.families.base import Dimensions, Family, Solver
from riskbounds.families.capacity import ModelCapacity
from riskbounds.families.compiled import kernel
from riskbounds.families.groups import Groups, saturated
from riskbounds.families.growing import grow
from riskbounds.families.labellings import FEW_POINTS, few_labellings
from riskbounds.families.tree_functions import DecisionTrees, route, thresholds
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.lazy import cached_property
from riskbounds.support.options import Count


class Subtrees(DecisionTrees):
    """The best subtrees as ``_prune`` left them. They are written out only when asked for, which weighing is not."""

    def __init__(self, whole: Floats, sizes: Ints, totals: Floats, shares: Ints, starts: Ints) -> None:
        self._whole, self._sizes, self._solution = whole, sizes, (totals, shares, starts)

    def __len__(self) -> int:
        return len(self._sizes)

    @cached_property
    def _trees(self) -> list[Floats]:  # type: ignore[override]
        return [_subtree(self._whole, leaves, *self._solution)[0] for leaves in self._sizes]

    def predict(self, X: Floats, k: int) -> Ints:
        tree = _subtree(self._whole, self._sizes[k - 1], *self._solution)[0]
        return tree[route(tree, X), 1].astype(np.int64)

    def weigh(self, X: Floats, w: Floats) -> Floats:
        return _weigh(
            self._whole, self._sizes, *self._solution, np.bincount(route(self._whole, X), w, len(self._whole))
        )


class PruningSolver(Solver):
    """Once the points are in their leaves, a draw takes O(n + K²) time for all K models, and O(n + K · depth) space."""

    def __init__(self, family: "Prunings", X: Floats) -> None:
        nodes, (features,) = family.frozen
        if X.shape[1] != features:
            raise ValueError(f"X has {X.shape[1]} features, but the tree was grown on {features:.0f}")
        self._tree = nodes.reshape(-1, 3)
        super().__init__(family, Groups(route(self._tree, X)), family.max_leaves)
        self._offsets = self._tree[:, 2].astype(np.int64)
        self._starts = _starts(self._offsets)

    def _solve(self, sums: Floats) -> tuple[Floats, Floats, Ints]:
        totals = np.zeros((len(sums), len(self._tree)))
        totals[:, self.groups.values] = sums
        values, shares = _prune(totals, self._offsets, self._starts)
        return saturated(values, self.models), totals, shares

    def _maxima(self, sums: Floats) -> Floats:
        return self._solve(sums)[0]

    def _maximizers(self, sums: Floats) -> Subtrees:
        (values,), (totals,), shares = self._solve(sums[None])
        sizes = np.arange(1, self.models + 1)
        sizes[1:] *= values[1:] > values[:-1]
        return Subtrees(self._tree, np.maximum.accumulate(sizes), totals, shares, self._starts)


@kernel
def _starts(offsets: Ints) -> Ints:
    """Where each node's entries start in a list with one for every leaf under every node."""
    leaves, starts = np.ones(len(offsets), np.int64), np.zeros(len(offsets) + 1, np.int64)
    for node in range(len(offsets) - 1, -1, -1):
        if offsets[node]:
            leaves[node] = leaves[node + 1] + leaves[node + offsets[node]]
    for node in range(len(offsets)):
        starts[node + 1] = starts[node] + leaves[node]
    return starts


@kernel
def _subtree(whole: Floats, leaves: int, totals: Floats, shares: Ints, starts: Ints) -> tuple[Floats, Ints]:
    """The best subtree with so many leaves, and its nodes' rows in the whole. A tied leaf follows its parent."""
    tree, rows, todo = np.zeros((2 * leaves - 1, 3)), np.empty(2 * leaves - 1, np.int64), [(0, leaves, False)]
    for at in range(len(tree)):
        node, leaves, label = todo.pop()
        label = totals[node] > 0 if totals[node] else label
        rows[at], below = node, shares[starts[node] + leaves - 1]
        if below:
            tree[at, 0], tree[at, 1], tree[at, 2] = whole[node, 0], whole[node, 1], 2 * below
            todo.append((node + int(whole[node, 2]), leaves - below, label))
            todo.append((node + 1, below, label))
        else:
            tree[at, 0], tree[at, 1] = -1, label
    return tree, rows


@kernel
def _weigh(whole: Floats, sizes: Ints, totals: Floats, shares: Ints, starts: Ints, w: Floats) -> Floats:
    """``w`` has the weight in each leaf of the whole tree, and gains those of the inner nodes."""
    for node in range(len(whole) - 1, -1, -1):
        if whole[node, 2]:
            w[node] = w[node + 1] + w[node + int(whole[node, 2])]
    out = np.zeros(len(sizes))
    for k in range(len(sizes)):
        if k and sizes[k] == sizes[k - 1]:
            out[k] = out[k - 1]
            continue
        tree, rows = _subtree(whole, sizes[k], totals, shares, starts)
        for at in range(len(rows)):
            if tree[at, 0] < 0 and tree[at, 1]:
                out[k] += w[rows[at]]
    return out


@kernel
def _prune(totals: Floats, offsets: Ints, starts: Ints) -> tuple[Floats, Ints]:
    """A knapsack from the leaves up, which also fills in the totals of the inner nodes.

    ``best[starts[node] + j]`` is the best sum with j + 1 leaves under the node. Returns the root's for each draw,
    and for the last draw how many of those leaves lie on the lower side.
    """
    out, best, shares = (np.empty((len(totals), starts[1])), np.empty(starts[-1]), np.zeros(starts[-1], np.int64))
    for draw in range(len(totals)):
        for node in range(len(offsets) - 1, -1, -1):
            at, lower, upper = starts[node], node + 1, node + offsets[node]
            if offsets[node]:
                totals[draw, node] = totals[draw, lower] + totals[draw, upper]
                best[at : starts[node + 1]].fill(-np.inf)
                for i in range(starts[lower + 1] - starts[lower]):
                    for j in range(starts[upper + 1] - starts[upper]):
                        value = best[starts[lower] + i] + best[starts[upper] + j]
                        if value > best[at + i + j + 1]:
                            best[at + i + j + 1], shares[at + i + j + 1] = value, i + 1
            best[at] = max(totals[draw, node], 0.0)
        for j in range(starts[1]):
            out[draw, j] = best[j]
    return out, shares


@lru_cache(maxsize=16)
def _sizes(offsets: tuple[int, ...]) -> list[int]:
    """The number of functions with at most 1, 2, … leaves.

    Each function has one least subtree, in which no two sister leaves have the same label. The coefficient of xʲ in a
    node's polynomial counts those with j leaves.
    """
    x, counts = fmpz_poly([0, 1]), dict[int, fmpz_poly]()
    for node, offset in reversed(list(enumerate(offsets))):
        counts[node] = 2 * x + (counts.pop(node + 1) * counts.pop(node + offset) - 2 * x * x if offset else 0)
    return list(accumulate(map(int, counts[0].coeffs()[1:])))


class Prunings(Family):
    """Binding grows the tree, best split first by entropy, until it has ``max_leaves`` or is pure."""

    name = "prunings"
    has_constants = True

    max_leaves: Annotated[Count, Field(le=4096)] = 64
    lookahead: bool = False
    """Whether a split is judged together with the best split below it on each side, in up to a million cells."""

    @property
    def tree(self) -> Floats:
        return self.frozen[0].reshape(-1, 3)

    def models(self, distinct: int) -> int:
        return self.max_leaves

    def dimensions(self, models: int, features: int) -> Dimensions:
        """A subtree's k leaves are shattered, and M subtrees give at most M · 2ᵏ functions, with M ≤ 4ᵏ⁻¹."""
        log_sizes, k = self.log_sizes(models, features), np.minimum(np.arange(1, models + 1), len(self.tree) // 2 + 1)
        values = np.minimum(np.floor(log_sizes / np.log(2) + 1e-9), k[-1])
        return Dimensions.of(values, values == k)

    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        """V is the number of leaves. More points are not shattered: where two of them part last, give them different
        labels, and each point needs a leaf of its own.
        """
        sizes = _sizes(tuple(self.tree[:, 2].astype(int).tolist()))
        leaves, size = min(k, len(sizes)), sizes[min(k, len(sizes)) - 1]
        return ModelCapacity(
            (leaves, leaves),
            (size, size),
            lambda m: (size if m >= len(sizes) else 1, size),
            lambda: few_labellings(self, self._leaf_points(), k) if len(sizes) <= FEW_POINTS else None,
        )

    def _leaf_points(self) -> Floats:
        """The lowest corner of each leaf."""
        corners = np.full((len(tree := self.tree), int(self.frozen[1][0])), np.finfo(float).min)
        for node, (feature, threshold, offset) in enumerate(tree.tolist()):
            if offset:
                corners[[node + 1, node + int(offset)]] = corners[node]
                corners[node + int(offset), int(feature)] = np.nextafter(threshold, np.inf)
        return corners[tree[:, 2] == 0]

    def log_sizes(self, models: int, features: int) -> Floats:
        """Every function with fewer leaves is also one of some subtree with k, as long as there is one."""
        if self.unbound:
            raise ValueError("the dimensions of prunings depend on the tree: call bind(X, y) first")
        counts: dict[int, Floats] = {}
        for node, (_, _, offset) in reversed(list(enumerate(self.tree.tolist()))):
            joined = np.convolve(counts.pop(node + 1), counts.pop(node + int(offset))) if offset else np.empty(0)
            counts[node] = np.minimum(np.append(1.0, joined), 1e150)
        k = np.arange(1, len(counts[0]) + 1)
        bits = np.where(np.maximum.accumulate(counts[0]) < 1e150, np.log2(counts[0]), 2 * k - 2)
        return saturated(((k + bits) * np.log(2))[None], models)[0]

    @property
    def countable(self) -> bool:
        return True

    def cuts(self) -> Floats:
        return thresholds(self.tree)

    def encoded_size(self, points: int, features: int) -> int:
        return 3 * self.max_leaves**2

    def decode(self, numbers: Sequence[Floats]) -> DecisionTrees:
        return DecisionTrees(numbers)

    @property
    def unbound(self) -> bool:
        return self._frozen is None

    def _learn(self, X: Floats, y: Ints | None) -> list[ArrayLike]:
        if y is None:
            raise ValueError("prunings need a tree grown on separate rows: use family.bind(X, y) first")
        return [grow(X, y, self.max_leaves, self.lookahead).ravel(), [X.shape[1]]]

    def _solver(self, X: Floats, models: int | None) -> PruningSolver:
        return PruningSolver(self, X)
