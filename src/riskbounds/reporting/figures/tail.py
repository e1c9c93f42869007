"""A tail along its curve, on a logarithmic axis against its bound. Far from that, it is drawn by its quantiles."""

from collections.abc import Hashable
from functools import partial
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, NullLocator

from riskbounds.reporting.figures import sides
from riskbounds.reporting.figures.lead import Evidence, Lead, columns, grouped
from riskbounds.reporting.figures.style import COLOURS, MARKERS, RED, draw_band, draw_bound
from riskbounds.reporting.words import Row, number, parameters, part, values
from riskbounds.support.arrays import Floats
from riskbounds.verdicts import CHANCE, UNNAMED

_FAR_OFF, _MOST_CURVES, _LEAST_SHOWN = 2, 3, 1e-13
_UNNAMED_THRESHOLD = "Threshold of the event"


def lead(evidence: Evidence) -> Lead | None:
    """The cell whose tail is seen best, and the one whose bound is surely widest. Each picked setting gets a panel."""
    if not (curves := [row for row in evidence.rows if row.get("points")]):
        return None
    if not (tails := [row for row in curves if _is_drawn(row)]):
        return sides.lead(evidence._replace(rows=_point_by_point(evidence.rows)))
    if evidence.picked:
        shown = [max(own, key=_clarity) for own in grouped(tails, lambda row: row["setting"])]
    else:
        shown = [max(tails, key=_clarity)]
        far = [row for row in tails if row["setting"] != shown[0]["setting"] and _too_wide(row) > _FAR_OFF]
        shown += [max(far, key=_farness)] if far else []
    panels = [partial(_panel, row, evidence.left) for row in shown]
    return Lead(panels, _caption(shown), _finding(shown))


def plot(rows: list[Row], left: str, axes: Axes | None) -> Axes:
    """For ``Result.plot``. Of many tails it draws a few, the violated ones first, each with all its bounds."""
    if not (tails := [row for row in rows if row.get("points") and _is_drawn(row)]):
        return sides.plot(_point_by_point(rows), left, axes)
    shared = sorted(_by_tail(tails), key=lambda own: all(row["verdict"] != "violated" for row in own))
    places = np.unique(np.linspace(0, len(shared) - 1, _MOST_CURVES).round().astype(int))
    return sides.on_axes(partial(_draw, [row for i in places for row in shared[i]], left), axes)


def _by_tail(rows: list[Row]) -> list[list[Row]]:
    """The rows in groups, each of which bounds one probability."""

    def tail(row: Row) -> Hashable:
        cell = (row[name] for name in ("population", "family", "n", "k", "variant", "twin"))
        return *cell, *sorted((one["at"], f"{one['left']:.9g}", one["threshold"] or 0) for one in row["points"])

    return grouped(rows, tail)


def _point_by_point(rows: list[Row]) -> list[Row]:
    """The row for what a curve leaves uncovered repeats one value, unless it has points of its own."""
    return [row | point for row in rows for point in (row["points"] if row["along"] else [{}])]


def _is_drawn(row: Row) -> bool:
    """Whether it is a tail that is not vacuous, with several values."""
    return row["least_bound"] is not None and len(_shown(row)) > 1


def _shown(row: Row) -> list[Row]:
    """The points at which the replicates could see an event of the bound's probability, or did see one."""
    least = 1 / row["replicates"] if row["replicates"] else _LEAST_SHOWN
    return [
        one
        for one in row["points"]
        if 0 < one["right"] <= 1 and (one["right"] >= least or one["events"] or one["verdict"] == "violated")
    ]


def _seen(row: Row) -> int:
    return sum(point["left"] > 0 for point in _shown(row))


def _too_wide(row: Row) -> float:
    """The threshold over the quantile, where the limits of that are positive; else 0."""
    known = row["quantile"] is not None and min(row["quantile_low"], row["threshold"]) > 0
    return row["threshold"] / row["quantile"] if known else 0


def _is_far(row: Row) -> bool:
    """Whether quantiles show more of the tail than the events do."""
    return _too_wide(row) > (0 if _seen(row) < 3 else 2 * _FAR_OFF if row["method"] == "exact" else np.inf)


def _clarity(row: Row) -> tuple[bool, bool, float, bool, int]:
    seen = _seen(row)
    return row["verdict"] == "violated", seen > 2, seen * row["ratio"] ** 0.1, _too_wide(row) > 0, len(_shown(row))


def _farness(row: Row) -> tuple[bool, bool, float]:
    """A long curve on replicates comes first. The quantile counts with its upper limit."""
    return (
        row["method"] != "exact",
        row["largest_bound"] > 5 * row["least_bound"],
        row["threshold"] / row["quantile_high"],
    )


