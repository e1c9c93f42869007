"""Work out some quantities under one law, by ``rb.evaluate``."""

from typing import Any

from riskbounds.api.evaluate import evaluate
from riskbounds.stages.calls import Rows, rows_of_calls
from riskbounds.stages.storage import store
from riskbounds.stages.storage.columns import as_table
from riskbounds.stages.storage.models import load_function
from riskbounds.stages.storage.rechecks import not_rechecked


def run(output: list[str], calls: list[dict[str, Any]]) -> None:
    """The table has the same columns as those of worst cases and minimax values, so that they can be stacked."""
    table = as_table(rows_of_calls(_rows, calls), "quantities")
    table = not_rechecked(table, "a value under one law has no proof file")
    store.write_with_csv(table, "quantities", *output)


def _rows(quantities: dict[str, list[str]], **given: Any) -> Rows:
    functions = {name: load_function(*recipe) for name, recipe in quantities.items()}
    return evaluate(functions, **given).table.to_dict("records")
