"""The truth beside its bound: the figure of any claim that has none of its own, and of ``Result.plot``."""

from collections import Counter
from functools import partial
from itertools import cycle, islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from riskbounds.reporting.figures.lead import Evidence, Lead, columns, grouped, sizes
from riskbounds.reporting.figures.legends import draw_with_labels, legend_entries
from riskbounds.reporting.figures.sheet import Panel
from riskbounds.reporting.figures.style import COLOURS, MARKERS, ONE_COLUMN, RED, draw_band, draw_bound, says_nothing
from riskbounds.reporting.words import Row, parameters, part, values
from riskbounds.verdicts.summary import is_lower_bound

_ALL_UP_TO, _MOST_CURVES = 4, 4


def lead(evidence: Evidence) -> Lead:
    """A panel for each setting and part of the statement. Of many, the closest one and the longest of the others."""
    groups = grouped(evidence.rows, lambda row: (row["setting"], part(row), is_lower_bound(row)))
    caption = ""
    if len(groups) > _ALL_UP_TO and not evidence.picked:
        first, *others = sorted(groups, key=_closeness)
        caption = f" These are two of {len(groups)} settings."
        groups = [
            first,
            min(others, key=lambda rows: (_closeness(rows)[:2], part(rows[0]) == part(first[0]), -sizes(rows))),
        ]
    shown = [row for rows in groups for row in rows]
    sides = {"above" if is_lower_bound(row) else "below" for row in shown}
    where = f"{sides.pop()} the bound" if len(sides) == 1 else "below an upper bound and above a lower one"
    limits = " All is exact." * all(row["method"] == "exact" for row in shown)
    if any(row["verdict"] == "unresolved" for row in shown):
        limits = " Where a confidence limit passes the bound, the replicates are too few to settle the claim."
    caption = (
        f"The computed left side (solid) and its bound (dashed). The claim is that it stays {where}.{limits}{caption}"
    )
    return Lead([partial(_panel, rows, evidence.left) for rows in groups], caption)


def plot(rows: list[Row], left: str, axes: Axes | None) -> Axes:
    return on_axes(lambda axes: _draw(axes, rows, left, len(rows)), axes)


def plot_values(rows: list[Row], axes: Axes | None) -> Axes:
    return on_axes(partial(draw_values, rows), axes)


def draw_values(rows: list[Row], axes: Axes) -> None:
    """The left sides alone, each under the name of its case. A row may say that its curve is ``dashed``."""
    variable = _variable(rows)
    placed = [row | {"x": parameters(row)[variable] if variable else row["n"]} for row in rows]
    spans = [row | {"left": row["left_low"] or row["left"], "right": row["left_high"]} for row in placed]
    earlier = {name: getattr(axes, f"get_{name}")() for name in ("xscale", "yscale", "xlim", "ylim") if axes.lines}
    _scale(axes, [row | {"right": row["left"]} for row in placed] + spans, variable)
    if earlier:  # the curves that the axes have already stay in view
        limits = {name: [*earlier[name], *getattr(axes, f"get_{name}")()] for name in ("xlim", "ylim")}
        for name, ends in limits.items():
            ends = [end for end in ends if end > 0 or earlier[f"{name[0]}scale"] != "log"]
            axes.set(**{f"{name[0]}scale": earlier[f"{name[0]}scale"], name: (min(ends), max(ends))})
    curves, styles = _curves(placed, variable), islice(zip(cycle(COLOURS), cycle(MARKERS)), len(axes.lines), None)
    for own, name in zip(curves, _names(curves, variable), strict=True):
        words = ", ".join(filter(None, [own[0]["case"] * (len({row["case"] for row in rows}) == 1), name]))
        if own[0].get("dashed"):
            x, value, low, high = columns(own, "x", "left", "left_low", "left_high")
            draw_bound(axes, x, value, words)
            draw_band(axes, x, low, high, "black", _band_name(own[0]))
        else:
            _draw_truth(axes, own, words, *next(styles), with_kind=False)
    axes.set(xlabel=values(variable) if variable else "Sample size n", ylabel="Value")


def on_axes(draw: Panel, axes: Axes | None) -> Axes:
    """With a legend, on new axes unless some are given."""
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.subplots(figsize=(1.5 * ONE_COLUMN, ONE_COLUMN), layout="constrained")[1]
    draw_with_labels(draw, axes)
    entries = legend_entries(axes)
    legend = axes.legend(entries.values(), entries, frameon=False)
    for text in (axes.xaxis.label, axes.yaxis.label, *legend.get_texts()):
        text.set_parse_math(False)
    return axes