def _panel(row: Row, left: str, axes: Axes) -> None:
    _draw([row], left, axes)
    model = f"k = {row['k']}" if row["k"] not in (None, 1) else ""
    axes.set_title(", ".join(filter(None, [row["setting"], part(row), model, f"n = {row['n']:,}"])))


def _draw(rows: list[Row], left: str, axes: Axes) -> None:
    shared = _by_tail(rows)
    rows = [own[0] if len(own) == 1 else _as_one_tail(own) for own in shared]
    curves = [[one for one in _shown(row) if one["quantile"] is not None or not _is_far(row)] for row in rows]
    name, by_threshold = _x_name(rows[0]["along"], curves)
    bottom = min(map(_bottom, rows, curves))
    axes.set(yscale="log", ylim=(bottom, 1.25), xlabel=name, ylabel="Probability" if left == UNNAMED else left)
    _label_powers(axes, bottom)
    against, others = "threshold" if by_threshold else "at", cycle(COLOURS[len(rows) :])
    for own, row, points, colour, marker, words in zip(
        shared, rows, curves, COLOURS, MARKERS, _names(rows), strict=False
    ):
        points.sort(key=lambda one: one[against])
        x, bound = columns(points, against, "right")
        right = row.get("right_name") or "Bound"
        if len(own) == 1:
            draw_bound(axes, x, bound, right, colour if words else "black")
        for i, one in enumerate(own if len(own) > 1 else (), 1):
            finite = sorted(
                (point for point in one["points"] if point["right"] < np.inf), key=lambda point: point[against]
            )
            x_of_bound, bound = columns(finite, against, "right")
            draw_bound(axes, x_of_bound, bound, (part(one) or f"{right} {i}") + words, next(others))
        if by_threshold and _is_far(row):
            _by_quantiles(axes, points, colour, marker, f"Quantiles{words}")
        else:
            _by_probabilities(axes, x, points, colour, marker, _kind(row) + words)
    if by_threshold and len(rows) == 1 and _too_wide(rows[0]) > 1.2:
        _arrow(axes, rows[0])
    if (start := axes.dataLim.x0) >= 0 and by_threshold and start < axes.dataLim.x1 / 3:
        axes.set_xlim(left=0)
    elif start > 0 and axes.dataLim.x1 > 100 * start:
        axes.set_xscale("log")


def _as_one_tail(rows: list[Row]) -> Row:
    """One row for the tail that these all bound. At each value it has the closest bound, and no quantile."""
    alike = grouped((one for row in rows for one in row["points"]), lambda one: one["at"])
    points = [min(own, key=lambda one: one["right"]) | {"quantile": None} for own in alike]
    return rows[0] | {"case": "", "quantile": None, "points": points}


def _kind(row: Row) -> str:
    return "Exact probability" if row["method"] == "exact" else "Observed frequency"


def _names(rows: list[Row]) -> list[str]:
    traits = [[f"n = {row['n']:,}", f"k = {row['k']}", part(row)] for row in rows]
    names = ["".join(f", {one}" for one in own if one and not all(one in other for other in traits)) for own in traits]
    return names if len(set(names)) == len(names) else [f"{name}, curve {i}" for i, name in enumerate(names, 1)]


def _x_name(variable: str, curves: list[list[Row]]) -> tuple[str, bool]:
    """The event's threshold, if that moves along each curve; it may have a name among the parameters."""
    thresholds = [{point["threshold"] for point in points} for points in curves]
    if any(None in own or len(own) < 2 for own in thresholds):
        return values(variable), False
    named = (
        name
        for name in parameters(curves[0][0])
        if all(np.isclose(parameters(one).get(name, np.nan), one["threshold"], 2e-3, 0) for one in curves[0])
    )
    return next((f"Threshold {values(name)}" for name in named), _UNNAMED_THRESHOLD), True


def _bottom(row: Row, points: list[Row]) -> float:
    """An exact tail is followed for some way below its bound."""
    truth, bound = columns(points, "left", "right")
    if row["replicates"] or _is_far(row):
        return min(bound.min(), 0.4 * CHANCE if _is_far(row) else 0.5 / row["replicates"]) / 1.5
    return min(bound.min(), max(truth[truth > 0].min(initial=1), 1e-4 * min(bound.min(), truth.max()))) / 2


