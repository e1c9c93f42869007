"""The picture of structural risk minimisation against k."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from riskbounds.reporting.figures.panels import draw_panels, model_axis, read_groups, varied
from riskbounds.reporting.figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY
from riskbounds.reporting.words import Labels


def run(output: list[str], table: str, labels: Labels, look: dict[str, Any]) -> None:
    """First come the settings in which the rule goes furthest into a long list."""
    groups = sorted(
        read_groups(table, labels, ["n"]), key=lambda rows: (len(rows) < 100, -rows["k"][rows["chosen"]].iloc[0])
    )
    draw_panels(output, varied(groups), _panel, look, most=4, height=1.8)


def _panel(axes: Axes, models: pd.DataFrame) -> None:
    k, chosen, oracle = models["k"], models[models["chosen"]], models[models["oracle"]]
    dots = "." if len(k) <= 20 else ""
    axes.plot(k, models["train_error"], f"{dots}--", color=GREY, label="Training error")
    axes.plot(k, models["penalty"], f"{dots}-.", color=PURPLE, label="Penalty")
    axes.plot(k, models["criterion"], f"{dots}-", color=RED, label="Training error + penalty")
    axes.plot(k, models["risk"], f"{dots}-", color=BLUE, label="True risk")
    width = k if len(k) > 1 else [0.9, 1.1]
    areas = [("best_risk", "risk", SKY, "Estimation error")]
    knows_bayes_risk = models["bayes_risk"].notna().all()
    if knows_bayes_risk:
        areas.append(("bayes_risk", "best_risk", ORANGE, "Approximation error"))
    for low, high, colour, name in areas:
        axes.fill_between(
            width, *np.resize(models[[low, high]], (len(width), 2)).T, color=colour, alpha=0.4, lw=0, label=name
        )
    if knows_bayes_risk:
        axes.axhline(models["bayes_risk"].iloc[0], color="black", lw=0.6, ls=":", label="Bayes risk")
    for model, height, marker, colour, name in [
        (chosen, "criterion", "o", RED, "Chosen model"),
        (oracle, "risk", "D", GREEN, "Oracle model"),
    ]:
        axes.plot(model["k"], model[height], marker, color=colour, mec="white", ms=7, label=name)
    axes.set_title(f"{axes.get_title()}\nChosen k = {chosen['k'].iloc[0]}, oracle k = {oracle['k'].iloc[0]}")
    top = 1.5 * max(models["criterion"].iloc[0], models["risk"].max(), 0.01)
    axes.set(
        ylim=(min(models[["train_error", "bayes_risk"]].min(axis=None), 0) - 0.02 * top, top),
        ylabel="Error rate" if models["zero_one"].iloc[0] else "Mean loss",
    )
    model_axis(axes, k)
