"""Whether a column holds numbers or dates, and how its file writes those that can be read in two ways."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from riskbounds.support.arrays import Floats, Ints
from riskbounds.tables import dates, months, numerals
from riskbounds.tables.cells import NO_VALUE, Cells, as_text, flags, is_dated, is_numeric
from riskbounds.tables.dates import Calendar
from riskbounds.tables.layout import Layout
from riskbounds.tables.names import listed, quoted
from riskbounds.tables.units import CURRENCIES, count_units, is_sign, same_unit

Notation = Literal["point", "comma", "month_first", "day_first"]
_WAYS: dict[str, tuple[Notation, ...]] = {"number": ("point", "comma"), "date": ("month_first", "day_first")}
_SAMPLE, _FEW = 2000, 20
_WORDS = {
    "point": "the decimal mark is a point",
    "comma": "the decimal mark is a comma",
    "month_first": "dates have the month first",
    "day_first": "dates have the day first",
}
_DOUBTS = {
    "date": "can have the day or the month first; set `day_first: true` or `day_first: false`",
    "number": "can have decimals or thousands; set `decimal: point` or `decimal: comma`",
}
_NUMBER_REMARKS = {
    numerals.BOUND: "a bound such as <5 or 4+ counts as just beyond its number",
    numerals.DURATION: "hours, minutes and seconds are taken as seconds",
}


class Survey(NamedTuple):
    """What a sample of a column's cells shows."""

    kind: Literal["number", "truth", "date", "month", "category"]
    proven: frozenset[Notation] = frozenset()
    """The notations that some cell can only be in."""
    doubt: tuple[int, str] | None = None
    """The place and text of a cell that can be read in two ways."""
    remarks: Sequence[str] = ()
    unit: str = ""
    """The sign or unit of its numbers."""
    calendar: Calendar = dates.USUAL
    """How its shortened dates are completed."""
    month_doubt: str | None = None
    """If its months may be something else, what that is and how to settle it."""


class _Sample(NamedTuple):
    """Some of a column's cells that are not missing."""

    text: Cells
    rows: Ints
    """Their places in the column."""


def is_much(count: int, cells: int) -> bool:
    """Whether so many cells that cannot be read are more than slips of the pen."""
    return count > max(2, cells / 100)


def survey(
    cells: Cells,
    missing: Sequence[str] | None = None,
    stated: str | None = None,
    usual: str = "",
    calendar: Calendar | None = None,
) -> Survey:
    """Unless the kind is stated, numbers or dates make it if they are most cells, or most of many different ones.

    The ``usual`` unit is taken if any cell has it. Without a ``calendar``, the cells decide on one.
    """
    if stated == "category":
        return Survey("category")
    if is_numeric(cells) and stated != "date":
        return Survey("truth" if cells.type == pa.bool_() else "number")
    if is_dated(cells) and stated != "number":
        return Survey("date", calendar=calendar or Calendar(dates.first_year(cells)))
    sample = _sample(as_text(cells, NO_VALUE if missing is None else missing))
    as_numbers = partial(_as_numbers, sample, usual, stated=bool(stated))
    as_dates = partial(_as_dates, sample, calendar, stated=bool(stated))
    if stated:
        attempts = [as_numbers if stated == "number" else as_dates]
    elif _begins_with_months(sample.text):  # 03.2019 and 1939 May would pass for numbers
        attempts = [as_dates, as_numbers]
    else:
        attempts = [as_numbers, as_dates]
    for attempt in attempts:
        result = attempt()
        if result is not None:
            return result
    return Survey("category")


