"""The third step: columns become finite floats.

Every decision is made in ``learn``, from the rows that it is given. ``apply`` is then one fixed function of a row, so
rows that ``learn`` has not seen stay independent of it.
"""

from collections.abc import Collection, Iterable
from typing import Annotated, Any, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, model_validator

from riskbounds.support.arrays import Floats, Ints, as_labels
from riskbounds.support.options import Refused
from riskbounds.tables.cells import (
    MISSING,
    Cells,
    Flags,
    as_cells,
    as_text,
    declared_levels,
    distinct,
    formulas,
    is_numeric,
    key,
)
from riskbounds.tables.columns import Category, Number, Saved, by_share
from riskbounds.tables.layout import Layout
from riskbounds.tables.names import listed, match, numbered, quoted, told_apart
from riskbounds.tables.notation import is_much, settle, survey
from riskbounds.tables.screening import unfit_numbers, unfit_text

Frame: TypeAlias = pd.DataFrame | NDArray[Any]
_FAULTS = {
    "unreadable": "cannot be read, taken as missing",
    "marked": "taken as missing; if it is a value, set `missing`",
    "missing": "missing, taken as the median of training",
    "lowest": "missing, taken as lower than every number",
    "unseen": "rare or unseen in training, taken as one pooled category",
}


class Flaw(NamedTuple):
    """The cells of one column that have one fault."""

    column: str
    fault: str
    cells: int
    note: str
    refusal: str | None = None
    """For new rows, if so many cells cannot be read that the predictions would mean little."""


class NoUsableColumn(Refused):
    """Every column was dropped."""

    def __init__(self, dropped: dict[str, str]) -> None:
        reasons = listed((f"{quoted(name)} ({reason})" for name, reason in dropped.items()), 40)
        super().__init__(["features"], [], f"no column can be used: {reasons}")
        self.dropped = dropped


