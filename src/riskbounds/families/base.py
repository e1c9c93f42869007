"""What a family of models F₁, F₂, … must provide: one exact solver for max over Fₖ of Σ wᵢ f(xᵢ)."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from riskbounds.families.capacity import ModelCapacity
from riskbounds.support.arrays import Bits, Floats, Ints, as_features, as_labels, as_weights, row_hashes
from riskbounds.support.options import Options, Refused
from riskbounds.support.parallel import chunk_size, map_chunks

if TYPE_CHECKING:
    from riskbounds.families.groups import Groups

Frozen = tuple[tuple[float, ...], ...]


class TooMuchWork(Refused):
    """A request that would pass the work limit."""


class Dimensions(NamedTuple):
    """VC dimensions, F₁ first. Where ``exact`` is false, the value is only an upper bound."""

    values: Floats
    exact: NDArray[np.bool_]

    @classmethod
    def of(cls, values: ArrayLike, exact: ArrayLike = True) -> Dimensions:
        numbers = np.asarray(values, dtype=np.float64)
        return cls(numbers, np.full(numbers.shape, exact, bool))


class Classifiers(ABC):
    """One function with values 0 and 1 from each of the models 1, …, len(self)."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def predict(self, X: Floats, k: int) -> Ints:
        """The values of the k-th function."""

    @abstractmethod
    def describe(self, k: int) -> str:
        """The k-th function in words."""

    @abstractmethod
    def encode(self) -> Sequence[Floats]:
        """Numbers for each model, from which ``Family.decode`` rebuilds the functions exactly."""

    def cuts(self) -> Floats:
        """On the line: where the functions may change, besides the family's own cuts."""
        return np.empty(0)

    def weigh(self, X: Floats, w: Floats) -> Floats:
        """Σ wᵢ f(xᵢ) for each of the functions."""
        return np.array([w[self.predict(X, k) == 1].sum() for k in range(1, len(self) + 1)])

    def as_tree(self, k: int) -> Floats | None:
        """The k-th function as a decision tree, if it is one."""
        return None

    def changes(self, X: Floats) -> Ints:
        """On the line: how often each function changes its value along the points that it was fitted to."""
        ordered = np.unique(X)[:, None]
        return np.array([np.count_nonzero(np.diff(self.predict(ordered, k))) for k in range(1, len(self) + 1)])


class Solver(ABC):
    """A family prepared for given points, so that sorting and the like are shared between draws."""

    def __init__(self, family: Family, groups: Groups, models: int, levels: Sequence[int] = ()) -> None:
        self.groups, self.n, self.models = groups, groups.n, models
        self._family, self._levels = family, levels

    @abstractmethod
    def _maxima(self, sums: Floats) -> Floats:
        """From the groups' weights, shaped (draws, groups), to (draws, models). Threads call this side by side."""

    @abstractmethod
    def _maximizers(self, sums: Floats) -> Classifiers:
        """Functions that attain the maxima, for one row of the groups' weights."""

    def maxima(self, w: Floats) -> Floats:
        self._family.admit(len(self.groups), self._levels, 1)
        return self._maxima(self.groups.sums(w))

    def sign_maxima(self, bits: Bits) -> Floats:
        return self._maxima(self.groups.sign_sums(bits))

    def maximizers(self, w: Floats) -> Classifiers:
        self.admit(1)
        return self._maximizers(self.groups.sums(w[None])[0])

    def admit(self, draws: int) -> int:
        """Refuse so many draws if they pass the work limit; else say how many to solve in one call."""
        steps, together = self._family.admit(len(self.groups), self._levels, draws), self._family.side_by_side
        return chunk_size(steps + together * (self.n + self.models), together)

    def exact_rademacher(self, draws: int) -> Floats | None:
        """Signed Rₙ by a formula, if one applies and is no dearer than so many draws."""
        return None