def _label_powers(axes: Axes, bottom: float) -> None:
    """From 1 downwards."""
    decades = int(-np.log10(bottom))
    ticks = 10.0 ** -np.arange(0, decades + 1, decades // 6 + 1) if decades > 1 else np.array([1, 0.3, 0.1, 0.03])
    axes.yaxis.set_major_locator(FixedLocator(ticks[ticks >= bottom].tolist()))
    axes.yaxis.set_major_formatter(lambda value, _: number(value))
    axes.yaxis.set_minor_locator(NullLocator())


def _by_probabilities(axes: Axes, x: Floats, points: list[Row], colour: str, marker: str, name: str) -> None:
    (truth, low, high), bottom = columns(points, "left", "left_low", "left_high"), axes.get_ylim()[0]
    axes.plot(x, np.where(truth > 0, truth, np.nan), f"{marker}-", color=colour, ms=2.5, label=name)
    if (low < high).any():
        draw_band(axes, x, low, high, colour)
    if (never := truth == 0).any():
        words = "Zero" if points[0]["method"] == "exact" else "Never observed"
        edge = np.full(never.sum(), bottom)
        axes.scatter(x[never], edge, 14, marker="v", fc="white", ec=colour, clip_on=False, zorder=3, label=words)
    if (violated := np.array([one["verdict"] == "violated" for one in points])).any():
        axes.scatter(x[violated], truth[violated], s=45, fc="none", ec=RED, lw=0.9, label="Violated", zorder=3)


def _by_quantiles(axes: Axes, points: list[Row], colour: str, marker: str, name: str) -> None:
    """The quantile that is passed with probability b is a point of the tail, at the height of the bound b."""
    known = [one for one in points if one["quantile"] is not None]
    chance, quantile, low, high, threshold = columns(
        known, "right", "quantile", "quantile_low", "quantile_high", "threshold"
    )
    axes.plot(quantile, chance, f"{marker}-", color=colour, ms=2.5, label=name)
    if (told := (low < high) & (high < threshold)).any():
        axes.fill_betweenx(
            chance[told], low[told], high[told], color=colour, alpha=0.18, lw=0, label="Confidence limits"
        )


def _arrow(axes: Axes, row: Row) -> None:
    """From the quantile to the threshold, at the height where the verdicts' table has them."""
    chance, ends = _usual(row)["right"], (row["quantile"], row["threshold"])
    if (ends[1] - ends[0]) < 0.2 * (axes.dataLim.x1 - min(axes.dataLim.x0, 0)):
        return
    style = {"arrowstyle": "<->", "lw": 0.7, "shrinkA": 1.5, "shrinkB": 1.5, "mutation_scale": 6}
    axes.annotate("", (ends[0], chance), (ends[1], chance), arrowprops=style)
    words = f"{number(_too_wide(row), 2)} times\ntoo wide"
    place = (0.4 * ends[0] + 0.6 * ends[1], chance)
    text = axes.annotate(words, place, (0, -3), textcoords="offset points", ha="center", va="top")
    text.set(bbox={"fc": "white", "lw": 0, "pad": 0}, zorder=1.5)  # over the limits, and under the curves


def _usual(row: Row) -> Row:
    """The point whose threshold and quantile stand in the row."""
    alike = (one for one in row["points"] if (one["threshold"], one["quantile"]) == (row["threshold"], row["quantile"]))
    return min(alike, key=lambda one: abs(one["log_right"] - np.log(CHANCE)))


def _caption(rows: list[Row]) -> str:
    caption = (
        "The probability of passing each threshold (solid), and the bound on it (dashed), which it must stay below."
    )
    if any(map(_is_far, rows)):
        caption += (
            " Where the bound's thresholds are hardly ever passed, the dots are quantiles: each is the threshold that "
            "is passed with the probability at its height. Their limits are drawn only where they stay below the bound."
        )
    if any(_x_name(row["along"], [_shown(row)])[0] == _UNNAMED_THRESHOLD for row in rows):
        caption += (
            " The threshold is the event's right side, less any constant part, and stands at its mean if it is random."
        )
    if any(_too_wide(row) > _FAR_OFF for row in rows):
        caption += (
            " Where they are far apart, an arrow joins the true quantile to the threshold for which the bound gives "
            "the same probability, and says how many times as large that is."
        )
    return caption


def _finding(rows: list[Row]) -> str:
    found = [
        f"{number(_too_wide(row), 2)} times the quantile in the setting “{row['setting']}” "
        f"(n = {row['n']:,}, probability {number(_usual(row)['right'], 1)})"
        for row in rows[:2]
        if _too_wide(row)
    ]
    return f"The bound's threshold is {', and '.join(found)}." if found else ""
