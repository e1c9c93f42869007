"""Gather the rows of a text file or a sheet into a frame, and leave out those that are not data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

import numpy as np
import pandas as pd
import pyarrow as pa

from riskbounds.support.arrays import Ints
from riskbounds.support.options import Refused
from riskbounds.tables.cells import Cells, Flags, as_cells, only_rows, trim
from riskbounds.tables.header import HEAD, find_header, is_comment, is_value
from riskbounds.tables.layout import BadTable, Layout, check_limits
from riskbounds.tables.names import ROW_NAMES, places, quoted, tidy
from riskbounds.tables.numerals import numbers

Row = tuple[int, list[str]]
"""The number of a line, and its stripped fields."""

_TITLE, _AGAIN = "a title, comment or total", "the header again"
SECOND_HEADER = "a second header; if it is data, set `header`"
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe:?|gesamt:?|итого:?", re.IGNORECASE)


class Grid:
    """Starts from the file's first rows, which must not be blank, and takes the others in order."""

    def __init__(self, first: Sequence[Row], layout: Layout, expected: Sequence[str], unit: str) -> None:
        if not first:
            raise BadTable("the table has no rows")
        self._header = header = find_header([cells for _, cells in first[:HEAD]], layout.header, expected)
        self._layout, self._unit, self.width = layout, unit, header.width
        self._given = [*(header.cells or []), *[""] * self.width][: self.width]
        self._blocks: list[pd.DataFrame] = []
        self.broken: dict[int, str] = {}
        """By line, what is wrong with it."""
        self._skipped = {number: _TITLE for number, _ in first[: header.start - (header.cells is not None)]}
        self._skipped |= {first[place][0]: SECOND_HEADER for place in header.seconds}
        self.add_rows(first[header.start :])

    def add_rows(self, rows: Iterable[Row]) -> None:
        named = max((i + 1 for i, name in enumerate(self._given) if name), default=self.width)
        kept: dict[int, list[str]] = {}
        for number, cells in rows:
            if len(cells) != self.width and is_comment(cells):
                self._skipped[number] = _TITLE
                continue
            if len(cells) not in (self.width, named, len(self._header.cells or ())) or any(cells[self.width :]):
                self.broken[number] = f"has {len(cells)} field{'s' * (len(cells) > 1)} in place of {self.width}"
            kept[number] = cells + [""] * (self.width - len(cells))
        columns = ([cells[j] for cells in kept.values()] for j in range(self.width))
        self.add(list(kept), [pa.chunked_array([cells], pa.string()) for cells in columns])

    def add(self, lines: Sequence[int], columns: Sequence[Cells]) -> None:
        check_limits(sum(map(len, self._blocks)) + len(lines), self.width)
        block = pd.DataFrame(
            dict(enumerate(pd.arrays.ArrowExtensionArray(trim(one)) for one in columns)), np.array(lines, int)
        )
        self._blocks.append(only_rows(block, _filled(block).sum(axis=1) > 0))

    def finish(self) -> tuple[pd.DataFrame, list[str]]:
        """The frame, and notes on what was left out."""
        frame, given, unit = pd.concat(self._blocks).rename_axis(self._unit), self._given.copy(), self._unit
        filled = _filled(frame)
        skipped = self._skipped | dict(self._not_data(frame, filled.sum(axis=1)))
        if self._header.cells is not None:  # columns at the end that have neither a name nor a value go
            while len(given) > 1 and not given[-1] and not filled[:, len(given) - 1].any():
                given.pop()
            given[0] = given[0] or ROW_NAMES * bool(filled[:, 0].any())
        frame = frame.iloc[:, : len(given)].set_axis(tidy(given), axis=1)
        broken = dict(_run_together(frame, filled[:, : len(given)])) | self.broken
        if (lines := sorted(broken.keys() - skipped.keys())) and not self._layout.skip_bad_lines:
            more = f" (also broken: {places(unit, lines[1:])})" if lines[1:] else ""
            way = "correct it, or set `skip_bad_lines` to leave it out"
            raise Refused(["skip_bad_lines"], False, f"{unit} {lines[0]} {broken[lines[0]]}{more}; {way}")
        reasons = pd.Series(skipped | dict.fromkeys(lines, "broken"), dtype=str).sort_index()
        notes = [f"Skipped {places(unit, own.index)}: {why}." for why, own in reasons.groupby(reasons, sort=False)]
        if self._header.cells is None and self._layout.header is None:
            notes.append("The first row looks like data, so the columns are numbered; if it is not, set `header`.")
        return only_rows(frame, ~frame.index.isin(reasons.index)), notes

    def _not_data(self, frame: pd.DataFrame, filled: Ints) -> Iterator[tuple[int, str]]:
        """A text alone in its row is a title above a repeated header, as a comment, or set apart below the data."""
        lines, again = frame.index, frame
        alone = frame[(filled == 1) & (self.width > 1)]
        titles = {line: cells for line, *cells in alone.itertuples() if not is_value(max(cells))}
        yield from ((line, _TITLE) for line, cells in titles.items() if cells[0][:1] == "#" and is_comment(cells))
        if not all(map(is_value, filter(None, self._given))):  # a row of data can equal a header of numbers
            for j, name in enumerate(self._given):
                again = again[again[j].str.lower() == name.lower()]
            for line in again.index:
                yield from ((above, _TITLE) for above in takewhile(titles.get, lines[: lines.get_loc(line)][::-1]))
                yield line, _AGAIN
        end = len(lines) - len(list(takewhile(titles.get, lines[:0:-1])))
        for step, line in enumerate(lines[end:], 1):
            if line in self.broken or line > lines[end - 1] + step:
                yield line, _TITLE
        if end > 2:
            j, word = next((j, cell) for j, cell in enumerate(frame.iloc[end - 1]) if cell)
            if _TOTAL.fullmatch(word) and (frame[j] == word).sum() == 1:
                yield lines[end - 1], _TITLE


def _filled(frame: pd.DataFrame) -> Flags:
    return (frame != "").to_numpy(bool)


def _run_together(frame: pd.DataFrame, filled: Flags) -> Iterator[tuple[int, str]]:
    """The lines that have two numbers in one cell of a column of numbers, and lack a field that is rarely empty."""
    usual = filled[:, filled.sum(axis=0) >= min(0.9 * len(filled), len(filled) - 1)]
    short = ~usual.all(axis=1)
    for (name, column), own in zip(frame.items(), filled.T, strict=True):
        pairs = (cells := column[short])[cells.str.fullmatch(r"-?\d+([.,]\d+)? +-?\d+([.,]\d+)?")]
        if len(pairs) and (read := ~np.isnan(numbers(as_cells(column), "point"))).sum() > 0.9 * own.sum():
            for line, cell in pairs.drop(frame.index[read], errors="ignore").items():
                yield line, f"seems to lack a separator: {quoted(name)} holds {quoted(cell)}, and a field is empty"
