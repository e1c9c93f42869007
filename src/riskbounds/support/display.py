"""A result as a title, sentences and tables: in plain text for a prompt, and in HTML for a notebook.

A result imports this module only when it is shown. Nothing that is passed in is markup, so a user's text stays text.
"""

import re
from html import escape
from typing import Any

Table = list[list[str]]
"""Rows of equal length, of which the first is the header."""
Block = str | Table
"""A paragraph or a table. One that is empty is left out."""

ROWS_SHOWN = 30
COLUMNS_SHOWN = 16
MODELS_SHOWN = 10
_FRAME_ROWS_SHOWN = 60
_ENTRIES_SHOWN = 8

_NOT_MATHEMATICS = "tex2jax_ignore mathjax_ignore"
"""The classes of the elements that MathJax 2 and MathJax 3 leave alone."""
_STARTS_A_FORMULA = re.compile(r"[$\\]")
_CELL_STYLE = "text-align: left; white-space: pre-wrap; padding: 0.2em 0.7em"
_PARAGRAPH_STYLE = "white-space: pre-wrap; margin: 0.4em 0"


class Heading(str):
    """A paragraph that names the blocks after it."""


def as_text(title: str, *blocks: Block) -> str:
    """Write the title and the blocks in lines, with the entries of a table in columns.

    >>> print(as_text("Errors", [["k", "errors"], ["10", "3"]], "That is all."))
    Errors
    k   errors
    10  3
    That is all.
    """
    lines = []
    for block in (title, *blocks):
        if isinstance(block, str):
            lines.append(block)
        else:
            widths = [max(map(len, column)) for column in zip(*block, strict=True)]
            lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in block]
    return "\n".join(line for line in lines if line)


def as_html(title: str, *blocks: Block) -> str:
    """Write the title and the blocks as one element, which takes its fonts and colours from the notebook."""
    parts = []
    for block in (Heading(title), *blocks):
        if isinstance(block, str):
            parts.append(_paragraph(block))
        else:
            parts.append(_table(block))
    return f'<div class="{_NOT_MATHEMATICS}">{"".join(parts)}</div>'


def _paragraph(text: str) -> str:
    if not text:
        return ""
    content = _escaped(text)
    if isinstance(text, Heading):
        content = f"<b>{content}</b>"
    return f'<p style="{_PARAGRAPH_STYLE}">{content}</p>'


def _table(table: Table) -> str:
    if not any(table):
        return ""
    header, *rows = table
    body = "".join(_row(row, "td") for row in rows)
    return f'<table style="margin-left: 0"><thead>{_row(header, "th")}</thead><tbody>{body}</tbody></table>'


def _row(entries: list[str], tag: str) -> str:
    cells = "".join(f'<{tag} style="{_CELL_STYLE}">{_escaped(entry)}</{tag}>' for entry in entries)
    return f"<tr>{cells}</tr>"


def _escaped(text: str) -> str:
    """Not every notebook heeds the classes. But no formula starts at a sign that is alone in its element."""
    return _STARTS_A_FORMULA.sub(r"<span>\g<0></span>", escape(text))


def of_frame(frame: Any) -> tuple[Table, str]:
    """Return the first rows of a result's data frame as a table, and a sentence on the others."""
    table = [[str(name) for name in frame.columns]]
    for row in frame.head(_FRAME_ROWS_SHOWN).itertuples(index=False):
        table.append([_entry(value) for value in row])
    return table, left_out(len(frame) - _FRAME_ROWS_SHOWN, "row", ".table")


def _entry(value: Any) -> str:
    """Write a float to six digits, and None as nothing."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.6g}"
    return str(value)


def left_out(count: int, noun: str, place: str = "") -> str:
    """Say that so many more things are not shown, and where they are. Without any, the sentence is empty.

    >>> left_out(3, "model", ".errors"), left_out(1, "column"), left_out(-2, "row")
    ('3 more models are in .errors.', '1 more column is not shown.', '')
    """
    if count <= 0:
        return ""
    subject = f"1 more {noun} is" if count == 1 else f"{count:,} more {noun}s are"
    if place:
        return f"{subject} in {place}."
    return f"{subject} not shown."


def short_list(numbers: Any) -> str:
    """Write the first few numbers as a list.

    >>> short_list([0.5, 1]), short_list(range(1000))
    ('[0.5, 1]', '[0, 1, 2, 3, 4, 5, 6, 7, … (1,000 in all)]')
    """
    entries = [f"{float(number):g}" for number in numbers[:_ENTRIES_SHOWN]]
    if len(numbers) > _ENTRIES_SHOWN:
        entries.append(f"… ({len(numbers):,} in all)")
    return f"[{', '.join(entries)}]"
