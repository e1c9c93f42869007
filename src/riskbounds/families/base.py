"""What a family of models F₁, F₂, … must provide: one exact solver for max over Fₖ of Σ wᵢ f(xᵢ)."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from riskbounds.arrays import Bits, Floats, Ints, as_features, as_weights
from riskbounds.options import Options
from riskbounds.parallel import chunk_size, map_chunks


class Classifiers(ABC):
    """One function with values 0 and 1 from each of the models 1, …, len(self)."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def predict(self, X: Floats, k: int) -> Ints:
        """The values of the k-th function."""

    @abstractmethod
    def describe(self, k: int) -> str:
        """The k-th function in words."""

    @abstractmethod
    def encode(self) -> Sequence[Floats]:
        """Numbers for each model, from which ``Family.decode`` rebuilds the functions exactly."""

    @abstractmethod
    def cuts(self) -> Floats:
        """On the line: points between which every one of the functions is constant."""

    def weigh(self, X: Floats, w: Floats) -> Floats:
        """Σ wᵢ f(xᵢ) for each of the functions."""
        return np.array([w[self.predict(X, k) == 1].sum() for k in range(1, len(self) + 1)])


class Solver(ABC):
    """A family prepared for n given points, so that sorting and the like are shared between draws."""

    n: int
    models: int

    @abstractmethod
    def maxima(self, w: Floats) -> Floats:
        """Weights of shape (draws, n) to maxima of shape (draws, models). Threads call this side by side."""

    @abstractmethod
    def maximizers(self, w: Floats) -> Classifiers:
        """Functions that attain the maxima, for weights of shape (n,)."""

    def sign_maxima(self, bits: Bits) -> Floats:
        """``maxima`` for the signs packed in each row of ``bits``.

        Random signs are exchangeable, so a faster version may deal them to the points in any fixed order.
        """
        return self.maxima(unpack_signs(bits, self.n))

    def exact_rademacher(self, draws: int) -> Floats | None:
        """Signed Rₙ by a formula, if one applies and is no dearer than so many draws."""
        return None


class Family(Options, ABC):
    """A list of models. Its fields are its options."""

    name: ClassVar[str]
    features: ClassVar[int | None] = None
    """How many features a point must have; None if any number will do."""

    @abstractmethod
    def models(self, distinct: int) -> int:
        """The length of the list, for so many distinct points. An endless list stops where it saturates."""

    @abstractmethod
    def vc_dimensions(self, models: int) -> Ints:
        """V₁, …, V_models."""

    @abstractmethod
    def decode(self, numbers: Sequence[Floats]) -> Classifiers:
        """The inverse of ``Classifiers.encode``."""

    @abstractmethod
    def _solver(self, X: Floats, models: int | None) -> Solver: ...

    def maximize(self, X: ArrayLike, w: ArrayLike) -> Floats:
        """The exact maximum of Σ wᵢ f(xᵢ) over each model, F₁ first.

        ``w`` of shape (n,) gives shape (models,), and ``w`` of shape (draws, n) gives (draws, models).
        """
        solver = self.solver(X)
        weights = as_weights(w, solver.n)
        rows = weights.reshape(-1, solver.n)
        chunks = map_chunks(lambda a, b: solver.maxima(rows[a:b]), len(rows), chunk_size(solver.n))
        return np.concatenate([np.empty((0, solver.models)), *chunks]).reshape(
            *weights.shape[:-1], solver.models
        )

    def solver(self, X: ArrayLike, models: int | None = None) -> Solver:
        """The solver on these points. ``models`` fixes where an endless list stops."""
        points = self.points(X)
        if not len(points):
            raise ValueError("X has no rows; at least one is needed")
        return self._solver(points, models)

    def points(self, X: ArrayLike) -> Floats:
        """X, checked to be points on which the family is defined."""
        points = as_features(X)
        if self.features not in (None, points.shape[1]):
            raise ValueError(f"X has {points.shape[1]} features, but {self.name} takes {self.features}")
        return points

    def __str__(self) -> str:
        options = ", ".join(f"{key}={value}" for key, value in self.model_dump(exclude_defaults=True).items())
        return f"{self.name}({options})" if options else self.name


def unpack_signs(bits: Bits, n: int) -> Floats:
    """The first n bits of each row as ±1, lowest bit first; a set bit is +1."""
    octets = bits.astype("<u8", copy=False).view(np.uint8)
    return 2.0 * np.unpackbits(octets, axis=1, count=n, bitorder="little") - 1.0
