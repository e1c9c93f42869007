"""What a learner returns on each sample of a finite law. It does not depend on the masses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from riskbounds.families.finite import Finite
from riskbounds.formulas import build, leaves
from riskbounds.formulas.axes import FUNCTIONS, OUTCOMES, Axis
from riskbounds.formulas.exact import Number
from riskbounds.formulas.meant import as_fractions
from riskbounds.formulas.nodes import FLOAT
from riskbounds.formulas.operations import Span, widened
from riskbounds.formulas.quantity import Quantity, where
from riskbounds.formulas.selecting import take_columns
from riskbounds.formulas.user_floats import is_exact, read, relative_error
from riskbounds.populations.base import as_chances, predictions_at
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.losses import RealLosses
from riskbounds.samples.samples import Samples
from riskbounds.support.arrays import Floats, Ints

_MOST_ENTRIES = 5e7


@dataclass(frozen=True, eq=False, repr=False)
class Mixture:
    """A random choice among functions, with chances in proportion to the weights."""

    weights: Any
    actions: Finite | None = None
    """The functions that it draws from, if not the model's. A learner must name the same ones on every sample."""

    def __repr__(self) -> str:
        from riskbounds.support.display import short_list

        return f"<mixture with the weights {short_list(self.weights)}>"


def losses_of_actions(actions: Finite, pair: FamilyOnLaw) -> RealLosses:
    """Return the losses of other functions than the model's, under the loss of the pair's family."""
    if not (pair.binary or actions.losses):
        pair.real.require_predictions()
    with_loss = actions.model_copy(update={"loss": getattr(pair.family, "loss", "zero_one")})
    return RealLosses(with_loss, pair.X, pair.outcomes.point, pair.labels, type(pair.evaluator)())


def mixture(weights: ArrayLike) -> Mixture:
    """Make what a learner returns in order to draw one of the model's functions at random.

    Parameters
    ----------
    weights : list of float
        A weight for each function of the model, in the order of ``s.Ln``. The probabilities are proportional to the
        weights, which must be finite, not negative, and not all 0.

    Returns
    -------
    Mixture
        The result for the learner to return. Its losses are averaged over the draw exactly, with no random numbers.

    Examples
    --------
    ERM that breaks its ties evenly:

    >>> import riskbounds as rb
    >>> @rb.learner(symmetric=True)
    ... def even_ties(s):
    ...     return rb.mixture(s.Ln == s.Ln.min())
    >>> law = rb.law("points", eta=[0.2, 0.9])
    >>> pair = rb.family("finite", functions=[[0, 1], [1, 1]])
    >>> found = rb.evaluate(lambda cell: cell.E(cell.risk_of(even_ties)), law, pair, n=1)
    >>> found.table["value"].round(4).item()
    0.255
    """
    numbers = as_fractions(np.array(weights))
    if numbers.ndim != 1 or not _are_real(numbers):
        raise ValueError(f"weights = {weights!r:.80}; a mixture takes a number for each function of the model")
    if not (0 < numbers.sum() < np.inf and numbers.min() >= 0):
        raise ValueError(f"weights = {weights!r:.80}; they must be finite, not negative, and not all 0")
    return Mixture(numbers)


def _are_real(numbers: Any) -> bool:
    return numbers.dtype.kind in "biuf" or all(is_exact(x) or isinstance(x, float) for x in numbers)


class LearnerOutput(NamedTuple):
    """What a learner returned on one sample, as numbers."""

    numbers: Any
    """A weight for each function of the model, or a prediction at each point."""
    is_mixture: bool
    actions: Finite | None = None

    @classmethod
    def of(cls, returned: Any, pair: FamilyOnLaw, k: int) -> LearnerOutput:
        """Check what a learner returned, and turn it into weights or predictions."""
        if isinstance(returned, Mixture):
            count = len(returned.actions.rows if returned.actions else pair.losses(k))
            if len(returned.weights) != count:
                raise ValueError(f"the mixture has {len(returned.weights):,} weights, for {count:,} functions")
            return cls(returned.weights, True, returned.actions)
        if not pair.binary:
            pair.real.require_predictions()
        if callable(getattr(returned, "predict", returned)) or not np.ndim(returned):
            values = predictions_at(returned, pair.X)
        else:
            values = predictions_at(lambda X: pair.family.at_points(np.asarray(returned), X), pair.X)
        values = as_fractions(values)
        if pair.binary:
            return cls(as_chances(values, pair.X), False)
        if not np.isfinite(values.astype(np.float64)).all():
            raise ValueError(f"a prediction must be finite, but these are {values.tolist()}")
        if pair.real.family.loss == "zero_one" and (values % 1).any():
            raise ValueError(f"among several classes a prediction is a class, but these are {values.tolist()}")
        return cls(values, False)

    @property
    def scaled(self) -> Any:
        """Its numbers, with weights that sum to 1."""
        if self.is_mixture:
            return self.numbers / self.numbers.sum()
        return self.numbers

    def differs(self, other: LearnerOutput) -> bool:
        """Tell whether two outputs differ by more than rounding."""
        if self.is_mixture != other.is_mixture:
            return True
        a = self.scaled.astype(np.float64)
        b = other.scaled.astype(np.float64)
        allowance = 2 * relative_error(self.numbers) * max(1, abs(a).max())
        return bool((abs(a - b) > allowance).any())


