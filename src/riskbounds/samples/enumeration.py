"""All samples of a small population, with their probabilities."""

from typing import Any

import numpy as np

from riskbounds.families.base import Solver
from riskbounds.families.labellings import Labellings, distinct_columns
from riskbounds.formulas.counting import all_counts, placements, position
from riskbounds.formulas.probabilities import Probabilities
from riskbounds.formulas.quantity import Quantity
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import Detail, LeftOut, Sample, Samples, Statistic
from riskbounds.support.arrays import Ints
from riskbounds.support.lazy import cached_property
from riskbounds.support.work import charge

# The limit counts the samples on which a solver or a user's function is called. One call costs about as much as:
SAMPLES_FOR_A_CALL = 100
"""so many samples that are handled all at once,"""
SIGNS_FOR_A_CALL = 100
"""so many sums of signs,"""
_ENTRIES_FOR_A_CALL = 2000
"""or so many entries of their tables of counts and of errors."""
_MOST_POINTS = 64


def _has_atoms(problem: Problem) -> bool:
    """Whether the law has few enough, with masses that quadrature does not blur."""
    setting = problem.setting
    if not setting.discrete or (not setting.given and len(setting.X) > _MOST_POINTS):
        return False
    return not setting.law.accuracy or problem.n * setting.law.accuracy <= 1e-4 * setting.atoms.mass.min()


