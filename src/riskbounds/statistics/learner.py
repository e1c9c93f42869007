"""``rb.learner``: any procedure from a sample to predictions. As a statistic it is their true risk."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from riskbounds.families.base import Family
from riskbounds.formulas import build, leaves
from riskbounds.formulas.axes import ENTRIES
from riskbounds.formulas.exact import ZERO, Number, total
from riskbounds.formulas.meant import as_fractions
from riskbounds.formulas.nodes import FLOAT, LAW, Index
from riskbounds.formulas.quantity import Quantity
from riskbounds.formulas.selecting import take
from riskbounds.formulas.user_floats import read, relative_error
from riskbounds.populations.base import Partition
from riskbounds.samples.detail import Detail
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import Samples, Statistic
from riskbounds.samples.solved import solved
from riskbounds.statistics.from_estimator import FromEstimator
from riskbounds.statistics.outputs import LearnerOutput, Mixture, Outputs, OutputTable, require_means, unknown_on
from riskbounds.statistics.own import UserFunction, as_range, best
from riskbounds.statistics.rounding import Settled
from riskbounds.statistics.view import View
from riskbounds.support.arrays import Floats, Ints, as_features, as_labels
from riskbounds.support.options import choices
from riskbounds.support.user_files import place

_MOST_KEPT = 1000
"""The predictions on each sample are kept for the exact re-evaluation if the law has no more parts than this."""
_FEW_POINTS = 64
"""On more points, the risk of a classifier is summed on each sample, and no table of all its predictions is made."""
_VISIBLE = ("X", "y", "n", "family", "k", "rng", "pn", "counts")
_OF_GIVEN_FUNCTIONS = ("Ln", "losses")


class _Blind:
    """What a learner sees of a sample."""

    def __init__(self, s: View) -> None:
        self.__s = s

    def __getattr__(self, name: str) -> Any:
        if name in _VISIBLE or (name in _OF_GIVEN_FUNCTIONS and self.__s.family.given):
            return getattr(self.__s, name)
        if name in _OF_GIVEN_FUNCTIONS:
            raise AttributeError(f"a learner never sees the law, so s has {name} only with a finite family")
        if name in View._NAMES:
            raise AttributeError(f"a learner never sees the law, so s has no attribute {name!r}; use rb.statistic")
        raise AttributeError(f"s has no attribute {name!r}; {choices(name, _VISIBLE)}")


class Learner(Statistic):
    """A procedure from a sample to predictions. Its variable is its true risk."""

    def fit(self, X: ArrayLike, y: ArrayLike, family: Family | None = None, k: int = 1, seed: Any = 0) -> Any:
        """Run the learner on the points ``X`` and their labels ``y``, and return its predictor.

        ``family`` and ``k`` are the family and the model that it sees, and ``seed`` seeds its generator. A learner that
        needs the law, as ``rb.worst_erm`` and ``rb.gibbs`` do, raises a ``ValueError``.
        """
        raise ValueError(f"{self.name} needs the law as well as the sample, so it has no fit; use it in cell.risk_of")

    @abstractmethod
    def weights(self, samples: Samples, k: int, copy: int) -> Quantity:
        """Return the chance that it returns each function of the model."""

    def predictions(self, samples: Samples, k: int, copy: int) -> Quantity:
        """Return its mean prediction on each outcome."""
        weights = self.weights(samples, k, copy)
        require_means(samples.problem.pair, weights)
        return weights @ samples.problem.pair.predictions(k)

    def losses(self, samples: Samples, k: int, copy: int) -> Quantity:
        """Return its mean loss on each outcome."""
        return self.weights(samples, k, copy) @ samples.problem.pair.loss(k)

    def left_out(self, samples: Samples, k: int, copy: int) -> Quantity:
        """Return the leave-one-out error: the mean loss on each point of the fit to the others."""
        samples.require(Detail.COUNTS)
        n = samples.problem.n
        if n < 2:
            raise ValueError("the leave-one-out error needs at least 2 points")
        smaller, index, atoms, ways = samples.left_out(in_order=self.symmetric is False)
        losses = self.losses(smaller, k, copy)
        samples.doubts.update(smaller.doubts)
        outcomes = samples.problem.pair.atoms.outcome[atoms]
        on_left_out = Quantity(take(losses.node, Index(index, outcomes), samples.rows, ENTRIES))
        mean = on_left_out @ samples.whole(ways, (0, n), ENTRIES) / n
        mean = samples.defined(mean, "leave_one_out", operand=losses.node)
        return Quantity(build.ranged(mean.node, lambda ranges: ranges.spread(losses.node)))


@dataclass(eq=False)
class OfLearner(Statistic):
    """One of a learner's variables, by the name of its method."""

    learner: Learner
    method: str

    def __post_init__(self) -> None:
        self.name = self.learner.name
        self.symmetric = self.learner.symmetric

    def key(self, samples: Samples) -> Hashable:
        key = self.learner.key(samples)
        return key and (self.method, key)

    def variable(self, samples: Samples, copy: int) -> Quantity:
        samples.problem.pair.finite()
        return samples.problem.by_model(lambda k: getattr(self.learner, self.method)(samples, k, copy))

    def __repr__(self) -> str:
        return repr(self.learner)


