"""Named curves against n: values under one law, worst cases over all laws, and minimax risks."""

import re
from collections.abc import Iterator
from functools import partial
from math import inf
from typing import Any

from matplotlib.axes import Axes

from riskbounds.reporting import rechecks
from riskbounds.reporting.figures import points_needed as sizes
from riskbounds.reporting.figures import svg
from riskbounds.reporting.figures.lead import grouped
from riskbounds.reporting.figures.sheet import Look, sheet
from riskbounds.reporting.figures.sides import draw_values
from riskbounds.reporting.figures.style import ONE_COLUMN, TWO_COLUMNS
from riskbounds.reporting.words import Row, capital, listed, number, scope_words, values, words
from riskbounds.stages.storage import store

_MARGIN = 0.03
_NARROW = 0.02
"""The widest bracket, as a share of its value, for which a sentence gives one number."""
_POWERS = {-0.5: "√n", -1: "n"}
_CAPTIONS = {
    "monte_carlo": "Values from replicates have their confidence limits as a band.",
    "all_laws": "Each value over all laws is enclosed from both sides, and a band shows any gap that remains.",
}


def run(
    output: list[str],
    tables: list[str],
    dashed: list[str],
    look: dict[str, Any],
    title: str | None,
    beside: str | None,
    caption: str | None,
    axis: str | None,
    rate: float | None,
    points_needed: list[float] | None = None,
) -> None:
    """With a ``rate``, each panel is followed by one in which the solid curves are divided by that power of n.

    With ``points_needed``, the curves are failure probabilities, and each panel shows the n that each such δ takes.
    """
    (pdf, png, narrow, for_report), style, axis = output, Look(**look), axis or "Value"
    rows = [_as_a_side(row, dashed) for path in tables for row in store.read_table(path, "quantities").to_pylist()]
    groups, panels = grouped(rows, lambda row: row["setting"]), []
    findings = []
    for own in groups:
        if points_needed:
            counts, setting = sizes.needed(own, points_needed), own[0]["setting"]
            panels.append(partial(sizes.draw, counts, setting, axis))
            findings.append(f"{setting}: " * (len(groups) > 1) + sizes.finding(counts))
            continue
        findings.append(_finding(own, len(groups) > 1))
        panels.append(partial(_panel, own, axis))
        if rate and (solid := [row for row in own if not row["dashed"]]):
            panels.append(partial(_rescaled, solid, axis, rate))
    alike = len({tuple(dict.fromkeys(row["name"] for row in own)) for own in groups}) == 1
    with sheet(panels or [_nothing], style, one_legend=alike) as page:
        page.arrange(style.width or (TWO_COLUMNS if panels[1:] else ONE_COLUMN)).save(pdf, png)
        pictures = {"lead": svg.pictures(page)}
    with sheet(panels[:1] or [_nothing], style) as page:
        page.arrange(ONE_COLUMN).save(narrow)
    notes = [text for method, text in _CAPTIONS.items() if any(row["method"] == method for row in rows)]
    described = {"title": title, "beside": beside, "caption": " ".join(filter(None, [caption, *notes]))}
    described["finding"] = " ".join(findings)
    described["scope"] = " ".join(_scopes(rows))
    described["rechecks"] = rechecks.sentences([row for row in rows if row["method"] == "all_laws"], "bracket")
    svg.write(for_report, pictures=pictures, table=[_line(row) for own in groups for row in own], **described)


def _as_a_side(row: Row, dashed: list[str]) -> Row:
    """In the form of a verdict's left side, for which the drawing is made."""
    setting = capital(" on ".join(words(name) for name in (row["family"], row["population"]) if name))
    side = {"case": row["name"], "left": row["value"], "left_low": row["low"], "left_high": row["high"]}
    return row | side | {"relation": "<=", "setting": row["label"] or setting, "dashed": row["name"] in dashed}


def _line(row: Row) -> dict[str, Any]:
    """For the report's table."""
    exact = row["method"] == "exact" or row["high"] - row["low"] <= 1e-9 * abs(row["value"])
    ends = "" if exact else _bracket(row, 4)
    place = {"setting": row["setting"], "curve": row["name"], "n": row["n"], "at": values(row["parameters"])}
    rechecked = rechecks.entry(row) if row["method"] == "all_laws" else ""
    return place | {"value": row["value"], "limits": ends, "rechecked": rechecked}


def _scopes(rows: list[Row]) -> Iterator[str]:
    """What the curves over all laws cover. Those that cover the same share a sentence."""
    over_all_laws = [row for row in rows if row["method"] == "all_laws"]
    for alike in grouped(over_all_laws, _covered):
        names = list(dict.fromkeys(f"“{row['name']}”" for row in alike))
        verb = "covers" if len(names) == 1 else "cover"
        yield f"{listed(names)} {verb} {_covered(alike[0])}."


def _covered(row: Row) -> str:
    ranges = re.findall(r"every \w+ in \[.*?\]", row["parameters"])
    return " and ".join([*map(values, ranges), scope_words(row)])


def _finding(rows: list[Row], several: bool) -> str:
    """The curves at the largest n that they all reach, unless they have several values there."""
    curves = grouped(rows, lambda row: row["name"])
    n = max(set.intersection(*({row["n"] for row in own} for own in curves)), default=None)
    if len(last := [row for row in rows if row["n"] == n]) != len(curves):
        return ""
    found = listed([f"{_value_in_words(row)} for “{row['name']}”" for row in last])
    where = f" in the setting “{rows[0]['setting']}”" * several
    return f"At n = {n:,}{where}, the value is {found}."


def _value_in_words(row: Row) -> str:
    """One number stands for a bracket only if that is narrow."""
    width, value = row["high"] - row["low"], number(row["value"])
    if width <= 1e-9 * abs(row["value"]) < inf or (row["method"] == "exact" and number(row["high"]) == value):
        return value
    return f"about {value}" if width <= _NARROW * abs(row["value"]) < inf else f"in {_bracket(row, 3)}"


def _bracket(row: Row, digits: int) -> str:
    return f"[{number(row['low'], digits, 'down')}, {number(row['high'], digits, 'up')}]"


def _panel(rows: list[Row], axis: str, axes: Axes) -> None:
    axes.set_xmargin(_MARGIN)
    draw_values(sorted(rows, key=lambda row: row["dashed"]), axes)
    axes.set(title=rows[0]["setting"], ylabel=axis)


def _rescaled(rows: list[Row], axis: str, rate: float, axes: Axes) -> None:
    factor, sides = _POWERS.get(rate) or f"n^{-rate:g}", ("left", "left_low", "left_high")
    axes.set_xmargin(_MARGIN)
    draw_values([row | {name: row[name] / row["n"] ** rate for name in sides} for row in rows], axes)
    top = max(row["left_high"] / row["n"] ** rate for row in rows)
    if min(row["left"] for row in rows) >= 0 and 0 < top < float("inf"):
        axes.set(yscale="linear", ylim=(0, 1.08 * top))
    axes.set(title=f"The same, times {factor}", ylabel=f"{axis} × {factor}")


def _nothing(axes: Axes) -> None:
    axes.set(xticks=[], yticks=[], frame_on=False, title="No quantity has a value in these settings.")
