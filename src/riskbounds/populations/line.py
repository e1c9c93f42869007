"""X uniform on [0, 1], with η = P(Y = 1 | X) constant between break points."""

from abc import abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskbounds.formulas.user_floats import fraction_meant
from riskbounds.populations.base import ExactMasses, Law, Partition
from riskbounds.support.arrays import Floats, Ints, as_given


class OnLine(Law):
    """X is uniform on [0, 1], and 2η − 1 keeps its sign between the breaks."""

    _breaks: Floats

    @abstractmethod
    def eta(self, x: Floats) -> Floats: ...

    def edges(self, cuts: Floats | None) -> Floats:
        inner = np.empty(0) if cuts is None else np.clip(cuts, 0, 1)
        return np.unique(np.concatenate([[0.0, 1.0], self._breaks, inner]))

    def _draw(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        x = rng.random(n)
        return x[:, None], (rng.random(n) < self.eta(x)).astype(np.int64)


class Line(OnLine):
    """Each piece has a label, which is flipped with the probability ``noise``. With the labels 0, that is η."""

    def __init__(self, breaks: ArrayLike, noise: ArrayLike, labels: ArrayLike = 0) -> None:
        self._breaks = np.array(breaks, dtype=np.float64)
        self._noise, self._labels = np.broadcast_arrays(as_given(noise), labels)
        self._eta = np.abs(self._labels - self._noise.astype(np.float64))

    def eta(self, x: Floats) -> Floats:
        return self._eta[self._piece(x)]

    def partition(self, cuts: Floats | None = None) -> Partition:
        edges = self.edges(cuts)
        mass, eta = np.diff(edges), self.eta(edges[:-1])
        points = (edges[:-1] + mass / 2)[:, None]
        return Partition(points, mass * eta, mass * (1 - eta), 1.0, partial(self._fractions, edges))

    def _fractions(self, edges: Floats) -> ExactMasses:
        mass = np.diff(np.array(list(map(fraction_meant, edges))))
        eta = np.array(exact_eta(self._noise, self._labels))[self._piece(edges[:-1])]
        return ExactMasses.of(list(mass * eta), list(mass * (1 - eta)))

    def _piece(self, x: Floats) -> Ints:
        return np.searchsorted(self._breaks, x, side="right")


def exact_eta(noise: Iterable[Any], labels: Iterable[Any]) -> list[Fraction]:
    return [abs(int(label) - fraction_meant(chance)) for chance, label in zip(noise, labels, strict=True)]
