"""E Rₙ of each family against n and against k, beside the bounds that its VC dimension gives."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from riskbounds.families.capacity import chaining, sauer_massart, with_absolute_value
from riskbounds.stages.storage import store
from riskbounds.stages.storage.figure_data import write_csv


def run(output: str, cells: list[dict[str, Any]]) -> None:
    table = pd.concat(_models(**files) for files in cells)
    write_csv(output, (part for _, rows in table.groupby("family", sort=False) for part in _views(rows)))


def _models(cell: dict[str, Any], penalty: list[str], shown: bool) -> pd.DataFrame:
    table = store.read_replicate(penalty[0], "penalty", cell["n"], ["convention", "k", "vc_dimension", "vc_exact"])
    table["rademacher"] = store.mean_by_model(penalty, "penalty", cell["n"], "rademacher")
    for bound in (sauer_massart, chaining):
        signed = bound(cell["n"], table["vc_dimension"])
        table[bound.__name__] = signed if table["convention"][0] == "signed" else with_absolute_value(cell["n"], signed)
    return pd.DataFrame(cell | table | {"shown": shown})


def _views(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Up to three models at every n, and every model at one n."""
    last, shown = rows.groupby("n")["k"].max().min(), rows.pop("shown")
    yield rows[rows["k"].isin(np.geomspace(1, last, 3).round())].assign(against="n")
    if shown.sum() > 1:
        yield rows[shown].assign(against="k")
