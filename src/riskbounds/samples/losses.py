"""Real losses: the matrix of a family of given functions on a law's outcomes, and the loss of any prediction."""

from collections.abc import Callable
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from riskbounds.families.finite import Finite, Variable
from riskbounds.formulas import build, leaves
from riskbounds.formulas.answers import Answers
from riskbounds.formulas.axes import ENTRIES, FUNCTIONS, OUTCOMES, Axis, pairs
from riskbounds.formulas.exact import Number
from riskbounds.formulas.handles import as_node
from riskbounds.formulas.math_view import with_exact_math
from riskbounds.formulas.nodes import FLOAT, Index, Node
from riskbounds.formulas.on_law import OnLaw
from riskbounds.formulas.operations import TINY, ULP, Span
from riskbounds.formulas.quantity import Quantity, Whole, where
from riskbounds.formulas.selecting import aligned, take, take_columns
from riskbounds.formulas.user_floats import fraction_meant, read
from riskbounds.support.arrays import LARGEST_SAMPLE, Floats, Ints
from riskbounds.support.lazy import cached_property
from riskbounds.support.options import Refused
from riskbounds.support.progress import progress
from riskbounds.support.user_files import place

_NAMED: dict[str, Callable[[Quantity, Quantity], Any]] = {
    "zero_one": lambda prediction, label: +(prediction != label),
    "square": lambda prediction, label: (prediction - label) ** 2,
    "absolute": lambda prediction, label: abs(prediction - label),
}
_SPANS = {"zero_one": (0.0, 1.0), "square": (0.0, np.inf), "absolute": (0.0, np.inf)}


class UnknownBayesRisk(ValueError):
    """Under a user's loss, the best of all real predictions cannot be found."""


def defining(numbers: Any, columns: Axis) -> Quantity:
    """Numbers that define a law or a family. Each is the fraction that it stands for."""
    floats = numbers.astype(np.float64)
    are_small_integers = not (floats % 1).any() and (abs(floats) < 2**53).all()
    if are_small_integers and (numbers == floats).all():
        return Quantity(leaves.whole(floats, None, None, columns))

    def limits() -> Span:
        may_have_cancelled = (1 - (1 - floats) == floats) & (floats != 0)
        may_underflow = (abs(floats) < 1e-290) & (numbers != 0)
        error = 16 * ULP * abs(floats) + ULP * may_have_cancelled + TINY * may_underflow
        return floats - error, floats + error

    def fractions(places: Ints, _: Any) -> list[Number]:
        return list(map(_meant, numbers[places].tolist()))

    return Quantity(leaves.table(floats, limits, None, fractions, None, columns))


@lru_cache(maxsize=4096, typed=True)
def _meant(number: Any) -> Number:
    """The exact fraction that a number of a law or a family stands for."""
    return read(fraction_meant(number))


