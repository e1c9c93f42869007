"""Compare a shipped table with the recomputed one, cell by cell."""

import csv
import html
import math
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq

from riskbounds.recheck import findings

TABLES = (".parquet", ".csv", ".tex", ".html", ".yaml", ".proof.json")
RELATIVE, ABSOLUTE = 1e-8, 1e-14
"""Another processor or library may round differently by so much."""
_SIDES = ("left", "right", "ratio", "truth", "bound", "tightest", "lhs", "rhs")
"""A tail may be far below ABSOLUTE, so these are held to RELATIVE alone. The last two are the sides in an archive of
format 1, where a row that is a ``complement`` has lost digits by subtraction from 1."""
_NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")
_NOT_WORDS = re.compile(r'<p id="versions">.*?</p>|<[^>]*>')
_MOST_NAMED = 5

Cells = dict[str, dict[str, Any]]
"""By the name of the row, and then of the column."""


class Outcome(NamedTuple):
    agrees: bool
    words: str


def compare(shipped: Path, recomputed: Path) -> Outcome:
    if shipped.read_bytes() == recomputed.read_bytes():
        return Outcome(True, "identical")
    try:
        (form, ours), (their_form, theirs) = _cells(shipped), _cells(recomputed)
    except (OSError, ValueError, csv.Error) as error:
        return Outcome(False, f"DIFFERENT: it cannot be read ({error})")
    if form != their_form:
        return Outcome(False, f"DIFFERENT: the columns are {form}, recomputed {their_form}")
    if len(ours) != len(theirs):
        return Outcome(False, f"DIFFERENT: it has {len(ours)} rows, recomputed {len(theirs)}")
    near: list[str] = []
    far: list[str] = []
    for name, row in theirs.items():
        for column in row | ours[name]:
            if repr(a := ours[name].get(column)) != repr(b := row.get(column)):
                strict = not form or (column.startswith(_SIDES) and str(row.get("complement")) != "True")
                found = near if _close(a, b, 0 if strict else ABSOLUTE) else far
                found.append(f"{name}, column {column}: {a!r}, recomputed {b!r}")
    if far:
        return Outcome(False, f"DIFFERENT in {len(far)} cell(s)" + _listed(far))
    return Outcome(True, f"equal within {RELATIVE:g} of each value" + _listed(near))


def _listed(cells: list[str]) -> str:
    return "".join(f"\n    {cell}" for cell in cells[:_MOST_NAMED] + ["…"] * (len(cells) > _MOST_NAMED))


def _cells(path: Path) -> tuple[list[Any], Cells]:
    """The header, and the rows, which count from 1. Of the report, only the words count, without its versions."""
    if path.name.endswith(".proof.json"):
        return _findings(path)
    if path.suffix == ".parquet":
        with path.open("rb") as file:
            table = pq.ParquetFile(file).read()
        form = [*(f"{field.name} ({field.type})" for field in table.schema), table.schema.metadata]
        return form, {f"row {i}": row for i, row in enumerate(table.to_pylist(), start=1)}
    with path.open(encoding="utf-8", newline="") as text:
        if path.suffix == ".csv":
            reader = csv.DictReader(text, restkey="past the last")
            return list(reader.fieldnames or ()), {f"row {i}": row for i, row in enumerate(reader, start=1)}
        lines = [line.split("</td>" if path.suffix == ".html" else " & ") for line in text.read().splitlines()]
    if path.suffix == ".html":
        lines = [[html.unescape(_NOT_WORDS.sub("", part)) for part in line] for line in lines]
    return [], {f"line {i}": {str(j): part for j, part in enumerate(line, 1)} for i, line in enumerate(lines, 1)}


def _findings(path: Path) -> tuple[list[Any], Cells]:
    """Another processor may find other evidence, so the statements count, and what the checker says of each."""
    rows = {}
    for number, (status, reason, lines) in enumerate(findings(path), start=1):
        rows[f"result {number}"] = {"status": status, "reason": reason, "statement": "\n".join(lines)}
    return ["status", "reason", "statement"], rows


def _close(a: Any, b: Any, absolute: float) -> bool:
    """Text must agree but for the rounding of the numbers in it."""
    if isinstance(a, str) and isinstance(b, str):
        ours, theirs = _NUMBER.split(a), _NUMBER.split(b)
        numbers = zip(ours[1::2], theirs[1::2], strict=False)
        return ours[::2] == theirs[::2] and all(_close(float(x), float(y), absolute) for x, y in numbers)
    with suppress(TypeError):
        return math.isclose(a, b, rel_tol=RELATIVE, abs_tol=absolute)
    return False
