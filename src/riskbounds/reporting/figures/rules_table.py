"""The rules of each comparison side by side. All saw the same samples, so every interval is paired."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from riskbounds.stages.storage import store
from riskbounds.stages.storage.figure_data import write_csv

_QUANTILES = {"k_min": 0, "k_10": 0.1, "k_25": 0.25, "k_median": 0.5, "k_75": 0.75, "k_90": 0.9, "k_max": 1}


def run(output: str, cells: list[dict[str, Any]]) -> None:
    write_csv(output, (pd.DataFrame(compare(**cell)) for cell in cells))


def compare(cell: dict[str, Any], selection: str, shown: bool, theorems: list[list[str]]) -> Iterator[dict[str, Any]]:
    """``theorems`` has each rule with what covers it. The others are measured against the first."""
    by_rule = dict(tuple(store.read_table(selection, "selection", n=cell["n"]).to_pandas().groupby("rule")))
    first = by_rule[theorems[0][0]]
    rival, best, oracle = (first[f"{prefix}excess_risk"].to_numpy() for prefix in ("", "best_", "oracle_"))
    for rule, theorem in theorems:
        own = by_rule[rule]
        excess = own["excess_risk"].to_numpy()
        yield {
            **cell,
            "rule": rule,
            "theorem": theorem,
            "convention": own["convention"].iloc[0],
            "replicates": len(own),
            "best_excess_risk": best.mean(),
            "oracle_excess_risk": oracle.mean(),
            **ratio("excess_risk", excess, np.ones(len(own))),
            **ratio("over_best", excess, best),
            **ratio("over_oracle", excess, oracle),
            "remainder": cell["n"] * (excess - oracle).mean(),
            "rival": first["rule"].iloc[0],
            **ratio("difference", excess - rival, np.ones(len(own))),
            **ratio("over_rival", excess, rival),
            **{name: own["k"].quantile(q, "lower") for name, q in _QUANTILES.items()},
            "oracle_k": own["oracle_k"].iloc[0],
            "solver_calls": own["solver_calls"].mean(),
            "shown": shown,
        }


def ratio(name: str, above: np.ndarray, below: np.ndarray) -> dict[str, float]:
    """A ratio of two means over the same samples, with Student's 95% interval by the delta method."""
    count, scale = len(above), below.mean()
    value = above.mean() / scale if scale > 1e-12 else np.nan
    spread = (above - value * below).std(ddof=1) / scale / np.sqrt(count) if count > 1 and scale > 1e-12 else np.nan
    half = stdtrit(count - 1, 0.975) * spread
    return {name: value, f"{name}_low": value - half, f"{name}_high": value + half}