class Encoding(Saved):
    names: tuple[str, ...]
    """All the columns that ``learn`` was given, in order."""
    columns: Annotated[tuple[Annotated[Number | Category, Field(discriminator="kind")], ...], Field(min_length=1)]
    dropped: dict[str, str]
    """By column, the reason."""
    notes: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        if sorted([*self.kept, *self.dropped]) != sorted(set(self.names)) or len(set(self.names)) < len(self.names):
            raise ValueError("each name must occur once, and be either kept or dropped")
        return self

    @classmethod
    def learn(
        cls,
        frame: Frame,
        y: ArrayLike,
        layout: Layout | None = None,
        *,
        keep: Collection[str] = (),
        keep_numbers: bool = False,
        gaps: bool = True,
    ) -> Self:
        """``keep`` names columns of numbers or dates to use however they look, and a note says how they do.

        A column that cannot be used safely is dropped, whatever the options say of it.

        With ``keep_numbers``, no column of a numeric type is even looked at. Without ``gaps``, every column gives one
        feature, and a missing number is taken as the median.
        """
        frame, layout = as_frame(frame), layout or Layout()
        if frame.empty:
            raise Refused(["features"], [], "the table needs a row, and a column other than the target")
        labels, missing = as_labels(y, len(frame)), None if layout.missing is None else tuple(layout.missing)
        cells = {name: as_cells(column) for name, column in frame.items()}
        declared = {name: own for name, column in frame.items() if (own := declared_levels(column)) is not None}
        stated = dict.fromkeys(declared, "category") | layout.kinds
        surveys = {name: survey(own, missing, stated.get(name)) for name, own in cells.items()}
        notations, notes, doubts = settle(surveys, layout, frame.index, {})
        columns, dropped = [], {}
        column: Number | Category
        for name, own in cells.items():
            if reason := formulas(own, frame.index) or doubts.get(name):
                dropped[name] = reason
                continue
            if (kind := surveys[name].kind) == "category":
                levels = {level.strip().lower() for level in declared.get(name, ())}
                words = tuple(sorted(set(MISSING) - levels)) if missing is None and levels & set(MISSING) else missing
                column, reason, remarks = _category(name, own, labels, words, name in stated)
                if month_doubt := surveys[name].month_doubt:
                    reason = reason and month_doubt
                    remarks.append(f"{quoted(name)} is taken as categories, since {month_doubt}.")
            else:
                column = Number(
                    name=name,
                    kind=kind,
                    notation=notations[name],
                    unit=surveys[name].unit,
                    missing=missing,
                    lenient=name in stated,
                    first_year=surveys[name].calendar.first_year,
                    reads_months=surveys[name].calendar.reads_months,
                )
                column, reason, remarks = _number(column, own, gaps, keep_numbers and is_numeric(own))
                if reason in ("identifier", "constant") and (name in keep or name in stated):
                    reason, remarks = None, [*remarks, f"Kept {quoted(name)}, which would be dropped as: {reason}."]
            if reason == "empty" and name in layout.kinds and as_text(own).drop_null():
                reason = f"no cell is a {kind}"
            if reason:
                dropped[name] = reason
            else:
                columns.append(column)
                notes += remarks
        if not columns:
            raise NoUsableColumn(dropped)
        return cls(names=tuple(cells), columns=tuple(columns), dropped=dropped, notes=tuple(notes))

    @property
    def kept(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def sources(self) -> list[str]:
        """For each feature, the column that it comes from."""
        return [column.name for column in self.columns for _ in column.features]

    @property
    def features(self) -> list[str]:
        """For each feature, a name that says what its numbers are."""
        return [name for column in self.columns for name in column.features]

    @property
    def levels(self) -> list[str]:
        return [level for column in self.columns for level in getattr(column, "levels", ()) if level]

    def apply(self, frame: Frame) -> tuple[Floats, list[Flaw]]:
        """The features, shaped (rows, features), and the cells that got a stand-in or may have been misread.

        The columns of a frame are found by name, and those of an array by position.
        """
        numeric = isinstance(frame, np.ndarray) and frame.dtype.kind in "biuf" and frame.shape[1:] == (len(self.names),)
        plain = all(isinstance(one, Number) and one.kind == "number" and not one.gaps for one in self.columns)
        if numeric and plain and not self.dropped and np.isfinite(frame).all():
            return np.asarray(frame, dtype=np.float64), []
        frame, problems, j = as_frame(frame, self.names), [], 0
        pa.default_memory_pool().release_unused()  # or NumPy could not reuse what the learning rows took
        actual, X = self.names_in(frame), np.empty((len(frame), len(self.features)))
        for column in self.columns:
            features, faults = column.encode(cells := as_cells(frame[actual[column.name]]))
            for feature in features:
                X[:, j], j = feature, j + 1
            problems += [
                _problem(column, fault, where, cells, frame.index) for fault, where in faults.items() if where.any()
            ]
        return X, problems

    def tolerating(self, problems: Iterable[Flaw]) -> Self:
        """Text that was common among a column's numbers in training is no reason to refuse new rows."""
        names = {problem.column for problem in problems if problem.refusal}
        columns = (one.model_copy(update={"lenient": True}) if one.name in names else one for one in self.columns)
        return self.model_copy(update={"columns": tuple(columns)})

    def reranked(self, X: Floats, y: Ints, rows: NDArray[np.bool_]) -> Floats:
        """Encoded rows, with the categories ranked by the labels of some of them alone."""
        categories = [column for column in self.columns if isinstance(column, Category)]
        X, sources = X.copy() if categories else X, self.sources
        for column in categories:
            level = X[:, (j := sources.index(column.name))].astype(np.int64)
            X[:, j] = by_share(level[rows], y[rows], len(column.levels)).argsort()[level]
        return X

    def names_in(self, frame: pd.DataFrame) -> dict[str, str]:
        actual = match(self.kept, list(frame.columns))
        if absent := [name for name in self.kept if name not in actual]:
            has = listed(map(quoted, frame.columns), 40)
            raise Refused(["columns"], absent, f"the table lacks {listed(map(quoted, absent), 40)}; it has {has}")
        return actual


def as_frame(given: Frame, names: tuple[str, ...] | None = None) -> pd.DataFrame:
    if isinstance(given, pd.DataFrame):
        return given.set_axis(told_apart(map(str, given.columns)), axis=1)
    array = np.asarray(given)
    if array.ndim != 2 or (names and array.shape[1] != len(names)):
        raise Refused(["X", "shape"], array.shape, f"must be (rows, {len(names) if names else 'columns'})")
    return pd.DataFrame(array, columns=names or numbered(array.shape[1]), copy=False)


def reasons_on_all_rows(dropped: dict[str, str], frame: Frame, layout: Layout | None) -> dict[str, str]:
    """Why columns were dropped, in words that are true of the whole table, of which ``learn`` saw only a part."""
    missing = MISSING if layout is None or layout.missing is None else layout.missing
    table, reasons = as_frame(frame), dict(dropped)
    for name in dropped:
        if dropped[name] not in ("empty", "constant"):
            continue
        words, _ = distinct(as_text(as_cells(table[name]), missing))
        if len(set(map(key, words))) > 1:
            reasons[name] = "nearly the same in every row; the few that differ are all held out"
    return reasons


def _problem(column: Number | Category, fault: str, where: Flags, cells: Cells, index: pd.Index) -> Flaw:
    first, count = int(where.argmax()), int(where.sum())
    value, more = quoted(cells[first] if cells[first].is_valid else ""), f" and {count - 1:,} more" * (count > 1)
    said = f"In {quoted(column.name)}, {value} in {index.name or 'row'} {index[first]}{more}"
    if isinstance(column, Number) and fault == "unreadable" and not column.lenient and is_much(count, len(where)):
        note = f"{said} are no {column.holds}s, and are taken as missing; to tell them apart, set `kinds` to category."
        way = f"set `missing` to such words, or `kinds` to {column.holds} to take all as missing"
        refusal = f"{said} are no {column.holds}s, which is too many to pass over; {way}"
        return Flaw(column.name, fault, count, note, refusal)
    return Flaw(column.name, fault, count, f"{said}: {_FAULTS[fault]}.")


def _number(column: Number, cells: Cells, gaps: bool, trusted: bool) -> tuple[Number, str | None, list[str]]:
    """The column, the reason to drop it, and notes."""
    column, notes = column.fitted(values := column.values(cells), gaps), []
    if max(-column.low, column.high) >= 2**53 and not pa.types.is_floating(cells.type):
        read = np.isfinite(values)
        if len(np.unique(values[read])) < len(as_text(cells).filter(read).unique()):
            notes = [f"{quoted(column.name)} has distinct values that are equal as 64-bit floats; subtract an offset."]
    return column, None if trusted else unfit_numbers(column.name, values, column.holds == "date"), notes


def _category(
    name: str, cells: Cells, y: Ints, missing: tuple[str, ...] | None, trusted: bool
) -> tuple[Any, str | None, list[str]]:
    text = as_text(cells, MISSING if missing is None else missing)
    if not trusted and (reason := unfit_text(text)):
        return None, reason, []
    column, notes = Category.learn(name, text, y, missing)
    few = len(column.levels) - 1 + column.pooled < 2
    return column, ("no value is common" if column.pooled else "constant") if few else None, notes
