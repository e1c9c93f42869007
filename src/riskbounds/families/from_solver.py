"""``rb.solver``: a family from its solver alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from riskbounds.families.base import Classifiers, Dimensions, Family, Solver
from riskbounds.families.capacity import ModelCapacity
from riskbounds.families.checker import check_family
from riskbounds.families.groups import equal_rows
from riskbounds.families.listed import Functions, as_functions
from riskbounds.families.shattering import achievable
from riskbounds.support.arrays import Floats, Ints, as_integer
from riskbounds.support.options import Refused, options_of
from riskbounds.support.user_files import place

_STEPS_OF_A_CALL = 20_000
_MOST_SEEN, _TRIALS = 10, 8
_VERIFIED = WeakKeyDictionary[type, set[tuple[str, int]]]()
"""For each solver, the options and points with which it has passed."""


def solver(
    function: Callable[..., Any] | None = None,
    /,
    *,
    models: int = 1,
    features: int | None = None,
    vc_dimension: Callable[[int], float] | float = np.inf,
    nested: bool = False,
) -> Any:
    """Make a family of classifiers from its solver. Use it as a decorator, with or without options.

    Such a family works on laws with finitely many points. ``rb.check_family`` tests the solver, and runs before any
    claim is judged.

    Parameters
    ----------
    function : function
        ``function(X, w, k)`` returns a function f of model k with the largest Σ wᵢ f(xᵢ). X has distinct rows, in
        lexicographic order, and w has a real weight for each. f takes an array of points, and returns a 0 or 1 for each
        row. Further arguments need defaults, and become the options of the family.
    models : int
        The number of models.
    features : int, optional
        The number of features that a point must have. By default any number will do.
    vc_dimension : float or function
        An upper bound on the VC dimension of every model, or a function from k to a bound for model k.
    nested : bool
        Whether each model contains the one before it.

    Returns
    -------
    type
        Call it, with any of the function's further arguments by name, to get the family.

    Examples
    --------
    The class of single points, together with the empty set:

    >>> import numpy as np
    >>> import riskbounds as rb
    >>> @rb.solver(features=1, vc_dimension=1)
    ... def singletons(X, w, k):
    ...     best = X[w.argmax(), 0] if w.max() > 0 else np.nan
    ...     return lambda Z: Z[:, 0] == best
    >>> rb.erm(singletons(), [1, 2, 3], [0, 1, 1]).errors
    array([1])
    """
    if function is None:
        return partial(solver, models=models, features=features, vc_dimension=vc_dimension, nested=nested)
    facts: dict[str, Any] = {"name": function.__name__, "features": features, "function": staticmethod(function)}
    facts |= {"length": as_integer(models, "models", 1), "declared": (vc_dimension, nested)}
    return type(function.__name__, (options_of(function, 3, FromSolver),), facts | {"__module__": function.__module__})


class FromSolver(Family):
    """Nothing is known of its functions but their values, so they are not stored, and the law must be finite."""

    function: ClassVar[Any]
    length: ClassVar[int]
    declared: ClassVar[tuple[Callable[[int], float] | float, bool]]
    storable = False

    def models(self, distinct: int) -> int:
        return self.length

    @property
    def nested(self) -> bool:
        return self.declared[1] or self.length == 1

    def dimensions(self, models: int, features: int) -> Dimensions:
        bound = self.declared[0]
        return Dimensions.of([bound(k) if callable(bound) else bound for k in range(1, models + 1)], exact=False)

    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        """The solver shows which labellings a few of the points X have, and nothing of other points."""
        points = X[:: -(-len(X) // _MOST_SEEN)]

        def seen() -> Functions:
            found = np.flatnonzero(achievable(self, points)[:, k - 1])
            return as_functions(found[:, None] >> np.arange(len(points)) & 1)

        return ModelCapacity(list_functions=seen, whole_domain=False)

    def verify(self, X: Floats) -> None:
        key = repr(dict(self)), hash(X.tobytes())
        passed = _VERIFIED.setdefault(type(self), set())
        if key not in passed:
            try:
                check_family(self, X, trials=_TRIALS)
            except ValueError as error:
                raise ValueError(f"the solver of {self} is not exact, or not as declared: {error}") from error
            passed.add(key)

    def cuts(self) -> Floats:
        raise Refused(["name"], self.name, "its risks are exact only on finitely many points; give the line atoms")

    def work(self, points: int, levels: Sequence[int]) -> float:
        return self.length * (_STEPS_OF_A_CALL + 10.0 * points)

    def decode(self, numbers: Sequence[Floats]) -> Classifiers:
        raise NotImplementedError

    def _solver(self, X: Floats, models: int | None) -> Solver:
        return _Calling(self, X)


class _Functions(Classifiers):
    def __init__(self, family: FromSolver, X: Floats, w: Floats) -> None:
        self._solve, options = family.function, family.model_dump()
        self._functions = [self._solve(X.copy(), w.copy(), k, **options) for k in range(1, family.length + 1)]

    def __len__(self) -> int:
        return len(self._functions)

    def predict(self, X: Floats, k: int) -> Ints:
        f = self._functions[k - 1]
        values = np.asarray(f(X.copy()) if callable(f) else None)
        if values.shape != (len(X),) or not ((values == 0) | (values == 1)).all():
            raise ValueError(f"{place(self._solve)} must return a function that gives a 0 or 1 for each row of X")
        return values.astype(np.int64)

    def describe(self, k: int) -> str:
        return f"the function that {self._solve.__name__} gave for model {k}"

    def encode(self) -> Sequence[Floats]:
        return [np.empty(0)] * len(self)


class _Calling(Solver):
    def __init__(self, family: FromSolver, X: Floats) -> None:
        super().__init__(family, equal_rows(X), family.length)
        self._maximise = partial(_Functions, family, points := X[self.groups.members])
        self._points = points

    def _maxima(self, sums: Floats) -> Floats:
        return np.array([self._maximise(w).weigh(self._points, w) for w in sums])

    def _maximizers(self, sums: Floats) -> Classifiers:
        return self._maximise(sums)
