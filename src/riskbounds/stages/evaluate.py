"""Work out some quantities under one law, by ``rb.evaluate``."""

from typing import Any

from riskbounds.api.evaluate import evaluate
from riskbounds.stages.calls import Rows, write
from riskbounds.stages.storage.models import load_function


def run(output: list[str], calls: list[dict[str, Any]]) -> None:
    write(output, "quantities", _rows, calls)


def _rows(quantities: dict[str, list[str]], **given: Any) -> Rows:
    functions = {name: load_function(*recipe) for name, recipe in quantities.items()}
    return evaluate(functions, **given).table.to_dict("records")
