"""Bracket the least worst-case mean loss of any rule, by ``rb.minimax``."""

from functools import partial
from itertools import product
from typing import Any

from riskbounds.api.minimax import minimax
from riskbounds.stages.calls import Rows
from riskbounds.stages.searches import brackets, write
from riskbounds.stages.storage.models import load_family, load_function
from riskbounds.support.ranges import is_range


def run(output: list[str], calls: list[dict[str, Any]]) -> None:
    write(output, "quantities", _rows, calls)


def _rows(curve: str, actions: Any, loss: list[str] | None, at: dict[str, list[Any]], **given: Any) -> Rows:
    """``actions`` is a family's recipe, or else as ``rb.minimax`` takes it. ``at`` has arguments of the loss."""
    if isinstance(actions, dict) and not is_range(actions):
        actions = load_family(actions)
    function = load_function(*loss) if loss else None
    for chosen in product(*at.values()):
        free = dict(zip(at, chosen, strict=True))
        parameters = ", ".join(f"{name} = {value}" for name, value in free.items())
        with_values = partial(function, **free) if function and free else function
        yield from brackets(minimax(actions=actions, loss=with_values, **given), curve, parameters)
