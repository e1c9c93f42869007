"""The two functions: the chance of the wrong choice against n, and the excess risk against the gap between them."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from scipy.special import bdtrc
from scipy.special import ndtr as Phi

from riskbounds.reporting.figures.lead import Evidence, Lead, columns, grouped, sizes
from riskbounds.reporting.figures.style import BLUE, GREEN, GREY, RED, draw_bound
from riskbounds.reporting.words import Row, number
from riskbounds.support.arrays import Floats

_N, _GAP = 100, 2
"""The sample size of the second panel, and √n times the gap in the statement."""


def lead(evidence: Evidence) -> Lead | None:
    rows = max(grouped(evidence.rows, lambda row: row["setting"]), key=sizes)
    if sizes(rows) < 2:
        return None
    caption = (
        "ERM chooses between two functions whose risks differ by h/√n. First, for h = 2, the exact chance that it "
        "picks the worse one, which must stay above the dashed bound, and does not fall to 0 as n grows. Second, its "
        "mean excess risk times √n for every h, with ties split evenly: a small gap costs little, and a large one is "
        "rarely missed."
    )
    h = np.linspace(0, 4, 4001)
    worst = (h * Phi(-h)).argmax()
    finding = (
        f"At n = {rows[-1]['n']:,} the chance is {number(rows[-1]['left'])}. The hardest gap is "
        f"h = {number(h[worst], 2)}, where the mean excess risk tends to {number(h[worst] * Phi(-h[worst]))}/√n."
    )
    return Lead([partial(_chance, rows), _excess], caption, finding)


def scaled_excess(n: int, h: Floats) -> Floats:
    """√n times the mean excess risk of ERM, if the risks differ by h/√n and a coin settles a tie."""
    p = 0.5 - h / (2 * np.sqrt(n))
    return h * (bdtrc(n // 2, n, p) + bdtrc((n - 1) // 2, n, p)) / 2


def _chance(rows: list[Row], axes: Axes) -> None:
    n, chance, bound = columns(rows, "n", "left", "right")
    axes.plot(n, chance, "o-", color=BLUE, label="Exact chance")
    draw_bound(axes, n, bound, "Lower bound")
    axes.axhline(Phi(-_GAP), color=GREY, ls=":", lw=1, label=f"Limit, Φ(−2) = {number(Phi(-_GAP))}")
    axes.set(
        xscale="log", ylim=(0, 1.15 * max(chance.max(), Phi(-_GAP))), title="Two functions whose risks differ by 2/√n"
    )
    axes.set(xlabel="Sample size n", ylabel="Chance of the wrong choice")


def _excess(axes: Axes) -> None:
    h = np.linspace(0, 4, 81)
    axes.plot(h, h * Phi(-h), color=GREEN, label="Limit, h·Φ(−h)")
    axes.plot(h[::4], scaled_excess(_N, h[::4]), "o", color=BLUE, ms=2.6, clip_on=False, label=f"Exact at n = {_N}")
    axes.axvline(_GAP, color=RED, lw=0.8, label="The gap of the statement")
    axes.set(xlim=(0, 4), ylim=(0, None), title="Two functions whose risks differ by h/√n")
    axes.set(xlabel="Scaled gap h", ylabel="√n × mean excess risk")
