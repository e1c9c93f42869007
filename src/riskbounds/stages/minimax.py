"""Bracket the least worst-case estimation error of any learner, by ``rb.minimax``."""

from typing import Any

from riskbounds.api.minimax import minimax
from riskbounds.stages.calls import Rows
from riskbounds.stages.searches import brackets, write
from riskbounds.stages.storage.models import load_family


def run(output: list[str], calls: list[dict[str, Any]]) -> None:
    write(output, "quantities", _rows, calls)


def _rows(curve: str, actions: dict[str, Any] | None, **given: Any) -> Rows:
    return brackets(minimax(actions=actions and load_family(actions), **given), curve)