def surely_exact(problem: Problem, limit: int, with_signs: bool) -> bool:
    """Whether the statistics of the stages can be summed over all samples, unmerged. It solves nothing."""
    if not _has_atoms(problem) or (atoms := len(problem.setting.atoms.y)) > _ENTRIES_FOR_A_CALL:
        return False
    calls = max(placements(problem.n, atoms), placements(problem.n, 2 * atoms) / SIGNS_FOR_A_CALL if with_signs else 0)
    return calls * max(1, problem.models // 100) <= limit


class Enumeration(Samples):
    """Equal points are exchangeable, so a sample is a count for each atom, or for each kind of atom."""

    def __init__(self, problem: Problem, detail: Detail, limit: int) -> None:
        super().__init__(problem, weighted=True)
        self._limit, setting = limit, problem.setting
        pooled = setting.loss_denominator and not setting.over_laws  # only whole numbers show which losses are equal
        self.detail = detail = detail if pooled else max(detail, Detail.COUNTS)
        self.listing = setting.listing((setting.support, problem.n, detail, problem.ks, problem.models))
        self._atoms: Any = range(len(setting.atoms.y))
        self._kinds: Any = self._atoms
        self._solvers: dict[bytes, Solver] = {}
        if detail == Detail.LOSSES:
            self._atoms, self._kinds = self.listing.once("kinds", self._pooled)
        self.count = placements(problem.n, len(self._atoms))  # type: ignore[assignment]

    def _pooled(self) -> tuple[list[int], Ints]:
        """The first atom of each kind, and the kind of each atom."""
        k, losses = self.problem.k, self.problem.setting.losses
        firsts, kinds = distinct_columns(losses(k) if k else np.concatenate(list(map(losses, self.problem.ks))))
        return firsts, np.array(kinds)

    @classmethod
    def of(cls, problem: Problem, detail: Detail, limit: int) -> "Enumeration | None":
        """None if the samples cannot be gone through in this detail."""
        setting = problem.setting

        def hopeless(found: Labellings) -> bool:
            kinds = len(distinct_columns(found != found[0])[0])
            return len(found) > 4096 or placements(problem.n, kinds) > limit * SAMPLES_FOR_A_CALL

        if not limit or not _has_atoms(problem):
            return None
        listed = setting.given or all(setting.can_list(k, hopeless) for k in problem.ks)
        if not listed and (detail == Detail.LOSSES or setting.over_laws):
            return None
        samples = (Ordered if detail == Detail.ORDERED else cls)(problem, detail, limit)
        functions = sum(len(setting.losses(k)) for k in problem.ks) if listed else 0
        samples.listed = listed and samples.count * functions <= limit * _ENTRIES_FOR_A_CALL
        width = max(len(samples._atoms) / _ENTRIES_FOR_A_CALL, 1 / SAMPLES_FOR_A_CALL)
        if not samples.listed and (setting.over_laws or not setting.binary):
            return None
        return samples if samples.count * (width if samples.listed else 1) <= limit else None

    @property
    def width(self) -> int:
        """The number of atoms, or of their kinds."""
        return len(self._atoms)

    def affords(self, calls: float) -> bool:
        return calls * max(1, self.problem.models // 100) <= self._limit

    @cached_property
    def counts(self) -> Ints:
        return self.listing.once("counts", lambda: all_counts(self.problem.n, len(self._atoms)))

    @cached_property
    def probabilities(self) -> Probabilities:
        charge(self.count * (8 + len(self._atoms)) / 100)
        kinds, ordered = np.asarray(self._kinds), self.detail == Detail.ORDERED
        return self.problem.setting.probabilities(self.rows, self.counts, kinds, ordered)

    def losses(self, k: int) -> Any:
        return self.listing.once(("losses", k), lambda: self.problem.setting.losses(k).take(self._atoms, axis=1))

    @cached_property
    def _points(self) -> tuple[Any, Ints, Ints]:
        setting = self.problem.setting
        return setting.X[setting.atoms.part[self._atoms]], setting.atoms.y[self._atoms], np.asarray(self._atoms)

    def sample(self, i: int) -> Sample:
        (X, y, atoms), seen = self._points, self.counts[i] > 0
        counts = self.counts[i, seen].astype(np.int64)
        return Sample(self.problem, i, X[seen], y[seen], counts, self._solvers, atoms[seen])

    def of_size(self, problem: Problem) -> "Enumeration":
        """The same atoms in the same detail, for a problem with another n."""
        samples = type(self)(problem, self.detail, self._limit)
        samples.listed = self.listed
        return samples

    def without_last(self) -> tuple[Ints, Ints]:
        """The numbers of the samples from which each comes by one more point, and the ways in which it does."""
        index = np.zeros(self.counts.shape, np.int64)
        for atom, step in enumerate(np.eye(len(self._atoms), dtype=self.counts.dtype)):
            some = self.counts[:, atom] > 0
            index[some, atom] = position(self.counts[some] - step, self.problem.n - 1)
        return index, self.counts

    def left_out(self, in_order: bool) -> LeftOut:
        index, ways = self.without_last()
        smaller = self.of_size(self.problem.changed(n=self.problem.n - 1))
        return LeftOut(smaller, index, np.broadcast_to(self._atoms, index.shape), ways)


class Ordered(Enumeration):
    """Every sequence of atoms. A statistic that ignores the order is taken over from the counts."""

    def __init__(self, problem: Problem, detail: Detail, limit: int) -> None:
        super().__init__(problem, detail, limit)
        self.count = len(self._atoms) ** min(problem.n, 64)

    @cached_property
    def _sequences(self) -> Ints:
        self.admit(self.count)
        atoms = len(self._atoms)
        return np.arange(self.count)[:, None] // atoms ** np.arange(self.problem.n)[::-1] % atoms

    @cached_property
    def counts(self) -> Ints:
        return np.column_stack([(self._sequences == atom).sum(axis=1) for atom in range(len(self._atoms))])

    @cached_property
    def _unordered(self) -> tuple[Enumeration, Ints]:
        samples = Enumeration(self.problem, Detail.COUNTS, self._limit)
        samples.listed = self.listed
        return samples, np.unique(self.counts, axis=0, return_inverse=True)[1]

    def variable(self, statistic: Statistic, copy: int = 0) -> Quantity:
        if statistic.symmetric is False:
            return super().variable(statistic, copy)
        samples, index = self._unordered
        found = samples.variable(statistic, copy)
        self.doubts.update(samples.doubts)
        return found.taken(index, self.rows, found.columns, found.range)

    def sample(self, i: int) -> Sample:
        (X, y, _), atoms = self._points, self._sequences[i]
        return Sample(self.problem, i, X[atoms], y[atoms], np.ones(len(atoms), np.int64), None, atoms)

    def without_last(self) -> tuple[Ints, Ints]:
        return np.arange(self.count)[:, None] // len(self._atoms), np.full((self.count, 1), self.problem.n)

    def left_out(self, in_order: bool) -> LeftOut:
        atoms, n, numbers = len(self._atoms), self.problem.n, np.arange(len(self._sequences))[:, None]
        later = atoms ** np.arange(n)[::-1]
        index = numbers // (later * atoms) * later + numbers % later
        return LeftOut(self.of_size(self.problem.changed(n=n - 1)), index, self._sequences, np.ones_like(index))