def _described(error: Exception, function: Any, s: View) -> Exception:
    """Add to an error the user's function and the sample on which it was raised."""
    if isinstance(error, ValueError):
        return ValueError(f"{place(function)} on {s!r}: {error}").with_traceback(error.__traceback__)
    error.add_note(f"in {place(function)} on {s!r}")
    return error


class _Outputs(UserFunction[LearnerOutput]):
    """What a learner returns on each sample."""

    def returned(self, s: View) -> LearnerOutput:
        try:
            return LearnerOutput.of(self.function(_Blind(s)), s._samples.problem.pair, s.k)
        except Exception as error:
            raise _described(error, self.function, s) from None

    def numbers(self, returned: LearnerOutput) -> Any:
        return returned.scaled

    def differ(self, a: LearnerOutput, b: LearnerOutput, problem: Problem) -> bool:
        return a.differs(b)

    def collected(self, results: list[Settled[LearnerOutput]], samples: Samples) -> OutputTable:
        return OutputTable(list(map(best, results)), [result.is_open for result in results])

    def variable(self, samples: Samples, copy: int) -> Quantity:
        """Return the learner's loss on each outcome."""
        return samples.problem.by_model(lambda k: self.outputs(samples, k, copy).losses())

    def outputs(self, samples: Samples, k: int, copy: int) -> Outputs:
        return Outputs(self.values(samples, k, copy), samples, k)


class _Risk(NamedTuple):
    """The risk of the classifier that a learner returns on one sample."""

    value: float
    error: float
    """0 unless its predictions are probabilities other than ½."""
    predictions: tuple[Partition, Any] | None
    """Kept for the exact re-evaluation."""


class _Risks(list[Settled[_Risk]]):
    """The risk on each sample, as a list whose size a cache can ask for."""

    @property
    def nbytes(self) -> int:
        return 500 * len(self)


