"""What a statistic may ask of a source of samples."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple, TypeVar

import numpy as np

from riskbounds.families.base import Classifiers, Solver
from riskbounds.formulas.axes import FUNCTIONS, OUTCOMES, Axis
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.tabulated import Tabulated
from riskbounds.samples.cache import Listing
from riskbounds.samples.erm import errors_of, minimisers
from riskbounds.samples.problem import Problem
from riskbounds.support.arrays import Floats, Ints, counting_floats
from riskbounds.support.lazy import cached_property
from riskbounds.support.progress import progress
from riskbounds.support.work import charge

T = TypeVar("T")


class Detail(IntEnum):
    """How much of a sample is kept. A claim is tried on each in turn, until its statistics ask for no more."""

    LOSSES = 0
    """A count for each kind of point, where points on which every function has the same loss are of one kind."""
    COUNTS = 1
    """A count for each pair (x, y)."""
    ORDERED = 2
    RANDOM = 3
    """Replicates."""


class NeedsDetail(BaseException):
    """It ends the run of a claim, which starts again. A user's ``except Exception`` must not stop it."""

    def __init__(self, cell: Hashable, detail: Detail) -> None:
        self.cell, self.detail = cell, detail


def in_enough_detail(run: Callable[[], T], details: dict[Hashable, Detail]) -> T:
    """Run again and again, each time with what the last run found a cell to need."""
    while True:
        try:
            return run()
        except NeedsDetail as need:
            details[need.cell] = need.detail


@dataclass(eq=False)
class Sample:
    """It holds the point X[i], with the label y[i], counts[i] times."""

    problem: Problem
    number: int
    X: Floats
    y: Ints
    counts: Ints
    solvers: dict[bytes, Solver] | None = None
    """By their points, where many samples have the same ones."""
    known_atoms: Ints | None = None

    @cached_property
    def atoms(self) -> Ints:
        """The atom of each point."""
        return self.problem.setting.locate(self.X, self.y) if self.known_atoms is None else self.known_atoms

    @cached_property
    def solver(self) -> Solver:
        known, key = ({}, b"") if self.solvers is None else (self.solvers, self.X.tobytes())
        if key not in known:
            known[key] = self.problem.setting.family.solver(self.X, self.problem.models)
        return known[key]

    @cached_property
    def minimisers(self) -> Classifiers:
        return minimisers(self.solver, self.y, self.counts)

    @cached_property
    def fit(self) -> tuple[Ints, Classifiers]:
        order = self.solver.groups.order if self.X.shape[1] == 1 else slice(None)  # sorted points are looked up faster
        return errors_of(self.minimisers, self.X[order], self.y[order], self.counts[order]), self.minimisers


Measurement = Callable[[Sample], dict[str, Any]]
"""Columns that are worked out together, with a value for each model. ``constant`` says if all samples agree."""


class LeftOut(NamedTuple):
    """Sample i less a point of the atom ``atoms[i, j]`` is ``samples`` number ``index[i, j]``, in so many ``ways``."""

    samples: "Samples"
    index: Ints  # type: ignore[assignment]
    atoms: Ints
    ways: Ints


class Statistic(ABC):
    name: str
    symmetric: bool | None = None
    """Whether a user has declared that the order of the points does not matter. None for ours, where it does not."""

    @abstractmethod
    def variable(self, samples: "Samples", copy: int) -> Quantity:
        """``copy`` tells apart statistics of one name, so that their random numbers are independent."""

    def key(self, samples: "Samples") -> Hashable | None:
        """Equal for statistics that compute the same. None if that cannot be told."""
        return self


