"""Months as people write them, such as May-95, 1939, May and 2019-03, and what else such text may mean."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from riskbounds.tables.names import quoted

USUAL_FIRST_YEAR = 1969
"""A year of two digits lies in the hundred years from this one, as in POSIX."""
_NAMES = "january,february,march,april,may,june,july,august,september,october,november,december"
NUMBER_OF_MONTH = {name[:length]: month for month, name in enumerate(_NAMES.split(","), 1) for length in (3, 4, 9)}

_NAME = rf"(?P<month>{'|'.join(NUMBER_OF_MONTH)})\.?"
_NUMBER = r"(?P<month>0?[1-9]|1[0-2])"
_PADDED_NUMBER = r"(?P<month>0[1-9]|1[0-2])"
_QUARTER = r"q(?P<quarter>[1-4])"
_YEAR = r"(?P<year>1[5-9]\d\d|2[01]\d\d)"
_SHORT_YEAR = r"['’]?(?P<year>\d\d)"
_GAP = r"[-–/_., ]{0,3}"
_FORMS = [
    re.compile(form, re.ASCII)
    for form in (
        _NAME + _GAP + _YEAR,  # May 1995
        _NAME + _GAP + _SHORT_YEAR,  # May-95
        _YEAR + _GAP + _NAME,  # 1939, May
        r"(?P<year>\d\d?)" + _GAP + _NAME,  # 95-May, and 5-May, which a spreadsheet makes of May-05
        _YEAR + r"(?:[-–/_]|[- ]?m)" + _NUMBER,  # 2019-03, 2019M3
        _YEAR + r"[. ]" + _PADDED_NUMBER,  # 2019.03, but not 2019.1, which may be October
        _NUMBER + r"[-–/_. ]" + _YEAR,  # 03/2019
        _PADDED_NUMBER + r"[-/]" + _SHORT_YEAR,  # 03/95
        _YEAR + _GAP + _QUARTER,  # 2019Q1
        _QUARTER + _GAP + _YEAR,  # Q1 2019
    )
]
_PLAIN_NUMERALS = re.compile(r"[1-9]\d*[. ]\d+|1\d[-/]\d\d")
_MAY_BE_DAY = re.compile(r"[^\d'’]*(?:\d\d[-/])?(0?[1-9]|[12]\d|3[01])\D*")
_SEASON = re.compile(r"\d\d(\d\d)[-–/](\d\d)")
_SHORTEST_MONTH, _USUAL_MONTH = 28, 30
_NEGLIGIBLE_CHANCE = 0.001


class Month(NamedTuple):
    year: str
    """Its digits, as they are written."""
    month: int


def parse(word: str) -> Month | None:
    """The month that a cell names, or the first month of its quarter.

    >>> parse("Sept. '95"), parse("2019-Q2"), parse("2019-13")
    (Month(year='95', month=9), Month(year='2019', month=4), None)
    """
    word = " ".join(word.lower().split())
    for form in _FORMS:
        match = form.fullmatch(word)
        if match is None:
            continue
        if "quarter" in form.groupindex:
            return Month(match["year"], 3 * int(match["quarter"]) - 2)
        return Month(match["year"], NUMBER_OF_MONTH.get(match["month"]) or int(match["month"]))
    return None


def full_year(digits: str, first_year: int) -> int:
    """A year of four digits as it stands, and a shorter one within the hundred years from ``first_year``.

    >>> full_year("68", 1969), full_year("69", 1969), full_year("68", 1930)
    (2068, 1969, 1968)
    """
    if len(digits) == 4:
        return int(digits)
    return first_year + (int(digits) - first_year) % 100


def are_lookalikes(month_cells: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether those of a column's cells that can be read as months only happen to look so.

    That is so for 1.2019 and 10/40 if no cell has a leading zero, and where many cells of the same shape are no months.

    >>> are_lookalikes(["2019-11", "2019-12"], ["2019-11", "2019-12", "2019-13", "2019-14", "2019-15"])
    True
    """
    if not month_cells:
        return False
    if all(map(_PLAIN_NUMERALS.fullmatch, month_cells)):
        return True
    shapes = set(map(_shape, set(month_cells)))
    others = sum(_shape(cell) in shapes for cell in cells) - len(month_cells)
    return others > max(2, len(month_cells) / 10)


def _shape(word: str) -> str:
    """With a for each run of letters, and 0 for each run of digits."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d_]+", "a", word))


def ambiguity(words: Sequence[str]) -> str | None:
    """What else the different months of a column may be, unless one of them rules that out.

    >>> ambiguity(["May-12", "Jun-03"]), ambiguity(["May-12", "Jun-95"])
    ("'May-12' can be a month of a year, or a day with no year", None)
    """
    if not words:
        return None
    if all(map(_may_be_season, words)):
        return f"{quoted(words[0])} can be a month, or two successive years"
    if all(map(_MAY_BE_DAY.fullmatch, words)) and not _are_too_close_for_days(words):
        return f"{quoted(words[0])} can be a month of a year, or a day with no year"
    return None


def _may_be_season(word: str) -> bool:
    """Whether it can be a school or tax year, as 2011-12 can."""
    match = _SEASON.fullmatch(word)
    return match is not None and int(match[2]) == int(match[1]) + 1


def _are_too_close_for_days(words: Sequence[str]) -> bool:
    """Whether different cells such as May-15, which is how spreadsheets show months, keep to a run of few numbers.

    Days spread over the month. The chance that n of them fall in any run that holds a share p of it is at most
    n p^(n − 1). Fixed days, such as the 1st and the 15th, do not spread, but they do not fill their run either.
    """
    if not all(word[0].isalpha() for word in words):
        return False
    numbers = {int(re.sub(r"\D", "", word)) for word in words}
    run = max(numbers) - min(numbers) + 1
    if run >= _SHORTEST_MONTH or 2 * len(numbers) <= run:
        return False
    chance = len(words) * (run / _USUAL_MONTH) ** (len(words) - 1)
    return chance < _NEGLIGIBLE_CHANCE