def _sample(text: Cells) -> _Sample:
    rows = np.flatnonzero(flags(text.is_valid()))
    rows = rows[:: 1 + len(rows) // _SAMPLE]
    return _Sample(text.take(rows), rows)


def _begins_with_months(text: Cells) -> bool:
    words = text[:_FEW].to_pylist()
    return 2 * sum(months.parse(word) is not None for word in words) > len(words)


def _as_numbers(sample: _Sample, usual_unit: str, stated: bool) -> Survey | None:
    """None if too few of the cells are numbers."""
    unit = _unit(count_units(sample.text.to_pylist()), usual_unit, stated)
    result, values = _compare("number", sample, numerals.readings(sample.text, unit), stated)
    if result is None or result.kind == "category":
        return result
    if values and set(map(str.lower, values)) <= set(numerals.TRUTHS):
        return Survey("truth")
    remarks = [remark for form, remark in _NUMBER_REMARKS.items() if any(map(re.compile(form).search, values))]
    if unit and unit not in CURRENCIES + "%":
        remarks.append(f"the numbers are in {quoted(unit)}")
    return result._replace(remarks=remarks, unit=unit)


def _as_dates(sample: _Sample, calendar: Calendar | None, stated: bool) -> Survey | None:
    """None if too few of the cells are dates. Months that may be something else make categories, unless stated."""
    words = sample.text.to_pylist()
    month_cells = [word for word in words if months.parse(word)]
    reads_months = stated or not months.are_lookalikes(month_cells, words)
    if not reads_months:
        month_cells = []
    ambiguity = months.ambiguity(list(dict.fromkeys(month_cells)))
    month_doubt = ambiguity and f"{ambiguity}; if these are months, set `kinds` to date"
    if month_doubt and not stated:
        if 2 * len(month_cells) > len(words):
            return Survey("category", month_doubt=month_doubt)
        reads_months = False

    if calendar is None:
        calendar = Calendar(dates.first_year(sample.text), reads_months)
    result, values = _compare("date", sample, dates.readings(sample.text, calendar), stated)
    if result is None or result.kind == "category":
        return result
    if values and set(values) <= set(month_cells):
        result = result._replace(kind="month")
    if not all(re.search(r"\d{4}", value) for value in values):
        years = f"from {calendar.first_year} to {calendar.first_year + 99}"
        result = result._replace(remarks=[f"years of two digits are taken to lie {years}"])
    return result._replace(calendar=calendar, month_doubt=month_doubt)


def _compare(
    kind: Literal["number", "date"], sample: _Sample, readings: tuple[Floats, Floats], stated: bool
) -> tuple[Survey | None, list[str]]:
    """What the readings in a kind's two notations show, if enough cells have one, and the different cells that do."""
    first, second = readings
    read = ~np.isnan(np.fmax(first, second))
    values = sample.text.filter(read).unique().to_pylist()
    words = sample.text.filter(~read).unique().to_pylist()
    if not stated and 2 * read.sum() <= len(read) and len(values) <= max(10, len(words)):
        return None, values
    if not stated and len(values) + len(words) <= _FEW and is_much(2 * (~read).sum(), len(read)):
        return Survey("category", remarks=["words stand among a few other values, so all are categories"]), values
    proven = (way for way, other in zip(_WAYS[kind], (second, first), strict=True) if np.isnan(other[read]).any())
    doubts = [(int(sample.rows[i]), sample.text[i].as_py()) for i in np.flatnonzero(np.abs(first - second) > 0)]
    doubt = max(doubts, key=lambda place_and_text: "," in place_and_text[1], default=None)
    return Survey(kind, frozenset(proven), doubt), values


def _unit(counts: Counter[str], usual: str, stated: bool) -> str:
    """The unit that all numbers have but for slips, or else the commonest sign. Stated numbers take the commonest."""
    ranked = [unit for unit, _ in counts.most_common()]
    if same := [unit for unit in ranked if usual and same_unit(unit, usual)]:
        return same[0]
    others = counts.total() - max(counts.values(), default=0)
    if ranked and ranked[0] and (stated or not (is_much(others, counts.total()) or 2 * others >= counts.total())):
        return ranked[0]
    return next(filter(is_sign, ranked), "")


def settle(
    surveys: Mapping[str, Survey], layout: Layout, index: pd.Index, before: Mapping[str, Notation | None]
) -> tuple[dict[str, Notation | None], list[str], dict[str, str]]:
    """Each column's notation, notes on those that mattered, and by column the doubts that remain.

    The layout decides, or else the column's own cells, or else those of the other columns, or else custom.
    ``before`` is what the training file had.
    """
    stated = {layout.decimal, None if layout.day_first is None else _WAYS["date"][layout.day_first]}
    anywhere = frozenset().union(*(found.proven for found in surveys.values()))
    notations: dict[str, Notation | None] = {}
    told: dict[str, list[str]] = {}
    doubts: dict[str, str] = {}
    for name, found in surveys.items():
        ways = _WAYS.get(found.kind, ())
        shown = next(
            filter(None, ([way for way in ways if way in own] for own in (stated, found.proven, anywhere))), []
        )
        notation, why = shown[0] if len(shown) == 1 else None, ""
        if found.doubt and not shown:
            notation, why = _custom(found.kind, found.doubt[1], layout, before.get(name))
        notations[name] = notation
        if found.doubt and not notation:
            cell = f"{quoted(found.doubt[1])} in {index.name or 'row'} {index[found.doubt[0]]}"
            doubts[name] = f"{cell} {_DOUBTS[found.kind]}"
            continue
        marked = found.doubt and (notation != "point" or "," in found.doubt[1])
        if notation and (marked or found.proven - {"point"}):
            told.setdefault(_WORDS[notation] + why, []).append(quoted(name))
        for remark in found.remarks:
            told.setdefault(remark, []).append(quoted(name))
    return notations, [f"In {listed(names)}, {words}." for words, names in told.items()], doubts


def _custom(kind: str, cell: str, layout: Layout, before: Notation | None) -> tuple[Notation | None, str]:
    """The notation of a cell about which its file says nothing, if one is safe to assume, and the reason."""
    if kind == "date":
        return before, ", as in training; if not, set `day_first`"
    if before and layout.separator is None:
        return before, ", as in training; if not, set `decimal`"
    if layout.separator == "," or ("," not in cell and layout.separator != ";" and before != "comma"):
        return "point", ", as is usual; if not, set `decimal: comma`"
    return None, ""
