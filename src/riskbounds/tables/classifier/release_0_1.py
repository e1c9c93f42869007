"""A model that release 0.1 saved predicts as it did. Where that release misread a column, it says so."""

from collections.abc import Iterator

import pandas as pd
import pyarrow.compute as pc

from riskbounds.tables.cells import FORMULA, MISSING, NEWER_ERRORS, as_cells, as_text, declared_levels, flags, is_text
from riskbounds.tables.columns import Category, Number
from riskbounds.tables.encoding import Encoding, Flaw
from riskbounds.tables.grid import SECOND_HEADER
from riskbounds.tables.names import listed, match, quoted
from riskbounds.tables.notation import is_much, survey
from riskbounds.tables.numerals import BOUND, DURATION
from riskbounds.tables.text import GUESSED

_MISSING = (*(word for word in MISSING if word not in NEWER_ERRORS), FORMULA)


def as_it_read(frame: pd.DataFrame, encoding: Encoding) -> tuple[pd.DataFrame, Encoding]:
    """Bounds and durations among numbers are blank, and Excel's newer errors are categories."""
    frame, columns = frame.copy(deep=False), list[Number | Category]()
    actual = match(encoding.kept, list(frame.columns))
    for column in encoding.columns:
        if isinstance(column, Category):
            columns.append(column.model_copy(update={"missing": _MISSING}))
            continue
        columns.append(column.model_copy(update={"lenient": True}))
        if column.name in actual and is_text(cells := as_cells(own := frame[actual[column.name]])):
            newer = flags(pc.match_substring_regex(as_text(cells), f"{BOUND}|{DURATION}"))
            frame[own.name] = own.astype("str").mask(newer, "")
    return frame, encoding.model_copy(update={"columns": tuple(columns)})


def has_second_header(notes: list[str]) -> bool:
    return any(SECOND_HEADER in note for note in notes)


def misreadings(frame: pd.DataFrame, encoding: Encoding, notes: list[str], problems: list[Flaw]) -> list[str]:
    """A warning for each sign in this file that the model was fitted to something else than its table held."""
    found = [f"took {what}" for what in _columns(frame, encoding)]
    for one in problems:
        if one.fault == "unreadable" and is_much(one.cells, len(frame)):
            found.append(f"took the text in {quoted(one.column)} for missing values")
    if has_second_header(notes):
        found.append("took a second header for a row")
    if any(GUESSED in note for note in notes) and (words := [one for one in encoding.levels if not one.isascii()]):
        found.append(f"guessed an encoding too, and may have misspelt {listed(map(quoted, words))}")
    return [f"Warning: release 0.1, which saved this model, {what}. If that is wrong, fit again." for what in found]


def _columns(frame: pd.DataFrame, encoding: Encoding) -> Iterator[str]:
    columns = {column.name: column for column in encoding.columns}
    for name, actual in match(encoding.names, list(frame.columns)).items():
        cells, column, shown = as_cells(frame[actual]), columns.get(name), quoted(name)
        if isinstance(column, Number) and declared_levels(frame[actual]) is not None:
            yield f"the declared categories of {shown} for numbers"
        if not is_text(cells):
            continue
        words = pc.ascii_lower(as_text(cells, ()).fill_null("").unique())
        if FORMULA in words.filter(pc.starts_with(words, "(")).to_pylist():
            yield f"the formulas in {shown}, which have no stored value, for missing values"
        if pc.any(pc.match_substring_regex(words, f"{BOUND}|{DURATION}")).as_py():
            if isinstance(column, Number):
                yield f"the bounds or durations in {shown} for missing values"
            elif column is None and survey(cells).kind == "number":
                yield f"the bounds or durations in {shown} for text, and dropped them"
        if isinstance(column, Category):
            if any(str(level).lower() in NEWER_ERRORS for level in column.levels):
                yield f"Excel's errors in {shown} for categories"
            if len(merged := sorted(set(words.to_pylist()) & {"", *_MISSING[:-1]})) > 1:
                yield f"{' and '.join(map(quoted, merged))} in {shown} for one missing value, which `missing` can part"
