"""Draw the samples. Every family sees the same ones."""

from typing import Any

import numpy as np

from riskbounds.stages import laws, store
from riskbounds.stages.samples import derive_seed, to_columns


def run(
    output: str,
    law: dict[str, Any],
    population: str,
    n: int,
    seed: int,
    replicates: list[int],
) -> None:
    source = laws.load(law)

    def draw(replicate: int) -> dict[str, Any]:
        rng = np.random.Generator(np.random.PCG64(derive_seed(seed, "data", population, n, replicate)))
        return {"population": population, "n": n, "replicate": replicate} | to_columns(*source.sample(n, rng))

    store.write(output, "data", map(draw, range(*replicates)))
