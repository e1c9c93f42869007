"""A rule's mean loss under each law on two or three outcomes, with the laws of a prior marked."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from riskbounds.formulas.counting import all_counts
from riskbounds.reporting.figures.sides import on_axes
from riskbounds.reporting.figures.style import BLUE, RED
from riskbounds.support.arrays import Floats

Risk = Callable[[Floats], Floats]
"""From rows of masses to mean losses, with NaN for a law that does not count."""
Prior = Sequence[tuple[float, Floats]]

_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])
_PRIOR = "Laws of the prior, by weight"


def plot_risk(risk: Risk, prior: Prior, value: float, names: list[str], axes: Axes | None) -> Axes:
    """``value`` is the least worst case, and ``names`` are those of the outcomes."""
    return on_axes(partial(_on_a_line if len(names) == 2 else _on_a_triangle, risk, prior, value, names), axes)


def _on_a_line(risk: Risk, prior: Prior, value: float, names: list[str], axes: Axes) -> None:
    weights, marked = map(np.array, zip(*prior, strict=True))
    masses = np.union1d(np.linspace(0, 1, 1001), marked[:, 1])
    axes.plot(masses, risk(np.column_stack([1 - masses, masses])), color=BLUE, label="The rule")
    axes.axhline(value, color="black", linestyle="--", linewidth=0.8, label="Least worst case")
    axes.scatter(marked[:, 1], risk(marked), 8 + 100 * weights, RED, zorder=3, clip_on=False, label=_PRIOR)
    axes.update_datalim([(marked[0, 1], 0), (marked[0, 1], 1.1 * value)])
    axes.autoscale_view()
    axes.set(xlabel=f"Mass of the outcome {names[1]}", ylabel="Mean loss")
    axes.legend()


def _on_a_triangle(risk: Risk, prior: Prior, value: float, names: list[str], axes: Axes) -> None:
    weights, marked = map(np.array, zip(*prior, strict=True))
    laws = all_counts(120, 3) / 120
    x, y = (laws @ _CORNERS).T
    colours = axes.tripcolor(x, y, risk(laws), cmap="cividis", rasterized=True)
    axes.figure.colorbar(colours, ax=axes, label="Mean loss").ax.axhline(value, color=RED)
    axes.plot(*_CORNERS[[0, 1, 2, 0]].T, color="black", linewidth=0.6)
    x, y = (marked @ _CORNERS).T
    axes.scatter(x, y, 8 + 100 * weights, RED, edgecolors="white", zorder=3)
    for name, corner, height in zip(names, _CORNERS, (-12, -12, 6), strict=True):
        axes.annotate(f"Only {name}", corner, (0, height), textcoords="offset points", ha="center")
    axes.set_aspect("equal")
    axes.set_axis_off()
    axes.set_title("Dots: laws of the prior, by weight", y=-0.2)
