"""From failure probabilities against n to the number of points that bring them down to δ."""

from fractions import Fraction
from itertools import cycle
from math import inf

import numpy as np
from matplotlib.axes import Axes

from riskbounds.reporting.figures.lead import grouped
from riskbounds.reporting.figures.style import COLOURS, MARKERS, draw_band, draw_bound
from riskbounds.reporting.words import Row, listed, parameters, values


def points_needed(tails: list[Row], delta: float) -> tuple[int, float]:
    """Enclose the least n from which one curve is at most δ at every size up to its largest.

    A tail need not fall at each n. So the lower end follows the last size that surely fails, and from the upper end on
    every size is there and surely succeeds. That end is infinite if the largest size does not.
    """
    level = Fraction(str(delta))
    low = 1 + max((row["n"] for row in tails if row["low"] > level), default=0)
    enough = {row["n"] for row in tails if row["high"] <= level}
    high = largest = max(row["n"] for row in tails)
    while high - 1 in enough:
        high -= 1
    return low, high if largest in enough else inf


def needed(rows: list[Row], deltas: list[float]) -> list[Row]:
    """A row for each curve of one panel and each δ. One with an argument ``delta`` has numbers of points already."""
    tails = [row for row in rows if "delta" not in parameters(row)]
    curves = grouped(tails, lambda row: (row["name"], row["parameters"]))
    names = [own[0]["name"] for own in curves]
    found = []
    for own in curves:
        name = own[0]["name"]
        name += f", {values(own[0]['parameters'])}" * (names.count(name) > 1)
        for delta in deltas:
            low, high = points_needed(own, delta)
            found.append(own[-1] | {"name": name, "delta": delta, "low": low, "high": high})
    found += [row | {"delta": parameters(row)["delta"]} for row in rows if "delta" in parameters(row)]
    return found


def finding(rows: list[Row]) -> str:
    """At the least δ."""
    delta = min(row["delta"] for row in rows)
    counts = [f"{_count(row)} for “{row['name']}”" for row in rows if row["delta"] == delta]
    return f"At δ = {delta:g}, the number of points is {listed(counts)}."


def _count(row: Row) -> str:
    low, high = (f"{row[end]:,.6g}" for end in ("low", "high"))
    if row["high"] == inf:
        return f"at least {low}"
    return low if low == high else f"between {low} and {high}"


def draw(rows: list[Row], title: str, axis: str, axes: Axes) -> None:
    """The lower ends as curves, with δ falling to the right."""
    deltas, counts = sorted({row["delta"] for row in rows}), [row["low"] for row in rows]
    axes.set(xscale="log", yscale="log", xlim=(1.15 * deltas[-1], deltas[0] / 1.15))
    axes.set(ylim=(max(min(counts), 1) / 1.4, 1.5 * max(counts)), title=title, ylabel=axis)
    axes.set_xlabel("Allowed probability of failure δ")
    styles = zip(cycle(COLOURS), cycle(MARKERS))
    for curve in grouped(sorted(rows, key=lambda row: row["dashed"]), lambda row: row["name"]):
        own = sorted(curve, key=lambda row: row["delta"])
        x, low, high = (np.array([row[column] for row in own], dtype=float) for column in ("delta", "low", "high"))
        colour, marker = ("black", "") if own[0]["dashed"] else next(styles)
        if own[0]["dashed"]:
            draw_bound(axes, x, low, own[0]["name"])
        else:
            axes.plot(x, low, f"{marker}-", color=colour, label=own[0]["name"])
        draw_band(axes, x, low, high, colour, "Enclosure")
    axes.set_xticks(deltas, [f"{delta:g}" for delta in deltas])
    axes.set_xticks([], minor=True)
