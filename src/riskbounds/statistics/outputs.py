"""What a learner returns on each sample of a finite law. It does not depend on the masses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from riskbounds.families.finite import Finite
from riskbounds.formulas.axes import FUNCTIONS, OUTCOMES, Axis
from riskbounds.formulas.exact import Number
from riskbounds.formulas.floats import is_exact, read, relative_error
from riskbounds.formulas.meant import as_fractions
from riskbounds.formulas.operations import Span, widened
from riskbounds.formulas.quantity import IN_FLOATS, Quantity
from riskbounds.populations.base import as_chances, predictions_at
from riskbounds.samples.family_on_law import Setting
from riskbounds.samples.losses import RealLosses
from riskbounds.samples.samples import Samples
from riskbounds.support.arrays import Floats, Ints

_MOST_ENTRIES = 5e7
_ANY = (-np.inf, np.inf)


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Any
    actions: Finite | None = None
    """The functions that it draws from, if not the model's. A learner must name the same ones on every sample."""


def losses_of_actions(actions: Finite, setting: Setting) -> RealLosses:
    """Under the loss of the setting's family."""
    if not (setting.binary or actions.losses):
        setting.real.require_predictions()
    own = actions.model_copy(update={"loss": getattr(setting.family, "loss", "zero_one")})
    return RealLosses(own, setting.X, setting.outcomes.point, setting.labels)


def mixture(weights: ArrayLike) -> Mixture:
    """What a learner returns to draw one of the model's functions, with a chance in proportion to its weight.

    Its losses are averaged over that draw, exactly. ``rb.mixture(s.Ln == s.Ln.min())`` is ERM with even ties.
    """
    given = as_fractions(np.array(weights))
    if given.ndim != 1 or not (given.dtype.kind in "biuf" or all(is_exact(x) or isinstance(x, float) for x in given)):
        raise ValueError(f"weights = {weights!r:.80}; a mixture takes a number for each function of the model")
    if not (0 < given.sum() < np.inf and given.min() >= 0):
        raise ValueError(f"weights = {weights!r:.80}; they must be finite, not negative, and not all 0")
    return Mixture(given)


class Output(NamedTuple):
    numbers: Any
    """A weight for each function of the model, or a prediction at each point."""
    is_mixture: bool
    actions: Finite | None = None

    @classmethod
    def of(cls, returned: Any, setting: Setting, k: int) -> "Output":
        if isinstance(returned, Mixture):
            count = len(returned.actions.rows if returned.actions else setting.losses(k))
            if len(returned.weights) != count:
                raise ValueError(f"the mixture has {len(returned.weights):,} weights, for {count:,} functions")
            return cls(returned.weights, True, returned.actions)
        if not setting.binary:
            setting.real.require_predictions()
        if callable(getattr(returned, "predict", returned)) or not np.ndim(returned):
            values = predictions_at(returned, setting.X)
        else:
            values = predictions_at(lambda X: setting.family.at_points(np.asarray(returned), X), setting.X)
        values = as_fractions(values)
        if setting.binary:
            return cls(as_chances(values, setting.X), False)
        if not np.isfinite(values.astype(np.float64)).all():
            raise ValueError(f"a prediction must be finite, but these are {values.tolist()}")
        if setting.real.family.loss == "zero_one" and (values % 1).any():
            raise ValueError(f"among several classes a prediction is a class, but these are {values.tolist()}")
        return cls(values, False)

    @property
    def scaled(self) -> Any:
        """Its numbers, with weights that sum to 1."""
        return self.numbers / self.numbers.sum() if self.is_mixture else self.numbers

    def differs(self, other: "Output") -> bool:
        if self.is_mixture != other.is_mixture:
            return True
        a, b = self.scaled.astype(np.float64), other.scaled.astype(np.float64)
        return bool((abs(a - b) > 2 * relative_error(self.numbers) * max(1, abs(a).max())).any())


class _Numbers(NamedTuple):
    given: list[Any]
    floats: Floats
    plain: Any
    """For each sample, whether they are all whole or halves, and so cannot have cancelled."""
    denominator: int
    """1 or 2 if that holds of all samples, and else 0."""


class OutputTable:
    """Those of one learner on each sample. A sample on which it returns the other kind has a placeholder."""

    def __init__(self, outputs: list[Output], is_open: Sequence[bool] = ()) -> None:
        self.is_open = is_open
        """Whether the output on each sample hangs on our rounding, so that nothing is known of it."""
        self.outputs, self.mixed = outputs, np.array([one.is_mixture for one in outputs])
        self.kinds = set(self.mixed.tolist())
        self._numbers: dict[bool, _Numbers] = {}

    @property
    def nbytes(self) -> int:
        return sum(300 + 2 * one.numbers.nbytes for one in self.outputs)

    def numbers(self, mixtures: bool) -> _Numbers:
        if mixtures not in self._numbers:
            first = next(one.numbers for one in self.outputs if one.is_mixture == mixtures)
            given = [one.numbers if one.is_mixture == mixtures else first for one in self.outputs]
            floats = np.array(given, dtype=np.float64)
            plain = ~(2 * floats % 1).any(axis=1) & np.array([one.dtype != object for one in given])
            denominator = 1 + bool((floats % 1).any()) if plain.all() and abs(floats).max() < 2**50 else 0
            self._numbers[mixtures] = _Numbers(given, floats, plain, denominator)
        return self._numbers[mixtures]