class RealLosses:
    """Of all the functions of a family, on every outcome. Outcome j is the example (X[point[j]], labels[j])."""

    def __init__(self, family: Finite, X: Floats, point: Ints, labels: Quantity, evaluator: OnLaw) -> None:
        self.family = family
        self._X = X
        self._point = point
        self._labels = labels
        self._evaluator = evaluator
        self._shape = len(family.rows), len(point)
        self._entries = pairs((FUNCTIONS, OUTCOMES), self._shape)
        if family.losses and len(family.losses[0]) != len(point):
            needed = f"must have a column for each of the law's {len(point):,} outcomes"
            raise Refused(["family", "losses"], list(family.losses[0]), needed)

    @cached_property
    def predictions(self) -> Quantity:
        """A matrix with a row for each function, and a column for each outcome."""
        self.require_predictions()
        values = self.family.predictions(self._X, range(self._shape[0]))[:, self._point]
        return defining(values.ravel(), self._entries)

    def require_predictions(self) -> None:
        """Raise an error unless the family has functions and a loss, by which a prediction can be judged."""
        if self.family.losses or isinstance(self.family, Variable):
            raise ValueError(
                "a prediction has a loss only in a family with functions and a loss; with a matrix of losses, a "
                "learner returns rb.mixture(weights)"
            )

    @cached_property
    def matrix(self) -> Quantity:
        """The same for the losses."""
        functions, outcomes = self._shape
        labels = Quantity(take_columns(self._labels.node, np.tile(np.arange(outcomes), functions), self._entries))
        if isinstance(self.family, Variable):
            matrix = labels
        elif self.family.losses:
            matrix = defining(np.array(self.family.losses, dtype=object).ravel(), self._entries)
        else:
            matrix = self.of(self.predictions, labels)
        floats = self._evaluator.value(matrix.node).reshape(self._shape)
        if not np.isfinite(floats).all():
            f, j = np.argwhere(~np.isfinite(floats))[0]
            raise ValueError(f"function {f} has the loss {floats[f, j]} on outcome {j}")
        return matrix

    @cached_property
    def floats(self) -> Floats:
        """Those of ``matrix``."""
        return self._evaluator.value(self.matrix.node).reshape(self._shape)

    @cached_property
    def denominator(self) -> int:
        """It makes every loss whole, and so small that floats hold their sum over any sample. 0 if none does."""
        common = self._evaluator.denominator(self.matrix.node)
        if not common:
            return 0
        low, high = self._evaluator.limits(self.matrix.node)
        is_sharp = np.max(high - low) * common < 0.25
        is_small = common * max(1, abs(self.floats).max()) * LARGEST_SAMPLE < 2**53
        return common if is_sharp and is_small else 0

    @cached_property
    def numbers(self) -> Any:
        """The losses times the denominator as integers, or else their floats."""
        if not self.denominator:
            return self.floats
        return np.rint(self.floats * self.denominator).astype(np.int64)

    def of(self, predictions: Quantity, labels: Quantity) -> Quantity:
        """The loss of each prediction. A user's function is called once for each pair of values."""
        loss = self.family.loss
        if isinstance(loss, str):
            return _NAMED[loss](predictions, labels)
        together = aligned([predictions.node, labels.node])
        kinds = [np.broadcast_to(self._kinds(x), together.shape).ravel() for x in together.operands]
        _, firsts, index = np.unique(np.column_stack(kinds), axis=0, return_index=True, return_inverse=True)
        losses = []
        exact_loss = with_exact_math(loss)
        for first in progress(firsts.tolist(), f"The loss {place(loss)}", "pairs"):
            row, column = divmod(first, together.shape[1])
            value = exact_loss(*(self._argument(x, row, column) for x in together.operands))
            if np.ndim(value) or not isinstance(value, Real | np.bool_ | np.ndarray):
                raise ValueError(f"{place(loss)} must give one number for a prediction and a label, not {value!r:.80}")
            losses.append(build.as_written(as_node(value)))
        distinct = self._evaluator.tabled(build.stack(losses, ENTRIES))
        return Quantity(take(distinct, Index(None, index.reshape(together.shape)), together.rows, together.columns))

    def _argument(self, x: Node, row: int, column: int) -> Quantity:
        """One entry, as a constant. A whole number can be an index."""
        height, width = x.shape
        entry = Quantity(self._evaluator.entry(x, (row % height) * width + column % width), Answers(self._evaluator))
        number = entry.fraction()
        is_whole = number is not None and number.denominator == 1 and abs(number) < 2**53
        return Whole(int(entry), entry.answers) if is_whole else entry

    def _kinds(self, x: Node) -> Any:
        """Equal for equal entries. Equal floats may hide different fractions."""
        floats, low, high = self._evaluator.enclosures(x)
        if x.rests_on & FLOAT or low is high:
            return floats
        kinds: dict[str, int] = {}
        numbers = self._evaluator.numbers(x)
        return np.reshape([kinds.setdefault(str(number), len(kinds)) for number in numbers], x.shape)

    @property
    def span_of_predictions(self) -> tuple[float, float]:
        """The range of the loss of any prediction whatever."""
        return _SPANS.get("" if self.family.losses else self.family.loss, leaves.ANYWHERE)

    def bayes_risk(self, p: Quantity) -> Quantity:
        """At each point, the best prediction is the mean label under square loss, and else one of the labels.

        The rows of a matrix of losses are all that can be predicted, and so are the classes under a loss of one's own.
        """
        if not self.family.functions or isinstance(self.family, Variable):
            return (self.matrix @ p).min()
        if callable(self.family.loss) and not self.predictions.node.detail.is_whole:
            raise UnknownBayesRisk(
                "the Bayes risk of real predictions is not known under a loss of your own; compare with "
                "cell.best_risk, or give the family as a matrix of losses"
            )
        at_each_point = [self._least_loss(p, np.flatnonzero(self._point == i)) for i in range(len(self._X))]
        return Quantity.of(at_each_point).sum()

    def _least_loss(self, p: Quantity, outcomes: Ints) -> Quantity:
        """Of any one prediction on these outcomes, weighted by their masses."""
        mass = p[outcomes]
        y = self._labels[outcomes]
        if callable(self.family.loss):
            classes = np.unique(self.predictions.node.detail.floats).astype(np.int64)
            return Quantity.of([mass @ self.of(Quantity.of(int(label)), y) for label in classes]).min()
        if self.family.loss != "square":
            return Quantity.of([mass @ self.of(label, y) for label in y]).min()
        total = mass.sum()
        mean = where(total > 0, mass @ y / total, 0)
        mean = mean.within(y.min(), y.max())
        return mass @ (y - mean) ** 2
