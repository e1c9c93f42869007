"""Theorem 1.1: learning curves with and without noise, and the n that ERM needs beside the theorem's."""

import re
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from riskbounds.reporting.figures.lead import Evidence, Lead, columns, grouped, sizes
from riskbounds.reporting.figures.style import COLOURS, GREY, MARKERS, draw_band, draw_bound
from riskbounds.reporting.words import Row, number, parameters
from riskbounds.support.arrays import Floats
from riskbounds.verdicts import CHANCE

_SLOW = -0.7
"""A curve with a larger power of n than this shows the agnostic rate."""


def lead(evidence: Evidence) -> Lead | None:
    """The first noise-free setting, and the first that learns slowly. Each has the sharper bound that applies to it."""
    noise_free = {row["setting"] for row in evidence.rows if row["case"] == "noise-free"}
    rows = [row for row in evidence.rows if (row["case"] == "noise-free") == (row["setting"] in noise_free)]
    rows = [row | min(row.get("points", ()), key=_distance_from_usual_level, default={}) for row in rows]
    series = grouped(rows, lambda row: (row["setting"], row["k"], parameters(row)["δ"]))
    series = [list({row["n"]: row for row in own}.values()) for own in series]
    series = [own for own in series if sizes(own) > 1 and np.isfinite(_curves(own)).all() and (_curves(own) > 0).all()]
    series = [own for own in series if parameters(own[0])["δ"] == parameters(max(series, key=sizes)[0])["δ"]]
    if not evidence.picked:
        series.sort(key=lambda own: (sizes(own) < 3, _power(own) < _SLOW and own[0]["setting"] not in noise_free))
        series = [
            own[0]
            for free in (True, False)
            if (own := [one for one in series if (one[0]["setting"] in noise_free) == free])
        ]
    if not series:
        return None
    delta = parameters(series[0][0])["δ"]
    caption = (
        f"First, the excess risk ε in the class that ERM stays below on {100 * (1 - delta):g}% of samples, against n. "
        "Bands are confidence limits, and dotted lines show the slopes of 1/n and 1/√n. Second, the same curves read "
        "the other way: the n that ERM really needs for a given ε (solid), and the n that the theorem asks for "
        "(dashed). Without noise, that is by the theorem's sharper bound."
    )
    n, truth, promised = _curves(series[-1])[:, -1]
    finding = (
        f"In the setting “{series[-1][0]['setting']}”, {n:,.0f} points give ERM an accuracy of {number(truth, 2)}, "
        f"where the theorem promises {number(promised, 2)}."
    )
    return Lead([partial(_learning, series, delta), partial(_needed, series, delta)], caption, finding)


def _distance_from_usual_level(point: Row) -> float:
    return abs(point["log_right"] - np.log(CHANCE))


def _curves(rows: list[Row]) -> Floats:
    """n, the quantile of the excess risk, and the theorem's ε."""
    return np.array([columns(rows, "n")[0], _quantiles(rows)[0], [parameters(row)["ε"] for row in rows]])


def _quantiles(rows: list[Row]) -> Floats:
    """With their confidence limits. The witness has all three, or the one exact value."""
    return np.transpose([np.resize(np.array(re.findall(r"\d[\d.e+-]*", row["witness"]), float), 3) for row in rows])


def _power(rows: list[Row]) -> float:
    log_n, log_excess = np.log(_curves(rows)[:2])
    return np.polyfit(log_n, log_excess, 1)[0]


def _learning(series: list[list[Row]], delta: float, axes: Axes) -> None:
    for rows, colour, marker in zip(series, COLOURS * 2, MARKERS * 2, strict=False):
        n, truth, _ = _curves(rows)
        axes.plot(n, truth, f"{marker}-", color=colour, label=f"{rows[0]['setting']}: slope {number(_power(rows), 2)}")
    free = {rows[0]["case"] == "noise-free": rows for rows in series}
    for rows, power, name in ((rows, -1.0, "1/n") if key else (rows, -0.5, "1/√n") for key, rows in free.items()):
        n, truth, _ = _curves(rows)
        guide = truth[-1] * (n[[0, -1]] / n[-1]) ** power * (0.4 if power == -1 else 3)
        axes.plot(n[[0, -1]], guide, ":", color=GREY, lw=1)
        axes.annotate(name, (n[-1], guide[-1]), (3, 0), textcoords="offset points", va="center", color=GREY)
    sizes = [row["n"] for rows in series for row in rows]
    axes.set(xscale="log", yscale="log", xlim=(min(sizes) / 1.3, max(sizes) * (max(sizes) / min(sizes)) ** 0.2))
    axes.set(
        title="Learning curves of ERM", xlabel="Sample size n", ylabel=f"Excess risk ε, {100 * (1 - delta):g}% quantile"
    )
    ends = np.concatenate([_quantiles(rows).ravel() for rows in series])
    axes.set_ylim(min(axes.get_ylim()[0], ends[ends > 0].min() / 1.2), max(axes.get_ylim()[1], 1.2 * ends.max()))
    for rows, colour in zip(series, COLOURS * 2, strict=False):
        _, low, high = _quantiles(rows)
        draw_band(axes, _curves(rows)[0], low, high, colour)


def _asked(rows: list[Row], epsilon: Floats) -> Floats:
    """The theorem's n for each ε, also beyond the sizes that were judged.

    Its agnostic ε is a constant over √n. Its noise-free ε is (a + b log n)/n once it is below 1.
    """
    n, _, promised = _curves(rows)
    sizes = np.geomspace(n[0], 1e20, 200)
    if rows[0]["case"] == "agnostic":
        reached = promised[-1] * np.sqrt(n[-1] / sizes)
    elif promised[-2] < 1:
        reached = np.polyval(np.polyfit(np.log(n[-2:]), (n * promised)[-2:], 1), np.log(sizes)) / sizes
    else:
        sizes, reached = n, promised
    return np.exp(np.interp(-np.log(epsilon), -np.log(reached), np.log(sizes), np.nan, np.nan))


def _needed(series: list[list[Row]], delta: float, axes: Axes) -> None:
    least = min(_curves(rows)[1].min() for rows in series)
    epsilon = np.geomspace(least, max(_curves(rows)[1].max() for rows in series), 25)
    for rows, colour, marker in zip(series, COLOURS * 2, MARKERS * 2, strict=False):
        (n, truth, _), name = _curves(rows), rows[0]["setting"]
        axes.plot(truth, n, f"{marker}-", color=colour, label=f"{name}: ERM needs")
        draw_bound(axes, epsilon, _asked(rows, epsilon), f"{name}: the theorem asks", colour)
    axes.set(xscale="log", yscale="log", xlabel="Accuracy ε", ylabel="Sample size n")
    axes.set_title(f"Points needed for ε, with δ = {delta:g}")
