"""The learners that ship with the package."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskbounds.formulas import build
from riskbounds.formulas.axes import FUNCTIONS, OUTCOMES
from riskbounds.formulas.matrices import ranges_by_column
from riskbounds.formulas.quantity import Event, Quantity, where
from riskbounds.formulas.selecting import take_by_sample
from riskbounds.samples.detail import Detail
from riskbounds.samples.risks import largest_deviations
from riskbounds.samples.samples import Sample, Samples
from riskbounds.samples.solved import solved
from riskbounds.statistics.learner import Learner, learner
from riskbounds.statistics.minimiser import minimisers, risk, train_error
from riskbounds.statistics.outputs import as_law
from riskbounds.support.arrays import Floats, as_features

_PROBES = np.linspace(1e-4, 1 - 1e-4, 33)


@dataclass(frozen=True, eq=False, repr=False)
class StepFunction:
    """A function on the line that is constant between its cuts. A cut goes with the piece on its left."""

    cuts: Floats
    values: Floats

    def predict(self, X: ArrayLike) -> Floats:
        """Return its value at each of the points ``X``."""
        points = as_features(X)
        if points.shape[1] != 1:
            raise ValueError(f"X has {points.shape[1]} features, but a step function takes 1")
        return self.values[np.searchsorted(self.cuts, points[:, 0])]

    __call__ = predict

    def __repr__(self) -> str:
        from riskbounds.support.display import short_list

        return f"<step function with the cuts {short_list(self.cuts)} and the values {short_list(self.values)}>"


@dataclass(frozen=True, eq=False, repr=False)
class _WithCuts:
    """A user's function on the line, with the only places at which it may change."""

    function: Callable[[Floats], ArrayLike]
    cuts: Floats

    def __call__(self, X: Floats) -> ArrayLike:
        return self.function(X)

    def __repr__(self) -> str:
        from riskbounds.support.display import short_list

        return f"<step function with the cuts {short_list(np.unique(self.cuts))}>"


def step_function(cuts: ArrayLike, values: ArrayLike | Callable[[Floats], ArrayLike]) -> Any:
    """Make a classifier on the line that is constant between some cuts, and so has an exact risk on any law.

    Parameters
    ----------
    cuts : list of float
        The places at which it may change, in rising order. A cut belongs to the piece on its left. If ``values`` is a
        function, the cuts may be in several lists, and in any order.
    values : list of float, or function
        Its value on each piece, from left to right, so one more than there are cuts. A function of X that changes
        nowhere else may stand here, and is tested for that on [0, 1].

    Returns
    -------
    callable
        A function from points X to their values, which has its ``cuts``. A learner may return it, and the ``risk`` of a
        law takes it.

    Examples
    --------
    >>> import riskbounds as rb
    >>> bump = rb.step_function([0.3, 0.7], [0, 1, 0])
    >>> bump([0.3, 0.5, 0.7, 0.9])
    array([0, 1, 1, 0])
    >>> round(rb.law("line", breaks=[0.25, 0.75]).risk(bump), 6)
    0.1
    """
    if callable(values):
        return _with_cuts(values, np.hstack([[], *np.atleast_1d(np.array(cuts, dtype=object))]).astype(np.float64))
    places = np.atleast_1d(np.asarray(cuts, dtype=np.float64))
    heights = np.asarray(values)
    if places.ndim != 1 or np.isnan(places).any() or (places[1:] < places[:-1]).any():
        raise ValueError(f"cuts = {places.tolist()}; they must be numbers that do not fall")
    if heights.shape != (len(places) + 1,) or heights.dtype.kind not in "biuf":
        raise ValueError(f"{len(places)} cuts make {len(places) + 1} pieces; values must have a number for each")
    return StepFunction(places, heights)


def _with_cuts(function: Callable[[Floats], ArrayLike], cuts: Floats) -> Any:
    """It is tested at some points of each piece of [0, 1] that is not too short for them."""
    edges = np.unique(np.clip([0, 1, *cuts], 0, 1))
    points = (edges[:-1, None] + np.diff(edges)[:, None] * _PROBES)[np.diff(edges) > 1e-9]
    values = np.reshape(function(points.reshape(-1, 1)), points.shape)
    changing = points[(values != values[:, :1]).any(axis=1)]
    if len(changing):
        raise ValueError(
            f"the function changes between {changing[0, 0]:g} and {changing[0, -1]:g}, where there is no cut"
        )
    return _WithCuts(function, cuts)