class Family(Options, ABC):
    """A list of models. Its fields are its options."""

    name: ClassVar[str]
    features: ClassVar[int | None] = None
    """How many features a point must have; None if any number will do."""
    side_by_side: ClassVar[int] = 1
    """How many draws the solver handles for the price of one."""
    negligible: ClassVar[bool] = False
    """Whether every function is 0 almost everywhere under a continuous law."""
    shatters_all: ClassVar[bool] = False
    """Whether every model shatters every finite set of points."""
    has_constants: ClassVar[bool] = False
    """Whether every model holds both constant functions."""
    given: ClassVar[bool] = False
    """Whether its functions are given one by one."""
    storable: ClassVar[bool] = True
    """Whether ``decode`` can rebuild its classifiers."""

    work_limit: Annotated[float, Field(gt=0, exclude=True)] = 1e12
    _frozen: Frozen | None = None
    _seen: bytes | None = None
    """The hashes of the rows that it was bound on, if they are known."""

    @abstractmethod
    def decode(self, numbers: Sequence[Floats]) -> Classifiers:
        """The inverse of ``Classifiers.encode``."""

    @abstractmethod
    def dimensions(self, models: int, features: int) -> Dimensions:
        """Upper bounds on V₁, …, V_models that take no search. The penalties use these."""

    @abstractmethod
    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        """Of model k of a fixed class, on its own domain. X holds some points of that domain."""

    @abstractmethod
    def _solver(self, X: Floats, models: int | None) -> Solver: ...

    def models(self, distinct: int) -> int:
        """The length of the list, for so many distinct points. An endless list stops where it saturates."""
        return 1

    @property
    def nested(self) -> bool:
        """Whether each model holds the one before it."""
        return True

    @property
    def classifies(self) -> bool:
        """Whether its functions take the values 0 and 1, under 0-1 loss."""
        return True

    def at_points(self, predictions: Any, X: Floats) -> Any:
        """From a list with a prediction for each x, those at all the points of a law."""
        return predictions

    @property
    def countable(self) -> bool:
        """Whether each model, once bound, holds finitely many functions."""
        return False

    def log_sizes(self, models: int, features: int) -> Floats:
        """For a countable class: at least the logarithm of the number of functions in each model."""
        raise NotImplementedError

    def constants(self, models: int, features: int) -> dict[str, Floats]:
        """Upper bounds on the VC dimension and the logarithm of the size of each model. Either may be infinite."""
        log_size = self.log_sizes(models, features) if self.countable else np.full(models, np.inf)
        return {"vc_dimension": self.dimensions(models, features).values, "log_size": log_size}

    def verify(self, X: Floats) -> None:
        """Raise a ``ValueError`` if a solver that is not ours is seen to be wrong on some of these points."""
        return

    def first(self, k: int) -> Self:
        """A family with the same first k models, and cheaper to solve if it can be."""
        return self

    def given_values(self, X: Floats, k: int) -> NDArray[np.bool_]:
        """If they are given one by one: a row for each function of model k. The solver takes the first of the best."""
        raise NotImplementedError

    def cuts(self) -> Floats:
        """On the line: the only places where a function may change, if the family fixes them."""
        return np.empty(0)

    def has_formula(self, distinct: bool) -> bool:
        """For estimates of time: whether signed Rₙ needs no draws, on points that are distinct or may be tied."""
        return False

    def encoded_size(self, points: int, features: int) -> int:
        """At most how many numbers encode a minimiser of every model."""
        return 5 * self.models(points)

    def maximize(self, X: ArrayLike, w: ArrayLike) -> Floats:
        """Return the exact maximum of Σ wᵢ f(xᵢ) over each model, F₁ first.

        ``X`` has the points, in the shape (n, features), or (n,) for one feature. Weights ``w`` of shape (n,) give a
        result of shape (models,), and weights of shape (draws, n) give (draws, models). Whole weights give exact sums,
        and others are rounded as any sum of them is, by about 10⁻¹⁶ Σ|w|.
        """
        solver = self.solver(X)
        weights = as_weights(w, solver.n)
        rows = weights.reshape(-1, solver.n)
        chunks = map_chunks(lambda a, b: solver.maxima(rows[a:b]), len(rows), solver.admit(len(rows)))
        maxima = np.concatenate([np.empty((0, solver.models)), *chunks])
        return maxima.reshape(*weights.shape[:-1], solver.models)

    def solver(self, X: ArrayLike, models: int | None = None) -> Solver:
        """The solver on these points. ``models`` fixes where an endless list stops."""
        points = self.points(X)
        return self.bind(points)._solver(points, models) if self.unbound else self._solver(points, models)

    def prepare(self, problems: Iterable[tuple[Solver, Floats]]) -> None:
        """Each of these solvers will be asked for the maximisers of these whole weights. It may share that work."""
        return

    def points(self, X: ArrayLike) -> Floats:
        """X, checked to be one or more points on which the family is defined."""
        points = as_features(X)
        if not len(points):
            raise ValueError("X has no rows; at least one is needed")
        if self.features not in (None, points.shape[1]):
            raise ValueError(f"X has {points.shape[1]} features, but {self.name} takes {self.features}")
        return points

    # Classes that depend on data

    @property
    def unbound(self) -> bool:
        """Whether the class is yet to be fixed by ``bind``."""
        return False

    def bind(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Return the fixed class that the points ``X`` and their labels ``y`` give: its bins, or its grown tree.

        The theorems need a class that is fixed in advance, so bind it on other points than those of the sample. Only
        ``prunings`` needs the labels. A class that is already fixed returns itself.
        """
        points = self.points(X)
        labels = None if y is None else as_labels(y, len(points))
        if not self.unbound:
            return self
        bound = self.thaw(self._learn(points, labels))
        bound._seen = row_hashes(points).tobytes()
        return bound

    def may_have_seen(self, X: Floats) -> bool:
        """Whether one of these rows may be among those that the family was bound on."""
        return self._seen is None or bool(np.isin(row_hashes(X), np.frombuffer(self._seen, np.uint64)).any())

    def without_binding(self) -> Self:
        fresh = self.model_copy()
        fresh._frozen = fresh._seen = None
        return fresh

    def thaw(self, frozen: Sequence[ArrayLike]) -> Self:
        """The fixed class with what ``_learn`` once returned."""
        bound = self.model_copy()
        bound._frozen = tuple(tuple(np.asarray(part, dtype=np.float64).tolist()) for part in frozen)
        return bound

    @property
    def frozen(self) -> list[Floats]:
        return [np.array(part) for part in self._frozen or ()]

    def _learn(self, X: Floats, y: Ints | None) -> Sequence[ArrayLike]:
        return []

    # Solvers that take much more than linear time

    def work(self, points: int, levels: Sequence[int]) -> float:
        """Steps for one draw on so many distinct points, with so many distinct values of each feature."""
        return 0.0

    def space(self, points: int, levels: Sequence[int]) -> float:
        """Bytes that one thread needs, beyond a few hundred for each point."""
        return 0.0

    def cheaper(self, points: int, levels: Sequence[int], steps: float) -> str:
        """What to change so that a draw takes at most so many steps."""
        return "fewer distinct points"

    def admit(self, points: int, levels: Sequence[int], draws: int, purpose: str = "") -> float:
        """``work``, unless so many draws would pass the work limit."""
        one, rounds = self.work(points, levels), -(-draws // self.side_by_side)
        if one * rounds > self.work_limit:
            way = self.cheaper(points, levels, self.work_limit / rounds)
            if one <= self.work_limit:
                way += f", or at most {int(self.work_limit // one) * self.side_by_side:,} draws"
            purpose = purpose or f"{draws:,} draw(s)"
            request = f"{self} on {points:,} distinct points × {len(levels)} features, for {purpose},"
            advice = f"{request} may take about {one * rounds:.2g} steps; use {way}, or raise work_limit"
            raise TooMuchWork(["work_limit"], self.work_limit, advice)
        return one

    def __str__(self) -> str:
        return self.with_name(self.name)

    def __repr__(self) -> str:
        if self._frozen is None:
            return f"<family {self}>"
        return f"<family {self}, bound to data>"


def as_family(given: object) -> Family:
    if not isinstance(given, Family):
        raise ValueError(f"family = {given!r}; it must come from riskbounds.family(name, **options)")
    return given
