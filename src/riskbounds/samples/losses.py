"""Real losses: the matrix of a family of given functions on a law's outcomes, and the loss of any prediction."""

from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from riskbounds.families.finite import Finite, Variable
from riskbounds.formulas.axes import ENTRIES, FUNCTIONS, OUTCOMES, Axis
from riskbounds.formulas.combining import stack
from riskbounds.formulas.denominators import denominator
from riskbounds.formulas.exact import Number, is_whole
from riskbounds.formulas.floats import fraction_meant, read
from riskbounds.formulas.known import known
from riskbounds.formulas.math_view import with_exact_math
from riskbounds.formulas.matrices import Matrix
from riskbounds.formulas.operations import TINY, ULP, Span
from riskbounds.formulas.quantity import IN_FLOATS, Quantity
from riskbounds.support.arrays import LARGEST_SAMPLE, Floats, Ints
from riskbounds.support.lazy import cached_property
from riskbounds.support.options import Refused
from riskbounds.support.progress import progress
from riskbounds.support.user_files import place

_NAMED = {
    "zero_one": lambda prediction, label: (prediction != label).quantity,
    "square": lambda prediction, label: (prediction - label) ** 2,
    "absolute": lambda prediction, label: abs(prediction - label),
}


class UnknownBayesRisk(ValueError):
    """Under a user's loss, the best of all real predictions cannot be found."""


def defining(numbers: Any, columns: Axis) -> Quantity:
    """Numbers that define a law or a family. Each is the fraction that it stands for."""
    floats = numbers.astype(np.float64)
    if not (floats % 1).any() and (abs(floats) < 2**53).all() and (numbers == floats).all():
        return Quantity.whole(floats, (floats, floats), None, columns)

    def limits() -> Span:
        error = 16 * ULP * abs(floats) + ULP * ((1 - (1 - floats) == floats) & (floats != 0))
        error += TINY * ((abs(floats) < 1e-290) & (numbers != 0))
        return floats - error, floats + error

    return Quantity(floats, limits, (floats, floats), lambda at: list(map(_meant, numbers[at].tolist())), None, columns)


@lru_cache(maxsize=4096, typed=True)
def _meant(number: Any) -> Number:
    return read(fraction_meant(number))


