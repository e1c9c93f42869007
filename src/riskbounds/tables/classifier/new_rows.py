"""A fitted encoding, adapted to the way in which new rows are written."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from riskbounds.support.arrays import Floats
from riskbounds.support.options import Refused
from riskbounds.tables.cells import as_cells, as_text, key
from riskbounds.tables.code_pages import may_be_same
from riskbounds.tables.columns import Category, Number
from riskbounds.tables.encoding import Encoding, Flaw, Frame, as_frame
from riskbounds.tables.layout import Layout
from riskbounds.tables.names import all_numbered, listed, quoted
from riskbounds.tables.notation import Survey, settle, survey
from riskbounds.tables.units import is_sign, same_unit


def encode_new(
    encoding: Encoding, frame: Frame, layout: Layout | None = None, unused: Collection[str] = ()
) -> tuple[Encoding, Floats, list[Flaw]]:
    """The encoding for these rows, their features and their problems. Only the ``unused`` columns may be unreadable."""
    encoding = for_file(encoding, frame, layout, unused)
    X, problems = encoding.apply(frame)
    for problem in problems:
        if problem.refusal:
            raise Refused(["columns"], problem.column, problem.refusal)
    return encoding, X, problems


def for_file(encoding: Encoding, frame: Frame, layout: Layout | None = None, unused: Collection[str] = ()) -> Encoding:
    """The same encoding for another file, which has its own decimal mark, order of day and month, and code page.

    Its notes are about that file. It looks at all the rows, so it is not for rows that are to be certified.
    """
    frame, layout, last = as_frame(frame, encoding.names), layout or Layout(), encoding.names[-1]
    if all_numbered(encoding.names) and last not in frame:  # the others may have moved up
        raise Refused(["columns"], last, f"the table lacks {last}; with no header, each column must stand where it did")
    actual = encoding.names_in(frame)
    own = {actual[column.name]: column for column in encoding.columns if isinstance(column, Number)}
    others = {name: survey(as_cells(column)) for name, column in frame.items() if name not in own}
    surveys = {name: Survey(one.kind, one.proven) for name, one in others.items()}  # these only give evidence
    for name, number in own.items():
        surveys[name] = survey(as_cells(frame[name]), number.missing, number.holds, number.unit or "", number.calendar)
    notations, notes, doubts = settle(surveys, layout, frame.index, {name: one.notation for name, one in own.items()})
    columns = []
    for column in encoding.columns:
        name = actual[column.name]
        changes: dict[str, Any] = {} if layout.missing is None else {"missing": tuple(layout.missing)}
        if layout.kinds.get(name, column.holds) != column.holds:
            raise Refused(["kinds"], name, f"is a {column.holds} in the model; fit again to change its kind")
        if isinstance(column, Category):
            changes["levels"], remarks = _levels(column, frame[name])
        elif column.name in unused:
            changes["lenient"], remarks = True, []
        elif name in doubts:
            raise Refused(["columns"], name, f"In {quoted(name)}, {doubts[name]}")
        elif surveys[name].month_doubt and _must_ask_about_months(column) and name not in layout.kinds:
            raise Refused(["columns"], name, f"In {quoted(name)}, {surveys[name].month_doubt}")
        else:
            changes |= {"notation": notations[name], "lenient": column.lenient or name in layout.kinds}
            changes["unit"], remarks = _unit(column, surveys[name].unit, frame[name])
        notes += [f"In {quoted(name)}, {remark}." for remark in remarks]
        columns.append(column.model_copy(update=changes))
    return encoding.model_copy(update={"columns": tuple(columns), "notes": tuple(notes)})


def _must_ask_about_months(column: Number) -> bool:
    """Whether it would read May-12 as a month, although training did not show that the column holds months."""
    return column.reads_months and column.kind != "month"


def _unit(column: Number, found: str, cells: pd.Series) -> tuple[str | None, list[str]]:
    """The unit to read the new cells in, and a remark if one of the two files has none. Nothing is converted."""
    if column.unit is None or same_unit(column.unit, found):
        return column.unit, []
    some = bool(as_text(as_cells(cells)).drop_null())
    if (column.unit and found) or (some and "%" in (column.unit, found)):  # 5 may mean 5% or 500%
        now, then = (f"in {quoted(unit)}" if unit else "in plain numbers" for unit in (found, column.unit))
        said = f"{quoted(column.name)} is {now}, but was {then} in training"
        raise Refused(["columns"], column.name, f"{said}; write its numbers in that unit")
    if found:
        remark = f"the numbers have a {quoted(found)} that they lacked in training"
        return (found, [remark]) if is_sign(found) else ("", [])
    remark = f"the numbers lack the {quoted(column.unit)} of training, and are taken as they stand"
    return "", [remark] * some


def _levels(column: Category, cells: pd.Series) -> tuple[tuple[str | None, ...], list[str]]:
    """The levels as the new file spells them, where the code page of either file was guessed wrongly."""
    if not (foreign := [level for level in column.levels if level and not level.isascii()]):
        return column.levels, []
    words = {key(word): word for word in as_text(as_cells(cells)).drop_null().unique().to_pylist()}
    known = {key(level) for level in column.levels if level}
    absent, spelt = [level for level in foreign if key(level) not in words], {}
    for word in (word for own, word in words.items() if own not in known and not word.isascii()):
        if len(same := [level for level in absent if may_be_same(level, word)]) == 1:
            spelt[same[0]] = word
    pairs = listed((f"{quoted(word)} is taken for {quoted(level)}" for level, word in spelt.items()), 3)
    levels = tuple(level and spelt.get(level, level) for level in column.levels)
    return levels, [f"{pairs}, the same bytes in another code page"] * bool(spelt)
