"""The names of columns and sheets, and the wording of short lists."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from riskbounds.support.options import Refused, choices
from riskbounds.tables.code_pages import may_be_same

ROW_NAMES = "row names"


def fold(name: str) -> str:
    """What is left of a name without its case, its spacing and the way in which its accents are stored."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold())


def numbered(count: int) -> list[str]:
    return [f"column {place}" for place in range(1, count + 1)]


def all_numbered(names: Sequence[str]) -> bool:
    """Whether these are the names of a file without a header."""
    return bool(names) and all(re.fullmatch(r"column \d+", name) for name in names)


def tidy(given: Sequence[str]) -> list[str]:
    """Names on one line, none empty, and no two alike.

    >>> tidy(["a", " b\\nc", "", "a"])
    ['a', 'b c', 'column 3', 'a (2)']
    """
    cells = (" ".join(unicodedata.normalize("NFC", cell).split()) for cell in given)
    return told_apart(cell or default for cell, default in zip(cells, numbered(len(given)), strict=True))


def told_apart(given: Iterable[str]) -> list[str]:
    """A name that has occurred before gets a number."""
    names: dict[str, None] = {}
    for stem in given:
        name, copy = stem, 1
        while name in names:
            name = f"{stem} ({(copy := copy + 1)})"
        names[name] = None
    return list(names)


def match(wanted: Iterable[str], names: Sequence[str]) -> dict[str, str]:
    """For each wanted name that is there, the same name, or else the only other one that may be meant.

    That one folds to the same, or is the same in another code page.
    """
    wanted, exact = list(wanted), set(names)
    alike: dict[str, list[str]] = {}
    for name in exact.difference(wanted):
        alike.setdefault(fold(name), []).append(name)
    foreign = [name for name in exact.difference(wanted) if not name.isascii()]
    found = {
        name: [name] if name in exact else alike.get(fold(name)) or [one for one in foreign if may_be_same(name, one)]
        for name in wanted
    }
    return {name: own[0] for name, own in found.items() if len(own) == 1}


def find(wanted: str | int, names: Sequence[str], key: str, what: str = "column") -> str:
    """The one that is meant by a name, or else by a position from 1."""
    if isinstance(wanted, str) and (found := match([wanted], names)):
        if f"{found[wanted]} (2)" in names and what == "column":
            raise Refused([key], wanted, "several columns have this name; give a position from 1")
        return found[wanted]
    if not is_position(wanted):
        raise Refused([key], wanted, f"no such {what}; {choices(wanted, names)}")
    if not 1 <= int(wanted) <= len(names):
        raise Refused([key], wanted, f"no such {what}; a position is from 1 to {len(names)}")
    return names[int(wanted) - 1]


def is_position(wanted: str | int) -> bool:
    return not isinstance(wanted, str) or bool(re.fullmatch(r"\d{1,9}", wanted))


def listed(items: Iterable[object], most: int = 8) -> str:
    words = list(map(str, items))
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")


def places(unit: str, numbers: Sequence[object]) -> str:
    """Such as ``line 3`` or ``rows 1, 2``."""
    return f"{unit}{'s' * (len(numbers) > 1)} {listed(numbers)}"


def quoted(cell: object) -> str:
    text = str(cell)
    return repr(text if len(text) <= 40 else text[:39] + "…")
