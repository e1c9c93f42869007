"""What a user's statistic sees of one sample."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from riskbounds.formulas.meant import ExactRun, moved
from riskbounds.samples.detail import Detail
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.samples import Sample, Samples
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.lazy import cached_property
from riskbounds.support.options import choices
from riskbounds.support.seeds import generator

_quotients = np.frompyfunc(fmpq, 2, 1)
"""Divides an array of whole numbers by a whole number, and gives an array of fractions."""


@dataclass(slots=True)
class _Fetched:
    """What the runs of a function on one sample have asked for so far. They share it, and get copies."""

    sample: Sample | None = None
    counts: Ints | None = None


class View:
    """The ``s`` of a statistic: one sample. What it is asked for tells how much of a sample the statistic needs.

    Besides its properties, it has the sample size ``n``, the ``family``, and the model ``k``, counted from 1.
    """

    _NAMES: tuple[str, ...] = ("X", "y", "n", "family", "k", "rng", "law", "L", "Ln", "losses", "p", "pn", "counts")

    _has_shown_an_order = False
    _direction = 0
    """In which the last digits of those floats are moved."""
    _exact_run: ExactRun | None = None
    """Set if exact numbers are shown in their place."""
    _left_alone: tuple[str, ...] = ()
    """The names whose floats a further run gets as they are."""

    def __init__(self, samples: Samples, i: int, k: int, statistic: Any, copy: int, order: Any = slice(None)) -> None:
        self.n = samples.problem.n
        self.k = k
        self.family = samples.problem.family
        self._samples = samples
        self._i = i
        self._statistic = statistic
        self._copy = copy
        self._order = order
        self._fetched = _Fetched()
        self._rounded: dict[str, Any] = {}
        """The floats that it has shown and that we may have rounded, by name. A further run has its own numbers."""

    @property
    def _sample(self) -> Sample:
        if self._fetched.sample is None:
            self._fetched.sample = self._samples.sample(self._i)
        return self._fetched.sample

    @property
    def _has_read_the_points(self) -> bool:
        """Whether any run has read more of the sample than ``Ln``."""
        return self._fetched.sample is not None

    @property
    def _with_law(self) -> FamilyOnLaw:
        """The family with its law. Asking for it notes that the statistic's values serve no other law."""
        pair = self._samples.problem.pair.shown_to(self._statistic.name)
        self._samples.has_shown_the_law = True
        return pair

    @property
    def law(self) -> Any:
        """The law from which the sample was drawn."""
        return self._with_law.law

    @property
    def p(self) -> Floats:
        """The mass of each outcome."""
        pair = self._with_law.finite()
        return self._shown("p", lambda: pair.values(pair.p), lambda: pair.numbers(pair.p))

    @property
    def counts(self) -> Ints:
        """The number of points of each outcome."""
        return self._counts().copy()

    def _counts(self) -> Ints:
        if self._fetched.counts is None:
            self._samples.require(Detail.COUNTS)
            pair = self._samples.problem.pair.finite()
            sample = self._sample
            counts = np.bincount(pair.atoms.outcome[sample.atoms], sample.counts, len(pair.outcomes.y))
            self._fetched.counts = counts.astype(np.int64)
        return self._fetched.counts

    @property
    def pn(self) -> Floats:
        """The sample's share of each outcome."""
        return self._shown("pn", lambda: self._counts() / self.n, lambda: _quotients(self._counts(), self.n))

    @property
    def L(self) -> Floats:
        """The risk of each function. It is rounded once, as Lₙ is, so that L − Lₙ is 0 where they are equal."""
        pair = self._with_law
        return self._shown("L", lambda: pair.nearest_risks(self.k), lambda: pair.numbers(pair.risks(self.k)))

    @property
    def Ln(self) -> Floats:
        """The training error of each function."""
        return self._shown("Ln", self._rounded_training_errors, self._exact_training_errors)

    def _rounded_training_errors(self) -> Floats:
        totals = self._samples.shown_errors(self.k)[:, self._i]
        return totals / (self.n * (self._samples.problem.pair.loss_denominator or 1))

    def _exact_training_errors(self) -> Any:
        denominator = self._samples.problem.pair.loss_denominator
        if denominator:
            totals = self._samples.shown_errors(self.k)[:, self._i]
            return _quotients(totals, self.n * denominator)
        losses = self._exact_losses().take(self._sample.atoms, axis=1)
        return losses @ _quotients(self._sample.counts, self.n)

    @cached_property
    def losses(self) -> Any:
        """The losses, with a row for each function and a column for each point. Whole losses are integers."""
        pair = self._samples.problem.pair
        losses = pair.losses(self.k)
        self._samples.require(Detail.LOSSES if self._detail == Detail.COUNTS else self._detail)
        sample = self._sample
        atoms = self._in_order(sample.atoms, sample.counts)
        if pair.loss_denominator == 1:
            return losses.take(atoms, axis=1).astype(np.int64)
        floats = losses.take(atoms, axis=1) / (pair.loss_denominator or 1)
        if pair.loss_denominator.bit_count() == 1:  # floats hold halves and quarters
            return floats
        return self._shown("losses", lambda: floats, lambda: self._exact_losses().take(atoms, axis=1))

    def _exact_losses(self) -> Any:
        """Return the losses as exact numbers, with a row for each function and a column for each atom."""
        pair = self._samples.problem.pair

        def computed() -> Any:
            return pair.numbers(pair.loss(self.k)).take(pair.atoms.outcome, axis=1)

        return self._samples.cache.once(("exact losses", self.k), computed)

    @cached_property
    def X(self) -> Floats:
        """The points, in the shape (n, features)."""
        self._samples.require(Detail.RANDOM if self._samples.problem.pair.continuous else self._detail)
        return self._points[0]

    @cached_property
    def y(self) -> Any:
        """The label or value of each point."""
        self._samples.require(self._detail)
        labels = self._points[1]
        pair = self._samples.problem.pair
        if labels.dtype.kind != "f" or not pair.evaluator.is_rigorous or not pair.has_rounded_labels:
            return labels

        def exactly() -> Any:
            atoms = self._in_order(self._sample.atoms, self._sample.counts)
            return pair.exact_labels[pair.atoms.outcome[atoms]]

        return self._shown("y", lambda: labels, exactly)

    @cached_property
    def rng(self) -> np.random.Generator:
        """A generator with its own stream for this statistic, model and sample."""
        self._samples.require(Detail.RANDOM)
        problem = self._samples.problem
        name = self._statistic.name
        number = self._sample.number
        return generator(problem.seed, "statistic", name, self._copy, problem.population, self.n, self.k, number)

    @property
    def _detail(self) -> Detail:
        """How much of a sample the statistic needs if it reads the points."""
        if self._statistic.symmetric or self.n == 1:
            return Detail.COUNTS
        return Detail.ORDERED

    @cached_property
    def _points(self) -> tuple[Floats, Ints]:
        sample = self._sample
        return self._in_order(sample.X, sample.counts), self._in_order(sample.y, sample.counts)

    def _in_order(self, values: Any, counts: Ints) -> Any:
        """Expand the values of the sample's atoms to one for each point, in the order of this view."""
        self._has_shown_an_order = len(counts) > 1
        return values.repeat(counts, axis=0)[self._order]

    def _shown(self, name: str, in_floats: Callable[[], Any], exactly: Callable[[], Any]) -> Any:
        """Return a copy of floats that we may have rounded. A further run gets them moved, or gets exact numbers."""
        if name in self._left_alone:
            return in_floats().copy()
        if name not in self._rounded:
            if self._exact_run:
                self._rounded[name] = self._exact_run.array(exactly())
            elif self._direction:
                self._rounded[name] = moved(in_floats(), self._direction)
            else:
                self._rounded[name] = in_floats()
        return self._rounded[name].copy()

    def _again(self, left_alone: tuple[str, ...]) -> "View":
        """Return a fresh view of the same sample, for a further run."""
        other = View(self._samples, self._i, self.k, self._statistic, self._copy, self._order)
        other._left_alone = left_alone
        other._fetched = self._fetched
        return other

    def _reversed(self) -> "View":
        """Show the same sample, with its points in the opposite order."""
        other = self._again(())
        other._order = np.arange(self.n)[self._order][::-1]
        return other

    def _moved(self, direction: int, left_alone: tuple[str, ...], ready: dict[str, Floats]) -> "View":
        """Show the same sample, with the last digits of what we have rounded lower or higher.

        ``ready`` has, by name, the floats that are already moved in this direction.
        """
        other = self._again(left_alone)
        other._direction = direction
        other._rounded = ready
        return other

    def _exact(self, direction: int, left_alone: tuple[str, ...], most_floats: float) -> "View":
        """Show the same sample in exact numbers. The floats that are taken of them are moved in this direction."""
        other = self._again(left_alone)
        other._exact_run = ExactRun(direction, self._samples.problem.pair.meant_by_float, most_floats)
        return other

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"s has no attribute {name!r}; {choices(name, self._NAMES)}")

    def __repr__(self) -> str:
        X, y = self._points
        inputs = X[:20, 0] if X.shape[1] == 1 else X[:20]
        words = f"the sample X = {inputs.tolist()}, y = {y[:20].tolist()}"
        if self.n > 20:
            words += f" (the first 20 of {self.n:,} points)"
        return words
