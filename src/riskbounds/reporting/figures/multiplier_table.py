"""The excess risk of the choice by the penalty c · Rₙ, against c."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from riskbounds.reporting.figures.rules_table import ratio
from riskbounds.selection.penalised import penalised_choice
from riskbounds.stages.storage import store
from riskbounds.stages.storage.figure_data import write_csv

_MULTIPLIERS = np.arange(41) / 10


def run(output: str, cells: list[dict[str, Any]]) -> None:
    write_csv(output, (pd.DataFrame(_curve(**cell)) for cell in cells))


def _curve(cell: dict[str, Any], erm: list[str], penalty: list[str]) -> Iterator[dict[str, Any]]:
    chosen, best, n = [], [], cell["n"]
    fits = store.grids(erm, "erm", n, ["train_error", "risk", "bayes_risk"])
    for fit, price in zip(fits, store.grids(penalty, "penalty", n, ["rademacher"]), strict=True):
        error, risk, bayes = fit.values()
        rademacher, excess = price["rademacher"], risk - bayes
        chosen.append([excess[np.arange(len(risk)), penalised_choice(error, c * rademacher) - 1] for c in _MULTIPLIERS])
        best.append(excess.min(axis=1))
    convention = store.read_replicate(penalty[0], "penalty", n, ["convention"])["convention"][0]
    for c, excess in zip(_MULTIPLIERS, np.hstack(chosen), strict=True):
        row = {"convention": convention, "multiplier": c, "excess_risk": excess.mean()}
        yield cell | row | ratio("over_best", excess, np.concatenate(best))
