"""Rebuild a population inside a job."""

from typing import Any

from riskbounds.populations.base import Law, build
from riskbounds.stages.storage import store
from riskbounds.stages.storage.samples import from_columns


def load(law: dict[str, Any]) -> Law:
    """``law`` names a class and its arguments. A table's rows come from its copy."""
    return build(law, *(from_columns(store.read(law["rows"], "rows")) if law.get("rows") else ()))
