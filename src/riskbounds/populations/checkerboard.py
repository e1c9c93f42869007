"""A noisy checkerboard: X is uniform on the lattice {0, …, side − 1}², and the squares' labels alternate."""

import numpy as np

from riskbounds.arrays import Floats, Ints
from riskbounds.populations.base import Cells, Population


class Checkerboard(Population):
    def __init__(self, side: int, squares: int, noise: float) -> None:
        lattice = np.indices((side, side)).reshape(2, -1).T
        eta = np.abs((lattice * squares // side).sum(axis=1) % 2 - noise)
        self._cells = Cells(lattice.astype(np.float64), eta, 1 - eta, side**2)

    @property
    def support(self) -> float:
        return len(self._cells.X)

    def sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        points = rng.integers(len(self._cells.X), size=n)
        return self._cells.X[points], (rng.random(n) < self._cells.ones[points]).astype(np.int64)

    def cells(self, cuts: Floats | None = None) -> Cells:
        return self._cells
