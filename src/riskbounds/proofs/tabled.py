"""A learner that looks up, for the counts of its sample, a mixture of some fixed functions."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskbounds.families.finite import Finite
from riskbounds.formulas.counting import all_counts
from riskbounds.populations.base import Outcomes
from riskbounds.statistics.outputs import Mixture
from riskbounds.support.arrays import Floats, Ints, as_features


@dataclass(frozen=True)
class OnPoints:
    """A function that is known at some points only."""

    points: tuple[tuple[float, ...], ...]
    values: tuple[Any, ...]

    def __call__(self, X: Floats) -> Any:
        value_at = dict(zip(self.points, self.values, strict=True))
        asked = list(map(tuple, as_features(X).tolist()))
        stray = set(asked) - value_at.keys()
        if stray:
            raise ValueError(f"the minimax learner was made for other points, and has no value at x = {_x(min(stray))}")
        return np.array([value_at[point] for point in asked], dtype=object)


def on_points(values: Any, X: Floats) -> Finite:
    """The functions with these rows of values, whatever family or code gave them."""
    points = tuple(map(tuple, X.tolist()))
    return Finite(functions=tuple(OnPoints(points, tuple(row)) for row in values.tolist()))


def examples(X: Floats, y: Any) -> list[tuple[tuple[float, ...], float]]:
    """The pairs (x, y), in a form that can be hashed."""
    return list(zip(map(tuple, X.tolist()), np.asarray(y, np.float64).tolist(), strict=True))


def _x(point: tuple[float, ...]) -> str:
    return f"{point[0]:g}" if len(point) == 1 else str(list(point))


class Tabled:
    """``weights`` has a row for each sample, in the order of ``all_counts``, and a column for each action."""

    is_defined_on_floats = True

    def __init__(self, outcomes: Outcomes, n: int, actions: Finite, weights: Ints) -> None:
        self.__name__ = "minimax"
        self.n = n
        self.actions = actions
        self.outcomes = examples(outcomes.X[outcomes.point], outcomes.y)
        self.weights = dict(zip(map(tuple, all_counts(n, len(outcomes.y)).tolist()), weights.tolist(), strict=True))

    def __call__(self, s: Any) -> Mixture:
        if s.n != self.n:
            raise ValueError(f"this minimax learner is for n = {self.n}, not {s.n}; ask rb.minimax for that n")
        counts = self._by_place(s) if self.actions.losses else self._by_value(s)
        return Mixture(np.array(self.weights[counts]), self.actions)

    def _by_value(self, s: Any) -> tuple[int, ...]:
        seen = Counter(examples(s.X, s.y))
        stray = seen.keys() - self.outcomes
        if stray:
            x, y = min(stray)
            raise ValueError(f"this minimax learner was made for other outcomes, without (x, y) = ({_x(x)}, {y:g})")
        return tuple(seen[outcome] for outcome in self.outcomes)

    def _by_place(self, s: Any) -> tuple[int, ...]:
        """A matrix of losses knows an outcome only as a column."""
        if len(getattr(s, "counts", ())) != len(self.outcomes):
            raise ValueError(
                f"this minimax learner is for a matrix of losses, and a law on {len(self.outcomes)} outcomes"
            )
        return tuple(s.counts.tolist())