@learner(symmetric=True)
def smallest_interval(s: Any) -> StepFunction:
    """The learner that returns the smallest closed interval around the positive points, on one feature.

    It makes no training error if some interval makes none. Pass it to ``cell.risk_of``, or run it on given points with
    ``fit(X, y)``, which returns a step function.

    Examples
    --------
    >>> import riskbounds as rb
    >>> interval = rb.smallest_interval.fit([0.1, 0.4, 0.6, 0.9], [0, 1, 1, 0])
    >>> interval([0.3, 0.4, 0.6, 0.7])
    array([0, 1, 1, 0])
    """
    if s.X.shape[1] != 1:
        raise ValueError(f"smallest_interval takes 1 feature, and the points have {s.X.shape[1]}; use smallest_box")
    x = s.X[s.y == 1, 0]
    if not len(x):
        return step_function([], [0])
    return step_function([np.nextafter(x.min(), -np.inf), x.max()], [0, 1, 0])


@learner(symmetric=True)
def smallest_box(s: Any) -> Any:
    """The learner that returns the smallest closed axis-parallel box around the positive points.

    It makes no training error if some box makes none. Pass it to ``cell.risk_of``, or run it on given points with
    ``fit(X, y)``, which returns a function of X.

    Examples
    --------
    >>> import riskbounds as rb
    >>> box = rb.smallest_box.fit([[0, 0], [1, 1], [2, 3]], [0, 1, 1])
    >>> box([[1.5, 2], [1.5, 4]])
    array([1, 0])
    """
    if s.X.shape[1] == 1:
        return smallest_interval(s)
    low = s.X[s.y == 1].min(axis=0, initial=np.inf)
    high = s.X[s.y == 1].max(axis=0, initial=-np.inf)
    return lambda X: ((low <= as_features(X)) & (as_features(X) <= high)).all(axis=1).astype(np.int64)


class _Minimiser(Learner):
    """ERM, as the family's solver does it."""

    name = "erm"

    def variable(self, samples: Samples, copy: int) -> Quantity:
        return samples.variable(risk)

    def weights(self, samples: Samples, k: int, copy: int) -> Quantity:
        choices = minimisers(samples, k, {})
        is_chosen = samples.whole(choices[:, None] == np.arange(len(samples.losses(k))), (0, 1), FUNCTIONS)
        return as_law(samples.defined(is_chosen, "is_erm", k, choices=choices))

    def predictions(self, samples: Samples, k: int, copy: int) -> Quantity:
        pair = samples.problem.pair
        if samples.listed or pair.given:
            return _chosen_rows(samples, k, pair.predictions(k))
        samples.require(Detail.COUNTS)
        values = np.array([samples.sample(i).minimisers.predict(pair.X, k) for i in samples.each("ERM")])
        return samples.whole(values[:, pair.outcomes.point], (0, 1), OUTCOMES)

    def losses(self, samples: Samples, k: int, copy: int) -> Quantity:
        pair = samples.problem.pair
        if samples.listed or pair.given:
            return _chosen_rows(samples, k, pair.loss(k))
        return pair.loss_of(self.predictions(samples, k, copy))

    def __repr__(self) -> str:
        return "<learner erm>"


def _chosen_rows(samples: Samples, k: int, matrix: Quantity) -> Quantity:
    """On each sample, the minimiser's row of a matrix. Its range on each outcome is that of the matrix's column."""
    _, outcomes = matrix.shape
    choices = minimisers(samples, k, {})
    chosen = take_by_sample(matrix.node, choices[:, None] * outcomes + np.arange(outcomes), samples.rows, OUTCOMES)
    samples.defined(Quantity(chosen), "of_erm", k, operand=matrix.node, choices=choices)
    return Quantity(build.ranged(chosen, lambda ranges: ranges_by_column(ranges, matrix.node)))


minimiser = _Minimiser()


class _WorstMinimiser(Learner):
    """ERM that breaks every tie against itself: the largest risk among the minimisers of the training error.

    That is sup (L − M·Lₙ) + M·min Lₙ with M = n + 1, since one more error costs more than any risk can gain.
    """

    name = "worst_erm"

    def variable(self, samples: Samples, copy: int) -> Quantity:
        problem = samples.problem
        pair = samples.problem.pair

        def listed() -> Quantity | None:
            return problem.if_listed(lambda k: self._listed(samples, k))

        risks = listed() if samples.listed or pair.given else None
        if risks is None:
            M = problem.n + 1
            values = samples.column(_penalised, "supremum") + M * pair.values(samples.variable(train_error))
            error = M * pair.rounding(problem.n)
            risks = solved(values, error, lambda: pair.denominator, listed, samples.rows, problem.columns)
        return risks.with_range(problem.best_risk, pair.worst_risk)

    def weights(self, samples: Samples, k: int, copy: int) -> Quantity:
        """Among minimisers with the same risk it takes the first."""
        L = samples.problem.pair.risks(k)
        is_worst = _minimises(samples, k) & (L >= self._listed(samples, k))
        rank = is_worst * np.arange(len(L), 0, -1)
        is_chosen = (rank >= rank.max()).with_range(0, 1)
        return Quantity(build.summing_to_one(is_chosen.node))

    def _listed(self, samples: Samples, k: int) -> Quantity:
        L = samples.problem.pair.risks(k)
        return where(_minimises(samples, k), L, L.min()).max()

    def __repr__(self) -> str:
        return "<learner worst_erm>"


