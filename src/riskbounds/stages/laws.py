"""Rebuild a population inside a job."""

from importlib import import_module
from typing import Any

from riskbounds.populations.base import Population
from riskbounds.stages import store
from riskbounds.stages.samples import from_columns


def load(law: dict[str, Any]) -> Population:
    """``law`` names a class and its arguments. A table's rows come from its copy in the cache.

    The class is imported by name, so that a job depends on the code of its own kind of population only.
    """
    cls = getattr(import_module(law["module"]), law["class"])
    rows = law.get("rows")
    return cls(*(from_columns(store.read(rows, "rows")) if rows else ()), **law["arguments"])