def _closeness(rows: list[Row]) -> tuple[bool, bool, bool, float]:
    """A violation comes first, and a truth of 0 or a single point last."""
    telling = [row["ratio"] for row in rows if row["verdict"] != "vacuous" and row["left"]]
    return all(row["verdict"] != "violated" for row in rows), not telling, len(telling) < 3, -max(telling, default=0)


def _panel(rows: list[Row], left: str, axes: Axes) -> None:
    _draw(axes, rows, left, _MOST_CURVES)
    shared = [
        f"{name} = {rows[0][name]:,}" for name in ("k", "n") if {row[name] for row in rows} - {None} == {rows[0][name]}
    ]
    shared = [words for words in shared if words != "k = 1"]
    shared += [values(rows[0]["parameters"])] * (len({row["parameters"] for row in rows}) == 1)
    shared += ["absolute Rₙ"] * (rows[0]["convention"] == "absolute")
    axes.set_title(", ".join(filter(None, [rows[0]["setting"], part(rows[0]), *shared])))


def _draw(axes: Axes, rows: list[Row], left: str, most: int) -> None:
    """Against n, or against a free variable if that takes more values. Sides that no float holds are logarithms."""
    variable = _variable(rows)
    rows = [row | {"x": parameters(row)[variable] if variable else row["n"]} for row in rows]
    logs = columns(rows, "log_left", "log_right")
    if (np.isfinite(logs) & (np.abs(logs) > 690)).any():
        left, rows = f"log₁₀ of: {left}", [_as_logarithms(row) for row in rows]
    curves = _curves(rows, variable)
    if len(curves) > most:
        curves.sort(key=lambda own: all(row["verdict"] != "violated" for row in own))
        curves = [curves[round(i)] for i in np.linspace(0, len(curves) - 1, most)]
    rows = [row for own in curves for row in own]
    _scale(axes, rows, variable)
    for own, name, colour, marker in zip(curves, _names(curves, variable), cycle(COLOURS), cycle(MARKERS)):
        twins = [other for other in curves if _truth(other) == _truth(own)]
        if own is twins[0]:
            alone = len(twins) == len(curves) > 1
            _draw_truth(axes, own, "" if alone else name, "black" if alone else colour, marker)
        _draw_bound(axes, own, name, colour if name else "black")
    if violated := [row for row in rows if row["verdict"] == "violated"]:
        x, truth = columns(violated, "x", "left")
        axes.scatter(x, truth, s=70, fc="none", ec=RED, lw=0.9, label="Violated", zorder=3)
    if len({(row["trivial"], is_lower_bound(row)) for row in rows}) == 1 and any(
        row["verdict"] == "vacuous" for row in rows
    ):
        says_nothing(axes, rows[0]["trivial"], is_lower_bound(rows[0]))
    axes.set(xlabel=values(variable) if variable else "Sample size n", ylabel=left)


def _variable(rows: list[Row]) -> str | None:
    """The free variable that takes most values at one n, if those are more than the values of n."""
    shared = [
        name for name in parameters(rows[0]) if all(np.isfinite(parameters(row).get(name, np.nan)) for row in rows)
    ]
    alike = grouped(rows, lambda row: (row["n"], row["k"], row["case"]))
    counts = {name: max(len({parameters(row)[name] for row in own}) for own in alike) for name in shared}
    return max((name for name in counts if counts[name] > sizes(rows)), key=counts.__getitem__, default=None)


def _as_logarithms(row: Row) -> Row:
    sides = {
        f"{side}{end}": row[f"log_{side}"] / np.log(10) for side in ("left", "right") for end in ("", "_low", "_high")
    }
    return row | sides | {"trivial": np.nan, "logarithms": True}


def _curves(rows: list[Row], variable: str | None) -> list[list[Row]]:
    """A list that is too short at a small n has its last model in place of k, and that does not break the curve."""
    several = any(len({row["k"] for row in own}) > 1 for own in grouped(rows, lambda row: row["n"]))
    several |= len(grouped(rows, lambda row: row["k"])) > 1 and bool(variable)
    alike = grouped(
        rows, lambda row: (row["n"] if variable else 0, row["k"] if several else 0, part(row), is_lower_bound(row))
    )
    curves = []
    for own in alike:
        # A free variable may follow n. If none does, its values tell the curves apart, and else their order.
        fixed = not variable and len({row["parameters"] for row in own}) < len(own) / 2 + 1 and sizes(own) > 1
        seen = Counter[Any]()
        for row in own:
            seen[key := (row["x"], row["parameters"] * fixed)] += 1
            row["curve"] = (key[1], seen[key])
        curves += [sorted(one, key=lambda row: row["x"]) for one in grouped(own, lambda row: row["curve"])]
    return curves