class UserLearner(UserFunction[_Risk], Learner):
    """A user's function from a sample to a predictor. ``span`` bounds its losses, if that was declared."""

    work = 150

    def variable(self, samples: Samples, copy: int) -> Quantity:
        problem = samples.problem
        pair = samples.problem.pair
        if pair.continuous and not pair.binary:
            raise ValueError("under a continuous law a learner needs 0-1 loss; give the line atoms")
        if pair.has_solver and (pair.continuous or len(pair.X) > _FEW_POINTS):
            return problem.by_model(lambda k: self._risk(samples, self.values(samples, k, copy)))
        risks = problem.by_model(lambda k: self.losses(samples, k, copy) @ pair.p)
        if pair.binary:
            return risks.with_range(lambda: pair.bayes_risk, lambda: pair.worst_risk)
        return risks

    def _outputs(self, samples: Samples, k: int, copy: int) -> Outputs:
        """Return what the learner gives on each sample of a finite law."""
        statistic = _Outputs(self.function, self.symmetric, self.span)
        statistic.work = self.work
        return statistic.outputs(samples, k, copy)

    def weights(self, samples: Samples, k: int, copy: int) -> Quantity:
        return self._outputs(samples, k, copy).weights()

    def predictions(self, samples: Samples, k: int, copy: int) -> Quantity:
        predictions = self._outputs(samples, k, copy).predictions()
        if samples.problem.pair.binary:
            return predictions.with_range(0, 1)
        return predictions

    def losses(self, samples: Samples, k: int, copy: int) -> Quantity:
        """Return its loss on each outcome, within the declared range.

        Confidence limits rest on that range, which for real predictions only a declaration can give.
        """
        outputs = self._outputs(samples, k, copy)
        pair = samples.problem.pair
        losses = outputs.losses()
        low, high = self.range(samples.problem)
        if pair.binary or (outputs.are_mixtures and (low, high) == leaves.ANYWHERE):
            return losses
        floor, ceiling = pair.real.span_of_predictions
        low = max(low, floor)
        high = min(high, ceiling)
        least, most = pair.limits(losses)
        slack = 0.0 if pair.evaluator.is_rigorous else 1e-9
        is_stray = (most < low - slack) | (least > high + slack)
        if is_stray.any():
            loss = f"a loss of {pair.values(losses)[is_stray][0]:g}"
            raise ValueError(f"{place(self.function)} has {loss}, outside its range [{low:g}, {high:g}]")
        return Quantity(build.ranged(losses.node, (low, high)))

    def fit(self, X: ArrayLike, y: ArrayLike, family: Family | None = None, k: int = 1, seed: Any = 0) -> Any:
        """Run the learner on the points ``X`` and their labels ``y``, and return its predictor.

        The learner sees ``family`` as ``s.family`` and ``k`` as ``s.k``. ``seed`` is the seed of ``s.rng``, or a NumPy
        generator. Without a law, ``s`` has no ``counts``, ``pn``, ``Ln`` or ``losses``.
        """
        points = as_features(X)
        rng = np.random.default_rng(seed)
        labels = as_labels(y, len(points)) if family is None or family.classifies else np.asarray(y)
        return self.function(SimpleNamespace(X=points, y=labels, n=len(points), family=family, k=k, rng=rng))

    def returned(self, s: View) -> _Risk:
        pair = s._with_law
        try:
            returned = self.function(_Blind(s))
            if isinstance(returned, Mixture):
                weights = LearnerOutput.of(returned, pair, s.k).numbers
                actions = returned.actions
                functions = actions.values(pair.X, range(len(weights))) if actions else pair.labellings(s.k)
                weights = weights if weights.dtype == object else weights.astype(np.float64)
                parts = pair.parts
                chances = np.minimum(weights @ functions / weights.sum(), 1)
            else:
                parts, chances = pair.law.predictions(returned)
        except Exception as error:
            raise _described(error, self.function, s) from None
        chances = as_fractions(chances)
        rounding = relative_error(chances) if (2 * chances % 1).any() else 0.0
        kept = (parts, chances) if len(chances) <= _MOST_KEPT else None
        return _Risk(parts.risk_of(chances), rounding, kept)

    def numbers(self, returned: _Risk) -> Any:
        return np.array([returned.value])

    def differ(self, a: _Risk, b: _Risk, problem: Problem) -> bool:
        """Compare the predictions where they are kept, since a difference at a tiny mass would not show in the risk."""
        if a.predictions and b.predictions and a.predictions[0] is b.predictions[0]:
            parts, first = a.predictions
            _, second = b.predictions
            if not a.error + b.error and (first != second).any():
                if parts.exact:
                    return bool(_exact_risk(parts, first) != _exact_risk(parts, second))
                return True
        return abs(a.value - b.value) > a.error + b.error + 1e-14

    def collected(self, results: list[Settled[_Risk]], samples: Samples) -> _Risks:
        return _Risks(results)

    def _risk(self, samples: Samples, results: _Risks) -> Quantity:
        """Make the risks on the samples a variable, whose exact values come from the predictions."""
        pair = samples.problem.pair
        values, errors, predictions = zip(*map(best, results), strict=True)
        floats = np.array(values)
        error = pair.rounding(samples.problem.n * pair.continuous) + max(errors)
        rests_on = LAW | FLOAT if any(errors) else LAW

        def numbers(places: Ints, evaluator: Any) -> list[Number]:
            kept = [predictions[i] for i in places.tolist()]
            return [_exact_risk(parts, chances, evaluator.reading.last_digit) for parts, chances in kept]

        def from_predictions() -> Quantity | None:
            if not (pair.parts.exact and all(predictions)):
                return None
            return Quantity(leaves.table(floats, None, None, numbers, samples.rows, None, rests_on))

        def denominator() -> int:
            return 0 if any(errors) or pair.continuous else 2 * pair.denominator

        risks = solved(floats, error, denominator, from_predictions, samples.rows, None, rests_on)
        risks = unknown_on(samples, risks, [result.is_open for result in results], (0.0, 1.0))
        return risks.with_range(pair.bayes_risk, 1 - pair.bayes_risk)

    def __repr__(self) -> str:
        return f"<learner {self.name}>"


