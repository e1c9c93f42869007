"""Both sides of an oracle inequality against n, and where the bound says nothing."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from riskbounds.figures.style import BLUE, GREEN, PALE, RED, draw_panels

_TITLES = {
    "rademacher": "Theorem 2.2: selection by Rademacher penalties ({convention} $R_n$)",
    "vc": "Theorem 2.3: selection by VC penalties",
}


def run(output: list[str], table: str) -> None:
    draw_panels(table, output, _panel, _TITLES[pd.read_csv(table)["rule"][0]])


def _panel(axes: Axes, cells: pd.DataFrame) -> None:
    cells = cells.sort_values("n")
    n, lhs, band = cells["n"], cells["lhs"], 2 * cells["lhs_stderr"]
    for column, line, colour, label in [
        ("rhs", "s-", RED, "Right side: the bound"),
        ("lhs", "o-", BLUE, "Left side: mean excess risk"),
        ("oracle_excess_risk", "^:", GREEN, "The oracle model's excess risk"),
    ]:
        axes.plot(n, cells[column], line, color=colour, label=label, clip_on=False)
    axes.fill_between(n, lhs - band, lhs + band, color=BLUE, alpha=0.25, lw=0, label="± 2 standard errors")

    shown = cells[["rhs", "lhs", "oracle_excess_risk", "excess_range"]].to_numpy()
    shown = np.append(shown[np.isfinite(shown)], 1.0)
    least, top = shown[shown > 1e-12].min(), 1.5 * shown.max()
    if shown.min() > 1e-12:
        axes.set(yscale="log", ylim=(least / 1.5, top))
    else:  # a logarithmic axis has no place for an excess risk of 0
        axes.set_yscale("symlog", linthresh=10.0 ** np.floor(np.log10(least)), linscale=0.5)
        axes.set_ylim(0, top)
    label = "Says nothing: no classifier is worse"
    axes.axhspan(cells["excess_range"].iloc[0], top, color=PALE, lw=0, zorder=0, label=label)
    axes.set(xscale="log", xlabel="Sample size $n$", ylabel="Excess risk $L - L^*$")
    if np.isinf(cells["rhs"]).any():
        axes.set_title("bound = ∞", loc="right", color=RED)
    elif cells["rule"].iloc[0] == "vc" and not cells["vc_exact"].all():
        axes.text(0.02, 0.03, "Uses an upper bound on $V$", fontsize=7, transform=axes.transAxes)