def _names(curves: list[list[Row]], variable: str | None) -> list[str]:
    """What is the same along each curve, and differs between them."""

    several_models = len({row["k"] for own in curves for row in own} - {None}) > 1

    def traits(row: Row) -> list[str]:
        model = f"k = {row['k']}" if several_models and row["k"] is not None else ""
        return [f"n = {row['n']:,}", model, part(row), *values(row["parameters"]).split(", ")]

    fixed = [[one for one in traits(own[0]) if one and all(one in traits(row) for row in own)] for own in curves]
    names = [", ".join(one for one in own if not all(one in other for other in fixed)) for own in fixed]
    if len(set(names)) < len(names) or (len(names) > 1 and not all(names)):
        names = [", ".join(filter(None, [name, f"part {i}"])) for i, name in enumerate(names, 1)]
    return names


def _scale(axes: Axes, rows: list[Row], variable: str | None) -> None:
    """Logarithmic where there is a rate. The limits follow the values, as confidence limits may be far wider."""
    x, truth, bound = columns(rows, "x", "left", "right")
    if x.min() > 0 and x.max() >= 8 * x.min():
        axes.set_xscale("log")
    elif x.min() == x.max():
        axes.set(xticks=x[:1], xticklabels=[f"{x[0]:,.10g}"], xlim=(x[0] - 1, x[0] + 1))
    elif not variable:
        axes.locator_params(axis="x", integer=True)
    shown = np.append(truth, bound)
    shown = shown[np.isfinite(shown)] if np.isfinite(shown).any() else np.zeros(1)
    positive = shown[shown > 0]
    spread = 2 if axes.get_xscale() == "log" and len(set(bound)) > 1 else 20
    if (
        (truth > 0).any()
        and min(truth.min(), bound.min()) >= 0
        and len(positive)
        and "logarithms" not in rows[0]
        and positive.max() > spread * positive.min()
        and (bound > 0).all()
    ):
        margin = max(1.3, (positive.max() / positive.min()) ** 0.06)
        axes.set(yscale="log", ylim=(positive.min() / margin ** (1 + (truth == 0).any()), positive.max() * margin))
    else:
        low, high = min(shown.min(), 0), max(shown.max(), 0)
        axes.set_ylim(low - 0.04 * (high - low or 1) * (shown.min() <= 0), high + 0.1 * (high - low or 1))


def _truth(rows: list[Row]) -> list[tuple[Any, ...]]:
    """Equal for curves that bound one quantity, which is drawn once."""
    return [(row["n"], row["k"], row["x"], f"{row['left']:.9g}") for row in rows]


def _draw_bound(axes: Axes, rows: list[Row], name: str, colour: str) -> None:
    x, bound, low, high = columns(rows, "x", "right", "right_low", "right_high")
    kind = rows[0].get("right_name") or ("Lower bound" if is_lower_bound(rows[0]) else "Upper bound")
    kind += " (infinite)" * bool(np.isinf(bound).all())
    draw_bound(axes, x, bound, kind + f", {name}" * bool(name), colour)
    if any(row["method"] != "exact" for row in rows):
        draw_band(axes, x, low, high, colour, "Limits of the bound")


def _draw_truth(axes: Axes, rows: list[Row], name: str, colour: str, marker: str, with_kind: bool = True) -> None:
    (x, truth), (bottom, top) = columns(rows, "x", "left"), axes.get_ylim()
    exact, suffix = all(row["method"] == "exact" for row in rows), f", {name}" * bool(name)
    inside = (bottom <= truth) & (truth <= top)
    sampled = "On the computed samples" if rows[-1]["case"].endswith("computed samples") else "Estimate"
    label = ("Exact value" if exact else sampled) + suffix if with_kind else name
    axes.plot(x, np.where(inside, truth, np.nan), f"{marker}-", color=colour, label=label)
    for off, edge, sign, words in ((truth < bottom, bottom, "v", "Zero"), (truth > top, top, "^", "Infinite")):
        if off.any():
            axes.scatter(
                x[off],
                np.full(off.sum(), edge),
                18,
                marker=sign,
                fc="white",
                ec=colour,
                clip_on=False,
                zorder=3,
                label=words,
            )
    if not exact:
        low, high = columns(rows, "left_low", "left_high")
        draw_band(axes, x, low, high, colour, _band_name(rows[0]))


def _band_name(row: Row) -> str:
    return "Enclosure" if row["method"] == "all_laws" else "Confidence limits"
