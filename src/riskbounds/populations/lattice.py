"""Laws on finitely many points, each with its own η = P(Y = 1 | X)."""

from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from riskbounds.formulas.user_floats import fraction_meant
from riskbounds.populations.base import ExactMasses, Law, Partition
from riskbounds.populations.line import exact_eta
from riskbounds.support.arrays import Floats, Ints, as_features, as_given
from riskbounds.support.lazy import cached_property


class FiniteLaw(Law):
    _parts: Partition

    @property
    def support(self) -> float:
        return len(self._parts.X)

    def partition(self, cuts: Floats | None = None) -> Partition:
        return self._parts


class Lattice(FiniteLaw):
    """Equally likely points. Each has a label, which is flipped with the probability ``noise[piece]``."""

    def __init__(self, points: Floats, noise: ArrayLike, labels: ArrayLike = 0, piece: ArrayLike = 0) -> None:
        chances, kinds = as_given(noise).ravel(), np.broadcast_to(np.multiply(piece, 2) + labels, len(points))

        def fractions() -> ExactMasses:
            distinct, index = np.unique(kinds, return_inverse=True)
            eta = exact_eta(chances[distinct // 2], distinct % 2)
            return ExactMasses.of(eta, [1 - one for one in eta], index)

        eta = np.abs(kinds % 2 - chances.astype(np.float64)[kinds // 2])
        self._parts = Partition(points, eta, 1 - eta, len(points), fractions)

    def _draw(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        points = rng.integers(len(self._parts.X), size=n)
        return self._parts.X[points], (rng.random(n) < self._parts.ones[points]).astype(np.int64)


class Weighted(FiniteLaw):
    """Points with masses of their own, which are scaled to sum to 1. Equal points are merged."""

    def __init__(self, X: ArrayLike, eta: ArrayLike, mass: ArrayLike = 1.0) -> None:
        points, index = np.unique(as_features(X), axis=0, return_inverse=True)
        given_eta, given_mass = as_given(eta), as_given(mass)
        chance, weight = given_eta.astype(np.float64), given_mass.astype(np.float64)
        if not len(index) or {chance.shape, weight.shape} - {(), index.shape}:
            raise ValueError(f"there are {len(index)} points; eta and mass must be one number, or one for each")
        if not (((chance >= 0) & (chance <= 1) & (weight >= 0)).all() and 0 < weight.sum() < np.inf):
            raise ValueError("eta must be from 0 to 1, and the masses not negative and not all 0")
        ones, zeros = (np.bincount(index, weight * share + 0 * index).astype(float) for share in (chance, 1 - chance))

        def fractions() -> ExactMasses:
            exact = np.full((2, len(points)), Fraction(0))
            for point, *given in np.broadcast(index, given_eta, given_mass):
                own_eta, own_mass = map(fraction_meant, given)
                exact[:, point] += own_mass * own_eta, own_mass * (1 - own_eta)
            return ExactMasses.of(*exact.tolist())

        self._parts = Partition(points, ones, zeros, float((ones + zeros).sum()), fractions)

    @cached_property
    def support(self) -> float:
        return int(np.count_nonzero(self._parts.ones + self._parts.zeros))

    def _draw(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        X, y, masses = self._parts.atoms()
        atoms = rng.choice(len(y), n, p=masses)
        return X[atoms], y[atoms]


class Checkerboard(Lattice):
    """The points {0, …, side − 1}², in squares whose labels alternate."""

    def __init__(self, side: int, squares: int, noise: float) -> None:
        points = np.indices((side, side)).reshape(2, -1).T
        super().__init__(points.astype(np.float64), noise, (points * squares // side).sum(axis=1) % 2)


class Cloud(Lattice):
    """Scattered points of the unit cube. Only the first two features count: the label is 1 where both exceed ⅓."""

    def __init__(self, points: int, features: int, noise: float) -> None:
        X = np.random.Generator(np.random.PCG64(0)).random((points, features))
        super().__init__(X, noise, (X[:, :2] > 1 / 3).all(axis=1))


class Atoms(Lattice):
    """The midpoints of equal parts of [0, 1], with the label and noise of the piece that each lies in."""

    def __init__(self, breaks: ArrayLike, noise: ArrayLike, labels: ArrayLike, atoms: int) -> None:
        x = (np.arange(atoms) + 0.5) / atoms
        pieces = np.searchsorted(breaks, x, side="right")
        noise, labels = np.broadcast_arrays(as_given(noise), labels)
        super().__init__(x[:, None], noise, labels[pieces], pieces)
