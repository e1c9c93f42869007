"""The three oracle inequalities side by side, with what the oracle model would have given."""

from typing import Any

import pandas as pd

from riskbounds.stages.storage import store
from riskbounds.stages.storage.figure_data import write_csv

_KEY = ["population", "family", "n"]
_SIDES = ["convention", "left", "left_low", "left_high", "right", "trivial", "verdict"]


def run(output: str, verdicts: dict[str, str], cells: list[dict[str, Any]]) -> None:
    """``verdicts`` has the file of each rule's inequality."""
    tables = (store.read_table(one["selection"], "selection", n=one["cell"]["n"]) for one in cells)
    choices = pd.concat(table.to_pandas() for table in tables)
    means = choices.groupby([*_KEY, "rule"], sort=False, as_index=False).agg(
        mean_k=("k", "mean"), oracle_excess_risk=("oracle_excess_risk", "mean")
    )
    sides = pd.concat(
        store.read_table(path, "verdicts").to_pandas().assign(rule=rule) for rule, path in verdicts.items()
    )
    write_csv(output, [means.merge(sides.loc[sides["variant"] == "theorem", [*_KEY, "rule", *_SIDES]])])
