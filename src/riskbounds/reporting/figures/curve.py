"""The selection curve of one table."""

import numpy as np
from matplotlib.figure import Figure

from riskbounds.reporting.figures.style import BLUE, GREEN, GREY, ORANGE, RED, label_decades, save, styled
from riskbounds.support.arrays import Floats

_CURVES = {
    "train_error": (BLUE, "Training error"),
    "score": (ORANGE, "The rule's score"),
    "bound": (GREEN, "The bound"),
    "forecast": (GREEN, "The bound, as forecast from the folds"),
}


def draw(path: str, title: str, curves: dict[str, Floats], k: int, bound: float | None, guessing: float) -> None:
    error = curves["train_error"]
    shown = min(len(error), max(4, 2 * k, int(error.argmin()) + 1))
    with styled():
        figure = Figure(figsize=(6, 4), layout="constrained")
        axes, models = figure.add_subplot(), np.arange(1, shown + 1)
        for name, values in curves.items():
            colour, label = _CURVES[name]
            axes.plot(models, 100 * values[:shown], ".-" if shown <= 40 else "-", color=colour, label=label)
        axes.axhline(100 * guessing, color=GREY, ls=":", label="Always guessing the larger class")
        axes.axvline(k, color=RED, lw=0.8, label=f"The chosen model, $k$ = {k}")
        if bound is not None:
            axes.plot(k, 100 * bound, "*", color=RED, ms=11, label="The certified bound")
        top = min(axes.get_ylim()[1], 150 * max(guessing, bound or 0))
        axes.set(xscale="log", xlim=(0.9, 1.1 * shown), ylim=(0, top))
        axes.set(xlabel="Model $k$ (for a tree, its leaves)", ylabel="Error, %")
        axes.set_title(title, loc="left", parse_math=False)
        label_decades(axes.xaxis)
        figure.legend(loc="outside lower center", ncols=2)
        save([figure], path)
