"""The second figure of a claim: the ratio of its sides in every cell, with the controls, errata and fitted rates."""

from collections import defaultdict
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from riskbounds.reporting.figures.lead import columns, grouped
from riskbounds.reporting.figures.style import BLUE, GREY, ORANGE, PALE, PURPLE, RED
from riskbounds.reporting.words import Row, part, series_name

_EDGE, _LETTERS = 1.25, 56
_MARKS: dict[str, dict[str, Any]] = {
    "Holds": {"marker": "o", "color": BLUE},
    "Unresolved": {"marker": "s", "color": ORANGE},
    "Vacuous": {"marker": "o", "color": GREY, "mfc": "white"},
    "Violated": {"marker": "D", "color": "black"},
    "Control": {"marker": "x", "color": RED, "ms": 4},
    "As printed": {"marker": "+", "color": PURPLE, "ms": 5},
}


class PanelGrid:
    def __init__(self, rows: list[Row], font_size: float) -> None:
        self._series = grouped(rows, series_name)
        several = len({(row["setting"], part(row)) for row in rows}) > len({row["setting"] for row in rows})
        names = (series_name(own[0] if several else own[0] | {"case": ""}) for own in self._series)
        lines = (fill(name.replace(" = ", "\xa0=\xa0"), int(_LETTERS * 8 / font_size)) for name in names)
        self._names = [name.replace("\xa0", " ") for name in lines]
        self._edges = np.cumsum([0, *(name.count("\n") + 1.5 for name in self._names)])
        self.height = max(0.6, self._edges[-1] * font_size / 72)

    def __call__(self, axes: Axes) -> None:
        fitted = {i: row for i, rows in enumerate(self._series) for row in rows if row["rate_of"]}
        middles = (self._edges[1:] + self._edges[:-1]) / 2
        if fitted:
            axes.set(xticks=[], yticks=[], frame_on=False)
            self._rates(axes.inset_axes((0.74, 0, 0.26, 1)), middles[list(fitted)], list(fitted.values()))
            axes = axes.inset_axes((0, 0, 0.66, 1))
        self._ratios(axes)
        axes.set_yticks(middles, self._names)
        axes.tick_params(axis="y", length=0, pad=5)

    def _ratios(self, axes: Axes) -> None:
        points = defaultdict(list)
        for top, bottom, rows in zip(self._edges, self._edges[1:], self._series, strict=False):
            sizes = sorted({row["n"] for row in rows})
            for row in rows:
                y = top + (bottom - top) * (0.1 + 0.8 * (sizes.index(row["n"]) + 0.5) / len(sizes))
                kind = row["verdict" if row["variant"] == "theorem" else "variant"].replace("_", " ").capitalize()
                points[kind].append([y, *np.clip([row["ratio"], row["ratio_low"], row["ratio_high"]], 0, _EDGE)])
        for kind in (kind for kind in _MARKS if kind in points):
            y, ratio, low, high = np.transpose(points[kind])
            _bars(
                axes, y[low < high], low[low < high], high[low < high], color=_MARKS[kind]["color"], lw=0.5, alpha=0.6
            )
            mark: dict[str, Any] = {"ms": 2.5, "mew": 0.8} | _MARKS[kind]
            axes.plot(ratio, y, **mark, ls="", clip_on=False, label=kind)
        axes.axvline(1, color="black", lw=0.8)
        axes.set(xlim=(0, _EDGE), xticks=[0, 0.5, 1], xticklabels=["0", "0.5", "1"], xlabel="Ratio of the two sides")
        self._rules(axes)

    def _rates(self, axes: Axes, y: Any, rows: list[Row]) -> None:
        least = min(-1.25, min(row["stated_rate"] for row in rows) - 0.5)
        most = max(0.25, max(row["stated_rate"] for row in rows) + 0.25)
        rate, low, high, stated = np.clip(columns(rows, "rate", "rate_low", "rate_high", "stated_rate"), least, most)
        _bars(axes, y, low, high, color=GREY, lw=0.7)
        axes.plot(rate, y, ">", color=GREY, ms=3, clip_on=False, label="Fitted power")
        axes.plot(stated, y, "|", color="black", ms=8, label="Stated power")
        axes.set(xlim=(least, most), xticks=[-1, 0], xlabel="Power of n", yticks=[])
        self._rules(axes)

    def _rules(self, axes: Axes) -> None:
        inner, (left, right) = self._edges[1:-1], axes.get_xlim()
        _bars(axes, inner, 0 * inner + left, 0 * inner + right, color=PALE, lw=0.5, zorder=0)
        axes.set_ylim(self._edges[-1], 0)


def _bars(axes: Axes, y: Any, low: Any, high: Any, **style: Any) -> None:
    """As one line with gaps, which is quick to draw and small to store."""
    axes.plot(np.c_[low, high, np.nan * y].ravel(), np.repeat(y, 3), **style)
