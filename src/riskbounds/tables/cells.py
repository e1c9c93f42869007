"""A column of any type as Arrow cells, and which of them are missing or say the same."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskbounds.support.options import Refused
from riskbounds.tables.names import quoted

Cells: TypeAlias = pa.ChunkedArray
"""Of text, numbers, truth values, dates or timestamps."""
Flags = NDArray[np.bool_]

NEWER_ERRORS = ["#spill!", "#calc!", "#field!", "#blocked!", "#connect!", "#busy!", "#unknown!", "#getting_data"]
MISSING = ["?", "na", "n/a", "n.a.", "nan", "nat", "null", "<na>", "\\n"]
MISSING += ["#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", *NEWER_ERRORS]
DASHES = ["-", "--", "---", "–", "—", "."]
NO_VALUE = ["", *MISSING, *DASHES, "none", "nil", "missing", "unknown"]
"""In place of a number or a date these are missing too. Elsewhere they may be the names of categories."""
FORMULA = "(formula with no value)"

_PADDING = " \t\r\n\0\N{NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\N{IDEOGRAPHIC SPACE}\N{BYTE ORDER MARK}"
_PUNCTUATION = str.maketrans("‘’“”–—−", "''\"\"---")


def as_cells(column: pd.Series) -> Cells:
    """A duration becomes its seconds, and a type that means nothing here becomes its text."""
    with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
        cells = pa.array(column, from_pandas=True)
        cells = cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        if pa.types.is_duration(cells.type):
            return pc.divide(cells.cast(pa.int64()).cast(pa.float64(), safe=False), ticks_per_second(cells))
        if is_text(cells) or is_numeric(cells) or is_dated(cells):
            return cells
    return pa.chunked_array(
        [[None if gone else spell(cell) for cell, gone in zip(column, column.isna(), strict=True)]], pa.string()
    )


def declared_levels(column: pd.Series) -> list[str] | None:
    """Of a category of pandas, or a dictionary of Arrow."""
    if isinstance(column.dtype, pd.CategoricalDtype) or str(column.dtype).startswith("dictionary"):
        return list(map(str, column.dropna().unique()))
    return None


def formulas(cells: Cells, index: pd.Index) -> str | None:
    """What to say if some cells are formulas that were never calculated."""
    if is_text(cells) and (found := flags(pc.equal(cells, FORMULA))).any():
        where = f"formulas with no stored value, as in row {index[found.argmax()]}"
        return f"{where}; open the workbook in a spreadsheet program and save it"
    return None


def refuse_formulas(frame: pd.DataFrame) -> None:
    for name, column in frame.items():
        if said := formulas(as_cells(column), frame.index):
            raise Refused(["columns"], name, f"{quoted(name)} has {said}")


def only_rows(frame: pd.DataFrame, keep: Flags) -> pd.DataFrame:
    """Slices of Arrow columns share their memory, which a selection of rows does not."""
    runs = np.flatnonzero(np.diff(keep, prepend=False, append=False)).reshape(-1, 2)
    return pd.concat([frame.iloc[start:end] for start, end in runs]) if 0 < len(runs) <= 100 else frame[keep]


def spell(value: object) -> str:
    """A typed value as valid text. A number never has exactly three decimals, which could be taken for thousands."""
    if isinstance(value, float | Decimal):
        return re.sub(r"(\.\d{3})$", r"\g<1>0", str(value))
    return str(Decimal(value) if type(value) is int else value).encode(errors="backslashreplace").decode()


def is_text(cells: Cells) -> bool:
    return cells.type in (pa.string(), pa.large_string())


def is_numeric(cells: Cells) -> bool:
    return pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type) or cells.type == pa.bool_()


def is_dated(cells: Cells) -> bool:
    return pa.types.is_date(cells.type) or pa.types.is_timestamp(cells.type)


def ticks_per_second(cells: Cells) -> int:
    return 1000 ** ["s", "ms", "us", "ns"].index(cells.type.unit)


def trim(text: Cells) -> Cells:
    return pc.utf8_trim(text, _PADDING)


def as_text(cells: Cells, missing: Sequence[str] = MISSING) -> Cells:
    """Without padding, and null where missing."""
    if cells.type == pa.bool_():
        return pc.if_else(cells, "True", "False")
    text = trim(cells if is_text(cells) else cells.cast(pa.string()))
    absent = pc.is_in(pc.ascii_lower(text), pc.ascii_lower(pa.array(["", *missing])))
    return pc.if_else(absent, None, text) if pc.any(absent).as_py() else text


def flags(truths: Cells) -> Flags:
    """Null is false."""
    return truths.fill_null(False).to_numpy(zero_copy_only=False)


def distinct(text: Cells) -> tuple[list[str], NDArray[np.int32]]:
    """The different texts, with "" for null, and the place of each cell among them."""
    coded = text.fill_null("").combine_chunks().dictionary_encode()
    return coded.dictionary.to_pylist(), coded.indices.to_numpy()


def each(text: Cells, function: Callable[[str], Any]) -> NDArray[np.float64]:
    """The function's value for every cell, with one call for each different text."""
    words, codes = distinct(text)
    return np.array([function(word) for word in words], dtype=np.float64)[codes]


def plain(word: str) -> str:
    """Without the differences that keyboards and word processors make."""
    return " ".join(unicodedata.normalize("NFKC", word).translate(_PUNCTUATION).casefold().split())


def key(word: str) -> str:
    """Texts with one key are one class or category.

    >>> key("Not  Fire") == key("not fire"), key("2.0") == key("+2") == key("2,00"), key("2.5") == key("25")
    (True, True, False)
    """
    word = plain(word)
    if number := re.fullmatch(r"(?:\+|(-))?(\d+)(?:[.,](\d*?)0*)?", word):
        return f"{number[1] or ''}{number[2]}.{number[3] or ''}".rstrip(".")
    return word


def spellings(words: Iterable[str], counts: Iterable[int], key: Callable[[str], str] = key) -> dict[str, Counter[str]]:
    """By key, how often each spelling occurs. The zeros in 2.0 are a program's, and are left out."""
    groups: dict[str, Counter[str]] = {}
    for word, count in sorted(zip(words, counts, strict=True)):
        groups.setdefault(key(word), Counter())[re.sub(r"^([-+]?\d+)[.,]0+$", r"\1", word)] += int(count)
    return groups
