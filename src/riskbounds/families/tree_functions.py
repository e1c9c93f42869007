"""Decision trees as classifiers.

A tree is an array with a row for each node, parents first. A split is (feature, threshold, offset): points at or
below the threshold go to the next row, the others ``offset`` rows down. A leaf is (−1, label, 0).
"""

from collections.abc import Sequence

import numpy as np

from riskbounds.families.base import Classifiers
from riskbounds.families.compiled import kernel
from riskbounds.support.arrays import Floats, Ints

Nodes = list[tuple[float, float, int]]


def leaf(label: bool) -> Nodes:
    return [(-1, float(label), 0)]


def split(feature: int, threshold: float, below: Nodes, above: Nodes) -> Nodes:
    return below if below == above else [(feature, threshold, len(below) + 1), *below, *above]


def route(tree: Floats, X: Floats) -> Ints:
    """The row of the leaf that each point reaches."""
    return _route(np.ascontiguousarray(tree), np.require(X, np.float64, ["C", "W"]))


@kernel
def _route(tree: Floats, X: Floats) -> Ints:
    leaves = np.zeros(len(X), np.int64)
    for i in range(len(X)):
        node = 0
        while tree[node, 0] >= 0:
            node += 1 if X[i, int(tree[node, 0])] <= tree[node, 1] else int(tree[node, 2])
        leaves[i] = node
    return leaves


def thresholds(tree: Floats) -> Floats:
    return tree[tree[:, 0] >= 0, 1]


class DecisionTrees(Classifiers):
    """Encoded as each tree's rows, one after another."""

    def __init__(self, trees: Sequence[Nodes] | Sequence[Floats]) -> None:
        self._trees = [np.array(tree, dtype=np.float64).reshape(-1, 3) for tree in trees]

    def __len__(self) -> int:
        return len(self._trees)

    def predict(self, X: Floats, k: int) -> Ints:
        return self._trees[k - 1][route(self._trees[k - 1], X), 1].astype(np.int64)

    def describe(self, k: int) -> str:
        nodes, lines, todo = self._trees[k - 1].tolist(), [], [(0, -1, "")]
        while todo:
            node, depth, condition = todo.pop()
            feature, value, offset = nodes[node]
            if condition:
                lines.append(f"{'  ' * depth}{condition}:" + (f" {value:.0f}" if feature < 0 else ""))
            if feature >= 0:
                todo.append((node + int(offset), depth + 1, "else"))
                todo.append((node + 1, depth + 1, f"if x{feature + 1:.0f} ≤ {value!r}"))
        return "\n".join(lines) or f"{nodes[0][1]:.0f} everywhere"

    def as_tree(self, k: int) -> Floats:
        return self._trees[k - 1]

    def encode(self) -> Sequence[Floats]:
        return [tree.ravel() for tree in self._trees]

    def cuts(self) -> Floats:
        return thresholds(np.concatenate(self._trees))
