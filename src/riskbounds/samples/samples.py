"""What a statistic may ask of the samples of a problem."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from riskbounds.families.base import Classifiers, Solver
from riskbounds.formulas import build, leaves
from riskbounds.formulas.axes import FUNCTIONS, OUTCOMES, Axis
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.operations import Span
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.selecting import lookup
from riskbounds.samples.cache import Cache
from riskbounds.samples.definitions import Definition
from riskbounds.samples.detail import Detail, NeedsDetail
from riskbounds.samples.erm import errors_of, minimisers
from riskbounds.samples.problem import Problem
from riskbounds.support.arrays import Floats, Ints, counting_floats
from riskbounds.support.lazy import cached_property
from riskbounds.support.progress import progress
from riskbounds.support.work import charge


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
        if self.known_atoms is None:
            return self.problem.pair.locate(self.X, self.y)
        return self.known_atoms

    @cached_property
    def solver(self) -> Solver:
        """The family's solver on these points. Samples with the same points share it through ``solvers``."""
        if self.solvers is None:
            return self.problem.pair.family.solver(self.X, self.problem.models)
        key = self.X.tobytes()
        if key not in self.solvers:
            self.solvers[key] = self.problem.pair.family.solver(self.X, self.problem.models)
        return self.solvers[key]

    @cached_property
    def minimisers(self) -> Classifiers:
        """The empirical risk minimiser of each model."""
        return minimisers(self.solver, self.y, self.counts)

    @cached_property
    def fit(self) -> tuple[Ints, Classifiers]:
        """The numbers of training errors of the empirical risk minimisers, and those minimisers."""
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
    """A function of the sample, which ``variable`` turns into a quantity over all the samples."""

    name: str
    symmetric: bool | None = None
    """Whether a user has declared that the order of the points does not matter. None for ours, where it does not."""
    is_built_in = False
    """Whether a cell has it as an attribute."""

    @abstractmethod
    def variable(self, samples: "Samples", copy: int) -> Quantity:
        """``copy`` tells apart statistics of one name, so that their random numbers are independent."""

    def key(self, samples: "Samples") -> Hashable | None:
        """Equal for statistics that compute the same. None if that cannot be told."""
        return self


