"""Independent samples, each drawn from its own seed."""

from collections.abc import Callable
from typing import Any

import numpy as np

from riskbounds.populations.drawing import data_generator
from riskbounds.populations.outcomes import OnOutcomes
from riskbounds.samples.detail import Detail
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import LeftOut, Sample, Samples
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.lazy import cached_property

_MOST_COUNTS = 2**22
"""In one block of samples."""


class Replicates(Samples):
    """The random samples of a problem that have these numbers."""

    detail = Detail.RANDOM

    def __init__(self, problem: Problem, numbers: range) -> None:
        super().__init__(problem)
        self._numbers = numbers
        self.count = len(numbers)
        self.listed = not problem.pair.binary
        self._last: Sample | None = None

    def sample(self, i: int) -> Sample:
        """It is drawn anew from its seed, unless it was the last to be asked for."""
        problem = self.problem
        number = self._numbers[i]
        pair = self.problem.pair
        if not self._last or self._last.number != number:
            rng = data_generator(problem.population, problem.n, problem.seed, number)
            atoms = None
            if isinstance(pair.law, OnOutcomes):  # two of its outcomes may be the same example
                atoms = np.searchsorted(pair.atoms.outcome, pair.law.draw_outcomes(problem.n, rng))
                X = pair.X[pair.atoms.part[atoms]]
                y = pair.atoms.y[atoms]
            else:
                X, y = pair.law.sample(problem.n, rng)
            self._last = Sample(problem, number, X, y, np.ones(problem.n, np.int64), None, atoms)
        return self._last

    def stored(self, name: str) -> Floats | None:
        return self.problem.stored(name)

    @cached_property
    def counts(self) -> Ints:
        return self._counts(range(self.count))

    def _counts(self, rows: range) -> Ints:
        """A row for each of these samples, with its number of points of each atom."""
        atoms = len(self.problem.pair.atoms.y)
        return np.array([np.bincount(self.sample(i).atoms, minlength=atoms) for i in self.each("Counting", rows)])

    def errors(self, k: int) -> Any:
        """Many samples are counted in blocks, so that their counts are never all in memory."""
        step = max(1, _MOST_COUNTS // self.losses(k).shape[1])
        if self.count <= step:
            return super().errors(k)
        blocks = (self._counts(range(self.count)[start : start + step]) for start in range(0, self.count, step))
        return self.cache.once(("errors", k), lambda: np.hstack([self._total_losses(k, block) for block in blocks]))

    def left_out(self, in_order: bool) -> LeftOut:
        """If the order does not matter, one point of each atom stands for all."""
        sequences = np.array([self.sample(i).atoms for i in range(self.count)])
        atoms = sequences if in_order else np.broadcast_to(np.arange(self.counts.shape[1]), self.counts.shape)
        ways = np.ones_like(atoms) if in_order else self.counts
        owner, column = np.nonzero(ways)
        n = self.problem.n

        def kept(i: int) -> tuple[Sample, Any]:
            place = column[i] if in_order else (sequences[owner[i]] == column[i]).argmax()
            return self.sample(owner[i]), np.arange(n) != place

        index = np.zeros(ways.shape, np.int64)
        index[owner, column] = np.arange(len(owner))
        smaller = Subsamples(self.problem.changed(n=n - 1), len(owner), kept)
        smaller.stand_for_other_orders = not in_order
        return LeftOut(smaller, index, atoms, ways)


class Subsamples(Replicates):
    """Some points of other samples. ``kept`` gives the sample that one is taken from, and an index of its points."""

    def __init__(self, problem: Problem, count: int, kept: Callable[[int], tuple[Sample, Any]]) -> None:
        super().__init__(problem, range(count))
        self._kept = kept

    def sample(self, i: int) -> Sample:
        whole, kept = self._kept(i)
        atoms = None if whole.known_atoms is None else whole.known_atoms[kept]
        return Sample(self.problem, i, whole.X[kept], whole.y[kept], whole.counts[kept], None, atoms)
