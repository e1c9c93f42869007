"""A fitted classifier on the line, over its sample."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from riskbounds.reporting.figures.panels import draw_panels, read_groups, varied
from riskbounds.reporting.figures.style import BLUE, ORANGE
from riskbounds.reporting.words import Labels

_MOST_POINTS = 1000


def run(output: list[str], table: str, labels: Labels, look: dict[str, Any]) -> None:
    """First come the settings in which the rule goes furthest into its list."""
    groups = sorted(read_groups(table, labels, ["n"]), key=lambda rows: -rows["k"].iloc[0])
    draw_panels(output, varied(groups, "population"), _panel, look, most=4, height=1.0)


def _panel(axes: Axes, rows: pd.DataFrame) -> None:
    points, steps = rows[rows["element"] == "point"], rows[rows["element"] == "classifier"]
    points = points[:_MOST_POINTS]
    spread = 0.5 * (np.arange(len(points)) * 0.618034 % 1 - 0.5)
    for label, colour in enumerate([ORANGE, BLUE]):
        own = (points["label"] == label).to_numpy()
        axes.plot(points["x"][own], label + spread[own], ".", color=colour, ms=2.5, mew=0)
        axes.plot([], [], "o", color=colour, label=f"Points labelled {label}")
    x = steps[["x", "x_end"]].to_numpy().ravel()
    axes.plot(x, steps["label"].repeat(2), color="black", lw=1.2, label="The classifier")
    axes.set(title=f"{axes.get_title()}, k = {rows['k'].iloc[0]}", xlabel=rows["feature"].iloc[0])
    axes.set(yticks=[0, 1], ylim=(-0.35, 1.35), ylabel="Label")
