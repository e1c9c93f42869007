"""Keep text from running as a formula when a spreadsheet opens a CSV file."""

import re
from typing import TypeVar

_Cell = TypeVar("_Cell")
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-+=@＝＋－＠])")
_HARMLESS = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|inf)?")


def guarded(cell: _Cell) -> _Cell | str:
    """The cell, behind an apostrophe if it is text that starts like a formula. A number or a lone sign stays.

    >>> [guarded(cell) for cell in ("=1+1", "-1.5", -2, "a-b")]
    ["'=1+1", '-1.5', -2, 'a-b']
    """
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    """The text that ``guarded`` was given."""
    return cell[1:] if cell.startswith("'") and guarded(cell[1:]) == cell else cell