class Samples(ABC):
    detail: Detail
    count: int
    listed = False
    """Whether statistics are best taken from ``errors``, for all samples at once."""
    stand_for_other_orders = False
    """Whether a replicate stands for others with the same points, which only a declared symmetry allows."""
    has_shown_the_law = False
    """To a user's statistic."""

    def __init__(self, problem: Problem, weighted: bool = False) -> None:
        self.problem, self.rows = problem, Axis("samples", weighted, problem.parts)
        self.listing = Listing()
        self.digests: dict[Hashable, str | None] = {}
        """Of users' functions. They are forgotten whenever a user's code has run, which may have changed them."""
        self.doubts: dict[str, None] = {}
        """A sentence for each user's function whose rounding may leave something open."""
        self._variables: dict[Hashable, dict[Hashable, Quantity]] = {}
        self._columns: dict[Hashable, dict[str, Floats]] = {}

    @abstractmethod
    def sample(self, i: int) -> Sample: ...

    @property
    @abstractmethod
    def counts(self) -> Ints:
        """A row for each sample, with its number of points of each atom, or of each kind of atom."""

    @abstractmethod
    def left_out(self, in_order: bool) -> LeftOut:
        """The samples of one point fewer."""

    def losses(self, k: int) -> Any:
        """A row for each function of model k, and a column for each column of ``counts``."""
        return self.problem.setting.losses(k)

    def affords(self, calls: float) -> bool:
        """Whether so many calls, each for one sample, are within the limit."""
        return True

    def admit(self, calls: float) -> None:
        if not self.affords(calls):
            self.problem.admit_replicates()
            raise NeedsDetail(self.problem.cell, Detail.RANDOM)

    def require(self, detail: Detail) -> None:
        if self.detail < detail:
            raise NeedsDetail(self.problem.cell, detail)

    def stored(self, name: str) -> Floats | None:
        return None

    def each(self, what: str, rows: Iterable[int] | None = None, work: float = 80) -> Iterator[int]:
        """The numbers of the samples, for work that takes them one by one, and about so many microseconds on each."""
        numbers = range(self.count) if rows is None else list(rows)
        self.admit(len(numbers))
        charge(len(numbers) * (work + self.problem.n / 5))
        return progress(numbers, f"{what} at n = {self.problem.n:,}", "samples")

    def variable(self, statistic: Statistic, copy: int = 0) -> Quantity:
        """A key may be dear, so it is taken only where there is something to find."""
        self.digests.clear()
        namesakes = self._variables.setdefault((statistic.name, copy), {})
        if (before := statistic.key(self) if namesakes else None) in namesakes:
            return namesakes[before]
        found = statistic.variable(self, copy)
        for key in filter(None, (before, statistic.key(self))):  # a function may fill a cache of its own as it runs
            namesakes[key] = found
        return found

    def column(self, measure: Measurement, name: str) -> Floats:
        """For the problem's model, or for each."""
        if (values := self.stored(name)) is None:
            if measure not in self._columns:
                self.require(Detail.COUNTS)
                self._columns[measure] = self._measured(measure, name)
            values = self._columns[measure][name]
        if np.isnan(values := self.problem.own(values)).any():
            raise ValueError(f"{name} is NaN")
        return values

    def _measured(self, measure: Measurement, name: str) -> dict[str, Floats]:
        columns: dict[str, Floats] = {}
        for i in self.each(name):
            rows = measure(self.sample(i))
            if rows.pop("constant", False):
                return {key: np.broadcast_to(1.0 * row, (self.count, len(row))) for key, row in rows.items()}
            columns = columns or {key: np.empty((self.count, *np.shape(row))) for key, row in rows.items()}
            for key, row in rows.items():
                columns[key][i] = row
        return columns

    @cached_property
    def shares(self) -> Quantity:
        """pn, the share of each outcome."""
        self.require(Detail.COUNTS)
        setting, counts = self.problem.setting, self.counts
        if counts.shape[1] < len(setting.outcomes.y):
            counts = np.zeros((len(setting.outcomes.y), self.count), counts.dtype).T
            counts[:, setting.atoms.outcome] = self.counts
        found = Tabulated.shares(counts, self.problem.n, self.rows, OUTCOMES)
        found.sums_to_one = True
        return found

    def errors(self, k: int) -> Any:
        """A row for each function of model k, with the sum of its ``losses`` on each sample."""
        return self.listing.once(("errors", k), lambda: self._total_losses(k, self.counts))

    def _total_losses(self, k: int, counts: Ints) -> Any:
        losses, counts = self.losses(k), counts.T
        if losses.dtype.kind == "f":
            return losses @ counts
        kind = counts.dtype if losses.dtype == bool else np.int64
        losses = losses.astype(counting_floats(self.problem.n) if losses.dtype == bool else np.float64)
        if counts.shape[1] < 2000:
            return (losses @ counts.astype(losses.dtype)).astype(kind)
        errors, step = np.empty((len(losses), counts.shape[1]), kind), max(1, 2**18 // max(losses.shape))
        for start in range(0, counts.shape[1], step):
            errors[:, start : start + step] = losses @ counts[:, start : start + step].astype(losses.dtype)
        return errors

    def training_errors(self, k: int) -> Quantity:
        """Lₙ of each function."""
        setting, n = self.problem.setting, self.problem.n
        if setting.binary:
            return Tabulated.shares(self.errors(k).T, n, self.rows, FUNCTIONS)
        if not setting.loss_denominator:
            return setting.loss(k) @ self.shares
        span = n * self.losses(k).min(axis=1), n * self.losses(k).max(axis=1)
        return Quantity.whole(self.errors(k).T, span, self.rows, FUNCTIONS) / (n * setting.loss_denominator)

    def minimal(self, k: int) -> Any:
        """A row for each function, which says on which samples it has the least Lₙ. A tie counts as equal."""
        if self.problem.setting.loss_denominator:
            return (errors := self.errors(k)) == errors.min(axis=0)
        Ln = self.training_errors(k)
        return (Ln > Ln.min()).quantity.nominal.T == 0

    def shown_errors(self, k: int) -> Any:
        """For a user's code. Even where they are rounded, exactly the minimisers have the least float."""

        def with_ties() -> Any:
            least = (errors := self.errors(k)).min(axis=0)
            return np.where(self.minimal(k), least, np.maximum(errors, least + 8 * np.spacing(abs(least))))

        return self.errors(k) if self.problem.setting.loss_denominator else self.listing.once(("shown", k), with_ties)

    def sup(self, function: Callable[[Quantity, Quantity], Any], k: int) -> Quantity:
        """Of a function of L and Lₙ, over model k."""
        Ln = self.training_errors(k)
        return _like(function(self.problem.setting.risks(k), Ln), Ln).max()


def _like(given: Any, Ln: Quantity) -> Quantity:
    """What a function of L and Lₙ returned, with an entry for each sample and function."""
    result = Quantity.of(given, FUNCTIONS)
    if (result.rows, result.columns, result.shape) == (Ln.rows, FUNCTIONS, Ln.shape):
        return result
    return result + Quantity.whole(np.zeros(Ln.shape), (0, 0), Ln.rows, FUNCTIONS)
