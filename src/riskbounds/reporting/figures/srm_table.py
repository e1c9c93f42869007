"""Structural risk minimisation by Theorem 2.2, model by model, on the first sample of some cells."""

from typing import Any

from riskbounds.stages.storage import store
from riskbounds.stages.storage.figure_data import write_csv


def run(output: str, cells: list[dict[str, Any]]) -> None:
    write_csv(output, (_curves(**files) for files in cells))


def first_choice(selection: str, n: int) -> dict[str, Any]:
    """What Theorem 2.2's rule did on the first sample."""
    table = store.read_replicate(selection, "selection", n, ["rule", "convention", "k", "oracle_k"])
    return {name: column[table["rule"] == "rademacher"][0] for name, column in table.items()}


def _curves(cell: dict[str, Any], erm: list[str], penalty: list[str], selection: str, zero_one: bool) -> dict[str, Any]:
    fits = store.read_replicate(erm[0], "erm", cell["n"], ["k", "train_error", "risk", "best_risk", "bayes_risk"])
    price = store.read_replicate(penalty[0], "penalty", cell["n"], ["penalty_rademacher"])["penalty_rademacher"]
    choice = first_choice(selection, cell["n"])
    return {
        **cell,
        "convention": choice["convention"],
        **fits,
        "penalty": price,
        "criterion": fits["train_error"] + price,
        "approximation_error": fits["best_risk"] - fits["bayes_risk"],
        "estimation_error": fits["risk"] - fits["best_risk"],
        "chosen": fits["k"] == choice["k"],
        "oracle": fits["k"] == choice["oracle_k"],
        "zero_one": zero_one,
    }
