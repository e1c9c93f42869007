"""Theorem 1.1: the uniform deviation against n, for several VC dimensions and for an infinite one."""

from functools import partial

from matplotlib.axes import Axes

from riskbounds.reporting.figures.lead import Evidence, Lead, columns, grouped, sizes
from riskbounds.reporting.figures.style import (
    BLUE,
    GREEN,
    GREY,
    MARKERS,
    PURPLE,
    RED,
    draw_band,
    draw_bound,
    says_nothing,
)
from riskbounds.reporting.words import Row, number, parameters
from riskbounds.verdicts.summary import is_lower_bound

_COLOURS = (BLUE, GREEN, PURPLE)


def lead(evidence: Evidence) -> Lead | None:
    """Of the setting that has the most dimensions."""
    finite = [row for row in evidence.rows if not is_lower_bound(row) and row["left"] > 0]
    series = grouped(finite, lambda row: (row["setting"], row["parameters"]))
    series = [rows for rows in series if 1 < sizes(rows) == len(rows)]
    alike = [
        [rows for rows in series if _shared(rows[0]) == key]
        for key in dict.fromkeys(_shared(rows[0]) for rows in series)
    ]
    if not alike or (evidence.picked and len({row["setting"] for row in finite}) > 1):
        return None
    shown = sorted(max(alike, key=lambda own: (len(own), sizes(own[0]))), key=lambda rows: parameters(rows[0])["V"])
    shown = shown if len(shown) <= 3 else [shown[0], shown[len(shown) // 2], shown[-1]]
    endless = grouped((row for row in evidence.rows if is_lower_bound(row)), lambda row: row["setting"])
    endless.sort(key=lambda rows: (rows[0]["population"] != shown[0][0]["population"], -sizes(rows)))
    level = f"{100 * (1 - parameters(shown[0][0])['δ']):g}%"
    caption = (
        "The largest gap between training error and risk in a class of VC dimension V. First, against n: its "
        f"{level} quantile over samples falls like 1/√n wherever V is finite."
    )
    if endless:
        caption += (
            f" For V = ∞ ({endless[0][0]['setting']}) it does not fall: the line is the least gap of any sample that "
            "was computed, and must stay above the dotted bound."
        )
    common = set.intersection(*({row["n"] for row in rows} for rows in shown))
    at_one_n = [row for rows in shown for row in rows if common and row["n"] == max(common)]
    caption += " Second, the same quantile against V, which must stay below the dashed bound." * bool(at_one_n)
    last = shown[0][-1]
    finding = (
        f"For V = {parameters(last)['V']:g} at n = {last['n']:,} the quantile is {number(last['left'], 2)}, and the "
        f"bound is {number(last['right'] / last['left'], 2)} times as large."
    )
    panels = [partial(_against_n, shown, endless[:1]), *[partial(_against_dimension, at_one_n, level)] * bool(at_one_n)]
    return Lead(panels, caption, finding)


def _shared(row: Row) -> tuple[str, float]:
    return row["setting"], parameters(row)["δ"]


def _against_n(finite: list[list[Row]], endless: list[list[Row]], axes: Axes) -> None:
    least = min(row["left"] for rows in finite for row in rows)
    axes.set(xscale="log", yscale="log", ylim=(least / 1.4, 1.05), title=finite[0][0]["setting"])
    for rows, colour, marker in zip(finite, _COLOURS, MARKERS, strict=False):
        axes.plot(*columns(rows, "n", "left"), f"{marker}-", color=colour, label=f"V = {parameters(rows[0])['V']:g}")
    for rows in endless:
        axes.plot(*columns(rows, "n", "left"), "^-", color=RED, label="V = ∞")
        axes.plot(*columns(rows, "n", "right"), ":", color=RED, lw=1.2, label="Lower bound for V = ∞")
    for rows, colour in zip(finite, _COLOURS, strict=False):
        n, low, high = columns(rows, "n", "left_low", "left_high")
        draw_band(axes, n, low, high, colour)
    axes.set(xlabel="Sample size n", ylabel="Largest gap, sup |Lₙ − L|")


def _against_dimension(rows: list[Row], level: str, axes: Axes) -> None:
    V, (truth, bound) = [max(parameters(row)["V"], 1) for row in rows], columns(rows, "left", "right")
    axes.plot(V, truth, "-", color=GREY, lw=1, label=f"{level} quantile")
    for x, y, colour, marker in zip(V, truth, _COLOURS, MARKERS, strict=False):
        axes.plot(x, y, marker, color=colour, ms=4)
    draw_bound(axes, V, bound, "Upper bound")
    axes.set(xscale="log", yscale="log", ylim=(truth.min() / 1.5, bound.max() * 1.5), xlim=(V[0] / 1.3, V[-1] * 1.3))
    axes.set(xticks=V, xticklabels=[f"{x:g}" for x in V], title=f"The gap and its bound at n = {rows[0]['n']:,}")
    axes.set(xlabel="VC dimension V", ylabel="Largest gap, sup |Lₙ − L|")
    axes.tick_params(which="minor", bottom=False, labelbottom=False)
    says_nothing(axes, 1)
