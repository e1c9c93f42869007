"""All samples of a small population, with their probabilities."""

from typing import Any

import numpy as np

from riskbounds.families.base import Solver
from riskbounds.families.labellings import Labellings, distinct_columns
from riskbounds.formulas import means
from riskbounds.formulas.counting import all_counts, placements, position
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.selecting import take_rows
from riskbounds.samples.definitions import SampleName
from riskbounds.samples.detail import Detail
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import LeftOut, Sample, Samples, Statistic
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
    pair = problem.pair
    if not pair.discrete or (not pair.given and len(pair.X) > _MOST_POINTS):
        return False
    return not pair.law.accuracy or problem.n * pair.law.accuracy <= 1e-4 * pair.atoms.mass.min()


def surely_exact(problem: Problem, limit: int, with_signs: bool) -> bool:
    """Whether the statistics of the stages can be summed over all samples, unmerged. It solves nothing."""
    if not _has_atoms(problem):
        return False
    atoms = len(problem.pair.atoms.y)
    if atoms > _ENTRIES_FOR_A_CALL:
        return False
    calls = placements(problem.n, atoms)
    if with_signs:
        calls = max(calls, placements(problem.n, 2 * atoms) / SIGNS_FOR_A_CALL)
    return calls * max(1, problem.models // 100) <= limit


def enumerated(problem: Problem, detail: Detail) -> "Enumeration | None":
    """All samples of the problem. None if they cannot be gone through in this detail."""
    pair = problem.pair
    limit = problem.enumerate_up_to

    def is_hopeless(functions: Labellings) -> bool:
        firsts, _ = distinct_columns(functions != functions[0])
        return len(functions) > 4096 or placements(problem.n, len(firsts)) > limit * SAMPLES_FOR_A_CALL

    if not limit or not _has_atoms(problem):
        return None
    can_list = pair.given or all(pair.can_list(k, is_hopeless) for k in problem.ks)
    if not can_list and (detail == Detail.LOSSES or not pair.has_solver):
        return None
    samples = Ordered(problem, detail) if detail == Detail.ORDERED else Enumeration(problem, detail)
    functions = sum(len(pair.losses(k)) for k in problem.ks) if can_list else 0
    samples.listed = can_list and samples.count * functions <= limit * _ENTRIES_FOR_A_CALL
    if samples.listed:
        calls = samples.count * max(samples.width / _ENTRIES_FOR_A_CALL, 1 / SAMPLES_FOR_A_CALL)
    else:
        calls = samples.count if pair.has_solver else np.inf
    return samples if calls <= limit else None


class Enumeration(Samples):
    """Equal points are exchangeable, so a sample is a count for each atom, or for each kind of atom."""

    def __init__(self, problem: Problem, detail: Detail) -> None:
        super().__init__(problem, weighted=True)
        pair = problem.pair
        self.detail = max(detail, pair.least_detail)
        pair.note_name(self.rows, SampleName(problem.key, problem.n, self.detail == Detail.ORDERED))
        self.cache = pair.cache((pair.support, problem.n, self.detail, problem.ks, problem.models))
        self._atoms: Any = range(len(pair.atoms.y))
        self._kinds: Any = self._atoms
        self._solvers: dict[bytes, Solver] = {}
        if self.detail == Detail.LOSSES:
            self._atoms, self._kinds = self.cache.once("kinds", self._pooled)
        self.count = placements(problem.n, len(self._atoms))  # type: ignore[assignment]

    def _pooled(self) -> tuple[list[int], Ints]:
        """The first atom of each kind, and the kind of each atom."""
        losses = np.concatenate([self.problem.pair.losses(k) for k in self.problem.ks])
        firsts, kinds = distinct_columns(losses)
        return firsts, np.array(kinds)

    @property
    def width(self) -> int:
        """The number of atoms, or of their kinds."""
        return len(self._atoms)

    def affords(self, calls: float) -> bool:
        return calls * max(1, self.problem.models // 100) <= self.problem.enumerate_up_to

    @cached_property
    def counts(self) -> Ints:
        return self.cache.once("counts", lambda: all_counts(self.problem.n, len(self._atoms)))

    @cached_property
    def chances(self) -> Node:  # type: ignore[override]
        """The multinomial probability of each sample, as a formula of the masses."""
        charge(self.count * (8 + len(self._atoms)) / 100)
        pair = self.problem.pair

        def counts() -> means.Counts:
            kinds = np.full(len(pair.outcomes.y), -1)
            kinds[pair.atoms.outcome] = self._kinds
            return means.Counts(self.counts, kinds, self.detail == Detail.ORDERED, pair.law.accuracy)

        return means.multinomial(pair.p.node, self.cache.once("terms", counts), self.rows)

    def losses(self, k: int) -> Any:
        return self.cache.once(("losses", k), lambda: self.problem.pair.losses(k).take(self._atoms, axis=1))

    @cached_property
    def _points(self) -> tuple[Any, Ints, Ints]:
        """The point, the label and the atom that stand for each column of ``counts``."""
        pair = self.problem.pair
        atoms = np.asarray(self._atoms)
        return pair.X[pair.atoms.part[atoms]], pair.atoms.y[atoms], atoms

    def sample(self, i: int) -> Sample:
        X, y, atoms = self._points
        seen = self.counts[i] > 0
        counts = self.counts[i, seen].astype(np.int64)
        return Sample(self.problem, i, X[seen], y[seen], counts, self._solvers, atoms[seen])

    def of_size(self, problem: Problem) -> "Enumeration":
        """The same atoms in the same detail, for a problem with another n."""
        samples = type(self)(problem, self.detail)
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

    def __init__(self, problem: Problem, detail: Detail) -> None:
        super().__init__(problem, detail)
        self.count = len(self._atoms) ** min(problem.n, 64)

    @cached_property
    def _sequences(self) -> Ints:
        """A row for each sample, with the atom of each point. Row i has the digits of i, with a digit for each atom."""
        self.admit(self.count)
        atoms = len(self._atoms)
        return np.arange(self.count)[:, None] // atoms ** np.arange(self.problem.n)[::-1] % atoms

    @cached_property
    def counts(self) -> Ints:
        return np.column_stack([(self._sequences == atom).sum(axis=1) for atom in range(len(self._atoms))])

    @cached_property
    def _unordered(self) -> tuple[Enumeration, Ints]:
        """The samples as counts, and the number of each sequence among those."""
        samples = Enumeration(self.problem, Detail.COUNTS)
        samples.listed = self.listed
        return samples, np.unique(self.counts, axis=0, return_inverse=True)[1]

    def variable(self, statistic: Statistic, copy: int = 0) -> Quantity:
        if statistic.symmetric is False:
            return super().variable(statistic, copy)
        samples, index = self._unordered
        variable = samples.variable(statistic, copy)
        self.doubts.update(samples.doubts)
        return Quantity(take_rows(variable.node, index, self.rows))

    def sample(self, i: int) -> Sample:
        X, y, _ = self._points
        atoms = self._sequences[i]
        return Sample(self.problem, i, X[atoms], y[atoms], np.ones(len(atoms), np.int64), None, atoms)

    def without_last(self) -> tuple[Ints, Ints]:
        """A sequence comes from just one shorter one, whose number is its own without the last digit."""
        index = np.arange(self.count)[:, None] // len(self._atoms)
        ways = np.full((self.count, 1), self.problem.n)
        return index, ways

    def left_out(self, in_order: bool) -> LeftOut:
        """To leave out a point is to delete its digit from the number of the sequence."""
        atoms = len(self._atoms)
        n = self.problem.n
        numbers = np.arange(len(self._sequences))[:, None]
        later = atoms ** np.arange(n)[::-1]
        index = numbers // (later * atoms) * later + numbers % later
        return LeftOut(self.of_size(self.problem.changed(n=n - 1)), index, self._sequences, np.ones_like(index))
