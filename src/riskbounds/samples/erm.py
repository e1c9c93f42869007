"""Empirical risk minimisation. The errors of f number Σ yᵢ − Σ (2yᵢ − 1) f(xᵢ)."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskbounds.families.base import Classifiers, Family, Solver, as_family
from riskbounds.support.arrays import Floats, Ints, as_features, as_given, as_integer, as_labels

_LONGEST_DESCRIPTION = 100


@dataclass(frozen=True, eq=False, repr=False)
class Path:
    """What ``rb.erm`` returns: an exact minimiser of the training error from each model."""

    errors: Ints
    """The number of training errors in each model, F₁ first, or the sum of a real loss."""
    _classifiers: Classifiers
    _family: Family
    _features: int
    _columns: list[object]

    def classifier(self, k: int) -> Classifier:
        """Return the minimiser in model ``k`` as a function of X, which a learner may return. Models count from 1."""
        return Classifier(self, as_integer(k, "k", 1, len(self.errors)))

    def predict(self, X: ArrayLike, k: int) -> Ints:
        """Return the labels that the minimiser in model ``k`` gives to the points ``X``. Models count from 1."""
        points = as_features(X)
        if points.shape[1] != self._features:
            raise ValueError(f"X has {points.shape[1]} features, but the training points had {self._features}")
        if self._columns and _names(X) not in ([], self._columns):
            raise ValueError(f"X has the columns {_names(X)}, but the training points had {self._columns}")
        return self._classifiers.predict(points, as_integer(k, "k", 1, len(self.errors)))

    def describe(self, k: int) -> str:
        """Return the minimiser in model ``k`` in words. A tree names the columns of a data frame."""
        words = self._classifiers.describe(as_integer(k, "k", 1, len(self.errors)))
        if self._columns:
            return re.sub(r"\bx(\d+)(?= ≤)", lambda x: str(self._columns[int(x[1]) - 1]), words)
        return words

    def __repr__(self) -> str:
        from riskbounds.support.display import as_text

        return as_text(*self._blocks())

    def _repr_html_(self) -> str:
        from riskbounds.support.display import as_html

        return as_html(*self._blocks())

    def _blocks(self) -> tuple[str, list[list[str]], str]:
        """A title, a table of the first models, and a sentence on the others."""
        from riskbounds.support.display import MODELS_SHOWN, left_out

        table = [["k", "errors", "minimiser"]]
        for k, errors in enumerate(self.errors[:MODELS_SHOWN], start=1):
            words = " ".join(self.describe(k).split())
            if len(words) > _LONGEST_DESCRIPTION:
                words = f"see .describe({k})"
            table.append([str(k), f"{errors:.10g}", words])
        note = left_out(len(self.errors) - MODELS_SHOWN, "model", ".errors")
        return f"The minimisers of the training error, for {self._family}", table, note


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """The classifier of model k on a solver's path."""

    _path: Path
    _k: int

    def predict(self, X: ArrayLike) -> Ints:
        """Return the label of each of the points ``X``."""
        return self._path.predict(X, self._k)

    __call__ = predict

    @property
    def cuts(self) -> Floats:
        """On the line: where it may change its value."""
        return np.concatenate([self._path._classifiers.cuts(), self._path._family.cuts()])

    def __repr__(self) -> str:
        return self._path.describe(self._k)


def erm(family: Family, X: ArrayLike, y: ArrayLike) -> Path:
    """Minimise the number of training errors exactly, in every model of a family.

    Parameters
    ----------
    family : family
        A result of ``rb.family``. Trees and histograms that are not bound take their bins from X, and ``prunings`` must
        be bound first.
    X : array or data frame of shape (n, features) or (n,)
        The points.
    y : array of shape (n,)
        Their labels, 0 and 1. A ``finite`` family with other predictions or another loss takes any labels, and
        minimises the sum of that loss.

    Returns
    -------
    Path
        Its ``errors`` has the least number of errors in each model, F₁ first. Of the minimiser in model k,
        ``predict(X, k)`` gives the labels, ``classifier(k)`` the function, and ``describe(k)`` a description in words.

    Examples
    --------
    >>> import riskbounds as rb
    >>> path = rb.erm(rb.family("intervals"), [1, 2, 3, 4, 5, 6], [0, 1, 1, 0, 0, 1])
    >>> path.errors
    array([1, 0, 0])
    >>> path.describe(2)
    '1 on (1.5, 3.5] ∪ (5.5, inf), else 0'
    >>> path.predict([2.5, 4.5], k=2)
    array([1, 0])
    """
    points = as_features(X)
    family = as_family(family).bind(points)
    errors, classifiers = minimise(family, points, y) if family.classifies else _minimise_loss(family, points, y)
    return Path(errors, classifiers, family, points.shape[1], _names(X))


def losses_on_sample(family: Any, X: Floats, y: Any) -> tuple[Any, Ints]:
    """The losses of a finite family on the distinct examples, and which of those each point is."""
    from riskbounds.formulas.axes import OUTCOMES
    from riskbounds.formulas.on_law import Rigorous
    from riskbounds.samples.losses import RealLosses, defining

    if family.losses or y is None or np.shape(y) != (len(X),):
        raise ValueError("a real loss on a sample needs a family with functions, and a label y for each row of X")
    _, firsts, index = np.unique(np.c_[X, as_features(y)], axis=0, return_index=True, return_inverse=True)
    labels = defining(as_given(y)[firsts], OUTCOMES)
    return RealLosses(family, X[firsts], np.arange(len(firsts)), labels, Rigorous()), index


def _minimise_loss(family: Any, X: Floats, y: ArrayLike) -> tuple[Any, Classifiers]:
    """The least total of a real loss in each model, and the first function that attains it."""
    losses, index = losses_on_sample(family, X, y)
    totals = losses.matrix @ np.bincount(index)
    picks = [model[np.argmin(totals[model] > totals[model].min())] for model in family.lists]
    return np.asarray(totals)[picks], family.decode(np.array(picks)[:, None])


def _names(X: object) -> list[object]:
    """The names of the columns, if X is a data frame."""
    return list(getattr(X, "columns", ()))


def minimise(family: Family, X: ArrayLike, y: ArrayLike, models: int | None = None) -> tuple[Ints, Classifiers]:
    """The error counts and the minimisers. The counts are those of the functions returned."""
    points = as_features(X)
    labels = as_labels(y, len(points))
    return minimise_counted(family.solver(points, models), points, labels, np.ones_like(labels))


def minimise_counted(solver: Solver, X: Floats, y: Ints, counts: Ints) -> tuple[Ints, Classifiers]:
    """The same for a sample that holds the solver's point i counts[i] times."""
    classifiers = minimisers(solver, y, counts)
    return errors_of(classifiers, X, y, counts), classifiers


def minimisers(solver: Solver, y: Ints, counts: Ints) -> Classifiers:
    """The errors of f are Σ counts·y − Σ counts·(2y − 1)·f, so the minimisers maximise the last sum."""
    return solver.maximizers((2.0 * y - 1) * counts)


def errors_of(classifiers: Classifiers, X: Floats, y: Ints, counts: Ints) -> Ints:
    """The number of errors of each classifier, where each point counts as often as it occurs."""
    return (counts @ y - classifiers.weigh(X, (2.0 * y - 1) * counts)).astype(np.int64)
