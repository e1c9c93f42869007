"""Set each rule's choice on every sample beside the best choices."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import numpy as np

from riskbounds.selection.penalised import PENALISED, first_least, penalised_choice
from riskbounds.stages.storage import store

Files = list[list[str]]
"""A stage's files for each n."""


def run(output: str, key: dict[str, str], n: list[int], erm: Files, penalty: Files, choice: Files) -> None:
    """``choice`` has files only where rules are compared. The theorems' rules need only the stored penalties."""
    cells = zip(n, erm, penalty, choice, strict=True)
    store.write_groups(output, "selection", ((key | part for part in _cell(*cell)) for cell in cells))


def _cell(n: int, erm: list[str], penalty: list[str], choice: list[str]) -> Iterator[dict[str, Any]]:
    oracle_k = int(first_least(store.mean_by_model(erm, "erm", n, "risk")))
    for fits, prices, chosen in zip_longest(
        store.grids(erm, "erm", n, ["replicate", "train_error", "risk", "bayes_risk"]),
        store.grids(penalty, "penalty", n, ["convention", "draws", *(f"penalty_{rule}" for rule in PENALISED)]),
        store.groups(choice, "choice", n, ["rule", "k", "solver_calls"]),
    ):
        excess, convention = fits["risk"] - fits["bayes_risk"], prices["convention"][0, 0]
        best, draws = (
            first_least(fits["risk"] - np.nan_to_num(fits["bayes_risk"])),
            prices["draws"][:, 0] * (1 + (convention == "absolute")),
        )
        choices = {
            rule: (penalised_choice(fits["train_error"], prices[f"penalty_{rule}"]), 1 + draws * (rule != "vc"))
            for rule in PENALISED
            if not np.isnan(prices[f"penalty_{rule}"]).all()  # real losses have no VC dimension
        }
        for rule in dict.fromkeys(chosen["rule"] if chosen else ()):
            choices[rule] = chosen["k"][chosen["rule"] == rule], chosen["solver_calls"][chosen["rule"] == rule]
        for rule, (k, calls) in choices.items():
            yield {
                "n": n,
                "replicate": fits["replicate"][:, 0],
                "rule": rule,
                "convention": convention,
                "k": k,
                "solver_calls": calls,
                "excess_risk": excess[np.arange(len(k)), k - 1],
                "oracle_k": oracle_k,
                "oracle_excess_risk": excess[:, oracle_k - 1],
                "best_k": best,
                "best_excess_risk": excess[np.arange(len(k)), best - 1],
            }
