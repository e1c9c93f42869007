"""Bracket the least worst-case mean loss of any rule, by ``rb.minimax``."""

from typing import Any

from riskbounds.api.minimax import minimax
from riskbounds.stages.calls import Rows
from riskbounds.stages.searches import brackets, write
from riskbounds.stages.storage.models import load_family, load_function
from riskbounds.support.ranges import is_range


def run(output: list[str], calls: list[dict[str, Any]]) -> None:
    write(output, "quantities", _rows, calls)


def _rows(curve: str, actions: Any, loss: list[str] | None, **given: Any) -> Rows:
    """``actions`` is a family's recipe, or else as ``rb.minimax`` takes it."""
    if isinstance(actions, dict) and not is_range(actions):
        actions = load_family(actions)
    loss_function = load_function(*loss) if loss else None
    return brackets(minimax(actions=actions, loss=loss_function, **given), curve)
