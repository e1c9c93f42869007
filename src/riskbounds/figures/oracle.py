"""Both sides of an oracle inequality against n, and where the bound says nothing."""

import pandas as pd
from matplotlib.axes import Axes

from riskbounds.figures.style import BLUE, GREEN, PALE, RED, draw_panels

_TITLES = {
    "rademacher": "Theorem 2.2: selection by Rademacher penalties (CONVENTION $R_n$)",
    "vc": "Theorem 2.3: selection by VC penalties",
}


def run(output: list[str], table: str, rule: str) -> None:
    draw_panels(table, output, _panel, _TITLES[rule])


def _panel(axes: Axes, cells: pd.DataFrame) -> None:
    cells = cells.sort_values("n")
    n, band = cells["n"], 2 * cells["lhs_stderr"]
    axes.plot(n, cells["rhs"], "s-", color=RED, label="Right side: the bound", clip_on=False)
    axes.plot(n, cells["lhs"], "o-", color=BLUE, label="Left side: mean excess risk", clip_on=False)
    axes.fill_between(
        n, cells["lhs"] - band, cells["lhs"] + band, color=BLUE, alpha=0.25, lw=0, label="± 2 standard errors"
    )
    axes.plot(
        n,
        cells["oracle_excess_risk"],
        "^:",
        color=GREEN,
        label="The oracle model's excess risk",
        clip_on=False,
    )

    shown = cells[["rhs", "lhs", "oracle_excess_risk", "excess_range"]].to_numpy()
    least, top = shown[shown > 1e-12].min(), 1.5 * shown.max()
    if shown.min() > 1e-12:
        axes.set(yscale="log", ylim=(least / 1.5, top))
    else:  # a logarithmic axis has no place for an excess risk of 0
        axes.set_yscale("symlog", linthresh=10.0 ** int(f"{least:e}".split("e")[1]), linscale=0.5)
        axes.set_ylim(0, top)
    label = "Says nothing: no classifier is worse"
    axes.axhspan(cells["excess_range"].iloc[0], top, color=PALE, lw=0, zorder=0, label=label)
    axes.set(xscale="log", xlabel="Sample size $n$", ylabel="Excess risk $L - L^*$")
