"""Both sides of an oracle inequality in every cell."""

from typing import Any

import numpy as np

from riskbounds.claims.oracle import ORACLE_INEQUALITIES, Models
from riskbounds.stages import store
from riskbounds.stages.summary import write_csv


def run(output: str, rule: str, cells: list[dict[str, Any]]) -> None:
    write_csv(output, (_sides(rule, **files) for files in cells))


def _sides(rule: str, cell: dict[str, Any], erm: list[str], penalty: list[str], selection: str) -> dict[str, Any]:
    truth = store.read_replicate(erm[0], "erm", ["best_risk", "bayes_risk", "excess_range"])
    prices = store.read_replicate(penalty[0], "penalty", ["convention", "vc_dimension", "vc_exact", "vc_constant"])
    terms = ORACLE_INEQUALITIES[rule](
        Models(
            n=cell["n"],
            approximation_error=truth["best_risk"] - truth["bayes_risk"],
            mean_rademacher=store.mean_by_model(penalty, "penalty", "rademacher"),
            vc_dimension=prices["vc_dimension"],
            vc_constant=prices["vc_constant"][0],
        )
    )
    choices = store.read(selection, "selection", ["rule", "k", "excess_risk", "oracle_excess_risk"])
    chosen = {name: column[choices["rule"] == rule] for name, column in choices.items()}
    excess = chosen["excess_risk"]
    return cell | {
        "rule": rule,
        "convention": prices["convention"][0],
        "replicates": [len(excess)],
        "mean_k": chosen["k"].mean(),
        "lhs": excess.mean(),
        "lhs_stderr": excess.std(ddof=1) / np.sqrt(len(excess)) if len(excess) > 1 else np.nan,
        "rhs": terms.min(),
        "rhs_k": terms.argmin() + 1,
        "vc_exact": prices["vc_exact"].all(),
        "excess_range": truth["excess_range"][0],
        "vacuous": terms.min() >= truth["excess_range"][0],
        "oracle_excess_risk": chosen["oracle_excess_risk"].mean(),
    }
