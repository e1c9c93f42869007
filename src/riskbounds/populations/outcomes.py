"""Laws on any finite list of outcomes."""

from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskbounds.formulas.user_floats import fraction_meant
from riskbounds.populations.base import ExactMasses, Law, Outcomes, Partition
from riskbounds.support.arrays import Floats, Ints, as_features, as_given
from riskbounds.support.lazy import cached_property


class OnOutcomes(Law):
    """Outcome j is the example (x[j], y[j]). Masses are weights. Outcomes stay apart even if they are equal.

    Without x there is one point, 0. Without y the outcomes are labelled 0, 1, 2, …
    """

    def __init__(
        self,
        y: ArrayLike | None = None,
        x: ArrayLike | None = None,
        mass: ArrayLike | None = None,
        test_mass: ArrayLike | None = None,
    ) -> None:
        count = len(next(one for one in (y, x, mass, test_mass) if one is not None))  # type: ignore[arg-type]
        labels, weights = as_given(range(count) if y is None else y), as_given([1] * count if mass is None else mass)
        X, point = np.unique(as_features(np.zeros(count) if x is None else x) + 0.0, axis=0, return_inverse=True)
        floats, whole = labels.astype(np.float64), all(label % 1 == 0 and abs(label) < 2**53 for label in labels)
        shares = weights.astype(np.float64)
        self._outcomes = Outcomes(
            X,
            point,
            floats.astype(np.int64) if whole else floats,
            shares / shares.sum(),
            lambda: _whole(weights),
            labels,
            None if test_mass is None else _whole(as_given(test_mass)),
        )
        self.binary = whole and set(floats.tolist()) <= {0, 1}

    @property
    def support(self) -> float:
        return len(self._outcomes.X)

    def outcomes(self, cuts: Floats | None = None) -> Outcomes:
        return self._outcomes

    def partition(self, cuts: Floats | None = None) -> Partition:
        if not self.binary:
            raise ValueError(f"this needs the labels 0 and 1, and the law {self.name!r} has others")
        return self._parts

    @cached_property
    def _parts(self) -> Partition:
        own = self._outcomes

        def by_label(masses: Any) -> Any:
            np.add.at(sums := np.zeros((2, len(own.X)), masses.dtype), (1 - own.y, own.point), masses)
            return sums

        def fractions() -> ExactMasses:
            assert own.exact is not None
            ones, zeros = by_label(own.exact)
            return ExactMasses(ones, zeros, own.exact.sum())

        ones, zeros = by_label(own.mass)
        return Partition(own.X, ones, zeros, 1.0, fractions)

    def draw_outcomes(self, n: int, rng: np.random.Generator) -> Ints:
        return rng.choice(len(self._outcomes.y), n, p=self._outcomes.mass)

    def _draw(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        own, drawn = self._outcomes, self.draw_outcomes(n, rng)
        return own.X[own.point[drawn]], own.y[drawn]

    def __repr__(self) -> str:
        return f"<law {self.name!r} on {(count := len(self._outcomes.y)):,} outcome{'s' * (count > 1)}>"


def _whole(weights: Any) -> Any:
    """Python's integers in the same proportions."""
    fractions: list[Fraction] = list(map(fraction_meant, weights))
    common = lcm(*(one.denominator for one in fractions))
    return np.array([int(one * common) for one in fractions], dtype=object)
