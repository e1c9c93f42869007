"""Bracket the supremum of some quantities over all laws on some outcomes, by ``rb.worst``."""

from inspect import signature
from itertools import product
from typing import Any

from riskbounds.api.worst import worst
from riskbounds.stages.calls import Rows
from riskbounds.stages.searches import brackets, write
from riskbounds.stages.storage.models import load_function
from riskbounds.verdicts.rows import control_label


def run(output: list[str], calls: list[dict[str, Any]]) -> None:
    write(output, "quantities", _rows, calls)


def _rows(curve: str, quantity: list[str], at: dict[str, list[float]], **given: Any) -> Rows:
    function = load_function(*quantity)
    at = {name: values for name, values in at.items() if name in signature(function).parameters}
    for free in (dict(zip(at, values, strict=True)) for values in product(*at.values())):
        yield from brackets(worst(function, at=free, **given), curve, control_label(free))