class RealLosses:
    """Of all the functions of a family, on every outcome."""

    def __init__(self, family: Finite, X: Floats, point: Ints, labels: Quantity) -> None:
        """Outcome j is the example (X[point[j]], labels[j])."""
        self.family, self._X, self._point, self._labels = family, X, point, labels
        self._shape = len(family.rows), len(point)
        if family.losses and len(family.losses[0]) != len(point):
            needed = f"must have a column for each of the law's {len(point):,} outcomes"
            raise Refused(["family", "losses"], list(family.losses[0]), needed)

    @cached_property
    def predictions(self) -> Matrix:
        self.require_predictions()
        values = self.family.predictions(self._X, range(self._shape[0]))[:, self._point]
        return Matrix(defining(values.ravel(), ENTRIES), (FUNCTIONS, OUTCOMES), self._shape)

    def require_predictions(self) -> None:
        if self.family.losses or isinstance(self.family, Variable):
            raise ValueError(
                "a prediction has a loss only in a family with functions and a loss; with a matrix of losses, a "
                "learner returns rb.mixture(weights)"
            )

    @cached_property
    def matrix(self) -> Matrix:
        if isinstance(self.family, Variable):
            flat = self._labels.taken(slice(None), None, ENTRIES, self._labels.range)
        elif self.family.losses:
            flat = defining(np.array(self.family.losses, dtype=object).ravel(), ENTRIES)
        else:
            index = np.tile(np.arange(self._shape[1]), self._shape[0])
            flat = self.of(self.predictions.flat, self._labels.taken(index, None, ENTRIES))
            flat = flat.ranged((flat.nominal, flat.nominal))
        if not np.isfinite(flat.nominal).all():
            f, j = divmod(int(np.isfinite(flat.nominal).argmin()), self._shape[1])
            raise ValueError(f"function {f} has the loss {flat.nominal.reshape(self._shape)[f, j]} on outcome {j}")
        return Matrix(flat, (FUNCTIONS, OUTCOMES), self._shape)

    @cached_property
    def denominator(self) -> int:
        """It makes every loss whole, and so small that floats hold their sum over any sample. 0 if none does."""
        flat = self.matrix.flat
        if IN_FLOATS.get() or not (common := denominator(flat)):
            return int(not (flat.nominal % 1).any() and IN_FLOATS.get() and abs(flat.nominal).max() < 2**20)
        sharp = np.max(flat.limits[1] - flat.limits[0]) * common < 0.25
        return common if sharp and common * max(1, abs(flat.nominal).max()) * LARGEST_SAMPLE < 2**53 else 0

    @cached_property
    def numbers(self) -> Any:
        """The losses times the denominator as integers, or else their floats."""
        floats = self.matrix.flat.nominal.reshape(self._shape)
        return np.rint(floats * self.denominator).astype(np.int64) if self.denominator else floats

    def of(self, predictions: Quantity, labels: Quantity) -> Quantity:
        """The loss of each prediction. A user's function is called once for each pair of values."""
        if isinstance(loss := self.family.loss, str):
            return _NAMED[loss](predictions, labels)
        pairs = np.stack(np.broadcast_arrays(_kinds(predictions), _kinds(labels)), axis=-1).reshape(-1, 2)
        _, firsts, index = np.unique(pairs, axis=0, return_index=True, return_inverse=True)
        found, exact_loss = [], with_exact_math(loss)
        for first in progress(firsts.tolist(), f"The loss {place(loss)}", "pairs"):
            given = (
                x.taken(np.unravel_index(first % x.nominal.size, x.shape), None, None) for x in (predictions, labels)
            )
            value = exact_loss(*map(_as_argument, given))
            if np.ndim(value) or not isinstance(value, Real | np.bool_ | np.ndarray):
                raise ValueError(f"{place(loss)} must give one number for a prediction and a label, not {value!r:.80}")
            found.append(Quantity.of(value).as_written())
        return stack(found, ENTRIES).taken(index.reshape(predictions.shape), predictions.rows, predictions.columns)

    @property
    def span_of_predictions(self) -> tuple[float, float]:
        """The range of the loss of any prediction whatever."""
        return {"zero_one": (0.0, 1.0), "square": (0.0, np.inf), "absolute": (0.0, np.inf)}.get(
            "" if self.family.losses else self.family.loss, (-np.inf, np.inf)
        )

    def bayes_risk(self, p: Quantity) -> Quantity:
        """At each point, the best prediction is the mean label under square loss, and else one of the labels.

        The rows of a matrix of losses are all that can be predicted, and so are the classes under a loss of one's own.
        """
        if not self.family.functions or isinstance(self.family, Variable):
            return (self.matrix @ p).min()
        if callable(self.family.loss) and self.predictions.flat.step != ("whole",):
            raise UnknownBayesRisk(
                "the Bayes risk of real predictions is not known under a loss of your own; compare with "
                "cell.best_risk, or give the family as a matrix of losses"
            )
        return stack([self._least(p, np.flatnonzero(self._point == i)) for i in range(len(self._X))]).sum()

    def _least(self, p: Quantity, at: Ints) -> Quantity:
        mass, y = p[at], self._labels[at]
        if callable(self.family.loss):
            classes = np.unique(self.predictions.flat.nominal).astype(np.int64)
            return stack([mass @ self.of(Quantity.of(np.full(len(at), one)), y) for one in classes]).min()
        if self.family.loss != "square":
            return stack([mass @ self.of(label, y) for label in y]).min()
        mean = np.where(mass.sum() > 0, mass @ y / mass.sum(), 0).within(y.nominal.min(), y.nominal.max())  # type: ignore[attr-defined]
        return mass @ (y - mean) ** 2


def _as_argument(x: Quantity) -> Any:
    """A whole number is an int, so that it can be an index."""
    if IN_FLOATS.get():
        return int(x.nominal) if x.nominal % 1 == 0 and abs(x.nominal) < 2**53 else known(x)
    number = x.as_written().number
    return known(int(number)) if is_whole(number) and abs(number) < 2**53 else known(x)


def _kinds(x: Quantity) -> Any:
    """Equal for equal entries. Equal floats may hide different fractions."""
    if IN_FLOATS.get() or x.from_floats or x.limits[0] is x.limits[1]:
        return x.nominal
    kinds: dict[str, int] = {}
    numbers = x.exact_at(np.arange(np.size(x.nominal)))
    return np.reshape([kinds.setdefault(str(number), len(kinds)) for number in numbers], x.shape)
