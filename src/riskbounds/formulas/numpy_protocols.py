"""Which of NumPy's functions get a formula. The others get the floats of constants, and refuse a variable."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from riskbounds.formulas import matrices
from riskbounds.formulas.advice import INSTEAD, INSTEAD_OF, NEEDS_PLAIN_NUMBERS
from riskbounds.formulas.array_methods import ArrayMethods
from riskbounds.formulas.evaluators.text import axes_words
from riskbounds.formulas.handles import (
    Handle,
    NoFormula,
    answers_of,
    are_constants,
    as_node,
    as_plain,
    is_integer,
    needs_formula,
)
from riskbounds.formulas.nodes import Node, NoFloat

_METHODS = ("max", "min", "sum", "cumsum", "mean", "prod", "any", "all", "argmax", "argmin")
_OTHER_NAMES = {"amax": "max", "amin": "min"}


class NumPyProtocols(ArrayMethods):
    """The methods that NumPy calls when it finds a quantity among its arguments."""

    @staticmethod
    def _function(name: str, operands: Sequence[Any]) -> Any:
        """The formula for ``np.where``, or for the ufunc of NumPy or SciPy that has this name."""
        raise NotImplementedError

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        """What has no formula is done on the floats, if all operands are constants."""
        is_in_place = options.keys() == {"out"} and options["out"][0] is operands[0]
        if method == "at" and isinstance(operands[0], Handle):
            raise TypeError(f"{function.__name__}.at cannot change a quantity; write x[i] = …")
        try:
            if method != "__call__" or (options and not is_in_place):
                raise NoFormula(f"{function.__name__} takes quantities only in a plain call; {INSTEAD}")
            if needs_formula(operands):
                result = self._function(function.__name__, operands)
                return _written_into(operands[0], result) if is_in_place else result
        except NoFormula:
            if not are_constants(operands):
                raise
        return getattr(function, method)(*as_plain(operands), **as_plain(options))

    def __array_function__(self, function: Callable[..., Any], types: Any, arguments: Any, options: Any) -> Any:
        """Only what has one reading gets a formula. NumPy would take the mean of a variable to be the variable."""
        try:
            return self._array_function(function.__name__, arguments, options)
        except NoFormula:
            if not are_constants([arguments, options]):
                raise
        return function(*as_plain(arguments), **as_plain(options))

    def _array_function(self, name: str, arguments: Sequence[Any], options: dict[str, Any]) -> Any:
        """The formula for a function that is no ufunc. Raises ``NoFormula`` if there is none."""
        name = _OTHER_NAMES.get(name, name)
        if (
            name == "where"
            and len(arguments) == 3
            and needs_formula(arguments)
            and not _chooses_plain_integers(*arguments)
        ):
            return self._function("where", arguments)
        if name == "dot" and len(arguments) == 2 and not options and needs_formula(arguments):
            if all(map(np.ndim, arguments)):
                return self._function("matmul", arguments)
            return arguments[0] * arguments[1]
        if name == "clip" and len(arguments) == 3 and not options and needs_formula(arguments):
            unclipped = self._new(as_node(arguments[0]))
            unclipped.answers = answers_of(arguments)
            return unclipped.clip(*arguments[1:])
        if arguments and isinstance(arguments[0], ArrayMethods):
            return _of_one_quantity(name, arguments[0], arguments[1:], options)
        raise _misread(name)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """The floats of a constant. A single number that has no float goes into an array of objects."""
        try:
            return np.asarray(self.plain(), dtype)
        except NoFloat:
            if self.shape:
                raise TypeError(
                    f"a quantity over {axes_words(self.node)} is not an array; {INSTEAD}. {NEEDS_PLAIN_NUMBERS}"
                ) from None
        box = np.empty((), dtype=object)
        box[()] = self
        return box


def _of_one_quantity(name: str, x: ArrayMethods, others: Sequence[Any], options: dict[str, Any]) -> Any:
    """A function that takes the quantity x, and at most an axis."""
    if name in ("shape", "ndim", "size") and not others:
        return getattr(x, name)
    is_vector = x.node.columns is not None and not matrices.is_matrix(x.node)
    if is_vector and not others and not options:
        if name == "diff":
            return x[1:] - x[:-1]
        if name in ("sort", "argsort") and x.node.is_constant:
            order = np.array(sorted(range(len(x)), key=x.__getitem__), np.int64)
            return x[order] if name == "sort" else order
    if name in _METHODS and len(others) + len(options) <= 1 and options.keys() <= {"axis"}:
        axis = others[0] if others else options.get("axis")
        if _has_one_reading(x.node, name, axis):
            method = getattr(x, name)
            return method() if axis is None else method(axis)
    raise _misread(name)


def _misread(name: str) -> NoFormula:
    """The error for a function that has no formula, with what to write in its place."""
    return NoFormula(f"np.{name} would misread a quantity; {INSTEAD_OF.get(name, INSTEAD)}")


def _chooses_plain_integers(event: Any, then: Any, otherwise: Any) -> bool:
    """Such a choice stays an array of integers, fit for an index, unless the law decides it."""
    is_fixed = isinstance(event, Handle) and event.node.is_constant and not event.node.depends_on_law
    return is_fixed and is_integer(then) and is_integer(otherwise)


def _has_one_reading(x: Node, name: str, axis: Any) -> bool:
    """On a variable, NumPy's function without an axis would also run over the samples."""
    if name in ("prod", "argmax", "argmin"):
        return x.is_constant and axis is None and x.columns is not None
    if matrices.is_matrix(x):
        return True
    if name == "mean" or x.columns is None:
        return x.is_constant and axis in (None, -1, 0) and name != "cumsum"
    if x.rows is None:
        return axis in (None, -1, 0)
    return axis in (-1, 1) or (axis is None and name == "cumsum")


def _written_into(target: Any, result: Any) -> Any:
    """For ``out=target``. An array takes the floats of a constant, and else NaN, since it cannot hold a formula."""
    if isinstance(target, ArrayMethods):
        if target.node.columns:
            target._become(as_node(result))
    elif target.dtype.kind == "f" or not isinstance(result, Handle):
        try:
            target[...] = as_plain(result)
        except NoFloat:
            target[...] = np.nan
    return result
