"""What a law must provide: samples, and a finite partition on which risks are exact sums."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from math import lcm
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from riskbounds.support.arrays import LARGEST_SAMPLE, Floats, Ints, as_integer
from riskbounds.support.lazy import cached_property

_REPEATS = 64


class ExactMasses(NamedTuple):
    """Python's integers, which give the masses of a partition when divided by ``total``."""

    ones: Any
    zeros: Any
    total: int

    @classmethod
    def of(cls, ones: Sequence[Fraction], zeros: Sequence[Fraction], index: Any = slice(None)) -> ExactMasses:
        """From masses that need not sum to 1. Part i of the partition has those at ``index[i]``."""
        common = lcm(*(mass.denominator for mass in (*ones, *zeros)))
        whole = (
            np.array([x.numerator * (common // x.denominator) for x in own], dtype=object) for own in (ones, zeros)
        )
        first, second = (own[index] for own in whole)
        return cls(first, second, first.sum() + second.sum())


@dataclass(frozen=True, eq=False)
class Partition:
    """Part i stands at the point X[i] and has probability ones[i]/total with label 1, zeros[i]/total with 0.

    A table counts rows, so all its sums are whole numbers and free of rounding until the last division.
    """

    X: Floats
    ones: Floats
    zeros: Floats
    total: float
    fractions: Callable[[], ExactMasses] | None = None
    """None if the masses come from quadrature."""

    @cached_property
    def exact(self) -> ExactMasses | None:
        return self.fractions() if self.fractions else None

    @property
    def weights(self) -> Floats:
        """The mass times 2η − 1."""
        return self.ones - self.zeros

    @cached_property
    def bayes_risk(self) -> float:
        return float(np.minimum(self.ones, self.zeros).sum() / self.total)

    @property
    def excess_range(self) -> float:
        """E|2η − 1|, the largest excess risk that any classifier has."""
        return float(np.abs(self.weights).sum() / self.total)

    def atoms(self) -> tuple[Floats, Ints, Floats]:
        """The points, labels and probabilities of the pairs (x, y) that can occur."""
        masses = np.column_stack([self.zeros, self.ones]) / self.total
        part, y = np.nonzero(masses)
        return self.X[part], y, masses[part, y]

    def risk_of(self, chances: Floats) -> float:
        """Of the classifier that gives 1 on each part with these probabilities."""
        chances = np.asarray(chances, np.float64)
        return float(((chances * self.zeros).sum() + ((1 - chances) * self.ones).sum()) / self.total)

    def risk(self, weight: Floats) -> Floats:
        """The risks of functions f with these values of Σ weightsᵢ f(Xᵢ). Rounding may not undercut Bayes."""
        return np.maximum((self.ones.sum() - weight) / self.total, self.bayes_risk)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Outcome j is the example (X[point[j]], y[j]). Some may have no mass."""

    X: Floats
    point: Ints
    y: Any
    mass: Floats
    whole_masses: Callable[[], Any] | None
    """Python's integers in the exact proportions. None if the masses come from quadrature."""
    labels: Any
    """y as it was given, which may be in fractions."""
    test_mass: Any = None
    """The second law, in integers, if there is one."""

    @cached_property
    def exact(self) -> Any:
        return self.whole_masses() if self.whole_masses else None


class Law(ABC):
    """A law of (X, Y)."""

    binary = True
    """Whether Y is 0 or 1. Only then has it a partition."""
    name = "law"
    """It enters the seeds of the samples."""
    is_private = False
    """Whether its outcomes are data that is not shared, so that a result over all laws may not print them."""
    accuracy = 0.0
    """How far any risk may be from the truth, besides rounding."""

    @property
    def support(self) -> float:
        """The number of distinct points; infinite for a continuous law."""
        return np.inf

    @abstractmethod
    def _draw(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]: ...

    @abstractmethod
    def partition(self, cuts: Floats | None = None) -> Partition:
        """Parts that give the right risk to every function that is constant between the cuts.

        On the line they run from left to right, and 2η − 1 keeps its sign within each.
        """

    def outcomes(self, cuts: Floats | None = None) -> Outcomes:
        """Each part with the label 0, and then with the label 1."""
        parts = self.partition(cuts)

        def whole_masses() -> Any:
            assert parts.exact
            return np.column_stack([parts.exact.zeros, parts.exact.ones]).ravel()

        point, y = np.divmod(np.arange(2 * len(parts.X)), 2)
        mass = np.array([parts.zeros, parts.ones]).T.ravel() / parts.total
        return Outcomes(parts.X, point, y, mass, whole_masses if parts.fractions else None, y)

    def sample(self, n: int, seed: int | np.random.Generator = 0) -> tuple[Floats, Ints]:
        """Draw ``n`` independent examples, and return X of shape (n, features) and y of shape (n,).

        ``seed`` is a whole number or a NumPy generator.
        """
        rng = seed if isinstance(seed, np.random.Generator) else np.random.default_rng(as_integer(seed, "seed", 0))
        return self._draw(as_integer(n, "n", 0, LARGEST_SAMPLE), rng)

    @property
    def bayes_risk(self) -> float:
        """L*, the least risk of any classifier."""
        return self.partition().bayes_risk

    @property
    def margin(self) -> float:
        """The least |2η − 1|, where η is P(Y = 1 | X)."""
        parts = self.partition()
        mass = parts.ones + parts.zeros
        return float(np.min(np.abs(parts.weights[mass > 0]) / mass[mass > 0]))

    def risk(self, classifier: Any) -> float:
        """Return the exact probability that a classifier errs.

        ``classifier`` is a function of X, or anything with ``predict``. For each row of X it gives 0 or 1, or the
        probability of a 1. Under a continuous law it must come from ``rb.step_function`` or ``rb.erm``.
        """
        parts, chances = self.predictions(classifier)
        return parts.risk_of(chances)

    def predictions(self, classifier: Any) -> tuple[Partition, Floats]:
        """A partition on whose parts the classifier is constant, and its probability of a 1 on each."""
        if not callable(getattr(classifier, "predict", classifier)):
            raise ValueError(f"a classifier is a function of X, or has a method predict; this is {classifier!r:.80}")
        if self.support == np.inf and not hasattr(classifier, "cuts"):
            raise ValueError(
                "under a continuous law a risk is exact only for a step function: "
                "return rb.step_function(cuts, classifier), where cuts are the places at which it may change, such as "
                "[fit.classifier(k).cuts for fit in fits]; or give the line atoms"
            )
        parts = self.partition(classifier.cuts if self.support == np.inf else None)
        return parts, as_chances(predictions_at(classifier, parts.X), parts.X)

    def __repr__(self) -> str:
        points = "on [0, 1]" if self.support == np.inf else f"on {self.support:,} point{'s' * (self.support > 1)}"
        return f"<law {self.name!r} {points}, with Bayes risk {self.bayes_risk:.6g}>"

    def _repr_html_(self) -> str | None:
        """A law on a few outcomes shows them. With None, a notebook shows the text."""
        from riskbounds.support.display import ROWS_SHOWN, as_html, left_out, short_list

        if self.is_private or self.support > ROWS_SHOWN:
            return None
        outcomes = self.outcomes()
        shown = slice(ROWS_SHOWN)
        columns = {"outcome": [str(j) for j in range(len(outcomes.y))[shown]]}
        if outcomes.X.shape[1] > 1:
            columns["x"] = [short_list(outcomes.X[j]) for j in outcomes.point[shown]]
        elif self.support > 1:
            columns["x"] = [f"{outcomes.X[j, 0]:g}" for j in outcomes.point[shown]]
        columns["y"] = [f"{label:g}" for label in outcomes.y[shown]]
        columns["p"] = [f"{mass:g}" for mass in outcomes.mass[shown]]
        if outcomes.test_mass is not None:
            total = outcomes.test_mass.sum()
            columns["q"] = [f"{weight / total:g}" for weight in outcomes.test_mass[shown]]
        table = [list(columns), *map(list, zip(*columns.values(), strict=True))]
        return as_html(f"The {repr(self)[1:-1]}", table, left_out(len(outcomes.y) - ROWS_SHOWN, "outcome"))


def predictions_at(predictor: Any, X: Floats) -> Any:
    """Of a function of X, of anything with ``predict``, or of one number. Fractions are kept."""
    predict = getattr(predictor, "predict", predictor)
    if not (callable(predict) or isinstance(predict, Real | np.bool_ | np.ndarray)):
        raise ValueError(f"a classifier is a function of X, or has a method predict; this is {predictor!r:.80}")
    values = np.asarray(predict(X.copy()) if callable(predict) else predict)
    if hasattr(predictor, "random_state"):
        _require_fixed_labels(predict, X)
    fractions = values.dtype == object and all(isinstance(one, Real) for one in values.flat)
    if values.shape not in ((), (len(X),), (len(X), 1)) or not (fractions or values.dtype.kind in "biuf"):
        given = f"values of type {values.dtype} in the shape {values.shape}"
        raise ValueError(f"a classifier must give one number for each of the {len(X)} rows of X, not {given}")
    values = values.ravel() if values.ndim else values.repeat(len(X))
    return values.astype(values.dtype if values.dtype.kind in "fO" else float)


def as_chances(values: Any, X: Floats) -> Any:
    if (stray := ~(np.abs(values - 0.5) <= 0.5 + 1e-12)).any():
        where = f"{float(values[stray][0]):g} at x = {X[stray][0].tolist()}"
        raise ValueError(f"a classifier must give 0 or 1, or a probability of 1, but this one gives {where}")
    return np.minimum(np.maximum(values, 0), 1)


def _require_fixed_labels(predict: Callable[..., Any], X: Floats) -> None:
    """With a seed, a classifier that draws its labels repeats one sequence of them, which is no function of x."""
    labels = np.reshape(predict(np.tile(X[:_REPEATS], (_REPEATS, 1))), (_REPEATS, -1))
    if not np.allclose(labels, labels[0], rtol=0, atol=1e-6):
        raise ValueError("the classifier gives one point several labels; leave its random_state None")


def build(recipe: dict[str, Any], *rows: Any) -> Law:
    """The maker is imported by name, so that a job depends on the code of its own kind of population only."""
    return getattr(import_module(recipe["module"]), recipe["class"])(*rows, **recipe["arguments"])
