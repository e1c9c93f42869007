"""Given functions, and models that are any lists of them."""

import hashlib
import numbers as numbers_
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain, pairwise
from math import isfinite
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, PlainValidator, model_validator

from riskbounds.families.base import Classifiers, Dimensions, Family, Solver
from riskbounds.families.capacity import ModelCapacity
from riskbounds.families.listed import as_functions, vc_dimension
from riskbounds.support.arrays import Floats, Ints, as_given
from riskbounds.support.options import Integer, Real, Refused, choices

_MOST_COLUMNS = 64
LOSSES = ("zero_one", "square", "absolute")


def _matrix(given: Any, otherwise: str = "") -> tuple[Any, ...]:
    matrix = as_given(given) if isinstance(given, list | tuple) or hasattr(given, "__array__") else np.empty(0)
    numbers = all(isinstance(value, numbers_.Real | Decimal | np.bool_) and isfinite(value) for value in matrix.flat)
    if matrix.ndim != 2 or not matrix.size or not numbers:
        raise ValueError(f"must be a matrix of finite numbers with a row for each function{otherwise}")
    return tuple(
        tuple(int(value) if value % 1 == 0 else as_given(value).item() for value in row) for row in list[Any](matrix)
    )


def _functions(given: Any) -> tuple[Any, ...]:
    if isinstance(given, list | tuple | np.ndarray) and len(given) and all(map(callable, given)):
        return tuple(given)
    return _matrix(given, ", or a list of callables")


def _loss(given: Any) -> Any:
    if not callable(given) and given not in LOSSES:
        raise ValueError(f"must be a function of a prediction and a label, or a name; {choices(given, LOSSES)}")
    return given


class Picks(Classifiers):
    """Encoded as the position of each model's function in ``functions``."""

    def __init__(self, family: "Finite", picks: Sequence[int]) -> None:
        self._family, self._picks = family, picks

    def __len__(self) -> int:
        return len(self._picks)

    def predict(self, X: Floats, k: int) -> Ints:
        values = self._family.predictions(X, [self._picks[k - 1]])[0]
        return values.astype(np.int64 if self._family.loss == "zero_one" else np.float64)

    def describe(self, k: int) -> str:
        function = self._family.rows[self._picks[k - 1]]
        return f"function {self._picks[k - 1]}: {getattr(function, '__name__', function)}"

    def encode(self) -> Sequence[Floats]:
        return list(np.array(self._picks, dtype=np.float64)[:, None])

    def cuts(self) -> Floats:
        family = self._family
        columns = np.arange(len(family.functions[0]) + 1 if family.is_matrix else 0, dtype=np.float64)
        return np.array(family.breaks) if family.breaks is not None else columns - 0.5


class FiniteSolver(Solver):
    """With M functions, a draw takes O(nM) time, and the solver O(nM) space."""

    def __init__(self, family: "Finite", X: Floats) -> None:
        from riskbounds.families.groups import equal_rows  # an exact cell needs no solver, and so no compiled code

        values = family.values(X, range(len(family.functions)))
        super().__init__(
            family, equal_rows((np.packbits(values, axis=0) if values.dtype == bool else values).T), len(family.lists)
        )
        self._finite, self._values = family, values[:, self.groups.members].astype(np.float64)

    def _totals(self, sums: Floats) -> Floats:
        return np.einsum("dg,fg->df", sums, self._values)  # unlike BLAS, in an order that threads do not change

    def _maxima(self, sums: Floats) -> Floats:
        totals = self._totals(sums)
        return np.column_stack([totals[:, members].max(axis=1) for members in self._finite.lists])

    def _maximizers(self, sums: Floats) -> Picks:
        totals = self._totals(sums[None])[0]
        return Picks(self._finite, [members[totals[members].argmax()] for members in self._finite.lists])


