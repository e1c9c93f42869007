"""Fix a class that depends on data, on rows of its own. Every n and every replicate then speak of one class."""

from typing import Any

import numpy as np

from riskbounds.stages import laws, store
from riskbounds.stages.models import load_family
from riskbounds.stages.samples import generator


def run(output: str, law: dict[str, Any], family: dict[str, Any], population: str, n: int, seed: int) -> None:
    sample = laws.load(law).sample(n, generator(seed, "bind", population, n))
    parts = load_family(family).bind(*sample).frozen
    store.write(output, "bind", [{"part": [np.asarray(part, dtype=np.float64) for part in parts]}])