class Outputs:
    """Those of one learner, as variables."""

    def __init__(self, table: OutputTable, samples: Samples, k: int) -> None:
        self._table, self._rows, self._setting, self._k = table, samples.rows, samples.problem.setting, k
        if samples.count * len(self._setting.outcomes.y) > _MOST_ENTRIES:
            raise ValueError(f"{samples.count:,} samples of {len(self._setting.outcomes.y):,} outcomes are too many")
        self._actions = (actions := table.outputs[0].actions) and losses_of_actions(actions, self._setting)

    @property
    def are_mixtures(self) -> bool:
        return False not in self._table.kinds

    def losses(self) -> Quantity:
        span = self._setting.span if self._setting.binary or (self.are_mixtures and not self._actions) else _ANY
        return unknown_on(self._known_losses(), self._table.is_open, widened(span, 1e-12))

    def predictions(self) -> Quantity:
        return unknown_on(self._known_predictions(), self._table.is_open, _ANY)

    def weights(self) -> Quantity:
        return unknown_on(self._known_weights(), self._table.is_open, (0.0, 1.0))

    def _known_losses(self) -> Quantity:
        setting = self._setting
        if self._actions:
            return self._weights() @ self._actions.matrix
        return self._either(lambda: setting.loss(self._k), lambda: setting.loss_of(self._predictions()))

    def _known_predictions(self) -> Quantity:
        if True in self._table.kinds:
            require_means(self._setting, self._weights())
        if self._actions:
            return self._weights() @ self._actions.predictions
        return self._either(lambda: self._setting.predictions(self._k), self._predictions)

    def _known_weights(self) -> Quantity:
        """Predictions stand for the first function that makes them."""
        if self._actions:
            return self._weights(self._over_the_model(self._actions))
        if False not in self._table.kinds:
            return self._weights()
        functions, own = np.asarray(self._setting.predictions(self._k)), self._predictions().nominal
        places = {row.tobytes(): place for place, row in reversed(list(enumerate(functions + 0.0)))}
        outputs = list(self._table.outputs)
        for i in np.flatnonzero(~self._table.mixed):
            if (place := places.get((own[i] + 0.0).tobytes())) is None:
                raise ValueError(f"the predictions {own[i].tolist()} are those of no function of the model")
            outputs[i] = Output(np.arange(len(functions)) == place, True)
        return self._weights(OutputTable(outputs))

    def _over_the_model(self, actions: RealLosses) -> OutputTable:
        """An action stands for the first function that equals it."""
        if actions.family.losses:
            own, functions = actions.matrix, self._setting.loss(self._k)
        else:
            own, functions = actions.predictions, self._setting.predictions(self._k)
        equal = (np.asarray(own)[:, None] == np.asarray(functions)).all(axis=2)
        if self._table.numbers(True).floats[:, ~equal.any(axis=1)].any():
            raise ValueError("the learner draws functions that are not in the model; use cell.losses_of")
        first = equal & (equal.cumsum(axis=1) == 1)
        return OutputTable([Output(one.numbers @ first, True) for one in self._table.outputs])

    def _either(self, matrix: Any, of_predictions: Any) -> Quantity:
        if True not in self._table.kinds:
            return of_predictions()
        averaged = self._weights() @ matrix()
        if False not in self._table.kinds:
            return averaged
        return np.where(Quantity.whole(self._table.mixed, (0, 1), self._rows) > 0, averaged, of_predictions())

    def _weights(self, table: OutputTable | None = None) -> Quantity:
        return as_law(self._variable(table or self._table, True, FUNCTIONS))

    def _predictions(self) -> Quantity:
        return self._variable(self._table, False, OUTCOMES).taken(
            (..., self._setting.outcomes.point), self._rows, OUTCOMES
        )

    def _variable(self, table: OutputTable, mixtures: bool, columns: Axis) -> Quantity:
        given, floats, plain, denominator = table.numbers(mixtures)
        if denominator:
            whole = Quantity.whole(denominator * floats, (-np.inf, np.inf), self._rows, columns)
            return whole if denominator == 1 else whole / 2
        if IN_FLOATS.get():
            return Quantity(floats, (floats, floats), rows=self._rows, columns=columns, from_floats=True)
        rounded = not all(
            one.dtype == object and all(map(is_exact, one)) for one, ok in zip(given, plain, strict=True) if not ok
        )
        scale = np.maximum(abs(floats).max(axis=1), 0 if mixtures else 1) * ~plain
        error = (2 * max(map(relative_error, given)) * scale)[:, None]

        def exact_values(at: Ints) -> list[Number]:
            places = zip(*(own.tolist() for own in divmod(at, floats.shape[1])), strict=True)
            return [read(int(2 * floats[i, j])) / 2 if plain[i] else read(given[i][j]) for i, j in places]

        limits = np.maximum(floats - error, 0 if mixtures else -np.inf), floats + error
        return Quantity(floats, limits, exact=exact_values, rows=self._rows, columns=columns, from_floats=rounded)


def unknown_on(variable: Quantity, is_open: Sequence[bool], span: Span) -> Quantity:
    """The same variable, of which nothing is known on these samples but that it lies in the span."""
    if not any(is_open):
        return variable
    anywhere = Quantity(variable.nominal, lambda: span, span, rows=variable.rows, columns=variable.columns)
    found = np.where(Quantity.whole(is_open, (0, 1), variable.rows) > 0, anywhere, variable)
    found.sums_to_one = variable.sums_to_one  # type: ignore[attr-defined]
    return found  # type: ignore[return-value]


def as_law(weights: Quantity) -> Quantity:
    """Scaled to sum to 1 on each sample."""
    total = weights.sum()
    whole = weights.step == ("whole",) and (total.nominal == 1).all()
    found = (weights if whole else weights / total).with_range(0, 1)
    found.sums_to_one = True
    return found


def require_means(setting: Setting, weights: Quantity) -> None:
    if not setting.binary and setting.real.family.loss == "zero_one" and (weights.nominal % 1).any():
        raise ValueError("a mixture of several classes has no one prediction; use cell.weights_of or cell.losses_of")
