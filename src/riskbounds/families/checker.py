"""``rb.check_family``: a solver against enumeration."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from riskbounds.families.base import Family, as_family
from riskbounds.families.listed import as_functions, vc_dimension
from riskbounds.families.shattering import achievable
from riskbounds.support.arrays import Floats, as_integer

_MOST_POINTS, _WEIGHTS = 8, 30
_SCALES = 2.0 ** (10 * (np.arange(_WEIGHTS)[:, None] % 3))
"""A population's weights are small fractions. These still add up without rounding."""


def check_family(
    family: Family,
    X: ArrayLike,
    labellings: Callable[[Floats, int], ArrayLike] | None = None,
    trials: int = 24,
    seed: int = 0,
) -> None:
    """Test a family's solver against enumeration, on sets of up to 8 points at a time.

    It also tests that the VC dimensions and the nesting of the models are as declared.

    Parameters
    ----------
    family : family
        A result of ``rb.family``, or of calling a function that is decorated with ``rb.solver``.
    X : array of shape (n, features) or (n,)
        The points from which the small sets are drawn.
    labellings : function, optional
        ``labellings(points, k)`` lists the values that the functions of model k take at the points, with a row for each
        function. By default they are those that the solver finds when it is asked for each of the 2ⁿ labellings in
        turn. That catches a solver that stops short of its own best, but not one that never finds some function.
    trials : int
        The number of small sets.
    seed : int
        The seed of the sets and of the weights.

    Returns
    -------
    None
        It returns nothing if the family passes.

    Raises
    ------
    ValueError
        If it fails. The message gives the model and the points, and says what is wrong there.

    Examples
    --------
    This solver is meant to find the best single point, but takes the first with a positive weight:

    >>> import numpy as np
    >>> import riskbounds as rb
    >>> @rb.solver(features=1)
    ... def first_positive(X, w, k):
    ...     return lambda Z: np.isin(Z[:, 0], X[w > 0][:1])
    >>> rb.check_family(first_positive(), range(9))  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ValueError: first_positive, model 1, on the points ...
    """
    pool, rng = as_family(family).points(X), np.random.default_rng(as_integer(seed, "seed", 0))
    fixed = family.bind(pool)
    for trial in range(as_integer(trials, "trials", 1)):
        size, tied = 1 + trial % _MOST_POINTS, trial % 2 == 0
        points = pool[rng.choice(len(pool), size if tied else min(size, len(pool)), replace=tied)]
        n, found = len(points), achievable(fixed, points)
        every, V = np.arange(2**n)[:, None] >> np.arange(n) & 1, fixed.dimensions(found.shape[1], pool.shape[1]).values
        weights = np.vstack([2 * every - 1, rng.integers(-9, 10, (_WEIGHTS, n)) / _SCALES])
        fits = [fixed.solver(points[::2], found.shape[1]).maximizers(w[::2]) for w in weights[-4:]]
        for k, maxima in enumerate(fixed.maximize(points, weights).T, start=1):
            where = f"{family}, model {k}, on the points {points.tolist()}"
            members = every[found[:, k - 1]] if labellings is None else np.asarray(labellings(points, k), np.float64)
            best = (weights @ members.reshape(-1, n).T).max(axis=1, initial=-np.inf)
            if len(wrong := np.flatnonzero(maxima != best)):
                w, ours, theirs = weights[wrong[0]].tolist(), maxima[wrong[0]], best[wrong[0]]
                raise ValueError(f"{where} with the weights {w}: the solver gives {ours:g}, and enumeration {theirs:g}")
            for values in (fit.predict(points, k) for fit in fits):
                if not (members.reshape(-1, n) == values).all(axis=1).any():
                    raise ValueError(f"{where}: a fit to some of them gives {values.tolist()}, outside the model")
            if (shattered := vc_dimension(as_functions(every[found[:, k - 1]]))) > V[k - 1]:
                raise ValueError(f"{where}: it shatters {shattered}, but the VC dimension is said to be {V[k - 1]:g}")
            if fixed.nested and k > 1 and (found[:, k - 2] & ~found[:, k - 1]).any():
                raise ValueError(f"{where}: it lacks a function of the model before, but is said to be nested")
