"""The course of one hunt."""

import csv
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from riskbounds.reporting.figures import svg
from riskbounds.reporting.figures.sheet import Look, sheet
from riskbounds.reporting.figures.style import BLUE, GREEN, RED, SKY, TWO_COLUMNS
from riskbounds.reporting.words import Row, number, values
from riskbounds.stages.storage import store

_GRID = (60, 40)
"""Of the cases in each of so many boxes, one is drawn."""


def run(output: list[str], hunt: list[str], look: dict[str, Any]) -> None:
    (row,), style = store.read_table(hunt[0], "hunts").to_pylist(), Look(**look)
    cases = list(csv.DictReader(Path(hunt[1]).read_text(encoding="utf-8-sig").splitlines()))
    trace = {name: np.array([float(case[name] or "nan") for case in cases]) for name in ("evaluation", "n", "score")}
    trace["score"][~(abs(trace["score"]) < 1e300)] = np.nan
    panels = [partial(_panel, row, trace, x) for x in ("evaluation", "n")]
    with sheet(panels, style, 1.4, one_legend=True) as page:
        page.arrange(style.width or TWO_COLUMNS).save(*output[:2])
        svg.write(output[2], pictures={"lead": svg.pictures(page)})


def _panel(row: Row, trace: dict[str, Any], x: str, axes: Axes) -> None:
    constant, score = values(row["constant"] or ""), trace["score"]
    line = 1 if not constant else row["start"] if row["refute"] is None else row["refute"]
    meaning = f"{'Starting value' if row['refute'] is None else 'Value to refute'}, {constant} = {number(line, 5)}"
    if x == "n":
        axes.set(xlabel="Sample size n", xscale="log", xlim=(np.nanmin(trace["n"]) / 1.2, np.nanmax(trace["n"]) * 1.2))
    else:
        axes.set(xlabel="Cases tried", xlim=(0, 1.02 * len(score) + 1))
    seen = np.flatnonzero(~np.isnan(score))
    if len(seen):
        if 0 < 20 * line < np.nanmax(score):  # a few large values would flatten all others
            axes.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(line)))
            axes.locator_params(axis="y", numticks=6)
            axes.yaxis.set_major_formatter(lambda value, _: number(value))
        spots = axes.transScale.transform(np.c_[trace[x][seen], score[seen]])
        boxes = np.round((spots - spots.min(axis=0)) / (np.ptp(spots, axis=0) + 1e-300) * _GRID)
        shown = seen[np.unique(boxes, axis=0, return_index=True)[1]]
        axes.plot(trace[x][shown], score[shown], ".", color=SKY, ms=3.5, mew=0, label="A case")
    else:
        axes.set_title("No case gave a finite value")
    if len(seen) and x != "n":
        best = (np.fmin if constant and "at most" in row["finding"] else np.fmax).accumulate(score)
        turns = (np.diff(best, prepend=np.nan) != 0) & ~np.isnan(best) | (np.arange(len(best)) == len(best) - 1)
        axes.step(trace[x][turns], best[turns], color=BLUE, where="post", label="The hardest so far")
    if row["value"] is not None and abs(row["value"]) < 1e300:
        axes.axhline(row["value"], color=GREEN, lw=1, label="Reported value")
    axes.axhline(line, color=RED, ls="--", lw=1, label=meaning if constant else "Above this, a violation")
    axes.set_ylabel(f"Critical value of {constant}" if constant else "Ratio of the two sides")
