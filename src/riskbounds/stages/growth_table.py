"""The labellings that each family's first models give a few points, and a check of their VC dimensions."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from riskbounds.claims.capacity import sauer
from riskbounds.complexity.shattering import achievable, shattered_set
from riskbounds.stages import laws
from riskbounds.stages.models import load_family
from riskbounds.stages.samples import derive_seed, generator
from riskbounds.stages.summary import write_csv

_POINTS = 10
_MODELS = (1, 2, 4)


def run(output: str, cells: list[dict[str, Any]], seed: int) -> None:
    write_csv(output, (part for own in cells for part in _counts(seed, **own)))


def _counts(seed: int, key: dict[str, Any], law: dict[str, Any], family: dict[str, Any]) -> Iterator[dict[str, Any]]:
    fixed, name = load_family(family), ("growth", key["population"])
    pool = laws.load(law).sample(2000, generator(seed, *name))[0]
    points = pool[np.sort(np.unique(pool, axis=0, return_index=True)[1])[:_POINTS]]
    length, sizes = fixed.models(_POINTS), np.arange(1, len(points) + 1)
    models = [k for k in _MODELS if k <= length]
    labellings, dimensions = achievable(fixed, points, models[-1]), fixed.dimensions(length, pool.shape[1])
    for k in models:
        V, exact = dimensions.values[k - 1], bool(dimensions.exact[k - 1])
        counts = np.array([labellings[:, k - 1].reshape(-1, 2**size).any(axis=0).sum() for size in sizes])
        shattered, goal = int((counts == 2**sizes).sum()), int(min(V, _POINTS))
        if shattered < goal:  # an upper bound on V is likely out of reach, so it gets a short search
            found = shattered_set(fixed, pool, goal, k, 5000 if exact else 100, derive_seed(seed, *name))
            shattered = max(shattered, len(found))
        yield key | {
            "k": k,
            "points": sizes,
            "labellings": counts,
            "sauer": sauer(sizes, V).astype(np.int64),
            "vc_dimension": V,
            "vc_exact": exact,
            "shattered": shattered,
        }