class Finite(Family):
    """Column j of a matrix gives the values at x = j, or on piece j of the line if there are ``breaks``.

    In place of functions and a loss, ``losses`` may give the loss of each function on each outcome.
    """

    name = "finite"
    given = True

    functions: Annotated[tuple[Any, ...], PlainValidator(_functions)] = ()
    loss: Annotated[Any, PlainValidator(_loss)] = "zero_one"
    losses: Annotated[tuple[Any, ...], PlainValidator(_matrix)] = ()
    breaks: tuple[Real, ...] | None = None
    members: Annotated[tuple[Annotated[tuple[Integer, ...], Field(min_length=1)], ...], Field(min_length=1)] | None = (
        None
    )
    exact_vc: bool = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.functions) == bool(self.losses) or (self.losses and self.loss != "zero_one"):
            raise Refused(["functions"], self.functions or None, "give either functions and a loss, or else losses")
        if self.is_matrix and self.loss == "zero_one" and any(x % 1 for row in self.functions for x in row):
            raise Refused(["loss"], self.loss, "takes classes, which are whole numbers; give loss='square' or another")
        if self.exact_vc and not (self.is_matrix and self.classifies and len(self.functions[0]) <= _MOST_COLUMNS):
            raise Refused(["exact_vc"], True, f"needs a matrix of 0 and 1 with at most {_MOST_COLUMNS} columns")
        if not all(0 <= member < len(self.rows) for members in self.lists for member in members):
            raise Refused(["members"], self.lists, f"must be positions from 0 to {len(self.rows) - 1}")
        if self.breaks is not None and (
            not self.is_matrix or len(self.breaks) != len(self.functions[0]) - 1 or (np.diff(self.breaks) <= 0).any()
        ):
            raise Refused(["breaks"], list(self.breaks), "must increase, and be one fewer than the matrix's columns")
        return self

    @property
    def rows(self) -> tuple[Any, ...]:
        """The functions, or their losses."""
        return self.functions or self.losses

    @property
    def classifies(self) -> bool:
        if self.loss != "zero_one" or not self.functions:
            return False
        return not self.is_matrix or {0, 1}.issuperset(chain.from_iterable(self.functions))

    @property
    def lists(self) -> list[list[int]]:
        return [list(members) for members in self.members or [range(len(self.rows))]]

    @property
    def nested(self) -> bool:
        models = [{self.rows[j] for j in members} for members in self.lists]
        return all(smaller <= larger for smaller, larger in pairwise(models))

    @property
    def is_matrix(self) -> bool:
        return bool(self.functions) and not callable(self.functions[0])

    def values(self, X: Floats, which: Sequence[int]) -> NDArray[np.bool_]:
        """A row for each of these functions, and a column for each point."""
        if self.is_matrix:
            matrix = b"".join([bytes(self.functions[j]) for j in which])
            return np.frombuffer(matrix, bool).reshape(len(which), -1).take(self._columns(X), axis=1)
        if not np.isin(rows := self.predictions(X, which), (0, 1)).all():
            j = which[int(np.isin(rows, (0, 1)).all(axis=1).argmin())]
            raise ValueError(f"function {j} must return 0 or 1 for each of the {len(X)} rows of X")
        return rows.astype(bool)

    def predictions(self, X: Floats, which: Sequence[int]) -> Any:
        """The same for functions with any values."""
        if self.losses:
            raise ValueError("a matrix of losses makes no predictions")
        if self.is_matrix:
            return np.array([self.functions[j] for j in which], dtype=object).take(self._columns(X), axis=1)
        rows = [np.asarray(self.functions[j](X.copy())) for j in which]
        for j, row in zip(which, rows, strict=True):
            if row.shape not in ((len(X),), (len(X), 1)) or row.dtype.kind not in "biufO":
                kind = "0 or 1" if self.classifies else "a number"
                raise ValueError(f"function {j} must return {kind} for each of the {len(X)} rows of X")
        return np.array(
            [as_given(row.ravel()) if row.itemsize < 8 and row.dtype.kind == "f" else row.ravel() for row in rows]
        )

    def at_points(self, predictions: Any, X: Floats) -> Any:
        if self.is_matrix and predictions.shape == (len(self.functions[0]),):
            return predictions[self._columns(X)]
        return predictions

    def given_values(self, X: Floats, k: int) -> NDArray[np.bool_]:
        return self.values(X, self.lists[k - 1])

    def points(self, X: ArrayLike) -> Floats:
        points = super().points(X)
        if self.is_matrix:
            self._columns(points)
        return points

    def space(self, points: int, levels: Sequence[int]) -> float:
        return 10.0 * points * len(self.rows)

    def models(self, distinct: int) -> int:
        return len(self.members or [0])

    def dimensions(self, models: int, features: int) -> Dimensions:
        """M functions shatter at most log₂ M points. Two that differ do shatter one."""
        if self.exact_vc:
            return Dimensions.of([vc_dimension(tuple(self.functions[j] for j in members)) for members in self.lists])
        counts = np.array([len({self.rows[j] for j in members}) for members in self.lists])
        return Dimensions.of(np.floor(np.log2(counts)), counts <= (3 if self.is_matrix else 1))

    def capacity(self, k: int, X: Floats) -> ModelCapacity:
        """Callables are seen only at the points X. Of real functions only the number is known."""
        if not self.classifies:
            count = len({self.rows[j] for j in self.lists[k - 1]})
            return ModelCapacity(size_between=(count if self.is_matrix or self.losses else 1, count))
        if not self.is_matrix:
            return ModelCapacity(list_functions=lambda: as_functions(self.given_values(X, k)), whole_domain=False)
        rows = tuple(self.functions[j] for j in self.lists[k - 1])
        return ModelCapacity((vc_dimension(rows) if self.exact_vc else 0, np.inf), list_functions=lambda: rows)

    @property
    def countable(self) -> bool:
        return True

    def log_sizes(self, models: int, features: int) -> Floats:
        return np.log([len({self.rows[j] for j in members}) for members in self.lists])

    def cuts(self) -> Floats:
        if self.breaks is None:
            raise Refused(["breaks"], None, "on a continuous law, say where each column of the matrix ends")
        return np.array(self.breaks)

    def decode(self, numbers: Sequence[Floats]) -> Picks:
        return Picks(self, [int(pick) for (pick,) in numbers])

    def _columns(self, X: Floats) -> Ints:
        if X.shape[1] != 1:
            raise ValueError(f"X has {X.shape[1]} features, but a matrix of functions takes 1")
        if self.breaks is not None:
            return np.searchsorted(self.breaks, X[:, 0])
        columns = len(self.functions[0])
        if stray := set(X[:, 0].tolist()).difference(range(columns)):
            raise ValueError(f"X holds {min(stray)}, but without breaks it must number columns, 0 to {columns - 1}")
        return X[:, 0].astype(np.int64)

    def _solver(self, X: Floats, models: int | None) -> FiniteSolver:
        if not self.classifies:
            raise ValueError(f"this needs functions with the values 0 and 1 under 0-1 loss, and {self} has others")
        return FiniteSolver(self, X)

    def __str__(self) -> str:
        names = [getattr(function, "__qualname__", function) for function in self.rows]
        loss = "losses" if self.losses else getattr(self.loss, "__name__", self.loss)
        digest = hashlib.sha256(repr((names, self.breaks, self.lists, *["exact"] * self.exact_vc)).encode())
        return f"finite({len(self.rows)} functions, {f'{loss}, ' * (loss != 'zero_one')}{digest.hexdigest()[:6]})"

    def _repr_html_(self) -> str | None:
        """A matrix shows its first rows and columns. With None, a notebook shows the text."""
        from riskbounds.support.display import COLUMNS_SHOWN, ROWS_SHOWN, as_html, left_out

        if not (self.is_matrix or self.losses):
            return None
        names = self._column_names()
        table = [["function", *names[:COLUMNS_SHOWN]]]
        for number, row in enumerate(self.rows[:ROWS_SHOWN]):
            table.append([str(number), *(f"{float(value):g}" for value in row[:COLUMNS_SHOWN])])
        if self.members:
            table[0].append("in the models")
            for number, line in enumerate(table[1:]):
                line.append(", ".join(str(k) for k, model in enumerate(self.members, start=1) if number in model))
        more_functions = left_out(len(self.rows) - ROWS_SHOWN, "function")
        more_columns = left_out(len(names) - COLUMNS_SHOWN, "column")
        return as_html(f"The family {self}", table, more_functions, more_columns)

    def _column_names(self) -> list[str]:
        """What each column of the matrix stands for."""
        columns = range(len(self.rows[0]))
        if self.losses:
            return [f"loss on outcome {j}" for j in columns]
        if self.breaks is not None:
            return [f"{low:g} < x ≤ {high:g}" for low, high in pairwise([-np.inf, *self.breaks, np.inf])]
        return [f"x = {j}" for j in columns]


class LossesByOutcome(Finite):
    """Real losses as functions of the outcome's number. With the label 0, the solver then takes sup Σ wᵢ lossᵢ."""

    def values(self, X: Floats, which: Sequence[int]) -> Any:
        return np.array([self.functions[j] for j in which], dtype=np.float64).take(self._columns(X), axis=1)

    def _solver(self, X: Floats, models: int | None) -> FiniteSolver:
        return FiniteSolver(self, X)


class Variable(Finite):
    """What stands in where no family is given: one function, whose loss is y."""

    functions: tuple[Any, ...] = (np.zeros_like,)
    loss: Any = "label"

    def cuts(self) -> Floats:
        return np.empty(0)

    def __str__(self) -> str:
        return "the variable y"
