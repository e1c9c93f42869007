"""Fix a class that depends on data, on rows of its own. Every n and every replicate then speak of one class."""

from typing import Any

from riskbounds.populations.binding import bound
from riskbounds.stages.storage import laws, store
from riskbounds.stages.storage.models import load_family


def run(output: str, law: dict[str, Any], family: dict[str, Any], population: str, n: int, seed: int) -> None:
    fixed = bound(load_family(family), laws.load(law), population, n, seed)
    store.write(output, "bind", [{"part": fixed.frozen}])