def _exact_risk(parts: Partition, chances: Floats, last_digit: bool = False) -> Number:
    """Return the exact risk of a classifier that gives the label 1 with these chances.

    A chance is read as a user's float, except that a classifier that gives only 0, ½ and 1 means them.
    """
    assert parts.exact
    ones, zeros, whole = parts.exact
    gains = Counter[Any]()
    are_halves = not (2 * chances % 1).any()
    for chance, gain in zip(chances, zeros - ones, strict=True):
        gains[chance] += gain

    def as_number(chance: Any) -> Number:
        if are_halves:
            return read(int(2 * chance)) / 2
        return read(chance, last_digit)

    terms = (as_number(chance) * gain if gain else ZERO for chance, gain in gains.items())
    return (total(terms) + int(ones.sum())) / whole


class _Estimator(UserLearner):
    """A learner from scikit-learn, whose calls count as more work."""

    work = 2000


def learner(function: Any = None, /, *, symmetric: bool = False, range: Any = (-np.inf, np.inf)) -> Any:
    """Make a learner from a function of a sample. Use it as a decorator, with or without options.

    Parameters
    ----------
    function : function or scikit-learn estimator
        ``function(s)`` sees a sample, but never the law. ``s`` has the points ``X``, the labels ``y``, their number
        ``n``, the ``family``, the model ``k`` and a generator ``rng``, from which any random numbers must come. On a
        finite law it has ``counts`` and ``pn``, and with a ``finite`` family ``Ln`` and ``losses``, as in
        ``rb.statistic``. It returns one of these:

        - A function of X, anything with ``predict``, or a list with a prediction for each x. With the labels 0 and 1
          under 0-1 loss, a prediction is the probability of a 1.
        - ``rb.mixture(weights)``, which draws one of the model's functions.
        - Under a continuous law, ``rb.step_function(cuts, values)`` or a ``classifier(k)`` of ``rb.erm``.
    symmetric : bool
        Whether the order of the points does not matter, which leaves far fewer samples to enumerate. The declaration is
        tested on some orders.
    range : (float, float) or function
        The least and the largest loss of its predictions, or a function from n to them. A mean over simulated samples
        needs it for real predictions, but not for mixtures or 0-1 loss.

    Returns
    -------
    Learner
        In a claim, ``cell.risk_of(learner)`` is its true risk. ``cell.losses_of``, ``cell.predictions_of``,
        ``cell.weights_of`` and ``cell.leave_one_out`` take it too. ``fit(X, y)`` runs it on given points.

    Examples
    --------
    The learner that predicts the commoner label everywhere:

    >>> import riskbounds as rb
    >>> @rb.learner(symmetric=True)
    ... def majority(s):
    ...     label = int(2 * s.y.sum() > s.n)
    ...     return lambda X: [label] * len(X)
    >>> law = rb.law("points", eta=[0.2, 0.9])
    >>> found = rb.evaluate(lambda cell: cell.E(cell.risk_of(majority)), law, "thresholds", n=3)
    >>> found.table["value"].round(4).item()
    0.4925
    """
    if function is None:
        return partial(learner, symmetric=symmetric, range=range)
    if isinstance(function, Learner):
        return function
    if hasattr(function, "get_params") and hasattr(function, "fit") and not isinstance(function, type):
        return _Estimator(FromEstimator(function), symmetric, as_range(range))
    if not callable(function) or isinstance(function, type | Statistic):
        raise TypeError(f"a learner is a function of a sample, or a scikit-learn classifier; this is {function!r:.80}")
    decorated = UserLearner(function, symmetric, as_range(range))
    decorated.__doc__ = getattr(function, "__doc__", None)
    return decorated
