"""Bracket the supremum of some quantities over all laws on some outcomes, by ``rb.worst``."""

from itertools import product
from typing import Any

from riskbounds.api.evaluate import as_statement
from riskbounds.api.quantifiers import choice_of, entries_of
from riskbounds.api.worst import worst
from riskbounds.stages.calls import Rows
from riskbounds.stages.searches import brackets, write
from riskbounds.stages.storage.models import load_function
from riskbounds.verdicts.claim import claim


def run(output: list[str], calls: list[dict[str, Any]]) -> None:
    write(output, "quantities", _rows, calls)


def _rows(curve: str, quantity: list[str], at: dict[str, list[Any]], **given: Any) -> Rows:
    function = load_function(*quantity)
    statement = claim(as_statement(curve, function))
    entries = {name: entries_of(statement, name, listed) for name, listed in at.items() if name in statement.parameters}
    for chosen in product(*entries.values()):
        free = dict(zip(entries, chosen, strict=True))
        parameters = ", ".join(choice_of(statement, free).words(free))
        yield from brackets(worst(function, at=free, **given), curve, parameters)
