"""Which labellings a model can give: t is one of them when the maximum for the weights 2t − 1 is Σ tᵢ."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskbounds.families.base import Family, as_family
from riskbounds.support.arrays import Floats, Ints, as_integer
from riskbounds.support.parallel import map_chunks

MOST_POINTS = 20


def achievable(family: Family, X: ArrayLike, models: int | None = None) -> NDArray[np.bool_]:
    """A column for each model, and row t for the labelling that gives point i the i-th bit of t."""
    solver = as_family(family).solver(X, models)
    if solver.n > MOST_POINTS:
        raise ValueError(f"X has {solver.n} rows; all 2ⁿ labellings are tried, so {MOST_POINTS} is the most")

    def check(start: int, stop: int) -> NDArray[np.bool_]:
        labels = np.arange(start, stop)[:, None] >> np.arange(solver.n) & 1
        return solver.maxima(2.0 * labels - 1) == labels.sum(axis=1, keepdims=True)

    return np.concatenate(list(map_chunks(check, 2**solver.n, solver.admit(2**solver.n))))


def growth(family: Family, X: ArrayLike) -> Ints:
    """Count the labellings that each model gives to some points.

    Parameters
    ----------
    family : family
        A family of classifiers, from ``rb.family``.
    X : array of shape (n, features) or (n,)
        The points. All 2ⁿ labellings are tried, so there may be at most 20.

    Returns
    -------
    array of int
        The number of labellings for each model, F₁ first.

    Examples
    --------
    >>> import riskbounds as rb
    >>> rb.growth(rb.family("intervals"), [1, 2, 3, 4, 5])
    array([16, 31, 32])
    """
    return achievable(family, X).sum(axis=0)


def shatters(family: Family, X: ArrayLike) -> NDArray[np.bool_]:
    """Tell whether each model gives some points every labelling.

    Parameters
    ----------
    family : family
        A family of classifiers, from ``rb.family``.
    X : array of shape (n, features) or (n,)
        The points. All 2ⁿ labellings are tried, so there may be at most 20.

    Returns
    -------
    array of bool
        Whether each model shatters the points, F₁ first.

    Examples
    --------
    One interval does not shatter three points, but two intervals do:

    >>> import riskbounds as rb
    >>> rb.shatters(rb.family("intervals"), [1, 2, 3])
    array([False,  True])
    """
    return np.asarray(achievable(family, X).all(axis=0))


def shattered_set(family: Family, X: ArrayLike, size: int, k: int = 1, steps: int = 2000, seed: int = 0) -> Floats:
    """Search for a large set of points that a model shatters, which bounds its VC dimension from below.

    The search adds a point at a time and redraws coordinates, keeping each change that loses no labelling. What it
    returns is shattered. That it found no larger set proves nothing.

    Parameters
    ----------
    family : family
        A family of classifiers, from ``rb.family``.
    X : array of shape (n, features) or (n,)
        The values to draw from. Each coordinate of a point is one of X's values of that feature.
    size : int
        The number of points at which the search stops, at most 20.
    k : int
        The model, counted from 1.
    steps : int
        The largest number of sets to try.
    seed : int
        The seed of the search.

    Returns
    -------
    array of shape (points, features)
        The largest shattered set that was found.

    Examples
    --------
    >>> import riskbounds as rb
    >>> points = rb.shattered_set(rb.family("intervals"), range(10), size=5, k=2, steps=100)
    >>> len(points)
    4
    """
    pool = as_family(family).points(X)
    size, steps = as_integer(size, "size", 0, MOST_POINTS), as_integer(steps, "steps", 1)
    fixed, rng = family.bind(pool), np.random.default_rng(as_integer(seed, "seed", 0))
    k = as_integer(k, "k", 1, fixed.models(2**62))
    fixed = fixed.first(k)
    shattered = points = pool[:0]
    found = 1
    for _ in range(steps):
        if len(shattered) == size:
            break
        trial = pool[rng.integers(len(pool), size=len(shattered) + 1)]
        if len(points) < len(trial):
            trial[:-1] = points
        elif rng.random() < 0.9:  # one point, one feature, or the coordinate where they meet; else all anew
            row, column = (rng.integers(length) == np.arange(length) for length in trial.shape)
            trial = np.where([row[:, None], column, row[:, None] & column][rng.integers(3)], trial, points)
        if (count := achievable(fixed, trial, k)[:, k - 1].sum()) >= found or len(points) < len(trial):
            points, found = trial, count
        if found == 2 ** len(points):
            shattered = points
    return shattered