def _minimises(samples: Samples, k: int) -> Event:
    """Whether each function has the least training error."""
    is_minimiser = samples.whole(samples.minimal(k).T, (0, 1), FUNCTIONS)
    return Event(samples.defined(is_minimiser, "is_minimiser", k).node)


def _penalised(sample: Sample) -> dict[str, Any]:
    pair = sample.problem.pair
    problem = sample.problem
    arguments = (pair.law, pair.family, problem.models, sample.X, sample.y, sample.counts[None])
    return {"supremum": largest_deviations(*arguments, times=problem.n + 1)[0][0]}


worst_erm = _WorstMinimiser()
worst_erm.__doc__ = """The learner that returns, among the minimisers of the training error, one with the largest risk.

A bound on its risk covers ERM with any way of breaking ties. Pass it to ``cell.risk_of``. It needs the law, so it has
no ``fit`` on given points.

Examples
--------
>>> import riskbounds as rb
>>> law = rb.law("points", eta=[0.2, 0.9])
>>> risks = {
...     "ERM": lambda cell: cell.E(cell.risk),
...     "Worst ERM": lambda cell: cell.E(cell.risk_of(rb.worst_erm)),
... }
>>> rb.evaluate(risks, law, "thresholds", n=3).table["value"].round(4).tolist()
[0.3008, 0.3332]
"""


@dataclass(eq=False, repr=False)
class _Gibbs(Learner):
    """The learner that draws a function of the model with a probability proportional to exp(−βnLₙ)."""

    beta: Any
    name = "gibbs"

    def key(self, samples: Samples) -> Hashable:
        """A formula stands for itself, since its float could be that of another."""
        beta = self.beta
        return self.name, beta.node if isinstance(beta, Quantity) else beta

    def variable(self, samples: Samples, copy: int) -> Quantity:
        problem = samples.problem
        pair = samples.problem.pair

        def of_model(k: int) -> Quantity:
            weights = self._unscaled(samples, k)
            return weights @ pair.risks(k) / weights.sum()

        return problem.by_model(of_model).with_range(problem.best_risk, pair.worst_risk)

    def weights(self, samples: Samples, k: int, copy: int) -> Quantity:
        return as_law(self._unscaled(samples, k))

    def _unscaled(self, samples: Samples, k: int) -> Quantity:
        if samples.problem.pair.binary:
            errors = samples.errors(k)
            beyond = samples.whole((errors - errors.min(axis=0)).T, (0, samples.problem.n), FUNCTIONS)
            beyond = samples.defined(beyond, "errors_beyond_least", k)
        else:
            Ln = samples.training_errors(k)
            beyond = samples.problem.n * (Ln - Ln.min())
        return np.exp(-(self.beta * beyond))

    def __repr__(self) -> str:
        return f"<learner gibbs(beta={self.beta})>"


def gibbs(beta: float = 1) -> Learner:
    """Make the Gibbs learner, which draws a function of the model with a probability proportional to exp(−βnLₙ).

    The prior is uniform on the functions that ``cell.sup`` runs over.

    Parameters
    ----------
    beta : float
        The inverse temperature β, at least 0. It multiplies the total loss nLₙ, and not the mean loss. At 0 the draw is
        uniform, and for a large β it is ERM with even ties.

    Returns
    -------
    Learner
        ``cell.risk_of`` gives its risk, averaged exactly over the draw, and ``cell.weights_of`` the probability of each
        function. It has no ``fit`` on given points.

    Examples
    --------
    >>> import riskbounds as rb
    >>> law = rb.law("points", eta=[0.2, 0.9])
    >>> steps = rb.family("finite", functions=[[0, 0], [0, 1], [1, 1]])
    >>> found = rb.evaluate(lambda cell: cell.E(cell.risk_of(rb.gibbs(beta=2))), law, steps, n=5)
    >>> found.table["value"].round(4).item()
    0.2416
    """
    is_constant = isinstance(beta, Quantity) and beta.node.is_constant and not beta.shape
    if not (is_constant or isinstance(beta, int | float | np.number)) or not 0 <= beta < np.inf:
        raise ValueError(f"beta = {beta!r}; it must be a number of at least 0")
    return _Gibbs(beta)
