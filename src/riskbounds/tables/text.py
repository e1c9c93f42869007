"""Delimited text. chardet names its encoding, CleverCSV its dialect, and pyarrow or ``csv`` splits its lines."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from riskbounds.support.options import Refused
from riskbounds.tables.code_pages import ENCODINGS
from riskbounds.tables.grid import Grid, Row
from riskbounds.tables.header import HEAD
from riskbounds.tables.layout import SEPARATORS, BadTable, Layout
from riskbounds.tables.names import fold

GUESSED = "The encoding is a guess; `encoding` sets it."
_BLOCK, _LONGEST_FIELD = 1 << 21, 1 << 26


def read_text(data: bytes, layout: Layout, expected: Sequence[str]) -> tuple[pd.DataFrame, list[str], str]:
    """The frame, the notes and the separator."""
    from chardet import detect

    encoding = (
        layout.encoding
        or detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    )
    if not encoding:
        raise BadTable("is not a table; give delimited text, a workbook or Parquet, or if it is text set `encoding`")
    try:
        grid, separator = _parse(io.TextIOWrapper(io.BytesIO(data), encoding), layout, expected)
    except UnicodeError:
        raise Refused(["encoding"], layout.encoding, f"the file is not {encoding}; set `encoding` to its own") from None
    frame, notes = grid.finish()
    name = next((f"{name}s" for name, mark in SEPARATORS.items() if mark == separator), repr(separator))
    fields = f"{name} between fields" if frame.shape[1] > 1 else "one field to a line"
    guess = "" if layout.encoding or encoding.startswith(("utf", "ascii")) else f" {GUESSED}"
    return frame, [f"Read as {encoding} text with {fields}.{guess}", *notes], separator


def _parse(file: io.TextIOWrapper, layout: Layout, expected: Sequence[str]) -> tuple[Grid, str]:
    head = [file.readline().lstrip("\N{BYTE ORDER MARK}") or "\n", *islice(file, 5 * HEAD)]
    if stated := re.fullmatch(r'"?sep=([\t !#-&(-~])"?[,;\t]*\s*', head[0], re.IGNORECASE):
        head[0] = "\n"
    separator, quote = _dialect(head[:HEAD], layout.separator or (stated[1] if stated else None), expected)
    aligned = separator != " " or min(
        (True, False), key=lambda way: len({len(row) for _, row in _Records(" ", quote, deque(head), iter(()), way)})
    )
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_FIELD))
    records = _Records(separator, quote, deque(head), file, aligned)
    grid = Grid(list(records), layout, expected, "line")
    while lines := file.readlines(_BLOCK):
        if (table := records.regular(lines, grid.width)) is None:
            records.lines.extend(lines)
            grid.add_rows(records)
        else:
            grid.add(range(records.number, records.number + len(lines)), table.columns)
            records.number += len(lines)
    grid.broken |= dict.fromkeys(records.unclosed, "opens a quote that is not closed, or has an overlong field")
    return grid, separator


def _dialect(lines: list[str], separator: str | None, expected: Sequence[str]) -> tuple[str, str]:
    """The separator and the quote. Only a mark that stands in a line with an expected name is considered."""
    from clevercsv import Sniffer

    names, text = list(map(fold, expected[:20])), "".join(lines).replace("\0", "")
    named = "".join(line for line in lines if any(map(fold(line).__contains__, names))) or text
    marks = [separator] if separator else [mark for mark in SEPARATORS.values() if mark in named]
    found = Sniffer().sniff(text[: text.rfind("\n", 0, 100_000) + 1 or 100_000], marks)
    if not (found or separator):
        raise Refused(["separator"], None, "it is not clear what stands between the fields; set `separator`")
    separator = separator or (found and found.delimiter) or "\t"
    usual = re.search(f'(?m)(^|{re.escape(separator)})"', text)  # then an apostrophe is part of its cell
    return separator, "'" if found and found.quotechar == "'" and not usual else '"'


@dataclass
class _Records:
    """The lines in hand, as rows that are not blank. A quoted field that runs past them takes more from the file."""

    separator: str
    quote: str
    lines: deque[str]
    more: Iterator[str]
    aligned: bool
    """Whether spaces after a separator are padding. Between two spaces that separate there may be an empty field."""
    number: int = 1
    """Of the next line."""
    unclosed: list[int] = field(default_factory=list)

    def __iter__(self) -> Iterator[Row]:
        while self.lines:
            taken: list[str] = []
            try:
                cells = self._split(self._feed(taken), strict=False)
                if len(taken) > 1:
                    self._split(iter(taken), strict=True)
            except csv.Error:
                self.unclosed.append(self.number)
                self.lines.extendleft(filter(None, reversed(taken[1:])))
                cells, taken = [], taken[:1]
            self.number += len(taken)
            if any(cells):
                yield self.number - len(taken), cells

    def _feed(self, taken: list[str]) -> Iterator[str]:
        while not taken or taken[-1]:
            taken.append(self.lines.popleft() if self.lines else next(self.more, ""))
            yield taken[-1]

    def _split(self, lines: Iterator[str], strict: bool) -> list[str]:
        rows = csv.reader(
            lines, delimiter=self.separator, quotechar=self.quote, skipinitialspace=self.aligned, strict=strict
        )
        return [cell.strip() for cell in next(rows)]

    def regular(self, lines: list[str], width: int) -> pa.Table | None:
        """The lines at once, for speed, if each is a row of this width that pyarrow reads as ``csv`` does."""
        text, names = "".join(lines), list(map(str, range(width)))
        padded = f"{self.separator} " in text and (self.separator == " " or f" {self.quote}" in text)
        if padded or lines[-1].count(self.quote) % 2:
            return None
        with suppress(pa.ArrowInvalid):
            table = pyarrow.csv.read_csv(
                pa.BufferReader(text.encode()),
                pyarrow.csv.ReadOptions(use_threads=False, column_names=names, block_size=4 * len(text)),
                pyarrow.csv.ParseOptions(delimiter=self.separator, quote_char=self.quote, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
            )
            return table if len(table) == len(lines) else None
        return None
