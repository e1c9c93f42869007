"""Dates and times as days since 1970, to the second. A time with a zone is taken in UTC."""

import math
import re
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskbounds.support.arrays import Floats, Ints
from riskbounds.tables import months
from riskbounds.tables.cells import NO_VALUE, Cells, as_text, each, is_dated, ticks_per_second
from riskbounds.tables.months import NUMBER_OF_MONTH, USUAL_FIRST_YEAR, full_year
from riskbounds.tables.numerals import choose

DAY = 86_400
_EPOCH = datetime(1970, 1, 1)
_FAR_YEAR = 2040
"""A year of two digits that would come after this one may as well belong to the century before."""
_WIDEST_SPAN = 80
"""Years that spread wider leave no clear gap at which a century could begin."""
_MARGIN = 10
"""New rows may be so many years earlier than all in training."""
_DATE = re.compile(
    r"(?!\d\.\d+\.\d\d?$|\d+\.\d\.\d\d?$)"  # 1.2.10 is a version
    r"(\d{4}|\d\d?|[a-z]{3,9})[-/. ]+(\d\d?|[a-z]{3,9})(?:[-/. ]|[.,] )(\d{4}|\d\d?)"
    r"(?:(?:t|,? )(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(?:z|utc|([-+])(\d\d):?(\d\d)?)?)?",
    re.ASCII,
)


class Calendar(NamedTuple):
    """How a column's shortened dates are completed."""

    first_year: int = USUAL_FIRST_YEAR
    """A year of two digits lies in the hundred years from this one."""
    reads_months: bool = True
    """Whether a month stands for its first day. If not, it is no date."""


USUAL = Calendar()


def days(cells: Cells, notation: str | None = None, calendar: Calendar = USUAL) -> Floats:
    """NaN for a cell that is no date. The notation, month_first or day_first, matters only for such as 01/02/2024.

    >>> days(pa.chunked_array([["1970-01-03", "02/01/1970", "1/31/70 6:00 PM", "4 Jan 1970"]]), "day_first").tolist()
    [2.0, 1.0, 30.75, 3.0]
    """
    if is_dated(cells):
        return _typed(cells)
    text = as_text(cells, NO_VALUE)
    if pc.all(
        pc.match_substring_regex(text, r"^[1-9]\d{3}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:\d\d)?)?$")
    ).as_py():
        for zone in (None, "UTC"):
            with suppress(pa.ArrowInvalid):
                return _typed(text.cast(pa.timestamp("us", zone)))
    return choose(*readings(text, calendar), {"month_first": 0, "day_first": 1}.get(notation or ""))


def readings(text: Cells, calendar: Calendar = USUAL) -> tuple[Floats, Floats]:
    """With the month first, and with the day first."""
    both = each(text, partial(_both, calendar=calendar)).reshape(-1, 2) / DAY
    return both[:, 0], both[:, 1]


def first_year(cells: Cells) -> int:
    """The first of the hundred years in which a column's years of two digits lie, in these rows and in new ones.

    It is the usual one, unless the column's dates belong to an earlier time.

    >>> first_year(pa.chunked_array([["May-70", "May-25"]])), first_year(pa.chunked_array([["May-55", "May-85"]]))
    (1969, 1945)
    """
    years = _years(cells, USUAL)
    is_short = years != _years(cells, Calendar(first_year=USUAL_FIRST_YEAR - 400))  # leap years repeat after 400
    if np.any(years[is_short] > _FAR_YEAR):
        years[is_short] = _without_break(years[is_short])
    if not len(years) or years.min() >= USUAL_FIRST_YEAR or np.ptp(years) > _WIDEST_SPAN:
        return USUAL_FIRST_YEAR
    return max(1, int(years.min()) - _MARGIN)


def as_months(values: Floats) -> Floats:
    """For each finite number of days, its month as the number YYYYMM.

    A cut midway between a month and one of the next year then falls at New Year, which gives the plainest rule.

    >>> as_months(np.array([-1, 45.5, np.nan])).tolist()
    [196912.0, 197002.0, nan]
    """
    numbers, known = values.copy(), np.isfinite(values)
    months_since_1970 = _as_dates(values[known]).astype("datetime64[M]").astype(np.int64)
    years_since_1970, months_since_january = np.divmod(months_since_1970, 12)
    numbers[known] = 100 * (1970 + years_since_1970) + months_since_january + 1
    return numbers


def _as_dates(values: Floats) -> NDArray[np.datetime64]:
    return np.floor(values).astype(np.int64).astype("datetime64[D]")


def _years(cells: Cells, calendar: Calendar) -> Ints:
    """Of the cells that are dates. The order of day and month does not matter to them."""
    values = days(cells, "day_first", calendar)
    return 1970 + _as_dates(values[~np.isnan(values)]).astype("datetime64[Y]").astype(np.int64)


def _without_break(years: Ints) -> Ints:
    """Those after the widest gap move back a century, so that 1969 to 1985 and 2055 to 2068 become 1955 to 1985.

    If none is a year of the present or the past, all move back.
    """
    if years.min() > _FAR_YEAR:
        return years - 100
    ordered = np.unique(years)
    gaps = np.diff(ordered, append=ordered[0] + 100)
    last_before_gap = ordered[gaps.argmax()]
    return np.where(years > last_before_gap, years - 100, years)


def _typed(cells: Cells) -> Floats:
    stamps = cells.cast(pa.timestamp("ms")) if pa.types.is_date(cells.type) else cells
    seconds = stamps.cast(pa.int64()).fill_null(0).to_numpy() // ticks_per_second(stamps)
    return np.where(stamps.is_valid().to_numpy(), seconds / DAY, np.nan)


def _month(word: str, calendar: Calendar) -> float:
    """The seconds from 1970 to the start of the month that a cell names, or NaN."""
    month = months.parse(word)
    if month is None or not calendar.reads_months:
        return math.nan
    start = datetime(full_year(month.year, calendar.first_year), month.month, 1)
    return (start - _EPOCH).total_seconds()


def _both(word: str, calendar: Calendar) -> tuple[float, float]:
    """The seconds since 1970 with the month first, and with the day first."""
    if not (found := _DATE.fullmatch(word.lower())):
        start = _month(word, calendar)
        return start, start
    a, b, c, hour, minute, second, half, sign, zone_hours, zone_minutes = found.groups("")
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour or 0)
    offset = (3600 * int(zone_hours or 0) + 60 * int(zone_minutes or 0)) * (-1 if sign == "-" else 1)

    def seconds(year: str, month: str, day: str) -> float:
        with suppress(ValueError):
            date = full_year(year, calendar.first_year), NUMBER_OF_MONTH.get(month) or int(month), int(day)
            moment = datetime(*date, hours, int(minute or 0), int(second or 0))
            return (moment - _EPOCH).total_seconds() - offset if len(year) > 1 else math.nan
        return math.nan

    if len(a) == 4 and a.isdigit():
        return (only := seconds(a, b, c)), only
    if a.isalpha() or b.isalpha():
        return (only := seconds(c, a, b) if a.isalpha() else seconds(c, b, a)), only
    return seconds(c, a, b), seconds(c, b, a)
