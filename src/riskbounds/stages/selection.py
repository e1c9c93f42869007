"""Let each rule choose a model on every sample of a cell, and compare it with the best choices."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from riskbounds.rules.penalised import RULES, first_least, penalised_choice
from riskbounds.stages import store


def run(output: str, erm: list[str], penalty: list[str], cell: dict[str, Any]) -> None:
    oracle_k = int(first_least(store.mean_by_model(erm, "erm", "risk")))
    parts = (cell | part for files in zip(erm, penalty, strict=True) for part in _select(*files, oracle_k))
    store.write(output, "selection", parts)


def _select(erm: str, penalty: str, oracle_k: int) -> Iterator[dict[str, Any]]:
    fits = store.read_grid(erm, "erm", ["replicate", "train_error", "risk", "bayes_risk"])
    prices = store.read_grid(penalty, "penalty", ["convention", *(f"penalty_{rule}" for rule in RULES)])
    excess = fits["risk"] - fits["bayes_risk"]
    best = first_least(excess)
    for rule in RULES:
        k = penalised_choice(fits["train_error"], prices[f"penalty_{rule}"])
        yield {
            "replicate": fits["replicate"][:, 0],
            "rule": rule,
            "convention": prices["convention"][0, 0],
            "k": k,
            "excess_risk": excess[np.arange(len(k)), k - 1],
            "oracle_k": oracle_k,
            "oracle_excess_risk": excess[:, oracle_k - 1],
            "best_k": best,
            "best_excess_risk": excess[np.arange(len(k)), best - 1],
        }
