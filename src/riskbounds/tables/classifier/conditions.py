"""How bounds on features read in the terms of the columns that they come from."""

import math
import sys
from collections.abc import Sequence

import numpy as np

from riskbounds.tables.cells import key
from riskbounds.tables.columns import LOWEST, Category, Number
from riskbounds.tables.dates import DAY
from riskbounds.tables.encoding import Encoding

Bounds = dict[int, tuple[float, float]]
"""For some features, by their places from 0, the numbers in low < feature ≤ high."""
_HUGE = sys.float_info.max


def conditions(encoding: Encoding, bounds: Bounds) -> list[str]:
    """A phrase for each column, in the order of the bounds."""
    sources, columns, phrases = encoding.sources, {column.name: column for column in encoding.columns}, []
    for name in dict.fromkeys(sources[j] for j in bounds):
        own = [bounds.get(j, (-np.inf, np.inf)) for j, source in enumerate(sources) if source == name]
        column = columns[name]
        phrases.append(_on_number(column, own) if isinstance(column, Number) else _on_category(column, *own[0]))
    return phrases


def _on_number(column: Number, bounds: Sequence[tuple[float, float]]) -> str:
    name, low, high = column.name, max(low for low, _ in bounds), min(high for _, high in bounds)
    apart = column.gaps or column.median == LOWEST
    missing = apart and all(a < fill <= b for fill, (a, b) in zip(column.fills, bounds, strict=True))
    least, most = (column.low, column.high) if column.gaps else (0, 1) if column.kind == "truth" else (-_HUGE, _HUGE)
    least = LOWEST / 4 if column.median == LOWEST else least  # a cut above a missing value is midway to a number
    if low >= high or low >= most or high < least:
        return f"{name} is missing" if missing else f"{name} has no possible value"
    if low < least and high >= most:
        return f"{name} is not missing" if apart and not missing else f"{name} is anything"
    if column.kind == "truth" and (low < 0) != (high >= 1):
        words = f"{name} is {'false' if low < 0 else 'true'}"
    elif high >= most:
        words = f"{name} > {_shown(low, column.kind)}"
    else:
        words = f"{_shown(low, column.kind)} < " if low >= least else ""
        words += f"{name} ≤ {_shown(high, column.kind)}"
    return words + " or missing" * missing


def _shown(bound: float, kind: str) -> str:
    """A number in full, or the last month, day or second that is at most the bound."""
    if kind == "month":
        year, months_since_january = divmod(math.floor(bound) - 1, 100)
        return f"{year:04}-{min(months_since_january + 1, 12):02}"
    if kind == "date":
        return str(np.datetime64(math.floor(bound), "D"))
    if kind == "time":
        second = round(bound * DAY)
        return str(np.datetime64(second - (second / DAY > bound), "s")).replace("T", " ")
    return repr(float(bound) + 0.0).removesuffix(".0")


def _on_category(column: Category, low: float, high: float) -> str:
    inside = [level for rank, level in enumerate(column.levels) if low < rank <= high]
    outside = [level for rank, level in enumerate(column.levels) if not low < rank <= high]
    name, other = column.name, "a rare or unseen value" if column.pooled else "an unseen value"
    if not inside or not outside:
        return f"{name} is anything" if inside else f"{name} has no possible value"
    if inside == [None]:
        return f"{name} is {other}"
    if None in inside and len(inside) > max(6, len(outside)):
        return f"{name} is not {_one_of(outside)}"
    return f"{name} is {_one_of(inside)}" + f" (or {other})" * (None in inside)


def _one_of(levels: list[str | None]) -> str:
    """A level that could be misread in a list is quoted."""
    names = sorted(filter(None, levels), key=key)
    names = [repr(name) if "," in name or key(name) == "missing" or not name.isprintable() else name for name in names]
    parts = ["one of " * (len(names) > 1) + ", ".join(names), "missing" * ("" in levels)]
    return " or ".join(filter(None, parts))
