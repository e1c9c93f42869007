"""Decision trees with at most k leaves and a bounded depth, k = 1, …, 2^depth, each split on one feature."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import count, product
from math import comb, prod
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from riskbounds.families import lanes
from riskbounds.families.base import Dimensions, Family, Solver
from riskbounds.families.capacity import Between, ModelCapacity, with_few_changes
from riskbounds.families.groups import Groups, cuts_around, equal_rows, midpoints, saturated
from riskbounds.families.labellings import FEW_POINTS, few_labellings
from riskbounds.families.ordering import count_below
from riskbounds.families.tree_functions import DecisionTrees, Nodes, leaf, split
from riskbounds.families.tree_search import MOST_COUNTED, TreeSearch, cheapest, join
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.options import Integer


class TreeSolver(Solver):
    """With p features and S splits, a draw takes O(pn) time at depth 1.

    Depth 2 takes the less of O(p² n log n) and O(S² n), and depth 3 at most O(S³ n). Any level may instead cost up
    to 2S times the one before, and usually far less. Space is O(pn), or O(Sn + S²) where the S³ or S² applies.
    From about 65,000 points, sums of signs need 32 bits, which halves the lanes and so doubles the time.
    """

    def __init__(self, family: "Trees", X: Floats) -> None:
        self._cuts = family.frozen
        if self._cuts:
            if len(self._cuts) != X.shape[1]:
                raise ValueError(f"X has {X.shape[1]} features, but the bins were fixed on {len(self._cuts)}")
            X = np.column_stack([count_below(*pair) for pair in zip(self._cuts, X.T, strict=True)])
        groups = equal_rows(X)
        self._X = X[groups.members]
        self._search = TreeSearch([Groups(column) for column in self._X.T.copy()])
        self._depth = family.useful_depth(len(groups), self._search.levels)
        self._prepared: dict[tuple[bytes, int], Floats] = {}
        """The table of the root's splits, by the weights and the depth."""
        super().__init__(family, groups, 2**family.max_depth, self._search.levels)

    @staticmethod
    def share_roots(problems: list[tuple["TreeSolver", Floats]]) -> None:
        """Value the root's splits for all at once, on the union of their points, if that takes fewer steps.

        One fit uses one lane. Samples from a table have the same few points, and so can fill the others.
        """
        solvers = [solver for solver, _ in problems]
        X = np.concatenate([solver._X for solver in solvers])
        union = equal_rows(X)
        search = TreeSearch([Groups(column) for column in X[union.members].T.copy()])
        sums, w = [solver.groups.sums(own[None])[0] for solver, own in problems], np.zeros((len(solvers), len(union)))
        w[np.repeat(np.arange(len(sums)), list(map(len, sums))), union.index] = np.concatenate(sums)
        splits = [search.like(solver._search) for solver in solvers]
        for depth in range(2, min(solver._depth for solver in solvers) + 1):
            steps, method = cheapest(len(union), search.levels, depth)
            alone, methods = zip(*(cheapest(len(one._X), one._search.levels, depth) for one in solvers), strict=True)
            if "bound" not in (method, *methods) and steps * -(-2 * len(w) // lanes.MOST) < sum(alone):
                tables = (lane for block in lanes.blocks(w) for lane in np.moveaxis(search.sides(*block, depth), -1, 0))
                for solver, own, rows, table in zip(solvers, sums, splits, tables, strict=True):
                    solver._prepared[own.tobytes(), depth] = table[rows].astype(np.float64)

    def _maxima(self, sums: Floats) -> Floats:
        return saturated(self._search.values(sums, self._depth), self.models)

    def _maximizers(self, sums: Floats) -> DecisionTrees:
        @cache
        def roots(inside: bytes, depth: int) -> tuple[Floats, Ints, Floats]:
            """For 2, 3, … leaves: the best sum, its root split, and that split's row of the table."""
            w = sums * np.frombuffer(inside, bool)
            if (sides := self._prepared.pop((w.tobytes(), depth), None)) is None:
                sides = self._search.sides(*next(lanes.blocks(w[None])), depth)[..., 0]
            joined = join(sides[:, 0], sides[:, 1])
            return joined.max(axis=0), joined.argmax(axis=0), sides[joined.argmax(axis=0)]

        def grow(inside: NDArray[np.bool_], depth: int, leaves: int, parent: bool) -> Nodes:
            """The best subtree, with as few leaves as it needs. A leaf with no preference follows its parent."""
            total, depth = sums[inside].sum(), min(depth, leaves - 1)
            label = bool(total > 0) if total else parent
            if not depth:
                return leaf(label)
            values, splits, sides = roots(inside.tobytes(), depth)
            if values[best := int(values[: leaves - 1].argmax())] <= max(total, 0):
                return leaf(label)
            below, above = (inside & self._search.below(splits[best]), inside & ~self._search.below(splits[best]))
            if not below.any() or not above.any():  # only rounding can have favoured this split
                return grow(inside, depth - 1, best + 1, label)
            lower, upper = sides[best]
            shares = range(max(0, best + 1 - len(upper)), min(best + 1, len(lower)))
            share = max(shares, key=lambda j: lower[j] + upper[best - j])
            feature = int(self._search.feature[splits[best]])
            subtrees = (grow(below, depth - 1, share + 1, label), grow(above, depth - 1, best - share + 1, label))
            return split(feature, self._threshold(feature, below, above), *subtrees)

        everything = np.ones(len(sums), bool)
        return DecisionTrees([grow(everything, self._depth, k, False) for k in range(1, self.models + 1)])

    def _threshold(self, feature: int, below: NDArray[np.bool_], above: NDArray[np.bool_]) -> float:
        """Midway between the node's own points, or the middle one of the bins' edges that are there."""
        low, high = self._X[below, feature].max(), self._X[above, feature].min()
        return float(self._cuts[feature][(low + high - 1) // 2] if self._cuts else midpoints(low, high))


@cache
def _shapes(depth: int) -> Floats:
    """By their number of leaves, the number of binary trees of at most this depth."""
    shapes = np.array([0.0, 1.0])
    for _ in range(depth):
        shapes = np.convolve(shapes, shapes)
        shapes[1] = 1
    return shapes


def _dimension_of_stumps(features: int) -> int:
    return next(d for d in count(2) if comb(d, d // 2) > 2 * features) - 1


def _capacity_of_all_thresholds(k: int, features: int) -> ModelCapacity:
    """Splits on one feature keep k/2 stumps apart, so that their shattered sets add up.

    Each feature lets a stump take two sets of j points, for 0 < j < m. These are all distinct for up to m/2 features,
    if each orders the points of a circle by their distance from a place of its own.
    """

    def growth(m: int) -> Between:
        low = max(with_few_changes(m, k - 1), 2 + 2 * min(features, m // 2) * (m - 1))
        return low, 2 + 2 * features * (m - 1) if k == 2 else np.inf

    return ModelCapacity((k // 2 * _dimension_of_stumps(features) + k % 2, np.inf), (np.inf, np.inf), growth)


class Trees(Family):
    """Without ``bins`` every threshold is allowed. With them, binding fixes the edges of each feature's bins."""

    name = "trees"
    has_constants = True
    side_by_side = lanes.MOST

    max_depth: Annotated[Integer, Field(ge=0, le=10)] = 2
    bins: Annotated[Integer, Field(ge=2)] | None = None

    def models(self, distinct: int) -> int:
        return 2**self.max_depth

    def first(self, k: int) -> Self:
        return self.model_copy(update={"max_depth": min(self.max_depth, k - 1)})

    def useful_depth(self, points: int, levels: Sequence[int]) -> int:
        return min(self.max_depth, points - 1, sum(levels) - len(levels))

    def dimensions(self, models: int, features: int) -> Dimensions:
        """Exact for constants, on the line, and for stumps (Leboeuf, LeBlanc and Marchand, 2020).

        Otherwise count: on d points, trees with j leaves give at most shapes · splitsʲ⁻¹ · 2ʲ labellings.
        """
        k = np.arange(1, models + 1)
        if features == 1:
            return Dimensions.of(np.minimum(k, self.bins or np.inf), (k == 1) | (self.bins is None))

        def too_many(d: int, leaves: int) -> bool:
            if leaves == 2:
                return d > _dimension_of_stumps(features)
            j, splits = k[:leaves], features * (min(d, self.bins or d) - 1)
            return bool(np.logaddexp2.reduce(self._log2_trees(j, splits)) < d - 1e-6)

        values = [1]
        for leaves in k[1:].tolist():
            sizes = range(2, 64 * leaves)
            values.append(sizes[bisect_left(sizes, True, key=partial(too_many, leaves=leaves))] - 1)
        cells = min(self.bins**features, 2**53) if self.bins else np.inf
        return Dimensions.of(np.minimum(values, cells), k <= (1 if self.bins else 2))

    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        """On one feature, k leaves give the labellings with fewer than k changes."""
        levels = [len(cuts) + 1 for cuts in self.frozen] if self.bins else [np.inf] * X.shape[1]
        widest: Any = max(levels)
        if k == 1 or sum(size > 1 for size in levels) <= 1:
            size = with_few_changes(widest, k - 1) if self.bins else np.inf if k > 1 else 2
            return ModelCapacity.exactly(min(k, widest), size, lambda m: with_few_changes(min(m, widest), k - 1))
        return self._binned_capacity(k) if self.bins else _capacity_of_all_thresholds(k, len(levels))

    def _binned_capacity(self, k: int) -> ModelCapacity:
        """The leaves of any one tree are shattered, and each split gives two stumps of its own."""
        values = [np.append(cuts, np.finfo(float).max) for cuts in self.frozen]
        levels = list(map(len, values))
        leaves = min(k, max(*levels, 2 ** sum(size.bit_length() - 1 for size in levels)))
        stumps, few = 2 + 2 * (sum(levels) - len(levels)), prod(levels) <= FEW_POINTS
        return ModelCapacity(
            (leaves, np.inf),
            (max(stumps, 2**leaves), stumps if k == 2 else np.inf),
            lambda m: (with_few_changes(min(m, max(levels)), k - 1), np.inf),
            lambda: few_labellings(self, np.array(list(product(*values))), k) if few else None,
        )

    @property
    def countable(self) -> bool:
        return self.bins is not None

    def log_sizes(self, models: int, features: int) -> Floats:
        """With j leaves there are at most shapes · splitsʲ⁻¹ · 2ʲ trees."""
        j, splits = np.arange(1, models + 1), max(1, sum(map(len, self.frozen)))
        return np.logaddexp.accumulate(self._log2_trees(j, splits) * np.log(2))

    def _log2_trees(self, leaves: Ints, splits: int) -> Floats:
        return np.log2(_shapes(self.max_depth)[leaves]) + (leaves - 1) * np.log2(splits) + leaves

    def cuts(self) -> Floats:
        return self.frozen[0] if self._frozen else np.empty(0)

    def encoded_size(self, points: int, features: int) -> int:
        return 3 * 4**self.max_depth

    def decode(self, numbers: Sequence[Floats]) -> DecisionTrees:
        return DecisionTrees(numbers)

    @property
    def unbound(self) -> bool:
        return self.bins is not None and self._frozen is None

    def _learn(self, X: Floats, y: Ints | None) -> list[Floats]:
        """Edges between distinct values, as near to equal counts as ties allow."""
        edges, bins = [], self.bins or len(X)
        for column in map(Groups, X.T):
            cuts, below = cuts_around(column.values)[1:-1], column.stops[:-1]
            if len(column) > bins:
                wanted = np.arange(1, bins) * len(X) / bins
                cuts = cuts[np.unique(np.searchsorted((below[:-1] + below[1:]) / 2, wanted))]
            edges.append(cuts)
        return edges

    def work(self, points: int, levels: Sequence[int]) -> float:
        binned = [min(size, self.bins or size) for size in levels]
        points = int(min(points, 2 ** min(62, np.log2(binned).sum()) + 0.5))
        return cheapest(points, binned, self.useful_depth(points, binned))[0]

    def space(self, points: int, levels: Sequence[int]) -> float:
        splits = sum(min(size, self.bins or size) - 1 for size in levels)
        counted = splits if splits <= MOST_COUNTED and self.max_depth > 1 else 0
        return (200 + 50 * 2**self.max_depth) * splits + 200 * counted**2 + points * counted

    def cheaper(self, points: int, levels: Sequence[int], steps: float) -> str:
        changes = [{"bins": bins} for bins in (256, 128, 64, 32, 16, 8, 4, 2) if bins < (self.bins or np.inf)]
        changes += [{"max_depth": depth} for depth in range(self.max_depth - 1, -1, -1)]
        ways = dict(
            pair
            for change in reversed(changes)
            if self.model_copy(update=change).work(points, levels) <= steps
            for pair in change.items()
        )
        return " or ".join(f"{key}={ways[key]}" for key in sorted(ways)) or "fewer points"

    def prepare(self, problems: Iterable[tuple[Any, Floats]]) -> None:
        if self.max_depth > 1:
            TreeSolver.share_roots(list(problems))

    def _solver(self, X: Floats, models: int | None) -> TreeSolver:
        return TreeSolver(self, X)
