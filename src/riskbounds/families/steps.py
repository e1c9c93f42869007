"""Step functions on the line, each given by its ends: 1 on (e₁, e₂] ∪ (e₃, e₄] ∪ …, and 0 elsewhere."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from riskbounds.families.base import Classifiers
from riskbounds.families.compiled import kernel
from riskbounds.families.ordering import argsort
from riskbounds.families.tree_functions import Nodes, leaf, split
from riskbounds.support.arrays import Floats, Ints


class Steps(Classifiers):
    def __init__(self, numbers: Sequence[Floats] | Floats) -> None:
        self._numbers = numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def ends(self, k: int) -> Floats:
        return self._numbers[k - 1]

    def predict(self, X: Floats, k: int) -> Ints:
        return np.searchsorted(self.ends(k), X[:, 0]) % 2

    def weigh(self, X: Floats, w: Floats) -> Floats:
        order = argsort(X[:, 0])
        x, w = X[order, 0], w[order]
        return np.array([_weight_inside(self.ends(k), x, w) for k in range(1, len(self) + 1)])

    def describe(self, k: int) -> str:
        pieces = [interval_text(low, high) for low, high in self.ends(k).reshape(-1, 2).tolist()]
        return f"1 on {' ∪ '.join(pieces)}, else 0" if pieces else "0 everywhere"

    def as_tree(self, k: int) -> Floats:
        ends = self.ends(k)
        inner = ends[np.isfinite(ends)].tolist()

        def between(low: int, high: int) -> Nodes:
            if (middle := (low + high) // 2) == high:
                return leaf(bool((low + (ends == -np.inf).sum()) % 2))
            return split(0, inner[middle], between(low, middle), between(middle + 1, high))

        return np.array(between(0, len(inner)), dtype=np.float64)

    def encode(self) -> Sequence[Floats]:
        return self._numbers  # type: ignore[return-value]

    def cuts(self) -> Floats:
        return np.unique(np.concatenate(self._numbers))


@kernel
def _weight_inside(ends: Floats, x: Floats, w: Floats) -> float:
    """For increasing points. Each piece is summed on its own, which keeps the rounding small."""
    total, i = 0.0, 0
    for j in range(len(ends) + 1):
        piece = 0.0
        while i < len(x) and (j == len(ends) or x[i] <= ends[j]):
            piece, i = piece + w[i], i + 1
        total += piece * (j % 2)
    return total


def ends_of(labels: NDArray[np.bool_], cuts: Floats) -> Floats:
    """The ends of the function that is ``labels[j]`` on (cuts[j], cuts[j + 1]]."""
    padded = np.zeros(len(labels) + 2, bool)
    padded[1:-1] = labels
    return cuts[padded[1:] != padded[:-1]]


def interval_text(low: float, high: float) -> str:
    return f"({low!r}, {high!r}{']' if high < np.inf else ')'}"
