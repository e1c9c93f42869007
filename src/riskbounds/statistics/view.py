"""What a user's statistic sees of one sample."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq

from riskbounds.formulas.meant import ExactRun, fractions_of, moved
from riskbounds.formulas.quantity import IN_FLOATS
from riskbounds.samples.family_on_law import Setting
from riskbounds.samples.samples import Detail, Samples
from riskbounds.support.arrays import Floats, Ints
from riskbounds.support.lazy import cached_property
from riskbounds.support.options import choices
from riskbounds.support.seeds import generator


class View:
    """The ``s`` of a statistic. What it is asked for tells how much of a sample the statistic needs."""

    _NAMES: tuple[str, ...] = ("X", "y", "n", "family", "k", "rng", "law", "L", "Ln", "losses", "p", "pn", "counts")

    _has_shown_an_order = False
    _rounded_floats = 0
    """How many floats it has shown that we may have rounded."""
    _rounded_names: tuple[str, ...] = ()
    _direction = 0
    """In which the last digits of those floats are moved."""
    _exact_run: ExactRun | None = None
    """Set if exact numbers are shown in their place."""

    def __init__(self, samples: Samples, i: int, k: int, statistic: Any, copy: int, order: Any = slice(None)) -> None:
        self.n, self.k, self.family = samples.problem.n, k, samples.problem.family
        self._samples, self._i, self._statistic, self._copy, self._order = samples, i, statistic, copy, order

    @property
    def _with_law(self) -> Setting:
        if (setting := self._samples.problem.setting).over_laws:
            raise TypeError(
                f"the statistic {self._statistic.name} reads the law, so it cannot be bounded over all laws; write "
                "that part in the claim, with cell.L, cell.p or cell.sup"
            )
        self._samples.has_shown_the_law = True
        return setting

    @property
    def law(self) -> Any:
        return self._with_law.law

    @property
    def p(self) -> Floats:
        masses = self._with_law.finite().p
        return self._shown("p", masses.nominal.copy(), lambda: fractions_of(masses))

    @property
    def counts(self) -> Ints:
        """The number of points of each outcome."""
        self._samples.require(Detail.COUNTS)
        setting, sample = self._samples.problem.setting.finite(), self._samples.sample(self._i)
        counts = np.bincount(setting.atoms.outcome[sample.atoms], sample.counts, len(setting.outcomes.y))
        return counts.astype(np.int64)

    @property
    def pn(self) -> Floats:
        counts = self.counts
        return self._shown("pn", counts / self.n, lambda: _quotients(counts, self.n))

    @property
    def L(self) -> Floats:
        setting = self._with_law
        if IN_FLOATS.get():
            return setting.risks(self.k).nominal.copy()
        return self._shown("L", _nearest_risks(setting, self.k).copy(), lambda: fractions_of(setting.risks(self.k)))

    @property
    def Ln(self) -> Floats:
        setting, totals = self._samples.problem.setting, self._samples.shown_errors(self.k)[:, self._i]

        def exactly() -> Any:
            if setting.loss_denominator:
                return _quotients(totals, self.n * setting.loss_denominator)
            sample = self._samples.sample(self._i)
            return self._exact_losses().take(sample.atoms, axis=1) @ _quotients(sample.counts, self.n)

        return self._shown("Ln", totals / (self.n * (setting.loss_denominator or 1)), exactly)

    @cached_property
    def losses(self) -> Any:
        """A row for each function, and a column for each point. Whole losses are integers."""
        setting = self._samples.problem.setting
        losses = setting.losses(self.k)
        self._samples.require(Detail.LOSSES if self._detail == Detail.COUNTS else self._detail)
        sample = self._samples.sample(self._i)
        atoms = self._in_order(sample.atoms, sample.counts)
        if setting.loss_denominator == 1:
            return losses.take(atoms, axis=1).astype(np.int64)
        floats = losses.take(atoms, axis=1) / (setting.loss_denominator or 1)
        if setting.loss_denominator.bit_count() == 1:  # floats hold halves and quarters
            return floats
        return self._shown("losses", floats, lambda: self._exact_losses().take(atoms, axis=1))

    def _exact_losses(self) -> Any:
        """A row for each function, and a column for each atom."""
        setting = self._samples.problem.setting

        def computed() -> Any:
            matrix = setting.loss(self.k)
            return fractions_of(matrix.flat).reshape(matrix.shape).take(setting.atoms.outcome, axis=1)

        return self._samples.listing.once(("exact losses", self.k), computed)

    @cached_property
    def X(self) -> Floats:
        self._samples.require(Detail.RANDOM if self._samples.problem.setting.continuous else self._detail)
        return self._points[0]

    @cached_property
    def y(self) -> Any:
        self._samples.require(self._detail)
        labels, setting = self._points[1], self._samples.problem.setting
        if labels.dtype.kind != "f" or IN_FLOATS.get() or not setting.has_rounded_labels:
            return labels

        def exactly() -> Any:
            sample = self._samples.sample(self._i)
            return setting.exact_labels[setting.atoms.outcome[self._in_order(sample.atoms, sample.counts)]]

        return self._shown("y", labels, exactly)

    @cached_property
    def rng(self) -> np.random.Generator:
        self._samples.require(Detail.RANDOM)
        problem, name = self._samples.problem, self._statistic.name
        number = self._samples.sample(self._i).number
        return generator(problem.seed, "statistic", name, self._copy, problem.population, self.n, self.k, number)

    @property
    def _detail(self) -> Detail:
        return Detail.COUNTS if self._statistic.symmetric or self.n == 1 else Detail.ORDERED

    @cached_property
    def _points(self) -> tuple[Floats, Ints]:
        sample = self._samples.sample(self._i)
        return self._in_order(sample.X, sample.counts), self._in_order(sample.y, sample.counts)

    def _in_order(self, values: Any, counts: Ints) -> Any:
        self._has_shown_an_order = len(counts) > 1
        return values.repeat(counts, axis=0)[self._order]

    def _shown(self, name: str, floats: Any, exactly: Callable[[], Any]) -> Any:
        """Floats that we may have rounded. A further run gets them moved, or gets the exact numbers."""
        if self._exact_run:
            return self._exact_run.array(exactly())
        if self._direction:
            return moved(floats, self._direction)
        if name not in self._rounded_names:
            self._rounded_names += (name,)
            self._rounded_floats += floats.size
        return floats

    def _again(self) -> "View":
        return View(self._samples, self._i, self.k, self._statistic, self._copy, self._order)

    def _moved(self, direction: int) -> "View":
        """The same sample, with the last digits of what we have rounded lower or higher."""
        other = self._again()
        other._direction = direction
        return other

    def _exact(self, direction: int) -> "View":
        """The same sample in exact numbers. The floats that are taken of them are moved in this direction."""
        other = self._again()
        other._exact_run = ExactRun(direction, self._samples.problem.setting.meant_by_float)
        return other

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"s has no attribute {name!r}; {choices(name, self._NAMES)}")

    def __repr__(self) -> str:
        X, y = self._points
        shown = (X[:20, 0] if X.shape[1] == 1 else X[:20]).tolist(), y[:20].tolist()
        return f"the sample X = {shown[0]}, y = {shown[1]}" + f" (the first 20 of {self.n:,} points)" * (self.n > 20)


def _quotients(numerators: Ints, denominator: int) -> Any:
    return np.array([fmpq(numerator, denominator) for numerator in numerators.tolist()], dtype=object)


@lru_cache(maxsize=1)
def _nearest_risks(setting: Setting, k: int) -> Floats:
    """Rounded once, as Lₙ is, so that L − Lₙ is 0 where they are equal."""
    return setting.risks(k).nearest().nominal
