"""The rules' excess risks against n, and against noise where populations differ in nothing else."""

from typing import Any

import pandas as pd

from riskbounds.reporting.figures.rules_table import compare
from riskbounds.stages.storage.figure_data import write_csv

_KEPT = ["population", "family", "n", "rule", "best_excess_risk", "oracle_excess_risk", "excess_risk", "over_best"]
_KEPT += [f"{name}_{end}" for name in ("excess_risk", "over_best") for end in ("low", "high")]


def run(output: str, cells: list[dict[str, Any]], noise: list[dict[str, Any]]) -> None:
    """``noise`` has each cell's noise, and if it is shown against noise, the name of its group of populations."""
    parts = (pd.DataFrame(compare(**cell))[_KEPT].assign(**own) for cell, own in zip(cells, noise, strict=True))
    table = pd.concat(parts)
    group = table.pop("group")
    by_noise = table.assign(population=group, against="noise")[group != ""]
    write_csv(output, [table.assign(against="n"), by_noise])