class _Numbers(NamedTuple):
    """The weights, or the predictions, of a learner on all samples."""

    given: list[Any]
    floats: Floats
    is_plain: Any
    """For each sample, whether they are all whole or halves, and so cannot have cancelled."""
    denominator: int
    """1 or 2 if that holds of all samples, and else 0."""
    is_rounded: bool
    """Whether any of the others is a float."""


class OutputTable:
    """The outputs of one learner on all samples, which may be mixtures on some and predictions on others."""

    def __init__(self, outputs: list[LearnerOutput], is_open: Sequence[bool] = ()) -> None:
        self.is_open = is_open
        """Whether the output on each sample hangs on our rounding, so that nothing is known of it."""
        self.outputs = outputs
        self.mixed = np.array([output.is_mixture for output in outputs])
        self.kinds = set(self.mixed.tolist())
        self._numbers: dict[bool, _Numbers] = {}

    @property
    def nbytes(self) -> int:
        """An estimate of the memory that the outputs take."""
        return sum(300 + 2 * output.numbers.nbytes for output in self.outputs)

    def numbers(self, mixtures: bool) -> _Numbers:
        """Return the mixtures' weights, or else the predictions. A sample of the other kind has a placeholder."""
        if mixtures not in self._numbers:
            placeholder = next(output.numbers for output in self.outputs if output.is_mixture == mixtures)
            rows = [output.numbers if output.is_mixture == mixtures else placeholder for output in self.outputs]
            self._numbers[mixtures] = _described(rows)
        return self._numbers[mixtures]


def _described(rows: list[Any]) -> _Numbers:
    """Stack the numbers of all samples, and note how exact they are."""
    floats = np.array(rows, dtype=np.float64)
    are_halves = ~(2 * floats % 1).any(axis=1)
    is_plain = are_halves & np.array([row.dtype != object for row in rows])
    denominator = 0
    if is_plain.all() and abs(floats).max() < 2**50:
        denominator = 2 if (floats % 1).any() else 1
    others = (rows[i] for i in np.flatnonzero(~is_plain))
    are_exact = all(row.dtype == object and all(map(is_exact, row)) for row in others)
    return _Numbers(rows, floats, is_plain, denominator, not are_exact)