class Samples(ABC):
    """All samples of a problem with their probabilities, or else replicates."""

    detail: Detail
    count: int
    listed = False
    """Whether statistics are best taken from ``errors``, for all samples at once."""
    stand_for_other_orders = False
    """Whether a replicate stands for others with the same points, which only a declared symmetry allows."""
    has_shown_the_law = False
    """To a user's statistic."""
    chances: Node | None = None
    """The probability of each sample. Replicates have none."""

    def __init__(self, problem: Problem, weighted: bool = False) -> None:
        self.problem = problem
        self.rows = Axis("samples", weighted, problem.parts)
        self.cache = Cache()
        self.digests: dict[Hashable, str | None] = {}
        """Of users' functions. They are forgotten whenever a user's code has run, which may have changed them."""
        self.doubts: dict[str, None] = {}
        """A sentence for each user's function whose rounding may leave something open."""
        self._variables: dict[Hashable, dict[Hashable, Quantity]] = {}
        self._columns: dict[Hashable, dict[str, Floats]] = {}

    @abstractmethod
    def sample(self, i: int) -> Sample:
        """The points of sample i."""

    @property
    @abstractmethod
    def counts(self) -> Ints:
        """A row for each sample, with its number of points of each atom, or of each kind of atom."""

    @abstractmethod
    def left_out(self, in_order: bool) -> LeftOut:
        """The samples of one point fewer."""

    def losses(self, k: int) -> Any:
        """A row for each function of model k, and a column for each column of ``counts``."""
        return self.problem.pair.losses(k)

    def affords(self, calls: float) -> bool:
        """Whether so many calls, each for one sample, are within the limit."""
        return True

    def admit(self, calls: float) -> None:
        """If so many calls cannot be afforded, end this run of the claim, and have the next draw replicates."""
        if not self.affords(calls):
            self.problem.admit_replicates()
            raise NeedsDetail(self.problem.key, Detail.RANDOM)

    def require(self, detail: Detail) -> None:
        """If these samples have less detail, end this run of the claim, and have the next use more."""
        if self.detail < detail:
            raise NeedsDetail(self.problem.key, detail)

    def stored(self, name: str) -> Floats | None:
        """The column of this name, if the workflow has computed it for these samples."""
        return None

    def each(self, what: str, rows: Iterable[int] | None = None, work: float = 80) -> Iterator[int]:
        """The numbers of the samples, for work that takes them one by one, and about so many microseconds on each."""
        numbers = range(self.count) if rows is None else list(rows)
        self.admit(len(numbers))
        charge(len(numbers) * (work + self.problem.n / 5))
        return progress(numbers, f"{what} at n = {self.problem.n:,}", "samples")

    def variable(self, statistic: Statistic, copy: int = 0) -> Quantity:
        """That of a statistic, worked out once. A key may be dear, so it is taken only if there is one to match."""
        self.problem.pair.admit_statistic(statistic.name, statistic.is_built_in)
        self.digests.clear()
        namesakes = self._variables.setdefault((statistic.name, copy), {})
        key_before = statistic.key(self) if namesakes else None
        if key_before in namesakes:
            return namesakes[key_before]
        variable = statistic.variable(self, copy)
        if not statistic.is_built_in:
            self.problem.pair.note_name(variable.node, statistic.name)
        for key in (key_before, statistic.key(self)):  # a function may fill a cache of its own as it runs
            if key:
                namesakes[key] = variable
        return variable

    def column(self, measure: Measurement, name: str) -> Floats:
        """For the problem's model, or for each."""
        values = self.stored(name)
        if values is None:
            if measure not in self._columns:
                self.require(Detail.COUNTS)
                self._columns[measure] = self._measured(measure, name)
            values = self._columns[measure][name]
        values = self.problem.of_its_models(values)
        if np.isnan(values).any():
            raise ValueError(f"{name} is NaN")
        return values

    def whole(self, values: Any, range: Span, columns: Axis | None = None) -> Quantity:
        """The variable that has these whole numbers as its values."""
        return Quantity(leaves.whole(values, range, self.rows, columns))

    def defined(self, x: Quantity, kind: str, k: int | None = None, **more: Any) -> Quantity:
        """The same variable, with a note of its ``Definition``."""
        return self.problem.pair.defined(x, Definition(kind, self.rows, k, **more))

    def checked(self, x: Quantity, name: str, floor: Any, ceiling: Any) -> Quantity:
        """``with_range``, after refusing a solver's value that is surely outside."""
        pair = self.problem.pair
        ranged = x.with_range(floor, ceiling)
        if pair.evaluator.is_rigorous:
            bounds = ranged.node.detail
            low, high = pair.limits(x)
            least, _ = pair.evaluator.limits(build.end_of(bounds.floor))
            _, most = pair.evaluator.limits(build.end_of(bounds.ceiling))
            is_stray = (high < least) | (low > most)
            if is_stray.any():
                raise ValueError(f"{name} is {pair.values(x)[is_stray][0]} on one sample, which no sample can give")
        return ranged

    def _measured(self, measure: Measurement, name: str) -> dict[str, Floats]:
        """The measurement's columns, sample by sample. ``name`` is for the display of progress."""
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
        pair = self.problem.pair
        counts = self.counts
        if counts.shape[1] < len(pair.outcomes.y):
            counts = np.zeros((len(pair.outcomes.y), self.count), counts.dtype).T
            counts[:, pair.atoms.outcome] = self.counts
        shares = self._over_n(counts, OUTCOMES, "share")
        return self.defined(Quantity(build.summing_to_one(shares.node)), "share")

    def _over_n(self, counts: Ints, columns: Axis, kind: str, k: int | None = None) -> Quantity:
        """If these are all the samples, each column of counts is constant or takes every value up to n."""
        n = self.problem.n
        if not self.rows.weighted or len(counts) <= 4 * (n + 1):
            return self.whole(counts, (0, n), columns) / n
        occurring = np.clip(np.arange(n + 1)[:, None], counts.min(axis=0), counts.max(axis=0))
        shares = Quantity(leaves.whole(occurring, (0, n), Axis("counts"), columns)) / n
        return Quantity(lookup(self.defined(shares, kind, k).node, counts, self.rows))

    def errors(self, k: int) -> Any:
        """A row for each function of model k, with the sum of its ``losses`` on each sample."""
        return self.cache.once(("errors", k), lambda: self._total_losses(k, self.counts))

    def _total_losses(self, k: int, counts: Ints) -> Any:
        """The sum of each function's losses on each sample. Whole sums are exact, although floats compute them."""
        losses, counts = self.losses(k), counts.T
        if losses.dtype.kind == "f":
            return losses @ counts
        kind = counts.dtype if losses.dtype == bool else np.int64
        losses = losses.astype(counting_floats(self.problem.n) if losses.dtype == bool else np.float64)
        if counts.shape[1] < 2000:
            return (losses @ counts.astype(losses.dtype)).astype(kind)
        errors = np.empty((len(losses), counts.shape[1]), kind)
        step = max(1, 2**18 // max(losses.shape))
        for start in range(0, counts.shape[1], step):
            errors[:, start : start + step] = losses @ counts[:, start : start + step].astype(losses.dtype)
        return errors

    def training_errors(self, k: int) -> Quantity:
        """Lₙ of each function."""
        return self.defined(self._training_errors(k), "training_error", k)

    def _training_errors(self, k: int) -> Quantity:
        pair, n = self.problem.pair, self.problem.n
        if pair.binary:
            return self._over_n(self.errors(k).T, FUNCTIONS, "training_error", k)
        if not pair.loss_denominator:
            return pair.loss(k) @ self.shares
        span = n * self.losses(k).min(axis=1), n * self.losses(k).max(axis=1)
        return self.whole(self.errors(k).T, span, FUNCTIONS) / (n * pair.loss_denominator)

    def minimal(self, k: int) -> Any:
        """A row for each function, which says on which samples it has the least Lₙ. A tie counts as equal."""
        if self.problem.pair.loss_denominator:
            errors = self.errors(k)
            return errors == errors.min(axis=0)
        Ln = self.training_errors(k)
        return self.problem.pair.values(Ln > Ln.min()).T == 0

    def shown_errors(self, k: int) -> Any:
        """For a user's code. Even where they are rounded, exactly the minimisers have the least float."""

        def with_ties() -> Any:
            errors = self.errors(k)
            least = errors.min(axis=0)
            return np.where(self.minimal(k), least, np.maximum(errors, least + 8 * np.spacing(abs(least))))

        if self.problem.pair.loss_denominator:
            return self.errors(k)
        return self.cache.once(("shown", k), with_ties)

    def sup(self, function: Callable[[Quantity, Quantity], Any], k: int) -> Quantity:
        """Of a function of L and Lₙ, over model k."""
        Ln = self.training_errors(k)
        values = Quantity.of(function(self.problem.pair.risks(k).copy(), Ln), FUNCTIONS)
        if (values.node.rows, values.node.columns, values.shape) != (self.rows, FUNCTIONS, Ln.shape):
            values = values + self.whole(np.zeros(Ln.shape), (0, 0), FUNCTIONS)
        return values.max()