class Outputs:
    """The outputs of one learner, as variables. They are unknown on the samples that are left open."""

    def __init__(self, table: OutputTable, samples: Samples, k: int) -> None:
        self._table = table
        self._samples = samples
        self._pair = samples.problem.pair
        self._k = k
        outcomes = len(self._pair.outcomes.y)
        actions = table.outputs[0].actions
        if samples.count * outcomes > _MOST_ENTRIES:
            raise ValueError(f"{samples.count:,} samples of {outcomes:,} outcomes are too many")
        self._actions = losses_of_actions(actions, self._pair) if actions else None

    @property
    def are_mixtures(self) -> bool:
        """Whether the learner returned a mixture on every sample."""
        return False not in self._table.kinds

    def losses(self) -> Quantity:
        is_within_the_family = self._pair.binary or (self.are_mixtures and not self._actions)
        span = self._pair.span if is_within_the_family else leaves.ANYWHERE
        return unknown_on(self._samples, self._known_losses(), self._table.is_open, widened(span, 1e-12))

    def predictions(self) -> Quantity:
        return unknown_on(self._samples, self._known_predictions(), self._table.is_open, leaves.ANYWHERE)

    def weights(self) -> Quantity:
        return unknown_on(self._samples, self._known_weights(), self._table.is_open, (0.0, 1.0))

    def _known_losses(self) -> Quantity:
        pair = self._pair
        if self._actions:
            return self._weights() @ self._actions.matrix
        return self._either(lambda: pair.loss(self._k), lambda: pair.loss_of(self._predictions()))

    def _known_predictions(self) -> Quantity:
        if True in self._table.kinds:
            require_means(self._pair, self._weights())
        if self._actions:
            return self._weights() @ self._actions.predictions
        return self._either(lambda: self._pair.predictions(self._k), self._predictions)

    def _known_weights(self) -> Quantity:
        """Return the weight of each function. Predictions stand for the first function that makes them."""
        if self._actions:
            return self._weights(self._over_the_model(self._actions))
        if self.are_mixtures:
            return self._weights()
        functions = self._pair.values(self._pair.predictions(self._k)) + 0.0  # adding 0 turns −0 into 0
        predictions = self._pair.values(self._predictions()) + 0.0
        places = {row.tobytes(): place for place, row in reversed(list(enumerate(functions)))}
        outputs = list(self._table.outputs)
        for i in np.flatnonzero(~self._table.mixed):
            place = places.get(predictions[i].tobytes())
            if place is None:
                raise ValueError(f"the predictions {predictions[i].tolist()} are those of no function of the model")
            outputs[i] = LearnerOutput(np.arange(len(functions)) == place, True)
        return self._weights(OutputTable(outputs))

    def _over_the_model(self, actions: RealLosses) -> OutputTable:
        """Move the weight of each action to the first function of the model that equals it."""
        pair = self._pair
        if actions.family.losses:
            of_actions = actions.matrix
            of_functions = pair.loss(self._k)
        else:
            of_actions = actions.predictions
            of_functions = pair.predictions(self._k)
        is_equal = (pair.values(of_actions)[:, None] == pair.values(of_functions)).all(axis=2)
        if self._table.numbers(True).floats[:, ~is_equal.any(axis=1)].any():
            raise ValueError("the learner draws functions that are not in the model; use cell.losses_of")
        is_first = is_equal & (is_equal.cumsum(axis=1) == 1)
        return OutputTable([LearnerOutput(output.numbers @ is_first, True) for output in self._table.outputs])

    def _either(self, matrix: Callable[[], Quantity], of_predictions: Callable[[], Quantity]) -> Quantity:
        """Take on each sample the mean of the matrix's rows under a mixture, or else what the predictions give."""
        if True not in self._table.kinds:
            return of_predictions()
        averaged = self._weights() @ matrix()
        if self.are_mixtures:
            return averaged
        return where(self._samples.whole(self._table.mixed, (0, 1)) > 0, averaged, of_predictions())

    def _weights(self, table: OutputTable | None = None) -> Quantity:
        return as_law(self._variable(table or self._table, True, FUNCTIONS))

    def _predictions(self) -> Quantity:
        at_points = self._variable(self._table, False, OUTCOMES)
        return Quantity(take_columns(at_points.node, self._pair.outcomes.point, OUTCOMES))

    def _variable(self, table: OutputTable, mixtures: bool, columns: Axis) -> Quantity:
        """Make the weights of the mixtures, or else the predictions, a leaf of a formula."""
        as_returned, floats, is_plain, denominator, is_rounded = table.numbers(mixtures)
        if denominator:
            whole = self._samples.whole(denominator * floats, leaves.ANYWHERE, columns)
            return whole if denominator == 1 else whole / 2

        def limits() -> Span:
            scale = np.maximum(abs(floats).max(axis=1), 0 if mixtures else 1) * ~is_plain
            error = (2 * max(map(relative_error, as_returned)) * scale)[:, None]
            return np.maximum(floats - error, 0 if mixtures else -np.inf), floats + error

        def numbers(places: Ints, evaluator: Any) -> list[Number]:
            def number(i: int, j: int) -> Number:
                if is_plain[i]:
                    return read(int(2 * floats[i, j])) / 2
                return read(as_returned[i][j], evaluator.reading.last_digit)

            return [number(*divmod(place, floats.shape[1])) for place in places.tolist()]

        rows = self._samples.rows
        return Quantity(leaves.table(floats, limits, leaves.ANYWHERE, numbers, rows, columns, FLOAT * is_rounded))


def unknown_on(samples: Samples, variable: Quantity, is_open: Sequence[bool], span: Span) -> Quantity:
    """Return the same variable, of which nothing is known on the open samples but that it lies in the span."""
    if not any(is_open):
        return variable
    x = variable.node
    anywhere = leaves.table(samples.problem.evaluator.value(x), span, span, None, x.rows, x.columns)
    unknown = where(samples.whole(is_open, (0, 1)) > 0, Quantity(anywhere), variable)
    if x.sums_to_one:
        return Quantity(build.summing_to_one(unknown.node))
    return unknown


def as_law(weights: Quantity) -> Quantity:
    """Scale the weights to sum to 1 on each sample."""
    x = weights.node
    is_scaled = x.kind == "table" and x.detail.is_whole and (x.detail.floats.sum(axis=1) == 1).all()
    scaled = weights if is_scaled else weights / weights.sum()
    return Quantity(build.summing_to_one(scaled.with_range(0, 1).node))


def require_means(pair: FamilyOnLaw, weights: Quantity) -> None:
    """Refuse the mean prediction of a mixture of classes."""
    has_classes = not pair.binary and pair.real.family.loss == "zero_one"
    if has_classes and not weights.node.depends_on_law and (pair.values(weights) % 1).any():
        raise ValueError("a mixture of several classes has no one prediction; use cell.weights_of or cell.losses_of")
